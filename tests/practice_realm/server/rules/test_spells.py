"""The magic that the recordings do not show. The expected answers are ACE's, by its source or by trial."""

import pytest
from msgspec.structs import replace

from common.dat.library import Dats
from common.messages import login, stats
from common.messages import weenie_errors as errors
from common.messages.appraisal import IdentifyObject
from common.messages.chat import Speech, SystemChat, Talk, TransientText
from common.messages.combat import MAGIC_MODE, PEACE_MODE, ChangeCombatMode
from common.messages.flags import EquipLocation, ItemType, PropertyInt, SkillId, Training
from common.messages.items import MoveItem, Wield
from common.messages.magic import AddToSpellBar, CastTargetedSpell, RemoveFromSpellBar
from common.messages.movement import TurnToObject, UpdateMotion
from common.messages.position_reports import Jump, LoginComplete
from common.messages.use import Use, UseDone
from common.messages.weenie_errors import WeenieError
from common.position import Position
from common.rules.casting import PRISMATIC_TAPER, SCHOOLS, personal_formula
from practice_realm.content.spells import Boost, VitalTransfer
from practice_realm.server.rules import weapons
from practice_realm.server.rules.inventory import InventoryRule
from tests.practice_realm.server.probe import Bench
from tests.practice_realm.server.recorded_content import recorded_content

BRAWN, BRAWN_II, LEND_BRAWN, MEND, DART, SAP = 7001, 7002, 7003, 7006, 7007, 7008
WHET, TEMPER, LEND_WIT, HEARTY, FAR_GATE, WITHER = 7012, 7013, 7016, 7018, 7019, 7020
GATE_TIE, GATE_RECALL, LAST_GATE_RECALL = 47, 48, 2645
FIELD = Position(0xA9B4001B, 84.0, 60.0, 94.005)  # facing north, and far enough out to be attacked


def ahead(metres, east=0.0):
    x, y, z = FIELD.world
    return Position.outdoors(x + east, y + metres, z)


class Mage:
    """A probe in magic mode that knows every spell, is too skilled to fizzle, and needs no components."""

    def __init__(self, bench, account="alda", at=FIELD):
        self.bench, self.probe = bench, bench.enter(account, at)
        self.player = self.probe.player
        self.sheet, self.guid = self.player.sheet, self.player.guid
        self.sheet.spells.update(bench.realm.world.content.spells)
        for school in SCHOOLS.values():
            self.sheet.skills[school.skill] = stats.Skill(initial=900)
        self.sheet.vitals[stats.MANA] = stats.Vital(start=470, current=500)
        self.player.character.needs_components = False
        self.wield("wand", EquipLocation.CASTER)
        self.probe.act(ChangeCombatMode(MAGIC_MODE), wait=2)
        self.probe.inbox.clear()

    def get(self, weenie, count=1):
        world = self.bench.realm.world
        item = world.new_item(world.content.weenie_called(str(weenie)).weenie_class, count)
        assert self.player.rule(InventoryRule).receive(item)
        return item

    def wield(self, weenie, location):
        item = self.get(weenie)
        self.probe.act(Wield(item.guid, location))
        return item

    def cast(self, spell, target=None, wait=5.0):
        """Gives the answers."""
        self.probe.inbox.clear()
        self.probe.act(CastTargetedSpell((target or self).guid, spell), wait)
        return self.answers

    def log_off_for(self, seconds):
        self.probe.send(login.LogOff())
        self.bench.wait(seconds)
        self.probe.enter()
        self.player = self.probe.player

    def command(self, text):
        self.probe.inbox.clear()
        self.probe.act(Talk(f"@{text}"))
        return self.answers

    @property
    def answers(self):
        """Texts as they are, errors as numbers, and each UseDone as a number in a list."""
        return [
            [each.error] if isinstance(each, UseDone) else getattr(each, "text", None) or each.error
            for each in self.probe.got(SystemChat | TransientText | WeenieError | UseDone)
        ]

    @property
    def spells_on_it(self):
        return [entry.spell for entry in self.sheet.enchantments]


