"""What happens when a spell is released, be it by a player, a creature or an item.

The sentences are ACE's, since clients learn the outcome of a spell from nothing else.
"""

from typing import Final, NamedTuple

from common.dat.spells import SpellFlag
from common.messages.effects import Effect
from common.messages.flags import EquipLocation, SkillId
from common.messages.stats import HEALTH, VITAL_NAMES
from practice_realm.content.spells import (
    Bolt,
    Boost,
    Dispel,
    Recall,
    StatChange,
    SummonPortal,
    Tie,
    VitalTransfer,
)
from practice_realm.server.items.item import Item
from practice_realm.server.rules.blows import refused_between_players
from practice_realm.server.rules.magic import enchantments, portal_spells
from practice_realm.server.rules.magic.bolts import launch_bolts
from practice_realm.server.rules.magic.resisting import practise, resists
from practice_realm.server.rules.magic.spells import Spell, spell_name
from practice_realm.server.rules.magic.targets import Target, armour_of, enchantable, tell
from practice_realm.server.world.combatant import Combatant, Harm
from practice_realm.server.world.objects import ServerObject
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_INTENSITY_BY_SCARAB: Final = {1: 0.05, 2: 0.2, 3: 0.4, 4: 0.5, 5: 0.6}  # of the particles; otherwise 1
_FROM_CASTER, _TO_CASTER = 1, 4  # flags of a transfer


