"""The character's own death, the deaths around it, and whose corpse is whose.

The server's sentences name no guid. They come just before the motion of the one who dies, which does.
"""

import math
from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages import combat, objects, stats
from common.messages.flags import DescriptionFlag
from common.messages.movement import UpdateMotion
from services.sim.character.character import Character
from services.sim.character.feature import Feature
from services.sim.character.stats import CHANGES
from services.sim.world.game_object import GameObject, is_death

_KILLS_KEPT: Final = 32
_NOTICES_KEPT: Final = 16  # one spell can kill a crowd
_NOTICE_SECONDS: Final = 10.0  # for which a sentence waits for its motion
_CORPSE_WITHIN: Final = 8.0  # metres; we and the server can differ that much on where a runner fell


class DeathsFeature(Feature):
    def __init__(self, character: Character) -> None:
        super().__init__(character)
        self._notices: list[tuple[float, str]] = []  # of kills, each with the time of its coming
        self._epitaph, self._killer = "", 0
        self._announced = 0  # of the character's deaths

    @on(combat.KillerNotice)
    def _note_kill(self, notice: combat.KillerNotice) -> None:
        self._notices = [*self._notices[1 - _NOTICES_KEPT :], (self.character.now, notice.text)]

    @on(combat.VictimNotice)
    def _note_epitaph(self, notice: combat.VictimNotice) -> None:
        self._epitaph = notice.text

    @on(combat.PlayerKilled)
    def _note_killer(self, notice: combat.PlayerKilled) -> None:
        if notice.victim == self.character.guid:
            self._killer = notice.killer

    @on(stats.PlayerDescription, *CHANGES)
    def _check_pulse(self, _: object = None) -> None:
        """Health is 0 from just before the fall until 3 s after the teleport."""
        character = self.character
        health, fallen = character.states.get(topics.CharacterInfo).health, character.player
        character.set_dead(health.current == 0 < health.maximum or bool(fallen and fallen.dead))

    @on(UpdateMotion)
    def _watch_for_a_fall(self, message: UpdateMotion) -> None:
        character = self.character
        if message.guid == character.guid:
            self._check_pulse()
        if is_death(message.movement) and (thing := character.known_objects.known.get(message.guid)):
            if thing is character.player:
                self._announce_own_death(thing)
            elif thing.creature:
                self._record_death(thing)

    @on(objects.CreateObject)
    def _match_corpse(self, message: objects.CreateObject) -> None:
        """Creatures of one name take equally long to fall, so their corpses come in the order of death."""
        known = self.character.known_objects.known
        if not message.weenie.description_flags & DescriptionFlag.CORPSE or message.guid not in known:
            return
        corpse = known[message.guid]
        fallen = [thing for thing in known.values() if not thing.has_corpse and _is_corpse_of(corpse, thing)]
        if fallen and not corpse.corpse_of:
            self.character.table.link_corpse(corpse, min(fallen, key=lambda thing: thing.died_at))

    def _announce_own_death(self, player: GameObject) -> None:
        character = self.character
        if self._announced < character.deaths and player.position:
            character.publish(
                topics.CharacterDied(character.account, player.position, self._epitaph, self._killer)
            )
            self._announced, self._epitaph, self._killer = character.deaths, "", 0

    def _record_death(self, victim: GameObject) -> None:
        character, kills = self.character, self.character.combat.kills
        fresh = (each for each in self._notices if character.now - each[0] < _NOTICE_SECONDS)
        notice = next((each for each in fresh if victim.name in each[1]), None)
        character.combat.forget_enchantments(victim.guid)
        kills.pop(victim.guid, None)
        kills[victim.guid] = notice[1] if notice else ""
        if len(kills) > _KILLS_KEPT:
            del kills[next(iter(kills))]
        if notice:
            self._notices.remove(notice)
            character.publish(topics.CreatureKilled(character.account, victim.guid, victim.name, notice[1]))


def _is_corpse_of(corpse: GameObject, thing: GameObject) -> bool:
    """Its name is "Corpse of" or "Treasure of" the creature's."""
    if not (thing.dead and corpse.name.partition(" of ")[2].lstrip("+") == thing.name.lstrip("+")):
        return False
    here, there = corpse.position, thing.position
    return (here.distance_to(there) if here and there else math.inf) <= _CORPSE_WITHIN
