"""A player in a motion world, a walker to take it somewhere, and the realm's referee to watch."""

import itertools
import math
from typing import Any

from common.bus.poses import TICK_SECONDS
from common.dat.library import Dats
from common.messages.position_reports import Stamps
from common.position import Position
from practice_realm.server.referee.fouls import Referee
from practice_realm.server.referee.reports import PlayerFacts, ReportChecker, WorldQueries
from scripts.worlds import DOOR, HUMAN
from services.sim.motion.actor import Actor
from services.sim.motion.controller import Controller
from services.sim.motion.formulas import Abilities, jump_height
from services.sim.motion.motion_world import MotionWorld
from services.sim.motion.reports import Report
from services.sim.navigation.destination import Destination
from services.sim.navigation.planner import Planner
from services.sim.navigation.walker import Ending, Walker
from services.sim.physics.body import ETHEREAL
from services.sim.physics.space import Space

HUMAN_MOTIONS = 0x09000001
ABILITIES = Abilities(run_rate=2.0, jump_skill=100, stamina=100)


class Trip:
    walker: Walker  # once it has begun

    def __init__(self, dats: Dats, start: Position, run_rate: float = 2.0) -> None:
        readings = itertools.count()  # each is later by about what a slice of loading takes
        self.space = Space(dats, lambda: next(readings) * 50e-6)
        self.world = MotionWorld(dats, self.space)
        self.planner = Planner(self.space)
        self.referee = Referee()
        self.reports: list[Report] = []
        self.others: list[Controller] = []
        self.knocks: list[int] = []
        self.doors_open = True
        self.began = 0.0
        self.walked = self.travelled = 0.0  # on the ground plan, and with its ups and downs
        self.restart(start, run_rate)

    def restart(self, start: Position, run_rate: float) -> None:
        """With a new player, in the same world and with all that is known of it."""
        queries = WorldQueries(self.space.static_world, lambda place, since: [], lambda place: False)
        self._checker = ReportChecker(self.referee, "Walker", queries, start, self.world.now)
        self.controller = self.add_player(1, start, run_rate)
        self.player = self.controller.actor
        while not self.player.settled:
            self.space.stream([start.cell], math.inf)
            self.world.tick()

    def add_player(self, guid: int, position: Position, run_rate: float = 2.0) -> Controller:
        actor = self.world.spawn(guid, position, HUMAN, HUMAN_MOTIONS)
        actor.body.player = True
        self.space.body_index.refile(actor.body)
        controller = Controller(actor, self.reports.append if guid == 1 else lambda report: None, Stamps)
        controller.set_abilities(ABILITIES._replace(run_rate=run_rate))
        controller.leave_portal_space()
        return controller

    def hang_door(self, guid: int, position: Position) -> Actor:
        door = self.world.spawn(guid, position, DOOR, state=0, creature=False)
        door.body.door = True
        return door

    def begin(
        self, goal: Position | int, within: float = 1.0, on_ground: bool = False, **options: Any
    ) -> None:
        destination = Destination(self.player, goal, within, on_ground)
        self.walker = Walker(self.controller, self.planner, destination, self._knock, **options)
        self.began, self.walked, self.travelled = self.world.now, 0.0, 0.0
        self.reports.clear()

    def tick(self) -> Ending | None:
        body, judged = self.player.body, len(self.reports)
        x, y, z = self.player.point
        self.space.stream([body.cell], 0.003)
        self.world.tick()
        for controller in (self.controller, *self.others):
            controller.tick()
        self.walked += math.hypot(body.x - x, body.y - y)
        self.travelled += math.dist((x, y, z), self.player.point)
        ending = self.walker.tick()
        self.planner.advance()
        run_rate, skill, *_ = self.player.interpreter.abilities or ABILITIES
        for report in self.reports[judged:]:
            facts = PlayerFacts(self.world.now, True, Stamps(), run_rate, jump_height(skill, 1.0))
            self._checker.judge(report, facts)
        return ending

    def finish(self, seconds: float = 200.0) -> Ending | None:
        for _ in range(round(seconds / TICK_SECONDS)):
            if ending := self.tick():
                return ending
        return None

    def go(self, goal: Position | int, seconds: float = 200.0, **options: Any) -> Ending | None:
        self.begin(goal, **options)
        return self.finish(seconds)

    @property
    def seconds(self) -> float:
        return self.world.now - self.began

    def _knock(self, guid: int) -> None:
        self.knocks.append(guid)
        if self.doors_open:
            self.world.actors[guid].set_state(ETHEREAL)
