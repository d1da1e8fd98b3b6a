"""The houses, which one can enter; the lookout and the bridge, which one can climb; the landmarks."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from common.dat.cells import Static
from common.dat.models import Cylinder
from common.geometry import ZERO, Frame, facing
from practice_realm.island.layout import BRIDGE_HEIGHT, FLOOR_RISE, LOOKOUT_HEIGHT
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.primitives import (
    FaceMaterial,
    MeshFace,
    Ring,
    at,
    beam,
    box,
    euler,
    flat,
    lathe,
    moved,
    panel,
)
from practice_realm.island.places import materials
from practice_realm.island.places.materials import PAVING, PLANKS, STONE, TIMBER
from practice_realm.island.places.props import Props, gable_roof
from practice_realm.island.places.rooms import Room, RoomMaterials

_WALL: Final = 0.5
_DOOR_HALF_WIDTH: Final = 1.0
_DOOR_HEIGHT: Final = 2.6
_ROOM_HEIGHT: Final = 3.3
_PLINTH: Final = 0.8
_FOOTING: Final = -0.5


class House(NamedTuple):
    """A house's plan. Its door is in the middle of its -y gable. It must lie within one outdoor cell."""

    frame: Frame
    half_width: float
    half_depth: float
    eaves: float
    walls: FaceMaterial
    roof: FaceMaterial
    back_room: bool = False

    @property
    def ridge(self) -> float:
        return self.eaves + 0.9 * self.half_width


def house_rooms(house: House, props: Props) -> list[Room]:
    """The front doorway, the room, and perhaps another doorway and a back room."""
    x, y = house.half_width - _WALL, house.half_depth - _WALL
    inside = RoomMaterials(PLANKS, materials.PANELLING, TIMBER)
    sill = RoomMaterials(PAVING, TIMBER, TIMBER)

    def doorway(south: float, north: float) -> Room:
        return Room(-_DOOR_HALF_WIDTH, south, _DOOR_HALF_WIDTH, north, FLOOR_RISE, _DOOR_HEIGHT, sill)

    def room(south: float, north: float, *furniture: tuple[int, float, float, float]) -> Room:
        statics = tuple(Static(model, at(a, b, FLOOR_RISE, heading)) for model, a, b, heading in furniture)
        return Room(-x, south, x, north, FLOOR_RISE, _ROOM_HEIGHT, inside, statics)

    def windows(y: float) -> list[tuple[int, float, float, float]]:
        return [(props.window, -x, y, 90.0), (props.window, x, y, 270.0)]

    parlour = [
        *windows(-2.2),
        (props.table, x - 0.9, -2.0, 0.0),
        (props.rug, 0.0, -2.0, 0.0),
        (props.hearth, -x, -0.2, 90.0),
        (props.barrel, 0.6 - x, 0.6 - y, 0.0),
    ]
    bedroom = [*windows(3.0), (props.bed, 0.7 - x, y - 1.2, 0.0), (props.crate, x - 0.7, y - 0.7, 10.0)]
    if not house.back_room:
        return [doorway(-house.half_depth, -y), room(-y, y, *parlour, *bedroom)]
    return [
        doorway(-house.half_depth, -y),
        room(-y, 1.0, *parlour),
        doorway(1.0, 1.4),
        room(1.4, y, *bedroom),
    ]


def house_shell(catalog: AssetCatalog, house: House) -> int:
    _, x, y, eaves, *_ = house
    solid, faces = [], []
    for heading, half, out in ((0.0, x, y), (90.0, y, x), (180.0, x, y), (270.0, y, x)):
        wall = list(_wall(house, half, door=heading == 0.0, gable=half == x))
        trim = _framing(house, half, door=heading == 0.0, gable=half == x)
        solid += moved(moved(wall, (0.0, -out, 0.0)), ZERO, facing(heading))
        faces += moved(moved(wall + trim, (0.0, -out, 0.0)), ZERO, facing(heading))
    roof = gable_roof(x + 0.6, y + 0.6, eaves - 0.54, house.ridge, house.roof)
    faces += roof + beam(
        (0.0, -y - 0.65, house.ridge + 0.26), (0.0, y + 0.65, house.ridge + 0.26), 0.24, TIMBER
    )
    faces += box(
        (0.4 * x, 0.4 * y, eaves), (0.4 * x + 0.9, 0.4 * y + 0.9, house.ridge + 0.7), STONE, materials.IRON
    )
    solid += [face for face in roof if face.material == house.roof]
    return catalog.mesh(faces, [face._replace(hollow=True) for face in solid])


