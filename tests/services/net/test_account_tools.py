"""Errands one straight after another, on real sockets against a realm in a thread."""

import pytest

from common.errors import DrudgeError
from services.net import account_tools
from services.net.config import AccountConfig, NetConfig
from tests.services.net.running import running_net
from tests.services.net.test_process import HOST, port  # noqa: F401


def test_each_errand_leaves_the_account_free_for_the_next_login(home, port, caplog):  # noqa: F811
    caplog.set_level("INFO")
    assert account_tools.create_character(HOST, port, "gerd", "secret", "Gerda") == "Gerda"
    with pytest.raises(DrudgeError, match="name"):
        account_tools.create_character(HOST, port, "gerd", "secret", "G" * 40)
    assert account_tools.probe(HOST, port, timeout=15.0) is not None
    assert account_tools.list_characters(HOST, port, "gerd", "secret") == ["Gerd", "Gerda"]
    assert "gerd: choosing" in caplog.text
    assert "in use" not in caplog.text and "logged in twice" not in caplog.text


def test_an_errand_straight_after_a_stop_waits_for_the_account(home, port, caplog):  # noqa: F811
    caplog.set_level("INFO")
    with running_net(NetConfig("net", HOST, port, [AccountConfig("hild", "secret")])) as sim:
        sim.enter()
    assert account_tools.list_characters(HOST, port, "hild", "secret") == ["Hild"]
    assert "hild: in_world" in caplog.text and "in use" not in caplog.text
