"""Net leaves out the movement that a sim knows better than the server does."""

import asyncio

import drudge
from common.bus.topics import Received
from common.messages.codec import decode_server, encode
from common.messages.movement import UpdateMotion, UpdatePosition, VectorUpdate
from common.position import Position
from services.net.neighbours import Echoes, Neighbours
from services.sim.world.game_object import is_death
from tests import gameplay
from tests.game import Game

MOVEMENT = UpdatePosition | UpdateMotion | VectorUpdate


def test_of_all_that_ace_sent_only_the_others_own_movement_is_left_out():
    me, other = sorted(
        {m.guid for line in recorded() if isinstance(m := line.message, MOVEMENT) and m.guid >> 28 == 5}
    )[:2]
    neighbours = Neighbours()
    neighbours.add(me)
    neighbours.add(other)

    def redundant(message):
        return (
            isinstance(message, MOVEMENT) and message.guid == other and getattr(message, "autonomous", True)
        )

    everything = [line.data for line in recorded()]
    wanted = [line.data for line in recorded() if not redundant(line.message)]
    assert len(wanted) < len(everything)
    assert neighbours.news_for(me, everything) == wanted
    neighbours.discard(other)
    assert neighbours.news_for(me, everything) == everything


def test_no_death_that_ace_sent_would_be_left_out():
    deaths = [
        line for line in recorded() if isinstance(m := line.message, UpdateMotion) and is_death(m.movement)
    ]
    neighbours = Neighbours()
    for line in deaths:
        neighbours.add(line.message.guid)
    assert any(line.message.guid >> 28 == 5 for line in deaths)  # a player's
    assert len(neighbours.news_for(0, [line.data for line in deaths])) == len(deaths)


def test_an_echo_is_left_out_but_never_a_teleport_a_forced_position_or_too_many():
    echoes, place = Echoes(7), Position(0xA9B40019, 1.0, 2.0, 3.0)

    def passes(number, teleports=0, forced=0, guid=7):
        return not echoes.is_echo(encode(UpdatePosition(guid, place, 0, number, teleports, forced)))

    assert [number for number in range(250) if passes(number)] == [0, 101, 202]
    assert passes(250, guid=8)
    assert [passes(250, 1), passes(251, 1), passes(252, 1, 1), passes(253, 1, 1)] == [
        True,
        False,
        True,
        False,
    ]


def recorded():
    return [line for name in gameplay.RECORDINGS for line in gameplay.lines(name) if line.from_server]


def overhear(game, account):
    """A list that gathers the guid of each movement that the sim is told of on this account."""
    guids = []

    def note(news):
        if isinstance(news, Received) and news.account == account:
            guids.extend(m.guid for m in map(decode_server, news.messages) if isinstance(m, MOVEMENT))
        return news

    game.filter = note
    return guids


def test_a_neighbour_is_seen_to_move_unheard_until_raw_messages_are_watched():
    game = Game(["alda", "brom"])
    heard = overhear(game, "alda")

    async def script(alda, brom):
        await asyncio.sleep(1)
        heard.clear()
        await asyncio.gather(alda.move(1, forward=-1), brom.move(2, forward=1))
        assert set(heard) == {alda.guid}
        assert alda.nearest(guid=brom.guid).position == brom.position
        raw = alda.wait_for(
            drudge.RawMessage, lambda m: getattr(decode_server(m.data), "guid", 0) == brom.guid
        )
        await brom.move(1, forward=1)
        await asyncio.wait_for(raw, 1)

    game.play(script)


def test_a_neighbour_is_heard_of_again_once_it_is_leaving():
    game = Game(["alda", "brom"])
    heard = overhear(game, "alda")

    async def script(alda, brom):
        guid, running = brom.guid, asyncio.create_task(brom.move(5, forward=1))
        await asyncio.sleep(1)
        heard.clear()
        game.network.net.set_accounts(game.accounts[:1], game.now)
        await asyncio.wait([running])
        assert isinstance(running.exception(), drudge.DisconnectedError)
        await asyncio.sleep(1)
        assert guid in heard

    game.play(script)
