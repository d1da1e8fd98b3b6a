"""Health, stamina and mana, and the skills that set how fast the character runs and how high it jumps."""

from typing import Final

from msgspec import structs

from common.bus import topics
from common.handlers import on
from common.messages import objects, stats
from common.messages.flags import PropertyInt
from common.rules.stats import AUGMENTATIONS
from services.sim.character.feature import Feature
from services.sim.character.stats import CHANGES, PUBLIC_CHANGES, CharacterStats

_RELEVANT_INTS: Final = AUGMENTATIONS | {PropertyInt.BURDEN}


class VitalsFeature(Feature):
    """It keeps `character.stats`, so it stands before the features that read them."""

    @on(stats.PlayerDescription)
    def _describe(self, description: stats.PlayerDescription) -> None:
        character = self.character
        character.stats = CharacterStats(description, character.motion_world.dats, character.now)
        self._recompute()

    @on(*CHANGES)
    def _change(self, change: object) -> None:
        character = self.character
        if character.stats and not (isinstance(change, PUBLIC_CHANGES) and change.guid != character.guid):
            character.stats.apply(change, character.now)
            if not isinstance(change, stats.UpdateInt) or change.key in _RELEVANT_INTS:
                self._recompute()

    @on(objects.CreateObject)
    def _give_the_body_its_abilities(self, message: objects.CreateObject) -> None:
        if message.guid == self.character.guid:
            self._recompute()

    def _recompute(self) -> None:
        character = self.character
        if not (known := character.stats):
            return
        abilities = known.abilities()
        if character.controller:
            character.controller.set_abilities(abilities)
        info = structs.replace(
            character.states.get(topics.CharacterInfo),
            run_rate=abilities.run_rate,
            health=known.vital(stats.HEALTH),
            stamina=known.vital(stats.STAMINA),
            mana=known.vital(stats.MANA),
        )
        character.states.set(info)
