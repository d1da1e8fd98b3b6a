"""Vectors, rotations and headings.

X is east, Y north and Z up, in metres. A model faces +Y. A heading is in degrees clockwise from north.
Vectors and quaternions are bare tuples because they are made by the million.
"""

import math
from typing import Final, NamedTuple

Vec3 = tuple[float, float, float]
Quat = tuple[float, float, float, float]  # w, x, y, z

EPSILON: Final = 0.0002  # the game's tolerance for lengths, speeds and degrees alike
ZERO: Final[Vec3] = (0.0, 0.0, 0.0)
IDENTITY: Final[Quat] = (1.0, 0.0, 0.0, 0.0)


def add(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def subtract(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def scale(v: Vec3, factor: float) -> Vec3:
    return (v[0] * factor, v[1] * factor, v[2] * factor)


def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec3, b: Vec3) -> Vec3:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def length(v: Vec3) -> float:
    return math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2])


def unit(v: Vec3) -> Vec3:
    """The vector at length 1, or zero if it has no direction."""
    size = length(v)
    return scale(v, 1.0 / size) if size > 1e-12 else ZERO


def multiply(a: Quat, b: Quat) -> Quat:
    """The rotation b followed by the rotation a."""
    aw, ax, ay, az = a
    bw, bx, by, bz = b
    return (
        aw * bw - ax * bx - ay * by - az * bz,
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
    )


def inverse(q: Quat) -> Quat:
    return (q[0], -q[1], -q[2], -q[3])


def normalized(q: Quat) -> Quat:
    """The quaternion at length 1. One that is no rotation at all (zero, NaN) becomes the identity."""
    w, x, y, z = q
    size = math.sqrt(w * w + x * x + y * y + z * z)
    if not 1e-9 < size < math.inf:
        return IDENTITY
    return (w / size, x / size, y / size, z / size)


def rotate(q: Quat, v: Vec3) -> Vec3:
    w, x, y, z = q
    vx, vy, vz = v
    tx, ty, tz = 2.0 * (y * vz - z * vy), 2.0 * (z * vx - x * vz), 2.0 * (x * vy - y * vx)
    return (vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx)


def wrap_heading(degrees: float) -> float:
    wrapped = degrees % 360.0
    return wrapped if wrapped < 360.0 else 0.0  # a tiny negative angle rounds up to 360


def bearing(dx: float, dy: float) -> float:
    """The heading that points along (dx, dy); 0 when there is no offset."""
    if dx == 0.0 and dy == 0.0:
        return 0.0
    degrees = math.degrees(math.atan2(dx, dy))
    return degrees if degrees > 0.0 else wrap_heading(degrees)


def heading_of(q: Quat) -> float:
    w, x, y, z = q
    return bearing(2.0 * (x * y - w * z), w * w - x * x + y * y - z * z)


def facing(heading: float) -> Quat:
    """The upright rotation with this heading."""
    half = math.radians(heading) / 2.0
    return (math.cos(half), 0.0, 0.0, -math.sin(half))


def heading_gap(a: float, b: float) -> float:
    """The shortest turn from heading b to heading a, positive to the right."""
    return (a - b + 180.0) % 360.0 - 180.0


class Frame(NamedTuple):
    """A position and rotation within an outer space."""

    origin: Vec3 = ZERO
    rotation: Quat = IDENTITY

    def to_outer(self, point: Vec3) -> Vec3:
        (x, y, z), (dx, dy, dz) = self.origin, rotate(self.rotation, point)
        return (x + dx, y + dy, z + dz)

    def to_inner(self, point: Vec3) -> Vec3:
        return rotate(inverse(self.rotation), subtract(point, self.origin))

    def holding(self, inner: "Frame") -> "Frame":
        """A frame that is given relative to this one, in the outer space."""
        return Frame(self.to_outer(inner.origin), multiply(self.rotation, inner.rotation))
