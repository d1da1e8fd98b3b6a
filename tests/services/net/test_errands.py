"""Errands one straight after another, on real sockets against a realm in a thread."""

import pytest

from common.errors import DrudgeError
from services.net import errands
from tests.services.net.test_process import HOST, port  # noqa: F401


def test_each_errand_leaves_the_account_free_for_the_next_login(home, port, caplog):  # noqa: F811
    caplog.set_level("INFO")
    assert errands.create_character(HOST, port, "gerd", "secret", "Gerda") == "Gerda"
    with pytest.raises(DrudgeError, match="name"):
        errands.create_character(HOST, port, "gerd", "secret", "G" * 40)
    assert errands.probe(HOST, port, timeout=15.0) is not None
    assert errands.list_characters(HOST, port, "gerd", "secret") == ["Gerd", "Gerda"]
    assert "gerd: choosing" in caplog.text
    assert "in use" not in caplog.text and "logged in twice" not in caplog.text
