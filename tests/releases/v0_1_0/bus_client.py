"""A bus client written from the manual of release 0.1.0. Never change it. Usage: bus_client.py SIM.BUS"""

import json
import math
import random
import struct
import sys
import time
from pathlib import Path

import msgpack
import zmq

POSE = struct.Struct("<II3f4fIff")
STREAMS = {
    f"sim.{name}"
    for name in ("character", "objects", "seen", "gone", "described", "heard", "teleported", "path", "raw")
} | {"sim.result"}


class Client:
    def __init__(self, endpoints):
        self.context = zmq.Context()
        self.sub, self.pub = self.context.socket(zmq.SUB), self.context.socket(zmq.PUB)
        for socket, address in (self.sub, endpoints["publishes"]), (self.pub, endpoints["listens"]):
            if endpoints["curve_key"]:
                socket.curve_publickey, socket.curve_secretkey = zmq.curve_keypair()
                socket.curve_serverkey = endpoints["curve_key"].encode()
            socket.connect(address)
        self.sub.subscribe(b"")
        self.epoch, self.sent, self.beat_at = random.randrange(1, 1 << 62), [], 0.0
        self.newest, self.stream, self.keys = {}, [], None
        assert self.sub.poll(30_000), "the sim is silent"
        _, self.hub, self.taken, _ = self.read()

    def read(self):
        topic, _, packed = self.sub.recv().partition(b"\0")
        version, sender, hub, number, body = msgpack.unpackb(packed)
        assert version == 1 and sender == hub and isinstance(body, dict)
        return topic.decode(), sender, number, body

    def write(self, topic, body, number=None):
        envelope = [1, self.epoch, self.hub, number or len(self.sent), body]
        self.pub.send(topic.encode() + b"\0" + msgpack.packb(envelope))

    def send(self, topic, body):
        self.sent.append((topic, body))
        self.write(topic, body)

    def turn(self):
        if time.perf_counter() >= self.beat_at:
            self.beat_at = time.perf_counter() + 0.1
            self.write("bus.beat", {"oldest": 1})
            if self.keys:
                self.write("client.keys", self.keys)
        if not self.sub.poll(50):
            return
        topic, _, number, body = self.read()
        if topic == "bus.refill" and body["sender"] == self.epoch:
            for again in range(body["first"], len(self.sent) + 1):
                self.write(*self.sent[again - 1], again)
        elif topic in STREAMS and number == self.taken + 1:
            self.taken = number
            self.stream.append((topic, body))
        elif number > self.taken:
            self.write("bus.refill", {"sender": self.hub, "first": self.taken + 1})
        self.newest[topic] = body

    def until(self, find):
        deadline = time.perf_counter() + 30
        while not (found := find()):
            assert time.perf_counter() < deadline, "gave up waiting"
            self.turn()
        return found

    def first(self, topic, **fields):
        def matching():
            return [body for name, body in self.stream if name == topic and fields.items() <= body.items()]

        return self.until(matching)[0]

    def command(self, topic, **body):
        """Gives the failure, or None."""
        ticket = random.randrange(1, 1 << 31)
        self.send(topic, {"id": ticket, **body})
        return self.first("sim.result", id=ticket).get("failure")

    def pose(self, guid):
        poses = self.until(lambda: self.newest.get("sim.snapshot"))["poses"]
        return next(pose for pose in POSE.iter_unpack(poses) if pose[0] == guid)


def main(file):
    client = Client(json.loads(Path(file).read_text()))
    client.send("client.describe", {})
    client.first("sim.described")
    me = client.first("sim.character", state="in_world")
    account, guid = me["account"], me["guid"]
    assert me["name"] == "Berit" and me["health"]["maximum"] > 0
    things = client.first("sim.objects", account=account)["objects"]
    assert ("Door", "door") in {(thing["name"], thing["kind"]) for thing in things}

    assert client.command("client.watch", account=account) is None
    assert client.command("client.say", account=account, text="Hello") is None
    assert client.first("sim.heard", kind="speech", text="Hello")["sender_guid"] == guid
    assert isinstance(client.first("sim.raw", account=account)["data"], bytes)

    _, cell, x, y, z, *_ = client.pose(guid)
    goal = {"cell": cell, "x": x, "y": y + 3, "z": z}
    assert client.command("client.goto", account=account, position=goal, within=0.5) is None
    assert math.dist(client.pose(guid)[2:4], (x, y + 3)) < 1
    assert client.command("client.face", account=account, heading=20) is None
    assert abs(abs(client.pose(guid)[8]) - math.sin(math.radians(10))) < 0.01
    assert client.command("client.move", account=account, seconds=0.1, sidestep=1) is None
    assert client.command("client.use", account=account, target=0x7FFFFFFF) == "target_gone"
    assert client.command("client.cancel", account=account) is None

    start = client.pose(guid)[2:4]
    client.keys = {"account": account, "held": ["forward"], "presses": {"forward": 1}}
    client.until(lambda: math.dist(client.pose(guid)[2:4], start) > 0.5)

    (link,) = client.until(lambda: [link for link in client.newest["sim.health"]["links"] if link["logins"]])
    assert (link["account"], link["logins"]) == (account, 1)
    client.write("bus.goodbye", {})
    client.context.destroy(linger=200)
    print("The client is content.")


if __name__ == "__main__":
    main(sys.argv[1])
