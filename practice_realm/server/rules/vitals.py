"""A player's heartbeat, at which vitals come back, and its watch on another creature's health."""

from typing import Final

from common import motion_commands
from common.handlers import on
from common.messages import stats
from common.messages.appraisal import QueryHealth, UpdateHealth
from common.messages.combat import PEACE_MODE
from common.messages.movement import StateMovement
from practice_realm.server.rules.rule import EnteringWorld, LeavingWorld, Rule
from practice_realm.server.world.combatant import HEARTBEAT, Combatant
from practice_realm.server.world.objects import command_index
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_EXERTED: Final = 0.5  # the rate of recovery in a fighting mode
_RECOVERY_BY_POSE: Final[dict[int | None, float]] = {
    command_index(motion_commands.RUN_FORWARD): _EXERTED,
    command_index(motion_commands.CROUCH): 2.0,
    command_index(motion_commands.SITTING): 2.5,
    command_index(motion_commands.SLEEPING): 3.0,
}


class Heartbeat:
    """Dispatched every 5 s, just before the player's vitals recover."""


class VitalsRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.selected: Combatant | None = None  # whose health the client has asked to be kept told of

    @on(QueryHealth)
    def _select(self, query: QueryHealth) -> None:
        self._deselect()
        if isinstance(target := self.world.objects.get(query.guid), Combatant):
            self.selected = target
            target.health_watchers.append(self._report_selected)
            self._report_selected()

    @on(LeavingWorld)
    def _deselect(self, _: LeavingWorld | None = None) -> None:
        if self.selected:
            self.selected.health_watchers.remove(self._report_selected)
            self.selected = None

    def _report_selected(self) -> None:
        if self.selected:
            self.player.send_event(UpdateHealth(self.selected.guid, self.selected.health_fraction))

    @on(EnteringWorld)
    def _start_heartbeat(self, _: EnteringWorld) -> None:
        self.scheduler.every(HEARTBEAT, self._beat, as_long_as=lambda: self.player.present)

    def _beat(self) -> None:
        player, sheet = self.player, self.player.sheet
        if self.selected and self.selected.present and not self.selected.dead:
            self._report_selected()
        player.dispatch(Heartbeat())
        held = player.motion.state.forward if isinstance(player.motion, StateMovement) else None
        rest = _RECOVERY_BY_POSE.get(held, 1.0) if player.mode == PEACE_MODE else _EXERTED
        build = sheet.base_attribute(stats.STRENGTH) + 2 * sheet.base_attribute(stats.ENDURANCE)
        player.regenerate(stats.HEALTH, rest * min(max((build + 400) / 600, 1.0), 2.1))
        player.regenerate(stats.STAMINA, rest)
        player.regenerate(stats.MANA, 1.0)