class Release(NamedTuple):
    """One spell leaving its caster."""

    world: World
    spell: Spell
    caster: Combatant
    source: Item | None = None  # the gem or the worn item that casts it for the caster

    def at(self, target: Target | None) -> None:
        """As when it is cast in earnest: it can be resisted, and it exercises the caster's skill."""
        spell, caster = self.spell, self.caster
        victim = target.body if target and isinstance(target.body, Combatant) else caster
        hostile = not spell.beneficial and victim is not caster
        if isinstance(spell.effect, Bolt):
            self.take_effect(target)
        elif hostile and refused_between_players(caster, victim):
            return
        elif not resists(self.world, spell, caster, victim):
            self.reach_gear(target)
            if hostile:
                victim.attacked_by(caster)
            defence = victim.sheet.skill(SkillId.MAGIC_DEFENSE)
            practise(caster, spell.skill, defence if hostile and not spell.for_items else spell.difficulty)

    def reach_gear(self, target: Target | None) -> None:
        """Takes effect, but an armour spell or a weapon's curse goes on to what a creature wields."""
        spell, creature = self.spell, target.creature if target else None
        if creature is None or not (spell.for_armour or spell.curses_weapons):
            self.take_effect(target)
        elif creature is self.caster and spell.for_armour:
            for item in (worn := armour_of(creature)):
                self.take_effect(Target(creature, item))
            if worn:
                self._show(target)
        elif held := _held_by(creature, spell):
            self.take_effect(Target(creature, held))
        else:
            tell(self.caster, f"You fail to affect {creature.name} with {spell.name}")
            tell(creature, f"{self.caster.name} fails to affect you with {spell.name}")

    def take_effect(self, target: Target | None) -> None:
        """Nothing resists it. With no target, a spell falls on its caster only if it is meant for that."""
        spell, caster = self.spell, self.caster
        receiver = Target(caster) if spell.has(SpellFlag.SELF_TARGETED) and not self.source else target
        creature = receiver.creature if receiver else None
        if creature and creature.dead and not isinstance(spell.effect, Bolt):
            return
        match spell.effect:
            case StatChange() as change if receiver:
                self._enchant(receiver, change)
            case Boost() as boost if creature:
                self._boost(creature, boost)
            case VitalTransfer() as transfer if creature:
                self._transfer(creature, transfer)
            case Dispel() as dispel if receiver:
                self._dispel(receiver, dispel)
            case Bolt() as bolt:
                launch_bolts(self.world, spell, bolt, caster, creature)
                target = None  # which shows nothing yet
            case Tie() as tie if target and isinstance(caster, Player):
                portal_spells.tie(caster, tie, target.body)
            case Recall() as recall if isinstance(creature, Player):
                portal_spells.recall(self.world, creature, recall)
            case SummonPortal() as summons if isinstance(caster, Player):
                portal_spells.summon(self.world, caster, summons, spell.definition.duration)
        self._show(target)

    def _show(self, target: Target | None) -> None:
        definition = self.spell.definition
        intensity = _INTENSITY_BY_SCARAB.get(next(iter(definition.formula), 0), 1.0)
        if definition.caster_effect:
            self.caster.broadcast(Effect(self.caster.guid, definition.caster_effect, intensity))
        if definition.target_effect and target:
            target.body.broadcast(Effect(target.guid, definition.target_effect, intensity))

    def _enchant(self, target: Target, change: StatChange) -> None:
        world, spell, caster = self.world, self.spell, self.caster
        worn = self.source if self.source and self.source.location else None
        new = enchantments.new_entry(spell, change, (self.source or caster).guid, endless=worn is not None)
        entry, standing = enchantments.stacked(world, target, new)
        if worn is None:
            whom = "yourself" if target.creature is caster else target.name
            tell(caster, f"You cast {spell.name} on {whom}{standing}")
        elif target.item is None:
            tell(caster, f"{worn.name} cast {spell.name} on you{standing}")
        enchantments.place(world, target, entry)
        if target.body is not caster:
            if target.creature and not spell.beneficial:
                target.creature.attacked_by(caster)
            whom = f"your {target.name}" if target.item else "you"
            tell(target.body, f"{caster.name} cast {spell.name} on {whom}{standing}")

    def _boost(self, target: Combatant, boost: Boost) -> None:
        name, caster = self.spell.name, self.caster
        rolled = self.world.rng.randint(*sorted((boost.least, boost.least + boost.spread)))
        current = target.sheet.current(boost.vital)
        change = min(max(rolled, -current), max(target.sheet.max_vital(boost.vital) - current, 0))
        verb, way = ("restore", "to") if self.spell.beneficial else ("drain", "from")
        points, vital = f"{abs(change)} points of", VITAL_NAMES[boost.vital]
        news = {
            target: f"{caster.name} casts {name} and {verb}s {points} your {vital}.",
            caster: f"You cast {name} and {verb} {points} your {vital}."
            if target is caster
            else f"With {name} you {verb} {points} {vital} {way} {target.name}.",
        }
        self._change_vitals([(target, boost.vital, change)], news)

    def _transfer(self, target: Combatant, transfer: VitalTransfer) -> None:
        name, caster = self.spell.name, self.caster
        giver = caster if transfer.flags & _FROM_CASTER else target
        taker = caster if transfer.flags & _TO_CASTER else target
        taken = round(giver.sheet.current(transfer.source) * transfer.share)
        taken = min(taken, transfer.cap or taken)
        given = round(taken * (1 - transfer.loss))
        room = max(taker.sheet.max_vital(transfer.destination) - taker.sheet.current(transfer.destination), 0)
        if given > (room := min(room, transfer.cap or room)):  # no more is taken than is of use
            taken, given = round(taken * room / given), room
        loss = f"lose {taken} points of {VITAL_NAMES[transfer.source]}"
        gain = f"gain {given} points of {VITAL_NAMES[transfer.destination]}"
        cause = {target: f"{caster.name} casting {name} on you", caster: f"casting {name} on {target.name}"}
        news = {giver: f"You {loss} due to {cause[giver]}", taker: f"You {gain} due to {cause[taker]}"}
        if giver is taker:
            news = {caster: f"You cast {name} on yourself and {loss} and also {gain}"}
        self._change_vitals([(giver, transfer.source, -taken), (taker, transfer.destination, given)], news)

    def _change_vitals(self, changes: list[tuple[Combatant, int, int]], news: dict[Combatant, str]) -> None:
        """The news comes after the changes, but before a death."""
        fatal = []
        for whose, vital, points in changes:
            if vital != HEALTH or points >= 0:
                whose.change_vital(vital, points)
            elif -points < whose.sheet.current(HEALTH):
                whose.hurt(-points, Harm(self.caster))
            else:
                fatal.append((whose, -points))
        for whom, text in news.items():
            tell(whom, text)
        for whose, points in fatal:
            whose.hurt(points, Harm(self.caster))

    def _dispel(self, target: Target, effect: Dispel) -> None:
        name, caster = self.spell.name, self.caster
        entries = enchantments.within_reach_of(self.world, effect, target)
        enchantments.dispel(self.world, target, entries)
        names = [spell_name(self.world, entry.spell) for entry in entries]
        if len(names) > 1:
            names[-1] = f"and {names[-1]}"

        def outcome(verb: str) -> str:
            return f" and {verb}: {', '.join(names)}." if names else ", but the dispel fails."

        whom = "yourself" if target.creature is caster else target.name
        tell(caster, f"You cast {name} on {whom}{outcome('dispel')}")
        if target.creature is not caster:
            tell(target.creature, f"{caster.name} casts {name} on you{outcome('dispels')}")


def _held_by(body: ServerObject, spell: Spell) -> Item | None:
    """Of another's gear, a spell reaches only the shield or the weapon."""
    for item in filter(enchantable, body.wielded):
        fits = (
            item.location & EquipLocation.SHIELD
            if spell.for_armour
            else item.item_type & spell.definition.target_types
        )
        if fits:
            return item
    return None
