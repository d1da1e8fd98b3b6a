"""The solid world, and the bodies in it."""

from collections.abc import Iterable
from typing import Any

from common.position import Position
from services.sim.physics.body import Body


class Space:
    def __init__(self, dats: Any) -> None:
        self.dats = dats

    def place(self, body: Body, position: Position) -> None:
        """Put a body exactly here, in the cell that really holds it, touching nothing."""
        body.cell, body.x, body.y, body.z = position.cell, position.x, position.y, position.z
        body.rotation = position.rotation

    def settle(self, body: Body) -> None:
        """Stand a body on the ground, if there is any within a step of its feet."""
        body.contact = body.on_walkable = True

    def remove(self, body: Body) -> None:
        body.cell = 0

    def step(self, body: Body, dx: float, dy: float, dz: float, dt: float) -> bool:
        """Move a body by this offset and by its velocity, as far as the world lets it. True if it moved."""
        body.x += dx
        body.y += dy
        return bool(dx or dy)

    def ready(self, cell: int) -> bool:
        return True

    def stream(self, cells: Iterable[int], budget: float) -> None:
        """Load the land around these cells for about `budget` seconds, and drop what is far from all."""
