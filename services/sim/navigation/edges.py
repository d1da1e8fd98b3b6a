"""The graph as one traveller finds it now: with its doors and crowds, and the jumps that it can make."""

from collections.abc import Collection
from typing import Final, NamedTuple

from services.sim.navigation import jumps
from services.sim.navigation.goal import Target
from services.sim.navigation.graph import Graph
from services.sim.navigation.obstacles import Contact, Obstacles
from services.sim.navigation.path import ROOMY, TIGHT, EdgeKind, Spot, Step
from services.sim.navigation.probe import Work
from services.sim.physics.body import Body

# Metres that a search would go out of its way to avoid each of these.
_SQUEEZE: Final = 0.6
_DOOR: Final = 1.5
_NEAR_PORTAL: Final = 4.0
_CREATURE: Final = 15.0  # which may well have made way by the time it is reached
_POINT_OF_HEALTH: Final = 2.0

_JUMP_SECONDS: Final = 2.0  # that a jump takes longer than running would
_CROWD_SIGHT: Final = 30.0  # metres from the start; creatures that are further are dealt with on arrival
_BEFORE_TOUCHING: Final = 0.15
_MOST_RINGS: Final = 200


class Traveller(NamedTuple):
    body: Body
    jumper: jumps.Jumper | None = None  # None if it keeps to the ground
    locked: Collection[Body] = ()  # other shut doors are taken to open
    bad_landings: Collection[Spot] = ()  # of jumps that it has failed to make
    snags: Collection[Spot] = ()  # where it was stopped by something that the plan had not foreseen


class Edge(NamedTuple):
    steps: tuple[Step, ...]
    penalty: float = 0.0  # in metres, on top of its length
    stamina: int = 0
    damage: float = 0.0


class Edges:
    def __init__(self, graph: Graph, traveller: Traveller, start: Spot, target: Target) -> None:
        self.graph = graph
        self.jumper = traveller.jumper if traveller.jumper and traveller.jumper.highest else None
        self.jump_penalty = _JUMP_SECONDS * self.jumper.speed(True) if self.jumper else 0.0
        self.obstacles = Obstacles(graph.probe, traveller.body, target.bodies, traveller.snags)
        self._traveller = traveller
        self.start = start
        self._target = target
        self._rings: dict[Body, list[Spot]] = {}
        self._in_rings: set[Spot] = set()

    def walk(self, start: Spot, end: Spot) -> Work[tuple[Edge | None, Body | None]]:
        """The edge, if it can be walked, and any body that it would be better to go round."""
        contacts = self._contacts(start, end)
        penalty, in_the_way = self._judge(contacts)
        if penalty is not None:
            for margin in (TIGHT,) if start.cramped or end.cramped else (ROOMY, TIGHT):
                if (yield from self.graph.joins(start, end, margin)):
                    step = _step(end, margin, contacts)
                    return Edge((step,), penalty + (_SQUEEZE if margin == TIGHT else 0.0)), in_the_way
        return None, in_the_way

    def shortcut(self, start: Spot, end: Spot, margin: float) -> Work[Step | None]:
        """A walk with that margin, and with no body in its way but a door."""
        contacts = self._contacts(start, end)
        if contacts and self._judge(contacts)[1] and (margin == ROOMY or any(c.touches for c in contacts)):
            return None
        return _step(end, margin, contacts) if (yield from self.graph.joins(start, end, margin)) else None

    def to_goal(self, start: Spot) -> Work[tuple[Edge | None, Body | None]]:
        """As `walk`. The edge ends as near to the goal as is wanted, or else as near as it gets."""
        target, graph = self._target, self.graph
        length = start.distance_to(target.x, target.y) - target.short
        if length <= 0.0 and target.reached_from(start, graph.probe):
            return Edge(()), None
        in_the_way = None
        for aim in dict.fromkeys((max(length, 0.0), length + target.short)):
            x, y = start.towards(target.x, target.y, aim)
            for margin in (TIGHT,) if start.cramped else (ROOMY, TIGHT):
                end = yield from graph.walk(start, x, y, margin)
                if margin == ROOMY and end.distance_to(x, y) > _BEFORE_TOUCHING:
                    continue
                if not target.reached_from(end, graph.probe):
                    break
                contacts = self._contacts(start, end)
                first = next((each for each in contacts if each.touches and not each.body.door), None)
                if first:
                    before = start.towards(x, y, max(first.distance - _BEFORE_TOUCHING, 0.0))
                    stop = yield from graph.probe.walk(start, *before, margin)
                    if target.reached_from(stop, graph.probe):
                        end, contacts = stop, [each for each in contacts if each.body.door]
                penalty, in_the_way = self._judge(contacts)
                if penalty is not None:
                    penalty += _SQUEEZE if margin == TIGHT else 0.0
                    return Edge((_step(end, margin, contacts),), penalty), in_the_way
                break
        return None, in_the_way

    def jump(self, start: Spot, end: Spot) -> Work[Edge | None]:
        jumper = self.jumper
        steps = (yield from jumps.jump_between(self.graph, start, end, jumper)) if jumper else None
        if not (jumper and steps and (jump := steps[1].jump)) or steps[1].end in self._traveller.bad_landings:
            return None
        for before, step in zip((start, steps[0].end, steps[1].end), steps, strict=True):
            if any(contact.touches for contact in self._contacts(before, step.end)):
                return None
        damage = jumps.damage(jump.impact)
        return Edge(
            tuple(steps), self.jump_penalty + _POINT_OF_HEALTH * damage, jumper.stamina(jump.height), damage
        )

    def is_beside_a_body(self, spot: Spot) -> bool:
        return spot in self._in_rings

    def round(self, body: Body, beside: Spot) -> Work[list[Spot]]:
        """Spots round a body, for this plan alone. In the open the graph has no nodes that close."""
        if body not in self._rings and len(self._rings) < _MOST_RINGS:
            probe, ring = self.graph.probe, []
            yield from probe.load_around(beside.dungeon, body.x, body.y)
            middle = probe.stand(body.cell, body.x, body.y, body.z)
            for x, y in self.obstacles.ring(body) if middle else ():
                assert middle
                ring.append((yield from probe.walk(middle, x, y, TIGHT)))
            self._rings[body] = ring
            self._in_rings.update(ring)
        return self._rings.get(body, [])

    def _contacts(self, start: Spot, end: Spot) -> list[Contact]:
        contacts = self.obstacles.on_the_way(start, end)
        return contacts and [
            contact
            for contact in contacts
            if not contact.body.creature
            or self.start.distance_to(contact.body.x, contact.body.y) < _CROWD_SIGHT
        ]

    def _judge(self, contacts: list[Contact]) -> tuple[float | None, Body | None]:
        """The penalty, or None if the way is barred. Then the first body that is worth going round."""
        penalty, in_the_way = 0.0, None
        for _, body, touches in contacts:
            if body.door and body not in self._traveller.locked:
                penalty += _DOOR if touches else 0.0
                continue
            in_the_way = in_the_way or body
            if touches and not body.creature:
                return None, body
            penalty += _CREATURE if touches else _NEAR_PORTAL if body.portal else _SQUEEZE
        return penalty, in_the_way


def _step(end: Spot, margin: float, contacts: list[Contact]) -> Step:
    shut = any(contact.body.door and contact.touches for contact in contacts)
    close = any(not contact.body.door for contact in contacts)
    return Step(EdgeKind.DOOR if shut else EdgeKind.WALK, end, TIGHT if close else margin)
