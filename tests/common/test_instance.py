"""An instance's files and locks, while others are reading them."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from common import files, locks
from common.errors import DrudgeError
from common.instance import Instance
from tests.busy_files import briefly_open, open_unshared

pytestmark = pytest.mark.per_platform


@pytest.fixture
def instance(home):
    return Instance()


def test_a_file_is_replaced_and_removed_while_it_is_being_read(instance):
    instance.files.write("word", "old")
    with briefly_open(instance.folder / "word"):
        instance.files.write("word", "new")
    assert instance.files.read("word") == "new"
    with briefly_open(instance.folder / "word"):
        instance.files.remove("word")
    assert list(instance.folder.iterdir()) == []


def test_a_reader_never_misses_a_note_that_keeps_being_replaced(instance):
    done, seen = threading.Event(), set()

    def read():
        while not done.wait(0.001):
            seen.add(instance.files.read("word"))

    instance.files.write("word", "even")
    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(read)
        try:
            for number in range(300):
                instance.files.write("word", "odd" if number % 2 else "even")
        finally:
            done.set()
        reader.result()
    assert seen <= {"even", "odd"}


def test_a_registration_is_exclusive_and_ends_while_its_pid_is_being_read(instance):
    with instance.pids.register("sim"):
        assert instance.pids.running() == {"sim": os.getpid()}
        with pytest.raises(DrudgeError, match=f"already running .sim, pid {os.getpid()}"):
            instance.pids.register("sim").__enter__()
        reader = (instance.folder / "sim.pid").open()
    with reader:
        assert instance.pids.running() == {}


def test_views_that_start_together_get_different_names(instance):
    with (
        instance.pids.register_numbered("view") as first,
        locks.hold(instance.folder / "view-2.lock"),  # by one that has yet to write its id
        instance.pids.register_numbered("view") as third,
    ):
        assert (first, third) == ("view", "view-3")


def test_a_request_to_stop_does_not_reach_a_later_process_with_the_same_id(instance):
    instance.files.write("sim.pid", str(os.getpid()))  # as one that was asked, and then killed, leaves it
    with instance.pids.register("sim"):
        assert not instance.pids.asked_to_stop("sim")
        instance.pids.ask_to_stop("sim")
        assert instance.pids.asked_to_stop("sim")


def test_a_request_to_stop_needs_no_room_on_the_disk(instance, monkeypatch):
    with instance.pids.register("sim"):
        monkeypatch.setattr(
            files, "write_atomically", Mock(side_effect=OSError(28, "No space left on device"))
        )
        instance.pids.ask_to_stop("sim")
        assert instance.pids.asked_to_stop("sim")
    assert not instance.pids.asked_to_stop("sim")


def test_asking_after_an_instance_leaves_no_trace(instance, home):
    assert (instance.pids.get("sim"), instance.pids.running(), list(home.iterdir())) == (None, {}, [])


def test_a_home_in_quotes(home, monkeypatch):
    monkeypatch.setenv("DRUDGE_HOME", f'"{home}"')
    assert Instance("a").folder == home / "instances" / "a"


@pytest.mark.windows
def test_a_file_that_is_never_let_go_gets_a_message(instance, monkeypatch):
    monkeypatch.setattr(files, "BUSY_SECONDS", 0.05)
    instance.files.write("word", "old")
    with (
        open_unshared(instance.folder / "word"),
        pytest.raises(DrudgeError, match=r"word: .*Close any program"),
    ):
        instance.files.write("word", "new")
    assert [file.read_text() for file in instance.folder.iterdir()] == ["old"]


@pytest.mark.windows
@pytest.mark.parametrize("name", ["con", "NUL", "com1.bots", "second."])
def test_names_that_no_folder_can_have(name):
    with pytest.raises(DrudgeError, match="Choose another instance name"):
        Instance(name)
