"""The collision primitives, in world coordinates: polygons, upright cylinders and spheres.

They only answer questions of geometry. sweep.py decides how a body responds.
"""

import math
from abc import abstractmethod
from collections.abc import Sequence

from common.dat.fields import Plane
from common.geometry import EPSILON, Vec3, unit

Support = tuple[float, Plane]  # the share of a retreat that frees a sphere, and the plane it then rests on

# Two planes through a side of a face: one with its normal into the face, one along the side. Then its length.
_Side = tuple[float, float, float, float, float, float, float, float, float]


class WorldShape:  # no ABC, whose isinstance is too slow for the sweep
    """Spheres that merely rest against a shape do not touch it."""

    __slots__ = ("bottom", "east", "north", "room", "south", "top", "west")

    def __init__(self, low: Vec3, high: Vec3, room: int = 0) -> None:
        self.room = room  # the indoor cell that it bounds, if any
        self.west, self.south, self.bottom = low
        self.east, self.north, self.top = high

    @abstractmethod
    def touches(self, x: float, y: float, z: float, radius: float) -> bool: ...

    @abstractmethod
    def normal(self, x: float, y: float, z: float, radius: float, rise: float) -> Vec3:
        """Which way it pushes a sphere that comes from here, rising by that much."""

    @abstractmethod
    def nearest(self, x: float, y: float, z: float) -> Vec3:
        """The point of its surface that is nearest to this one. A cylinder's is on its side."""

    def climb(self, z: float, radius: float) -> float:
        """How far a touching sphere must rise at least, if the shape can tell."""
        return 0.0

    @abstractmethod
    def support(
        self, x: float, y: float, z: float, radius: float, back: Vec3, slope: float
    ) -> Support | None:
        """Where a touching sphere comes to rest on top of the shape if it retreats along `back`.

        None if that is not on top, or the normal's z there is no more than `slope`.
        """

    def has_top(self, slope: float) -> bool:
        """Whether any of it has a normal with more z than `slope`."""
        return True

    def bears(self, x: float, y: float, overhang: float) -> bool:
        """Whether it would hold up a body whose centre is over this spot."""
        return True


class WorldPolygon(WorldShape):
    """A convex polygon. It pushes along its normal even at its sides, so corners stop and do not deflect."""

    __slots__ = ("plane", "sides")

    def __init__(self, corners: Sequence[Vec3], plane: Plane, room: int) -> None:
        self.plane = plane
        nx, ny, nz, _ = plane
        sides: list[_Side] = []
        ax, ay, az = corners[-1]
        for bx, by, bz in corners:
            size = math.hypot(bx - ax, by - ay, bz - az)
            if size > 1e-9:
                ex, ey, ez = (bx - ax) / size, (by - ay) / size, (bz - az) / size
                ix, iy, iz = ny * ez - nz * ey, nz * ex - nx * ez, nx * ey - ny * ex
                inward, along = ix * ax + iy * ay + iz * az, ex * ax + ey * ay + ez * az
                sides.append((ix, iy, iz, inward, ex, ey, ez, along, size))
            ax, ay, az = bx, by, bz
        self.sides = tuple(sides)
        xs, ys, zs = zip(*corners, strict=True)
        super().__init__((min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs)), room)

    def touches(self, x: float, y: float, z: float, radius: float) -> bool:
        nx, ny, nz, d = self.plane
        height = nx * x + ny * y + nz * z + d
        radius -= EPSILON
        if not -radius <= height <= radius:
            return False
        spare = radius * radius - height * height  # the squared radius of the circle that the plane cuts
        over_face = True
        for ix, iy, iz, inward, ex, ey, ez, along, size in self.sides:
            inside = ix * x + iy * y + iz * z - inward
            if inside < 0.0:
                if inside * inside > spare:
                    return False
                run = ex * x + ey * y + ez * z - along
                past_end = -run if run < 0.0 else run - size if run > size else 0.0
                if inside * inside + past_end * past_end <= spare:
                    return True
                over_face = False
        return over_face

    def normal(self, x: float, y: float, z: float, radius: float, rise: float) -> Vec3:
        return self.plane[:3]

    def nearest(self, x: float, y: float, z: float) -> Vec3:
        nx, ny, nz, _ = self.plane
        height = self.height_of(x, y, z)
        x, y, z = x - nx * height, y - ny * height, z - nz * height
        best, least = (x, y, z), math.inf
        for ix, iy, iz, inward, ex, ey, ez, along, size in self.sides:
            outside = inward - (ix * x + iy * y + iz * z)
            if outside > 0.0:
                run = ex * x + ey * y + ez * z - along
                slide = min(max(run, 0.0), size) - run
                if outside * outside + slide * slide < least:
                    least = outside * outside + slide * slide
                    best = (
                        x + ix * outside + ex * slide,
                        y + iy * outside + ey * slide,
                        z + iz * outside + ez * slide,
                    )
        return best

    def height_of(self, x: float, y: float, z: float) -> float:
        nx, ny, nz, d = self.plane
        return nx * x + ny * y + nz * z + d

    def support(
        self, x: float, y: float, z: float, radius: float, back: Vec3, slope: float
    ) -> Support | None:
        nx, ny, nz, d = self.plane
        gain = nx * back[0] + ny * back[1] + nz * back[2]
        if nz <= slope or gain <= EPSILON:
            return None
        return (radius - (nx * x + ny * y + nz * z + d)) / gain, self.plane

    def has_top(self, slope: float) -> bool:
        return self.plane[2] > slope

    def bears(self, x: float, y: float, overhang: float) -> bool:
        """A body may hang over a side, but not over a corner."""
        crossed = self._side_crossed(x, y)
        if crossed is None:
            return True
        (ix, iy, iz, inward, ex, ey, ez, along, size), z = crossed
        return (
            inward - (ix * x + iy * y + iz * z) <= overhang
            and 0.0 <= ex * x + ey * y + ez * z - along <= size
        )

    def covers(self, x: float, y: float, z: float) -> bool:
        """Whether a point lies in front of the face or behind it, rather than beyond one of its sides."""
        for side in self.sides:  # noqa: SIM110 (twice as fast as all())
            if side[0] * x + side[1] * y + side[2] * z < side[3]:
                return False
        return True

    def brink(self, x: float, y: float) -> Vec3 | None:
        """The direction back across the side that this point lies beyond, if there is one."""
        crossed = self._side_crossed(x, y)
        return crossed[0][:3] if crossed else None

    def _side_crossed(self, x: float, y: float) -> tuple[_Side, float] | None:
        nx, ny, nz, d = self.plane
        z = -(nx * x + ny * y + d) / nz
        for side in self.sides:
            if side[0] * x + side[1] * y + side[2] * z < side[3]:
                return side, z
        return None


