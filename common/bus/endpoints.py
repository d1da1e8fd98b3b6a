"""Where a hub listens, such that no other user of the machine can.

The hub binds three sockets and writes their addresses to `<hub>.bus` in the instance's private folder. They
are Unix sockets in that folder where the system has them. Otherwise they are loopback TCP under CURVE, and
the file also holds the key without which nobody gets through the handshake.
"""

import os
import sys
from typing import Final

import msgspec
import zmq
from msgspec import Struct

from common.instance import Instance

Socket = zmq.Socket[bytes]
_LONGEST_SOCKET_PATH: Final = 100  # sun_path holds 104 bytes on macOS and 108 on Linux


class Endpoints(Struct, frozen=True):
    publishes: str  # only the topics of the first release
    listens: str
    curve_key: str = ""
    publishes_all: str = ""


def bind(
    instance: Instance, hub: str, publisher: Socket, subscriber: Socket, first_publisher: Socket
) -> None:
    sockets = {"out": first_publisher, "in": subscriber, "all": publisher}
    stem = instance.files.make_folder() / hub
    key = b""
    if _use_tcp(f"{stem}.out"):
        key, secret = zmq.curve_keypair()
        for socket in sockets.values():
            socket.curve_secretkey, socket.curve_server = secret, True
            socket.bind("tcp://127.0.0.1:*")
    else:
        for suffix, socket in sockets.items():
            socket.bind(f"ipc://{stem}.{suffix}")
    first, into, everything = (socket.getsockopt_string(zmq.LAST_ENDPOINT) for socket in sockets.values())
    found = Endpoints(first, into, key.decode(), everything)
    instance.files.write(f"{hub}.bus", msgspec.json.encode(found).decode())


def find(instance: Instance, hub: str) -> Endpoints | None:
    try:
        return msgspec.json.decode(instance.files.read(f"{hub}.bus"), type=Endpoints)
    except msgspec.DecodeError:
        return None


def connect(endpoints: Endpoints, publisher: Socket, subscriber: Socket) -> None:
    for socket, address in ((publisher, endpoints.listens), (subscriber, _fullest(endpoints))):
        if endpoints.curve_key:
            socket.curve_publickey, socket.curve_secretkey = zmq.curve_keypair()
            socket.curve_serverkey = endpoints.curve_key.encode()
        else:
            socket.curve_server = False  # switches CURVE off, should an earlier hub have asked for it
        socket.connect(address)


def disconnect(endpoints: Endpoints, publisher: Socket, subscriber: Socket) -> None:
    publisher.disconnect(endpoints.listens)
    subscriber.disconnect(_fullest(endpoints))


def _fullest(endpoints: Endpoints) -> str:
    """A hub of the first release, still running after an upgrade, has only the one."""
    return endpoints.publishes_all or endpoints.publishes


def _use_tcp(socket_path: str) -> bool:
    return (
        sys.platform == "win32"
        or os.environ.get("DRUDGE_BUS") == "tcp"
        or len(os.fsencode(socket_path)) > _LONGEST_SOCKET_PATH
    )
