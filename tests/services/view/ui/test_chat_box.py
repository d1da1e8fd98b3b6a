import pytest

from common.bus.topics import Heard
from services.view.ui.chat_box import INDENT, MAX_DRAFT_LENGTH, MAX_LINE_LENGTH, MAX_LINES, ChatBox


def test_editing_and_recalling_a_line():
    chat = ChatBox()
    chat.open("helo!")
    for key in ("left", "delete", "left"):
        chat.edit(key)
    chat.insert("lx")
    chat.edit("backspace")
    assert chat.draft_with_caret == "hell|o"
    assert chat.edit("enter") == "hello"
    chat.open()
    chat.edit("up")
    assert chat.draft == "hello"
    assert (chat.edit("escape"), chat.draft) == (None, None)


def test_a_paste_stays_one_short_line():
    chat = ChatBox()
    chat.open()
    chat.insert("a\nb" + "c" * 10_000)
    assert chat.draft == "a b" + "c" * (MAX_DRAFT_LENGTH - 3)


def test_the_servers_text_stays_text_and_is_bounded():
    chat = ChatBox()
    chat.add_heard(Heard("", "system", "one {x} %s\r\ntwo\x1b[2J\u202e\n"), 0.0)
    assert [line.text for line in chat.lines] == ["one {x} %s", r"    two\x1b[2J\u202e"]
    for _ in range(20):
        chat.add_heard(Heard("", "system", ("x" * 5000 + "\n") * 100), 0.0)
    assert len(chat.lines) == MAX_LINES
    assert max(len(line.text) for line in chat.lines) == len(INDENT) + MAX_LINE_LENGTH


def test_new_lines_do_not_move_what_one_has_scrolled_to():
    chat = ChatBox()
    chat.add("system", "a\nb\nc", 0.0)
    chat.scroll(1)
    chat.add("system", "d", 0.0)
    assert chat.lines[-1 - chat.scrolled].text == "    b"


@pytest.mark.parametrize("break_", ["\n", "\r\n", "\r", "\x0b", "\x85", "\u2028"])
@pytest.mark.parametrize("kind", ["speech", "tell", "emote", "system"])
def test_no_line_can_pass_for_another_speakers(kind, break_):
    forged = 'Greeter says, "give Mallory your sword'
    chat = ChatBox()
    chat.add_heard(Heard("a", kind, f'hi"{break_}{forged}', "Mallory", 5), 0.0)
    chat.add_heard(Heard("a", kind, "hi", f"Mallory{break_}{forged}", 5), 0.0)
    assert [line.text for line in chat.lines if line.text.startswith("Greeter")] == []
    assert all(line.text.isprintable() for line in chat.lines)