@pytest.fixture
def bench(gameplay_dats):
    """With DATs and content of its own, so that a test may change a spell."""
    content = recorded_content()
    content = replace(content, spells=dict(content.spells), weenies=dict(content.weenies))
    return Bench(Dats(gameplay_dats), content=content, populated=False)


@pytest.fixture
def mage(bench):
    return Mage(bench)


def redefine(bench, spell, **changes):
    table = bench.realm.world.dats.spell_table().spells
    table[spell] = table[spell]._replace(**changes)


def test_a_target_that_leaves_the_range_gives_two_ends(bench, mage):
    other = Mage(bench, "berit", ahead(5))
    mage.cast(LEND_BRAWN, other, wait=0.3)
    other.probe.report(ahead(40))
    other.probe.report(ahead(80), wait=3)
    assert mage.answers == [[errors.OUT_OF_RANGE], [0]]
    assert mage.sheet.current(stats.MANA) == 500


def test_a_target_that_goes_during_the_gestures_or_the_turn(bench, mage):
    for place, answers in ((ahead(5), [errors.NO_TARGET, [0]]), (ahead(-5), [[errors.NO_TARGET]])):
        grub = bench.realm.spawn("dummy", place)
        mage.cast(SAP, grub, wait=0.3)
        bench.realm.delete(grub.guid)
        bench.wait(3)
        assert mage.answers == answers


def test_a_caster_turns_again_to_a_target_that_has_gone_round_it(bench, mage):
    other = Mage(bench, "berit", ahead(3))
    mage.cast(LEND_BRAWN, other, wait=0.3)
    other.probe.report(ahead(0, east=3), wait=4)
    assert sum(isinstance(each.movement, TurnToObject) for each in mage.probe.got(UpdateMotion)) == 2
    assert other.spells_on_it == [LEND_BRAWN]


@pytest.mark.parametrize(
    ("spell", "later"), [(LEND_BRAWN, ["Lend Brawn cannot be cast on Placid Grub.", [0]]), (SAP, [])]
)
def test_a_change_of_mode_during_the_turn_does_not_stop_the_checks(bench, mage, spell, later):
    grub = bench.realm.spawn("dummy", ahead(-5))
    mage.cast(spell, grub, wait=0.1)
    mage.probe.act(ChangeCombatMode(PEACE_MODE), wait=4)
    assert mage.answers == [[0], *later]
    assert len(mage.probe.got(Speech)) == (not later)
    assert not grub.sheet.enchantments
    assert not mage.player.busy


def test_asking_again_for_magic_mode_fizzles_a_cast(mage):
    mage.cast(BRAWN, wait=0.2)
    mage.probe.act(ChangeCombatMode(MAGIC_MODE), wait=3)
    assert mage.answers == [errors.FIZZLED, [errors.FIZZLED]]


@pytest.mark.parametrize("after", [0.2, 1.2], ids=["in the gestures", "in the recoil"])
def test_a_death_ends_a_cast_once_and_leaves_the_dead_busy(bench, mage, after):
    mage.cast(BRAWN, wait=after)
    mage.player.hurt(1000)
    bench.wait(1.0)
    assert [each.error for each in mage.probe.got(UseDone)] == [0]
    assert mage.player.busy
    assert BRAWN not in mage.spells_on_it


def test_nothing_is_cast_in_the_air(mage):
    mage.probe.act(Jump(1.0, (0.0, 0.0, 5.0), mage.player.position, mage.player.stamps))
    assert mage.cast(BRAWN) == [[errors.IN_THE_AIR]]


def test_a_spell_for_indoors_only(bench, mage):
    redefine(bench, SAP, flags=0x40)
    assert mage.cast(SAP, bench.realm.spawn("dummy", ahead(5))) == [[errors.NOT_OUTDOORS]]


