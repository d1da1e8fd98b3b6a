"""Reading DAT files, working out landblocks, casting rays, and making the island."""

import gc
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from common.dat.cells import LandblockInfo
from common.dat.container import DatFile
from common.dat.library import Dats
from common.geometry import Frame
from common.position import FIRST_INDOOR_CELL, Position, blocks_around
from common.world.rays import cast
from common.world.static_world import StaticWorld
from drudge.dat_tools import examine
from practice_realm.island import ensure_island, layout
from practice_realm.island.dat_writer.container import write_dat
from practice_realm.island.dat_writer.records import encode

_RETAIL_ENTRIES: Final = 800_000


def _seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _beside_the_island(folder: Path, cells: Iterable[tuple[int, bytes]]) -> None:
    """A world of the island's models and these cell records."""
    (folder / "client_portal.dat").write_bytes((ensure_island() / "client_portal.dat").read_bytes())
    write_dat(folder, "cell", cells)


def big_cell_file() -> dict[str, float]:
    """As many entries as retail has. The baseline reads the same blocks with no look-up."""
    ids = [(k // 16) << 16 | FIRST_INDOOR_CELL + k % 16 for k in range(_RETAIL_ENTRIES)]
    wanted = random.Random(0).sample(ids, 5000)
    with tempfile.TemporaryDirectory() as name:
        _beside_the_island(Path(name), ((id, bytes(200)) for id in ids))

        def open_and_read() -> None:
            dats = Dats(name)
            dats.files["cell"].read(wanted[0])
            dats.close()

        opening = _seconds(open_and_read, 9)
        file = DatFile(Path(name) / "client_cell_1.dat")
        scattered = _seconds(lambda: [file.read(id) for id in wanted]) / len(wanted)
        nearby = _seconds(lambda: [file.read(id) for id in ids[:5000]], 3) / 5000
        plain = _plain_reads(file, ids[:5000]) / 5000
        file.close()
    return {
        "open_ms": opening * 1e3,
        "scattered_read_us": scattered * 1e6,
        "nearby_read_us": nearby * 1e6,
        "plain_read_us": plain * 1e6,
        "nearby_to_plain_ratio": nearby / plain,
    }


def portal_reads() -> dict[str, float]:
    """Every record of the island's portal file, most of them many blocks long."""
    file = DatFile(ensure_island() / "client_portal.dat")
    entries = list(file.entries())
    ours = _seconds(lambda: [file.read(entry.id) for entry in entries], 9)
    plain = _plain_reads(file, [entry.id for entry in entries])
    size = sum(entry.size for entry in entries) / 2**20
    return {
        "read_mib_per_s": size / ours,
        "plain_mib_per_s": size / plain,
        "to_plain_ratio": ours / plain,
        "check_ms": _seconds(lambda: examine(file.path.parent), 3) * 1e3,
    }


def _plain_reads(file: DatFile, ids: list[int]) -> float:
    entries = [entry for id in ids if (entry := file.find(id))]
    with file.path.open("rb", buffering=0) as plain:
        return _seconds(lambda: [(plain.seek(entry.offset), plain.read(entry.size)) for entry in entries], 9)


def landblocks() -> dict[str, float]:
    """The same wooded landblock 49 times over, and ten times as often."""
    island = Dats(ensure_island())
    woods = island.landblock(layout.VILLAGE + 1)
    assert woods
    ids = blocks_around(0x4040, 11)[:490]
    with tempfile.TemporaryDirectory() as name:
        _beside_the_island(Path(name), ((id << 16 | 0xFFFF, encode(woods)) for id in ids))

        few, few_kept = _load_all(Path(name), ids[:49])
        many, many_kept = _load_all(Path(name), ids)
    return {
        "load_49_ms": few * 1e3,
        "load_490_ms": many * 1e3,
        "time_ratio": many / few,
        "memory_ratio": many_kept / few_kept,
    }


def _load_all(folder: Path, landblocks: list[int]) -> tuple[float, int]:
    """The seconds it takes, and how many pieces of memory stay in use."""
    before = sys.getallocatedblocks()
    static_world = StaticWorld(Dats(folder))
    seconds = _seconds(lambda: all(static_world.block(id) for id in landblocks))
    static_world.dats.close()
    return seconds, sys.getallocatedblocks() - before


def slices() -> dict[str, float]:
    """The longest single step of loading, with nothing cached."""
    hall = Dats(ensure_island()).env_cell(layout.DUNGEON_ARRIVAL.cell)
    assert hall
    first, info = layout.DUNGEON_ARRIVAL.cell, layout.DUNGEON << 16 | 0xFFFE
    cells = {
        first + k: replace(hall, frame=Frame((12.0 * (k % 32), -12.0 * (k // 32), 0.0))) for k in range(1000)
    }
    records = [(info, encode(LandblockInfo(info, 1000))), *((id, encode(cell)) for id, cell in cells.items())]
    with tempfile.TemporaryDirectory() as name:
        _beside_the_island(Path(name), records)
        dungeon = _steps(Path(name), layout.DUNGEON)
    village = _steps(ensure_island(), layout.VILLAGE)
    return {
        "dungeon_1000_cells_ms": sum(dungeon) * 1e3,
        "dungeon_longest_step_ms": max(dungeon) * 1e3,
        "village_ms": sum(village) * 1e3,
        "village_longest_step_ms": max(village) * 1e3,
    }


def _steps(folder: Path, landblock: int) -> list[float]:
    static_world = StaticWorld(Dats(folder))
    gc.collect()
    gc.freeze()  # as the sim does, so that a collection walks the land and not the program
    times = [time.perf_counter(), *(time.perf_counter() for _ in static_world.load(landblock))]
    gc.unfreeze()
    static_world.dats.close()
    return [after - before for before, after in pairwise(times)]


def questions() -> dict[str, float]:
    """What the camera, a click and the referee ask of a loaded world."""
    static_world = StaticWorld(Dats(ensure_island()))
    x, y, _ = layout.SPAWN.world

    def ray_us(place: Position, offset: tuple[float, float, float]) -> float:
        start = Position(place.cell, place.x, place.y, place.z + 1.5)
        return _seconds(lambda: cast(static_world, start, offset), 201) * 1e6

    return {
        "height_us": _seconds(lambda: [static_world.height_at(x, y) for _ in range(1000)], 9) * 1e3,
        "camera_ray_outdoors_us": ray_us(layout.SPAWN, (0.0, -7.5, 2.7)),
        "camera_ray_indoors_us": ray_us(layout.COTTAGE_FRONT_ROOM, (0.0, -7.5, 2.7)),
        "long_ray_us": ray_us(layout.SPAWN, (0.0, -500.0, 0.0)),
    }


def island() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        generating = _seconds(lambda: ensure_island(Path(name)))
        cached = _seconds(lambda: ensure_island(Path(name)), 9)
    return {"generate_s": generating, "cached_ms": cached * 1e3}


BENCHMARKS: dict[str, Callable[[], dict[str, float]]] = {
    "dat_big_cell_file": big_cell_file,
    "dat_portal_reads": portal_reads,
    "dat_landblocks": landblocks,
    "dat_slices": slices,
    "dat_questions": questions,
    "dat_island": island,
}
