"""A player's series of blows or shots at one target: what melee and missiles have in common."""

from abc import ABC, abstractmethod
from typing import Final

from msgspec.structs import replace

from common.geometry import facing, heading_gap
from common.messages.combat import AttackDone
from common.messages.options import CharacterOption
from common.messages.stats import ENDURANCE, STAMINA
from common.messages.weenie_errors import ACTION_CANCELLED, WeenieError
from practice_realm.server.rules.combat_formulas import attack_stamina
from practice_realm.server.rules.death import DeathRule
from practice_realm.server.rules.use import turn_to
from practice_realm.server.rules.weapons import IN_THE_HANDS
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_RUNNING_TURN: Final = 1.5


class AttackSeries(ABC):
    """AttackDone 0 says that another attack follows, and 0x36 that the series is over, for any reason."""

    def __init__(self, world: World, player: Player, target: Combatant, ready_at: float) -> None:
        self.world = world
        self.player = player
        self.target = target
        self.height = 2
        self.power = 0.5
        self.ready_at = ready_at  # when the power bar will have filled again
        self.over = False
        self._striking = False
        self._cancelled = False
        self._silent = False  # it has said its last

    @property
    def holds_on(self) -> bool:
        """Whether a new request changes only its height and power."""
        return self._striking or (not self.over and self._target_lives)

    def steps(self) -> Steps:
        """A series that was ended between two attacks is ended again when the next is due, as on ACE."""
        yield from self._close_in()
        if self._silent:
            return
        repeated = False
        while self._can_attack():
            self._striking = True
            self.player.rule(DeathRule).forfeit_protection()
            yield from self._attack(repeated)
            self._striking, repeated = False, True
            self.ready_at = self.world.scheduler.now + self._power_now
            repeats = self.player.sheet.option(CharacterOption.REPEAT_ATTACKS) and not self._cancelled
            if not (repeats and self._target_lives and not self.player.busy and self._can_repeat()):
                break
            self.player.send_event(AttackDone())
            yield self._power_now
        self._end()

    def cancel(self) -> None:
        """An attack that has begun is finished first."""
        if self._striking:
            self._cancelled = True
        elif not self.over:
            self._end()

    @abstractmethod
    def _close_in(self) -> Steps: ...

    @abstractmethod
    def _attack(self, repeated: bool) -> Steps: ...

    def _can_attack(self) -> bool:
        player = self.player
        able = player.vulnerable and not (player.busy or player.rule(DeathRule).suicidal)
        return able and not self.over and self._target_lives

    def _can_repeat(self) -> bool:
        return True

    def _give_up(self, error: int) -> None:
        self.player.send_event(WeenieError(error))
        self.over = self._cancelled = True

    def _end(self) -> None:
        self.over = True
        self.player.send_event(AttackDone(ACTION_CANCELLED))

    @property
    def _target_lives(self) -> bool:
        return self.target.present and not self.target.dead

    @property
    def _power_now(self) -> float:
        return self.power if self.player.sheet.current(STAMINA) else 0.0

    @property
    def _angle_off(self) -> float:
        here, there = self.player.position, self.target.position
        return abs(heading_gap(here.bearing_to(there), here.heading)) if here is not there else 0.0

    def _turn(self) -> Steps:
        """ACE takes the turn for made, whatever the client does."""
        player, target = self.player, self.target
        player.broadcast_motion(turn_to(player, target))
        yield self.world.seconds_to_face(player, target) / _RUNNING_TURN
        player.position = replace(
            player.position, rotation=facing(player.position.bearing_to(target.position))
        )

    def _await_power_bar(self) -> Steps:
        if self.ready_at > self.world.scheduler.now:
            yield self.ready_at - self.world.scheduler.now

    def _spend_stamina(self, power: float) -> None:
        player = self.player
        held = sum(item.burden for item in player.wielded if item.location & IN_THE_HANDS)
        player.change_vital(STAMINA, -attack_stamina(power, held, player.sheet.base_attribute(ENDURANCE)))
