"""The movement keys and emotes that a client reports, and how ACE relays them to everyone in view."""

import math
import struct
from typing import Final

from msgspec.structs import replace

from common import motion_commands
from common.handlers import on
from common.messages.movement import STANDING_LONG_JUMP, MotionAction, MotionState, StateMovement
from common.messages.position_reports import HOLD_RUN, MoveToState
from practice_realm.server.rules.jumping import JumpRule
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.objects import command_index
from practice_realm.server.world.player import ExhaustionChanged, Player
from practice_realm.server.world.world import World

_SINGLE: Final = struct.Struct("<f")
_BACKWARDS: Final = -0.65
_FASTEST_SIDESTEP: Final = 3.0
_RUNNING_TURN: Final = 1.5


class KeysRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.keys: MoveToState | None = None  # the client's last report of them
        self._relayed: StateMovement | None = None  # what observers were last told of them
        self._emote, self._emote_ends = 0, -math.inf

    @property
    def any_held(self) -> bool:
        return self._relayed is not None and self._relayed.state != MotionState()

    @on(MoveToState)
    def _relay(self, report: MoveToState) -> None:
        player, run_rate = self.player, self.player.run_rate
        self.keys = report
        self._relayed = movement = relayed(report, run_rate)
        stance = player.stance  # which is the server's to change, whatever the client says
        player.motion = StateMovement(stance, replace(movement.state, style=stance))
        if actions := self._start_emotes(emotes(report)):
            movement = relayed(report, run_rate, actions)
        player.broadcast_motion(movement, autonomous=True)

    @on(ExhaustionChanged)
    def _relay_new_speed(self, _: ExhaustionChanged) -> None:
        if self.keys and not self.player.rule(JumpRule).arc:
            movement = relayed(self.keys, self.player.run_rate)
            if movement != self._relayed:
                self._relayed = movement
                self.player.broadcast_motion(movement)

    def _start_emotes(self, commands: list[int]) -> tuple[MotionAction, ...]:
        """The actions to pass on, which are none while the same emote is still playing."""
        now = self.scheduler.now
        if not commands or (commands[0] == self._emote and now < self._emote_ends):
            return ()
        self._emote = commands[0]
        self._emote_ends = now + self.world.animation_seconds(self.player.model, self._emote)
        return tuple(self.player.action(command, autonomous=True) for command in commands)


def relayed(report: MoveToState, run_rate: float, actions: tuple[MotionAction, ...] = ()) -> StateMovement:
    """The movement that observers are told of.

    ACE heeds only the report's first hold key, and of the client's speeds only that of a turn.
    """
    keys = report.state
    running = keys.hold_key == HOLD_RUN
    rate = _single(run_rate) if running else 1.0
    forward = sidestep = turn = None
    forward_speed = sidestep_speed = turn_speed = 1.0

    if keys.forward and not report.standing_long_jump:
        forward = command_index(keys.forward)
        if keys.forward == motion_commands.WALK_FORWARD:
            forward = command_index(motion_commands.RUN_FORWARD if running else keys.forward)
            forward_speed = rate
        elif keys.forward == motion_commands.WALK_BACKWARDS:
            forward, forward_speed = command_index(motion_commands.WALK_FORWARD), rate * _single(_BACKWARDS)
    if keys.sidestep is not None and not report.standing_long_jump:
        sidestep = command_index(motion_commands.SIDESTEP_RIGHT)
        # Half of walking speed, in units of the sidestep's own, rounded step by step as ACE rounds it.
        sidestep_speed = min(_single(_single(rate * _single(3.12)) / 1.25) / 2, _FASTEST_SIDESTEP)
        sidestep_speed *= -1 if keys.sidestep == motion_commands.SIDESTEP_LEFT else 1
    if keys.turn is not None:
        turn, turn_speed = command_index(motion_commands.TURN_RIGHT), _RUNNING_TURN if running else 1.0
        if keys.turn_speed and keys.turn_speed <= _RUNNING_TURN:
            turn_speed = keys.turn_speed
        turn_speed *= -1 if keys.turn == motion_commands.TURN_LEFT else 1

    style = command_index(keys.style or 0)
    speeds = [None if speed == 1.0 else speed for speed in (forward_speed, sidestep_speed, turn_speed)]
    state = MotionState(style or None, forward, sidestep, turn, speeds[0], speeds[1], speeds[2], actions)
    return StateMovement(style, state, STANDING_LONG_JUMP * report.standing_long_jump)


def emotes(report: MoveToState) -> list[int]:
    """The commands among a report's actions that ACE passes on: chat emotes, at normal speed."""
    asked = [
        motion_commands.from_index(action.command) for action in report.state.actions if action.speed == 1.0
    ]
    return [command for command in asked if command & motion_commands.CHAT_EMOTE]


def _single(number: float) -> float:
    """Rounds to single precision, in which ACE computes."""
    value: float = _SINGLE.unpack(_SINGLE.pack(number))[0]
    return value
