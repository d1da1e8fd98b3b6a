"""A sim with no net, fed the server's messages by hand."""

from common.bus import topics
from common.bus.replica import WorldReplica
from common.messages import objects
from common.messages.codec import decode_action, encode
from common.messages.movement import MotionState, StateMovement, UpdatePosition
from common.messages.objects import CreateObject, Model, Physics, Weenie
from common.position import Position
from services.sim.simulation import Simulation
from tests.services.net.fake_network import reference_dats

ME, NEIGHBOUR, THING = 0x50000001, 0x50000002, 0x80000001
SPAWN = Position(0xA9B40019, 84.0, 7.1, 94.005)
NEARBY = Position(0xA9B40019, 88.0, 12.0, 94.005)
FAR_AWAY = Position(0xA7B20019, 84.0, 7.1, 200.0)
UPPER_ROOM = Position(0x01D90102, 20.0, -44.0, 0.005)
LOWER_ROOM = Position(0x01D90107, 19.0, -43.5, -5.995)
WALKING = StateMovement(0x3D, MotionState(forward=5))


def creation(guid, position=NEARBY, name="Thing", flags=0x10, container=None, **physics):
    physics = {"setup": 0x02000001, "motion_table": 0x09000001, "position": position, **physics}
    weenie = Weenie(name, item_type=0x10, description_flags=flags, container=container)
    return CreateObject(guid, Model(), Physics(0x400408, **physics), weenie)


class Rig:
    def __init__(self, start=SPAWN):
        self.sim = Simulation(reference_dats(), stream_land=False)
        self.replica = WorldReplica(lambda _: None)
        self.teleports = 0
        if start:
            self.enter("a", ME, start)

    def enter(self, account, guid, position):
        self.sim.from_net(topics.LinkChanged(account, "choosing"))
        self.sim.from_net(topics.LinkChanged(account, "entering"))
        self.feed(objects.PlayerCreate(guid), creation(guid, position, account, flags=0x8), to=account)
        self.run(0.2)

    def feed(self, *messages, to="a"):
        self.sim.from_net(topics.Received(to, [m if isinstance(m, bytes) else encode(m) for m in messages]))
        self.run(1 / 30)

    def run(self, seconds):
        for _ in range(round(seconds * 30)):
            for message in self.sim.tick():
                self.replica.apply(message)

    def teleport(self, position):
        self.teleports += 1
        self.feed(
            objects.PlayerTeleport(self.teleports),
            UpdatePosition(ME, position, 0, self.teleports, self.teleports, 0),
        )

    def knows(self, guid, account="a"):
        return guid in self.replica.objects[account]

    def place(self, guid):
        return self.replica.position_of(guid)

    def sent(self):
        sent = [decode_action(m.action) for m in self.sim.for_net if isinstance(m, topics.Transmit)]
        self.sim.for_net.clear()
        return sent
