"""Looks motion commands up in an object's motion table, and queues their animations."""

from collections.abc import Callable
from typing import Final

from common.geometry import ZERO, add, scale
from common.motion_commands import ACTION, MODIFIER, READY, STYLE, SUBSTATE
from services.sim.motion.prepared_table import MotionClip, PreparedMotionTable, TableEntry
from services.sim.motion.sequence import Sequence

_Links = list[tuple[TableEntry | None, float]]  # each with its speed

MAX_PENDING: Final = 256  # when requests come faster than they can be played, the backlog is skipped


class PendingMotion:
    """An accepted request that has not finished playing."""

    def __init__(self, command: int, links: int, forbids_jump: bool) -> None:
        self.command = command
        self.links = links
        self.forbids_jump = forbids_jump


class MotionPlayback:
    """The state is a style (stance), one substate with its looping cycle, and modifiers on top.

    A link is an animation that plays once, between one substate and the next.
    """

    __slots__ = (
        "_cycle", "_on_action_done", "_stop_travel", "modifiers", "pending", "sequence", "speed", "style",
        "substate", "table",
    )  # fmt: skip

    def __init__(self, table: PreparedMotionTable, on_action_done: Callable[[], None]) -> None:
        self.table = table
        self.sequence = Sequence()
        self.pending: list[PendingMotion] = []  # oldest first
        self.style = table.default_style
        self.substate = table.idle(self.style)
        self.speed = 1.0
        self.modifiers: dict[int, float] = {}  # each with its speed
        self._on_action_done = on_action_done
        self._stop_travel: tuple[object, float] = None, 0.0  # from which state, and how far
        self._cycle = table.cycle(self.style, self.substate) or table.default_animation
        self._rebuild([])
        self.sequence.drop_links(len(self.sequence.links))

    def start(self, command: int, speed: float, forbids_jump: bool = False) -> bool:
        """Start a motion. Returns False, and changes nothing, if the motion table lacks it."""
        waiting = len(self.sequence.links)
        accepted = (
            (command == self.table.idle(self.style) and self.substate & MODIFIER != 0)
            or (command & STYLE != 0 and self._change_style(command, speed))
            or (command & SUBSTATE != 0 and self._change_substate(command, speed))
            or (command & ACTION != 0 and self._act(command, speed))
            or (command & MODIFIER != 0 and self._modify(command, speed))
        )
        if accepted:
            self._await(command, waiting, forbids_jump)
        return accepted

    def stop(self, command: int) -> bool:
        """Stop a motion. Returns whether it was under way."""
        waiting = len(self.sequence.links)
        if command == self.substate:
            self._change_substate(self.table.idle(self.style), 1.0)
        elif command in self.modifiers:
            del self.modifiers[command]
            self._add_up_drift()
        else:
            return False
        self._await(READY, waiting, False)
        return True

    def stop_completely(self, forbids_jump: bool = False) -> None:
        waiting = len(self.sequence.links)
        self.modifiers.clear()
        self._add_up_drift()
        self._change_substate(self.table.idle(self.style), 1.0)
        self._await(READY, waiting, forbids_jump)

    @property
    def stopping_distance(self) -> float:
        """How far ahead the animations would carry a body of scale 1 if it were told to stop now."""
        distance = 0.0
        for number, (clip, rate) in enumerate(self.sequence.links):
            distance += _travel(clip, rate, int(self.sequence.frame) if number == 0 else None)
        state = self.style, self.substate, self.speed
        if self._stop_travel[0] != state:
            stop = self._link_from_here(self.table.idle(self.style), 1.0)
            self._stop_travel = state, sum(_travel(clip, clip.rate) for clip in (stop.clips if stop else ()))
        return distance + self._stop_travel[1]

    def complete(self, links_ended: int = 0) -> None:
        """Retire the requests that have nothing left to play."""
        while self.pending:
            head = self.pending[0]
            if head.links > links_ended:
                head.links -= links_ended
                return
            links_ended -= head.links
            del self.pending[0]
            if head.command & ACTION:
                self._on_action_done()

    def strip_links(self) -> None:
        """Skip the queued links, and go straight to the cycle."""
        links = len(self.sequence.links)
        self.sequence.drop_links(links)
        self.complete(links)

    def _change_style(self, style: int, speed: float) -> bool:
        if style == self.style:
            return True
        table = self.table
        idle, new_idle = table.idle(self.style), table.idle(style)
        cycle = table.own_cycle(style, new_idle)
        if cycle is None:
            return False
        links: _Links = []
        if self.substate != idle:
            links.append((self._link_from_here(idle, speed), speed if self.speed >= 0.0 else -speed))
        direct = table.link(self.style, idle, style, False)
        if direct is not None:
            links.append((direct, speed))
        else:
            via = table.default_style
            links.append((table.link(self.style, idle, via, False), speed))
            links.append((table.link(via, table.idle(via), style, False), speed))
        self.style = style
        self._enter(new_idle, speed, cycle, links)
        return True

    def _change_substate(self, substate: int, speed: float) -> bool:
        cycle = self.table.cycle(self.style, substate)
        idle = self.table.idle(self.style)
        if cycle is None or (cycle.only_from_idle and self.substate not in (idle, substate)):
            return False
        reverses = (speed < 0.0) != (self.speed < 0.0)
        if substate == self.substate and not reverses:
            self.speed = speed
            self.sequence.set_loop_speed(speed)
            self._add_up_drift()
            return True
        way_out = self._link_from_here(substate, speed)
        way_in = None
        if way_out is None or reverses:
            way_out = self._link_from_here(idle, 1.0)
            way_in = self.table.link(self.style, idle, substate, speed < 0.0)
        links: _Links = [(way_out, self.speed), (way_in, speed)]
        if way_in is None:
            links = [(way_out, -speed if self.speed < 0.0 < speed else speed)]
        self.modifiers.pop(substate, None)
        if self.substate & MODIFIER and substate not in (idle, self.substate):
            self.modifiers[self.substate] = self.speed
        self._enter(substate, speed, cycle, links)
        return True

    def _act(self, action: int, speed: float) -> bool:
        direct = self._link_from_here(action, speed)
        if direct is not None:
            self._rebuild([(direct, speed)])
            return True
        idle = self.table.idle(self.style)
        from_idle = self.table.link(self.style, idle, action, speed < 0.0)
        if from_idle is None:
            return False
        back = self.table.link(self.style, idle, self.substate, self.speed < 0.0)
        self._rebuild([(self._link_from_here(idle, 1.0), 1.0), (from_idle, speed), (back, 1.0)])
        return True

    def _modify(self, modifier: int, speed: float) -> bool:
        if self._cycle is None or self._cycle.refuses_modifiers:
            return False
        if self.table.modifier(self.style, modifier) is None:
            return False
        self.modifiers[modifier] = speed
        self._add_up_drift()
        return True

    def _link_from_here(self, command: int, speed: float) -> TableEntry | None:
        return self.table.link(self.style, self.substate, command, speed < 0.0 or self.speed < 0.0)

    def _enter(self, substate: int, speed: float, cycle: TableEntry, links: _Links) -> None:
        self.substate, self.speed, self._cycle = substate, speed, cycle
        if cycle.refuses_modifiers:
            self.modifiers.clear()
        self._rebuild(links)
        if substate == self.table.idle(self.style):
            # A turn or sidestep that rode on the old cycle can now play its own.
            for modifier, its_speed in reversed(list(self.modifiers.items())):
                if self._change_substate(modifier, its_speed):
                    break

    def _rebuild(self, links: _Links) -> None:
        """Put these links, and then the cycle, behind the links that are still waiting."""
        for entry, speed in links:
            if entry is not None:
                for clip in entry.clips:
                    self.sequence.add_link(clip, speed)
        clips = [] if self._cycle is None else self._cycle.clips
        for clip in clips[:-1]:
            self.sequence.add_link(clip, self.speed)
        self.sequence.set_loop(clips[-1] if clips else None, self.speed)
        self._add_up_drift()

    def _add_up_drift(self) -> None:
        velocity = omega = ZERO
        if self._cycle is not None and self._cycle.drifts:
            velocity, omega = scale(self._cycle.velocity, self.speed), scale(self._cycle.omega, self.speed)
        for modifier, speed in self.modifiers.items():
            entry = self.table.modifier(self.style, modifier)
            if entry is not None:
                velocity = add(velocity, scale(entry.velocity, speed))
                omega = add(omega, scale(entry.omega, speed))
        self.sequence.set_drift(velocity, omega)

    def _await(self, command: int, links_before: int, forbids_jump: bool) -> None:
        request = PendingMotion(command, len(self.sequence.links) - links_before, forbids_jump)
        self.pending.append(request)
        if request.links:
            self._remove_redundant_links(command)
        if len(self.pending) > MAX_PENDING:
            self.strip_links()

    def _remove_redundant_links(self, command: int) -> None:
        """If the newest request returns to where an earlier one is still heading, skip what lies between."""
        if command & STYLE:
            barriers = SUBSTATE | MODIFIER | ACTION
        elif command & SUBSTATE and not command & MODIFIER:
            barriers = STYLE | MODIFIER | ACTION
        else:
            return
        for index in range(len(self.pending) - 2, -1, -1):
            earlier = self.pending[index]
            if earlier.command == command and (earlier.links or command & STYLE):
                for skipped in self.pending[index + 1 :]:
                    self.sequence.drop_links(skipped.links)
                    skipped.links = 0
                return
            if earlier.links and earlier.command & barriers:
                return


def _travel(clip: MotionClip, rate: float, from_frame: int | None = None) -> float:
    """How far ahead the rest of a clip carries a body."""
    first, last = (clip.low, clip.high) if rate > 0.0 else (clip.high, clip.low)
    return clip.travel[last][1] - clip.travel[first if from_frame is None else from_frame][1]
