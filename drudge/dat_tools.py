"""`drudge dat check` and `drudge dat show`: how a player tells us what we got wrong about their files."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import asdict
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from common.binary import Malformed, Reader
from common.dat import kinds
from common.dat.bsp import BspNode
from common.dat.container import DatFile, DirectoryEntry
from common.dat.folder import open_folder
from common.dat.kinds import Kind
from common.dat.models import Animation
from common.dat.region import REGION_ID
from common.dat.surfaces import Palette, Texture
from common.dat.tables import ITERATION_ID
from common.errors import DrudgeError

_PROGRESS_EVERY: Final = 500  # records

# Fields whose numbers people know in hexadecimal, as `show` itself takes them.
_HEX_FIELDS: Final = frozenset(
    {"id", "parts", "surfaces", "degrade_info", "gfx_obj", "animation", "model", "environment", "textures"}
    | {"surface_texture", "detail_surface_texture", "palette", "palettes", "scenes", "script", "sound_table"}
    | {"default_animation", "default_script", "default_motion_table", "default_sound_table"}
    | {"default_script_table", "default_style", "style_defaults", "cycles", "modifiers", "links"}
    | {"restrictions", "colour", "sun_colour", "ambient_colour", "fog_colour"}
)


@dataclass
class Report:
    read: Counter[str] = field(default_factory=Counter)  # by kind
    failed: Counter[str] = field(default_factory=Counter)
    skipped: int = 0  # entries that are empty, or of kinds that we do not read
    failures: list[str] = field(default_factory=list)

    def fail(self, file: DatFile, what: str, id: int | None, why: object) -> None:
        self.failed[what] += 1
        self.failures.append(f"{file.path.name}: {what}{'' if id is None else f' 0x{id:08X}'}: {why}")


def check(folder: Path) -> bool:
    """Read every record of a known kind and print a report. True if all were read to their last byte."""
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Reading", total=1.0)
        report = examine(folder, lambda part: progress.update(task, completed=part))
    table = Table("Kind", box=None, pad_edge=False)
    table.add_column("Read", justify="right")
    table.add_column("Failed", justify="right")
    for name in sorted(report.read | report.failed):
        table.add_row(name, f"{report.read[name]:,}", f"{report.failed[name]:,}")
    Console().print(table)
    for failure in report.failures:
        print(failure)
    print(
        f"{report.read.total():,} records read to their last byte, {len(report.failures):,} failed, "
        f"{report.skipped:,} empty or of other kinds."
    )
    return not report.failures


def examine(folder: Path, on_progress: Callable[[float], object] = lambda part: None) -> Report:
    """`on_progress` is told now and then what part of the work is done."""
    files, report = open_folder(folder), Report()
    total = sum(1 for file in files.values() for _ in _entries(file, Report()))
    done = 0
    for role, file in files.items():
        wanted = {ITERATION_ID, REGION_ID} if role == "portal" else {ITERATION_ID}
        for entry in _entries(file, report):
            _examine_entry(file, entry, _kind(role, entry.id), report)
            if entry.size:
                wanted.discard(entry.id)
            done += 1
            if done % _PROGRESS_EVERY == 0:
                on_progress(done / total)
        for id in sorted(wanted):
            report.fail(file, "Required record", id, "it is not there")
    return report


def show(folder: Path, id: str) -> str:
    """One record as JSON. An id that is in two files can be written as `cell:0x01000100`."""
    only, _, digits = id.strip().lower().rpartition(":")
    files = open_folder(folder)
    try:
        number = int(digits, 16)
    except ValueError:
        raise DrudgeError(f"{id!r} is not a record's id. Give it in hexadecimal, as in 0x02000001.") from None
    for role, file in files.items():
        try:
            data = file.read(number) if only in ("", role) else None
            if data is None:
                continue
            kind = _kind(role, number)
            fields = _plain(kind.read(Reader(data))) if kind and data else None
        except Malformed as error:
            raise DrudgeError(f"0x{number:08X} in {file.path} cannot be read: {error}.") from None
        head = {
            "id": f"0x{number:08X}",
            "file": file.path.name,
            "kind": kind and kind.name,
            "size": len(data),
        }
        return json.dumps(head | {"fields": fields}, indent=2)
    raise DrudgeError(f"There is no record {id} in {folder}. Ids are hexadecimal, as in 0x02000001.")


def _kind(role: str, id: int) -> Kind | None:
    return kinds.cell_kind(id) if role == "cell" else kinds.portal_kind(id)


def _entries(file: DatFile, report: Report) -> Iterator[DirectoryEntry]:
    try:
        yield from file.entries()
    except Malformed as error:
        report.fail(file, "Directory", None, error)


def _examine_entry(file: DatFile, entry: DirectoryEntry, kind: Kind | None, report: Report) -> None:
    if kind is None or entry.size == 0:
        report.skipped += 1
        return
    try:
        reader = Reader(file.contents(entry))
        kind.read(reader)
        if reader.left:
            raise Malformed(f"{reader.left:,} of its {len(reader.data):,} bytes were left over")
        report.read[kind.name] += 1
    except Malformed as error:
        report.fail(file, kind.name, entry.id, error)


def _plain(value: Any, as_hex: bool = False) -> Any:
    """As JSON can hold it."""
    match value:
        case BspNode():  # flat, because a tree may be deeper than JSON readers go
            return [
                _fields(asdict(node) | {"front": bool(node.front), "back": bool(node.back)})
                for node in value.walk()
            ]
        case Animation():
            return _fields(asdict(value) | {"poses": [value.pose(k) for k in range(value.frame_count)]})
        case Texture():
            digest = {"size": len(value.data), "sha256": hashlib.sha256(value.data).hexdigest()}
            return _fields(asdict(value) | {"data": digest})
        case Palette():
            colours = [f"0x{value.bgra[k : k + 4][::-1].hex().upper()}" for k in range(0, len(value.bgra), 4)]
            return _fields({"id": value.id, "colours": colours})
        case Struct():
            return _fields(asdict(value))
        case tuple() if hasattr(value, "_asdict"):
            return _fields(value._asdict())
        case tuple() | list() | bytes():
            return [_plain(item, as_hex) for item in value]
        case dict():
            return {_plain(key, as_hex): _plain(item, as_hex) for key, item in value.items()}
        case float():
            return float(f"{value:.9g}") if math.isfinite(value) else str(value)
        case int() if as_hex:
            return f"0x{value:08X}"
    return value


def _fields(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: _plain(value, name in _HEX_FIELDS) for name, value in fields.items()}
