"""What the sim makes of the fights that were recorded from ACE."""

import pytest

from common.bus import topics
from common.dat.library import Dats
from common.geometry import rotate, unit
from common.messages.chat import Speech, SystemChat
from common.messages.flags import ChatType
from drudge.replay import Playback
from services.sim.character.spell_chat import SpellLine, read_spell_line
from tests import gameplay


@pytest.fixture(scope="module")
def dats(gameplay_dats):
    return Dats(gameplay_dats)


class Replay:
    def __init__(self, dats, recording):
        self._playback, self._lines, self._next = Playback(None, dats), gameplay.lines(recording), 0
        self.published = []

    def to(self, number=None):
        for line in self._lines[self._next : number]:
            if line.from_server:
                self._playback.deliver("a", line.data)
                self.published += self._playback.tick()
        self._next = number
        return self

    def run(self, ticks):
        for _ in range(ticks):
            self._playback.tick()

    @property
    def character(self):
        return self._playback.simulation.accounts["a"].character

    def info(self, guid):
        return self.character.known_objects.listed[guid]

    def all(self, kind):
        return [message for message in self.published if isinstance(message, kind)]

    def reports(self):
        return [
            (each.outcome, each.source, each.target, each.amount, each.damage_type or each.spell)
            for each in self.all(topics.CombatReport)
        ]


def test_a_melee_kill_shows_health_then_death_then_the_corpse(dats):
    replay, me, grub, corpse = Replay(dats, "melee"), 0x50000008, 0x8000007A, 0x80000112
    assert replay.to(209).info(grub).health is None
    assert replay.to(227).info(grub).health == pytest.approx(0.6)
    assert replay.reports()[-1] == ("damaged", me, grub, 12, "slashing")
    assert replay.info(me).opponent == grub
    assert not replay.to(248).info(grub).dead
    assert (replay.to(249).info(grub).dead, replay.info(grub).health) == (True, 0.0)
    assert (replay.to(250).info(corpse).corpse_of, replay.info(corpse).dead) == (grub, False)
    assert replay.to().all(topics.CreatureKilled) == [
        topics.CreatureKilled("a", grub, "Marsh Grub", "You split Marsh Grub apart!")
    ]


def test_an_observer_sees_who_fights_whom_and_kills_nothing(dats):
    replay, victim, grub = Replay(dats, "death_observer"), 0x50000001, 0x8000000E
    assert (replay.to(79).info(grub).opponent, replay.info(victim).opponent) == (victim, 0)
    replay.to()
    seen = [each.object for each in replay.all(topics.ObjectSeen)]
    assert any(info.guid == victim and info.opponent == grub for info in seen)
    assert {info.corpse_of for info in seen} == {0, grub, victim}
    assert not replay.info(victim).dead
    assert replay.all(topics.CreatureKilled) == replay.all(topics.CharacterDied) == []


def test_death_lasts_from_the_last_blow_until_the_vitals_are_back(dats):
    replay, me, grub = Replay(dats, "death_victim"), 0x50000001, 0x80000013
    assert not replay.to(264).character.dead
    assert replay.reports()[-1] == ("damaged", grub, me, 19, "bludgeoning")
    assert ("evaded", 0x8000000E, me, 0, "") in replay.reports()
    assert (replay.to(268).character.dead, replay.character.dying) == (True, True)
    assert (replay.to(300).character.dead, replay.character.dying) == (True, False)
    assert (replay.to(309).character.dead, replay.character.deaths) == (False, 1)
    (death,) = replay.all(topics.CharacterDied)
    assert (death.killer, death.text) == (grub, "Your body is shattered by Dread Grub's attack!")


def test_a_suicide_is_a_death_with_no_sentence(dats):
    replay = Replay(dats, "interruptions").to()
    assert [(death.killer, death.text) for death in replay.all(topics.CharacterDied)] == [(0, "")]
    assert replay.all(topics.CreatureKilled) == []  # two creatures died, by the server's hand
    assert replay.reports()[-2:] == [
        ("enchanted", 0x800001BE, 0x5000001F, 0, "Sap Brawn"),
        ("damaged", 0x800001C0, 0x5000001F, 28, "Ember Dart"),
    ]


def test_spells_are_reported_with_their_targets(dats):
    replay, me, placid, darting = Replay(dats, "magic_target_caster").to(), 0x5000001D, 0x80000192, 0x80000193
    reports = replay.reports()
    assert reports[:2] == [
        ("enchanted", me, 0x5000001E, 0, "Lend Brawn"),
        ("enchanted", me, 0x8000018D, 0, "Whet"),
    ]
    assert reports[-5:] == [
        ("enchanted", me, placid, 0, "Sap Brawn"),
        ("damaged", me, placid, 8, "Wither"),
        ("resisted", me, darting, 0, ""),
        ("damaged", me, placid, 23, "Ember Dart"),
        ("resisted", me, darting, 0, ""),
    ]
    assert [kill.guid for kill in replay.all(topics.CreatureKilled)] == [0x80000195]


def test_an_arrow_flies_and_points_along_its_path(dats):
    replay = Replay(dats, "missile").to(91)
    arrow = replay.character.known_objects.known[0x80000147].actor
    start = arrow.position
    replay.run(3)
    assert start.distance_to(arrow.position) == pytest.approx(2.0, abs=0.05)
    assert arrow.body.velocity[2] < -2.5  # it left at -1.76
    assert rotate(arrow.body.rotation, (0, 1, 0)) == pytest.approx(unit(arrow.body.velocity))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("You cast Mend and restore 19 points of your health.", ("restored", True, "", "Mend", 19, "health")),
        ("With Sap you drain 4 points of mana from Old Tom.", ("damaged", True, "Old Tom", "Sap", 4, "mana")),
        (
            "You cast Brawn II on yourself, surpassing Brawn I",
            ("enchanted", True, "", "Brawn II", 0, "health"),
        ),
        (
            "Tom casts Mend and restores 7 points of your stamina.",
            ("restored", False, "Tom", "Mend", 7, "stamina"),
        ),
        ("You resist the spell cast by Tom", ("resisted", False, "Tom", "", 0, "health")),
        ("You cast Unweave on yourself and dispel: Brawn I.", None),
        ("The spell consumed the following components: Sap", None),
        ("You singe " + "a for 1 points with " * 5000, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_servers_sentences_are_read(text, line):
    assert read_spell_line(SystemChat(text, ChatType.MAGIC)) == (line and SpellLine(*line, critical=False))


def test_only_the_servers_own_magic_lines_count():
    text = "Marsh Grub resists your spell"
    assert read_spell_line(SystemChat(text, ChatType.MAGIC))
    assert not read_spell_line(SystemChat(text, ChatType.BROADCAST))
    assert not read_spell_line(Speech(text, "Mallory", 0x50000009, ChatType.MAGIC))
