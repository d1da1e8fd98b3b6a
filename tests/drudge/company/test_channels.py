"""Talking on channels, and its pacing. The scenes run on the realm and on ACE."""

import asyncio

import pytest

import drudge
from common.bus import topics
from common.messages import weenie_errors
from common.messages.channels import ChannelId, ChannelSpeech, RoomReceipt, RoomSpeech, TurbineChat
from common.messages.chat import TransientText
from common.messages.codec import GameEvent, code_at, encode
from common.messages.layout import ServerEvent
from tests.drudge.company.players import team_up
from tests.game import PERSON, Game
from tests.services.sim.rig import ME, NEIGHBOUR, Rig, creation

pytestmark = pytest.mark.usefixtures("home")


def from_server(message):
    return encode(GameEvent(ME, 1, message) if isinstance(message, ServerEvent) else message)


def test_an_emote_is_seen_nearby_and_is_never_a_command(stage):
    @stage
    async def scene(alda, berit):
        seen = berit.wait_for(drudge.Chat, lambda it: it.sender == alda.name, timeout=20)
        await alda.say("@acehelp grins", emote=True)
        assert await seen == drudge.Chat("@acehelp grins", alda.name, alda.guid, "emote")
        with pytest.raises(ValueError, match="Leave the channel out"):
            await alda.say("grins", "General", emote=True)


def test_each_channel_is_heard_by_both(stage):
    @stage
    async def scene(alda, berit):
        await team_up(alda, berit)
        await berit.set_option("hear_roleplay", True)
        for channel, text in [
            ("fellowship", "@acehelp café"),
            ("General", "@acehelp Ω 日本 🙂"),
            ("Trade", "x" * 255),
            ("LFG", "y" * 128),
            ("Roleplay", "Well met"),
        ]:
            heard = [
                bot.wait_for(drudge.Chat, lambda it: it.sender == alda.name, timeout=20)
                for bot in (alda, berit)
            ]
            await alda.say(text, channel=channel.swapcase())
            for line in heard:
                assert await line == drudge.Chat(text, alda.name, alda.guid, "speech", channel=channel)
        assert alda.options["hear_roleplay"]

        await berit.set_option("hear_trade", False)
        line = berit.wait_for(drudge.Chat, lambda it: it.sender == alda.name, timeout=20)
        await alda.say("unheard", "Trade")
        await alda.say("aloud")
        assert await line == drudge.Chat("aloud", alda.name, alda.guid, "speech", channel=None)
        with pytest.raises(drudge.RefusedError) as refusal:
            await alda.say("anyone?", "allegiance")
        assert refusal.value.code == weenie_errors.NO_ALLEGIANCE


@pytest.mark.parametrize(
    ("text", "channel", "error", "words"),
    [
        ("hi", "Gossip", ValueError, "Choose from: fellowship, allegiance, General, Trade, LFG, Roleplay"),
        ("hi", "", ValueError, "no channel ''"),
        ("hi", 2, TypeError, "channel must be text"),
        (" ", "General", drudge.RefusedError, "not 0"),
        ("x" * 256, "General", drudge.RefusedError, "up to 255 characters, not 256"),
        ("🙂" * 128, "Trade", drudge.RefusedError, "not 256"),
    ],
    ids=["unknown", "empty", "number", "blank", "long", "wide"],
)
def test_mistakes_are_explained(text, channel, error, words):
    async def script(bot):
        with pytest.raises(error, match=words):
            await bot.say(text, channel)

    Game(populated=False).play(script)


OWN_LINE = TurbineChat(RoomSpeech(2, "Alda", "hi", 0, 2))
RECEIPT = TurbineChat(RoomReceipt(1))


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ([], "did not pass"),
        ([RECEIPT], "did not pass"),
        ([TurbineChat(RoomSpeech(2, "Mallory", "hi", ME, 2)), RECEIPT], "did not pass"),
        ([TransientText("You have been gagged.")], "gagged"),
        ([OWN_LINE, TransientText("General is currently disabled."), RECEIPT], "disabled"),
    ],
)
def test_only_the_line_heard_back_is_evidence(answers, words):
    game = Game(populated=False)

    def answer_instead(news):
        if not isinstance(news, topics.Received):
            return news
        kept = [data for data in news.messages if code_at(data) != TurbineChat.opcode]
        return topics.Received("alda", [*map(from_server, answers), *kept] if kept != news.messages else kept)

    async def script(bot):
        game.filter = answer_instead
        with pytest.raises(drudge.RefusedError, match=words):
            await bot.say("hi", "General")

    game.play(script)


