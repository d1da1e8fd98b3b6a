"""A GameWindow on an empty island that runs the clock itself, for tests that need no bot."""

from common.bus import topics
from common.position import Position
from practice_realm.server.admin import AdminRealm
from practice_realm.server.contents.creatures import CREATURES
from tests.game import Game
from tests.services.view.game_window import GameWindow


class PlayedHarness(GameWindow):
    """It shows the first of the `accounts`."""

    def __init__(self, dats, places, accounts=("alda",), saved=None, **realm_options):
        self.realm = AdminRealm(dats, **{"populated": False, "seed": 3, **realm_options})
        game = Game(list(accounts), dats=dats, realm=self.realm)
        for account in game.network.net.accounts.values():
            account.goal.ask = True
        super().__init__(game, places, saved)
        self.client, self.ui.dats = self.ui.client, dats
        self.run_until(lambda: not self.client.status_message or self.client.state(topics.Lobby).waiting)
        self.run(0.5)

    def commands(self, kind):
        return [each for each in self.sent if isinstance(each, kind)]

    def lines(self, tab):
        return [line.text for line in self.ui.chat.lines if line.tab == tab]

    def run(self, seconds):
        for _ in range(round(seconds * 10)):
            self.line.send(self.ui.movement.keys(self.client.account))
            self.game.network.run(0.1)
            self.frame()

    def run_until(self, done, limit=60.0):
        give_up_at = self.game.now + limit
        while not done():
            assert self.game.now < give_up_at, self.chat
            self.run(0.1)

    def press(self, *keys):
        for key in keys:
            self.controls.key_down(key, False, self.game.now)

    def enter(self, line):
        self.tap("enter")
        self.type(line)
        self.tap("enter")

    def click(self, where, times=1):
        super().click(where, times)
        self.run(0.5)

    def guid_of(self, name):
        return next(guid for guid, info in self.client.objects.items() if info.name == name)

    def nearby(self, east=0, north=0):
        x, y, z = self.client.position.world
        return Position.outdoors(x + east, y + north, z)

    def spawn(self, name, **offset):
        weenie = next(each for each in CREATURES if each.name == name).weenie_class
        guid = self.realm.spawn(weenie, self.nearby(**offset)).guid
        self.run_until(lambda: guid in self.client.objects)
        return guid