def test_the_tapers_depend_on_the_account(bench):
    definition = bench.realm.world.dats.spell_table().spells[7009]
    formula = personal_formula(definition, "alda")
    assert not set(personal_formula(definition, "cadoc")) <= set(formula)
    for account, enough in (("alda", True), ("cadoc", False)):
        mage = Mage(bench, account)
        mage.command("requirecomps on")
        for component in formula:
            mage.get(6000 + component)
        assert (mage.cast(7009) != [[errors.COMPONENTS_MISSING]]) == enough


def test_foci_in_the_main_pack_shorten_the_formula(bench, mage):
    weenies = bench.realm.world.content.weenies
    weenies[15268] = replace(weenies[50021], weenie_class=15268)
    mage.command("requirecomps on")
    foci, sack = mage.get(15268), mage.get("pack")
    mage.get(6002)
    mage.get(6000 + PRISMATIC_TAPER)
    assert mage.cast(BRAWN_II) == [[errors.COMPONENTS_MISSING]]
    mage.get(6000 + PRISMATIC_TAPER)
    assert mage.cast(BRAWN_II) == ["You cast Brawn II on yourself", [0]]
    mage.probe.act(MoveItem(foci.guid, sack.guid, 0))
    assert mage.cast(BRAWN_II) == [[errors.COMPONENTS_MISSING]]


def test_the_last_component_burns_unless_it_is_safe(bench, mage):
    redefine(bench, BRAWN, burn_rate=1e6)
    mage.command("requirecomps on")
    for component in (1, 7, 25, 37, 49):
        mage.get(6000 + component)
    mage.command("safecomps")
    assert mage.cast(BRAWN) == ["You cast Brawn I on yourself", [0]]
    mage.command("safecomps off")
    assert mage.cast(BRAWN)[0].startswith("The spell consumed the following components: Dull Beetle, ")
    assert mage.cast(BRAWN) == [[errors.COMPONENTS_MISSING]]


def test_a_caster_whose_skill_equals_the_power_fizzles_half_the_time(bench, mage):
    redefine(bench, MEND, power=mage.sheet.skill(SkillId.LIFE_MAGIC), mana=0)
    assert 35 < sum(errors.FIZZLED in mage.cast(MEND, wait=2.5) for _ in range(100)) < 65


def test_mana_conversion_saves_mana_but_never_all(bench, mage):
    mage.sheet.skills[SkillId.MANA_CONVERSION] = stats.Skill(training=Training.TRAINED, initial=200)
    costs = []
    for _ in range(30):
        mage.sheet.set_current(stats.MANA, 500)
        mage.cast(MEND, wait=2.5)
        costs.append(500 - mage.probe.got(stats.UpdateCurrentVital)[0].current)
    assert min(costs) == 1
    assert sum(costs) / len(costs) < 12 / 2


def test_enchantments_do_not_age_while_their_owner_is_away(bench, mage):
    mage.cast(BRAWN, wait=21)
    mage.log_off_for(3000)
    (entry,) = mage.probe.got(stats.PlayerDescription)[-1].enchantments.all
    assert (entry.start, entry.duration) == (-20.0, 1800.0)


def test_a_weaker_spell_counts_again_when_the_stronger_ends(bench, mage):
    mage.cast(BRAWN)
    mage.cast(BRAWN_II)
    strengths = []
    for _ in range(3):
        strengths.append(mage.sheet.attribute(stats.STRENGTH))
        bench.wait(900)
    assert strengths == [85, 70, 60]


def test_each_caster_has_a_layer_of_its_own(bench, mage):
    other = Mage(bench, "berit", ahead(3))
    mage.cast(LEND_BRAWN)
    assert other.cast(LEND_BRAWN, mage)[0] == "You cast Lend Brawn on Alda, refreshing Lend Brawn"
    mage.cast(LEND_BRAWN)
    assert [(entry.layer, entry.caster) for entry in mage.sheet.enchantments] == [
        (1, mage.guid),
        (2, other.guid),
    ]


