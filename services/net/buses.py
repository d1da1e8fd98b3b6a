"""Net's buses when several sims share its accounts."""

import socket
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Self

from msgspec import Struct

from common.bus.node import Bus, private_bus
from common.bus.topics import NetHealth
from common.instance import Instance


class BusPerSim:
    """Stands in for net's one Bus. Each sim has a bus of its own, so that it reads only its own accounts.

    The bus `net` still tells of them all, from when a program first listens to it.
    """

    def __init__(self, instance: Instance, sims: Mapping[str, list[str]]) -> None:
        with ExitStack() as stack:
            self._public = stack.enter_context(Bus.serve(instance, "net"))
            self._private = [
                stack.enter_context(Bus.serve(instance, private_bus("net", sim))) for sim in sims
            ]
            self._exit = stack.pop_all()
        self._bus_of = {
            account: bus
            for bus, accounts in zip(self._private, sims.values(), strict=True)
            for account in accounts
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exit.close()

    def wait(self, timeout: float, *others: socket.socket | int) -> None:
        self._public.wait(timeout, *self._private, *others)

    def receive_with_senders(self, now: float) -> list[tuple[int, Struct]]:
        return [each for bus in (self._public, *self._private) for each in bus.receive_with_senders(now)]

    def send(self, *messages: Struct) -> None:
        if self._public.was_subscribed_to:
            self._public.send(*messages)
        for bus in self._private:
            bus.send(*(share for message in messages if (share := self._share_of(message, bus))))

    def _share_of(self, message: Struct, bus: Bus) -> Struct | None:
        if isinstance(message, NetHealth):
            return NetHealth([link for link in message.links if self._bus_of[link.account] is bus])
        return message if self._bus_of[getattr(message, "account", "")] is bus else None
