"""A trip that joins walks, portals and recalls. It plans again after each, with what that has taught it."""

import math
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Final, cast, get_args

from common.bus import topics
from common.messages.weenie_errors import WeenieError
from common.position import Position
from services.sim.character.character import Character
from services.sim.character.spell_choice import look_up, may_be_free, stats_of
from services.sim.character.tasks import NEXT_TICK, Task, TaskFailed, until
from services.sim.character.walking import rough_length
from services.sim.features.casting import Casting
from services.sim.features.modes import enter_mode
from services.sim.features.recall import recall
from services.sim.features.teleports import ENTERED_PORTAL, RECALL_KINDS, link_of, portals_in_view
from services.sim.features.use import go_and_use, just_out_of_reach
from services.sim.motion.controller import Controller
from services.sim.navigation.goal import Goal
from services.sim.portals.itinerary import Option, Walking, quickest, walks_of
from services.sim.portals.portal_map import Link, is_near
from services.sim.world.game_object import GameObject

MOST_EXPLORED: Final = 8  # portals in one trip
_MOST_USES: Final = 2  # of one link in a trip; some lead somewhere else each time
_SURFACE: Final = -1  # as a region; a dungeon's is its landblock
_DUNGEON_REACH: Final = 1000.0  # metres; a dungeon's map coordinates lie outside its landblock
_MEASURED_WITHIN: Final = 500.0  # metres; a longer walk is taken to be straight, to save loading its land
_BESIDE: Final = 3.0  # metres from a portal's place, from where it would surely be in view
_DESCRIBING_SECONDS: Final = 2.0
_RECALL_RETRIES: Final = 10

# What each costs, in seconds. A recall counts for more than it takes, since it spends mana or components.
_PORTAL: Final = 6.0
_SPELL: Final = 30.0
_COMMAND: Final = 45.0
_LAST_RESORT: Final = 1e6  # more than any walk
_HOPELESS: Final = _LAST_RESORT / 10  # a walk for which the coarse search finds no way

Walk = Callable[[Position | GameObject, float], Task[None]]  # to within so many metres