class WorldCylinder(WorldShape):
    """An upright cylinder. Its rim is square to a sphere, which can therefore stand at the very edge."""

    __slots__ = ("radius", "x", "y")

    def __init__(self, base: Vec3, radius: float, height: float) -> None:
        self.x, self.y, z = base
        self.radius = radius
        super().__init__(
            (self.x - radius, self.y - radius, z), (self.x + radius, self.y + radius, z + height)
        )

    def touches(self, x: float, y: float, z: float, radius: float) -> bool:
        radius -= EPSILON
        return self.bottom - radius <= z <= self.top + radius and self._covers(x, y, radius)

    def normal(self, x: float, y: float, z: float, radius: float, rise: float) -> Vec3:
        if self._covers(x, y, radius - EPSILON):
            return (0.0, 0.0, 1.0 if rise <= 0.0 else -1.0)
        return unit((x - self.x, y - self.y, 0.0))

    def nearest(self, x: float, y: float, z: float) -> Vec3:
        east, north, _ = unit((x - self.x, y - self.y, 0.0))
        return self.x + east * self.radius, self.y + north * self.radius, min(max(z, self.bottom), self.top)

    def climb(self, z: float, radius: float) -> float:
        return self.top + radius - z

    def support(
        self, x: float, y: float, z: float, radius: float, back: Vec3, slope: float
    ) -> Support | None:
        if abs(back[2]) < EPSILON:
            return None
        share = self.climb(z, radius) / back[2]
        if not self._covers(x + back[0] * share, y + back[1] * share, radius - EPSILON):
            return None
        return share, (0.0, 0.0, 1.0, -self.top)

    def _covers(self, x: float, y: float, radius: float) -> bool:
        dx, dy, reach = x - self.x, y - self.y, radius + self.radius
        return dx * dx + dy * dy <= reach * reach


class WorldSphere(WorldShape):
    __slots__ = ("alive", "radius", "x", "y", "z")

    def __init__(self, centre: Vec3, radius: float, alive: bool = False) -> None:
        self.x, self.y, self.z = x, y, z = centre
        self.radius = radius
        self.alive = alive  # nobody can stand on a creature
        super().__init__((x - radius, y - radius, z - radius), (x + radius, y + radius, z + radius))

    def touches(self, x: float, y: float, z: float, radius: float) -> bool:
        dx, dy, dz, reach = x - self.x, y - self.y, z - self.z, radius + self.radius - EPSILON
        return dx * dx + dy * dy + dz * dz <= reach * reach

    def normal(self, x: float, y: float, z: float, radius: float, rise: float) -> Vec3:
        return unit((x - self.x, y - self.y, z - self.z))

    def nearest(self, x: float, y: float, z: float) -> Vec3:
        east, north, up = unit((x - self.x, y - self.y, z - self.z))
        return self.x + east * self.radius, self.y + north * self.radius, self.z + up * self.radius

    def climb(self, z: float, radius: float) -> float:
        return self.top + radius - z

    def has_top(self, slope: float) -> bool:
        return not self.alive

    def support(
        self, x: float, y: float, z: float, radius: float, back: Vec3, slope: float
    ) -> Support | None:
        bx, by, bz = back
        square = bx * bx + by * by + bz * bz
        if self.alive or square < EPSILON:
            return None
        dx, dy, dz, reach = x - self.x, y - self.y, z - self.z, radius + self.radius
        outward = dx * bx + dy * by + dz * bz
        sunk = reach * reach - (dx * dx + dy * dy + dz * dz)
        share = (math.sqrt(outward * outward + sunk * square) - outward) / square
        nx, ny, nz = (dx + bx * share) / reach, (dy + by * share) / reach, (dz + bz * share) / reach
        if nz <= slope:
            return None
        return share, (nx, ny, nz, -(nx * self.x + ny * self.y + nz * self.z) - self.radius)
