"""Listing and creating characters, and probing a server. Each blocks, needs no bus and raises DrudgeError."""

import socket
import time
from contextlib import closing
from typing import Final

from common.binary import Malformed
from common.errors import DrudgeError
from common.messages.login import CharacterCreate, CharacterList
from common.rules.creation import PLAIN_CHARACTER
from common.text import printable
from common.wire.packet import LoginRequest, Packet, read_packet, write_packet
from services.net import characters, holds
from services.net.config import AccountConfig
from services.net.core import Net
from services.net.login import LoginGoal
from services.net.sockets import Sockets, resolve

_PROBE_TRIES: Final = 3


def list_characters(host: str, port: int, account: str, password: str) -> list[str]:
    """The names of the characters that can be played, the one played last first."""
    listed, _ = _visit(host, port, AccountConfig(account, password), LoginGoal(character=None))
    return [character.name for character in characters.playable(listed)]


def create_character(
    host: str, port: int, account: str, password: str, name: str, design: CharacterCreate = PLAIN_CHARACTER
) -> str:
    """The new character's name, as the server spells it."""
    if not name.strip():
        raise DrudgeError("A character needs a name. Give one after `create`.")
    goal = LoginGoal(name, create=True, design=design)
    before, created = _visit(host, port, AccountConfig(account, password), goal)
    if characters.find(before, name):
        raise DrudgeError(f"The account already has '{printable(created)}'. Play it, or choose another name.")
    return created


def probe(host: str, port: int, timeout: float = 3.0) -> float | None:
    """The seconds that the server takes to answer, or None if it does not.

    It sends a login with no password, which ACE answers without making an account or ending any session.
    """
    server = resolve(host, port)
    request = write_packet(Packet(login=LoginRequest("drudge doctor", "")))
    for _ in range(_PROBE_TRIES):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
            udp.settimeout(timeout / _PROBE_TRIES)
            began = time.perf_counter()
            try:
                udp.connect(server)
                udp.send(request)
                read_packet(udp.recv(2048))
            except (OSError, Malformed):
                continue
            return time.perf_counter() - began
    return None


def _visit(host: str, port: int, config: AccountConfig, goal: LoginGoal) -> tuple[CharacterList, str]:
    """Go as far as the character list. Gives the list as the server sent it, and the chosen name.

    It ends only once the server has let go of the account, so that any client can log in straight after.
    """
    net = Net(resolve(host, port), [config])
    holds.heed(net, time.perf_counter(), time.time())
    account = net.accounts[config.account]
    account.goal = goal
    listed = None
    with closing(Sockets(net)) as sockets:
        while not net.ended:
            sockets.receive(max(net.deadline - time.perf_counter(), 0.0))
            sockets.send(net.poll(time.perf_counter()).datagrams)
            if listed is None and account.login and account.status.state == "choosing":
                listed = account.login.character_list
                net.stop(time.perf_counter())
    time.sleep(max(account.held_until - time.perf_counter(), 0.0))
    if listed is None:
        raise DrudgeError(net.failure())
    return listed, account.status.name
