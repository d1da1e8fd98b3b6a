"""The relay between scripted sims and a client's replica."""

import pytest

from common.bus import topics
from common.bus.frames import MAX_FRAME_BYTES, UnreadableCommand
from common.bus.poses import POSE, TICK_SECONDS
from common.bus.relaying import RelayedClients, wrap
from common.bus.reliable_channel import Joined, Left, Missed, Stalled
from common.bus.replica import WorldReplica
from services.relay.relay import Relay

SIMS = {"sim-1": ["alda", "berit"], "sim-2": ["cato"]}
GUIDS = {"alda": 1, "berit": 2, "cato": 3}
CLIENT, RELAY, DRUDGE = 7, 99, 50


def poses(xs):
    return b"".join(POSE.pack(guid, 0xA9B40019, x, 0, 0, 1, 0, 0, 0, 0, 0, 0) for guid, x in xs.items())


class Bench:
    def __init__(self, started=tuple(SIMS)):
        self.now, self.relay, self.replica = 0.0, Relay(SIMS, 0.0), WorldReplica(lambda _: None)
        for name in started:
            self.start(name)
        self.told(), self.asked()

    def start(self, name):
        infos = [topics.CharacterInfo(a, "in_world", a.title(), guid=GUIDS[a]) for a in SIMS[name]]
        self.says(name, Joined(1), *infos, topics.Described(len(infos)))

    def says(self, name, *messages):
        for message in messages:
            self.relay.from_sim(name, message, self.now)

    def sends(self, *messages):
        for message in messages:
            self.relay.from_client(CLIENT, message)

    def tick(self, name, xs=None, tick=0):
        self.says(name, topics.Snapshot(tick, poses(xs or {})))

    def told(self, *kinds):
        """What has gone out to the clients since the last call."""
        messages, self.relay.for_clients = self.relay.for_clients, []
        for message in messages:
            self.replica.apply(message)
        return [message for message in messages if isinstance(message, kinds or object)]

    def asked(self):
        """What the sims have got since the last call: the sim, the sender and the message."""
        sent, self.relay.for_sims = self.relay.for_sims, []
        return [
            (name, *each) for name, message in sent for each in RelayedClients().unwrap([(RELAY, message)])
        ]

    def x(self, guid):
        self.told()
        return self.replica.position_of(guid).x


def test_each_message_reaches_its_own_sim_as_from_its_own_client():
    bench = Bench()
    say, keys = topics.Say("Hello", account="cato", id=5), topics.Keys("berit", ("forward",))
    bench.sends(say, keys, topics.Describe(("cato", "nobody"), others=False), Stalled(CLIENT))
    assert bench.asked() == [
        ("sim-2", CLIENT, say),
        ("sim-1", CLIENT, keys),
        ("sim-2", CLIENT, topics.Describe(("cato",), others=False)),
        ("sim-1", CLIENT, Stalled(CLIENT)),
        ("sim-2", CLIENT, Stalled(CLIENT)),
    ]


@pytest.mark.parametrize(
    ("command", "failure"),
    [
        (topics.Say("Hello", account="nobody", id=5), "disconnected"),
        (topics.Say("Hello", account="cato", id=5), "disconnected"),
        (topics.RepeatResults("cato", (5,)), "disconnected"),
        (UnreadableCommand("alda", 5, "it is nonsense"), "refused"),
        (topics.SendAction(1, bytes(MAX_FRAME_BYTES - 110), account="alda", id=5), "refused"),
    ],
    ids=["no such account", "no sim", "repeated with no sim", "unreadable", "too long to wrap"],
)
def test_a_command_that_no_sim_can_take_is_answered(command, failure):
    bench = Bench(started=["sim-1"])
    bench.sends(command)
    assert [(result.id, result.failure) for result in bench.told()] == [(5, failure)]
    assert bench.asked() == []


def test_a_body_has_one_pose_and_a_characters_is_from_its_own_sim():
    bench = Bench()
    bench.tick("sim-1", {1: 10, 3: 29, 0: 0, DRUDGE: 50})
    bench.tick("sim-2", {DRUDGE: 51, 3: 30, 1: 9, 60: 60})
    (snapshot,) = bench.told()
    assert sorted((guid, x) for guid, _, x, *_ in POSE.iter_unpack(snapshot.poses)) == [
        (1, 10),
        (3, 30),
        (DRUDGE, 50),
        (60, 60),
    ]


def test_a_result_follows_the_snapshot_that_shows_its_effect():
    bench = Bench()
    bench.tick("sim-1", {1: 10})
    bench.says("sim-1", topics.Result("alda", 5))
    assert bench.told() == []
    bench.tick("sim-2")
    assert [type(message) for message in bench.told()] == [topics.Snapshot, topics.Result]


def test_a_frozen_sim_holds_up_no_other_and_its_view_of_a_creature_gives_way():
    bench, ticks = Bench(), []
    bench.tick("sim-1", {1: 10, DRUDGE: 50})
    for number in range(60):
        bench.now += TICK_SECONDS
        bench.tick("sim-2", {1: 9, 3: number, DRUDGE: number})
        ticks += [snapshot.tick for snapshot in bench.told(topics.Snapshot)]
    assert ticks == list(range(1, 60))
    assert (bench.x(1), bench.x(3), bench.x(DRUDGE)) == (10, 58, 58)


