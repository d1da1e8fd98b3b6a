"""How far a creature strays from ACE's own positions, in a recording of a chase, a fight and the way home."""

import json
import math
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from common.dat.library import Dats
from common.messages.codec import decode_server
from common.messages.movement import UpdateMotion, UpdatePosition
from common.messages.objects import CreateObject
from services.sim.motion.actor import Actor
from services.sim.motion.motion_world import MotionWorld
from services.sim.physics.space import Space

DATA = Path(__file__).resolve().parents[2] / "tests" / "data"
IN_SIGHT = 96.0  # metres


class Replay(NamedTuple):
    creature: Actor
    player: Actor
    strays: list[float]  # metres from each of ACE's positions, as it arrives
    steps: list[float]  # metres that the creature moved in each tick within sight, messages included
    gaps: list[float]  # metres from the player at each attack


def recorded_messages() -> Iterator[tuple[float, object]]:
    sessions = DATA / "wire" / "sessions"
    notes = json.loads((sessions / "monster.notes.json").read_bytes())
    lines = map(json.loads, (sessions / "monster.jsonl").read_bytes().splitlines())
    for time, line in zip(notes["files"]["monster"]["message_times"], lines, strict=True):
        if line["dir"] == "s2c":
            yield time, decode_server(bytes.fromhex(line["hex"]))


def replay(with_positions: bool) -> Replay:
    """The player has no keys to follow here, so it moves as an observer would see it."""
    dats = Dats(DATA / "world")
    motion_world = MotionWorld(dats, Space(dats))
    teleports: dict[int, int] = {}
    result: Replay | None = None
    last = (0.0, 0.0, 0.0)
    for time, message in recorded_messages():
        while motion_world.now < time:
            motion_world.tick()
            if result:
                step, last = math.dist(last, result.creature.point), result.creature.point
                if math.dist(last, result.player.point) < IN_SIGHT:
                    result.steps.append(step)
        match message:
            case CreateObject(guid=guid, physics=physics) if physics.position and physics.setup:
                actor = motion_world.spawn(guid, physics.position, physics.setup, physics.motion_table or 0)
                teleports[guid] = physics.sequences.teleport
                if motion_world.players:
                    result, last = (
                        Replay(actor, next(iter(motion_world.players.values())), [], [], []),
                        actor.point,
                    )
                else:
                    motion_world.players[guid] = actor
            case UpdateMotion(guid=guid, movement=movement):
                motion_world.actors[guid].apply_movement(movement)
                if result and movement.flags and guid == result.creature.guid:
                    result.gaps.append(math.dist(result.creature.point, result.player.point))
            case UpdatePosition(guid=guid, position=position):
                actor = motion_world.actors[guid]
                if result and actor is result.creature:
                    result.strays.append(actor.position.distance_to(position))
                    if not with_positions:
                        continue
                if message.teleport_sequence != teleports[guid]:
                    teleports[guid] = message.teleport_sequence
                    actor.teleport(position)
                else:
                    actor.correct(position, message.grounded)
    assert result is not None
    return result


def stray() -> dict[str, float]:
    figures = {}
    for name, with_positions in (("guided", True), ("alone", False)):
        result = replay(with_positions)
        figures[f"{name}_median_m"] = statistics.median(result.strays)
        figures[f"{name}_worst_m"] = max(result.strays)
        figures[f"{name}_longest_step_m"] = max(result.steps)
    return figures


BENCHMARKS: dict[str, Callable[[], dict[str, float]]] = {"stray": stray}
