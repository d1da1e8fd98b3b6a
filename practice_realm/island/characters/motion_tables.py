"""Motion tables: which animation plays for each command, and what leads from one to the next."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Final, NamedTuple

from common import motion_commands
from common.dat.hooks import Hook, HookType
from common.dat.models import MotionData, MotionTable, Segment, motion_key
from common.geometry import ZERO, Vec3, add, scale
from common.motion_commands import (
    FALLING,
    NON_COMBAT,
    READY,
    RUN_FORWARD,
    WALK_FORWARD,
    from_name,
)
from practice_realm.island.characters import gaits, gestures
from practice_realm.island.characters.gestures import Keys
from practice_realm.island.characters.skeleton import (
    RIGHT_HAND_PART,
    BodyPose,
    Proportions,
    between,
    eased,
    part_frames,
    through,
)
from practice_realm.island.characters.stances import BLOW_LANDS, Stance
from practice_realm.island.modelling.asset_catalog import AssetCatalog

_FRAME_RATE: Final = 30.0
_LINK_FRAMES: Final = 5
_STANCE_FRAMES: Final = 11
_RECOVERY_FRAMES: Final = 8
_SIDESTEP: Final = (1.25, 0.0, 0.0)
_TURN: Final = (0.0, 0.0, -1.5)
_REFUSES_MODIFIERS: Final = 1
_ONLY_FROM_REST: Final = 2
_BLOW: Final = Hook(HookType.ATTACK, 1, (RIGHT_HAND_PART, -0.5, 0.87, 0.5, 0.87, 1.0, 1.0))  # a cone ahead


class Pace(NamedTuple):
    speed: float  # metres a second
    frames: int  # for a step with each foot


class _Cycle(NamedTuple):
    motion: MotionData
    first: BodyPose
    velocity: Vec3  # of its root motion


def make_motions(
    catalog: AssetCatalog,
    id: int,
    proportions: Proportions,
    walk: Pace,
    run: Pace,
    stances: Mapping[int, Stance],
    person: bool,
) -> None:
    """Adds a motion table. Only a `person` gets emotes, chores and recalls."""
    animator = _Animator(catalog, proportions)
    turn_modifier = {motion_key(0, motion_commands.TURN_RIGHT): MotionData(omega=_TURN)}
    table = MotionTable(id, NON_COMBAT, dict.fromkeys(stances, READY), {}, turn_modifier, {})
    for style, stance in stances.items():
        _add_gaits(table, animator, style, stance, walk, run)
        from_rest = table.links[motion_key(style, READY)]
        for other in sorted(stances.keys() - {style}):
            from_rest[other] = animator.play([(0, stance.ready), (_STANCE_FRAMES, stances[other].ready)])
        for name, keys in stance.blows.items():
            from_rest[from_name(name)] = animator.play(keys, BLOW_LANDS)
        actions, held = {**stance.actions}, {"Dead": gestures.DYING, **stance.held}
        if person:
            actions |= gestures.HEALING
            held |= gestures.CHORES
        if person and style == NON_COMBAT:
            actions |= gestures.EMOTES | gestures.RECALLS
            held |= gestures.POSES
        for name, keys in actions.items():
            from_rest[from_name(name)] = animator.action(stance.ready, keys)
        for name, keys in held.items():
            _add_held(table, animator, style, from_name(name), [(0, stance.ready), *keys[1:]])
    catalog.add(table)


def _add_gaits(
    table: MotionTable, animator: "_Animator", style: int, stance: Stance, walk: Pace, run: Pace
) -> None:
    key = partial(motion_key, style)
    cycles = {
        READY: animator.cycle(partial(gaits.breathe, stance.ready), 90 if style == NON_COMBAT else 40),
        WALK_FORWARD: animator.gait(gaits.walk, stance, (0.0, walk.speed, 0.0), walk.frames),
        RUN_FORWARD: animator.gait(gaits.run, stance, (0.0, run.speed, 0.0), run.frames),
        FALLING: animator.cycle(lambda phase: stance.armed(gaits.fall(phase)), 24),
    }
    for command, cycle in cycles.items():
        table.cycles[key(command)] = cycle.motion
        table.links[key(command)] = {to: animator.link(cycle, cycles[to]) for to in cycles if to != command}
    sidestep = animator.gait(gaits.sidestep, stance, _SIDESTEP, round(16 * animator.proportions.size)).motion
    turning = animator.cycle(partial(gaits.turn_right, stance.ready), 22).motion
    table.cycles[key(motion_commands.SIDESTEP_RIGHT)] = MotionData(sidestep.segments, _ONLY_FROM_REST)
    table.cycles[key(motion_commands.TURN_RIGHT)] = MotionData(turning.segments, _ONLY_FROM_REST, omega=_TURN)
    table.modifiers[key(motion_commands.SIDESTEP_RIGHT)] = MotionData(velocity=_SIDESTEP)


def _add_held(table: MotionTable, animator: "_Animator", style: int, command: int, keys: Keys) -> None:
    """A motion that stays in its last pose until the next one."""
    way_in, (last, pose) = animator.play(keys), keys[-1]
    key = motion_key(style, command)
    table.links[motion_key(style, READY)][command] = way_in
    table.cycles[key] = MotionData(
        (Segment(way_in.segments[0].animation, last, last, 0.0),), _REFUSES_MODIFIERS
    )
    if motion_commands.is_emote(command):
        table.links[key] = {READY: MotionData((way_in.segments[0]._replace(frame_rate=-_FRAME_RATE),))}
    elif command != motion_commands.DEAD:
        table.links[key] = {READY: animator.play([(0, pose), (_RECOVERY_FRAMES, keys[0][1])])}


class _Animator:
    def __init__(self, catalog: AssetCatalog, proportions: Proportions) -> None:
        self._catalog, self.proportions = catalog, proportions
        self._part_frames = cache(partial(part_frames, proportions))  # many frames repeat a pose
        self._played: dict[tuple[tuple[int, BodyPose], ...], MotionData] = {}

    def play(self, keys: Keys, blow_lands: int | None = None) -> MotionData:
        """Motions with the same keys share one animation."""
        if (same := tuple(keys)) not in self._played:
            self._played[same] = self._motion(through(keys), [], {blow_lands: _BLOW} if blow_lands else {})
        return self._played[same]

    def action(self, ready: BodyPose, keys: Keys) -> MotionData:
        """One that starts in another pose than `ready` gets a transition at each end."""
        segments = self.play(keys).segments
        if keys[0][1] == ready:
            return MotionData(segments)
        (way_in,) = self.play([(0, ready), (_LINK_FRAMES, keys[0][1])]).segments
        return MotionData((way_in, *segments, way_in._replace(frame_rate=-_FRAME_RATE)))

    def cycle(self, pose_at: Callable[[float], BodyPose], frames: int, velocity: Vec3 = ZERO) -> _Cycle:
        poses = [pose_at(frame / frames) for frame in range(frames)]
        return _Cycle(self._motion(poses, [velocity] * frames, {}), poses[0], velocity)

    def gait(
        self, pose_at: Callable[[float, float], BodyPose], stance: Stance, velocity: Vec3, frames: int
    ) -> _Cycle:
        stride = max(velocity) * frames / _FRAME_RATE / self.proportions.size
        return self.cycle(lambda phase: stance.armed(pose_at(phase, stride)), frames, velocity)

    def link(self, old: _Cycle, new: _Cycle) -> MotionData:
        """A short transition between two cycles, which blends both their poses and their speeds."""
        parts = [(frame + 0.5) / _LINK_FRAMES for frame in range(_LINK_FRAMES)]
        poses = [between(old.first, new.first, eased(part)) for part in parts]
        velocities = [add(scale(old.velocity, 1 - part), scale(new.velocity, part)) for part in parts]
        return self._motion(poses, velocities, {})

    def _motion(self, poses: list[BodyPose], velocities: list[Vec3], hooks: dict[int, Hook]) -> MotionData:
        frames = [self._part_frames(pose) for pose in poses]
        steps = [scale(velocity, 1 / _FRAME_RATE) for velocity in velocities]
        return MotionData(
            (Segment(self._catalog.animation(frames, steps if any(map(any, steps)) else (), hooks)),)
        )
