import stat
import time

import pytest
import zmq

from common.bus import endpoints, frames
from common.bus.node import HIGH_WATER_MARK, Bus, Joined, Left
from common.bus.topics import Heard, OpenQuestions, Say, Snapshot
from common.instance import Instance


@pytest.fixture(params=["ipc", "tcp"])
def instance(request, home, monkeypatch):
    monkeypatch.setenv("DRUDGE_BUS", request.param)
    return Instance()


def pump(hub, client, until):
    at_hub, at_client = [], []
    deadline = time.perf_counter() + 30
    while not until(at_hub, at_client):
        assert time.perf_counter() < deadline
        hub.wait(0.05, client)
        at_hub += hub.receive(time.perf_counter())
        at_client += client.receive(time.perf_counter())
    return at_hub, at_client


def meet(hub, client):
    return pump(hub, client, lambda *sides: all(Joined in map(type, side) for side in sides))


def test_a_burst_of_ten_times_the_high_water_mark_is_neither_lost_nor_doubled(instance):
    with Bus.join(instance, "sim") as client, Bus.serve(instance, "sim") as hub:
        meet(hub, client)
        burst = [Heard("a", "system", f"{number:1000}") for number in range(10 * HIGH_WATER_MARK)]
        for message in burst:
            hub.send(message)
        _, heard = pump(hub, client, lambda _, heard: burst[-1] in heard[-3:])
        assert [message for message in heard if isinstance(message, Heard)] == burst


def test_a_client_of_the_first_release_hears_no_later_topic(instance, monkeypatch):
    sent = [Heard("a", "system", "one"), OpenQuestions("a"), Heard("a", "system", "two")]
    with (
        Bus.serve(instance, "sim") as hub,
        Bus.join(instance, "sim") as new,
        Bus.join(instance, "sim") as old,
    ):
        meet(hub, new)
        monkeypatch.setattr(endpoints, "_fullest", lambda found: found.publishes)
        meet(hub, old)
        for message in sent:
            hub.send(message)
        assert pump(hub, new, lambda _, heard: sent[-1] in heard)[1] == sent
        assert pump(hub, old, lambda _, heard: sent[-1] in heard)[1] == [sent[0], sent[2]]
        old.send(Say("hi", account="a"))
        assert pump(hub, old, lambda said, _: said)[0] == [Say("hi", account="a")]


def test_a_client_finds_the_restarted_hub(instance):
    with Bus.join(instance, "sim") as client:
        with Bus.serve(instance, "sim") as hub:
            meet(hub, client)
        with Bus.serve(instance, "sim") as hub:
            _, heard = meet(hub, client)
            assert [type(message) for message in heard] == [Left, Joined]
            client.send(Say("hi", account="a"))
            assert pump(hub, client, lambda said, _: said)[0] == [Say("hi", account="a")]


@pytest.mark.posix
def test_the_endpoints_and_keys_are_in_a_folder_that_only_the_user_can_enter(instance):
    instance.folder.mkdir(parents=True, mode=0o755)
    with Bus.serve(instance, "sim"):
        found = endpoints.find(instance, "sim")
        assert stat.S_IMODE(instance.folder.stat().st_mode) == 0o700
        for address in (found.publishes, found.publishes_all, found.listens):
            assert address.startswith("tcp://127.0.0.1:" if found.curve_key else f"ipc://{instance.folder}/")


@pytest.mark.parametrize("key", ["", zmq.curve_keypair()[0].decode()], ids=["no key", "wrong key"])
def test_without_the_key_tcp_neither_tells_nor_obeys(home, monkeypatch, key):
    monkeypatch.setenv("DRUDGE_BUS", "tcp")
    instance, context = Instance(), zmq.Context()
    with Bus.serve(instance, "sim") as hub, Bus.join(instance, "sim") as client:
        found = endpoints.find(instance, "sim")
        mouth, ear = context.socket(zmq.PUB), context.socket(zmq.SUB)
        ear.subscribe(b"")
        endpoints.connect(endpoints.Endpoints(found.publishes, found.listens, key), mouth, ear)
        ear.connect(found.publishes_all)
        _, (joined,) = meet(hub, client)
        for _ in range(20):  # each a whole round trip of the rightful client
            mouth.send(frames.pack(Say("stranger", account="a"), sender=7, hub=joined.peer, number=1))
            hub.send(Heard("a", "system", "secret"))
            client.send(Say("owner", account="a"))
            said, _ = pump(hub, client, lambda said, heard: said and heard)
            assert said == [Say("owner", account="a")]
        assert not ear.poll(0)
    context.destroy(linger=0)


def test_a_client_that_first_found_the_tcp_endpoints_of_an_earlier_run(home, monkeypatch):
    monkeypatch.setenv("DRUDGE_BUS", "tcp")
    Bus.serve(instance := Instance(), "sim").close()
    monkeypatch.delenv("DRUDGE_BUS")
    with Bus.join(instance, "sim") as client:
        client.receive(time.perf_counter())
        with Bus.serve(instance, "sim") as hub:
            meet(hub, client)
            assert hub.has_peers and client.has_peers


def test_what_waits_for_a_frozen_reader_is_bounded(instance, monkeypatch):
    with Bus.join(instance, "sim") as client, Bus.serve(instance, "sim") as hub:
        meet(hub, client)
        for tick in range(20 * HIGH_WATER_MARK):
            hub.send(Snapshot(tick, bytes(20_000)))
        opened = []
        monkeypatch.setattr(
            frames, "read_body", lambda *parts, read=frames.read_body: opened.append(1) or read(*parts)
        )
        hub.send(last := Heard("a", "system", "last"))
        pump(hub, client, lambda _, heard: last in heard)
        assert 0 < len(opened) < 4 * HIGH_WATER_MARK
