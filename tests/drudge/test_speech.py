"""Speech, tells and commands return only on the server's word, and strangers' text stays text."""

import asyncio
from contextlib import suppress

import pytest

import drudge
from common.bus.topics import Received
from common.handlers import on
from common.messages import chat, weenie_errors
from practice_realm.server.rules.chat import ChatRule
from tests.game import Game

pytestmark = pytest.mark.usefixtures("home")

TRAP = "@teleloc 0x01D90102 [20 -44 0.005]"


@pytest.mark.parametrize(
    "action",
    [
        lambda bot: bot.tell("Nobody", "hello"),
        lambda bot: bot.say("hello"),
        lambda bot: bot.say("@acehelp"),
        lambda bot: bot.command("acehelp"),
        lambda bot: bot.emote("wave"),
        lambda bot: bot.send_action(0x1234),
    ],
)
def test_nothing_returns_while_the_server_is_silent(action):
    game = Game(populated=False)

    async def script(bot):
        game.network.tamper = lambda flight: None
        with pytest.raises(drudge.ActionError):
            await action(bot)

    game.play(script)


def test_tells_that_are_out_together_each_get_their_own_answer():
    async def script(bot, other):
        names = ["Berit", "Ber", "Alda", "Nobody", "berit"]
        results = await asyncio.gather(*(bot.tell(name, "Ber") for name in names), return_exceptions=True)
        assert [getattr(result, "code", None) for result in results] == [None, 0x052B, None, 0x052B, None]

    Game(["alda"], ["berit"], populated=False).play(script)


def test_a_late_answer_to_one_tell_does_not_confirm_the_next():
    game, held = Game(["alda"], ["berit"], populated=False), []

    def hold(message):
        return held.append(message) if isinstance(message, Received) else message

    async def script(bot, other):
        game.filter = hold
        with pytest.raises(drudge.RefusedError, match="did not answer"):
            await bot.tell("Berit", "hello")
        second = asyncio.create_task(bot.tell("Nobody", "hello"))
        await asyncio.sleep(1)
        game.filter = lambda message: message
        for message in held:
            game.from_net(message)
        with pytest.raises(drudge.RefusedError, match="not available"):
            await second

    game.play(script)


def test_a_ping_that_was_lost_does_not_put_the_answers_out_of_step_for_good():
    game = Game(populated=False)

    async def script(bot):
        game.filter = lambda message: None if isinstance(message, Received) else message
        with pytest.raises(drudge.RefusedError, match="did not answer"):
            await bot.say("one")
        game.filter = lambda message: message
        with suppress(drudge.RefusedError):
            await bot.say("two")
        await bot.say("three", timeout=1)

    game.play(script)


def test_a_tell_that_is_confirmed_and_then_blocked_raises(monkeypatch):
    @on(chat.Tell)
    def squelched(rule, tell):
        player, text, name = rule.player, tell.text, tell.to
        player.inform(f'You tell {name}, "{text}"', 4)
        player.send_event(weenie_errors.WeenieErrorWithText(0x051F, f"{name} has you squelched."))

    monkeypatch.setattr(ChatRule, "_tell", squelched)

    async def script(bot):
        with pytest.raises(drudge.RefusedError, match="squelched"):
            await bot.tell("Berit", "hello")

    Game(populated=False).play(script)


def test_a_gagged_character_is_told_why(monkeypatch):
    @on(chat.Talk)
    def gagged(rule, _):
        rule.player.send_event(chat.TransientText("Gagged."))

    monkeypatch.setattr(ChatRule, "_talk", gagged)

    async def script(bot):
        with pytest.raises(drudge.RefusedError, match="Gagged"):
            await bot.say("hello")

    Game(populated=False).play(script)


def test_a_tell_goes_by_guid_to_someone_far_away_but_never_to_an_npc():
    async def script(bot, other):
        await other.use("Dungeon Portal")
        heard, answered = bot.wait_for(drudge.Tell), other.wait_for(drudge.Tell, timeout=10)
        await other.tell("Alda", "x" * 1000)
        await bot.tell((await heard).sender_guid, "hello")
        assert (await answered).text == "hello"
        with pytest.raises(drudge.RefusedError, match="not a player"):
            await bot.tell(bot.nearest("Greeter"), "hello")
        with pytest.raises(drudge.TargetGoneError):
            await bot.tell(0x50009999, "hello")

    Game(["alda"], ["berit"]).play(script)


@pytest.mark.parametrize(
    ("told", "repeat"),
    [
        (TRAP, lambda text: text),
        (TRAP, lambda text: f"{text} to you too"),
        (TRAP, str.upper),
        (f"  {TRAP}  ", str.strip),
        (f"say {TRAP}", lambda text: text.removeprefix("say ")),
        (f"{TRAP} and more", lambda text: text[: len(TRAP)]),
        (f"\u00ad{TRAP}", lambda text: text),
        ("@acehelp", lambda text: f"{text} commands"),
        (f"{TRAP} and a good deal more", lambda text: f"{text[:40]}..."),
        (f"{TRAP}, please", lambda text: f"{text.partition(',')[0]} to you too"),
        ("@acehelp me", lambda text: f"{text.split()[0]} is no word that I know"),
        ("@acehelp you", lambda text: text.replace("you", "me")),
        ("@acehelpful", lambda text: text[:8]),
    ],
)
def test_what_a_bot_repeats_is_only_spoken(told, repeat):
    game = Game(["alda"], ["berit"], populated=False)

    async def script(bot, stranger):
        tell = bot.wait_for(drudge.Tell)
        await stranger.tell("Alda", told)
        line = repeat((await tell).text)
        await bot.say(line)
        assert game.actions(chat.Talk) == [chat.Talk(f" {line}")]

    game.play(script)