def _wall(house: House, half: float, door: bool, gable: bool) -> Iterator[MeshFace]:
    """A wall along x, facing -y."""

    def piece(left: float, right: float, low: float, high: float, material: FaceMaterial) -> MeshFace:
        return panel((left, 0.0, low), (right, 0.0, low), high - low, material)

    gap = _DOOR_HALF_WIDTH
    for left, right in ((-half, -gap), (gap, half)) if door else ((-half, half),):
        yield piece(left, right, _FOOTING, _PLINTH, STONE)
        yield piece(left, right, _PLINTH, house.eaves, house.walls)
    if door:
        yield piece(-gap, gap, _FOOTING, FLOOR_RISE, STONE)
        yield piece(-gap, gap, FLOOR_RISE + _DOOR_HEIGHT, house.eaves, house.walls)
    if gable:
        yield flat(
            [(-half, 0.0, house.eaves), (half, 0.0, house.eaves), (0.0, 0.0, house.ridge)], house.walls
        )


def _framing(house: House, half: float, door: bool, gable: bool) -> list[MeshFace]:
    """The timbers and windows of one wall."""
    eaves, post, lintel = house.eaves, _DOOR_HALF_WIDTH + 0.11, FLOOR_RISE + _DOOR_HEIGHT + 0.11
    timbers = [((-half, _PLINTH), (-half, eaves)), ((-half, eaves), (half, eaves))]
    timbers.append(((-half, lintel), (half, lintel)))
    windows = [(side * (half + post) / 2, 1.25) for side in (-1, 1)]
    for side in (-1, 1):
        timbers.append(((side * post, 0.0 if door else _PLINTH), (side * post, eaves)))
        timbers.append(((side * post, _PLINTH), (side * half, _PLINTH)))
    if not door:
        timbers += [((-post, _PLINTH), (post, lintel)), ((post, _PLINTH), (-post, lintel))]
        timbers.append(((-post, _PLINTH), (post, _PLINTH)))
    if eaves > lintel + 2.0:
        windows += [(x, lintel + 0.8) for x, _ in windows]
    if gable:
        collar = eaves + 0.6 * (house.ridge - eaves)
        timbers += [((-0.4 * half, collar), (0.4 * half, collar)), ((0.0, collar), (0.0, house.ridge))]
        timbers += [((side * 0.62 * half, eaves), (side * 0.3 * half, collar)) for side in (-1, 1)]
        windows.append((0.0, eaves + 0.55))
    faces = []
    for number, ((x1, z1), (x2, z2)) in enumerate(timbers):
        sunk = 0.002 * number  # so that no two faces fight for one plane where timbers cross
        faces += beam((x1, sunk, z1), (x2, sunk, z2), 0.2, TIMBER)
    for x, z in windows:
        faces += moved(_window(), (x, 0.0, z))
    return faces


def _window() -> list[MeshFace]:
    faces = [panel((-0.5, -0.03, 0.0), (0.5, -0.03, 0.0), 1.15, materials.WINDOW)]
    for left in (-0.92, 0.5):
        faces += box((left, -0.06, 0.0), (left + 0.42, 0.0, 1.15), materials.SHUTTER)
    faces += box((-0.58, -0.24, -0.22), (0.58, 0.0, -0.03), PLANKS)
    return faces + box((-0.54, -0.27, -0.03), (0.54, -0.02, 0.14), materials.BLOSSOM)


