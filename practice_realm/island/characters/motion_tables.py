"""Motion tables: which animation plays for each command, and what leads from one to the next."""

from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

from common import motion_commands
from common.dat.models import MotionData, MotionTable, Segment, motion_key
from common.geometry import ZERO, Vec3, add, scale
from common.motion_commands import (
    FALLING,
    HAND_COMBAT,
    NON_COMBAT,
    READY,
    RUN_FORWARD,
    WALK_FORWARD,
    from_name,
)
from practice_realm.island.characters import gaits, gestures
from practice_realm.island.characters.skeleton import (
    BodyPose,
    Proportions,
    between,
    eased,
    part_frames,
    through,
)
from practice_realm.island.modelling.asset_catalog import AssetCatalog

_FRAME_RATE: Final = 30.0
_LINK_FRAMES: Final = 5
_SIDESTEP: Final = (1.25, 0.0, 0.0)
_TURN: Final = (0.0, 0.0, -1.5)
_REFUSES_MODIFIERS: Final = 1
_ONLY_FROM_REST: Final = 2

_HEIGHTS: Final = ("High", "Med", "Low")
_ATTACKS: Final = {  # by combat style
    HAND_COMBAT: ([f"Attack{height}{k}" for height in _HEIGHTS for k in (1, 2, 3)], gestures.PUNCH),
    from_name("SwordCombat"): ([f"Slash{height}" for height in _HEIGHTS], gestures.SLASH),
}


class Pace(NamedTuple):
    speed: float  # metres a second
    frames: int  # for a step with each foot


class _Cycle(NamedTuple):
    motion: MotionData
    first: BodyPose
    velocity: Vec3  # of its root motion


def make_motions(
    catalog: AssetCatalog, id: int, proportions: Proportions, walk: Pace, run: Pace, social: bool
) -> None:
    """Adds a motion table. Only a `social` character gets emotes and held poses."""
    animator = _Animator(catalog, proportions)
    moving = {
        WALK_FORWARD: animator.gait(gaits.walk, (0.0, walk.speed, 0.0), walk.frames),
        RUN_FORWARD: animator.gait(gaits.run, (0.0, run.speed, 0.0), run.frames),
        FALLING: animator.cycle(gaits.fall, 24),
    }
    sidestep = animator.gait(gaits.sidestep, _SIDESTEP, round(16 * proportions.size)).motion
    turning = animator.cycle(partial(gaits.turn_right, stride=0.14), 22).motion
    at_ease = animator.cycle(partial(gaits.breathe, gaits.STANDING), 90)
    on_guard = animator.cycle(partial(gaits.breathe, gaits.ON_GUARD), 40)
    dying = animator.play(gestures.DYING)
    styles = {NON_COMBAT: at_ease} | dict.fromkeys(_ATTACKS, on_guard)

    turn_modifier = {motion_key(0, motion_commands.TURN_RIGHT): MotionData(omega=_TURN)}
    table = MotionTable(id, NON_COMBAT, dict.fromkeys(styles, READY), {}, turn_modifier, {})
    for style, ready in styles.items():
        key = partial(motion_key, style)
        cycles = {READY: ready, **moving}
        for command, cycle in cycles.items():
            table.cycles[key(command)] = cycle.motion
            table.links[key(command)] = {
                to: animator.link(cycle, cycles[to]) for to in cycles if to != command
            }
        table.cycles[key(motion_commands.SIDESTEP_RIGHT)] = MotionData(sidestep.segments, _ONLY_FROM_REST)
        table.cycles[key(motion_commands.TURN_RIGHT)] = MotionData(
            turning.segments, _ONLY_FROM_REST, omega=_TURN
        )
        table.cycles[key(motion_commands.DEAD)] = _held(dying, gestures.DYING)
        table.modifiers[key(motion_commands.SIDESTEP_RIGHT)] = MotionData(velocity=_SIDESTEP)
        from_rest = table.links[key(READY)]
        from_rest[motion_commands.DEAD] = dying
        from_rest |= {other: animator.link(ready, styles[other]) for other in styles if other != style}
        if style in _ATTACKS:
            names, keys = _ATTACKS[style]
            from_rest |= dict.fromkeys(map(from_name, names), animator.play(keys))
    if social:
        _add_emotes(table, animator)
    catalog.add(table)


def _add_emotes(table: MotionTable, animator: "_Animator") -> None:
    from_rest = table.links[motion_key(NON_COMBAT, READY)]
    for name, keys in gestures.EMOTES.items():
        from_rest[from_name(name)] = animator.play(keys)
    for name, keys in gestures.POSES.items():
        key = motion_key(NON_COMBAT, from_name(name))
        from_rest[from_name(name)] = down = animator.play(keys)
        table.cycles[key] = _held(down, keys)
        table.links[key] = {READY: MotionData((down.segments[0]._replace(frame_rate=-_FRAME_RATE),))}


def _held(way_in: MotionData, keys: gestures.Keys) -> MotionData:
    last = keys[-1][0]
    return MotionData((Segment(way_in.segments[0].animation, last, last, 0.0),), _REFUSES_MODIFIERS)


class _Animator:
    def __init__(self, catalog: AssetCatalog, proportions: Proportions) -> None:
        self._catalog, self._proportions = catalog, proportions
        self._links: dict[tuple[_Cycle, _Cycle], MotionData] = {}

    def play(self, keys: gestures.Keys) -> MotionData:
        return self._motion(through(keys), [])

    def cycle(self, pose_at: Callable[[float], BodyPose], frames: int, velocity: Vec3 = ZERO) -> _Cycle:
        poses = [pose_at(frame / frames) for frame in range(frames)]
        return _Cycle(self._motion(poses, [velocity] * frames), poses[0], velocity)

    def gait(self, pose_at: Callable[[float, float], BodyPose], velocity: Vec3, frames: int) -> _Cycle:
        stride = max(velocity) * frames / _FRAME_RATE / self._proportions.size
        return self.cycle(lambda phase: pose_at(phase, stride), frames, velocity)

    def link(self, old: _Cycle, new: _Cycle) -> MotionData:
        """A short transition between two cycles, which blends both their poses and their speeds."""
        if (old, new) not in self._links:
            parts = [(frame + 0.5) / _LINK_FRAMES for frame in range(_LINK_FRAMES)]
            poses = [between(old.first, new.first, eased(part)) for part in parts]
            velocities = [add(scale(old.velocity, 1 - part), scale(new.velocity, part)) for part in parts]
            self._links[old, new] = self._motion(poses, velocities)
        return self._links[old, new]

    def _motion(self, poses: list[BodyPose], velocities: list[Vec3]) -> MotionData:
        frames = [part_frames(self._proportions, pose) for pose in poses]
        steps = [scale(velocity, 1 / _FRAME_RATE) for velocity in velocities]
        return MotionData((Segment(self._catalog.animation(frames, steps if any(map(any, steps)) else ())),))
