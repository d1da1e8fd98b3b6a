"""Net and the account tools on real sockets, against a realm in a thread."""

import functools
import queue
import socket
import subprocess
import sys
import threading
from contextlib import closing
from unittest.mock import Mock

import pytest

from common.errors import DrudgeError
from common.messages import chat, login
from common.messages.chat import Speech
from common.messages.codec import decode_client
from practice_realm.server import process as realm
from practice_realm.server.config import ServerConfig
from services.net import account_tools, process
from services.net.account import Datagram, Endpoint
from services.net.capture.reading import read_capture
from services.net.config import AccountConfig, NetConfig
from services.net.connection import Server
from services.net.sockets import Sockets
from tests.processes import eventually
from tests.reference import ROOT, WORLD
from tests.services.net.running import running_net

pytestmark = pytest.mark.per_platform

HOST = "127.0.0.1"


@pytest.fixture(scope="module")
def port():
    stop, ready = threading.Event(), queue.Queue()
    thread = threading.Thread(target=realm.run, args=(ServerConfig(dats=str(WORLD)), stop, ready.put))
    thread.start()
    try:
        yield ready.get(timeout=30)
    finally:
        stop.set()
        thread.join()


def test_a_recorded_visit_from_login_to_log_off(home, port, tmp_path, caplog):
    caplog.set_level("DEBUG")
    path = tmp_path / "visit.pcap"
    config = NetConfig("net", HOST, port, [AccountConfig("alda", "hunter2")], str(WORLD), str(path))
    with running_net(config) as sim:
        sim.enter()
        sim.act(chat.Talk("hello"))
        sim.until(lambda: sim.received(Speech))
    sent = [decode_client(message.data) for message in read_capture(path) if message.direction == "c2s"]
    assert [(file.type, file.file, file.count) for file in sent[0].files] == [(0, 1, 2072), (1, 2, 982)]
    assert (sent[-2].action, sent[-1]) == (chat.Talk("hello"), login.LogOff())
    assert "hunter2" not in f"{path.read_bytes()}{sim.news}{caplog.text}{config}"


NOBODY = "127.0.0.2"


@pytest.mark.parametrize(
    ("at_first", "later", "restarted"),
    [([NOBODY, HOST], [HOST, NOBODY], False), ([NOBODY], [HOST], False), ([], [HOST], True)],
    ids=["second address", "moved", "no name server at a restart"],
)
def test_the_server_is_found_at_another_address(home, port, monkeypatch, request, at_first, later, restarted):
    def getaddrinfo(*_):
        if not (addresses := at_first if threading.current_thread() is first_to_ask() else later):
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_DGRAM, 0, "", (address, 0)) for address in addresses]

    first_to_ask = functools.cache(threading.current_thread)  # net's own; later look-ups have other threads
    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    account = AccountConfig(request.node.callspec.id.split()[0], "secret")
    with running_net(NetConfig("net", "play.example.org", port, [account], restarted=restarted)) as sim:
        sim.enter(limit=60)
        sim.act(chat.Talk("hello"))
        sim.until(lambda: sim.received(Speech))
    assert sim.received(Speech)[0].text == "hello"


@pytest.mark.windows
def test_more_sockets_than_pythons_select_takes():
    """That is 512 in python.org's build, and 2,048 in conda-forge's."""
    endpoints = [Endpoint(f"bot{number}", 1) for number in range(2100)]
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind((HOST, 0))
        server.settimeout(30)
        net = Mock(server=Server(*server.getsockname()))
        with closing(Sockets(net)) as sockets:
            for endpoint in endpoints:
                sockets.send([Datagram(endpoint, net.server.port, b"hello")])
                server.sendto(*server.recvfrom(100))
            eventually(lambda: sockets.receive(1.0) or net.receive.call_count == len(endpoints), "the echoes")
    assert {call.args[0] for call in net.receive.call_args_list} == set(endpoints)


def test_run_raises_once_every_account_has_failed(home, port):
    config = NetConfig(
        "net", HOST, port, [AccountConfig("borin", "secret", "Nobody"), AccountConfig("cara", "")]
    )
    with pytest.raises(DrudgeError, match=r"borin: .*Choose one of: Borin.\ncara: A password"):
        process.run(config, threading.Event())


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (NetConfig("net", HOST, 9, []), "no account"),
        (NetConfig("net", HOST, 65535, [AccountConfig("a", "b")]), "cannot be the server's port"),
        (NetConfig("net", "a..b", 9, [AccountConfig("a", "b")]), "Cannot find an IPv4 address"),
        (
            NetConfig("net", HOST, 9, [AccountConfig("a", "b")], dats=str(ROOT / "tests")),
            "no client_portal.dat",
        ),
    ],
)
def test_bad_settings_are_refused_before_anything_is_sent(home, config, words):
    with pytest.raises(DrudgeError, match=words):
        process.run(config, threading.Event())


def test_listing_and_creating_characters(port):
    assert account_tools.list_characters(HOST, port, "dara", "secret") == ["Dara"]
    assert (
        account_tools.create_character(HOST, port, "egon", "secret", " Egon the Second ") == "Egon the Second"
    )
    with pytest.raises(DrudgeError, match="already has 'Fina'"):
        account_tools.create_character(HOST, port, "fina", "secret", "fina")
    with pytest.raises(DrudgeError, match="password"):
        account_tools.list_characters(HOST, port, "dara", "wrong")
    with pytest.raises(DrudgeError, match="needs a name"):
        account_tools.create_character(HOST, port, "dara", "secret", " ")


def test_the_probe(port):
    assert account_tools.probe(HOST, port, timeout=15.0) > 0.0
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as deaf:
        deaf.bind((HOST, 0))
        assert account_tools.probe(*deaf.getsockname(), timeout=0.03) is None


def test_net_imports_no_heavy_library():
    code = "import sys, services.net.process; print(*{'numpy', 'PIL', 'rich', 'vispy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == ""
