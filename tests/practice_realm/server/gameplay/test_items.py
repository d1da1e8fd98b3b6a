"""The recorded scenarios of items, played to the realm."""

import pytest

from common.messages.flags import PropertyInt
from tests.practice_realm.server.gameplay import staging
from tests.practice_realm.server.gameplay.replay import Replay


@pytest.mark.parametrize("scenario", ["inventory", "pickup_drop", "wield", "give", "vendor"])
def test_every_step_agrees(scenario, gameplay_dats):
    Replay(scenario, gameplay_dats).check()


def test_full_packs(gameplay_dats):
    def lighten_the_anvil(replay):
        anvil = replay.realm.objects_named("Anvil")[0]
        anvil.item.set_int(PropertyInt.BURDEN, 14500)
        anvil.refresh()

    differs = {19: "the anvil's burden was changed inside ACE, which then sent an UpdateObject"}
    Replay("full_packs", gameplay_dats).check(differs, before={20: lighten_the_anvil})


def test_appraisal(gameplay_dats):
    def enchant(replay):
        step, player = replay.steps[32], replay.player("appraisal_a")
        for noted in step["state"]["appraisal_a"]["possessions"]:
            staging.enchant(player.possessions.find(noted["guid"]), noted.get("enchantments", ()))
        for noted in step["world"]:
            if "enchantments" in noted:
                staging.enchant(replay.world.objects[noted["guid"]].sheet, noted["enchantments"])

    differs = {32: "the spells were cast inside ACE, and are put on here without a word"}
    Replay("appraisal", gameplay_dats).check(differs, untimed={37}, before={32: enchant})


def test_chest(gameplay_dats):
    def fill_chests(replay):
        for noted in replay.steps[2]["world"]:
            staging.fill(replay.world, replay.world.objects[noted["guid"]].pack, noted["contents"])

    # A chest that is left closes at its next heartbeat, and those do not fall together with ACE's.
    Replay("chest", gameplay_dats).check(before={2: fill_chests}, joined={16})


def test_consumables(gameplay_dats):
    Replay("consumables", gameplay_dats).check()


def test_looting_as_fast_as_ace_allows(gameplay_dats):
    Replay("timing", gameplay_dats).check(last=2)