def test_spells_on_gear_count_in_a_fight_until_they_end(bench, mage):
    sword, _ = mage.get("sword"), mage.wield("armour", EquipLocation.CHEST_ARMOR)
    plain = weapons.armour(mage.player, 1, 1, shielded=False)
    for spell, target in ((TEMPER, mage), (WHET, sword), (WHET, mage)):  # the last is an aura
        mage.cast(spell, target)
    mage.probe.act(ChangeCombatMode(PEACE_MODE), wait=2)
    mage.probe.act(MoveItem(mage.player.wielded_at(EquipLocation.CASTER).guid, mage.guid, 0))
    mage.probe.act(Wield(sword.guid, EquipLocation.MELEE_WEAPON))
    assert weapons.melee_weapon(mage.player).damage == 11 + 4 + 4
    assert weapons.armour(mage.player, 1, 1, shielded=False) < plain
    bench.wait(1800)
    assert "The spell Whet on Iron Sword has expired." in mage.answers
    assert weapons.melee_weapon(mage.player).damage == 11
    assert weapons.armour(mage.player, 1, 1, shielded=False) == plain


def test_an_armour_spell_reaches_only_the_shield_of_another(bench, mage):
    other = Mage(bench, "berit", ahead(3))
    assert mage.cast(TEMPER, other) == ["You fail to affect Berit with Temper", [0]]
    other.player.possessions.wield(bench.realm.world.new_item(50012), EquipLocation.SHIELD)
    assert mage.cast(TEMPER, other) == ["You cast Temper on Round Shield", [0]]
    assert other.answers == ["Alda fails to affect you with Temper", "Alda cast Temper on your Round Shield"]


def test_a_creature_is_weakened_for_a_time(bench, mage):
    grub = bench.realm.spawn("dummy", ahead(5))
    mage.cast(SAP, grub, wait=110)
    assert grub.sheet.attribute(stats.STRENGTH) == 32
    bench.wait(20)
    assert grub.sheet.attribute(stats.STRENGTH) == 40


def test_harm_kills_and_is_told_of_first(bench, mage):
    grub = bench.realm.spawn("prey", ahead(5))
    grub.sheet.set_current(stats.HEALTH, 3)
    assert mage.cast(WITHER, grub) == ["With Wither you drain 3 points of health from Marsh Grub.", [0]]
    assert mage.sheet.total_xp == 1100


def test_healing_and_draining_another(bench, mage):
    other, grub = Mage(bench, "berit", ahead(3)), bench.realm.spawn("dummy", ahead(5))
    effects = bench.realm.world.content.spells
    effects[LEND_BRAWN] = Boost(stats.HEALTH, 6)
    other.sheet.set_current(stats.HEALTH, 1)
    assert mage.cast(LEND_BRAWN, other)[0] == "With Lend Brawn you restore 6 points of health to Berit."
    assert other.answers == ["Alda casts Lend Brawn and restores 6 points of your health."]
    effects[WITHER] = VitalTransfer(stats.HEALTH, stats.MANA, 0.25, 0.5, cap=30, flags=6)
    mage.sheet.set_current(stats.MANA, 100)
    assert mage.cast(WITHER, grub)[0] == "You gain 15 points of mana due to casting Wither on Placid Grub"
    assert grub.sheet.current(stats.HEALTH) == 400 - 30


def test_a_bolt_wakes_its_target_spares_players_and_leaves_nothing(bench, mage):
    other, grub = Mage(bench, "berit", ahead(3, east=3)), bench.realm.spawn("killer", ahead(25))
    grub.sheet.skills[SkillId.MAGIC_DEFENSE] = stats.Skill(initial=5000, training=Training.TRAINED)
    mage.cast(DART, other)
    assert [each.text for each in other.probe.got(errors.WeenieErrorWithText)] == ["Alda"]
    assert other.player.health_fraction == 1.0
    assert grub.target is None
    assert "Dread Grub resists your spell" in mage.cast(DART, grub, wait=4)
    assert grub.target is mage.player
    bench.realm.delete(grub.guid)
    mage.cast(DART, mage, wait=20)  # which ends ACE's process
    assert not bench.realm.objects_named("Ember")


