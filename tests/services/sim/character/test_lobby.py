"""Choosing or creating a character for a window, through net and the sim, on the realm."""

import pytest
from msgspec.structs import replace

from common.bus import topics
from common.bus.reliable_channel import Joined, Left
from common.bus.replica import WorldReplica
from common.dat.library import Dats
from common.rules.creation import PLAIN_CHARACTER
from practice_realm.server.admin import AdminRealm
from services.net.config import AccountConfig
from services.sim.simulation import Simulation
from tests.game import through_the_bus
from tests.services.net.fake_network import FakeNetwork, reference_dats


class Login:
    def __init__(self, *names, ask=True, wanted="", dats=None):
        self.dats, self.accounts = (
            dats or reference_dats(),
            [AccountConfig("alda", "secret", wanted, ask=ask)],
        )
        realm = AdminRealm(self.dats, populated=False, starter_characters=False)
        self.store = realm.accounts
        self.store.create(self.store.open("other", "secret"), replace(PLAIN_CHARACTER, name="Taken"))
        for name in names:
            self.store.create(self.store.open("alda", "secret"), replace(PLAIN_CHARACTER, name=name))
        self.network = FakeNetwork(realm, self.accounts)
        self.start_sim()

    def start_sim(self):
        self.replica = WorldReplica(lambda _: None)
        self.network.sim = Simulation(self.dats, stream_land=False)
        self.network.on_sim_message = lambda message: self.replica.apply(through_the_bus(message))

    @property
    def lobby(self):
        return self.replica.state(topics.Lobby, "alda")

    @property
    def character(self):
        return self.replica.state(topics.CharacterInfo, "alda")

    def settle(self):
        """Gives the name of who has entered, if anyone has."""
        self.network.run(0.2)
        self.network.run_until(lambda: self.lobby.waiting or self.character.state in ("in_world", "failed"))
        return self.character.name if self.character.state == "in_world" else None

    def choose(self, name, **fields):
        self.network.sim.from_client(1, through_the_bus(topics.ChooseCharacter("alda", name, **fields)))
        return self.settle()


@pytest.mark.parametrize(
    ("names", "options", "entered"),
    [
        (["Ann"], {}, "Ann"),
        (["Ann", "Bea"], {"wanted": "bea"}, "Bea"),
        (["Ann", "Bea"], {"ask": False}, "Ann"),
    ],
)
def test_nobody_is_asked_who_has_no_choice_or_no_window(names, options, entered):
    assert Login(*names, **options).settle() == entered


def test_without_a_window_an_empty_account_still_fails():
    login = Login(ask=False)
    assert login.settle() is None
    assert "drudge character create" in login.character.detail


def test_the_player_may_take_minutes_to_choose_among_several():
    login = Login("Ann", "Bea")
    login.network.run(120)
    assert login.lobby == topics.Lobby("alda", True, ("Ann", "Bea"), 9)
    assert login.choose("Bea") == "Bea"
    assert login.lobby == topics.Lobby("alda")


def test_a_name_that_the_account_lacks_is_offered_for_creation():
    login = Login("Ann", wanted="Cleo")
    login.settle()
    assert (login.lobby.wanted, login.lobby.refusal) == ("Cleo", "The account has no character 'Cleo'.")
    assert login.choose("Cleo", create=True) == "Cleo"


def test_each_refusal_is_shown_and_the_player_tries_again(gameplay_dats):
    login = Login(dats=Dats(gameplay_dats))
    login.settle()
    for name, fields, refusal in [
        ("Taken", {"create": True}, "that name is in use"),
        ("Taken", {"create": True}, "that name is in use"),
        (" ", {"create": True}, "1 to 32 printable characters"),
        ("Cleo", {"create": True, "heritage": "Martian"}, "There is no heritage 'Martian'"),
        ("Cleo", {}, "no character 'Cleo'"),
    ]:
        assert login.choose(name, **fields) is None
        assert refusal in login.lobby.refusal
    id, heritage = next(iter(login.dats.creation_table().heritages.items()))
    number = len(heritage.templates) - 1
    assert login.choose("Cleo", create=True, heritage=str(id), template=str(number)) == "Cleo"
    strength = login.replica.state(topics.Attributes, "alda").attributes[0]
    assert strength.base == heritage.templates[number].strength


def test_a_new_sim_is_offered_the_choice_again():
    login = Login("Ann", "Bea")
    login.settle()
    login.start_sim()
    login.settle()
    assert login.choose("Bea") == "Bea"


def test_a_new_net_goes_back_to_the_chosen_character_without_asking():
    login = Login("Ann", "Bea")
    login.settle()
    login.choose("Bea")
    login.network.restart_net(login.accounts)
    login.network.sim.from_net(Left(1))
    login.network.sim.from_net(Joined(2))
    assert login.settle() == "Bea"
