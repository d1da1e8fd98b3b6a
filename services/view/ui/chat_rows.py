"""The chat's lines as rows in a scrolling area. Only the rows in sight are drawn."""

from typing import Final

from common.cache import Cache
from services.view.ui import colours, imgui, widgets
from services.view.ui.chat_box import INDENT, MAX_LINES, ChatBox, ChatLine
from services.view.ui.colours import Colour
from services.view.ui.overlay import packed

_COLOURS: Final[dict[str, Colour]] = {
    "speech": colours.WHITE,
    "tell": (1.0, 0.95, 0.45, 1.0),
    "emote": (0.8, 0.82, 0.86, 1.0),
    "system": (0.62, 0.95, 0.66, 1.0),
    "note": (0.62, 0.82, 1.0, 1.0),
    "combat": (1.0, 0.62, 0.55, 1.0),
    "fellowship": (1.0, 0.8, 0.5, 1.0),
    "allegiance": (1.0, 0.7, 0.85, 1.0),
}
_CHANNEL_COLOUR: Final = (0.6, 0.92, 0.95, 1.0)


class ChatRows:
    def __init__(self, chat: ChatBox) -> None:
        self._chat = chat
        self._rows: list[tuple[str, int]] = []
        self._made_for: tuple[object, ...] = ()  # the tab, the width and the height of a row
        self._version = -1
        self._wrapped: Cache[tuple[str, float, float], list[str]] = Cache(2 * MAX_LINES)
        self._pages = 0

    def turn_pages(self, pages: int) -> None:
        self._pages += pages

    def draw(self, tab: str) -> bool:
        """Fills the present child window. Gives whether it has to be drawn again to show the right rows."""
        (width, height), step = imgui.get_content_region_avail(), imgui.get_text_line_height()
        scrolled, shape = imgui.get_scroll_y(), (tab, width, step)
        at_end = scrolled >= imgui.get_scroll_max_y() - 1
        # New lines wait while the player reads further up, so that nothing moves under their eyes.
        stale = shape != self._made_for or (at_end and self._version != self._chat.version)
        if stale:
            self._made_for, self._version = shape, self._chat.version
            lines = (line for line in self._chat.lines if not tab or line.tab == tab)
            self._rows = [row for line in lines for row in self._rows_of(line, width, step)]
        length = max(len(self._rows) * step, height)
        x, y = imgui.get_cursor_screen_pos()
        blank, draw_list = length - len(self._rows) * step, imgui.get_window_draw_list()
        first = int(scrolled // step)
        for number, (row, colour) in enumerate(self._rows[first : first + int(height // step) + 2], first):
            top = y + blank + number * step
            draw_list.add_text((x + 1, top + 1), 0xC0000000, row)
            draw_list.add_text((x, top), colour, row)
        imgui.dummy((1, length))
        pages, self._pages = self._pages, 0
        if stale or pages:
            imgui.set_scroll_y(length if stale else max(scrolled + pages * (height - step), 0))
        return stale or bool(pages)

    def _rows_of(self, line: ChatLine, width: float, step: float) -> list[tuple[str, int]]:
        """Later rows are indented, or text padded to the chat's width could pass for another speaker's."""
        if (rows := self._wrapped.get(key := (line.text, width, step))) is None:
            indent = INDENT if line.text.startswith(INDENT) else ""
            first, *rest = widgets.wrap(
                line.text.removeprefix(indent), width - imgui.calc_text_size(INDENT)[0]
            )
            self._wrapped.put(key, rows := [indent + first, *(INDENT + row for row in rest)])
        colour = packed(_COLOURS.get(line.kind, _CHANNEL_COLOUR))
        return [(row, colour) for row in rows]
