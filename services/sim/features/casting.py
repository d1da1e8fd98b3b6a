"""Casting one spell, and finding out what came of it.

The server ends a fizzle, a resisted spell and many refusals with the same UseDone as a success. What tells
them apart comes before it, as errors and chat, and for a projectile or a recall after it.
"""

import math
from collections.abc import Sequence
from typing import Final

from common.bus import topics
from common.dat.spells import SpellDefinition, SpellKind
from common.geometry import length
from common.handlers import on
from common.messages import chat, combat, magic, objects, stats, weenie_errors
from common.messages.flags import ChatType, PhysicsState
from common.messages.layout import Action
from common.messages.use import UseDone
from services.sim.character.asking import ask, is_use_done
from services.sim.character.character import Character
from services.sim.character.feature import REFUSALS, Feature, Lane, refusal, task
from services.sim.character.spell_chat import magic_text, read_spell_line
from services.sim.character.spell_choice import (
    PROJECTILES,
    aiming_mistake,
    is_self_only,
    levels,
    look_up,
    may_be_free,
    missing_components,
    range_of,
    stats_of,
)
from services.sim.character.tasks import Inbox, Task, TaskFailed
from services.sim.features.closing_in import close_in
from services.sim.features.combat import select
from services.sim.features.recall import through_teleport
from services.sim.features.use import wait_between_portals
from services.sim.features.weapons import revived, take_up_caster
from services.sim.motion.controller import Controller
from services.sim.world.game_object import GameObject

TRY_A_LOWER_LEVEL: Final = (weenie_errors.COMPONENTS_MISSING, weenie_errors.FIZZLED)

_TELEPORTS: Final = (SpellKind.PORTAL_RECALL, SpellKind.PORTAL_SENDING, SpellKind.FELLOW_PORTAL_SENDING)
_RECALL_REFUSALS: Final = (*range(0x49E, 0x4AF), weenie_errors.RECENT_PLAYER_FIGHT)
_EVIDENCE: Final = (
    chat.Speech,
    chat.SystemChat,
    combat.KillerNotice,
    objects.CreateObject,
    stats.AddEnchantment,
    *REFUSALS,
)

# Seconds
_LONGEST_CAST: Final = 20.0
_LONGEST_FADE: Final = 6.0  # from a recall's UseDone to its teleport
_LONGEST_FLIGHT: Final = 10.0
_FLIGHT_SLACK: Final = 0.5

_LAUNCHED_WITHIN: Final = 5.0  # metres from the caster
_RANGE_MARGIN: Final = 0.8  # the share of its range that a caster who approaches comes within
_APPROACHES: Final = 3


class CastingFeature(Feature):
    _spoken = False  # a spell's words, since the last UseDone

    @on(chat.Speech)
    def _note_words(self, line: chat.Speech) -> None:
        self._spoken |= _are_spell_words(self.character, line)

    @on(UseDone)
    def _expect_a_second_answer(self, done: UseDone) -> None:
        """A spell whose target has left its range during the gestures is answered twice, a second apart."""
        if self._spoken and done.error == weenie_errors.OUT_OF_RANGE:
            self.character.requests.expect(UseDone, _LONGEST_CAST)
        self._spoken = False

    @task(topics.Cast, Lane.MOVEMENT)
    def _cast(self, command: topics.Cast) -> Task[topics.CastResult]:
        character = self.character
        if not 0 <= command.retries <= topics.MAX_RETRIES:
            raise TaskFailed(
                "refused", f"A cast has 0 to {topics.MAX_RETRIES} retries, not {command.retries}."
            )
        target = character.object_in_view(command.target or character.guid)
        spell, exactly = look_up(character, command.spell)
        choices = [spell] if exactly else levels(character, spell, target is character.player)
        if exactly and spell.id not in stats_of(character).spells and not may_be_free(spell):
            raise TaskFailed(
                "refused", f"{spell.name} is not in the spell book.", weenie_errors.SPELL_NOT_KNOWN
            )
        if mistake := aiming_mistake(choices[0], command.target, character.guid):
            raise TaskFailed("refused", f"{spell.name} {mistake}.")
        casting = Casting(character, self.controller, target, command.retries, command.approach)
        spell, outcome = yield from casting.first_possible(choices)
        return topics.CastResult(spell.name, outcome)


