"""The /record command, which writes the route that the character walks."""

from typing import Final

from msgspec import Struct

from common.errors import DrudgeError
from common.handlers import on
from common.routes.nav import RouteType
from common.routes.recorder import IfExists, RouteExistsError, RouteRecorder
from common.user_paths import user_path
from services.view.ui import colours, widgets
from services.view.ui.chat_commands import ChatCommandError, chat_command, require_in_world
from services.view.ui.panel import HudFrame, Panel

_KINDS: Final = {"once": RouteType.ONCE, "circular": RouteType.CIRCULAR, "linear": RouteType.LINEAR}
_IF_EXISTS: Final[dict[str, IfExists]] = {"append": "append", "overwrite": "overwrite"}
_USAGE: Final = (
    "Type /record FILE to begin, and /record stop to finish. Before the file you may put circular or linear, "
    "and append or overwrite."
)


class RecordingPanel(Panel):
    _recorder: RouteRecorder | None = None

    @chat_command("record", arguments="FILE", prefixes="/")
    def _record(self, words: str) -> None:
        try:
            if self._recorder and words.strip().lower() in ("", "stop"):
                self._finish(self._recorder)
            elif self._recorder:
                raise ChatCommandError(
                    f"{self._recorder.path.name} is being recorded. Type /record stop first."
                )
            else:
                self._begin(words.strip())
        except RouteExistsError as error:
            raise ChatCommandError(
                f"{error} Choose another name, or put append or overwrite before it."
            ) from None
        except DrudgeError as error:
            raise ChatCommandError(str(error)) from None
        except OSError as error:  # even Path.exists raises, for a name that is too long
            raise ChatCommandError(f"Cannot use that file: {error.strerror}. Check the path.") from None

    def _begin(self, words: str) -> None:
        client, kind = self.ui.client, None
        if_exists: IfExists = "refuse"
        while (word := words.partition(" ")[0].lower()) in (*_KINDS, *_IF_EXISTS):
            kind, if_exists = _KINDS.get(word, kind), _IF_EXISTS.get(word, if_exists)
            words = words.partition(" ")[2].strip()
        if (name := words.strip('"')).lower() in ("", "stop"):
            raise ChatCommandError(f"Nothing is being recorded. {_USAGE}")
        require_in_world(client)
        path = user_path(name if name.lower().endswith(".nav") else f"{name}.nav")
        self._recorder = RouteRecorder(path, if_exists, kind, client.replica, client.account, self.ui.note)
        self.ui.note(f"Recording your route in {self._recorder.path}. Type /record stop to finish.")

    def _finish(self, recorder: RouteRecorder) -> None:
        self._recorder = None
        self.ui.note(recorder.finish())

    @on(Struct)
    def _receive(self, message: Struct) -> None:
        if self._recorder:
            self._recorder.receive(message, self.ui.now)

    def window_closed(self) -> None:
        if self._recorder:
            self._finish(self._recorder)

    def draw(self, frame: HudFrame) -> None:
        if recorder := self._recorder:
            text = f"Recording {widgets.shown_name(recorder.path.name)}: {recorder.count:,} so far"
            widgets.banner(frame.overlay, text, frame.overlay.height * 0.14, colours.GOLD)
