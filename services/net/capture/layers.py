"""Strips the link and IP headers from a captured frame, to get at its UDP datagram."""

import struct
from typing import Final, NamedTuple

from common.binary import Malformed
from services.net.capture.pcap import CapturedFrame

Address = tuple[bytes, int]

_ETHERNET: Final = 1
_IP_STARTS_AT: Final = {
    0: 4,  # BSD and Npcap loopback
    _ETHERNET: 14,
    12: 0,  # raw IP, under its several numbers
    14: 0,
    101: 0,
    108: 4,  # OpenBSD loopback
    113: 16,  # Linux cooked
    228: 0,
    229: 0,
    276: 20,  # Linux cooked, version 2
}
_VLAN_TAGS: Final = (b"\x81\x00", b"\x88\xa8")
_IP_TYPES: Final = (b"\x08\x00", b"\x86\xdd")
_UDP: Final = 17
_UDP_HEADER: Final = struct.Struct(">3H2x")


class Udp(NamedTuple):
    source: Address
    target: Address
    payload: bytes


def udp_in(frame: CapturedFrame) -> Udp | None:
    """None for other traffic, and for pieces of datagrams: the game's are never split."""
    _, link_type, data = frame
    if link_type not in _IP_STARTS_AT:
        raise Malformed(f"its link type is {link_type}, not Ethernet, Linux cooked, loopback or raw IP")
    at = _IP_STARTS_AT[link_type]
    if link_type == _ETHERNET:
        while data[at - 2 : at] in _VLAN_TAGS:
            at += 4
        if data[at - 2 : at] not in _IP_TYPES:
            return None
    ip = data[at : at + 40]
    if len(ip) < 40:
        return None
    if ip[0] >> 4 == 4 and ip[9] == _UDP and not (ip[6] & 0x3F or ip[7]):
        source, target, at = ip[12:16], ip[16:20], at + 4 * (ip[0] & 0xF)
    elif ip[0] >> 4 == 6 and ip[6] == _UDP:
        source, target, at = ip[8:24], ip[24:40], at + 40
    else:
        return None
    if len(data) < at + _UDP_HEADER.size:
        return None
    source_port, target_port, size = _UDP_HEADER.unpack_from(data, at)
    return Udp((source, source_port), (target, target_port), data[at + _UDP_HEADER.size : at + size])
