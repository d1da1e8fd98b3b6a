"""Fighting one creature until it is dead.

One request starts a series of blows, which the server ends with the same AttackDone for victory, refusal and
a target out of reach. A request during a series is ignored, and a cancel outside one is too. So after any
AttackDone, even a stray second one, it is safe to ask again, and every fight ends with a cancel.
"""

import math
from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages import chat, combat, weenie_errors
from common.messages.flags import AttackHeight, ChatType, DescriptionFlag
from services.sim.character.character import Character
from services.sim.character.feature import REFUSALS, Feature, Lane, refusal, task, unchanged
from services.sim.character.reach import gap
from services.sim.character.tasks import NEXT_TICK, Inbox, Task, TaskFailed, until
from services.sim.features.closing_in import TOUCHING, close_in
from services.sim.features.combat import select
from services.sim.features.weapons import revived, take_up_weapon
from services.sim.motion.controller import Controller
from services.sim.world.game_object import GameObject

# Metres between the two bodies. The server swings from 4, and says so if a bow does not carry this far.
_FURTHEST: Final = {"melee": 3.0, "missile": 30.0}
_NEAREST: Final = {"melee": TOUCHING, "missile": 2.0}
_GETAWAY: Final = 1.0

# Seconds
_LONGEST_BLOW: Final = 4.0
_LONGEST_SILENCE: Final = 20.0  # the server gives up a walk after 15
_FIRST_PAUSE: Final = 0.125  # after a series without a blow; it doubles each time
_SHORTEST_CHASE: Final = 1.0
_LONGEST_FLIGHT: Final = 2.0

_IDLE_SERIES: Final = 7  # in a row, before giving up
_STRAY_SHOTS: Final = 2  # in a row, before moving closer
_STALL_TICKS: Final = 30

_STRAY_SHOT: Final = chat.SystemChat("Your missile attack hit the environment.", ChatType.BROADCAST)
_OUT_OF_RANGE: Final = weenie_errors.WeenieError(weenie_errors.OUT_OF_RANGE)
_NO_EFFECT: Final = range(0x4D, 0x55)  # the errors that say that one player cannot harm another


class AttackFeature(Feature):
    @on(combat.AttackDone)
    def _series_over(self, done: combat.AttackDone) -> None:
        if _ends_series(done):
            self.character.combat.series_ends_by = -math.inf

    @task(topics.Attack, Lane.MOVEMENT, rest=unchanged)
    def _attack(self, command: topics.Attack) -> Task[str]:
        character, guid, kills = self.character, command.target, self.character.combat.kills
        if not 0.0 <= command.power <= 1.0:
            raise TaskFailed("refused", f"An attack's power is from 0 to 1, not {command.power}.")
        if guid in character.known_objects.listed or guid not in kills:  # or it has died and gone
            yield from self._kill(character.object_in_view(guid), command)
        sentence = kills.get(guid, "")
        if sentence:
            kills[guid] = ""  # a second attack on the fallen is no second kill
        return sentence

    def _kill(self, victim: GameObject, command: topics.Attack) -> Task[None]:
        character, memory = self.character, self.character.combat
        if victim.weenie.description_flags & DescriptionFlag.CORPSE:
            raise TaskFailed("target_gone", f"There is only the {victim.name}.")
        if victim is character.player or victim.kind not in ("monster", "player"):
            raise TaskFailed("refused", f"{victim.name} cannot be attacked.")

        def over() -> bool:
            return victim.dead or victim.health == 0 or victim.guid not in character.known_objects.listed

        if not over():
            memory.kills.pop(victim.guid, None)  # a player lives again under the same guid
            character.update_combat(attacking=victim.guid)
            try:
                yield from until(over, _Fight(character, self.controller, victim, command).run())
            finally:
                character.update_combat(attacking=0)
        if victim.guid not in memory.kills:  # a neighbour's connection may have been the first to tell
            yield from character.receipt()
        if not (victim.dead or victim.guid in memory.kills):
            raise TaskFailed("target_gone", f"{victim.name} is gone.")
        yield from _series_ended(character)


def _series_ended(character: Character) -> Task[None]:
    """A blow that has begun cannot be called off."""
    yield from character.wait_until(lambda: character.now >= character.combat.series_ends_by, math.inf)


