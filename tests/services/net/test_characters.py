import pytest

from common.messages.codec import encode
from common.messages.login import CharacterCreate, CharacterList, ListedCharacter
from services.net import characters
from services.net.errors import SessionError
from tests.reference import WIRE, json_lines

GONE, ALDA, STAFF = (
    ListedCharacter(1, "Gone", 99),
    ListedCharacter(2, "Alda"),
    ListedCharacter(3, "+Borin\x1b"),
)
LIST = CharacterList(characters=(GONE, ALDA, STAFF), account="testacct1", slots=3)


@pytest.mark.parametrize(
    ("name", "found"), [("", ALDA), ("ALDA ", ALDA), ("borin\x1b", STAFF), ("Gone", None)]
)
def test_find(name, found):
    assert characters.find(LIST, name) == found


def test_the_names_that_there_are_reach_no_terminal_raw():
    assert str(characters.missing(LIST, "Gone")).endswith(r"Choose one of: Alda, +Borin\x1b.")


def test_a_full_account():
    with pytest.raises(SessionError, match="slots are full"):
        characters.new_character(LIST, "Cara")


def test_a_new_character_is_the_one_that_ace_accepted():
    lines = json_lines(WIRE / "sessions/login_to_logoff.jsonl")
    accepted = next(bytes.fromhex(line["hex"]) for line in lines if line["opcode"] == CharacterCreate.opcode)
    ours = characters.new_character(CharacterList(account="testacct1"), "Alda Brightwater")
    assert encode(ours) == accepted[:-4]  # ACE does not read the last word
