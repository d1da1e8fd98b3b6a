"""How a relay speaks for its clients, so that a sim tells them apart as if each were connected to it."""

import logging
from collections.abc import Iterable, Iterator

from msgspec import Struct

from common.bus import frames
from common.bus.reliable_channel import Joined, Left, Stalled
from common.bus.topics import Relayed, RelayedPresence
from common.text import printable

log = logging.getLogger(__name__)


def wrap(client: int, message: Struct) -> Relayed:
    return Relayed(frames.pack(message, client, 0, 0))


class RelayedClients:
    """The sim's end. When the relay stalls or ends, so do all the clients behind it."""

    def __init__(self) -> None:
        self._relay: int | None = None
        self._stalled: dict[int, bool] = {}  # for each client: whether the relay said so

    def unwrap(self, arrived: Iterable[tuple[int, Struct]]) -> Iterator[tuple[int, Struct]]:
        """Each message with its true sender. Those of direct clients pass as they are."""
        for sender, message in arrived:
            if isinstance(message, Relayed | RelayedPresence):
                if sender != self._relay:  # the one before was killed, and said no goodbye
                    yield from self._all_leave()
                    self._relay = sender
                try:
                    yield self._open(message)
                except frames.BadFrame as error:
                    log.warning("Passed over a relayed message: %s", printable(str(error)))
            elif sender != self._relay:
                yield sender, message
            elif isinstance(message, Left):
                yield from self._all_leave()
            elif isinstance(message, Stalled | Joined):
                for client in [client for client, stalled in self._stalled.items() if not stalled]:
                    yield client, Stalled(client) if isinstance(message, Stalled) else Joined(client, False)

    def _open(self, message: Relayed | RelayedPresence) -> tuple[int, Struct]:
        if isinstance(message, Relayed):
            topic, envelope = frames.open_envelope(message.frame)
            self._stalled.setdefault(envelope.sender, False)
            return envelope.sender, frames.read_body(topic, envelope)
        client = message.client
        if message.state == "left":
            self._stalled.pop(client, None)
            return client, Left(client)
        self._stalled[client] = stalled = message.state == "stalled"
        return client, Stalled(client) if stalled else Joined(client, fresh=False)

    def _all_leave(self) -> list[tuple[int, Struct]]:
        clients, self._stalled = self._stalled, {}
        return [(client, Left(client)) for client in clients]
