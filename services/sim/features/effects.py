"""Passes on the particle effects that show a spell at work."""

from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages.effects import Effect
from services.sim.character.feature import Feature

# A launch; objects that come and go; and the blood and sparks of every blow, which would flood a fleet's bus.
_NOT_OF_SPELLS: Final = frozenset({0x04, *range(0x58, 0x78)})


class EffectsFeature(Feature):
    @on(Effect)
    def _pass_on(self, effect: Effect) -> None:
        character = self.character
        if effect.script not in _NOT_OF_SPELLS and effect.guid in character.known_objects.known:
            character.publish(topics.EffectPlayed(character.account, effect.guid, effect.script))
