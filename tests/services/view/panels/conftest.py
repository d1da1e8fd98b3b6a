import pytest

from common.dat.library import Dats
from practice_realm.server.admin import AdminRealm
from tests.game import Game
from tests.services.view.game_window import GameWindow
from tests.services.view.played_harness import PlayedHarness
from tests.services.view.widget_spy import spying


@pytest.fixture(scope="session")
def island(island_dats):
    return Dats(island_dats)


@pytest.fixture
def places():
    with spying() as places:
        yield places


@pytest.fixture
def played(island, places):
    return PlayedHarness(island, places)


@pytest.fixture
def play_in_window(home, island, places):
    """Plays a scene at once on the island. It takes a window with the packs open, and one bot or two."""

    def play(scene):
        accounts = [["alda"], ["berit"]][: scene.__code__.co_argcount - 1]
        game = Game(*accounts, dats=island, realm=AdminRealm(island, seed=1))

        async def whole(*bots):
            window = GameWindow(game, places)
            await window.wait(2)
            window.tap("i")
            await scene(window, *bots)

        game.play(whole)

    return play
