"""A mistake in a call raises at once, and nothing is sent."""

import inspect
import math

import numpy as np
import pytest

import drudge
from tests.game import Game

pytestmark = pytest.mark.usefixtures("home")

MISTAKES = {
    TypeError: """
        find(5); find(where=5); find(within="5"); find(guid="5"); events("Tell"); events(int)
        wait_for(drudge.Tell, 5); wait_for(drudge.Tell, timeout="5"); wait_in_world(timeout="5")
        wait_for_object(5); move("1"); move(1, run="no"); goto((1, 2)); goto(1.5); goto(True); goto(b"Door")
        use([1]); use(bot.position); follow(1.5); face([0]); say(None); say(b"hi"); command(5)
        tell(1.5, "hi"); tell("Al", None); emote(5); send_action(1, 5); send_action(1, "text")
        send_action("1"); run_route(5); run_route("a", allow_chat="false"); screenshot(None)
        position.offset("1"); position.distance_to(7); stop(timeout=[])
    """,
    ValueError: """
        find(kind="monsters"); nearest(kind="Player"); wait_for_object(kind="npcs"); find(within=math.nan)
        find(guid=2**32); move(-1); move(math.nan); move(10**400); move(1, turn=0.5)
        move(1, timeout=math.nan); move(1, timeout=-1); goto("Door", within=math.inf)
        goto(bot.position._replace(cell=-1)); use(2**64); goto(bot.position._replace(x=math.nan))
        follow("Door", within=-1); face(math.inf); jump(2); say("\\ud800"); send_action(2**32)
        send_action(1.5); run_route("a", laps=-1); run_route("a", laps=1.5); screenshot("")
    """,
    drudge.RefusedError: """
        say(""); say("x" * 1001); tell("Al", "x" * 10**8); tell("x" * 10**8, "hi"); command("@")
        emote("x" * 10**8); send_action(1, bytes(16_001))
    """,
}


def test_every_mistake_raises_at_once_and_sends_nothing():
    game = Game()

    async def script(bot):
        sent = []
        game.lines[0].send = sent.append
        for error, calls in MISTAKES.items():
            for call in filter(None, map(str.strip, calls.replace("\n", ";").split(";"))):
                began = game.now
                try:
                    outcome = eval(f"bot.{call}", {"bot": bot, "drudge": drudge, "math": math})
                    outcome = await outcome if inspect.isawaitable(outcome) else outcome
                except Exception as raised:
                    outcome = raised
                assert (call, isinstance(outcome, error), sent, game.now) == (call, True, [], began), outcome
                assert len(str(outcome)) < 200

    game.play(script)


def test_numpy_numbers_and_signed_guids_are_taken():
    async def script(bot):
        door = await bot.wait_for_object("Door", timeout=np.float32(5))
        assert bot.find(guid=door.guid - 2**32) == bot.find(guid=np.uint32(door.guid)) == [door]
        await bot.move(np.float64(0.2), np.int8(1), run=np.bool_(True))
        await bot.face(np.float32(90))
        assert bot.position.heading == pytest.approx(90, abs=0.01)

    Game().play(script)
