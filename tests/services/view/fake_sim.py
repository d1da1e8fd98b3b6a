"""A fake sim: the messages that describe a few objects placed by a test."""

from common.bus import topics
from common.bus.node import Joined
from common.bus.poses import POSE, TICK_SECONDS
from common.geometry import facing
from common.position import Position

ACCOUNT, PLAYER = "alice", 0x50000001
HUMAN, MONSTER, DOOR, APPLE = 0x02000001, 0x02000010, 0x02000020, 0x02000030
READY, WALK, RUN, WAVE, SWING = 0x03000001, 0x03000100, 0x03000101, 0x03000110, 0x0300011B
TOWN = 0xA9B4


def town(x, y, heading=0.0, z=94.0):
    return Position.outdoors(0xA9 * 192 + x, 0xB4 * 192 + y, z, facing(heading))


class FakeSim:
    def __init__(self, at=None):
        self.objects, self.poses, self.tick = {}, {}, 0
        self.put(PLAYER, at or town(84, 7.1), name="Alice", kind="player")

    @property
    def now(self):
        return self.tick * TICK_SECONDS

    def put(self, guid, at, name="Thing", kind="npc", setup=HUMAN, **info):
        self.objects[guid] = topics.ObjectInfo(guid, name, kind, setup, **info)
        self.move(guid, at)

    def move(self, guid, at, animation=0, frame=0.0, rate=0.0):
        self.poses[guid] = POSE.pack(guid, at.cell, *at.origin, *at.rotation, animation, frame, rate)

    def snapshot(self):
        self.tick += 1
        return topics.Snapshot(self.tick, b"".join(self.poses.values()))

    def description(self):
        vitals = [topics.Vital(current, 100) for current in (100, 80, 55)]
        return [
            topics.CharacterInfo(ACCOUNT, "in_world", "Alice", "", PLAYER, 1.0, *vitals),
            topics.ObjectsListed(ACCOUNT, list(self.objects.values())),
            topics.Described(),
        ]

    def introduction(self):
        return [Joined(1, True), *self.description(), self.snapshot()]
