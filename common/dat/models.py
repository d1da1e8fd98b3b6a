"""Models and how they move: setups (0x02), animations (0x03) and motion tables (0x09)."""

import struct
from typing import Final, NamedTuple

from msgspec import Struct

from common.binary import Reader
from common.dat import fields
from common.dat.bsp import BspNode
from common.dat.fields import FRAME, Sphere
from common.dat.hooks import Hook, read_hook
from common.geometry import ZERO, Frame, Vec3

RESTING: Final = 0x65  # the placement of an object that no animation moves
NO_PARENT: Final = 0xFFFFFFFF

# Setup.flags
HAS_PARENTS: Final = 1
HAS_SCALES: Final = 2
FREE_HEADING: Final = 4

SEGMENT: Final = struct.Struct("<Iiif")
_NO_SPHERE: Final = Sphere(ZERO, 0.0)


class AnimationFrame(NamedTuple):
    parts: tuple[Frame, ...]  # each relative to the object, not to the part's parent
    hooks: tuple[Hook, ...] = ()


class AttachmentPoint(NamedTuple):
    part: int  # -1 for the object itself
    frame: Frame


class Cylinder(NamedTuple):
    base: Vec3
    radius: float
    height: float


class Light(NamedTuple):
    frame: Frame
    colour: int  # 0xRRGGBB
    intensity: float
    falloff: float
    cone_angle: float  # filler in retail


class Setup(Struct, frozen=True, gc=False):
    id: int
    flags: int
    parts: tuple[int, ...]  # GfxObj ids
    parents: tuple[int, ...] = ()  # one for each part, or none at all
    scales: tuple[Vec3, ...] = ()  # likewise
    holding_points: dict[int, AttachmentPoint] = {}
    connection_points: dict[int, AttachmentPoint] = {}
    placements: dict[int, AnimationFrame] = {}
    cylinders: tuple[Cylinder, ...] = ()
    spheres: tuple[Sphere, ...] = ()
    height: float = 0.0
    radius: float = 0.0
    step_up: float = 0.0
    step_down: float = 0.0
    sorting_sphere: Sphere = _NO_SPHERE
    selection_sphere: Sphere = _NO_SPHERE
    lights: dict[int, Light] = {}
    default_animation: int = 0
    default_script: int = 0
    default_motion_table: int = 0
    default_sound_table: int = 0
    default_script_table: int = 0

    def placement(self, key: int = RESTING) -> tuple[Frame, ...]:
        """Each part's frame in that placement, or else in placement 0."""
        pose = self.placements.get(key) or self.placements.get(0)
        return pose.parts if pose else (Frame(),) * len(self.parts)

    def part_scale(self, part: int) -> Vec3:
        return self.scales[part] if self.scales else (1.0, 1.0, 1.0)


class Animation(Struct, frozen=True, gc=False):
    id: int
    flags: int
    part_count: int  # may be fewer than the setup's; the other parts stay as they were
    frame_count: int
    steps: tuple[Frame, ...]  # root motion: the step taken during each frame, or none at all
    # Frames × parts × 7 little-endian floats (origin, then w x y z), left packed because the simulation
    # hardly looks and the view wants an array. The rotations are not normalised, and may be degenerate.
    poses: bytes
    hooks: tuple[tuple[Hook, ...], ...]  # for each frame

    def pose(self, frame: int) -> tuple[Frame, ...]:
        size = self.part_count * FRAME.size
        return fields.frames(self.poses[frame * size : (frame + 1) * size])


class Segment(NamedTuple):
    """A stretch of an animation. Both ends are included."""

    animation: int
    low_frame: int = 0
    high_frame: int = -1  # the last
    frame_rate: float = 30.0  # negative plays backward


class MotionData(Struct, frozen=True, gc=False):
    segments: tuple[Segment, ...] = ()
    bits: int = 0  # 1: clears and refuses modifiers; 2: entered only from the style's default motion
    velocity: Vec3 = ZERO
    omega: Vec3 = ZERO  # radians a second


