"""A player in a motion world, and a walker to take it somewhere."""

import itertools
import math

from common.messages.position_reports import Stamps
from scripts.worlds import DOOR, HUMAN
from services.sim.motion.controller import Controller
from services.sim.motion.formulas import Abilities
from services.sim.motion.motion_world import MotionWorld
from services.sim.navigation.destination import Destination
from services.sim.navigation.planner import Planner
from services.sim.navigation.walker import Walker
from services.sim.physics.body import ETHEREAL
from services.sim.physics.space import Space

HUMAN_MOTIONS = 0x09000001


def counting_clock():
    """Each reading is 50 microseconds later, which is about what a bit of sliced work takes."""
    readings = itertools.count()
    return lambda: next(readings) * 50e-6


class Trip:
    def __init__(self, dats, start, run_rate=2.0):
        self.space = Space(dats, counting_clock())
        self.world = MotionWorld(dats, self.space)
        self.planner = Planner(self.space)
        self.controller = self.add_player(1, start, run_rate)
        self.player = self.controller.actor
        self.others = []
        self.knocks = []
        self.doors_open = True
        self.walked = 0.0
        self.walker = None

    def add_player(self, guid, position, run_rate=2.0):
        actor = self.world.spawn(guid, position, HUMAN, HUMAN_MOTIONS)
        actor.body.player = True
        controller = Controller(actor, lambda report: None, Stamps)
        controller.set_abilities(Abilities(run_rate, 100))
        controller.leave_portal_space()
        return controller

    def hang_door(self, guid, position):
        door = self.world.spawn(guid, position, DOOR, state=0, creature=False)
        door.body.door = True
        return door

    def begin(self, goal, within=1.0, on_ground=False, **options):
        destination = Destination(self.player, goal, within, on_ground)
        self.walker = Walker(self.controller, self.planner, destination, self._knock, **options)
        self.began = self.world.now

    def tick(self):
        body = self.player.body
        x, y = body.x, body.y
        self.space.stream([body.cell], 0.003)
        self.world.tick()
        for controller in (self.controller, *self.others):
            controller.tick()
        self.planner.advance()
        self.walked += math.hypot(body.x - x, body.y - y)
        return self.walker.tick()

    def finish(self, seconds=200):
        for _ in range(int(seconds * 30)):
            if ending := self.tick():
                return ending
        return None

    def go(self, goal, seconds=200, **options):
        self.begin(goal, **options)
        return self.finish(seconds)

    @property
    def seconds(self):
        return self.world.now - self.began

    def _knock(self, guid):
        self.knocks.append(guid)
        if self.doors_open:
            self.world.actors[guid].set_state(ETHEREAL)
