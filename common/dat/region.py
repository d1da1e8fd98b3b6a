"""What holds for the whole map: the region (0x13) and the scenes (0x12) that it scatters over the land."""

import math
import struct
from typing import Final, NamedTuple

from msgspec import Struct

from common.binary import Malformed, Reader
from common.dat import fields
from common.geometry import Frame

REGION_ID: Final = 0x13000000
REGION_VERSION: Final = 3
ROAD: Final = 32  # the terrain type under which the road's texture is listed

# The region's optional parts
HAS_SOUND: Final = 0x01
HAS_SCENES: Final = 0x02
HAS_SKY: Final = 0x10
HAS_MISC: Final = 0x200

LAND: Final = struct.Struct("<iifii3f")
HEIGHTS: Final = struct.Struct("<256f")
SKY_OBJECT: Final = struct.Struct("<6f3I")
SKY_TIME: Final = struct.Struct("<4fIfI2f2I")
SKY_CHANGE: Final = struct.Struct("<2I4f")
SCENE_OBJECT: Final = struct.Struct("<8f3I")
SOUND: Final = struct.Struct("<I4f")


class Grid(NamedTuple):
    """The retail client ignores these figures, and so do we."""

    blocks_long: int
    blocks_wide: int
    cell_size: float
    cells_per_block: int
    vertices_per_cell: int
    object_height_limit: float
    sky_height: float
    road_width: float


class Calendar(NamedTuple):
    time_zero: float
    year_zero: int
    day_length: float  # seconds
    days_per_year: int
    era: str
    times_of_day: tuple[tuple[float, bool, str], ...]  # start, night, name
    weekdays: tuple[str, ...]
    seasons: tuple[tuple[int, str], ...]  # first day, name


class SkyObject(NamedTuple):
    begin: float  # a fraction of the day; begin = end = 0 is always shown
    end: float
    begin_angle: float
    end_angle: float
    texture_velocity_x: float
    texture_velocity_y: float
    gfx_obj: int
    script: int
    properties: int


class SkyChange(NamedTuple):
    sky_object: int  # an index
    gfx_obj: int  # 0 leaves it
    rotation: float
    transparency: float  # -1 leaves it
    luminosity: float
    brightness: float


class SkyTime(NamedTuple):
    """Colours are 0xAARRGGBB, and angles degrees."""

    begin: float
    sun_brightness: float
    sun_heading: float
    sun_pitch: float
    sun_colour: int
    ambient_brightness: float
    ambient_colour: int
    fog_near: float
    fog_far: float
    fog_colour: int
    fog_mode: int
    changes: tuple[SkyChange, ...]


class DayGroup(NamedTuple):
    chance: float
    name: str
    objects: tuple[SkyObject, ...]
    times: tuple[SkyTime, ...]


class Sky(NamedTuple):
    tick: float
    light_tick: float
    day_groups: tuple[DayGroup, ...]


class AmbientSounds(NamedTuple):
    sound_table: int
    sounds: tuple[tuple[float, ...], ...]  # sound, volume, chance, least and greatest rate


class SceneGroup(NamedTuple):
    sound: int  # an index; 0xFFFFFFFF for none
    scenes: tuple[int, ...]


class TerrainType(NamedTuple):
    name: str
    colour: int
    scene_groups: tuple[int, ...]  # by scenery number; 0xFFFFFFFF for none


class Mask(NamedTuple):
    corners: int  # bit k for corner k: 0 south-west, 1 south-east, 2 north-east, 3 north-west
    surface_texture: int


class TerrainTexture(NamedTuple):
    terrain_type: int
    surface_texture: int
    tiling: int  # repeats across a cell of 24 m
    colour_limits: tuple[int, ...]  # greatest and least brightness, saturation and hue
    detail_tiling: int
    detail_surface_texture: int


class Region(Struct, frozen=True, gc=False):
    id: int
    number: int
    version: int
    name: str
    grid: Grid
    heights: tuple[float, ...]  # by a landblock's height index
    calendar: Calendar
    sky: Sky | None
    sounds: tuple[AmbientSounds, ...]
    scene_groups: tuple[SceneGroup, ...]
    terrain_types: tuple[TerrainType, ...]
    texture_size: int
    corner_masks: tuple[Mask, ...]
    side_masks: tuple[Mask, ...]
    road_masks: tuple[Mask, ...]
    terrain_textures: tuple[TerrainTexture, ...]
    misc: tuple[int, ...]


