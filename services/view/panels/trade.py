"""The open trade with another player."""

import math
from collections.abc import Sequence
from typing import Final

from common.bus import frames, topics
from common.handlers import on
from services.view.ui import colours, imgui, item_choices, widgets
from services.view.ui.item_grid import accept_drop, item_grid
from services.view.ui.items import Choice, Item, Origin, item_of
from services.view.ui.panel import HudFrame
from services.view.ui.window_panel import Placement, WindowPanel

LOOKING_SECONDS: Final = 1.0  # after the partner's offer changes, so that no click accepts a last-moment swap

_LEAST_SLOTS: Final = 14


class TradePanel(WindowPanel):
    TITLE = "Trade"
    PLACE = Placement((1, 1), (-306, -180), (294, 290))

    _theirs: Sequence[Item] = ()
    _mine: Sequence[Item] = ()
    _changed_at = -math.inf
    _acceptance: int | None = None  # the id of our last

    @on(topics.TradeState)
    def _notice_change(self, trade: topics.TradeState) -> None:
        self._mine, theirs = (
            [item_of(info, Origin.ON_SHOW) for info in side] for side in (trade.mine, trade.theirs)
        )
        if theirs != self._theirs:
            self._theirs, self._changed_at = theirs, self.ui.now

    @on(topics.Result)
    def _warn_of_a_late_change(self, result: topics.Result) -> None:
        traded = result.id == self._acceptance and not result.failure
        if traded and not frames.typed(result.value, topics.Exchange).as_accepted:
            self.ui.note("Their offer changed at the last moment. Check what you received.")

    @property
    def is_open(self) -> bool:
        return bool(self._trade.id) and self.ui.interactive

    @property
    def title(self) -> str:
        return f"Trade with {widgets.shown_name(self._trade.partner_name)}"

    def close(self) -> None:
        self.ui.client.command(topics.CloseTrade, trade=self._trade.id)

    def contents(self, frame: HudFrame) -> None:
        client, trade = self.ui.client, self._trade
        width, height = imgui.get_content_region_avail()
        height = (height - imgui.get_frame_height_with_spacing()) / 2 - imgui.get_style().item_spacing[1]
        self._draw_offer("They offer", self._theirs, trade.partner_accepted, height)
        self._draw_offer("You offer", self._mine, trade.accepted, height)
        accept_drop(self.ui, self._on_drop)
        imgui.begin_disabled(not trade.accepted and self.ui.now - self._changed_at < LOOKING_SECONDS)
        label = "Withdraw" if trade.accepted else "Accept"
        if imgui.button(f"{label}##{trade.revision}", (width * 0.6, 0)):  # a change also ends a click
            if trade.accepted:
                client.command(topics.DeclineTrade, trade=trade.id)
            else:
                self._acceptance = client.command(topics.AcceptTrade, revision=trade.revision)
        imgui.end_disabled()
        imgui.same_line()
        if imgui.button("Clear both", (-1, 0)):
            client.command(topics.ResetTrade, trade=trade.id)

    @property
    def _trade(self) -> topics.TradeState:
        return self.ui.client.state(topics.TradeState)

    def _on_drop(self, item: Item) -> Choice | None:
        return item_choices.offer(self.ui, item) if item.origin is Origin.CARRIED else None

    def _draw_offer(self, whose: str, items: Sequence[Item], accepted: bool, height: float) -> None:
        worth = f"goods worth {sum(item.value for item in items):,}" if items else "nothing yet"
        imgui.text(f"{whose} {worth}")
        if accepted:
            imgui.same_line()
            imgui.text_colored(colours.GOOD, "· accepted")
        imgui.begin_child(whose, (0, max(height - imgui.get_text_line_height_with_spacing(), 1)))
        item_grid(self.ui, "items", items, slots=_LEAST_SLOTS)
        imgui.end_child()