def lookout(catalog: AssetCatalog) -> int:
    """A stone platform with a parapet, and ten steps up to it."""
    top = LOOKOUT_HEIGHT
    solid = box((-3.0, -3.0, _FOOTING), (3.0, 3.0, top), STONE, PAVING)
    for step in range(1, 10):
        solid += box(
            (-1.5, -3.0 - 0.6 * step, _FOOTING), (1.5, -2.4 - 0.6 * step, top - 0.3 * step), STONE, PAVING
        )
    for west, south, east, north in ((-3.0, -3.0, -2.6, 3.0), (2.6, -3.0, 3.0, 3.0), (-2.6, 2.6, 2.6, 3.0)):
        solid += box((west, south, top), (east, north, top + 1.0), STONE)
    pole = beam((2.8, 2.8, top), (2.8, 2.8, top + 5.0), 0.1, TIMBER)
    return catalog.mesh(
        solid + pole + box((2.78, 1.2, top + 3.9), (2.82, 2.8, top + 4.9), materials.AWNING), solid
    )


def broken_bridge(catalog: AssetCatalog) -> int:
    """Stairs lead up to one pier. The other stands alone, beyond a gap of two metres."""
    top = BRIDGE_HEIGHT
    solid = box((-2.0, -2.0, _FOOTING), (2.0, 3.0, top), STONE, PAVING)
    solid += box((-2.0, -8.0, _FOOTING), (2.0, -4.0, top), STONE, PAVING)
    for step in range(1, 8):
        solid += box(
            (-2.0, -8.0 - 0.6 * step, _FOOTING), (2.0, -7.4 - 0.6 * step, top - 0.3 * step), STONE, PAVING
        )
    return catalog.mesh(solid, solid)


def windmill(catalog: AssetCatalog) -> int:
    """A windmill with its sails on its -y side."""
    body = lathe([Ring(-2.0, 3.9), Ring(2.0, 3.55)], STONE, 12)
    body += lathe([Ring(2.0, 3.5), Ring(11.0, 2.5)], materials.WHITEWASH, 12)
    body += lathe(
        [Ring(10.8, 0.0), Ring(10.81, 3.0), Ring(12.6, 2.0), Ring(14.2, 0.0)], materials.RED_TILES, 12
    )
    body += beam((0.0, 0.0, 11.4), (0.0, -4.2, 11.4), 0.45, TIMBER) + moved(_window(), (0.0, -3.2, 5.0))
    sail = beam((0.0, 0.0, 0.0), (0.0, 0.0, 7.8), 0.22, TIMBER) + box(
        (0.1, 0.0, 1.8), (1.7, 0.04, 7.6), materials.LINEN
    )
    for rung in range(6):
        sail += beam((0.0, -0.03, 1.8 + 1.16 * rung), (1.75, -0.03, 1.8 + 1.16 * rung), 0.09, TIMBER)
    sails = [
        face for angle in (25, 115, 205, 295) for face in moved(sail, (0.0, -4.0, 11.4), euler(roll=angle))
    ]
    return catalog.setup([catalog.mesh(body + sails)], cylinders=(Cylinder((0.0, 0.0, -2.0), 3.7, 14.0),))


def tower(catalog: AssetCatalog) -> int:
    faces = lathe([Ring(-3.0, 3.6), Ring(12.0, 3.0), Ring(13.0, 3.7), Ring(15.0, 3.7)], STONE, 12)
    faces += lathe([Ring(14.9, 0.0), Ring(14.91, 4.4), Ring(17.0, 2.4), Ring(21.0, 0.0)], materials.SLATE, 12)
    for heading in range(0, 360, 90):
        faces += moved(moved(_window()[:1], (0.0, -3.7, 13.4)), ZERO, facing(heading))
    return catalog.setup([catalog.mesh(faces)], cylinders=(Cylinder((0.0, 0.0, -3.0), 3.5, 20.0),))
