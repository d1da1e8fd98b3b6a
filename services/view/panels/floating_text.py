"""Damage, evades, resists and experience as text that floats up from whom they befall."""

from collections import deque
from dataclasses import dataclass
from typing import Final

from common.bus import topics
from common.geometry import Vec3
from common.handlers import on
from services.view.ui import colours
from services.view.ui.colours import Colour
from services.view.ui.overlay import Overlay
from services.view.ui.panel import HudFrame, Panel, UiState

LIFE_SECONDS: Final = 1.6

_MOST_TEXTS: Final = 24
_GAP_SECONDS: Final = 0.4  # between two on one creature, so that the first has risen out of the way
_RISE: Final = 64  # pixels a second
_ASIDE: Final = 34  # so that the character's texts, its foe's and the foe's name do not cross
_HURT: Final = (1.0, 0.36, 0.3, 1.0)
_EXPERIENCE: Final = (0.85, 0.7, 1.0, 1.0)
_MISSES: Final = {"evaded": "Evaded", "resisted": "Resisted"}


@dataclass(slots=True)
class FloatingText:
    guid: int
    text: str
    colour: Colour
    size: float
    begins: float
    place: Vec3 | None = None  # where its creature was last drawn, which may since have gone


class FloatingTextPanel(Panel):
    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self.texts: deque[FloatingText] = deque(maxlen=_MOST_TEXTS)
        self._progress: topics.Progress | None = None

    @on(topics.CombatReport)
    def _show_outcome(self, report: topics.CombatReport) -> None:
        vital = "" if report.vital == "health" else f" {report.vital}"
        if report.outcome in _MISSES:
            self._add(report.target, _MISSES[report.outcome], colours.GREY, 1.1)
        elif report.outcome == "restored":
            self._add(report.target, f"+{report.amount}{vital}", colours.GOOD)
        elif report.outcome == "damaged":
            own, critical = report.target == self._own_guid, report.critical
            colour = _HURT if own else colours.GOLD if critical else colours.WHITE
            text = f"{'-' * own}{report.amount}{vital}{'!' * critical}"
            self._add(report.target, text, colour, 2.0 if critical else 1.5)

    @on(topics.CreatureKilled)
    def _show_kill(self, kill: topics.CreatureKilled) -> None:
        """The server does not say how hard a killing blow was."""
        self._add(kill.guid, "Slain", colours.GOLD)

    @on(topics.Progress)
    def _show_experience(self, progress: topics.Progress) -> None:
        before, self._progress = self._progress, progress
        if before and before.level and progress.total_xp > before.total_xp:
            self._add(self._own_guid, f"+{progress.total_xp - before.total_xp:,} XP", _EXPERIENCE, 1.1)
        if before and 0 < before.level < progress.level:
            self._add(self._own_guid, f"Level {progress.level}!", colours.GOLD, 2.0)

    @property
    def _own_guid(self) -> int:
        return self.ui.client.character.guid if self.ui.client.character else 0

    def _add(self, guid: int, text: str, colour: Colour, size: float = 1.5) -> None:
        now = self.ui.now
        last = max((each.begins for each in self.texts if each.guid == guid), default=now - _GAP_SECONDS)
        begins = min(max(now, last + _GAP_SECONDS), now + LIFE_SECONDS)
        self.texts.append(FloatingText(guid, text, colour, size, begins))

    def draw(self, frame: HudFrame) -> None:
        overlay, world, now = frame.overlay, frame.world, self.ui.now
        while self.texts and now - self.texts[0].begins > LIFE_SECONDS:
            self.texts.popleft()
        if world is None:
            return
        for each in self.texts:
            if posed := world.scene.dynamic_objects.posed.get(each.guid):
                model, (x, y, z) = posed
                each.place = x, y, z + model.height * 0.7
            if each.place and 0 <= (age := now - each.begins) < LIFE_SECONDS:
                (point,) = world.view.project_world([each.place])
                if point[3] > 0.5:
                    (x, y), own = overlay.place_of(point), each.guid == self._own_guid
                    x += _ASIDE * overlay.unit * (-1 if own else 1)
                    y -= _RISE * overlay.unit * age + overlay.line_height
                    _draw_bold(overlay, x, y, each, float(own), min((LIFE_SECONDS - age) * 2.5, 1.0))


def _draw_bold(
    overlay: Overlay, x: float, y: float, text: FloatingText, align: float, opacity: float
) -> None:
    """Twice over a dark outline, since it has only a moment to be read against any ground."""
    dark, light, unit = (0.0, 0.0, 0.0, opacity), (*text.colour[:3], opacity), overlay.unit
    for across, down, colour in ((-1, -1, dark), (2, -1, dark), (-1, 1, dark), (0, 0, light), (1, 0, light)):
        overlay.text(x + across * unit, y + down * unit, text.text, colour, align, size=text.size)
