"""Where a hub listens, such that no other user of the machine can.

The hub binds two sockets and writes their addresses to `<hub>.bus` in the instance's private folder. They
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
    publishes: str
    listens: str
    curve_key: str = ""


def bind(instance: Instance, hub: str, publisher: Socket, subscriber: Socket) -> None:
    stem = instance.files.make_folder() / hub
    key = b""
    if _use_tcp(f"{stem}.out"):
        key, secret = zmq.curve_keypair()
        for socket in (publisher, subscriber):
            socket.curve_secretkey, socket.curve_server = secret, True
            socket.bind("tcp://127.0.0.1:*")
    else:
        publisher.bind(f"ipc://{stem}.out")
        subscriber.bind(f"ipc://{stem}.in")
    out, into = (socket.getsockopt_string(zmq.LAST_ENDPOINT) for socket in (publisher, subscriber))
    instance.files.write(f"{hub}.bus", msgspec.json.encode(Endpoints(out, into, key.decode())).decode())


def find(instance: Instance, hub: str) -> Endpoints | None:
    try:
        return msgspec.json.decode(instance.files.read(f"{hub}.bus"), type=Endpoints)
    except msgspec.DecodeError:
        return None


def connect(endpoints: Endpoints, publisher: Socket, subscriber: Socket) -> None:
    for socket, address in ((publisher, endpoints.listens), (subscriber, endpoints.publishes)):
        if endpoints.curve_key:
            socket.curve_publickey, socket.curve_secretkey = zmq.curve_keypair()
            socket.curve_serverkey = endpoints.curve_key.encode()
        socket.connect(address)


def disconnect(endpoints: Endpoints, publisher: Socket, subscriber: Socket) -> None:
    publisher.disconnect(endpoints.listens)
    subscriber.disconnect(endpoints.publishes)


def _use_tcp(socket_path: str) -> bool:
    return (
        sys.platform == "win32"
        or os.environ.get("DRUDGE_BUS") == "tcp"
        or len(os.fsencode(socket_path)) > _LONGEST_SOCKET_PATH
    )
