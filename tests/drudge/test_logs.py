import logging

import pytest

from drudge.launch import logs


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
