"""Our own client, played at random against the realm, as an honest player who tries everything."""

from random import Random

from common.bus import topics
from practice_realm.server.admin import AdminRealm
from services.sim.simulation import Simulation
from tests.services.net.fake_network import FakeNetwork

KEYS = {
    "forward": 0.8,
    "back": 0.08,
    "turn_left": 0.2,
    "turn_right": 0.2,
    "step_left": 0.15,
    "step_right": 0.1,
}


def roam(dats, places, seconds, faults, interval, seed):
    """Runs, turns and jumps for so many seconds at each place. Gives the realm, and the metres covered."""
    chance = Random(seed)
    realm = AdminRealm(dats, seed=seed)
    sim = Simulation(dats, report_interval=interval, stream_land=False)
    network = FakeNetwork(realm, faults=faults, seed=seed, sim=sim)
    network.run_until(lambda: realm.world.players and not realm.player("Alda").in_portal_space, limit=90)
    covered, turned = 0.0, 0.0
    for place in places:
        realm.teleport("Alda", place)
        if chance.random() < 0.5:
            realm.buff("Alda", chance.choice((100, 700)), seconds / 2, skill=chance.choice((22, 24)))
        end = network.now + seconds
        while network.now < end:
            held = tuple(key for key, odds in {**KEYS, "jump": 0.12}.items() if chance.random() < odds)
            run, before = chance.random() < 0.8, realm.player("Alda").position
            turned += chance.uniform(-90, 90) if chance.random() < 0.3 else 0.0
            if chance.random() < 0.05:
                sim.from_client(1, topics.Use(account="alda"))
                held = ()
            for _ in range(chance.randrange(1, 16)):
                sim.from_client(1, topics.Keys("alda", held, run, mouse_turn=turned))
                network.run(0.1)
            covered += min(before.distance_to(realm.player("Alda").position), 15.0)
    return realm, covered