def test_a_creature_casts_until_its_mana_is_gone_and_then_comes_to_blows(bench, mage):
    hexer = bench.realm.spawn("hexer", ahead(4))
    hexer.sheet.set_current(stats.MANA, 10)
    bench.wait(12)
    assert sum("Sap Brawn" in text or "resist" in text for text in mage.answers) == 1
    assert hexer.gap_to(mage.player) < 1.0


def test_a_portal_is_tied_recalled_to_and_summoned(bench, mage):
    portal = bench.realm.spawn_portal("Gate", ahead(4), ahead(60))
    assert mage.cast(GATE_TIE, portal)[0] == "Gate Tie cannot be cast on Gate."  # as on ACE, in this world
    assert mage.cast(FAR_GATE) == [errors.NO_PORTAL_TIE_TO_SUMMON, [0]]
    redefine(bench, GATE_TIE, target_types=ItemType.PORTAL)
    assert mage.cast(GATE_TIE, portal) == ["You have successfully linked with the portal.", [0]]
    assert mage.cast(LAST_GATE_RECALL) == [errors.NO_PORTAL_TIE_TO_RECALL, [0]]
    mage.cast(FAR_GATE)
    (gateway,) = bench.realm.objects_named("Gateway")
    assert gateway.destination == ahead(60)
    assert gateway.position.distance_to(ahead(3)) < 0.1
    mage.cast(GATE_RECALL)
    mage.probe.act(LoginComplete(), wait=60)
    assert mage.player.position.distance_to(ahead(60)) < 0.1
    assert not gateway.present


def test_a_ring_warns_runs_dry_and_works_again_when_filled(bench, mage):
    ring = mage.wield("ring", EquipLocation.LEFT_FINGER)
    mage.log_off_for(10)
    ring.set_int(PropertyInt.ITEM_CUR_MANA, 8)
    mage.probe.inbox.clear()
    bench.wait(150)
    assert (mage.answers, mage.spells_on_it) == (["Your Ring of Wit is low on Mana."], [LEND_WIT])
    bench.wait(20)
    assert (mage.answers[1:], mage.spells_on_it) == (["Your Ring of Wit is out of Mana."], [])
    mage.probe.act(IdentifyObject(ring.guid))
    assert mage.command("givemana 1000") == ["You give 400 points of mana to the Ring of Wit."]
    mage.probe.act(MoveItem(ring.guid, mage.guid, 0))
    mage.probe.act(Wield(ring.guid, EquipLocation.LEFT_FINGER))
    assert mage.spells_on_it == [LEND_WIT]


def test_an_item_needs_arcane_lore(mage):
    ring = mage.get("ring")
    ring.set_int(PropertyInt.ITEM_DIFFICULTY, 300)
    mage.probe.act(Wield(ring.guid, EquipLocation.LEFT_FINGER))
    assert mage.probe.got(errors.WeenieErrorWithText)[0].error == errors.ITEM_NEEDS_SKILL
    assert mage.spells_on_it == []


def test_a_gem_that_is_used_while_busy_only_starts_its_cooldown(bench, mage):
    gem = mage.get("gem", 2)
    mage.cast(MEND, wait=0.2)
    mage.probe.act(Use(gem.guid), wait=3)
    assert errors.TOO_BUSY in mage.answers
    assert (mage.spells_on_it, gem.count) == ([0x8003], 2)
    bench.wait(120)
    mage.probe.act(Use(gem.guid))
    assert (mage.spells_on_it, gem.count) == ([0x8003, LEND_BRAWN], 1)


