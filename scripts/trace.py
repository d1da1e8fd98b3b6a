"""Runs movement traces through the simulation's own code, with no network.

    python scripts/trace.py DATS TRACES.json

prints a JSON line for each trace: its `name`, and `ticks` of `cell, x, y, z, heading`.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from common.bus.topics import Key
from common.dat.library import Dats
from common.errors import DrudgeError
from common.geometry import facing
from common.messages.movement import MotionState, StateMovement
from common.messages.position_reports import Stamps
from common.motion_commands import OFF, ON
from common.position import Position
from services.sim.motion.actor import Actor
from services.sim.motion.controller import Controller
from services.sim.motion.formulas import Abilities
from services.sim.motion.motion_world import MotionWorld
from services.sim.physics.body import EDGE_SLIDE, ETHEREAL, GRAVITY
from services.sim.physics.space import Space

HUMAN_SETUP = 0x02000001
HUMAN_MOTION_TABLE = 0x09000001
TICKS_AT_REST = 30  # before tick 0, for a body that starts on the ground

FORWARD_KEYS: dict[str, Key] = {"forward": "forward", "backward": "back"}
SIDESTEP_KEYS: dict[str, Key] = {"left": "step_left", "right": "step_right"}
TURN_KEYS: dict[str, Key] = {"left": "turn_left", "right": "turn_right"}


class Place(msgspec.Struct):
    cell: int
    x: float
    y: float
    z: float
    heading: float

    @property
    def position(self) -> Position:
        return Position(self.cell, self.x, self.y, self.z, facing(self.heading))


class Door(Place):
    setup: int
    motion_table: int = 0
    open: bool = False
    ethereal: bool = False


class Keys(msgspec.Struct, tag="keys"):
    tick: int
    forward: str | None = None
    sidestep: str | None = None
    turn: str | None = None
    run: bool = False


class Jump(msgspec.Struct, tag="jump"):
    tick: int
    extent: float


class Motion(msgspec.Struct, tag="motion"):
    tick: int
    motion: int


class Trace(msgspec.Struct):
    """What is to be run. The recorded ticks have no field here, so they are never read."""

    name: str
    start: Place
    length: int
    commands: list[Keys | Jump | Motion] = []
    run_rate: float = 1.0
    jump_skill: int = 0
    edge_slide: bool = True
    door: Door | None = None


class TraceFile(msgspec.Struct):
    traces: list[Trace]
    setup: int = HUMAN_SETUP
    motion_table: int = HUMAN_MOTION_TABLE


def play(
    dats: Dats, trace: Trace, setup: int = HUMAN_SETUP, motion_table: int = HUMAN_MOTION_TABLE
) -> Iterator[Actor]:
    """Yield the player as it is at each tick."""
    motion_world = MotionWorld(dats, Space(dats))
    if trace.door is not None:
        hang_door(motion_world, trace.door)
    state = GRAVITY | (EDGE_SLIDE if trace.edge_slide else 0)
    player = motion_world.spawn(1, trace.start.position, setup, motion_table, state=state)
    player.body.player = True
    controller = Controller(player, lambda report: None, Stamps)
    controller.set_abilities(Abilities(trace.run_rate, trace.jump_skill))
    controller.leave_portal_space()
    if player.body.on_walkable:
        for _ in range(TICKS_AT_REST):
            motion_world.tick()
    for tick in range(trace.length):
        yield player
        for command in trace.commands:
            if command.tick == tick:
                apply(controller, command)
        motion_world.tick()
        controller.tick()


def hang_door(motion_world: MotionWorld, door: Door) -> None:
    pose = StateMovement(state=MotionState(forward=(ON if door.open else OFF) & 0xFFFF))
    state = ETHEREAL if door.ethereal else 0
    actor = motion_world.spawn(
        2, door.position, door.setup, door.motion_table, state=state, creature=False, movement=pose
    )
    actor.body.door = True


def apply(controller: Controller, command: Keys | Jump | Motion) -> None:
    match command:
        case Keys(_, forward, sidestep, turn, run):
            axes = ((FORWARD_KEYS, forward), (SIDESTEP_KEYS, sidestep), (TURN_KEYS, turn))
            if any(word is not None and word not in keys for keys, word in axes):
                raise DrudgeError(f"The command at tick {command.tick} names an unknown direction.")
            controller.set_keys([keys[word] for keys, word in axes if word is not None], run)
        case Jump():
            controller.jump(command.extent)
        case Motion():
            controller.perform(command.motion)


def describe(player: Actor) -> dict[str, float]:
    at = player.position
    return {"cell": at.cell, "x": at.x, "y": at.y, "z": at.z, "heading": player.heading}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dats", type=Path, help="the folder of DAT files")
    parser.add_argument("traces", type=Path, help="a JSON file with a list of `traces`")
    arguments = parser.parse_args()
    try:
        file = msgspec.json.decode(arguments.traces.read_bytes(), type=TraceFile)
        dats = Dats(arguments.dats)
        for trace in file.traces:
            ticks = [describe(player) for player in play(dats, trace, file.setup, file.motion_table)]
            print(json.dumps({"name": trace.name, "ticks": ticks}))
    except (OSError, msgspec.DecodeError) as error:
        sys.exit(f"Cannot read the traces in {arguments.traces}: {error}")
    except DrudgeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