@pytest.mark.parametrize(
    ("message", "heard"),
    [
        (TurbineChat(RoomSpeech(2, "Mallory", "x", ME, 2)), ("speech", "Mallory", 0, "General")),
        (TurbineChat(RoomSpeech(3, "Berit", "x", ME, 1)), ("speech", "Berit", NEIGHBOUR, "Trade")),
        (TurbineChat(RoomSpeech(2, "Thing", "x", 0, 2)), ("speech", "Thing", 0, "General")),
        (
            TurbineChat(RoomSpeech(0x80000123, "Berit", "x", 0, 1)),
            ("speech", "Berit", NEIGHBOUR, "allegiance"),
        ),
        (TurbineChat(RoomSpeech(0, "Mallory", "x", 0, 1)), None),  # ACE sends this to everyone
        (
            ChannelSpeech(ChannelId.FELLOWSHIP, "", "x"),
            ("speech", "", 0, "fellowship"),
        ),  # a squelched member's
        (ChannelSpeech(ChannelId.ALLEGIANCE, "Berit", "x"), ("speech", "Berit", NEIGHBOUR, "allegiance")),
        (ChannelSpeech(ChannelId.FELLOWSHIP_NOTICES, "", "x"), ("system", "", 0, "")),
    ],
)
def test_a_sender_cannot_choose_its_guid_or_its_channel(message, heard):
    rig = Rig()
    rig.feed(creation(NEIGHBOUR, name="Berit", flags=0x8), creation(0x80000001))
    rig.sim.from_net(topics.Received("a", [from_server(message)]))
    lines = [each for each in rig.sim.tick() if isinstance(each, topics.Heard)]
    assert [(it.kind, it.sender, it.sender_guid, it.channel) for it in lines] == [heard] * bool(heard)


def test_a_command_heard_on_a_channel_is_only_spoken_when_repeated():
    async def script(alda, berit):
        heard = alda.wait_for(drudge.Chat, lambda it: it.channel)
        await berit.say("@teleloc " + "0x01D90100 [20 -40 0.005]".lower(), "General")
        await alda.say((await heard).text)
        await asyncio.sleep(5)
        assert not alda.position.indoors

    Game(["alda"], ["berit"], populated=False).play(script)


async def overhear(bot, into):
    async for line in bot.events(drudge.Chat):
        if line.channel:
            into.append((asyncio.get_running_loop().time(), line))


async def flood(bot, channel):
    while True:
        await bot.say("spam", channel)


@pytest.mark.parametrize(
    ("speakers", "channel", "lines"),
    [
        (1, "fellowship", 3 + 30),
        (4, "fellowship", 4 * (3 + 30)),
        (1, "General", 10 + 15),
        (8, "Trade", 10 + 15),
    ],
)
def test_loops_get_the_stated_rate_and_take_turns(speakers, channel, lines):
    async def script(listener, *bots):
        await team_up(listener, *bots)
        heard = []
        tasks = [
            asyncio.create_task(each)
            for each in (overhear(listener, heard), *(flood(b, channel) for b in bots))
        ]
        await asyncio.sleep(30.5)
        for task in tasks:
            task.cancel()
        counts = [sum(line.sender == bot.name for _, line in heard) for bot in bots]
        assert sum(counts) == lines
        assert max(counts) - min(counts) <= 1

    Game(["alda"], [f"bot{letter}" for letter in "abcdefgh"[:speakers]], populated=False).play(script)


def test_the_queue_is_bounded_keeps_order_and_drops_what_is_cancelled():
    game = Game(populated=False)

    async def script(bot):
        heard = []
        listening = asyncio.create_task(overhear(bot, heard))
        says = [asyncio.create_task(bot.say(str(number), "LFG")) for number in range(100)]
        await asyncio.sleep(0.5)
        assert all("20 lines are waiting" in str(say.exception()) for say in says[23:])
        game.sims[0].from_client(PERSON, topics.SayOnChannel("typed", "LFG", account="alda", by_person=True))
        for say in says[3:6]:
            say.cancel()
        await asyncio.gather(*says[6:23])
        listening.cancel()
        assert [line.text for _, line in heard] == ["0", "1", "2", "typed", *map(str, range(6, 23))]

    game.play(script)
