"""Places as players write them: `/loc` strings and map coordinates."""

import math
import re
from typing import Final, NamedTuple

from common.errors import DrudgeError
from common.geometry import IDENTITY, normalized
from common.position import BLOCK_SIZE, LAST_BLOCK, Position, is_indoors
from common.text import printable

MAP_UNIT: Final = 240.0  # metres
MAP_CENTRE: Final = 101.95  # map units from the south-west corner to 0N 0E
MAX_PLACE_LENGTH: Final = 500
_MAP_SIZE: Final = (LAST_BLOCK + 1) * BLOCK_SIZE
_FURTHEST: Final = 50_000.0  # metres from a landblock's corner

_NUMBER: Final = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?"
_PREAMBLE: Final = re.compile(r"^(?:.*?\blocation(?: is)?\s*:|[@/]tele(?:loc)?\b)\s*")
_MAP: Final = re.compile(rf"({_NUMBER})\s*°?\s*([nsew])\s*[,;/]?\s*({_NUMBER})\s*°?\s*([nsew])")
_LOC: Final = re.compile(r"(?:0x([0-9a-f]{1,8})|([0-9a-f]{5,8}))(?![0-9a-z.])(.*)")
_EXAMPLES: Final = (
    "Give map coordinates such as '42.1N, 33.6E', or what /loc prints: '0xA9B40019 [84 7.1 94]'."
)


class Spot(NamedTuple):
    position: Position
    on_ground: bool  # no height was given: it is the terrain's, and `position.z` is 0


def parse_number(text: str) -> float:
    """A finite number, with a decimal point or comma. Raises ValueError."""
    if not re.fullmatch(rf"[+-]?{_NUMBER}", text := text.strip().lower(), re.ASCII):
        raise ValueError(text)
    if not math.isfinite(number := float(text.replace(",", "."))):
        raise ValueError(text)
    return number


def parse_place(text: str) -> Spot:
    shown = printable(text.strip()[:80])
    if len(text) > MAX_PLACE_LENGTH:
        raise DrudgeError(
            f"'{shown}…' is over {MAX_PLACE_LENGTH} characters, too long for a place. {_EXAMPLES}"
        )
    tidy = " ".join(text.lower().replace("−", "-").split()).strip("\ufeff\u200b'\"“”‘’`(). ")
    tidy = _PREAMBLE.sub("", tidy)
    try:
        if found := _MAP.fullmatch(tidy):
            return Spot(_from_compass(*found.groups()), on_ground=True)
        if found := _LOC.fullmatch(tidy):
            return Spot(_from_loc(int(found[1] or found[2], 16), found[3]), on_ground=False)
    except DrudgeError as error:
        raise DrudgeError(f"'{shown}' is not a place: {error}. {_EXAMPLES}") from None
    raise DrudgeError(f"'{shown}' is not a place. {_EXAMPLES}")


def _from_compass(first: str, first_way: str, second: str, second_way: str) -> Position:
    units = {
        "ns" if way in "ns" else "ew": float(number.replace(",", ".")) * (-1 if way in "sw" else 1)
        for number, way in ((first, first_way), (second, second_way))
    }
    if len(units) != 2:
        raise DrudgeError("it needs one of N and S, and one of E and W")
    x, y = world_from_map(units["ew"], units["ns"])
    if not (0 <= x < _MAP_SIZE and 0 <= y < _MAP_SIZE):
        raise DrudgeError("the map ends at about 102 in each direction")
    return Position.outdoors(x, y, 0.0)


def _from_loc(cell: int, rest: str) -> Position:
    # A comma beside a space parts numbers; one inside a number is its decimal mark, unless a point is in use.
    words = re.sub(r"[\[\]();]|,(?= |$)|(?<![^ ]),(?!\d)", " ", rest).split()
    if "." in rest or len(words) < 3:
        words = " ".join(words).replace(",", " ").split()
    try:
        numbers = [parse_number(word) for word in words]
    except ValueError as error:
        raise DrudgeError(f"'{printable(str(error)[:20])}' is not a number") from None
    if len(numbers) not in (3, 7):
        raise DrudgeError(
            f"after the cell come x y z and perhaps a rotation w x y z, not {len(numbers)} numbers"
        )
    x, y, z, *turn = numbers
    if max(cell >> 24, cell >> 16 & 0xFF) > LAST_BLOCK or cell & 0xFFFF >= 0xFFFE:
        raise DrudgeError(f"there is no cell 0x{cell:08X}")
    if max(abs(x), abs(y), abs(z)) > _FURTHEST:
        raise DrudgeError("it lies outside the world")
    position = Position(cell, x, y, z, normalized((turn[0], turn[1], turn[2], turn[3])) if turn else IDENTITY)
    if is_indoors(cell) or (0 <= x < BLOCK_SIZE and 0 <= y < BLOCK_SIZE and 1 <= cell & 0xFFFF <= 64):
        return position
    world_x, world_y, _ = position.world
    if not (0 <= world_x < _MAP_SIZE and 0 <= world_y < _MAP_SIZE):
        raise DrudgeError("it lies outside the world")
    return Position.outdoors(world_x, world_y, z, position.rotation)


def world_from_map(ew: float, ns: float) -> tuple[float, float]:
    # Rounded, so that a place on a cell's edge does not fall into its neighbour by a rounding error.
    return round((ew + MAP_CENTRE) * MAP_UNIT, 9), round((ns + MAP_CENTRE) * MAP_UNIT, 9)


def map_text(position: Position) -> str | None:
    """Map coordinates such as '42.1N, 33.6E'. There are none indoors."""
    if position.indoors:
        return None
    x, y, _ = position.world
    ns, ew = (round(metres / MAP_UNIT - MAP_CENTRE, 1) for metres in (y, x))
    return f"{abs(ns):.1f}{'S' if ns < 0 else 'N'}, {abs(ew):.1f}{'W' if ew < 0 else 'E'}"


def loc_text(position: Position) -> str:
    """What the retail client's /loc prints."""
    rotation = " ".join(f"{part + 0.0:.6f}" for part in position.rotation)
    return f"0x{position.cell:08X} [{position.x:.6f} {position.y:.6f} {position.z:.6f}] {rotation}"
