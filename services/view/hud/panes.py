"""Each of the things drawn over the world."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Final

import numpy as np

from common.bus.topics import CharacterInfo, ObjectInfo
from common.geometry import Vec3
from common.text import printable
from services.view.assets.object_models import ObjectModel
from services.view.camera import Viewpoint
from services.view.controls.chat_box import INDENT, ChatBox
from services.view.hud.canvas import Colour, HudCanvas
from services.view.scene.world_scene import FrameState

NAME_RANGE: Final = 45.0
RADAR_RANGE: Final = 75.0
LONGEST_NAME: Final = 48
CHAT_LINES: Final = 9
CHAT_FADE_SECONDS: Final = 45.0

WHITE: Final = (1.0, 1.0, 1.0, 1.0)
GOLD: Final = (1.0, 0.85, 0.4, 1.0)
GREY: Final = (0.85, 0.87, 0.9, 0.9)
FAINT: Final = (1.0, 1.0, 1.0, 0.45)
PANEL: Final = (0.04, 0.06, 0.1, 0.55)

_MARGIN: Final = 12
_PADDING: Final = 7
_RADAR_RING: Final = (1.0, 1.0, 1.0, 0.05)
_MOST_BLIPS: Final = 200
_KIND_COLOURS: Final = {
    "player": WHITE,
    "npc": (1.0, 0.95, 0.45, 1.0),
    "monster": (1.0, 0.72, 0.45, 1.0),
    "portal": (0.93, 0.78, 1.0, 1.0),
}
_CHAT_COLOURS: Final = {
    "speech": WHITE,
    "tell": (1.0, 0.95, 0.45, 1.0),
    "emote": (0.8, 0.82, 0.86, 1.0),
    "system": (0.62, 0.95, 0.66, 1.0),
    "note": (0.62, 0.82, 1.0, 1.0),
}
_VITAL_COLOURS: Final = ((0.82, 0.22, 0.2, 1.0), (0.9, 0.68, 0.2, 1.0), (0.26, 0.48, 0.9, 1.0))


def shown_name(name: str) -> str:
    return printable(name[:LONGEST_NAME])


def names(
    canvas: HudCanvas, view: Viewpoint, posed: Iterable[tuple[ObjectModel, Vec3]], selected: int
) -> None:
    """Over the heads of nearby characters and portals, and of whatever is selected."""
    named = [
        (model.spec.info, (x, y, z + model.height + 0.12))
        for model, (x, y, z) in posed
        if model.spec.info.kind in _KIND_COLOURS or model.spec.info.guid == selected
        if not model.spec.info.ui_hidden
    ]
    heads = view.project(np.reshape([head for _, head in named], (-1, 3)) - view.eye).tolist()
    for (info, _), (x, y, z, distance) in zip(named, heads, strict=True):
        clearness = 1.0 if info.guid == selected else min((NAME_RANGE - distance) / 3, 1.0)
        if distance > 0.5 and clearness > 0:
            red, green, blue, _ = GOLD if info.guid == selected else _KIND_COLOURS[info.kind]
            across, down = (1 + x / distance) * canvas.width / 2, (1 - y / distance) * canvas.height / 2
            top = down - canvas.glyphs.line_height
            canvas.text(across, top, shown_name(info.name), (red, green, blue, clearness), 0.5, z / distance)


def vitals(canvas: HudCanvas, character: CharacterInfo) -> float:
    """Returns where it ends, from the top."""
    unit, edge = canvas.unit, (_MARGIN + _PADDING) * canvas.unit
    known = [
        pair
        for pair in zip((character.health, character.stamina, character.mana), _VITAL_COLOURS, strict=True)
        if pair[0].maximum > 0
    ]
    name = shown_name(character.name)
    width = max(150 * unit, canvas.glyphs.run(name).width)
    top = edge + canvas.glyphs.line_height + 2 * unit
    _panel(canvas, edge, edge, width, top - edge + 9 * unit * len(known) - 2 * unit)
    canvas.text(edge, edge - 2 * unit, name, WHITE)
    for vital, colour in known:
        canvas.box(edge, top, width, 6 * unit, PANEL)
        canvas.box(edge, top, width * min(max(vital.current / vital.maximum, 0.0), 1.0), 6 * unit, colour)
        top += 9 * unit
    return top + _PADDING * unit


def radar(canvas: HudCanvas, state: FrameState, up: float, selected: int, place: str) -> None:
    """`up` is the heading at its top. Offsets are complex numbers, so turning is multiplying."""
    unit = canvas.unit
    radius = 62 * unit
    x, y = canvas.width - _MARGIN * unit - radius, _MARGIN * unit + radius
    for fraction, colour in ((1.0, PANEL), (2 / 3, _RADAR_RING), (1 / 3, _RADAR_RING)):
        canvas.disc(x, y, radius * fraction, colour)
    turn = cmath.rect(1.0, math.radians(up))
    for letter, way, colour in (("N", 1j, GOLD), ("E", 1, FAINT), ("S", -1j, FAINT), ("W", -1, FAINT)):
        at = way * turn * (radius - 10 * unit)
        canvas.text(x + at.real, y - at.imag - canvas.glyphs.line_height / 2, letter, colour, 0.5)
    for info, offset in islice(_within_radar_range(state), _MOST_BLIPS):
        at = offset / RADAR_RANGE * turn * (radius - 3 * unit)
        size = 4 if info.guid == selected else 2.5
        canvas.disc(x + at.real, y - at.imag, size * unit, _KIND_COLOURS[info.kind])
    canvas.disc(x, y, 3 * unit, (0.45, 1.0, 0.5, 1.0))
    canvas.text(x, y + radius + 3 * unit, place, WHITE, 0.5)


def _within_radar_range(state: FrameState) -> Iterator[tuple[ObjectInfo, complex]]:
    bodies, player = state.bodies, state.player
    offsets = (bodies.world[:, :2] - bodies.world[player, :2]) @ np.array([1, 1j])
    near = np.abs(offsets) < RADAR_RANGE
    near[player] = False
    for guid, offset in zip(bodies.guids[near].tolist(), offsets[near].tolist(), strict=True):
        info = state.objects.get(guid)
        if info and info.on_radar and not info.hidden and info.kind in _KIND_COLOURS:
            yield info, offset


def chat(canvas: HudCanvas, log: ChatBox, now: float) -> None:
    """Old lines fade away, and come back while one types or scrolls."""
    unit, step = canvas.unit, canvas.glyphs.line_height
    left = (_MARGIN + _PADDING) * unit
    width, bottom = min(480 * unit, canvas.width - 2 * left), canvas.height - left
    reading = log.draft is not None or log.scrolled > 0
    rows: list[tuple[str, Colour]] = []
    if log.draft is not None:
        rows += [(row, WHITE) for row in reversed(canvas.glyphs.wrap(f"> {log.draft_with_caret}", width))]
    most = len(rows) + CHAT_LINES
    for line in islice(reversed(log.lines), log.scrolled, None):
        clearness = 1.0 if reading else min(line.heard_at + CHAT_FADE_SECONDS - now, 1.0)
        if clearness <= 0 or len(rows) >= most:
            break
        colour = (*_CHAT_COLOURS[line.kind][:3], clearness)
        rows += [(row, colour) for row in reversed(_with_hanging_indent(canvas, line.text, width))]
    del rows[most:]
    if rows:
        _panel(
            canvas,
            left,
            bottom - step * len(rows),
            width,
            step * len(rows),
            1.0 if reading else 0.6 * rows[0][1][3],
        )
    for number, (row, colour) in enumerate(rows, 1):
        canvas.text(left, bottom - step * number, row, colour)


def _with_hanging_indent(canvas: HudCanvas, text: str, width: float) -> list[str]:
    """Or a line that is padded to the pane's width could go on as if someone else were speaking."""
    indent = INDENT if text.startswith(INDENT) else ""
    first, *rest = canvas.glyphs.wrap(text.removeprefix(indent), width - canvas.glyphs.run(INDENT).width)
    return [indent + first, *(INDENT + row for row in rest)]


