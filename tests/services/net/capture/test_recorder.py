import sys

import dpkt
import pytest

from common.errors import DrudgeError
from common.wire.packet import LoginRequest, Packet, read_packet, write_packet
from services.net.capture.recorder import Recorder

CLIENT, SERVER = ("192.168.1.20", 50_000), ("203.0.113.7", 9000)


def record(path, *datagrams, resume=False):
    """It is never closed, as after a kill."""
    recorder = Recorder(path, resume=resume)
    for datagram in datagrams:
        recorder.write(1_700_000_000.25, CLIENT, SERVER, datagram)
    recorder.flush()
    with path.open("rb") as file:
        frames = [(time, dpkt.ethernet.Ethernet(data).data) for time, data in dpkt.pcap.Reader(file)]
    recorder.close()
    return frames


def test_other_tools_can_read_it_and_the_password_is_gone(tmp_path):
    path = tmp_path / "a.pcap"
    ((time, ip),) = record(path, write_packet(Packet(login=LoginRequest("alda", "hunter2"))))
    assert (time, ip.dst, ip.data.sport, ip.data.dport) == (
        1_700_000_000.25,
        bytes([203, 0, 113, 7]),
        50_000,
        9000,
    )
    assert dpkt.in_cksum(path.read_bytes()[54:74]) == 0
    assert read_packet(ip.data.data).login == LoginRequest("alda", "")  # which also checks its checksum
    assert b"hunter2" not in path.read_bytes()
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0


def test_a_restarted_net_goes_on_after_the_last_whole_record(tmp_path):
    path = tmp_path / "a.pcap"
    record(path, b"one", b"two")
    path.write_bytes(path.read_bytes()[:-2])
    assert [ip.data.data for _, ip in record(path, b"three", resume=True)] == [b"one", b"three"]
    assert [ip.data.data for _, ip in record(path, b"anew")] == [b"anew"]


def test_a_file_that_is_no_capture_is_left_alone(tmp_path):
    path = tmp_path / "bot.py"
    path.write_text("async def main(bot): ...")
    with pytest.raises(DrudgeError, match="left alone"):
        Recorder(path)
    assert path.read_text() == "async def main(bot): ..."


def test_a_folder_that_is_not_there(tmp_path):
    with pytest.raises(DrudgeError, match="Cannot record"):
        Recorder(tmp_path / "nowhere" / "a.pcap")


def test_a_full_disk_ends_only_the_recording(tmp_path, monkeypatch, caplog):
    def full(data):
        raise OSError(28, "No space left on device")

    recorder = Recorder(tmp_path / "a.pcap")
    monkeypatch.setattr(recorder._file, "write", full)
    for _ in range(2):
        recorder.write(0.0, CLIENT, SERVER, b"data")
        recorder.flush()
    assert caplog.text.count("No space left") == 1
