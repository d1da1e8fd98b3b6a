"""Text files as editors save them."""

import string
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.text import decode_user_text
from tests.reference import ROOT

MARK = "\ufeff"
SAVED_AS = [
    ("utf-8", ""),
    ("utf-8", MARK),
    ("cp1252", ""),
    ("utf-16-le", ""),
    ("utf-16-le", MARK),
    ("utf-16-be", ""),
    ("utf-16-be", MARK),
]
SETTINGS = 'account = "Åsa"  # coding: cp1251\ndats = "C:\\Asheron’s Call"\n'


@pytest.mark.parametrize(("encoding", "mark"), SAVED_AS)
def test_short_and_long_texts_with_any_ending(encoding, mark):
    for text in ("", "a", "é", "pé", "£5", "5€", "Pässwort", "iGp#5£", SETTINGS, SETTINGS * 500):
        for saved, read in (("", ""), ("\r\n", "\n"), ("\r", "\n"), ("\r\n\x1a", "\n")):
            assert decode_user_text((mark + text + saved).encode(encoding)) == text + read


@given(st.text(string.ascii_letters + string.digits + string.punctuation), st.sampled_from("éÖßñ£€§’"))
def test_a_password_with_one_accent(plain, accent):
    password = plain[:3] + accent + plain[3:]
    for encoding, mark in SAVED_AS:
        assert decode_user_text(f"{mark}x{password}".encode(encoding)) == f"x{password}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_alphabets(encoding):
    for text in ("пароль", "密码", "pw😀"):
        assert decode_user_text(text.encode(encoding)) == text


def test_the_ctrl_z_byte_that_copy_adds_to_utf_16():
    assert decode_user_text("pé\r\n".encode("utf-16") + b"\x1a") == "pé\n"


def test_a_comment_in_another_code_page_spoils_nothing_else():
    assert decode_user_text('a = "é"\n# '.encode("cp1252") + "ť".encode("cp1250")).startswith('a = "é"\n# ')


@given(st.binary())
def test_any_bytes_give_text(data):
    assert "\r" not in decode_user_text(data)


def test_net_and_sim_start_without_the_library():
    code = (
        "import sys, services.net.process, services.sim.process; print('charset_normalizer' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "False\n"
