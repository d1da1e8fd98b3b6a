"""Dats: reads and caches the records in a folder of DAT files."""

import logging
from pathlib import Path
from typing import Final, cast

from common.binary import Malformed, Reader
from common.cache import Cache
from common.dat import creation, kinds, spells, tables
from common.dat.cells import EnvCell, Landblock, LandblockInfo
from common.dat.container import DatFile
from common.dat.folder import open_folder
from common.dat.kinds import Kind
from common.dat.meshes import DegradeInfo, Environment, GfxObj, SolidMesh, read_solid_mesh
from common.dat.models import Animation, MotionTable, Setup, setup_around
from common.dat.region import REGION_ID, Region, Scene, read_region
from common.dat.surfaces import Palette, Surface, SurfaceTexture, Texture
from common.dat.tables import ITERATION_ID, Iteration, read_iteration
from common.errors import DrudgeError

log = logging.getLogger(__name__)

CACHE_BYTES: Final = 24 << 20
MAX_WARNINGS: Final = 1000

# Python objects take about this many times the room of the bytes they were read from.
_SWELLING: Final = 10
_KEPT_PACKED: Final = (kinds.TEXTURE, kinds.PALETTE, kinds.ANIMATION)
_ENTRY_BYTES: Final = 300

_SOLID_MESH: Final = Kind("GfxObj", read_solid_mesh)
_IN_CELL_FILE: Final = (kinds.LANDBLOCK, kinds.LANDBLOCK_INFO, kinds.ENV_CELL)
_NOTHING: Final = object()  # cached for a record that is absent or unreadable


