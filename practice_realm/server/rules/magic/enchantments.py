"""Putting enchantments on players, creatures and items, and taking them off.

As on ACE, an enchantment ages only at heartbeats, and so not while its owner is logged off. A registry's
clock therefore stands at 0, and each heartbeat moves the entries' starts back.
"""

import math
from functools import partial
from typing import Final

from msgspec.structs import replace

from common.handlers import on
from common.messages import effects, stats
from common.messages.flags import EnchantmentType, SkillId
from common.messages.stats import Enchantment
from common.rules.enchantments import FIRST_COOLDOWN, remaining
from practice_realm.content.spells import Dispel, StatChange
from practice_realm.server.rules.magic.spells import Spell, find_spell, spell_name
from practice_realm.server.rules.magic.targets import Target, tell
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.vitals import Heartbeat
from practice_realm.server.world.combatant import HEARTBEAT
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_EXPIRY_SOUND: Final = 0x96
_VITALS_REPORTED_AFTER: Final = 1.0  # seconds
_VITALS_OF_ATTRIBUTE: Final = {stats.ENDURANCE: (stats.HEALTH, stats.STAMINA), stats.SELF: (stats.MANA,)}
_PRACTICE_SPELLS: Final[dict[int, int]] = {SkillId.RUN: 987, SkillId.JUMP: 975}
_ADDS_TO_SKILL: Final = (
    EnchantmentType.BENEFICIAL
    | EnchantmentType.ADDITIVE
    | EnchantmentType.SINGLE_STAT
    | EnchantmentType.SKILL
)


class EnchantmentRule(Rule):
    @on(Heartbeat)
    def _age(self, _: Heartbeat) -> None:
        player = self.player
        for item in player.possessions.all():
            if item.enchantments:
                age(self.world, Target(player, item))
        if player.sheet.enchantments:
            self.scheduler.after(0.0, lambda: age(self.world, Target(player)))  # after the vitals

    def buff(self, skill: int, points: float, seconds: float) -> None:
        """Adds to Run or Jump, in any world. ACE tells observers nothing until the player's keys change."""
        entry = Enchantment(_PRACTICE_SPELLS[skill], category=skill, power=250, duration=seconds)
        entry = replace(entry, caster=self.player.guid, type=_ADDS_TO_SKILL, key=skill, value=points)
        tell(self.player, "You cast a practice spell on yourself")
        place(self.world, Target(self.player), entry)


def new_entry(spell: Spell, change: StatChange, caster: int, endless: bool) -> Enchantment:
    definition = spell.definition
    return Enchantment(
        spell.id,
        category=definition.category,
        power=definition.power,
        duration=-1.0 if endless else definition.duration,
        caster=caster,
        degrade_modifier=definition.degrade_modifier,
        degrade_limit=definition.degrade_limit,
        type=change.type | EnchantmentType.BENEFICIAL.value * spell.beneficial,
        key=change.key,
        value=change.value,
    )


def stacked(world: World, target: Target, new: Enchantment) -> tuple[Enchantment, str]:
    """The entry in the layer that it will take, and the words for how it stands among its category.

    Only the same spell from the same caster is replaced. Anything else gets a layer of its own.
    """
    rivals = [entry for entry in target.enchantments or () if entry.category == new.category]
    rivals.sort(key=lambda entry: -entry.power)
    same = [entry for entry in rivals if entry.spell == new.spell]
    stronger = [entry for entry in rivals if entry.spell != new.spell and _strength(entry) > _strength(new)]
    relations = (("but it is surpassed by", stronger), ("refreshing", same), ("surpassing", rivals))
    words = next((f", {how} {spell_name(world, found[0].spell)}" for how, found in relations if found), "")
    next_layer = max((entry.layer for entry in rivals), default=0) + 1
    layer = next((entry.layer for entry in same if entry.caster == new.caster), next_layer)
    return replace(new, layer=layer), words


def _strength(entry: Enchantment) -> tuple[int, float]:
    return entry.power, math.inf if entry.duration < 0 else entry.duration


def place(world: World, target: Target, entry: Enchantment) -> None:
    """Only a player is sent its enchantments, and only those on itself."""
    if (registry := target.enchantments) is not None:
        registry.add(entry, 0.0)
    if isinstance(player := target.creature, Player):
        player.send_event(stats.AddEnchantment(entry))
        _report_vitals(world, player, entry)


def _report_vitals(world: World, player: Player, entry: Enchantment) -> None:
    """Those whose maximum the entry changes. Their values are sent, but never the maximum."""
    for vital in _vitals_changed_by(entry):
        world.scheduler.after(_VITALS_REPORTED_AFTER, partial(player.report_vital, vital))


def _vitals_changed_by(entry: Enchantment) -> tuple[int, ...]:
    if entry.type & EnchantmentType.VITAL and entry.key in stats.VITALS:
        return (entry.key,)
    return _VITALS_OF_ATTRIBUTE.get(entry.key, ()) if entry.type & EnchantmentType.ATTRIBUTE else ()


def age(world: World, target: Target, heartbeats: float = 1) -> None:
    registry, seconds = target.enchantments, heartbeats * HEARTBEAT
    if registry is None:
        return
    for entry in list(registry):
        if remaining(entry, 0.0) <= seconds:
            expire(world, target, entry)
        else:
            registry.add(entry, -seconds)


def expire(world: World, target: Target, entry: Enchantment) -> None:
    remove(world, target, entry)
    if not isinstance(player := target.body, Player):
        return
    if target.item:
        tell(player, f"The spell {spell_name(world, entry.spell)} on {target.name} has expired.")
    else:
        player.send_event(stats.RemoveEnchantment(entry.spell, entry.layer))
    if entry.spell < FIRST_COOLDOWN:
        player.connection.send(effects.Sound(player.guid, _EXPIRY_SOUND))


def remove(world: World, target: Target, entry: Enchantment) -> None:
    """It is for the caller to say that the entry has gone."""
    if registry := target.enchantments:
        registry.remove(entry.spell, entry.layer)
    if isinstance(player := target.creature, Player):
        _report_vitals(world, player, entry)


def dispel(world: World, target: Target, entries: list[Enchantment]) -> None:
    for entry in entries:
        remove(world, target, entry)
    if entries and isinstance(player := target.creature, Player):
        player.send_event(stats.DispelEnchantments(tuple((entry.spell, entry.layer) for entry in entries)))


def within_reach_of(world: World, effect: Dispel, target: Target) -> list[Enchantment]:
    """The entries that a dispelling spell takes. It never takes those of worn items, nor vitae."""
    found = [
        entry
        for entry in target.enchantments or ()
        if entry.duration >= 0 and effect.least_power <= entry.power <= effect.most_power
        if (spell := find_spell(world, entry.spell)) and effect.school in (0, spell.definition.school)
        if effect.alignment in (0, 1 if spell.beneficial else 2)
    ]
    return found if effect.count < 0 else world.rng.sample(found, min(effect.count, len(found)))
