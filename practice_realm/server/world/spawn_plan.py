"""What the realm puts into a world: the players' model, where they start, and the objects that they meet.

A world is recognised by the contents of its DAT files, not by their folder.
"""

from typing import Final, NamedTuple

from msgspec.structs import replace

from common.dat.library import Dats
from common.dat.models import motion_key
from common.errors import DrudgeError
from common.geometry import facing
from common.messages.flags import PropertyDataId
from common.motion_commands import NON_COMBAT, ON, RUN_FORWARD
from common.position import Position
from common.world.static_world import StaticWorld
from practice_realm.content.catalog import Content
from practice_realm.island import ids, layout
from practice_realm.island.ids import SetupId
from practice_realm.server.contents.elsewhere import BARE_CONTENT, TEST_WORLD_CONTENT
from practice_realm.server.contents.island import ISLAND_CONTENT
from practice_realm.server.world.objects import ServerModel
from practice_realm.server.world.standing_places import (
    find_spawn,
    is_inside,
    is_open_ground,
    on_this_ground,
    standing_place,
)


class PortalSpawn(NamedTuple):
    name: str
    position: Position
    destination: Position


class SpawnPlan(NamedTuple):
    """Models, and the positions at which to spawn them. A setup of 0 is a model that the world lacks."""

    spawn: Position
    human: ServerModel
    content: Content
    door: ServerModel = ServerModel(0)
    doors: tuple[Position, ...] = ()
    portal: ServerModel = ServerModel(0)
    portals: tuple[PortalSpawn, ...] = ()
    lifestone: ServerModel = ServerModel(0)
    lifestones: tuple[Position, ...] = ()
    greeter: ServerModel = ServerModel(0)
    greeters: tuple[Position, ...] = ()


GREETINGS: Final = (
    "Welcome! Drudges forage to the east and camp to the south-east. Wield a weapon before you go.",
    "A key lies by the well. It opens the chest beside the Grocer, who buys whatever you loot.",
    "The portal leads down to a dungeon, and another there brings you back.",
    "Try the door of the house over there: it opens when you use it.",
)

_HUMAN: Final = ServerModel(0x02000001, 0x09000001)  # in the retail files too

_ISLAND: Final = SpawnPlan(
    layout.SPAWN,
    ServerModel(SetupId.HUMAN, ids.HUMAN_MOTIONS),
    ISLAND_CONTENT,
    door=ServerModel(SetupId.DOOR, ids.DOOR_MOTIONS),
    doors=(layout.COTTAGE_DOOR,),
    portal=ServerModel(SetupId.PORTAL),
    portals=(
        PortalSpawn("Dungeon Portal", layout.DUNGEON_PORTAL, layout.DUNGEON_ARRIVAL),
        PortalSpawn("Surface Portal", layout.SURFACE_PORTAL, layout.SURFACE_ARRIVAL),
    ),
    lifestone=ServerModel(SetupId.LIFESTONE),
    lifestones=(layout.LIFESTONE_SPOT,),
    greeter=ServerModel(SetupId.VILLAGER, ids.HUMAN_MOTIONS),
    greeters=(layout.GREETER,),
)

# The small world on which ACE's answers were recorded: a town with one hut, and a dungeon of nine cells.
_TEST_WORLD: Final = SpawnPlan(
    Position(0xA9B40019, 84.0, 7.1, 94.005),
    _HUMAN,
    TEST_WORLD_CONTENT,
    door=ServerModel(0x02000020, 0x09000020),
    doors=(Position(0xA9B40100, 105.15, 55.064, 94.1, facing(30.0)),),
    portal=ServerModel(0x02000030, scale=8.0),  # it has no portal, so a giant apple stands in
    portals=(
        PortalSpawn(
            "Dungeon Portal", Position(0xA9B4001C, 73.0, 91.0, 94.005), Position(0x01D90102, 20.0, -44.0, 0.0)
        ),
        PortalSpawn(
            "Surface Portal",
            Position(0x01D90102, 22.8, -46.8, 0.005),
            Position(0xA9B4001C, 76.0, 86.0, 94.0, facing(150.0)),
        ),
    ),
    greeter=_HUMAN,
    greeters=(Position(0xA9B40023, 97.0, 67.0, 94.005, facing(200.0)),),
)


def spawn_plan_for(
    static_world: StaticWorld, spawn: Position | None = None, on_ground: bool = False
) -> SpawnPlan:
    """Raises DrudgeError if nobody could stand in this world, or at that spawn."""
    if not _can_run(static_world.dats, _HUMAN):
        raise DrudgeError(
            f"The DAT files in {static_world.dats.folder} have no human (Setup 0x{_HUMAN.setup:08X} with "
            f"MotionTable 0x{_HUMAN.motion_table:08X}). Give --dats a folder with the game's files, "
            "or leave it out for the practice island."
        )
    known = next((plan for plan in (_ISLAND, _TEST_WORLD) if _fits(static_world, plan)), None)
    if spawn:
        spawn = standing_place(static_world, spawn, on_ground)
    elif known and is_open_ground(static_world, known.spawn):
        spawn = standing_place(static_world, known.spawn, on_ground=True)
    else:
        spawn = find_spawn(static_world)
    return (
        _fitted_to_world(static_world, known)._replace(spawn=spawn)
        if known
        else SpawnPlan(spawn, _HUMAN, BARE_CONTENT)
    )


def _has_record(dats: Dats, id: int) -> bool:
    """Unlike reading the record, this logs no warning."""
    return bool(dats.files["portal"].read(id))


def _can_run(dats: Dats, model: ServerModel) -> bool:
    if not (
        _has_record(dats, model.setup) and _has_record(dats, model.motion_table) and dats.setup(model.setup)
    ):
        return False
    table = dats.motion_table(model.motion_table)
    return table is not None and motion_key(NON_COMBAT, RUN_FORWARD) in table.cycles


def _fits(static_world: StaticWorld, plan: SpawnPlan) -> bool:
    """Whether this is the plan's world: its door can open, and stands in a room. Neither holds in retail."""
    dats = static_world.dats
    if not (_has_record(dats, plan.door.setup) and _has_record(dats, plan.door.motion_table)):
        return False
    table = dats.motion_table(plan.door.motion_table)
    swings = table is not None and motion_key(NON_COMBAT, ON) in table.cycles
    return swings and all(is_inside(static_world, door) for door in plan.doors)


def _fitted_to_world(static_world: StaticWorld, plan: SpawnPlan) -> SpawnPlan:
    """The plan with its positions at this world's ground level, less whatever has no model or place here."""

    def placed(model: ServerModel, positions: tuple[Position, ...]) -> tuple[Position, ...]:
        if not (model.setup and _has_record(static_world.dats, model.setup)):
            return ()
        return tuple(filter(None, (on_this_ground(static_world, position) for position in positions)))

    ends = [(name, placed(plan.portal, (start, end))) for name, start, end in plan.portals]
    weenies = plan.content.weenies
    objects = tuple(
        replace(each, position=position)
        for each in plan.content.placed
        for position in placed(
            ServerModel(weenies[each.weenie_class].data_ids[PropertyDataId.SETUP]), (each.position,)
        )
    )
    return plan._replace(
        content=replace(plan.content, placed=objects),
        portals=tuple(PortalSpawn(name, *pair) for name, pair in ends if len(pair) == 2),
        lifestones=placed(plan.lifestone, plan.lifestones),
        greeters=placed(plan.greeter, plan.greeters),
    )
