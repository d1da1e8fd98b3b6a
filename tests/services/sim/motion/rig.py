"""A motion world on the reference world's flat town, with a creature whose links have no clips."""

from functools import cache

from msgspec.structs import replace

from common import motion_commands as c
from common.dat.library import Dats
from common.dat.models import Animation, MotionData, MotionTable, Segment, motion_key
from common.geometry import Frame, facing
from common.messages.movement import MotionState, MoveToObject, MoveToPosition, StateMovement
from common.messages.position_reports import AutonomousPosition, Jump, MoveToState, Stamps
from common.position import Position
from services.sim.motion.controller import Controller
from services.sim.motion.formulas import Abilities
from services.sim.motion.motion_world import MotionWorld
from services.sim.motion.parameters import DEFAULT_FLAGS, FAR
from services.sim.physics.space import Space
from tests.reference import WORLD

HUMAN, HUMAN_TABLE = 0x02000001, 0x09000001
MONSTER, MONSTER_TABLE = 0x02000010, 0x09000010
DOOR, DOOR_TABLE = 0x02000020, 0x09000020
PLAIN, PLAIN_TABLE = 0x0200F000, 0x0900F000
STILL, STRIDE, LINK = 0x0300F000, 0x0300F001, 0x0300F002

WAVE = c.from_name("Wave")
CHASE = 0x1EFFF  # the flags of ACE's chase
STAMPS = Stamps(1, 2, 3, 4)
ORIGIN = Position(0xA9B40019, 73.0, 4.0, 94.005).world


def animation(id, frames, step=None, hooks=()):
    steps = (step,) * frames if step else ()
    return Animation(id, 0, 0, frames, steps, b"", (*hooks, *[()] * (frames - len(hooks))))


def plays(*animations, **fields):
    return MotionData(tuple(Segment(id) for id in animations), **fields)


def plain_table(links=(), cycles=()):
    """`links` are (origin, target, data) and `cycles` are (command, data), on top of the usual ones."""
    spin = (0.0, 0.0, -1.5)
    usual = {
        c.READY: plays(STILL),
        c.FALLING: plays(STILL),
        c.SITTING: plays(STILL, bits=1),
        c.WALK_FORWARD: plays(STRIDE),
        c.RUN_FORWARD: plays(STRIDE),
        c.TURN_RIGHT: plays(STILL, bits=2, omega=spin),
        c.SIDESTEP_RIGHT: plays(STILL, bits=2, velocity=(1.25, 0.0, 0.0)),
    }
    grouped = {}
    for origin, target, data in ((0, WAVE, plays(LINK)), *links):
        grouped.setdefault(motion_key(c.NON_COMBAT, origin), {})[target] = data
    return MotionTable(
        PLAIN_TABLE,
        c.NON_COMBAT,
        {c.NON_COMBAT: c.READY},
        {motion_key(c.NON_COMBAT, command): data for command, data in (usual | dict(cycles)).items()},
        {
            motion_key(0, c.TURN_RIGHT): MotionData(omega=spin),
            motion_key(0, c.SIDESTEP_RIGHT): MotionData(velocity=(1.25, 0.0, 0.0)),
        },
        grouped,
    )


@cache
def reference_dats():
    return Dats(WORLD)


@cache
def _space():
    return Space(reference_dats())


class ExtraDats(Dats):
    """The reference world, and some records more."""

    def __init__(self, *records):
        vars(self).update(vars(reference_dats()), _warnings=set())
        self.extra = {record.id: record for record in records}

    def setup(self, id):
        return self.extra.get(id) or super().setup(id)

    def animation(self, id):
        return self.extra.get(id) or super().animation(id)

    def motion_table(self, id):
        return self.extra.get(id) or super().motion_table(id)


def at(x=0.0, y=0.0, z=0.0, heading=0.0):
    return Position.outdoors(ORIGIN[0] + x, ORIGIN[1] + y, ORIGIN[2] + z, facing(heading))


def offset(actor):
    return at().offset_to(actor.position)[:2]


def state(forward=None, flags=0, sticky_to=0, **fields):
    return StateMovement(0, MotionState(forward=forward and forward & 0xFFFF, **fields), flags, sticky_to)


def go(place, flags=DEFAULT_FLAGS, min_distance=0.0, fail_distance=FAR, heading=0.0, run_rate=2.375):
    return MoveToPosition(0, place, flags, 0.6, min_distance, fail_distance, 1.0, 15.0, heading, run_rate)


def chase(target, flags=CHASE, run_rate=1.5):
    return MoveToObject(
        0, target.position, flags, 0.6, 0.0, FAR, 1.0, 15.0, 0.0, run_rate, target=target.guid
    )


def playing(actor):
    """What has reached the motion table, each command with its speed."""
    playback = actor.playback
    motions = {playback.substate: playback.speed} | playback.modifiers
    return {command: round(speed, 5) for command, speed in motions.items()}


STANDING = {c.READY: 1.0}


class Rig:
    def __init__(self, *records):
        plain = replace(reference_dats().setup(HUMAN), id=PLAIN, radius=0.5, height=2.0)
        stride = animation(STRIDE, 10, Frame((0.0, 0.1, 0.0)))
        dats = ExtraDats(plain, plain_table(), animation(STILL, 10), stride, animation(LINK, 5), *records)
        self.world = MotionWorld(dats, _space())
        self.controllers = []
        self.sent = []  # each report with its time

    def close(self):
        for guid in list(self.world.actors):
            self.world.remove(guid)

    def spawn(self, place=None, setup=PLAIN, table=PLAIN_TABLE, guid=None, **options):
        guid = guid or max(self.world.actors, default=0) + 1
        return self.world.spawn(guid, place or at(), setup, table, **options)

    def player(self, place=None, setup=PLAIN, table=PLAIN_TABLE, interval=0.2, run_rate=2.375):
        """A player that has entered the world and said all that it has to say about that."""
        actor = self.spawn(place, setup, table)
        actor.body.player = True
        controller = Controller(actor, self._record, lambda: STAMPS, interval)
        controller.set_abilities(Abilities(run_rate, jump_skill=300))
        controller.leave_portal_space()
        self.controllers.append(controller)
        self.run(interval + 0.1)
        self.sent.clear()
        return controller

    def human(self, place=None, **options):
        return self.player(place, HUMAN, HUMAN_TABLE, **options)

    def tick(self, count=1):
        for _ in range(count):
            self.world.tick()
            for controller in self.controllers:
                controller.tick()

    def run(self, seconds):
        self.tick(round(seconds * 30))

    def run_until(self, condition, seconds=30):
        for _ in range(seconds * 30):
            if condition():
                return
            self.tick()
        raise AssertionError("it never happened")

    def reports(self, kind):
        return [report for _, report in self.sent if isinstance(report, kind)]

    def times(self, kind):
        return [time for time, report in self.sent if isinstance(report, kind)]

    @property
    def states(self):
        return self.reports(MoveToState)

    @property
    def positions(self):
        return self.reports(AutonomousPosition)

    @property
    def jumps(self):
        return self.reports(Jump)

    def _record(self, report):
        self.sent.append((self.world.now, report))
