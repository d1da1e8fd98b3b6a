"""Leaving out a character's idle ticks must change nothing but the cost."""

import asyncio
from contextlib import suppress

import drudge
from common.bus.topics import GoTo
from scripts.worlds import town
from services.sim.character.character import Character
from services.sim.character.idling import Idling
from tests.game import Game
from tests.services.sim.rig import ME, UPPER_ROOM, Rig


def a_varied_game():
    game = Game(["alda", "brom"], report_interval=1.0)

    async def script(alda, brom):
        following = asyncio.create_task(brom.follow(alda.guid))
        await alda.goto(alda.position.offset(40, 5))
        await alda.jump(0.5)
        running = asyncio.create_task(alda.goto(alda.position.offset(-40, -5)))
        for disturb in (
            lambda: game.realm.buff(alda.name, 100),
            lambda: game.hold("turn_left", "jump"),
            lambda: game.hold(),
            lambda: game.realm.force_position(alda.name, game.realm.player(alda.name).position),
        ):
            await asyncio.sleep(0.7)
            disturb()
        await running
        game.keys = None
        following.cancel()
        await asyncio.gather(*(brom.say(f"line {number}") for number in range(5)), alda.emote("wave"))
        running = asyncio.create_task(alda.goto(alda.position.offset(40, 0)))
        await asyncio.sleep(1)
        game.realm.teleport(alda.name, UPPER_ROOM)
        with suppress(drudge.ActionError):
            await running
        await asyncio.sleep(5)
        return alda.position, brom.position

    return game.play(script), game.sent


def test_the_server_is_sent_the_same_at_the_same_times(monkeypatch):
    with_idling = a_varied_game()
    monkeypatch.setattr(Idling, "lasts", lambda self, now: False)
    assert with_idling == a_varied_game()


def test_a_runner_in_the_open_is_looked_at_a_few_times_a_second(monkeypatch):
    rig, ticks, tick = Rig(), [], Character.tick
    rig.run(2)
    monkeypatch.setattr(Character, "tick", lambda self: ticks.append(tick(self)))
    rig.sim.from_client(1, GoTo(goal := town(24, 7), account="a", id=1))
    rig.run(20)
    assert rig.place(ME).distance_to(goal) < 1.0 and len(ticks) < 150  # of 600; 75 are for its reports


def test_a_character_at_rest_is_looked_at_only_to_review_its_objects(monkeypatch):
    rig, ticks, tick = Rig(), [], Character.tick
    rig.run(2)
    monkeypatch.setattr(Character, "tick", lambda self: ticks.append(tick(self)))
    rig.run(10)
    assert len(ticks) == 5