class Casting:
    """Spells at one target, which may be the character itself."""

    def __init__(
        self, character: Character, controller: Controller, target: GameObject, retries: int, approach: bool
    ) -> None:
        self._character, self._controller, self._target = character, controller, target
        self._retries, self._approach = retries, approach

    def first_possible(self, choices: Sequence[SpellDefinition]) -> Task[tuple[SpellDefinition, str]]:
        """Casts the first that does not lack components or keep fizzling. Gives it, and its outcome."""
        for spell in choices[:-1]:
            try:
                return spell, (yield from self.cast(spell))
            except TaskFailed as failure:
                if failure.code not in TRY_A_LOWER_LEVEL:
                    raise
        return choices[-1], (yield from self.cast(choices[-1]))

    def cast(self, spell: SpellDefinition) -> Task[str]:
        character, target = self._character, self._target
        self._require_target()
        yield from revived(character)
        yield from take_up_caster(character, self._controller, needed=not may_be_free(spell))
        if target.kind == "monster" and character.states.get(topics.CombatState).selected != target.guid:
            select(character, target.guid)
        fizzles, approaches = 0, 0
        while True:
            if self._approach and target is not character.player:
                reach = range_of(character, spell) * _RANGE_MARGIN / 2**approaches
                yield from close_in(character, self._controller, target, reach)
            try:
                return (yield from self._try_once(spell))
            except TaskFailed as failure:
                if failure.reason == "fizzled" and fizzles < self._retries:
                    fizzles += 1
                elif failure.reason == "out_of_range" and self._approach and approaches < _APPROACHES:
                    approaches += 1
                else:
                    raise

    def _try_once(self, spell: SpellDefinition) -> Task[str]:
        character = self._character
        character.update_combat(casting=spell.id)
        try:
            with character.listening(*_EVIDENCE) as inbox, character.committing(at_once=False):
                if spell.kind in _TELEPORTS and self._target is character.player:
                    yield from through_teleport(character, self._recall(spell, inbox))
                    return "landed"
                yield from self._send(spell, inbox)
                if spell.kind in PROJECTILES:
                    return (yield from self._follow_projectiles(spell, inbox))
                return self._outcome(spell, inbox.messages)
        finally:
            character.update_combat(casting=0)

    def _send(self, spell: SpellDefinition, inbox: Inbox) -> Task[None]:
        """Returns at the UseDone, unless the spell was refused or has fizzled."""
        character, target = self._character, self._target

        def prepare() -> Action:
            self._require_target()
            if character.mode != "magic":
                raise TaskFailed("overridden", "The character has left magic mode.")
            inbox.messages.clear()
            character.committed = True
            unaimed = spell.kind in PROJECTILES and target is character.player  # or ACE would crash
            if unaimed or not (spell.target_types or is_self_only(spell)):
                return magic.CastUntargetedSpell(spell.id)
            return magic.CastTargetedSpell(target.guid, spell.id)

        yield from ask(character, prepare, is_use_done, patience=_LONGEST_CAST)
        if failure := self._failure(spell, inbox.messages):
            raise failure
        character.combat.short_of_components.discard(spell.id)

    def _failure(self, spell: SpellDefinition, messages: list[object]) -> TaskFailed | None:
        character, name = self._character, self._target.name
        done = next((each for each in messages if isinstance(each, UseDone)), None)
        errors = [each.error for each in messages if isinstance(each, weenie_errors.WeenieError)]
        if done is None:
            return TaskFailed("refused", f"The server did not answer the casting of {spell.name}.")
        if weenie_errors.FIZZLED in errors:
            return TaskFailed("refused", f"{spell.name} fizzled.", weenie_errors.FIZZLED, reason="fizzled")
        if weenie_errors.NO_TARGET in (done.error, *errors):
            return TaskFailed("target_gone", f"{name} is gone.")
        if done.error == weenie_errors.OUT_OF_RANGE:
            words = f"{name} is out of range: {spell.name} reaches {range_of(character, spell):.0f} m."
            return TaskFailed("refused", words, done.error, reason="out_of_range")
        if done.error == weenie_errors.TOO_LITTLE_MANA:
            left = stats_of(character).vital(stats.MANA).current
            # A fizzle can cost more than the spell, and so can a spell on several pieces of armour.
            cost = f", which takes up to {spell.mana}" if left < spell.mana else ""
            words = f"Lacking mana for {spell.name}{cost}. There is {left} left."
            return TaskFailed("refused", words, done.error, reason="lacking")
        if done.error == weenie_errors.COMPONENTS_MISSING:
            character.combat.short_of_components.add(spell.id)
            missing = ", ".join(missing_components(character, spell))
            words = f"Lacking a component for {spell.name}{': ' if missing else ''}{missing}."
            return TaskFailed("refused", words, done.error, reason="lacking")
        return refusal([done], "", f"{spell.name}: ") if done.error else None

    def _outcome(self, spell: SpellDefinition, messages: list[object]) -> str:
        """Of a spell that acts at its release."""
        if any(line.ours and line.outcome == "resisted" for line in map(read_spell_line, messages) if line):
            return "resisted"
        if any(self._shows_effect(spell, message) for message in messages):
            self._remember(spell)
            return "landed"
        if spell.kind in (*_TELEPORTS, SpellKind.PORTAL_SUMMON):  # on others, these succeed without a word
            self._require_release(spell, messages)
            return "landed"
        raise _no_effect(spell, messages)

    def _remember(self, spell: SpellDefinition) -> None:
        """Armour spells cast on oneself go to what is worn, and so are not in the registry either."""
        character, memory, key = self._character, self._character.combat, (self._target.guid, spell.category)
        registered = any(entry.spell == spell.id for entry in stats_of(character).enchantments)
        if spell.duration > 0 and not (registered and self._target is character.player):
            memory.enchanted = {
                old: each for old, each in memory.enchanted.items() if each[1] > character.now
            }
            memory.enchanted[key] = (spell.power, character.now + spell.duration)

    def _shows_effect(self, spell: SpellDefinition, message: object) -> bool:
        if isinstance(message, stats.AddEnchantment):
            return (message.enchantment.spell, message.enchantment.caster) == (spell.id, self._character.guid)
        if isinstance(message, combat.KillerNotice):
            return self._target.name in message.text
        text = magic_text(message)
        if spell.kind == SpellKind.PORTAL_TIE:
            return text.startswith("You have successfully linked")
        return text.startswith((f"You cast {spell.name} ", f"With {spell.name} you ")) or (
            f" due to casting {spell.name} on " in text
        )

    def _require_release(self, spell: SpellDefinition, messages: list[object]) -> None:
        objected = any(getattr(each, "error", 0) not in weenie_errors.NO_NEWS for each in messages)
        if objected or not any(_are_spell_words(self._character, each) for each in messages):
            raise _no_effect(spell, messages)

    def _recall(self, spell: SpellDefinition, inbox: Inbox) -> Task[None]:
        """Only the teleport shows that it has worked, so this can only fail."""
        yield from wait_between_portals(self._character)
        yield from self._send(spell, inbox)
        if not any(getattr(each, "error", 0) in _RECALL_REFUSALS for each in inbox.messages):
            yield from self._character.sleep(_LONGEST_FADE)
            yield from self._character.receipt()  # the server or net may only have stalled
        raise _no_effect(spell, inbox.messages)

    def _follow_projectiles(self, spell: SpellDefinition, inbox: Inbox) -> Task[str]:
        """The server says nothing of one that misses. It hides it where it bursts."""
        character, target, here = self._character, self._target, self._controller.actor.position
        known = character.known_objects.known
        bolts = [
            each
            for each in inbox.messages
            if isinstance(each, objects.CreateObject) and each.physics.state & PhysicsState.MISSILE
            if each.physics.position and each.physics.position.distance_to(here) <= _LAUNCHED_WITHIN
        ]
        if target is character.player and bolts:
            return "landed"  # as of a ring, which is aimed at no one

        def told() -> str:
            for message in inbox.messages:
                line = read_spell_line(message)
                if line and line.ours and line.name == target.name:
                    return "resisted" if line.outcome == "resisted" else "landed"
                if isinstance(message, combat.KillerNotice) and target.name in message.text:
                    return "landed"
            return ""

        def burst() -> bool:
            return all(bolt.guid not in known or known[bolt.guid].hidden for bolt in bolts)

        speed = min((length(bolt.physics.velocity) for bolt in bolts if bolt.physics.velocity), default=0.0)
        distance = here.distance_to(target.position) if target.position else math.inf
        flight = min(distance / speed + _FLIGHT_SLACK, _LONGEST_FLIGHT) if speed > 0 else 0.0
        yield from character.wait_until(lambda: told() or burst(), flight)
        killed = any(isinstance(each, combat.KillerNotice) for each in inbox.messages)
        if killed or not told():  # the motion that marks it dead follows the notice
            yield from character.receipt()
        barred = inbox.first(weenie_errors.WeenieErrorWithText)  # as from harming another player
        if not told() and (barred or not bolts):
            self._require_release(spell, inbox.messages)
        return told() or "missed"

    def _require_target(self) -> None:
        target = self._target
        if target.guid not in self._character.known_objects.listed or target.dead:
            raise TaskFailed("target_gone", f"{target.name} is {'dead' if target.dead else 'gone'}.")


def _are_spell_words(character: Character, message: object) -> bool:
    return (
        isinstance(message, chat.Speech)
        and message.sender_guid == character.guid
        and message.chat_type == ChatType.SPELLCASTING
    )


def _no_effect(spell: SpellDefinition, messages: list[object]) -> TaskFailed:
    excuses = (text for text in map(magic_text, messages) if text.startswith(("You fail", "You cannot")))
    return refusal(messages, next(excuses, "Nothing happened."), f"{spell.name}: ")
