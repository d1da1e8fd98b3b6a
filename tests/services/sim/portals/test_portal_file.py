import json
import multiprocessing

import pytest
from filelock import FileLock

from common.position import Position
from services.sim.portals import portal_file
from services.sim.portals.portal_file import PortalFile
from services.sim.portals.portal_map import Link, PortalMap

pytestmark = pytest.mark.per_platform

HERE, THERE = Position(0xA9B40019, 74.0, 14.0, 94.0), Position(0x01D90102, 20.0, -44.0, 0.0)
GATE = Link("Gate", HERE)
VERSION_1 = """{"version": 1, "links": [
  {"name": "Gate", "position": {"cell": 2847146009, "x": 74, "y": 14, "z": 94},
   "destination": {"cell": 30998786, "x": 20, "y": -44, "z": 0}},
  {"name": "lifestone", "character": "Alda", "destination": {"cell": 2847146009, "x": 74, "y": 14, "z": 94}}
]}"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "server.json"


def loaded(path):
    with PortalFile(path, portals := PortalMap()):
        return portals


def learn_many(path, prefix):
    with PortalFile(path, portals := PortalMap()) as file:
        for number in range(15):
            portals.learn(Link(f"{prefix} {number}", HERE), THERE)
            file.sync()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_first_version_is_read(path, encoding):
    path.write_text(VERSION_1, encoding=encoding)
    portals = loaded(path)
    assert portals.destination_of(GATE) == THERE
    assert [len(portals.links_for(name)) for name in ("Alda", "Berit")] == [2, 1]


def test_nothing_is_written_until_something_is_learned(tmp_path):
    loaded(tmp_path / "portals" / "server.json")
    assert list(tmp_path.iterdir()) == []


def test_running_sims_share_what_they_learn_and_forget(path):
    with PortalFile(path, first := PortalMap()) as one, PortalFile(path, second := PortalMap()) as other:
        first.learn(GATE, THERE)
        while first.unsaved:
            one.poll(0.0)
        other.sync()
        assert second.destination_of(GATE) == THERE
        second.forget(GATE)
        other.sync()
        first.learn(Link("Arch", HERE), THERE)
    assert [link.name for link in loaded(path).learned] == ["Arch"]


def test_processes_that_write_at_once_lose_nothing(path):
    spawn = multiprocessing.get_context("spawn")
    writers = [spawn.Process(target=learn_many, args=(path, prefix)) for prefix in "abc"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert len(loaded(path).learned) == 45


@pytest.mark.parametrize(
    "damaged",
    [
        b"",
        VERSION_1[:70].encode(),
        b"\xff\0" * 9,
        b"[]",
        b'{"x":' + b"[" * 100_000,
        b'{"version": 1, "links": [{"name": "Gate"}]}',
        VERSION_1.replace("30998786", "9" * 15).encode(),
    ],
    ids=range(7),
)
def test_a_damaged_file_is_set_aside_and_what_is_known_is_kept(path, caplog, damaged):
    with PortalFile(path, portals := PortalMap()) as file:
        portals.learn(GATE, THERE)
        file.sync()
        path.write_bytes(damaged)
    assert path.with_suffix(".damaged").read_bytes() == damaged
    assert loaded(path).destination_of(GATE) == THERE
    assert ["is damaged" in line for line in caplog.messages] == [True]


def test_a_later_version_is_left_alone(path, caplog):
    path.write_text(later := json.dumps({"version": 2, "links": "anything"}))
    with PortalFile(path, portals := PortalMap()):
        portals.learn(GATE, THERE)
    assert (path.read_text(), portals.destination_of(GATE)) == (later, THERE)
    assert ["a later release" in line for line in caplog.messages] == [True]


def test_what_cannot_be_saved_now_is_saved_later(path, caplog, monkeypatch):
    monkeypatch.setattr(portal_file, "_LOCK_SECONDS", 0)
    with PortalFile(path, portals := PortalMap()) as file, FileLock(path.with_suffix(".lock")):
        portals.learn(GATE, THERE)
        file.sync()
        assert not path.exists()
    assert loaded(path).destination_of(GATE) == THERE
    assert ["is not being saved" in line for line in caplog.messages] == [True]
