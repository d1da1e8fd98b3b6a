"""Following a leader through portals.

The server does not say which portal a player has taken. It does tell those who knew the player where that
has come out, and goes on telling of it for some 25 s.
"""

from collections import deque
from typing import Final, NamedTuple

from common.position import Position, blocks_apart
from services.sim.character.character import Character
from services.sim.character.tasks import NEXT_TICK, Task, TaskFailed, until
from services.sim.character.walking import walk
from services.sim.features.journey import Journey, find_portal, pass_through
from services.sim.features.teleports import link_of, portals_in_view
from services.sim.features.use import open_door
from services.sim.motion.controller import Controller
from services.sim.navigation.goal import Goal
from services.sim.world.game_object import GameObject

_TRAIL_TICKS: Final = 45  # the leader seems to run on past a portal until the server's word comes
_REAPPEARING_SECONDS: Final = 5.0

# Metres
_TOUCHING: Final = 1.5  # from a portal's middle
_NEAR_PORTAL: Final = 4.0
_SAME_ARRIVAL: Final = 10.0
_CAUGHT_UP: Final = 3.0


class _Departure(NamedTuple):
    trail: tuple[Position, ...]  # the leader's last steps
    destination: Position


class PortalFollower:
    def __init__(
        self, character: Character, controller: Controller, leader: GameObject, within: float
    ) -> None:
        self._character, self._controller, self._leader, self._within = character, controller, leader, within
        self._departures: deque[_Departure] = deque()
        self._following = True

    def follow(self) -> Task[None]:
        character, controller = self._character, self._controller
        character.start(self._watch(self._leader.sequences.teleport))
        try:
            while True:
                keeping_up = walk(character, controller, self._leader, self._within, open_door, follow=True)
                yield from until(lambda: self._departures, keeping_up)
                while self._departures:
                    yield from self._go_after(self._departures.popleft())
                    yield from self._find_leader()
        finally:
            self._following = False

    def _watch(self, teleports: int) -> Task[None]:
        """In the background, since the leader may take another portal while we are still in the first."""
        trail: deque[Position] = deque(maxlen=_TRAIL_TICKS)
        while self._following:
            self._leader = leader = self._character.known_objects.known.get(self._leader.guid, self._leader)
            if position := leader.position:
                if leader.sequences.teleport != teleports:
                    teleports = leader.sequences.teleport
                    steps = tuple(trail) or (self._controller.actor.position,)
                    self._departures.append(_Departure(steps, position))
                    trail.clear()
                trail.append(position)
            yield NEXT_TICK

    def _go_after(self, departure: _Departure) -> Task[None]:
        character, controller = self._character, self._controller
        portal = yield from find_portal(
            character, self._walk, departure.trail[-1], lambda: self._portal_of(departure)
        )
        if portal:
            return (yield from pass_through(character, controller, self._walk, portal))
        try:  # it has recalled, say
            yield from Journey(character, controller, self._walk, explore=False).to(
                Goal(departure.destination), lambda: self._walk_until_in_view(departure.destination)
            )
        except TaskFailed as failure:
            if failure.kind != "no_path":
                raise
            raise TaskFailed(
                "target_gone", f"{self._leader.name} has gone where no known way leads."
            ) from None

    def _portal_of(self, departure: _Departure) -> GameObject | None:
        """The nearest, unless the leader did not touch it and has come out somewhere else than it leads."""
        candidates = []
        for portal in portals_in_view(self._character):
            link = link_of(portal)
            assert link.position
            gap = min(map(link.position.distance_to, departure.trail)) - max(portal.use_radius, 0.0)
            leads_to = self._character.portals.destination_of(link)
            elsewhere = leads_to and leads_to.distance_to(departure.destination) > _SAME_ARRIVAL
            if gap <= (_TOUCHING if elsewhere else _NEAR_PORTAL):
                candidates.append((gap, portal.guid, portal))
        return min(candidates)[2] if candidates else None

    def _find_leader(self) -> Task[None]:
        """It may have run on out of sight meanwhile."""
        character = self._character
        if not (yield from character.wait_until(self._has_news, _REAPPEARING_SECONDS)):
            try:
                if place := self._leader.position:
                    yield from self._walk_until_in_view(place)
            except TaskFailed as failure:
                if failure.kind != "no_path":
                    raise
            if not (yield from character.wait_until(self._has_news, _REAPPEARING_SECONDS)):
                raise TaskFailed("target_gone", f"{self._leader.name} is not on the other side.")

    def _walk_until_in_view(self, place: Position) -> Task[None]:
        return until(self._has_news, self._walk(place, _CAUGHT_UP))

    def _walk(self, goal: Position | GameObject, within: float) -> Task[None]:
        return walk(self._character, self._controller, goal, within, open_door)

    def _has_news(self) -> bool:
        leader, here = self._leader, self._controller.actor.position
        listed = leader.guid in self._character.known_objects.listed
        near = leader.position is not None and blocks_apart(leader.position.landblock, here.landblock) <= 1
        return bool(self._departures) or (listed and near)