class Dats:
    """Records by id, read on demand and shared, so never change one. Threads may share a Dats.

    A record that is missing or cannot be read is None, with one warning. Id 0 is None without a word,
    and so is a table that the world lacks.
    """

    def __init__(self, folder: Path | str, cache_bytes: int = CACHE_BYTES) -> None:
        self.folder = Path(folder)
        self.files = open_folder(self.folder)  # "portal", "cell", and perhaps "language" and "highres"
        self._portal_files = [self.files[role] for role in ("portal", "highres") if role in self.files]
        self._cache: Cache[tuple[Kind, int], object] = Cache(cache_bytes)
        self._warnings: set[str] = set()
        self._region: Region | None = None
        self._tables: dict[int, object] = {}

    def close(self) -> None:
        for file in self.files.values():
            file.close()

    def iterations(self) -> dict[str, Iteration]:
        """Each present file's iteration, by the same keys as `files`."""
        return {role: read_iteration_of(file) for role, file in self.files.items()}

    def region(self) -> Region:
        """Raises DrudgeError if it is unreadable, since without it the land has no heights."""
        if self._region is None:
            portal = self.files["portal"]
            try:
                self._region = read_region(_required(portal, REGION_ID))
            except Malformed as error:
                raise _damaged(portal, "region", error) from None
        return self._region

    def skill_table(self) -> tables.SkillTable | None:
        return cast("tables.SkillTable | None", self._table(kinds.SKILL_TABLE, tables.SKILL_TABLE_ID))

    def vital_table(self) -> tables.VitalTable | None:
        return cast("tables.VitalTable | None", self._table(kinds.VITAL_TABLE, tables.VITAL_TABLE_ID))

    def experience_table(self) -> tables.ExperienceTable | None:
        return cast(
            "tables.ExperienceTable | None", self._table(kinds.EXPERIENCE_TABLE, tables.EXPERIENCE_TABLE_ID)
        )

    def spell_table(self) -> spells.SpellTable | None:
        return cast("spells.SpellTable | None", self._table(kinds.SPELL_TABLE, spells.SPELL_TABLE_ID))

    def component_table(self) -> spells.ComponentTable | None:
        return cast(
            "spells.ComponentTable | None", self._table(kinds.COMPONENT_TABLE, spells.COMPONENT_TABLE_ID)
        )

    def component_map(self) -> spells.ComponentMap | None:
        return cast("spells.ComponentMap | None", self._table(kinds.COMPONENT_MAP, spells.COMPONENT_MAP_ID))

    def creation_table(self) -> creation.CreationTable | None:
        return cast(
            "creation.CreationTable | None", self._table(kinds.CREATION_TABLE, creation.CREATION_TABLE_ID)
        )

    def combat_table(self, id: int) -> tables.CombatTable | None:
        return cast("tables.CombatTable | None", self._record(kinds.COMBAT_TABLE, id))

    def gfx_obj(self, id: int) -> GfxObj | None:
        return cast("GfxObj | None", self._record(kinds.GFX_OBJ, id))

    def solid_mesh(self, id: int) -> SolidMesh | None:
        """A GfxObj's collision mesh, read without its drawn polygons. Also None if it is not solid."""
        return cast("SolidMesh | None", self._record(_SOLID_MESH, id))

    def setup(self, id: int) -> Setup | None:
        """A GfxObj's id gives a setup of that one part."""
        if kinds.portal_kind(id) is not kinds.GFX_OBJ:
            return cast("Setup | None", self._record(kinds.SETUP, id))
        if solid := self.solid_mesh(id):
            return setup_around(id, solid.physics_bsp)
        mesh = self.gfx_obj(id)
        return setup_around(id, mesh.drawing_bsp) if mesh else None

    def animation(self, id: int) -> Animation | None:
        return cast("Animation | None", self._record(kinds.ANIMATION, id))

    def motion_table(self, id: int) -> MotionTable | None:
        return cast("MotionTable | None", self._record(kinds.MOTION_TABLE, id))

    def environment(self, id: int) -> Environment | None:
        return cast("Environment | None", self._record(kinds.ENVIRONMENT, id))

    def degrade_info(self, id: int) -> DegradeInfo | None:
        return cast("DegradeInfo | None", self._record(kinds.DEGRADE_INFO, id))

    def scene(self, id: int) -> Scene | None:
        return cast("Scene | None", self._record(kinds.SCENE, id))

    def surface(self, id: int) -> Surface | None:
        return cast("Surface | None", self._record(kinds.SURFACE, id))

    def surface_texture(self, id: int) -> SurfaceTexture | None:
        return cast("SurfaceTexture | None", self._record(kinds.SURFACE_TEXTURE, id))

    def texture(self, id: int) -> Texture | None:
        return cast("Texture | None", self._record(kinds.TEXTURE, id))

    def best_texture(self, surface_texture: int) -> Texture | None:
        """A SurfaceTexture's finest image that is here. The first may be only in the high-res file."""
        choices = self.surface_texture(surface_texture)
        if choices is None:
            return None
        for id in choices.textures:
            if texture := self._record(kinds.TEXTURE, id, optional=True):
                return cast(Texture, texture)
        self.warn(f"SurfaceTexture 0x{surface_texture:08X} has no image that can be read")
        return None

    def palette(self, id: int) -> Palette | None:
        return cast("Palette | None", self._record(kinds.PALETTE, id))

    def landblock(self, landblock: int) -> Landblock | None:
        """By its 0xXXYY. None, without a warning, beyond the edge of the world."""
        return cast(
            "Landblock | None", self._record(kinds.LANDBLOCK, landblock << 16 | 0xFFFF, optional=True)
        )

    def landblock_info(self, landblock: int) -> LandblockInfo | None:
        """By its 0xXXYY. None, without a warning, for plain terrain."""
        id = landblock << 16 | 0xFFFE
        return cast("LandblockInfo | None", self._record(kinds.LANDBLOCK_INFO, id, optional=True))

    def env_cell(self, cell: int) -> EnvCell | None:
        return cast("EnvCell | None", self._record(kinds.ENV_CELL, cell))

    def warn(self, problem: str) -> None:
        """Log a fault in the data, unless it has been logged before."""
        if problem not in self._warnings and len(self._warnings) < MAX_WARNINGS:
            self._warnings.add(problem)
            log.warning("%s; going on without it", problem)
            if len(self._warnings) == MAX_WARNINGS:
                log.warning("No more DAT faults will be logged. `drudge dat check` lists damaged records.")

    def _table(self, kind: Kind, id: int) -> object:
        """Kept for good: retail's spell table alone would empty the cache, and is slow to read again."""
        if id not in self._tables:
            record, _ = self._read(kind, id, optional=True)
            self._tables[id] = None if record is _NOTHING else record
        return self._tables[id]

    def _record(self, kind: Kind, id: int, optional: bool = False) -> object:
        record = self._cache.get((kind, id))
        if record is None:
            record, size = self._read(kind, id, optional)
            weight = _ENTRY_BYTES + size * (1 if kind in _KEPT_PACKED else _SWELLING)
            self._cache.put((kind, id), record, weight)
        return None if record is _NOTHING else record

    def _read(self, kind: Kind, id: int, optional: bool) -> tuple[object, int]:
        in_cell_file = kind in _IN_CELL_FILE
        actual = kinds.cell_kind(id) if in_cell_file else kinds.portal_kind(id)
        files = [self.files["cell"]] if in_cell_file else self._portal_files
        for file in files if actual and actual.name == kind.name else ():
            try:
                data = file.read(id)
                if data:  # an empty entry counts as none
                    reader = Reader(data)
                    return kind.read(reader) or _NOTHING, reader.at
            except Malformed as error:
                self.warn(f"{kind.name} 0x{id:08X} in {file.path.name} cannot be read: {error}")
                return _NOTHING, 0
        if id and not optional:
            self.warn(f"{kind.name} 0x{id:08X} is not in the DAT files")
        return _NOTHING, 0


def read_iteration_of(file: DatFile) -> Iteration:
    try:
        return read_iteration(_required(file, ITERATION_ID))
    except Malformed as error:
        raise _damaged(file, "iteration", error) from None


def _required(file: DatFile, id: int) -> Reader:
    data = file.read(id)
    if data is None:
        raise Malformed("it is not there")
    return Reader(data)


def _damaged(file: DatFile, what: str, error: Malformed) -> DrudgeError:
    return DrudgeError(f"Cannot read the {what} in {file.path}: {error}. Copy the file again.")
