"""Places as players write them: `/loc` strings and map coordinates."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Final, NamedTuple

from common.errors import DrudgeError
from common.geometry import IDENTITY, Vec3, normalized
from common.position import BLOCK_SIZE, LAST_BLOCK, Position, is_indoors
from common.text import printable

MAP_UNIT: Final = 240.0  # metres
MAP_CENTRE: Final = 101.95  # map units from the south-west corner to 0N 0E
MAX_PLACE_LENGTH: Final = 500
_MAP_SIZE: Final = (LAST_BLOCK + 1) * BLOCK_SIZE
_FURTHEST: Final = 50_000.0  # metres from a landblock's corner

_NUMBER: Final = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?"
_WORD_ENDS: Final = r"(?![^\W_])"
# Not the tail of a word or of another number, nor negative. A comma after a word is no decimal mark.
_NUMBER_BEGINS: Final = (
    r"(?<![^\W_])(?<!\.)(?<!\d[\u00b7\uff0e'°])(?<!\d,(?=\d+(?![.\d])))(?<!^-)(?<!\W-)(?!(?<=\S)[.,])"
)
_WAY: Final = r"\s*°?\s*(n(?:orth)?|s(?:outh)?|e(?:ast)?|w(?:est)?)"
# In a look-ahead, so that places that overlap are all found.
_MAP: Final = re.compile(rf"{_NUMBER_BEGINS}(?=({_NUMBER}){_WAY}\s*[,;/]?\s*({_NUMBER}){_WAY}{_WORD_ENDS})")
_CELL: Final = re.compile(
    rf"(?<![^\W_])(?:0x([0-9a-f]{{1,8}})|(?<![.+-])([0-9a-f]{{5,8}})){_WORD_ENDS}(?!\.)"
)
# All that may come before a short cell.
_BARE: Final = re.compile(r"\W*(?:tele(?:loc)?|.*location(?: is)?)?\W*")
_NUMBERS: Final = re.compile(rf"(?:[\s\[\](),;:]*[+-]?(?>{_NUMBER}){_WORD_ENDS})*")
_EXAMPLES: Final = (
    "Give map coordinates such as '42.1N, 33.6E', or what /loc prints: '0xA9B40019 [84 7.1 94]'."
)


class ParsedPlace(NamedTuple):
    position: Position
    on_ground: bool  # no height was given: it is the terrain's, and `position.z` is 0


class _OffTheMap(DrudgeError):
    """It is written as a place, and so counts as one of those in the text, but there is no such place."""


def parse_number(text: str) -> float:
    """A finite number, with a decimal point or comma. Raises ValueError."""
    if not re.fullmatch(rf"[+-]?{_NUMBER}", text := text.strip().lower(), re.ASCII):
        raise ValueError(text)
    if not math.isfinite(number := float(text.replace(",", "."))):
        raise ValueError(text)
    return number


def parse_place(text: str) -> ParsedPlace:
    """The one place in the text, whatever stands around it."""
    shown = printable(text.strip()[:80])
    if len(text) > MAX_PLACE_LENGTH:
        raise DrudgeError(
            f"'{shown}…' is over {MAX_PLACE_LENGTH} characters, too long for a place. {_EXAMPLES}"
        )
    places: set[ParsedPlace | str] = set()
    faults = []
    for read in _readings(_tidy(text)):
        try:
            places.add(read())
        except _OffTheMap as error:
            places.add(str(error))
        except DrudgeError as error:
            faults.append(str(error))
    if len(places) > 1:
        raise DrudgeError(f"'{shown}' has {len(places)} places in it. Keep only the one that is meant.")
    found = places.pop() if places else next(iter(faults), "")
    if isinstance(found, str):
        raise DrudgeError(f"'{shown}' is not a place{found and ': '}{found}. {_EXAMPLES}")
    return found


def _tidy(text: str) -> str:
    text = re.sub(r"\.{2,}", "\u2026", text.lower().replace("−", "-"))  # an ellipsis is no decimal point
    text = re.sub(r"(?<=[\d.,-])[\u00ad\u200b-\u200f\u2060\ufeff]+", "", text)  # invisible, inside a number
    return " ".join(text.split())


def _readings(text: str) -> Iterator[Callable[[], ParsedPlace]]:
    """A reader for each stretch of the text that looks like the start of a place."""
    for found in _MAP.finditer(text):
        yield partial(_from_compass, *found.groups())
    for found in _CELL.finditer(text):
        # Without its 0x, a cell amid other words must be whole: "12000 1 2 3" there is just numbers.
        if found[1] or (
            not found[2].isalpha() and (len(found[2]) >= 7 or _BARE.fullmatch(text[: found.start()]))
        ):
            yield partial(_from_loc, int(found[1] or found[2], 16), text[found.end() :])


def _from_compass(first: str, first_way: str, second: str, second_way: str) -> ParsedPlace:
    units = {
        "ns" if way[0] in "ns" else "ew": float(number.replace(",", ".")) * (-1 if way[0] in "sw" else 1)
        for number, way in ((first, first_way), (second, second_way))
    }
    if len(units) != 2:
        raise DrudgeError("it needs one of N and S, and one of E and W")
    x, y = world_from_map(units["ew"], units["ns"])
    if not (0 <= x < _MAP_SIZE and 0 <= y < _MAP_SIZE):
        raise _OffTheMap("the map ends at about 102 in each direction")
    return ParsedPlace(Position.outdoors(x, y, 0.0), on_ground=True)


def _from_loc(cell: int, rest: str) -> ParsedPlace:
    rest = re.sub(r"\u2013(?=\d)", "-", rest)  # a word processor makes a dash of a minus sign
    run = _NUMBERS.match(rest)
    assert run  # it may be empty
    numbers, after = _numbers_in(run[0]), rest[run.end() :]
    if after.lstrip()[:1].isalpha() and len(numbers) in (3, 4, 8) and re.search(r"\][^\]]+$", run[0]):
        numbers.pop()  # it begins a remark, as in "[84 7 94] 3 drudges here"
    if len(numbers) not in (3, 7):
        word = re.match(r"[\s\[(,;]*([^\s\])]*)", after)
        if word and word[1] and "[" in run[0] + word[0] and "]" not in run[0]:
            raise DrudgeError(f"'{printable(word[1][:20])}' is not a number")
        raise DrudgeError(
            f"after the cell come x y z and perhaps a rotation w x y z, not {len(numbers)} numbers"
        )
    return ParsedPlace(_position(cell, numbers), on_ground=False)


def _numbers_in(text: str) -> list[float]:
    # A comma beside a space parts numbers; one inside a number is its decimal mark, unless a point is in use.
    words = re.sub(r"[\[\]();:]|,(?= |$)|(?<![^ ]),(?!\d)", " ", text.rstrip(".")).split()
    if "." in text.rstrip(".") or len(words) < 3:
        words = " ".join(words).replace(",", " ").split()
    try:
        return [parse_number(word) for word in words]
    except ValueError as error:
        raise DrudgeError(f"'{printable(str(error)[:20])}' is not a number") from None


def _position(cell: int, numbers: list[float]) -> Position:
    x, y, z, *turn = numbers
    if max(cell >> 24, cell >> 16 & 0xFF) > LAST_BLOCK or cell & 0xFFFF >= 0xFFFE:
        raise _OffTheMap(f"there is no cell 0x{cell:08X}")
    if max(abs(x), abs(y), abs(z)) > _FURTHEST:
        raise _OffTheMap("it lies outside the world")
    position = Position(cell, x, y, z, normalized((turn[0], turn[1], turn[2], turn[3])) if turn else IDENTITY)
    if is_indoors(cell) or (0 <= x < BLOCK_SIZE and 0 <= y < BLOCK_SIZE and 1 <= cell & 0xFFFF <= 64):
        return position
    world_x, world_y, _ = position.world
    if not (0 <= world_x < _MAP_SIZE and 0 <= world_y < _MAP_SIZE):
        raise _OffTheMap("it lies outside the world")
    return Position.outdoors(world_x, world_y, z, position.rotation)


def world_from_map(ew: float, ns: float) -> tuple[float, float]:
    # Rounded, so that a place on a cell's edge does not fall into its neighbour by a rounding error.
    return round((ew + MAP_CENTRE) * MAP_UNIT, 9), round((ns + MAP_CENTRE) * MAP_UNIT, 9)


def map_units(position: Position) -> Vec3:
    """East, north and up in map units. Indoors too, where they are those that Decal's plugins use."""
    x, y, z = position.world
    return x / MAP_UNIT - MAP_CENTRE, y / MAP_UNIT - MAP_CENTRE, z / MAP_UNIT


def map_text(position: Position) -> str | None:
    """Map coordinates such as '42.1N, 33.6E'. There are none indoors."""
    if position.indoors:
        return None
    ew, ns, _ = (round(units, 1) for units in map_units(position))
    return f"{abs(ns):.1f}{'S' if ns < 0 else 'N'}, {abs(ew):.1f}{'W' if ew < 0 else 'E'}"


def loc_text(position: Position) -> str:
    """What the retail client's /loc prints."""
    rotation = " ".join(f"{part + 0.0:.6f}" for part in position.rotation)
    return f"0x{position.cell:08X} [{position.x:.6f} {position.y:.6f} {position.z:.6f}] {rotation}"