class Journey:
    def __init__(self, character: Character, controller: Controller, walk: Walk, explore: bool) -> None:
        self._character, self._controller, self._walk = character, controller, walk
        self._name = character.player.name if character.player else ""
        self._may_explore = MOST_EXPLORED if explore else 0
        self._start = controller.actor.position  # where the last teleport came out
        self._dead_ends: list[tuple[Position, Position]] = []  # walks that have failed
        self._measured: dict[tuple[Position, Position], float] = {}
        self._uses: list[Link] = []
        self._setback: TaskFailed | None = None
        self._regions: dict[int, int] = {}

    def to(self, goal: Goal, last_walk: Callable[[], Task[None]]) -> Task[None]:
        character = self._character
        while (links := (yield from self._plan(goal))) is not None:
            arrivals, link = character.arrivals, links[0] if links else None
            try:
                if link is None:
                    return (yield from last_walk())
                yield from self._take(link)
            except TaskFailed as failure:
                if failure.kind in ("no_path", "stuck") and (link is None or link.position):
                    self._dead_ends.append((self._start, (link and link.position) or goal.position))
                    if failure.kind == "stuck":  # there is a way, so no portal need be tried on chance
                        self._setback, self._may_explore = failure, 0
                elif link and failure.kind in ("refused", "target_gone"):
                    self._uses += [link] * _MOST_USES
                    self._setback = failure
                    character.portals.note_refusal(self._name, link, character.now)
                else:
                    raise
            if character.arrivals != arrivals:
                self._start = self._controller.actor.position
        raise self._failure()

    def _failure(self) -> TaskFailed:
        setback = self._setback
        if setback and setback.kind != "target_gone":
            return setback
        why = f" {setback.detail}" if setback else ""
        return TaskFailed("no_path", f"No way is known to that place, on foot or by portal.{why}")

    # Planning

    def _plan(self, goal: Goal) -> Task[list[Link] | None]:
        character = self._character
        if not goal.position.finite:
            return None
        links = yield from self._search(goal)
        if self._may_explore and (links is None or (links and not links[-1].destination)):
            # ACE describes a place a second after the character has come to it.
            yield from character.sleep(character.phase_since + _DESCRIBING_SECONDS - character.now)
            yield from character.receipt()
            links = yield from self._search(goal)
        return links

    def _search(self, wanted: Goal) -> Task[list[Link] | None]:
        """Walks count as straight until a plan has them in it. Then they are measured, and it plans again."""
        here, speed = self._controller.actor.position, max(self._controller.actor.interpreter.max_speed, 1.0)
        goal = wanted.position
        if self._region(here) != _SURFACE and not goal.indoors and here.distance_to(goal) < _DUNGEON_REACH:
            goal = Position.in_cell(here.cell, goal.world)
        options = self._options(here, goal)

        def metres(start: Position, end: Position) -> float:
            start_of_stay = self._start if start is here else start
            failed = any(is_near(start_of_stay, a) and is_near(end, b) for a, b in self._dead_ends)
            return math.inf if failed else max(self._measured.get((start, end), 0.0), start.distance_to(end))

        while True:
            links = yield from _by_ticks(quickest(here, goal, options, Walking(speed, self._region, metres)))
            walks = walks_of(here, links, goal) if options and links is not None else []
            new = [
                (a, b)
                for a, b in walks
                if (a, b) not in self._measured and a.distance_to(b) < _MEASURED_WITHIN
            ]
            if not new:
                return links
            for start, end in new:
                aim = wanted._replace(position=end) if end is goal else Goal(end)
                length = yield from rough_length(self._character, start, aim)
                self._measured[start, end] = _HOPELESS * speed if length is None else length

    def _options(self, here: Position, goal: Position) -> list[Option]:
        character = self._character
        links = character.portals.links_for(self._name)
        way_out = Link("lifestone", character=self._name)
        if self._region(here) != _SURFACE and not any(map(way_out.is_same, links)):
            links.append(way_out)
        exists = self._region(goal) != _SURFACE or character.motion_world.dats.landblock(goal.landblock)
        refused = character.portals.refused_lately(self._name, character.now)
        options = []
        for link in links:
            seconds = self._seconds_for(link)
            if not link.destination:  # rather a portal than a recall
                seconds += _LAST_RESORT * (2 if link.position else 4) if self._may_explore else math.inf
            if any(map(link.is_same, refused)):
                seconds += _LAST_RESORT
            if exists and seconds < math.inf and sum(map(link.is_same, self._uses)) < _MOST_USES:
                options.append(Option(link, seconds))
        return options

    def _seconds_for(self, link: Link) -> float:
        if link.position:
            return _PORTAL
        if link.name in get_args(topics.RecallPlace):
            return _COMMAND
        with suppress(TaskFailed, ValueError):  # the file may name anything
            spell, _ = look_up(self._character, int(link.name))
            if spell.kind in RECALL_KINDS and (
                spell.id in stats_of(self._character).spells or may_be_free(spell)
            ):
                return _SPELL
        return math.inf

    def _region(self, place: Position) -> int:
        if not place.indoors:
            return _SURFACE
        if (landblock := place.landblock) not in self._regions:
            dungeon = self._character.motion_world.space.land.static_world.is_dungeon(landblock)
            self._regions[landblock] = landblock if dungeon else _SURFACE
        return self._regions[landblock]

    # Doing

    def _take(self, link: Link) -> Task[None]:
        character, controller = self._character, self._controller
        if link.position:
            portal = yield from find_portal(
                character, self._walk, link.position, lambda: _in_view(character, link)
            )
            if not portal:
                character.portals.forget(link)
                raise TaskFailed("target_gone", f"{link.name} is no longer there.")
            yield from pass_through(character, controller, self._walk, portal)
        elif link.name not in get_args(topics.RecallPlace):
            assert character.player
            spell, _ = look_up(character, int(link.name))
            yield from Casting(character, controller, character.player, _RECALL_RETRIES, False).cast(spell)
            yield from enter_mode(character, controller, "peace")
        else:
            yield from recall(character, controller, cast(topics.RecallPlace, link.name))
        self._uses.append(link)
        if not link.destination:
            self._may_explore -= 1


def _in_view(character: Character, link: Link) -> GameObject | None:
    return next((each for each in portals_in_view(character) if link.is_same(link_of(each))), None)


def _by_ticks(search: Generator[None, None, list[Link] | None]) -> Task[list[Link] | None]:
    try:
        while True:
            next(search)
            yield NEXT_TICK
    except StopIteration as done:
        return cast(list[Link] | None, done.value)


def find_portal(
    character: Character, walk: Walk, place: Position, look: Callable[[], GameObject | None]
) -> Task[GameObject | None]:
    """Walks towards the place until `look` finds it. None if it is not to be seen from there."""
    yield from until(look, walk(place, _BESIDE))
    yield from described(character, look)
    return look()


def described(character: Character, look: Callable[[], object]) -> Task[None]:
    """Gives the server its time to describe something that should be in view."""
    if not (yield from character.wait_until(look, _DESCRIBING_SECONDS)):
        yield from character.receipt()  # the server or net may only have stalled
        yield from character.wait_until(look, _DESCRIBING_SECONDS)


def pass_through(character: Character, controller: Controller, walk: Walk, portal: GameObject) -> Task[None]:
    with character.listening(WeenieError) as inbox:
        try:
            yield from walk(portal, just_out_of_reach(controller, portal))
            yield from go_and_use(character, controller, portal)
        except TaskFailed as failure:
            if failure.kind != "teleported":
                raise
            yield from character.wait_until(lambda: character.arrived, math.inf)
            if WeenieError(ENTERED_PORTAL) not in inbox.messages:  # as when it is touched on the way up to it
                raise
