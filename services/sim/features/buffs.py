"""Keeping enchantments up."""

from typing import Final

from common.bus import topics
from common.dat.spells import SpellDefinition, SpellKind
from common.rules.enchantments import remaining
from services.sim.character.character import Character
from services.sim.character.feature import Feature, Lane, task, unchanged
from services.sim.character.spell_choice import levels, look_up, stats_of
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.casting import TRY_A_LOWER_LEVEL, Casting
from services.sim.world.game_object import GameObject

_ENCHANTMENTS: Final = (SpellKind.ENCHANTMENT, SpellKind.FELLOW_ENCHANTMENT)
_RETRIES: Final = 5


class BuffsFeature(Feature):
    @task(topics.Buff, Lane.MOVEMENT, rest=unchanged)
    def _buff(self, command: topics.Buff) -> Task[list[str]]:
        character = self.character
        if len(command.spells) > topics.MAX_BUFFS or not command.within >= 0:
            raise TaskFailed("refused", f"Give up to {topics.MAX_BUFFS} spells, and 0 seconds or more.")
        target = character.object_in_view(command.target or character.guid)
        on_self = target is character.player
        models = [look_up(character, wanted)[0] for wanted in command.spells]
        for model in models:  # a mistake in the list is told before any mana is spent
            if model.kind not in _ENCHANTMENTS:
                raise TaskFailed("refused", f"{model.name} is no enchantment. Cast it instead.")
            levels(character, model, on_self)
        casting, cast = Casting(character, self.controller, target, _RETRIES, approach=True), []
        for model in {model.category: model for model in models}.values():
            known = levels(character, model, on_self)  # only now, since the last buff may have raised a skill
            if due := [spell for spell in known if not _lasts(character, target, spell, command.within)]:
                try:
                    spell, outcome = yield from casting.first_possible(due)
                except TaskFailed as failure:
                    if len(due) < len(known) and failure.code in TRY_A_LOWER_LEVEL:
                        continue  # a lower level is up
                    raise
                if outcome == "landed":
                    cast.append(spell.name)
        return cast


def _lasts(character: Character, target: GameObject, spell: SpellDefinition, seconds: float) -> bool:
    """Whether this spell, or one of its category that is no weaker, will still be on the target then."""
    power, ends_at = character.combat.enchanted.get((target.guid, spell.category), (0, 0.0))
    if power >= spell.power and ends_at > character.now + seconds:
        return True
    return target is character.player and any(
        entry.category == spell.category
        and entry.power >= spell.power
        and remaining(entry, character.now) > seconds
        for entry in stats_of(character).enchantments
    )