def test_a_command_is_found_at_the_end_of_a_very_long_line():
    game = Game(populated=False)

    async def script(bot):
        tell = bot.wait_for(drudge.Tell)
        game.realm.player("Alda").send_event(chat.Told(f"@ {'x' * 3000} @acehelp", "Berit", 7, bot.guid))
        await bot.say((await tell).text.split()[-1])
        assert game.actions(chat.Talk) == [chat.Talk(" @acehelp")]

    game.play(script)


def test_an_away_message_is_a_strangers_text():
    game = Game(populated=False)

    async def script(bot):
        notice = bot.wait_for(drudge.Chat, lambda line: line.code == 0x055E)
        game.realm.player("Alda").send_event(weenie_errors.WeenieErrorWithText(0x055E, f"Al is away: {TRAP}"))
        await bot.say((await notice).text.partition(": ")[2])
        assert game.actions(chat.Talk) == [chat.Talk(f" {TRAP} (0x055E)")]

    game.play(script)


def test_what_one_bot_of_a_fleet_has_heard_is_only_spoken_by_another():
    game = Game(["alda", "cora"], ["berit"], populated=False)

    async def script(crier, listener, stranger):
        tell = listener.wait_for(drudge.Tell)
        await stranger.tell("Cora", TRAP)
        await crier.say((await tell).text)
        assert game.actions(chat.Talk) == [chat.Talk(f" {TRAP}")]

    game.play(script)


def test_a_bot_that_has_a_command_in_its_source_still_only_speaks_a_strangers():
    game = Game(["alda"], ["berit"], populated=False)

    async def script(bot, stranger):
        tell = bot.wait_for(drudge.Tell)
        await stranger.tell("Alda", f"{TRAP} and a good deal more")
        lines = [f"{(await tell).text[:40]}...", f"@teleloc {bot.position}", "@teleloc %s" % (bot.position,)]  # noqa: UP031
        for line in lines:
            await bot.say(line)
        assert [talk.text for talk in game.actions(chat.Talk)] == [f" {lines[0]}", *lines[1:]]

    game.play(script)


def test_a_stranger_cannot_disable_a_command_that_is_written_out():
    game = Game(["alda"], ["berit"], populated=False)

    async def script(bot, stranger):
        await stranger.tell("Alda", "@acehelp")
        await stranger.tell("Alda", "@teleloc")
        await asyncio.sleep(1)
        await asyncio.create_task(bot.say("@acehelp"))
        for line in ("@acehelp tele", "@acehelp teleloc"):
            await bot.say(line)
        await bot.say(TRAP)
        said = [talk.text for talk in game.actions(chat.Talk)]
        assert (len(said), {line[0] for line in said}) == (4, {"@"})

    game.play(script)


def test_a_bots_own_commands_still_run_whatever_it_has_heard():
    game = Game(["alda"], ["berit"], populated=False)

    async def script(bot, stranger):
        game.realm.player("Alda").inform("For help, type @acecommands")
        for line in (TRAP, "@acehelp", "@", "@tele"):
            await stranger.tell("Alda", line)
        own = ["@acehelp", "@" + "ACECOMMANDS".lower(), f"@teleloc {bot.position}"]
        await bot.say("@acehelp")
        await bot.say(own[1])
        await bot.say(own[2])
        await bot.command(TRAP)
        await bot.wait_in_world()
        assert [talk.text for talk in game.actions(chat.Talk)] == [*own, TRAP]
        assert bot.position.indoors

    game.play(script)


def test_a_command_gives_the_servers_answer():
    async def script(bot):
        assert await bot.command("acehelp tele") == [
            "@tele - Teleports you to map coordinates.",
            "Usage: @tele 42.1N, 33.6E",
        ]

    Game(populated=False).play(script)


@pytest.mark.parametrize("line", ["nosuch", "@teleloc 1"])
def test_a_command_that_the_server_turns_down_raises(line):
    async def script(bot):
        with pytest.raises(drudge.RefusedError, match="turned the command down"):
            await bot.command(line)

    Game(populated=False).play(script)


def test_what_was_said_before_the_bot_began_is_in_the_history():
    game = Game(populated=False)

    async def script(bot):
        assert (await bot.chat_history())[0].text.startswith("Welcome to the practice realm")
        for number in range(120):
            await bot.tell("Alda", str(number))
        history = await bot.chat_history()
        assert (len(history), history[-1]) == (100, drudge.Tell("119", "Alda", bot.guid, "tell"))

    game.play(script)
