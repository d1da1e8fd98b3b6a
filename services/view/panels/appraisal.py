"""Appraisals: in a tooltip for the item under the mouse, and in a window for a key."""

import math
from dataclasses import dataclass
from typing import Final

from common.bus import frames, topics
from common.cache import Cache
from common.handlers import on
from services.view.ui import colours, imgui, item_choices, widgets
from services.view.ui.appraisal_text import AppraisalText, describe
from services.view.ui.items import Item, Origin
from services.view.ui.key_actions import key_action
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

HOVER_SECONDS: Final = 0.25  # so that a sweep over a pack asks the server nothing
FRESH_SECONDS: Final = 20.0

_WIDTH: Final = 270


@dataclass
class _Appraisal:
    item: Item | None  # as it was when we asked
    asked_at: float
    text: AppraisalText | None = None


class AppraisalPanel(WindowPanel):
    TITLE = "Appraisal"
    PLACE = Placement((0.5, 0.3), (-130, 0))
    HELP = (("{appraise}", "Appraise the item under the mouse, or what is selected"),)

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._known: Cache[int, _Appraisal] = Cache(200)
        self._asked: dict[int, _Appraisal] = {}  # by request
        self._hovered: Item | None = None
        self._hovered_since = math.inf
        self.shown: _Appraisal | None = None
        self._name = ""

    @key_action("appraise", "v")
    def _appraise(self) -> None:
        if item := self._hovered:
            self._show(item.guid, item)
        elif self.ui.selected:
            self._show(self.ui.selected, None)
        else:
            self.ui.note("Select something to appraise, or point at an item.")

    @on(topics.Result)
    def _take_answer(self, result: topics.Result) -> None:
        if appraisal := self._asked.pop(result.id, None):
            if result.failure:
                appraisal.text = AppraisalText([], ["The server tells nothing of it."])
            else:
                skills = {skill.id: skill.name for skill in self.ui.client.state(topics.Skills).skills}
                appraisal.text = describe(frames.typed(result.value, topics.AppraisalReport), skills)

    @property
    def title(self) -> str:
        return self._name

    def draw_tooltips(self, frame: HudFrame) -> None:
        state, now = self.ui.items, self.ui.now
        if state.to_appraise:
            self._show(state.to_appraise.guid, state.to_appraise)
        item, state.hovered, state.to_appraise = state.hovered, None, None
        if item != self._hovered:
            self._hovered, self._hovered_since = item, now
        if item is None:
            return
        known = self._known.get(item.guid)
        stale = not (known and known.item == item and now - known.asked_at < FRESH_SECONDS)
        if stale and now - self._hovered_since >= HOVER_SECONDS:
            known = self._ask(item.guid, item)
        if imgui.begin_tooltip():
            imgui.text_colored(colours.WHITE, item.title)
            figures = [(name, f"{n:,}") for name, n in (("Value", item.value), ("Burden", item.burden)) if n]
            self._draw_text((known and known.text) or AppraisalText(figures, []))
            if item.origin is not Origin.ON_SHOW:
                usual = item_choices.usual_choice(self.ui, item)
                imgui.text_disabled(f"Double-click: {usual.label}" if usual else "Right-click for more")
            imgui.end_tooltip()

    def contents(self, frame: HudFrame) -> None:
        if self.shown:
            imgui.dummy((_WIDTH * self.ui.gui.unit, 0))
            if self.shown.item:
                widgets.icon(self.ui, self.shown.item.icon)
                imgui.same_line()
            self._draw_text(self.shown.text or AppraisalText([], ["Appraising…"]))

    def _show(self, guid: int, item: Item | None) -> None:
        info = self.ui.client.objects.get(guid)
        self._name = item.title if item else widgets.shown_name(info.name) if info else ""
        self.shown = self._ask(guid, item)
        self.open()

    def _ask(self, guid: int, item: Item | None) -> _Appraisal:
        """What was known of it stands until the answer comes."""
        before, request = self._known.get(guid), self.ui.client.ask(topics.Appraise, target=guid)
        appraisal = self._asked[request] = _Appraisal(item, self.ui.now, before.text if before else None)
        self._known.put(guid, appraisal)
        return appraisal

    def _draw_text(self, text: AppraisalText) -> None:
        widgets.table(text.rows)
        imgui.push_text_wrap_pos(_WIDTH * self.ui.gui.unit)
        for paragraph in text.paragraphs:
            imgui.text(paragraph)
        imgui.pop_text_wrap_pos()