def test_the_spell_bars_are_kept(mage):
    for action in (AddToSpellBar(BRAWN, 0, 1), AddToSpellBar(MEND, 0, 1), AddToSpellBar(DART, 9, 1)):
        mage.probe.act(action)
    for action in (RemoveFromSpellBar(BRAWN, 1), AddToSpellBar(9, 0, 1), AddToSpellBar(SAP, 0, 8)):
        mage.probe.act(action)
    assert mage.sheet.options.spell_bars == ((), (MEND, DART), *[()] * 6)


def test_the_commands(mage):
    assert mage.command("removespell 7001") == ["Brawn I removed from spellbook."]
    assert mage.cast(BRAWN) == [[errors.SPELL_NOT_KNOWN]]
    assert mage.command("addspell 7001") == ["You learn the Brawn I spell.\n"]
    assert mage.command("spells brawn v") == ["7009: Brawn VIII"]
    assert "appraise" in mage.command("castspell 7001")[0]
    mage.probe.act(IdentifyObject(mage.guid))
    assert mage.command("castspell 7018") == ["You cast Hearty on yourself"]
    mage.command("dispel")
    assert mage.probe.got(stats.DispelEnchantments)[0].spells == ((HEARTY, 1),)
    mage.command("modifyskill WarMagic -1000")
    mage.command("modifyattr Focus +70")
    assert (mage.sheet.skills[SkillId.WAR_MAGIC].initial, mage.sheet.attribute(stats.FOCUS)) == (0, 100)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("addspell Brawn", "must be a number"),
        ("addspell 9999", "@spells lists"),
        ("addspell " + "9" * 5000, "must be a number"),
        ("addspell 7001", "already know"),
        ("castspell -1", "must be a number"),
        ("givemana 5", "Only an item"),
        ("modifyskill warmagic 5", "WarMagic"),
        ("modifyattr Focus 1.5", "whole number"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_command_says_what_is_wrong(mage, command, words):
    mage.probe.act(IdentifyObject(mage.guid))
    (answer,) = mage.command(command)
    assert words in answer


def test_every_spell_at_every_kind_of_target_ends_and_leaves_the_caster_free(bench, mage):
    other, world = Mage(bench, "berit", ahead(3, east=1)), bench.realm.world
    things = [bench.realm.spawn(name, ahead(4)) for name in ("dummy", "npc", "lifestone", "sword", "chest")]
    targets = (mage, other, mage.get("sword"), other.player.wielded[-1], *things)
    for spell in world.content.spells:
        for target in targets:
            mage.player.refill_vitals()
            ends = [answer for answer in mage.cast(spell, target, wait=4.5) if isinstance(answer, list)]
            assert len(ends) == 1, (spell, target)
            assert not mage.player.busy
            if mage.player.in_portal_space:
                mage.probe.teleport(FIELD)
            if not things[0].dead:
                things[0].set_vital(stats.HEALTH, 400)


def test_a_new_islander_can_cast_its_whole_spell_book(island_dats):
    bench = Bench(Dats(island_dats))
    probe, table = bench.enter("alda"), bench.realm.world.dats.spell_table().spells
    player = probe.player
    wand = next(item for item in player.possessions.all() if item.item_type & ItemType.CASTER)
    probe.act(Wield(wand.guid, EquipLocation.CASTER))
    probe.act(ChangeCombatMode(MAGIC_MODE), wait=2)
    assert player.sheet.spells == set(bench.realm.world.content.starting_spells)
    for spell in sorted(id for id in player.sheet.spells if table[id].flags & 4):
        player.refill_vitals()
        probe.inbox.clear()
        probe.act(CastTargetedSpell(player.guid, spell), wait=6)
        probe.act(LoginComplete())
        assert [each.error for each in probe.got(UseDone)] == [0], table[spell].name
        assert probe.got(Speech), table[spell].name