class SceneObject(NamedTuple):
    model: int  # a Setup or a GfxObj
    frame: Frame
    frequency: float
    spread_x: float
    spread_y: float
    least_scale: float
    greatest_scale: float
    greatest_rotation: float
    least_normal_z: float
    greatest_normal_z: float
    align: int
    orient: int
    server_object: int


class Scene(Struct, frozen=True, gc=False):
    id: int
    objects: tuple[SceneObject, ...]


def read_region(r: Reader) -> Region:
    id, number, version, name = r.u32(), r.u32(), r.u32(), fields.string(r)
    if version != REGION_VERSION:
        raise Malformed(f"the region is of version {version}, not {REGION_VERSION}")
    grid, heights, calendar = Grid(*r.unpack(LAND)), r.unpack(HEIGHTS), _read_calendar(r)
    if not math.isfinite(sum(heights)):
        raise Malformed("the height table holds something that is not a number")
    parts = r.u32()
    sky = Sky(r.f64(), r.f64(), fields.listed(r, _read_day_group)) if parts & HAS_SKY else None
    sounds = fields.listed(r, _read_sounds) if parts & HAS_SOUND else ()
    groups = fields.listed(r, lambda r: SceneGroup(r.u32(), fields.u32_list(r))) if parts & HAS_SCENES else ()
    types = fields.listed(r, lambda r: TerrainType(fields.string(r), r.u32(), fields.u32_list(r)))
    if (texturing := r.u32()) != 0:
        raise Malformed(f"the land is textured by method {texturing}, not by blending")
    return Region(
        id,
        number,
        version,
        name,
        grid,
        heights,
        calendar,
        sky,
        sounds,
        groups,
        types,
        texture_size=r.u32(),
        corner_masks=fields.listed(r, _read_mask),
        side_masks=fields.listed(r, _read_mask),
        road_masks=fields.listed(r, _read_mask),
        terrain_textures=fields.listed(r, _read_terrain_texture),
        misc=fields.u32s(r, 6) if parts & HAS_MISC else (),
    )


def read_scene(r: Reader) -> Scene:
    return Scene(r.u32(), fields.listed(r, _read_scene_object))


def _read_scene_object(r: Reader) -> SceneObject:
    return SceneObject(r.u32(), fields.frame(r), *r.unpack(SCENE_OBJECT))


def _read_calendar(r: Reader) -> Calendar:
    return Calendar(
        time_zero=r.f64(),
        year_zero=r.u32(),
        day_length=r.f32(),
        days_per_year=r.u32(),
        era=fields.string(r),
        times_of_day=fields.listed(r, lambda r: (r.f32(), r.u32() != 0, fields.string(r))),
        weekdays=fields.listed(r, fields.string),
        seasons=fields.listed(r, lambda r: (r.u32(), fields.string(r))),
    )


def _read_day_group(r: Reader) -> DayGroup:
    return DayGroup(
        chance=r.f32(),
        name=fields.string(r),
        objects=fields.listed(r, lambda r: SkyObject(*r.unpack(SKY_OBJECT))),
        times=fields.listed(r, _read_sky_time),
    )


def _read_sky_time(r: Reader) -> SkyTime:
    light = r.unpack(SKY_TIME)
    return SkyTime._make((*light, fields.listed(r, lambda r: SkyChange(*r.unpack(SKY_CHANGE)))))


def _read_sounds(r: Reader) -> AmbientSounds:
    return AmbientSounds(r.u32(), fields.listed(r, lambda r: r.unpack(SOUND)))


def _read_mask(r: Reader) -> Mask:
    return Mask(r.u32(), r.u32())


def _read_terrain_texture(r: Reader) -> TerrainTexture:
    return TerrainTexture(r.u32(), r.u32(), r.u32(), fields.u32s(r, 6), r.u32(), r.u32())
