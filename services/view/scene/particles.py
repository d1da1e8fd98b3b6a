"""How spells look. The particles are Drudge's own, and each is a function of its effect's age alone."""

import math
from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np

from services.view.array_math import Array

Rgb = tuple[float, float, float]

COUNT: Final = 40  # particles in one effect
STREAK_COLOUR: Final = (1.0, 1.0, 0.9)

_RED: Final = (1.0, 0.2, 0.15)
_ORANGE: Final = (1.0, 0.5, 0.1)
_YELLOW: Final = (1.0, 0.88, 0.2)
_GREEN: Final = (0.3, 1.0, 0.3)
_BLUE: Final = (0.25, 0.55, 1.0)
_PURPLE: Final = (0.75, 0.3, 1.0)
_GREY: Final = (0.6, 0.6, 0.65)
_WHITE: Final = (0.95, 0.95, 1.0)
_STEEL: Final = (0.5, 0.58, 0.9)
_BLACK: Final = (0.15, 0.05, 0.25)
_RAINBOW: Final = (_RED, _ORANGE, _YELLOW, _GREEN, _BLUE, _PURPLE)
_VITALS: Final = (_RED, _BLUE, _YELLOW)

# The server says nothing of a projectile's element but its name.
_ELEMENTS: Final = {
    "flame": _ORANGE,
    "fire": _ORANGE,
    "frost": (0.55, 0.85, 1.0),
    "acid": _GREEN,
    "lightning": _PURPLE,
    "nether": _BLACK,
}

_ORDER: Final = np.linspace(0.0, 1.0, COUNT)
_SCATTER: Final = np.random.default_rng(5).standard_normal((COUNT, 3))
_DIRECTIONS: Final = _SCATTER / np.linalg.norm(_SCATTER, axis=1, keepdims=True)


class Particles(NamedTuple):
    offsets: Array  # from the object's feet, in metres
    radii: Array
    opacities: Array


Shape = Callable[[float, float], Particles]  # of an effect's progress from 0 to 1, and the object's height


class Look(NamedTuple):
    shape: Shape
    colour: Rgb
    seconds: float = 1.6


def rising(progress: float, height: float) -> Particles:
    """Two strands that wind up round the body."""
    along = np.clip(progress * 1.7 - _ORDER * 0.7, 0.0, 1.0)
    angles = along * 3 * math.pi + np.arange(COUNT) * math.pi
    reach = 0.2 + 0.22 * height
    ring = np.column_stack([np.cos(angles) * reach, np.sin(angles) * reach, along * height * 1.15])
    return Particles(
        ring + _SCATTER * 0.03, 0.2 - 0.11 * _ORDER, np.minimum(np.sin(along * math.pi) * 2, 1.0)
    )


def sinking(progress: float, height: float) -> Particles:
    offsets, radii, opacities = rising(progress, height)
    return Particles(offsets * (1, -1, -1) + (0, 0, height * 1.15), radii, opacities)


def burst(progress: float, height: float) -> Particles:
    spread = (1 - (1 - progress) ** 3) * (0.4 + _ORDER)
    offsets = _DIRECTIONS * spread[:, None] + (0, 0, height * 0.6 - 0.4 * progress**2)
    return Particles(offsets, 0.45 - 0.35 * _ORDER, np.full(COUNT, 1 - progress))


def puff(progress: float, height: float) -> Particles:
    """Smoke that drifts up from the hands."""
    offsets = _SCATTER * (0.08 + 0.2 * progress) + (0, 0, height * 0.7 + 0.6 * progress)
    return Particles(offsets, 0.1 + 0.2 * progress * _ORDER, np.full(COUNT, 0.6 * (1 - progress)))


def comet(tail: Array, seconds: float) -> Particles:
    """A glowing head, and sparks that stream back to the end of the tail."""
    along = (_ORDER + seconds * 2.5) % 1.0
    along[:2] = 0.0
    offsets = along[:, None] * (tail + _SCATTER * 0.12)
    return Particles(offsets, 0.06 + 0.42 * (1 - along) ** 3, 1 - along)


def streak(tail: Array) -> Particles:
    """A faint line behind an arrow, which alone is too thin and fast to follow."""
    return Particles(_ORDER[:, None] * tail, np.full(COUNT, 0.06), 0.6 * (1 - _ORDER))


def _up_and_down(first: int, colours: tuple[Rgb, ...]) -> dict[int, Look]:
    """The game numbers its scripts in pairs: one for a gain, and the next for a loss."""
    looks = (Look(shape, colour) for colour in colours for shape in (rising, sinking))
    return dict(enumerate(looks, first))


_EXPLODE: Final = 0x05
_LOOKS: Final = {
    **_up_and_down(0x06, _RAINBOW),  # attributes
    **_up_and_down(0x12, _RAINBOW),  # skills
    **_up_and_down(0x1F, _VITALS),
    **_up_and_down(0x25, _VITALS),  # regeneration
    **_up_and_down(0x2B, (*_RAINBOW, _GREY)),  # protections
    **_up_and_down(0x39, _RAINBOW),  # enchantments on items
    **_up_and_down(0x8B, (_GREY,)),
    **_up_and_down(0x8E, (_WHITE,)),
    **dict.fromkeys((0x1E, 0x46, 0x48, 0x50, 0xA7, 0xA8, 0xA9), Look(sinking, _BLACK)),
    # From one vital to another, in the colour of the one that gains
    **{
        script: Look(rising, colour)
        for script, colour in enumerate((_YELLOW, _BLUE, _RED, _BLUE, _RED, _YELLOW), 0x49)
    },
    0x51: Look(puff, _GREY, 1.2),  # a fizzle
    0x8A: Look(rising, _YELLOW, 3.0),  # a new level
}


def look_of(script: int, name: str) -> Look:
    """Of a PlayScript on the object of that name."""
    if script == _EXPLODE:
        return Look(burst, colour_of_projectile(name), 0.7)
    return _LOOKS.get(script) or Look(rising, _WHITE)


def colour_of_projectile(name: str) -> Rgb:
    return next((colour for word, colour in _ELEMENTS.items() if word in name.lower()), _STEEL)
