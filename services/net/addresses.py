"""A server's IPv4 addresses, and which of them each connection tries."""

import contextlib
import socket
import threading
from collections.abc import Callable

from common.errors import DrudgeError
from common.text import printable


def look_up(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, socket.AF_INET, socket.SOCK_DGRAM)
    except (OSError, ValueError):
        raise DrudgeError(
            f"Cannot find an IPv4 address for the server '{printable(host)}'. Check the name and the network."
        ) from None
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


class Addresses:
    """A name may have several, of which only some answer, and a server at home gets a new one at times."""

    def __init__(self, look_up: Callable[[], list[str]]) -> None:
        self._look_up = look_up
        self._known: list[str] = []
        self._answered = ""
        self._unanswered: dict[str, str] = {}  # by account, the address that it tried last, if in vain
        self._refresher: threading.Thread | None = None
        self.refresh()

    def choose(self, account: str) -> str | None:
        """For the account's next connection. None while the name has never been found."""
        if not (known := self._known):
            return None
        if (tried := self._unanswered.get(account)) in known:
            address = known[(known.index(tried) + 1) % len(known)]
        else:
            address = self._answered if self._answered in known else known[0]
        self._unanswered[account] = address
        return address

    def answered(self, account: str, address: str) -> None:
        self._answered = address
        self._unanswered.pop(account, None)

    def refresh(self) -> None:
        with contextlib.suppress(DrudgeError):  # with the network away, what was known is the best guess
            found = self._look_up()
            # Name servers shuffle their answers. Keeping our order gives every address its turn.
            self._known = list(dict.fromkeys([*(old for old in self._known if old in found), *found]))

    def refresh_in_background(self) -> None:
        """A look-up can take many seconds, for which the other accounts cannot wait."""
        if not (self._refresher and self._refresher.is_alive()):
            self._refresher = threading.Thread(target=self.refresh, daemon=True)
            self._refresher.start()
