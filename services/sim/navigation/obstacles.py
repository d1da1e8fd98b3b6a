"""Doors, portals, creatures and the server's other objects. They come and go, so the graph holds none."""

import math
from collections.abc import Collection, Iterable
from typing import Final, NamedTuple

from services.sim.navigation.path import ROOMY, Spot
from services.sim.navigation.probe import SURE_STEP, Probe
from services.sim.physics.body import Body
from services.sim.physics.body_index import shapes_of
from services.sim.physics.solids import Box

PORTAL_BERTH: Final = 0.8  # metres; walking into a portal uses it

_PIECE: Final = 9.0  # metres of a line for which bodies are looked up at once
_SAMPLE: Final = 0.25  # metres between the tests against a mesh
_SNAG_RADIUS: Final = 0.1
_RING: Final = 8  # points round a body
_PIECE_WORK: Final = 3
_BODY_WORK: Final = 6
_SAMPLE_WORK: Final = 8


class Contact(NamedTuple):
    """A body that a straight walk runs into, or passes with little to spare."""

    distance: float  # from the start of the walk
    body: Body
    touches: bool


class Obstacles:
    """As one traveller meets them. It never meets those that are `ignored`."""

    def __init__(
        self, probe: Probe, traveller: Body, ignored: Collection[Body], snags: Iterable[Spot] = ()
    ) -> None:
        self._probe = probe
        self._traveller = traveller
        self._ignored = ignored
        self._snags = [_marker(spot) for spot in snags]
        self._grid = probe.space.body_index.grid

    def any_within(self, metres: float) -> bool:
        """Of the traveller. It is quick, and errs towards yes."""
        return any(
            map(self._counts, self._grid.near(self._traveller.x, self._traveller.y, metres + 1.0) or ())
        )

    def on_the_way(self, start: Spot, end: Spot) -> list[Contact]:
        """The nearest first. What it is moving away from is left out."""
        length = start.distance_to(end.x, end.y)
        pieces = int(length / _PIECE) + 1
        dx, dy = (end.x - start.x) / pieces, (end.y - start.y) / pieces
        reach = length / pieces / 2.0 + self._probe.radius + ROOMY
        near = dict.fromkeys(self._snags)
        self._probe.store.work += _PIECE_WORK * pieces
        for piece in range(pieces):
            x, y = start.x + dx * (piece + 0.5), start.y + dy * (piece + 0.5)
            for body in self._grid.near(x, y, reach) or ():
                if self._counts(body):
                    near[body] = None
        if not (near and length):
            return []
        contacts = [contact for body in near if (contact := self._contact(start, end, length, body))]
        return sorted(contacts, key=lambda contact: contact.distance)

    def ring(self, body: Body) -> list[tuple[float, float]]:
        """Points from each of which the next is reached with room to spare, all the way round a body."""
        berth = self._probe.radius + _berth(body) + 0.05
        radius = (body.bounding_radius + berth) / math.cos(math.pi / _RING)
        angles = [math.tau * number / _RING for number in range(_RING)]
        points = [(body.x + radius * math.sin(angle), body.y + radius * math.cos(angle)) for angle in angles]
        if body.model.parts:  # a long wall is rounded at its ends, and not on its bounding circle
            reach = body.bounding_radius
            shapes = shapes_of(body, Box(body.x, body.y, body.z, reach, reach))
            corners = {
                (round(x * 2.0) / 2.0, round(y * 2.0) / 2.0)
                for shape in shapes
                for x in (shape.west - berth - 0.25, shape.east + berth + 0.25)
                for y in (shape.south - berth - 0.25, shape.north + berth + 0.25)
            }
            points += sorted(corners)[:: len(corners) // (2 * _RING) + 1]
        return points

    def _counts(self, body: Body) -> bool:
        return (body.portal or body.blocks(self._traveller)) and body not in self._ignored

    def _contact(self, start: Spot, end: Spot, length: float, body: Body) -> Contact | None:
        probe = self._probe
        probe.store.work += _BODY_WORK
        east, north = (end.x - start.x) / length, (end.y - start.y) / length
        along = (body.x - start.x) * east + (body.y - start.y) * north
        aside = (body.x - start.x) * north - (body.y - start.y) * east
        nearest = min(max(along, 0.0), length)
        touching = body.bounding_radius + probe.radius
        gap = math.hypot(along - nearest, aside) - touching
        if gap >= _berth(body) or (start.dungeon and body.cell >> 16 != start.dungeon):
            return None
        z = start.z + (end.z - start.z) * nearest / length
        if (
            start.on_terrain
            and end.on_terrain
            and (ground := probe.space.static_world.height_at(body.x, body.y))
        ):
            z = ground  # a long walk goes over hills
        tall = max(body.height, body.bounding_radius)
        if not z - tall < body.z < z + probe.height + (tall if body.model.parts or body.portal else 0.0):
            return None
        half = math.sqrt(max((touching + ROOMY) ** 2 - aside * aside, 0.0))
        if body.model.parts and not body.portal:
            return self._mesh_contact(
                start, east, north, max(along - half, 0.0), min(along + half, length), z, body
            )
        if along <= 0.0:
            return None
        return Contact(max(along - math.sqrt(max(touching**2 - aside * aside, 0.0)), 0.0), body, gap < 0.02)

    def _mesh_contact(
        self, start: Spot, east: float, north: float, first: float, last: float, z: float, body: Body
    ) -> Contact | None:
        probe = self._probe
        radius, reach = probe.radius - 0.02, body.bounding_radius
        knee = z + probe.collider.step_up * SURE_STEP
        shapes = [
            each for each in shapes_of(body, Box(body.x, body.y, body.z, reach, reach)) if each.top > knee
        ]
        samples, close = int((last - first) / _SAMPLE) + 1, None
        probe.store.work += _SAMPLE_WORK * samples
        for sample in range(1, samples + 1):
            distance = first + (last - first) * sample / samples
            x, y = start.x + east * distance, start.y + north * distance
            for height in (z + radius, z + probe.height - radius):
                for shape in shapes:
                    if shape.touches(x, y, height, radius + ROOMY):
                        if shape.touches(x, y, height, radius):
                            return Contact(max(distance - _SAMPLE, 0.0), body, True)
                        close = close or Contact(distance, body, False)
        return close


def _marker(snag: Spot) -> Body:
    """It stands for a creature, which is gone round if that can be done, and otherwise tried again."""
    body = Body(None)
    body.cell, body.x, body.y, body.z = snag.cell, snag.x, snag.y, snag.z
    body.creature, body.bounding_radius, body.height = True, _SNAG_RADIUS, 2.5
    return body


def _berth(body: Body) -> float:
    return PORTAL_BERTH if body.portal else ROOMY
