"""Draws the particles of spells and of their projectiles, all in one call, and none while there are none."""

from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Final, NamedTuple

import numpy as np
from vispy import gloo

from common.bus.topics import ObjectInfo
from common.messages.flags import ItemType
from common.messages.objects import weenie_from
from services.view.array_math import Array
from services.view.assets.object_models import PosableModel
from services.view.gpu import Gpu, assign
from services.view.interpolation import BodyPoses
from services.view.scene import particles
from services.view.scene.particles import Look, Particles, Rgb
from services.view.shader_programs import Program
from services.view.viewpoint import Viewpoint

MOST_EFFECTS: Final = 32  # at once, and as many projectiles

_TAIL: Final = 2.5  # metres
_CORNERS: Final = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])
_VERTEX: Final = np.dtype([("a_centre", "f4", 4), ("a_corner", "f4", 2), ("a_colour", "f4", 4)])


class _Effect(NamedTuple):
    guid: int
    look: Look
    began: float


class SpellEffects:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._program = gpu, gpu.program(Program.PARTICLES)
        self._buffer = gloo.VertexBuffer(np.zeros(1, _VERTEX))
        self._effects: deque[_Effect] = deque(maxlen=MOST_EFFECTS)
        self._projectiles: dict[int, Rgb | None] = {}  # a spell has a colour, and an arrow none
        self._launched_from: dict[int, Array] = {}

    def play(self, on: ObjectInfo, script: int, now: float) -> None:
        self._effects.append(_Effect(on.guid, particles.look_of(script, on.name), now))

    def find_projectiles(self, objects: Mapping[int, ObjectInfo]) -> None:
        flying = (info for info in objects.values() if info.missile and not info.hidden)
        self._projectiles = {
            info.guid: particles.colour_of_projectile(info.name) if _is_spell(info) else None
            for info in islice(flying, MOST_EFFECTS)
        }
        self._launched_from = {
            guid: start for guid, start in self._launched_from.items() if guid in self._projectiles
        }

    def draw(
        self, bodies: BodyPoses, models: Mapping[int, PosableModel], view: Viewpoint, now: float
    ) -> None:
        """After everything solid, which hides the particles behind it."""
        clouds = [*self._on_objects(bodies, models, now), *self._in_flight(bodies, now)]
        if not clouds:
            return
        vertices = np.zeros((len(clouds), particles.COUNT, len(_CORNERS)), _VERTEX)
        vertices["a_corner"] = _CORNERS
        for quads, (feet, colour, (offsets, radii, opacities)) in zip(vertices, clouds, strict=True):
            quads["a_centre"] = np.column_stack([offsets + (feet - view.eye), radii])[:, None]
            quads["a_colour"][..., :3] = colour
            quads["a_colour"][..., 3] = opacities[:, None]
        self._buffer.set_data(vertices.ravel())
        self._program.bind(self._buffer)
        assign(self._program, u_projection=view.projection, u_right=view.axes[0], u_up=view.axes[2])
        self._gpu.set_mode(blend=True, write_depth=False, cull=False)
        self._gpu.draw(self._program)

    def _on_objects(
        self, bodies: BodyPoses, models: Mapping[int, PosableModel], now: float
    ) -> Iterator[tuple[Array, Rgb, Particles]]:
        while self._effects and now - self._effects[0].began >= self._effects[0].look.seconds:
            self._effects.popleft()
        for guid, (shape, colour, seconds), began in self._effects:
            if 0 <= now - began < seconds and (row := bodies.row_of(guid)) is not None:
                height = models[guid].height if guid in models else 0.0
                yield bodies.world[row], colour, shape((now - began) / seconds, height)

    def _in_flight(self, bodies: BodyPoses, now: float) -> Iterator[tuple[Array, Rgb, Particles]]:
        for guid, colour in self._projectiles.items():
            if (row := bodies.row_of(guid)) is not None:
                here = bodies.world[row]
                back = self._launched_from.setdefault(guid, here) - here
                tail = back * (_TAIL / max(float(np.linalg.norm(back)), _TAIL))
                if colour:
                    yield here, colour, particles.comet(tail, now)
                elif tail.any():
                    yield here, particles.STREAK_COLOUR, particles.streak(tail)


def _is_spell(missile: ObjectInfo) -> bool:
    """As against an arrow or a thrown weapon, which has a model of its own to be seen by."""
    if missile.item is None or not missile.item.weenie:
        return False
    return not weenie_from(missile.item.weenie).item_type & ItemType.MISSILE_WEAPON
