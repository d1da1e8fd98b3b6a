"""Which kind of record an id names, and what reads it."""

from collections.abc import Callable
from typing import Final, NamedTuple

from common.binary import Reader
from common.dat import cells, creation, meshes, models, region, spells, surfaces, tables
from common.position import is_indoors


class Kind(NamedTuple):
    name: str
    read: Callable[[Reader], object]


GFX_OBJ: Final = Kind("GfxObj", meshes.read_gfx_obj)
SETUP: Final = Kind("Setup", models.read_setup)
ANIMATION: Final = Kind("Animation", models.read_animation)
PALETTE: Final = Kind("Palette", surfaces.read_palette)
SURFACE_TEXTURE: Final = Kind("SurfaceTexture", surfaces.read_surface_texture)
TEXTURE: Final = Kind("Texture", surfaces.read_texture)
SURFACE: Final = Kind("Surface", surfaces.read_surface)
MOTION_TABLE: Final = Kind("MotionTable", models.read_motion_table)
ENVIRONMENT: Final = Kind("Environment", meshes.read_environment)
PALETTE_SET: Final = Kind("PaletteSet", surfaces.read_palette_set)
DEGRADE_INFO: Final = Kind("DegradeInfo", meshes.read_degrade_info)
SCENE: Final = Kind("Scene", region.read_scene)
REGION: Final = Kind("Region", region.read_region)
SKILL_TABLE: Final = Kind("SkillTable", tables.read_skill_table)
VITAL_TABLE: Final = Kind("VitalTable", tables.read_vital_table)
EXPERIENCE_TABLE: Final = Kind("ExperienceTable", tables.read_experience_table)
COMBAT_TABLE: Final = Kind("CombatTable", tables.read_combat_table)
SPELL_TABLE: Final = Kind("SpellTable", spells.read_spell_table)
COMPONENT_TABLE: Final = Kind("ComponentTable", spells.read_component_table)
COMPONENT_MAP: Final = Kind("ComponentMap", spells.read_component_map)
CREATION_TABLE: Final = Kind("CreationTable", creation.read_creation_table)
ITERATION: Final = Kind("Iteration", tables.read_iteration)
LANDBLOCK: Final = Kind("Landblock", cells.read_landblock)
LANDBLOCK_INFO: Final = Kind("LandblockInfo", cells.read_landblock_info)
ENV_CELL: Final = Kind("EnvCell", cells.read_env_cell)

_BY_TOP_BYTE: Final = {
    0x01: GFX_OBJ,
    0x02: SETUP,
    0x03: ANIMATION,
    0x04: PALETTE,
    0x05: SURFACE_TEXTURE,
    0x06: TEXTURE,
    0x07: TEXTURE,
    0x08: SURFACE,
    0x09: MOTION_TABLE,
    0x0D: ENVIRONMENT,
    0x0F: PALETTE_SET,
    0x11: DEGRADE_INFO,
    0x12: SCENE,
    0x13: REGION,
    0x30: COMBAT_TABLE,
}
_SINGLE: Final = {
    tables.SKILL_TABLE_ID: SKILL_TABLE,
    tables.VITAL_TABLE_ID: VITAL_TABLE,
    tables.EXPERIENCE_TABLE_ID: EXPERIENCE_TABLE,
    spells.SPELL_TABLE_ID: SPELL_TABLE,
    spells.COMPONENT_TABLE_ID: COMPONENT_TABLE,
    spells.COMPONENT_MAP_ID: COMPONENT_MAP,
    creation.CREATION_TABLE_ID: CREATION_TABLE,
    tables.ITERATION_ID: ITERATION,
}
_BY_LOW_WORD: Final = {0xFFFF: LANDBLOCK, 0xFFFE: LANDBLOCK_INFO}


def portal_kind(id: int) -> Kind | None:
    """The kind of an id in any file but the cell file; None for a kind that we do not read."""
    return _SINGLE.get(id) or _BY_TOP_BYTE.get(id >> 24)


def cell_kind(id: int) -> Kind | None:
    if id == tables.ITERATION_ID:
        return ITERATION
    return _BY_LOW_WORD.get(id & 0xFFFF, ENV_CELL) if is_indoors(id) else None
