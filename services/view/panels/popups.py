"""The server's pop-up messages, such as its rules, shown one at a time."""

from typing import Final

from common.text import printable
from services.view.ui import imgui
from services.view.ui.chat_box import LAST_CLOSED_POPUP, checksum
from services.view.ui.panel import HudFrame
from services.view.ui.window_panel import Placement, WindowPanel

_LONGEST_TEXT: Final = 10_000


class PopUpsPanel(WindowPanel):
    TITLE = "Message"
    PLACE = Placement((0.5, 0.35), size=(440, 240))

    @property
    def is_open(self) -> bool:
        return bool(self.ui.chat.popups) and self.ui.interactive

    def close(self) -> None:
        self.ui.saved.put(LAST_CLOSED_POPUP, checksum(self.ui.chat.popups.popleft()))

    def contents(self, frame: HudFrame) -> None:
        popups = self.ui.chat.popups
        imgui.begin_child(str(checksum(popups[0])), (0, -imgui.get_frame_height_with_spacing()))
        imgui.push_text_wrap_pos()
        imgui.text("\n".join(map(printable, popups[0][:_LONGEST_TEXT].expandtabs(4).splitlines())))
        imgui.pop_text_wrap_pos()
        imgui.end_child()
        if imgui.button("Next" if len(popups) > 1 else "OK", (-1, 0)):
            self.close()