def banner(canvas: HudCanvas, text: str, top: float, colour: Colour = WHITE) -> None:
    """Centred, on a panel."""
    rows = canvas.glyphs.wrap(text, canvas.width * 0.7)
    width, step = max(canvas.glyphs.run(row).width for row in rows), canvas.glyphs.line_height
    _panel(canvas, (canvas.width - width) / 2, top, width, step * len(rows))
    for number, row in enumerate(rows):
        canvas.text(canvas.width / 2, top + step * number, row, colour, 0.5)


def hint(canvas: HudCanvas, text: str) -> None:
    edge = _MARGIN * canvas.unit
    canvas.text(canvas.width - edge, canvas.height - edge - canvas.glyphs.line_height, text, GREY, 1.0)


def table(canvas: HudCanvas, rows: Sequence[tuple[str, str]], top: float | None = None) -> None:
    """Two columns: at the left edge from `top` down, or else in the middle of the window."""
    gap, step = 18 * canvas.unit, canvas.glyphs.line_height
    first, second = (max(canvas.glyphs.run(row[column]).width for row in rows) for column in (0, 1))
    width, height = first + gap + second, step * len(rows)
    if top is None:
        left, top = (canvas.width - width) / 2, max((canvas.height - height) / 2, 0.0)
    else:
        left, top = (_MARGIN + _PADDING) * canvas.unit, top + _MARGIN * canvas.unit
    _panel(canvas, left, top, width, height, 1.45)
    for number, (label, value) in enumerate(rows):
        canvas.text(left, top + step * number, label, GOLD)
        canvas.text(left + first + gap, top + step * number, value, WHITE)


def _panel(canvas: HudCanvas, x: float, y: float, width: float, height: float, strength: float = 1.0) -> None:
    pad = _PADDING * canvas.unit
    canvas.box(x - pad, y - pad, width + 2 * pad, height + 2 * pad, (*PANEL[:3], PANEL[3] * strength))
