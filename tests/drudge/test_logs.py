import logging
from unittest.mock import Mock

import pytest

from common.errors import DrudgeError
from drudge.bots.loading import print_fault
from drudge.launch import logs

pytestmark = pytest.mark.per_platform


@pytest.fixture
def log(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    yield logging.getLogger("test")
    for handler in logging.root.handlers:
        handler.close()


def test_what_the_server_says_stays_text_in_the_terminal_and_the_log(log, tmp_path, capsys):
    logs.start(tmp_path / "sim.log")
    log.warning("%s", "Zoë\x1b[2J\x9b\u202e\nFORGED")
    for text in (capsys.readouterr().err, (tmp_path / "sim.log").read_text(encoding="utf-8")):
        assert text.endswith("Zoë\\x1b[2J\\x9b\\u202e\\nFORGED\n")


def test_logs_are_rotated(log, tmp_path):
    logs.start(tmp_path / "sim.log")
    for _ in range(50):
        log.info("x" * (logs.MAX_BYTES // 10))
    assert sorted(file.name for file in tmp_path.iterdir()) == ["sim.log", "sim.log.1", "sim.log.2"]


def test_logs_are_rotated_while_somebody_has_them_open(log, tmp_path, capsys):
    logs.start(tmp_path / "sim.log")
    (tmp_path / "sim.log.1").touch()
    with (tmp_path / "sim.log").open(), (tmp_path / "sim.log.1").open():
        for number in range(25):
            log.info("%s %d", "x" * (logs.MAX_BYTES // 10), number)
    texts = [(tmp_path / name).read_text() for name in ("sim.log.2", "sim.log.1", "sim.log")]
    assert [int(line.split()[-1]) for line in "".join(texts).splitlines()] == list(range(25))
    assert (max(map(len, texts)) <= logs.MAX_BYTES, capsys.readouterr().err) == (True, "")


def test_a_log_that_cannot_be_written(log, tmp_path):
    with pytest.raises(DrudgeError, match="Cannot write the log"):
        logs.start(tmp_path / "absent" / "sim.log")


def fault_that_quotes(line):
    try:
        try:
            raise ExceptionGroup(line, [KeyError(line), SyntaxError(line)])
        except ExceptionGroup as group:
            group.add_note(line)
            raise ValueError(line) from group
    except ValueError as error:
        return error


def test_an_exceptions_message_forges_no_line_and_a_bots_fault_is_in_the_log(log, tmp_path, capsys):
    logs.start(tmp_path / "bot.log")
    print_fault(fault_that_quotes("hello\nFORGED\r\u2028FORGED"), "Alda\nFORGED's bot failed:")
    for text in (capsys.readouterr().err, (tmp_path / "bot.log").read_text(encoding="utf-8")):
        assert text.endswith("ValueError: hello\\nFORGED\\r\\u2028FORGED\n")
        assert (text.count("bot failed"), "in fault_that_quotes" in text) == (1, True)
        assert not [line for line in text.splitlines() if line.lstrip(" |").startswith("FORGED")]


def test_a_full_disk_costs_one_warning(log, tmp_path, capsys, monkeypatch):
    logs.start(tmp_path / "sim.log")
    full = Mock(side_effect=OSError(28, "No space left on device"))
    monkeypatch.setattr(logging.root.handlers[1].stream, "write", full)
    for _ in range(3):
        log.info("a line")
    assert capsys.readouterr().err.splitlines() == [
        f"Cannot write the log {tmp_path / 'sim.log'}: No space left on device. Make room there."
    ]
