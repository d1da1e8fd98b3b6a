"""The recorded scenarios of fighting, death and experience, played to the realm with ACE's dice."""

from common.messages import stats
from practice_realm.server.rules import corpses
from tests.practice_realm.server.gameplay.fight import Fight, award, remove


def test_melee(gameplay_dats, monkeypatch):
    # ACE's swings each end a tick late, so by the fifth one the heartbeat in it must come earlier here.
    Fight("melee", gameplay_dats, monkeypatch, "melee", (2.52, 30), (32.35, 33), (37.56, 97)).check()


def test_missiles(gameplay_dats, monkeypatch):
    Fight("missile", gameplay_dats, monkeypatch, "missile", (1.665, 50)).check()


def test_experience(gameplay_dats, monkeypatch):
    fight = Fight("experience", gameplay_dats, monkeypatch, "experience", (2.0, 27.2))
    fight.check(before={2: award(500, announced=True), 3: award(25_000)})


def test_death(gameplay_dats, monkeypatch):
    def buff(fight):
        player = fight.player("death_victim")
        brawn = next(
            each.message for each in fight.recorded if isinstance(each.message, stats.AddEnchantment)
        )
        player.inform("You cast Brawn I on yourself", 7)
        player.sheet.enchantments.add(brawn.enchantment, 0.0)
        player.send_event(brawn)
        remove("Corpse of Cross Grub")(fight)

    monkeypatch.setattr(corpses, "items_lost", lambda world, level: 3)
    fight = Fight("death", gameplay_dats, monkeypatch, "death_victim", (1.54, 59), (71.47, 104))
    fight.check(
        before={9: buff, 12: remove("Dread Grub"), 20: award(9_000), 21: award(100_000)},
        untimed={19},  # ACE lets corpses rot in steps of 5 s
    )


def others_than(steps, fight):
    return {number: "it is not about fighting" for number in range(len(fight.steps)) if number not in steps}


def test_a_cancel_between_blows_and_a_charge_that_is_too_long(gameplay_dats, monkeypatch):
    fight = Fight("timing", gameplay_dats, monkeypatch, "timing_a", (3.6, 45))
    # An offer of fellowship, which is no part of this, stays open meanwhile.
    fight.player_state = {key: read for key, read in fight.player_state.items() if key != "confirmations"}
    fight.check(by_chance=others_than(range(18, 23), fight), last=22)
