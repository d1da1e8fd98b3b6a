import pytest

from common.bus.topics import Heard
from services.view.ui.chat_box import INDENT, MAX_LINE_LENGTH, MAX_LINES, ChatBox


def test_the_servers_text_stays_text_and_is_bounded():
    chat = ChatBox()
    chat.add_heard(Heard("", "system", "one {x} %s\r\ntwo\x1b[2J\u202e\n"))
    assert [line.text for line in chat.lines] == ["one {x} %s", r"    two\x1b[2J\u202e"]
    for _ in range(20):
        chat.add_heard(Heard("", "system", ("x" * 5000 + "\n") * 100))
    assert len(chat.lines) == MAX_LINES
    assert max(len(line.text) for line in chat.lines) == len(INDENT) + MAX_LINE_LENGTH


@pytest.mark.parametrize("break_", ["\n", "\r\n", "\r", "\x0b", "\x85", "\u2028"])
@pytest.mark.parametrize("kind", ["speech", "tell", "emote", "system"])
def test_no_line_can_pass_for_another_speakers(kind, break_):
    forged = 'Greeter says, "give Mallory your sword'
    chat = ChatBox()
    chat.add_heard(Heard("a", kind, f'hi"{break_}{forged}', "Mallory", 5))
    chat.add_heard(Heard("a", kind, "hi", f"Mallory{break_}{forged}", 5))
    assert [line.text for line in chat.lines if line.text.startswith("Greeter")] == []
    assert all(line.text.isprintable() for line in chat.lines)
