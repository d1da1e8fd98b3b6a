"""A charge and a sticky swing move a player faster than it can run, which must excuse only that much."""

import asyncio
import struct
from random import Random

import pytest

import drudge
from common.dat.library import Dats
from common.messages.combat import MELEE_MODE, CancelAttack, ChangeCombatMode, MeleeAttack
from common.position import Position
from practice_realm.island import layout
from practice_realm.server.admin import AdminRealm
from tests.game import Game
from tests.practice_realm.server.probe import Bench
from tests.practice_realm.server.referee.test_referee import run_west, town
from tests.services.net.fake_network import CLEAN, STORM


def ready_to_fight(target_at):
    bench = Bench(populated=False)
    probe = bench.enter("alda")
    probe.act(ChangeCombatMode(MELEE_MODE), wait=1)
    return bench, probe, bench.realm.spawn("900100", target_at)


@pytest.mark.parametrize(("charges", "offences"), [(True, []), (False, ["too fast"])])
def test_a_charge_may_outrun_a_runner(charges, offences):
    bench, probe, target = ready_to_fight(town(68.5, 7.1))
    if charges:
        probe.act(MeleeAttack(target.guid, 2, 0.5), wait=0.0)
    probe.report(probe.player.position, wait=0.1)
    probe.report(town(69.6, 7.1))  # held up on the way, for as long as the referee allows
    assert bench.offences == offences


def test_asking_for_charges_again_and_again_does_not_excuse_speeding():
    bench, probe, target = ready_to_fight(town(90.0, 20.0))
    for _ in range(50):
        probe.act(MeleeAttack(target.guid, 2, 0.5), wait=0.02)
        probe.act(CancelAttack(), wait=0.02)
    run_west(probe, speed=16.0, seconds=4)
    assert "too fast" in bench.offences


@pytest.mark.parametrize(("faults", "interval"), [(CLEAN, 0.2), (STORM, 1.0)])
def test_our_own_client_charges_sticks_and_dies_unfaulted(island_dats, faults, interval):
    dats, chance = Dats(island_dats), Random(1)
    realm = AdminRealm(dats, seed=1)
    x, y, _ = layout.FORAGER_HOMES[0].world

    def nearby():
        east, north = x + chance.uniform(-7, 7), y + chance.uniform(-7, 7)
        return Position.outdoors(east, north, realm.world.static_world.height_at(east, north))

    async def script(bot):
        realm.teleport("Alda", nearby())
        await asyncio.sleep(10)
        for _ in range(6):
            forager = realm.spawn("900100", nearby())
            await bot.send_action(ChangeCombatMode.code, MELEE_MODE.to_bytes(4, "little"))
            await bot.send_action(MeleeAttack.code, struct.pack("<IIf", forager.guid, 2, 0.5))
            await asyncio.sleep(8)
            if forager.present:
                realm.delete(forager.guid)
        realm.spawn("900101", nearby())
        await asyncio.sleep(1)
        bully = await bot.wait_for_object("Drudge Bully")
        with pytest.raises(drudge.DiedError):
            await bot.attack(bully)
        await bot.wait_alive()
        await bot.move(3, forward=1)

    Game(dats=dats, realm=realm, faults=faults, report_interval=interval).play(script)
    assert realm.player("Alda").sheet.total_xp > 0
    assert realm.referee.log == []
