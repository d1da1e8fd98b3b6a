"""Plays animation clips one after another, and adds up the root motion that moves the body."""

import math
from typing import Final

from common.geometry import EPSILON, IDENTITY, ZERO, Quat, Vec3, inverse, length, multiply, rotate
from services.sim.motion.prepared_table import MotionClip

_MAX_FRAME_RATE: Final = 3000.0  # bounds the work of one tick, whatever the files and the server say


class Sequence:
    """A queue of links, each played once, and then a looping clip. Either may be absent."""

    __slots__ = (
        "_ahead", "_drifts", "_frame_seconds", "_frame_turn", "_loop_end", "_loop_rate", "_slides", "_turns",
        "clip", "dx", "dy", "dz", "frame", "links", "loop", "omega", "rate", "spin", "steady", "turn",
        "turned", "velocity",
    )  # fmt: skip

    def __init__(self) -> None:
        self.links: list[tuple[MotionClip, float]] = []  # each with its frame rate; the first is playing
        self.loop: MotionClip | None = None
        self._loop_rate = 0.0
        self._ahead: list[float] = []  # the loop's, and where it ends, kept at hand for `advance_steadily`
        self._loop_end = 0.0
        self.clip: MotionClip | None = None  # what is playing, or else what played last
        self.rate = 0.0  # frames a second
        self.frame = 0.0
        self.velocity: Vec3 = ZERO
        self.omega: Vec3 = ZERO
        self._drifts = self._slides = self._turns = False
        self.steady = False  # it plays a loop that carries the body straight ahead
        self._frame_seconds = -1.0  # the length of the last frame that drifted, and how far `omega` turned it
        self._frame_turn: Quat = IDENTITY
        # What the last advance did, in the frame that the body had before it.
        self.dx = 0.0
        self.dy = 0.0
        self.dz = 0.0
        self.turned = False
        self.turn: Quat = IDENTITY  # only if it turned
        self.spin: Vec3 | None = None  # the angular velocity that a frame's hook asks for

    @property
    def idle(self) -> bool:
        """Whether time changes only the frame, in a way that anyone can work out from the frame rate."""
        if self.links or self._drifts:
            return False
        return self.loop is None or self.rate == 0.0 or self.loop.idle

    @property
    def link_seconds(self) -> float:
        """How long the link that is playing has yet to play, or 0 if none is."""
        if not self.links:
            return 0.0
        clip, rate = self.links[0]
        return ((clip.high + 1 if rate > 0.0 else clip.low) - self.frame) / rate

    def add_link(self, clip: MotionClip, speed: float) -> None:
        rate = _frame_rate(clip, speed)
        if rate != 0.0:  # it would never end
            self.links.append((clip, rate))
            if len(self.links) == 1:
                self._begin_next()

    def drop_links(self, count: int) -> None:
        """Remove the newest links from the queue."""
        if count > 0 and self.links:
            del self.links[-count:]
            if not self.links:
                self._begin_next()

    def set_loop(self, clip: MotionClip | None, speed: float) -> None:
        self.loop = clip
        if clip is not None:
            self._ahead, self._loop_end = clip.ahead, clip.high + 1.0
        self.set_loop_speed(speed)
        if not self.links:
            self._begin_next()

    def set_loop_speed(self, speed: float) -> None:
        self._loop_rate = 0.0 if self.loop is None else _frame_rate(self.loop, speed)
        if not self.links:
            self.rate = self._loop_rate
        self._note_steadiness()

    def set_drift(self, velocity: Vec3, omega: Vec3) -> None:
        """Set the velocities that are added to the frames' root motion, in the body's own axes."""
        self.velocity, self.omega = velocity, omega
        self._slides, self._turns = velocity != ZERO, omega != ZERO
        self._drifts = self._slides or self._turns
        self._frame_seconds = -1.0
        self._note_steadiness()

    def skip(self, seconds: float) -> None:
        """Advance the loop without root motion, for an actor that was asleep. Does nothing during a link."""
        loop = self.loop
        if loop is not None and not self.links and self.rate != 0.0:
            frames = loop.high + 1 - loop.low
            self.frame = loop.low + (self.frame - loop.low + self.rate * seconds) % frames % frames

    def advance_steadily(self, seconds: float) -> float:
        """Play on while `steady`, which is most of all play. Gives how far ahead that carries the body."""
        ahead, start, cursor = self._ahead, int(self.frame), self.frame + self.rate * seconds
        if cursor < self._loop_end:
            self.frame = cursor
            return ahead[int(cursor)] - ahead[start]
        clip = self.clip
        if clip is None or cursor >= 2 * (clip.high + 1) - clip.low:
            self.advance(seconds)
            return self.dy
        self.frame = clip.low + (cursor - clip.high - 1)  # the first frame counts twice, as in `advance`
        again = ahead[clip.low + 1] + ahead[int(self.frame)] - 2.0 * ahead[clip.low]
        return ahead[clip.high] - ahead[start] + again

    def advance(self, seconds: float) -> int:
        """Play on, and say how many links ended. The body moves by whole frames, as each is crossed."""
        self.turned = False
        self.dx = self.dy = self.dz = 0.0
        ended = 0
        while True:
            clip, rate = self.clip, self.rate
            if clip is None or rate == 0.0:
                if self._drifts:
                    self._drift(seconds)
                return ended
            left = int(self.frame)
            cursor = self.frame + rate * seconds
            if rate > 0.0:
                if cursor < clip.high + 1:
                    self.frame = cursor
                    self._play_forward(clip, left, int(cursor))
                    return ended
                self._play_forward(clip, left, clip.high)
                self._fire_hooks(clip, clip.high, clip.high + 1, 1)
                seconds = (cursor - clip.high - 1) / rate
            else:
                if cursor >= clip.low:
                    self.frame = cursor
                    self._play_backward(clip, left, int(cursor))
                    return ended
                self._play_backward(clip, left, clip.low - 1)
                seconds = (cursor - clip.low) / rate
            if self.links:
                del self.links[0]
                ended += 1
            self._begin_next()
            if self.clip is not None and self.rate > 0.0:
                # The game credits the new clip's first frame here, in place of the old one's last.
                self._step_forward(self.clip, self.clip.low)

    def _note_steadiness(self) -> None:
        loop = None if self.links or self._drifts else self.loop
        self.steady = (
            loop is not None and loop.forward_only and self._loop_rate > 0.0 and loop.ahead[-1] > 0.0
        )

    def _begin_next(self) -> None:
        self._note_steadiness()
        if self.links:
            clip, self.rate = self.links[0]
        elif self.loop is not None:
            clip, self.rate = self.loop, self._loop_rate
        else:
            self.rate = 0.0
            return
        self.clip = clip
        self.frame = float(clip.low) if self.rate >= 0.0 else clip.high + 1 - EPSILON

    def _play_forward(self, clip: MotionClip, start: int, stop: int) -> None:
        if clip.straight and not self._drifts:
            (x, y, z), (to_x, to_y, to_z) = clip.travel[start], clip.travel[stop]
            self._translate(to_x - x, to_y - y, to_z - z)
            return
        for frame in range(start, stop):
            self._step_forward(clip, frame)
        if clip.spins:
            self._fire_hooks(clip, start, stop, 1)

    def _play_backward(self, clip: MotionClip, start: int, stop: int) -> None:
        for frame in range(start, stop, -1):
            (x, y, z), rotation = clip.steps[frame]
            if rotation != IDENTITY:
                self._rotate(inverse(rotation))
            if x or y or z:
                self._translate(-x, -y, -z)
            if self._drifts:
                self._drift(-1.0 / self.rate)
        if clip.spins:
            self._fire_hooks(clip, stop + 1, start + 1, -1)

    def _step_forward(self, clip: MotionClip, frame: int) -> None:
        (x, y, z), rotation = clip.steps[frame]
        if x or y or z:
            self._translate(x, y, z)
        if rotation != IDENTITY:
            self._rotate(rotation)
        if self._drifts:
            self._drift(1.0 / self.rate)

    def _translate(self, x: float, y: float, z: float) -> None:
        if self.turned:
            x, y, z = rotate(self.turn, (x, y, z))
        self.dx += x
        self.dy += y
        self.dz += z

    def _rotate(self, rotation: Quat) -> None:
        self.turn = multiply(self.turn, rotation) if self.turned else rotation
        self.turned = True

    def _drift(self, seconds: float) -> None:
        if self._slides:
            x, y, z = self.velocity
            self.dx += x * seconds
            self.dy += y * seconds
            self.dz += z * seconds
        if self._turns:
            if seconds != self._frame_seconds:
                self._frame_seconds, self._frame_turn = seconds, _turn_in(self.omega, seconds)
            self._rotate(self._frame_turn)

    def _fire_hooks(self, clip: MotionClip, start: int, stop: int, direction: int) -> None:
        for frame, wanted, omega in clip.spins:
            if start <= frame < stop and wanted in (0, direction):
                self.spin = omega


def _turn_in(omega: Vec3, seconds: float) -> Quat:
    radians_a_second = length(omega)
    if not radians_a_second > 0.0:
        return IDENTITY
    half = radians_a_second * seconds / 2.0
    axis = math.sin(half) / radians_a_second
    return (math.cos(half), omega[0] * axis, omega[1] * axis, omega[2] * axis)


def _frame_rate(clip: MotionClip, speed: float) -> float:
    rate = clip.rate * speed
    return 0.0 if abs(rate) <= EPSILON else min(max(rate, -_MAX_FRAME_RATE), _MAX_FRAME_RATE)
