"""Snapshot interpolation: every body's pose at any instant, from the sim's thirty snapshots a second.

The view runs one tick behind, so that there is always a snapshot on either side of the instant that it draws.
"""

from collections import deque
from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from common.bus.poses import POSE_FIELDS, TICK_SECONDS
from common.bus.topics import Snapshot
from common.geometry import Vec3, heading_of
from common.position import BLOCK_SIZE, Position
from services.view import array_math
from services.view.array_math import Array

# Bodies move in whole animation frames, so their steps are uneven. Each tick closes this much of the gap.
_SMOOTHING: Final = 0.55
_TELEPORT_DISTANCE: Final = 5.0  # metres in a tick; further than that is a teleport, and is not smoothed
_MOST_DRIFT: Final = 0.1  # how much faster or slower than real time our clock may run to match the sim's
_LOST_SECONDS: Final = 0.2  # a clock that is further out than this is simply set
_RECORD: Final = np.dtype(POSE_FIELDS)


class BodyPoses(NamedTuple):
    """The poses of all bodies at one instant, as parallel arrays sorted by guid."""

    guids: Array
    cells: Array
    world: Array
    rotations: Array
    vertical_speed: Array  # metres a second
    animations: Array
    frames: Array  # may lie beyond the animation's ends
    frame_rates: Array
    looping: Array  # whether a frame beyond the ends wraps round, rather than being clamped

    def row_of(self, guid: int) -> int | None:
        row = int(np.searchsorted(self.guids, np.uint32(guid)))
        return row if row < len(self.guids) and self.guids[row] == guid else None

    def position(self, row: int) -> Position:
        return Position.in_cell(int(self.cells[row]), self.feet(row), tuple(self.rotations[row].tolist()))

    def feet(self, row: int) -> Vec3:
        x, y, z = self.world[row].tolist()
        return x, y, z

    def heading(self, row: int) -> float:
        return heading_of(tuple(self.rotations[row].tolist()))

    def neighbours(self, row: int, reach: float) -> Iterator[tuple[int, complex]]:
        """The guids of the others within reach on the map, each with its offset as east + north × i."""
        offsets = (self.world[:, :2] - self.world[row, :2]) @ np.array([1, 1j])
        near = np.abs(offsets) < reach
        near[row] = False
        return zip(self.guids[near].tolist(), offsets[near].tolist(), strict=True)


class _Sample(NamedTuple):
    """One snapshot, unpacked into arrays."""

    records: Array
    world: Array
    rotations: Array
    since: Array  # the tick at which each frame number was new: the sim does not tick a body at rest


class _Interval(NamedTuple):
    """Two consecutive snapshots, with the same bodies in the same rows."""

    first_tick: int
    last_tick: int
    before: _Sample
    after: _Sample


class SnapshotInterpolator:
    def __init__(self) -> None:
        self._intervals: deque[_Interval] = deque(maxlen=8)
        self._delays: deque[float] = deque(maxlen=30)  # when each snapshot came, less its tick's time
        self._delay = 0.0
        self._now = 0.0

    def add(self, snapshot: Snapshot, arrived: float) -> None:
        if self._intervals and snapshot.tick == self._intervals[-1].last_tick:
            self._intervals.pop()
        elif self._intervals and snapshot.tick < self._intervals[-1].last_tick:  # a new sim
            self._intervals.clear()
            self._delays.clear()
        self._delays.append(arrived - snapshot.tick * TICK_SECONDS)
        state = _unpack(snapshot)
        last = self._intervals[-1] if self._intervals else None
        if last and len(last.after.records):
            self._intervals.append(_interval(last.last_tick, snapshot.tick, last.after, state))
        else:
            self._intervals.append(_Interval(snapshot.tick - 1, snapshot.tick, state, state))

    def at(self, now: float) -> BodyPoses | None:
        """The poses at that time, or None before the first snapshot. They freeze when snapshots stop."""
        if not self._intervals:
            return None
        tick = min(self._tick_at(now), self._intervals[-1].last_tick)
        first, last, before, after = next(
            interval for interval in self._intervals if interval.last_tick >= tick
        )
        fraction = max((tick - first) / (last - first), 0.0)
        moved, old, new = after.world - before.world, before.records, after.records
        return BodyPoses(
            new["guid"],
            new["cell"],
            before.world + moved * fraction,
            array_math.slerp(before.rotations, after.rotations, fraction),
            moved[:, 2] / ((last - first) * TICK_SECONDS),
            old["animation"],
            old["frame"] + old["frame_rate"] * np.maximum(tick - before.since, 0.0) * TICK_SECONDS,
            old["frame_rate"],
            (old["animation"] == new["animation"]) & (old["frame_rate"] == new["frame_rate"]),
        )

    def _tick_at(self, now: float) -> float:
        wanted = sorted(self._delays)[len(self._delays) * 9 // 10]  # late enough for nine snapshots in ten
        error, most = wanted - self._delay, abs(now - self._now) * _MOST_DRIFT
        self._delay += error if abs(error) > _LOST_SECONDS else min(max(error, -most), most)
        self._now = now
        return (now - self._delay) / TICK_SECONDS - 1


def _unpack(snapshot: Snapshot) -> _Sample:
    records = np.frombuffer(snapshot.poses, _RECORD, len(snapshot.poses) // _RECORD.itemsize)
    finite = np.isfinite(records["origin"].sum(axis=1) + records["frame"] + records["frame_rate"])
    rows = np.flatnonzero((records["guid"] != 0) & finite)
    records = records[rows[np.argsort(records["guid"][rows])]]
    world = records["origin"].astype(np.float64)
    world[:, 0] += (records["cell"] >> 24) * BLOCK_SIZE
    world[:, 1] += (records["cell"] >> 16 & 0xFF) * BLOCK_SIZE
    return _Sample(
        records, world, array_math.normalized(records["rotation"]), np.full(len(rows), snapshot.tick)
    )


def _interval(first: int, last: int, earlier: _Sample, raw: _Sample) -> _Interval:
    guids = raw.records["guid"]
    rows = np.minimum(np.searchsorted(earlier.records["guid"], guids), len(earlier.records) - 1)
    before = _Sample(*(column[rows] for column in earlier))
    gap = np.abs(raw.world - before.world).max(axis=1)
    fresh = (before.records["guid"] != guids) | (gap > _TELEPORT_DISTANCE * (last - first))
    for column, new in zip(before, raw, strict=True):
        column[fresh] = new[fresh]
    resting = np.logical_and.reduce(
        [before.records[field] == raw.records[field] for field in ("animation", "frame", "frame_rate")]
    )
    world = raw.world + (before.world - raw.world) * (1 - _SMOOTHING) ** (last - first)
    return _Interval(
        first, last, before, raw._replace(world=world, since=np.where(resting, before.since, last))
    )
