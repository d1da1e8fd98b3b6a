"""Writes a session's datagrams to a pcap file that holds no password and survives a kill."""

import contextlib
import logging
import os
import socket
import struct
from pathlib import Path
from typing import BinaryIO, Final

from msgspec.structs import replace

from common.binary import Malformed
from common.errors import DrudgeError
from common.wire.packet import read_packet, write_packet
from services.net.capture.pcap import FILE_HEADER_SIZE, MAGIC_NUMBERS, read_frames

log = logging.getLogger(__name__)

_ETHERNET: Final = 1
_FILE_HEADER: Final = struct.pack("<IHH4I", 0xA1B2C3D4, 2, 4, 0, 0, 0xFFFF, _ETHERNET)
_RECORD: Final = struct.Struct("<4I")
_ETHERNET_HEADER: Final = bytes(12) + b"\x08\x00"
_IP: Final = struct.Struct(">BxH4xBBH4s4s")
_UDP: Final = struct.Struct(">3H2x")  # a checksum of 0 means none
_LOGIN_FLAG_BYTE: Final = 6


class Recorder:
    def __init__(self, path: Path, *, resume: bool = False) -> None:
        self._path = path
        self._pending = bytearray()
        self._file: BinaryIO | None = None
        try:
            self._file = _open(path, resume)
        except OSError as error:
            if not resume:
                raise DrudgeError(
                    f"Cannot record to {path}: {error.strerror}. Choose another file."
                ) from None
            log.error("Stopped recording to %s: %s.", path, error.strerror)  # the game is under way

    def write(self, time: float, source: tuple[str, int], target: tuple[str, int], datagram: bytes) -> None:
        datagram = _without_password(datagram)
        udp = _UDP.pack(source[1], target[1], _UDP.size + len(datagram)) + datagram
        frame = _ETHERNET_HEADER + _ip_header(source[0], target[0], len(udp)) + udp
        self._pending += _RECORD.pack(int(time), int(time % 1 * 1e6), len(frame), len(frame)) + frame

    def flush(self) -> None:
        """Hand what was written to the system. A full disk ends the recording, not the game."""
        try:
            if self._file and self._pending:
                self._file.write(self._pending)
                self._file.flush()
        except OSError as error:
            log.error("Stopped recording to %s: %s.", self._path, error.strerror)
            self._drop_file()
        self._pending.clear()

    def close(self) -> None:
        self.flush()
        self._drop_file()

    def _drop_file(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file = None


def _open(path: Path, resume: bool) -> BinaryIO:
    """The file, private to the user, and ending after its last whole record."""
    keep = 0
    if path.is_file():
        with path.open("rb") as old:
            start = old.read(FILE_HEADER_SIZE)
            if start and not start.startswith(MAGIC_NUMBERS):
                raise DrudgeError(
                    f"{path} exists and is not a capture, so it is left alone. Choose another file."
                )
            if resume and start == _FILE_HEADER:
                keep = old.tell()
                old.seek(4)
                with contextlib.suppress(Malformed):
                    for _ in read_frames(old, start[:4]):
                        keep = old.tell()
        os.truncate(path, keep)
    file = open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    if not keep:
        try:
            file.write(_FILE_HEADER)
            file.flush()
        except OSError:
            with contextlib.suppress(OSError):
                file.close()
            raise
    return file


def _without_password(datagram: bytes) -> bytes:
    if len(datagram) > _LOGIN_FLAG_BYTE and datagram[_LOGIN_FLAG_BYTE] & 1:
        with contextlib.suppress(Malformed):
            if (packet := read_packet(datagram)).login:
                return write_packet(replace(packet, login=replace(packet.login, password="")))
    return datagram


def _ip_header(source: str, target: str, payload_size: int) -> bytes:
    def header(checksum: int) -> bytes:
        addresses = socket.inet_aton(source), socket.inet_aton(target)
        return _IP.pack(0x45, _IP.size + payload_size, 64, socket.IPPROTO_UDP, checksum, *addresses)

    return header(-int.from_bytes(header(0), "big") % 0xFFFF)  # the ones' complement sum of its 16-bit words
