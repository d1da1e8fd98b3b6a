"""Whatever the server says to the player becomes a line of chat."""

import asyncio

import pytest
from msgspec.structs import replace

import drudge
from common import motion_commands
from common.bus.topics import Heard, Received
from common.messages import chat, combat, items, questions, use, weenie_errors
from common.messages.codec import GameEvent, decode_client, decode_server, encode
from common.messages.layout import ServerEvent
from practice_realm.server.world.objects import pose
from tests.game import Game
from tests.reference import GAMEPLAY, json_lines, vectors
from tests.services.sim.rig import ME, Rig

pytestmark = pytest.mark.usefixtures("home")


def line_for(message):
    rig = Rig()
    rig.sim.from_net(
        Received("a", [encode(GameEvent(ME, 1, message) if isinstance(message, ServerEvent) else message)])
    )
    return next((each for each in rig.sim.tick() if isinstance(each, Heard)), None)


def said_by_ace(name):
    lines = json_lines(GAMEPLAY / "sessions" / f"{name}.jsonl")
    messages = (decode_server(bytes.fromhex(line["hex"])) for line in lines if line["dir"] == "s2c")
    return [getattr(message, "event", message) for message in messages if message]


@pytest.mark.parametrize(
    ("file", "names"),
    [
        (
            "combat_messages",
            ("attack_done", "attacker", "defender", "evasion", "victim", "killer", "player_killed"),
        ),
        ("social_messages", ("character_confirmation",)),
        ("inventory_messages", ("inventory_server_save_failed",)),
        ("client_actions", ("confirmation_response",)),
    ],
)
def test_aces_vectors_are_read_and_written_back(file, names):
    cases = [case for case in vectors(file, GAMEPLAY) if case["name"].startswith(names)]
    assert len(cases) >= 2 * len(names)
    for case in cases:
        message = (decode_client if file == "client_actions" else decode_server)(bytes.fromhex(case["hex"]))
        assert encode(message).hex() == case["hex"]
        body = getattr(message, "event", None) or getattr(message, "action", message)
        for field in case["fields"].keys() & {"text", "error", "damage", "context", "victim"}:
            assert getattr(body, field) == case["fields"][field]


def test_aces_recorded_death_is_told_once():
    messages = said_by_ace("death_victim")
    notice = next(each for each in messages if isinstance(each, combat.VictimNotice))
    public = next(each for each in messages if isinstance(each, combat.PlayerKilled))
    assert line_for(notice) == Heard("a", "system", notice.text, combat=True)
    assert line_for(replace(public, victim=ME)) is None
    assert line_for(replace(public, victim=5, killer=6)) == Heard("a", "system", public.text, combat=True)


@pytest.mark.parametrize(
    ("message", "text"),
    [
        (weenie_errors.WeenieError(0x055D), "Leave the Training Academy first. (0x055D)"),
        (use.UseDone(0x001D), "You are too busy. (0x001D)"),
        (items.InventoryRefused(1, 0x002A), "You are carrying too much. (0x002A)"),
        (combat.AttackDone(0x03F8), "You have no ammunition left. (0x03F8)"),
        (weenie_errors.WeenieErrorWithText(0x04FF, "{0} Al"), "{0} Al needs no healing. (0x04FF)"),
        (weenie_errors.WeenieErrorWithText(0x001D, "Really."), "You are too busy. Really. (0x001D)"),
        (weenie_errors.WeenieError(0x046A), "Someone has no use for that. (0x046A)"),
        (
            weenie_errors.WeenieError(0x7777),
            "The server sent a notice that Drudge has no words for. (0x7777)",
        ),
        (
            combat.Wounded("Wasp", 2, 0.1, 3, critical=1),
            "Wasp hits you for 3 piercing damage, a critical hit.",
        ),
    ],
)
def test_the_words(message, text):
    assert line_for(message).text == text


def test_a_pop_up_is_a_system_line_that_is_marked_as_one():
    assert line_for(chat.PopUp("Rules: no bots.")) == Heard("a", "system", "Rules: no bots.", popup=True)


def test_every_error_in_aces_recordings_has_words():
    messages = said_by_ace("death_victim") + said_by_ace("give_giver")
    codes = {each.error for each in messages if hasattr(each, "error")} - weenie_errors.NO_NEWS
    assert len(codes) >= 3
    assert [code for code in codes if "no words" in weenie_errors.describe(code)] == []


def test_dying_ends_a_walk_and_says_so():
    game = Game(populated=False)

    async def script(bot):
        walk = asyncio.create_task(bot.goto(bot.position.offset(north=30), run=False))
        notice = bot.wait_for(drudge.Chat, lambda line: "wasp" in line.text, timeout=5)
        await asyncio.sleep(1)
        game.realm.player("Alda").send_event(combat.VictimNotice("A wasp stings you to death!"))
        game.realm.player("Alda").broadcast_motion(pose(motion_commands.DEAD))
        with pytest.raises(drudge.OverriddenError, match="has died"):
            await walk
        await notice
        with pytest.raises(drudge.OverriddenError, match="has died"):
            await bot.move(1, forward=1)
        await bot.say("Speech still works.")

    game.play(script)


def ask(game, kind, context=1, text="Trade your shard?"):
    game.realm.player("Alda").send_event(questions.ConfirmationRequest(kind, context, text))


@pytest.mark.parametrize("yes", [True, False])
def test_a_question_is_shown_and_answered_once(yes):
    game = Game(populated=False)

    async def script(bot):
        asked = bot.wait_for(drudge.Question, timeout=5)
        shown = bot.wait_for(drudge.Chat, lambda line: "shard" in line.text, timeout=5)
        ask(game, 7, 9)
        question = await asked
        assert question.text == (await shown).text == "Trade your shard?"
        await question.answer(yes)
        with pytest.raises(drudge.RefusedError, match="already"):
            await question.answer(True)
        game.realm.player("Alda").send_event(questions.ConfirmationDone(7, 9))  # it crossed our answer
        await asyncio.sleep(1)

    game.play(script)
    assert game.actions(questions.ConfirmationResponse) == [questions.ConfirmationResponse(7, 9, yes)]


@pytest.mark.parametrize(("kind", "answered"), [(7, True), (5, True), (1, False), (4, False)])
def test_a_question_that_lapses_is_answered_no_unless_ace_closes_it_itself(kind, answered):
    game = Game(populated=False)

    async def script(bot):
        asked = bot.wait_for(drudge.Question, timeout=5)
        ask(game, kind)
        question = await asked
        game.realm.player("Alda").send_event(questions.ConfirmationDone(kind, 1))
        await asyncio.sleep(1)
        with pytest.raises(drudge.RefusedError, match="lapsed"):
            await question.answer(True)

    game.play(script)
    assert (
        game.actions(questions.ConfirmationResponse)
        == [questions.ConfirmationResponse(kind, 1, 0)] * answered
    )


def test_a_question_from_before_a_new_login_cannot_answer_a_new_one():
    game = Game(populated=False)

    async def script(bot):
        asked = bot.events(drudge.Question)
        ask(game, 4, text="Berit")
        old = await anext(asked)
        assert old.text == "Berit invites you to a fellowship. Do you join?"
        game.restart_net()
        await bot.wait_for(drudge.Reconnected)
        ask(game, 4, text="Mallory")
        await anext(asked)
        with pytest.raises(drudge.RefusedError):
            await old.answer(True)

    game.play(script)
    assert game.actions(questions.ConfirmationResponse) == []
