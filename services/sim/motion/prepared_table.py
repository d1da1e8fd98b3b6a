"""A motion table and its animations, prepared for playback. Objects of one kind share it."""

import math
from collections.abc import Callable
from itertools import accumulate
from typing import Final

from common.dat.hooks import HookType
from common.dat.library import Dats
from common.dat.models import Animation, MotionData, MotionTable, Segment, motion_key
from common.geometry import IDENTITY, ZERO, Frame, Quat, Vec3, add, length, normalized
from common.motion_commands import NON_COMBAT, READY, TURN_RIGHT

_NO_TABLE: Final = MotionTable(0, NON_COMBAT, {NON_COMBAT: READY}, {}, {}, {})
_REFUSES_MODIFIERS: Final = 1
_ONLY_FROM_IDLE: Final = 2


class MotionClip:
    """A range of an animation's frames, with the root motion of each."""

    __slots__ = (
        "ahead", "animation", "forward_only", "high", "idle", "low", "pose", "rate", "spins", "steps",
        "still", "straight", "travel",
    )  # fmt: skip

    def __init__(self, animation: Animation, segment: Segment) -> None:
        last = animation.frame_count - 1
        self.animation = segment.animation
        self.low = min(max(segment.low_frame, 0), last)
        self.high = last if segment.high_frame < 0 else min(max(segment.high_frame, self.low), last)
        self.rate = segment.frame_rate
        self.pose: Callable[[int], tuple[Frame, ...]] = animation.pose
        size = len(animation.poses) // animation.frame_count
        shown = animation.poses[self.low * size : (self.high + 1) * size]
        self.still = shown == shown[:size] * (self.high + 1 - self.low)  # no part moves
        self.steps: list[tuple[Vec3, Quat]] = [
            (step.origin, normalized(step.rotation)) for step in animation.steps
        ] or [(ZERO, IDENTITY)] * animation.frame_count
        self.travel: list[Vec3] = list(accumulate([step[0] for step in self.steps], add, initial=ZERO))
        # Of the hooks, only those that set a body spinning bear on motion: frame, direction, omega.
        self.spins: list[tuple[int, int, Vec3]] = [
            (frame, hook.direction, (float(hook.values[0]), float(hook.values[1]), float(hook.values[2])))
            for frame, hooks in enumerate(animation.hooks)
            for hook in hooks
            if hook.type == HookType.SET_OMEGA and math.isfinite(math.hypot(*hook.values))
        ]
        self.straight = not self.spins and all(step[1] == IDENTITY for step in self.steps)
        self.ahead = [y for _, y, _ in self.travel]
        self.forward_only = self.straight and all(y >= 0.0 and not (x or z) for (x, y, z), _ in self.steps)
        whole = self.low == 0 and self.high == last
        self.idle = whole and self.straight and all(step[0] == ZERO for step in self.steps)


class TableEntry:
    """One motion of the table: a cycle, a link or a modifier."""

    def __init__(self, data: MotionData, clips: list[MotionClip]) -> None:
        self.clips = clips
        self.velocity = data.velocity
        self.omega = data.omega
        self.drifts = data.velocity != ZERO or data.omega != ZERO
        self.refuses_modifiers = data.bits & _REFUSES_MODIFIERS != 0
        self.only_from_idle = data.bits & _ONLY_FROM_IDLE != 0


class PreparedMotionTable:
    """Entries are read when first asked for. One with a missing animation counts as absent."""

    def __init__(self, dats: Dats, motion_table: int, default_animation: int) -> None:
        self._dats = dats
        self._table = dats.motion_table(motion_table) or _NO_TABLE
        self._entries: dict[
            int, TableEntry | None
        ] = {}  # by the id() of their data, which the table keeps alive
        self.default_style = self._table.default_style
        self.default_animation: TableEntry | None = None  # what loops where the table has nothing
        if default_animation:
            self.default_animation = self._read(MotionData((Segment(default_animation),)))

    @property
    def turn_rate(self) -> float:
        """Degrees a second at speed 1."""
        entry = self.modifier(self.default_style, TURN_RIGHT) or self.cycle(self.default_style, TURN_RIGHT)
        return 0.0 if entry is None else math.degrees(abs(entry.omega[2]))

    def idle(self, style: int) -> int:
        return self._table.style_defaults.get(style, READY)

    def own_cycle(self, style: int, substate: int) -> TableEntry | None:
        return self._entry(self._table.cycles.get(motion_key(style, substate)))

    def cycle(self, style: int, substate: int) -> TableEntry | None:
        return self.own_cycle(style, substate) or self.own_cycle(self.default_style, substate)

    def modifier(self, style: int, command: int) -> TableEntry | None:
        modifiers = self._table.modifiers
        return self._entry(modifiers.get(motion_key(style, command)) or modifiers.get(motion_key(0, command)))

    def link(self, style: int, origin: int, target: int, backwards: bool) -> TableEntry | None:
        """The transition between two motions. At a negative speed it is the way back, played in reverse."""
        if backwards:
            return self._link(style, target, origin) or self._link(style, origin, self.idle(style))
        return self._link(style, origin, target) or self._link(style, 0, target)

    def _link(self, style: int, origin: int, target: int) -> TableEntry | None:
        targets = self._table.links.get(motion_key(style, origin))
        return None if targets is None else self._entry(targets.get(target))

    def _entry(self, data: MotionData | None) -> TableEntry | None:
        if data is None:
            return None
        key = id(data)
        if key not in self._entries:
            self._entries[key] = self._read(data)
        return self._entries[key]

    def _read(self, data: MotionData) -> TableEntry | None:
        clips = []
        numbers = length(data.velocity) + length(data.omega)
        for segment in data.segments:
            animation = self._dats.animation(segment.animation)
            if animation is None:
                return None
            if animation.frame_count == 0:
                self._dats.warn(f"Animation 0x{animation.id:08X} has no frames")
                return None
            clips.append(MotionClip(animation, segment))
            numbers += segment.frame_rate + length(clips[-1].travel[-1])
        if not math.isfinite(numbers):
            self._dats.warn(f"MotionTable 0x{self._table.id:08X} has a motion whose numbers are not finite")
            return None
        return TableEntry(data, clips)