def test_enchantments_keep_their_time_whatever_tick_their_sim_is_at():
    bench = Bench()
    bench.now = 100.0
    bench.tick("sim-1", tick=3000)
    bench.tick("sim-2", tick=300)  # it was restarted 10 s ago
    cast_4_s_ago = topics.EnchantmentInfo(1, 1, "Strength", duration=60, started_at=6.0)
    bench.says("sim-2", topics.ActiveEnchantments("cato", (cast_4_s_ago,)))
    bench.says("sim-2", topics.EnchantmentRemoved("cato", cast_4_s_ago))
    snapshot, active, removed = bench.told(
        topics.Snapshot, topics.ActiveEnchantments, topics.EnchantmentRemoved
    )
    assert snapshot.tick * TICK_SECONDS - active.enchantments[0].started_at == pytest.approx(4.0)
    assert removed.enchantment == active.enchantments[0]


def test_a_description_ends_once_when_every_sim_has_given_its_part():
    bench = Bench()
    bench.sends(topics.Describe())
    assert [(name, asked.accounts) for name, _, asked in bench.asked()] == [
        ("sim-1", ("alda", "berit")),
        ("sim-2", ("cato",)),
    ]
    bench.says("sim-2", topics.SimHealth([topics.LinkFigures("cato", "in_world")]), topics.Described(1))
    assert bench.told(topics.Described) == []
    bench.says("sim-1", topics.SimHealth([topics.LinkFigures("alda", "in_world")]), topics.Described(2))
    assert bench.told(topics.Described) == [topics.Described(3)]
    assert list(bench.replica.links) == ["alda", "cato"]


@pytest.mark.parametrize("fate", [Stalled(1), Left(1)])
def test_a_description_does_not_wait_for_a_sim_that_is_away(fate):
    bench = Bench()
    bench.sends(topics.Describe(()))
    bench.says("sim-1", topics.Described(2))
    bench.says("sim-2", fate)
    assert bench.told(topics.Described) == [topics.Described(3)]


def test_a_character_whose_sim_has_yet_to_start_is_waited_for():
    bench = Bench(started=["sim-2"])
    bench.replica = WorldReplica(lambda _: None)
    bench.sends(topics.Describe(()))
    bench.says("sim-2", topics.Described(1))
    bench.told()
    assert bench.replica.described and bench.replica.choose("Alda the Swift") is None
    assert bench.replica.choose("").account == "alda"


def test_a_sim_that_ends_takes_only_its_own_characters_and_answers_their_commands():
    bench = Bench()
    bench.sends(*(topics.Say("Hello", account=name, id=n) for n, name in enumerate(["alda", "cato", "cato"])))
    bench.says("sim-2", topics.Result("cato", 1), topics.TradeState("cato", id=4))
    bench.says("sim-2", topics.ObjectSeen("cato", topics.ObjectInfo(DRUDGE, "Drudge", "monster")))
    bench.tick("sim-2", {3: 30})
    bench.tick("sim-1")
    bench.told()
    bench.says("sim-2", Left(1))
    bench.tick("sim-1")
    assert [(result.id, result.failure) for result in bench.told(topics.Result)] == [(2, "disconnected")]
    replica = bench.replica
    assert [info.state for info in replica.characters.values()] == ["in_world", "in_world", "offline"]
    assert not (
        replica.state(topics.TradeState, "cato").id or replica.objects["cato"] or replica.position_of(3)
    )


def test_a_new_sim_is_asked_for_what_the_clients_asked_of_the_old():
    bench = Bench()
    bench.sends(topics.Describe(("cato",), others=False), topics.WatchRaw(account="cato", id=5))
    bench.says("sim-2", Left(1))
    bench.asked()
    bench.start("sim-2")
    (_, _, describe), watch = bench.asked()
    assert (describe, watch) == (
        topics.Describe(("cato",)),
        ("sim-2", CLIENT, topics.WatchRaw(account="cato")),
    )


def test_results_that_the_relay_has_missed_are_asked_for_again():
    bench = Bench()
    bench.sends(topics.Say("Hello", account="cato", id=5))
    bench.asked()
    bench.says("sim-2", Missed(1))
    assert topics.RepeatResults("cato", (5,)) in [message for _, _, message in bench.asked()]


def test_health_is_told_once_a_second_with_the_lateness_of_the_slowest():
    bench = Bench()
    bench.says("sim-1", topics.SimHealth([], (0.01,)))
    bench.says("sim-2", topics.SimHealth([], (0.2,)))
    for _ in range(65):
        bench.now += TICK_SECONDS
        bench.tick("sim-1"), bench.tick("sim-2")
    assert [health.lateness for health in bench.told(topics.SimHealth)] == [(0.2,), (0.2,)]


def test_clients_share_the_fate_of_their_relay():
    clients, keys = RelayedClients(), topics.Keys("alda")

    def sim_sees(sender, message):
        return list(clients.unwrap([(sender, message)]))

    assert sim_sees(RELAY, wrap(1, keys)) == [(1, keys)]
    assert sim_sees(RELAY, topics.RelayedPresence(2, "stalled")) == [(2, Stalled(2))]
    assert sim_sees(RELAY, Stalled(RELAY)) == [(1, Stalled(1))]
    assert sim_sees(RELAY, Joined(RELAY, fresh=False)) == [(1, Joined(1, fresh=False))]
    assert sim_sees(5, Left(5)) == [(5, Left(5))]
    assert sim_sees(RELAY, topics.Relayed(b"nonsense")) == []
    assert sim_sees(RELAY + 1, wrap(3, keys)) == [(1, Left(1)), (2, Left(2)), (3, keys)]
    assert sim_sees(RELAY + 1, Left(RELAY + 1)) == [(3, Left(3))]