class _Fight:
    """It goes on until it is closed, or fails."""

    def __init__(
        self, character: Character, controller: Controller, victim: GameObject, command: topics.Attack
    ) -> None:
        self._character, self._controller, self._victim = character, controller, victim
        self._height, self._power = AttackHeight[command.height.upper()], command.power
        self._mode: topics.Mode = "peace"
        self._reach = math.inf
        self._fought = self._in_series = False
        self._idle_series = self._stray_shots = 0
        self._heard_at = character.now  # of a blow, or else the start of the series
        self._complaints: list[object] = []

    def run(self) -> Task[None]:
        character = self._character
        select(character, self._victim.guid)
        yield from revived(character)
        kinds = (combat.AttackDone, combat.Hit, combat.AttackMissed, chat.SystemChat, *REFUSALS)
        with character.listening(*kinds) as inbox:
            try:
                while True:
                    yield from _series_ended(character)
                    yield from self._arm()
                    yield from close_in(character, self._controller, self._victim, self._reach)
                    self._read(inbox)  # an arrow can land after its series
                    if character.mode == self._mode:  # the weapon may have been changed on the way
                        yield from self._series(inbox)
                        yield from self._pause_if_idle()
            finally:
                self._in_series &= not any(map(_ends_series, inbox.messages))
                self._call_off()

    def _arm(self) -> Task[None]:
        try:
            mode = yield from take_up_weapon(self._character, self._controller)
        except TaskFailed as failure:
            if failure.reason == "lacking" and self._fought:
                yield from self._character.sleep(_LONGEST_FLIGHT)  # the last arrow may yet kill
            raise
        if mode != self._mode:
            self._mode, self._reach = mode, _FURTHEST[mode]

    def _series(self, inbox: Inbox) -> Task[None]:
        character, move_to = self._character, self._controller.actor.move_to
        attack = combat.MeleeAttack if self._mode == "melee" else combat.MissileAttack
        character.send(attack(self._victim.guid, self._height, self._power))
        self._in_series = self._fought = True
        self._idle_series, self._heard_at, self._complaints = self._idle_series + 1, character.now, []
        while self._in_series:
            yield NEXT_TICK
            self._read(inbox)
            if move_to.active and move_to.stalled_ticks > _STALL_TICKS:
                self._move_closer()
            elif character.now - self._heard_at > _LONGEST_SILENCE:
                self._call_off()
        self._controller.stop()  # the server may have given up a charge that we are still running

    def _pause_if_idle(self) -> Task[None]:
        chased = self._character.now - self._heard_at > _SHORTEST_CHASE
        if chased and gap(self._controller.actor, self._victim) > self._reach + _GETAWAY:
            self._idle_series = 0  # it has run away, which is no refusal
        if self._idle_series >= _IDLE_SERIES:
            raise refusal(self._complaints, "No blow reaches it.", f"{self._victim.name}: ")
        if self._idle_series:
            yield from self._character.sleep(_FIRST_PAUSE * 2 ** (self._idle_series - 1))

    def _read(self, inbox: Inbox) -> None:
        for message in inbox.messages:
            if _ends_series(message):
                self._in_series = False
            elif isinstance(message, combat.Hit | combat.AttackMissed):
                self._idle_series, self._stray_shots, self._heard_at = 0, 0, self._character.now
            elif message == _STRAY_SHOT:
                self._stray_shots, self._heard_at = self._stray_shots + 1, self._character.now
            elif _forbids_attack(message):
                raise refusal([message], "")
            elif isinstance(message, REFUSALS):
                self._complaints = [message]
        if self._stray_shots >= _STRAY_SHOTS or _OUT_OF_RANGE in inbox.messages:
            self._move_closer()
        inbox.messages.clear()

    def _move_closer(self) -> None:
        reach = max(min(self._reach, gap(self._controller.actor, self._victim)) / 2, _NEAREST[self._mode])
        if reach < self._reach:
            self._idle_series = 0  # there is still something to try
        self._reach, self._stray_shots = reach, 0
        self._call_off()

    def _call_off(self) -> None:
        character = self._character
        if self._fought:
            character.send(combat.CancelAttack())
        if self._in_series:
            self._in_series, character.combat.series_ends_by = False, character.now + _LONGEST_BLOW
            self._controller.stop()


def _ends_series(message: object) -> bool:
    return isinstance(message, combat.AttackDone) and message.error != 0


def _forbids_attack(message: object) -> bool:
    if isinstance(message, chat.TransientText):
        return message.text.startswith("You cannot attack")
    return isinstance(message, weenie_errors.WeenieErrorWithText) and message.error in _NO_EFFECT