class MotionTable(Struct, frozen=True, gc=False):
    """Cycles, modifiers and the origins of links go by `motion_key`; a link's target is the whole command."""

    id: int
    default_style: int
    style_defaults: dict[int, int]
    cycles: dict[int, MotionData]
    modifiers: dict[int, MotionData]
    links: dict[int, dict[int, MotionData]]


def motion_key(style: int, motion: int) -> int:
    return (style << 16 | motion & 0xFFFFFF) & 0xFFFFFFFF


def setup_around(mesh: int, tree: BspNode | None) -> Setup:
    """The setup of one part that stands in wherever a bare mesh is named as a model."""
    bounds = tree.sphere if tree else _NO_SPHERE
    return Setup(mesh, 0, (mesh,), placements={0: AnimationFrame((Frame(),))}, sorting_sphere=bounds)


def read_setup(r: Reader) -> Setup:
    id, flags = r.u32(), r.u32()
    parts = fields.u32_list(r)
    setup = Setup(
        id,
        flags,
        parts,
        parents=fields.u32s(r, len(parts)) if flags & HAS_PARENTS else (),
        scales=fields.several(r, len(parts), Reader.vec) if flags & HAS_SCALES else (),
        holding_points=fields.keyed(r, _read_attachment),
        connection_points=fields.keyed(r, _read_attachment),
        placements=fields.keyed(r, lambda r: _read_pose(r, len(parts))),
        cylinders=fields.listed(r, lambda r: Cylinder(r.vec(), r.f32(), r.f32())),
        spheres=fields.listed(r, fields.sphere),
        height=r.f32(),
        radius=r.f32(),
        step_up=r.f32(),
        step_down=r.f32(),
        sorting_sphere=fields.sphere(r),
        selection_sphere=fields.sphere(r),
        lights=fields.keyed(r, _read_light),
        default_animation=r.u32(),
        default_script=r.u32(),
        default_motion_table=r.u32(),
        default_sound_table=r.u32(),
        default_script_table=r.u32(),
    )
    r.align()
    return setup


def read_animation(r: Reader) -> Animation:
    id, flags, part_count, frame_count = fields.u32s(r, 4)
    pose_size = part_count * FRAME.size
    r.bounded(frame_count, pose_size + 4)
    steps = fields.frames(r.take(frame_count * FRAME.size)) if flags & 1 else ()
    poses, hooks = [], []
    for _ in range(frame_count):
        poses.append(r.take(pose_size))
        hooks.append(fields.listed(r, read_hook))
    return Animation(id, flags, part_count, frame_count, steps, b"".join(poses), tuple(hooks))


def read_motion_table(r: Reader) -> MotionTable:
    return MotionTable(
        id=r.u32(),
        default_style=r.u32(),
        style_defaults=fields.keyed(r, Reader.u32),
        cycles=fields.keyed(r, _read_motion_data),
        modifiers=fields.keyed(r, _read_motion_data),
        links=fields.keyed(r, lambda r: fields.keyed(r, _read_motion_data)),
    )


def _read_attachment(r: Reader) -> AttachmentPoint:
    return AttachmentPoint(r.i32(), fields.frame(r))


def _read_pose(r: Reader, parts: int) -> AnimationFrame:
    return AnimationFrame(fields.frames(r.take(parts * FRAME.size)), fields.listed(r, read_hook))


def _read_light(r: Reader) -> Light:
    return Light(fields.frame(r), r.u32() & 0xFFFFFF, r.f32(), r.f32(), r.f32())


def _read_motion_data(r: Reader) -> MotionData:
    count, bits, flags = r.take(3)
    r.align()
    segments = fields.several(r, count, lambda r: Segment(*r.unpack(SEGMENT)))
    return MotionData(segments, bits, r.vec() if flags & 1 else ZERO, r.vec() if flags & 2 else ZERO)
