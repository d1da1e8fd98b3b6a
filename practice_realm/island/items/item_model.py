"""An item's model, and how it becomes a Setup and an icon."""

from typing import Final, NamedTuple

from common.dat.fields import Sphere
from common.dat.models import RESTING, AnimationFrame
from common.geometry import IDENTITY, ZERO, Frame, Quat, Vec3, multiply, rotate, scale
from practice_realm.island.ids import SetupId
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.icons import draw_icon
from practice_realm.island.modelling.primitives import MeshFace, euler, moved

FROM_ABOVE: Final = euler(28.0, yaw=200.0)  # shows an icon the +y side, and some of the top
FACE_ON: Final = euler(8.0, yaw=188.0)
ON_ITS_BACK: Final = euler(90.0)  # +y up

_SMALLEST: Final = 0.28  # metres; anything smaller is enlarged, or it would be lost in the grass
_IN_USE: Final = (0, 1, 3, 6, 52)  # the placements: default, right hand, left hand, shield, in flight


class ItemModel(NamedTuple):
    """What is held has its grip at the origin. What flies points along y."""

    faces: list[MeshFace]
    lying: Quat = IDENTITY  # how it is turned on the ground
    shown: Quat = FROM_ABOVE  # and in its icon
    fattened: Vec3 = (1.0, 1.0, 1.0)  # in its icon, where a thin thing would be lost
    flies: bool = False


def diagonal(rotation: Quat) -> Quat:
    """For the icon of a long thing, which this rotation stands upright."""
    return multiply(euler(roll=45.0), rotation)


def _stretched(faces: list[MeshFace], wide: float, deep: float, tall: float) -> list[MeshFace]:
    return [
        face._replace(points=tuple((x * wide, y * deep, z * tall) for x, y, z in face.points))
        for face in faces
    ]


def add_item(catalog: AssetCatalog, id: SetupId, item: ItemModel) -> None:
    xs, ys, zs = zip(
        *(rotate(item.lying, point) for face in item.faces for point in face.points), strict=True
    )
    growth = max(_SMALLEST / max(max(axis) - min(axis) for axis in (xs, ys, zs)), 1.0)
    underside = ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, min(zs))
    lying = Frame(scale(underside, -growth), item.lying)
    catalog.setup(
        [catalog.mesh(_stretched(item.faces, growth, growth, growth))],
        [lying],
        id,
        placements=dict.fromkeys(_IN_USE, AnimationFrame((Frame(),))) | {RESTING: AnimationFrame((lying,))},
        spheres=(Sphere(ZERO, 0.05),) if item.flies else (),
    )
    catalog.icon(id.icon, draw_icon(moved(_stretched(item.faces, *item.fattened), rotation=item.shown)))
