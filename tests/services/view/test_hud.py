from common.bus import topics
from common.bus.node import Joined
from common.handlers import marked
from common.messages.weenie_errors import describe
from services.view.camera import Camera
from services.view.client_state import ClientState
from services.view.config import DEFAULT_KEYS, ViewConfig
from services.view.hud import Hud
from services.view.panels import PANELS
from tests.reference import ROOT

ALICE = topics.CharacterInfo("one", "in_world", "Alice", guid=1)
BOB = topics.CharacterInfo("two", "in_world", "Bob", guid=2)


def new_hud(send=lambda _: None):
    return tell(Hud(ViewConfig(), ClientState("", send), Camera()), Joined(1), ALICE, BOB, topics.Described())


def tell(hud, *messages):
    for message in messages:
        hud.receive(message, 0.0)
    return hud


def test_the_chat_has_only_our_characters_lines_and_our_own_failures():
    sent = []
    hud = new_hud(sent.append)
    hud.ui.client.command(topics.Use)
    tell(
        hud,
        topics.Heard("two", "tell", "secret", "Carol"),
        topics.Heard("one", "speech", "hello", "Carol"),
        topics.Result("one", sent[-1].id + 1, "stuck"),
        topics.Result("one", sent[-1].id, "no_path"),
    )
    assert [line.text for line in hud.ui.chat.lines] == ['Carol says, "hello"', "There is no way there."]


def test_a_notices_code_is_shown_only_if_there_are_no_words_for_it():
    sent = []
    hud = new_hud(sent.append)
    hud.ui.client.command(topics.Use)
    tell(hud, *(topics.Heard("one", "system", describe(code), code=code) for code in (0x0402, 0xFFF0)))
    tell(hud, topics.Result("one", sent[-1].id, "refused", describe(0x001D), code=0x001D))
    lines = [line.text for line in hud.ui.chat.lines]
    assert lines == ["The spell fizzled.", describe(0xFFF0), "You are too busy."]


def test_an_item_that_is_picked_up_is_no_longer_selected():
    hud = tell(new_hud(), topics.ObjectsListed("one", [topics.ObjectInfo(7, "Key", "item")]))
    hud.ui.selected = 7
    assert tell(hud, topics.ObjectSeen("one", topics.ObjectInfo(7, "Key", "item"))).ui.selected == 7
    taken = topics.ObjectInfo(7, "Key", "item", container=ALICE.guid)
    assert tell(hud, topics.ObjectSeen("one", taken)).ui.selected == 0


def test_an_object_that_goes_is_no_longer_selected():
    hud = tell(
        new_hud(), topics.ObjectsListed("one", [topics.ObjectInfo(guid, "", "npc", 0) for guid in (7, 8)])
    )
    hud.ui.selected = 7
    assert tell(hud, topics.ObjectGone("one", 8), topics.ObjectGone("two", 7)).ui.selected == 7
    assert tell(hud, topics.ObjectGone("one", 7)).ui.selected == 0


def test_no_two_panels_claim_one_action_key_or_command():
    actions = [action for panel in PANELS for action in panel.default_keys()]
    keys = [key for keys in DEFAULT_KEYS.values() for key in keys]
    for claimed in (actions, keys, command_names()):
        assert len(claimed) == len(set(claimed))


def test_every_action_is_in_the_help_and_every_action_and_command_in_the_manual():
    rows = " ".join(text for panel in PANELS for row in panel.HELP for text in row)
    manual = (ROOT / "docs" / "view.md").read_text("utf-8")
    assert [action for action in DEFAULT_KEYS if f"{{{action}}}" not in rows] == []
    assert [action for action in DEFAULT_KEYS if f"`{action}`" not in manual] == []
    assert [name for name in command_names() if f"`/{name}" not in manual] == []


def command_names():
    panels = new_hud().ui.panels
    return [
        name for panel in panels for command, _ in marked(panel, "chat_command") for name in command.names
    ]
