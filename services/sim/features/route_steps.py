"""Tells whoever records a route of jumps, and of visits to NPCs and vendors. Teleports are told elsewhere."""

import math
from typing import Final

from msgspec import structs

from common.bus import topics
from common.geometry import bearing
from common.handlers import on
from common.messages.layout import Action
from common.messages.position_reports import Jump
from common.messages.use import Use, UseDone
from services.sim.character.character import Character
from services.sim.character.feature import Feature
from services.sim.character.reach import OUT_OF_REACH, gap
from services.sim.character.tasks import NEXT_TICK, Task
from services.sim.world.game_object import GameObject

_STILL: Final = 0.1  # metres a second
_LONGEST_FLIGHT: Final = 20.0  # seconds


class RouteStepsFeature(Feature):
    def __init__(self, character: Character) -> None:
        super().__init__(character)
        self._used: GameObject | None = None
        self._jumps = 0
        character.watch_actions(self._note_action, Use, Jump)

    def _note_action(self, action: Action) -> None:
        if isinstance(action, Use):
            self._used = self.character.known_objects.known.get(action.guid)
        elif isinstance(action, Jump) and self.character.controller:
            self._jumps += 1
            right, forward, _ = action.velocity
            if math.hypot(right, forward) > _STILL:  # a route cannot hold a jump on the spot
                self.character.start(self._land(self._take_off(action.extent, right, forward), self._jumps))

    def _take_off(self, power: float, right: float, forward: float) -> topics.RouteStep:
        """A route has only jumps forward and to each side, so any other is one forward in its direction."""
        actor = self.controller.actor
        sideways = abs(forward) <= _STILL
        return structs.replace(
            self._step("jump"),
            heading=actor.heading if sideways else (actor.heading + bearing(right, forward)) % 360,
            power=power,
            run=actor.interpreter.raw_state.run and forward >= -_STILL,
            sidestep=(1 if right > 0 else -1) if sideways else 0,
        )

    def _land(self, step: topics.RouteStep, number: int) -> Task[None]:
        character, actor = self.character, self.controller.actor

        def over() -> bool:
            return actor.body.on_walkable or self._jumps != number or not character.arrived

        yield NEXT_TICK
        yield from character.wait_until(over, _LONGEST_FLIGHT)
        character.publish(structs.replace(step, arrival=actor.position, ended=character.motion_world.ticks))

    @on(UseDone)
    def _note_visit(self, done: UseDone) -> None:
        thing, self._used = self._used, None
        if done.error or not (thing and thing.actor and self.character.arrived and self.character.controller):
            return
        kind = "vendor" if thing.role == "vendor" else thing.kind
        if kind in ("vendor", "npc") and gap(self.controller.actor, thing) <= thing.use_radius + OUT_OF_REACH:
            step = self._step(kind)
            self.character.publish(
                structs.replace(step, name=thing.name, guid=thing.guid, object_position=thing.position)
            )

    def _step(self, kind: str) -> topics.RouteStep:
        tick = self.character.motion_world.ticks
        return topics.RouteStep(self.character.account, kind, self.controller.actor.position, tick, tick)
