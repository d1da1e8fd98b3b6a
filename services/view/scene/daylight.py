"""The sun, the ambient light and the fog at a time of day, from the region."""

import math
from typing import Final, NamedTuple

import numpy as np

from common.dat.region import Region, SkyTime
from common.geometry import Vec3, scale
from services.view.array_math import Array
from services.view.camera import axes_of

_PLAIN_NOON: Final = SkyTime(0.5, 0.8, 120.0, 55.0, 0xFFFAE6, 0.5, 0xE6E6FF, 150.0, 2400.0, 0xC3D7F0, 1, ())
_LOWEST_SUN: Final = 5.0  # degrees


class Daylight(NamedTuple):
    to_sun: Vec3
    sun_colour: Vec3
    sunlight: Vec3
    ambient: Vec3
    fog_colour: Vec3
    fog_near: float
    fog_far: float


def daylight_at(region: Region, time_of_day: float) -> Daylight:
    """Interpolates the light of the region's likeliest kind of day. Midnight is 0 and 1."""
    days = [day for day in region.sky.day_groups if day.times] if region.sky else []
    times = max(days, key=lambda day: day.chance).times if days else (_PLAIN_NOON,)
    before = min(times, key=lambda time: (time_of_day - time.begin) % 1)
    after = min(times, key=lambda time: (time.begin - before.begin) % 1 or 1)
    fraction = ((time_of_day - before.begin) % 1) / ((after.begin - before.begin) % 1 or 1)
    start, end = _numbers(before), _numbers(after)
    end[0] = start[0] + (end[0] - start[0] + 180) % 360 - 180  # the sun's heading takes the short way
    mixed = np.nan_to_num(start + (end - start) * fraction).tolist()
    heading, pitch, sun_brightness, ambient_brightness, near, far = mixed[:6]
    sun, ambient, fog = (tuple(mixed[at : at + 3]) for at in (6, 9, 12))
    to_sun = axes_of(heading, -math.radians(min(max(pitch, _LOWEST_SUN), 180 - _LOWEST_SUN)))[1]
    return Daylight(
        to_sun,
        sun,
        scale(sun, sun_brightness),
        scale(ambient, ambient_brightness),
        fog,
        near,
        max(far, near + 1),
    )


def _numbers(time: SkyTime) -> Array:
    colours = (time.sun_colour, time.ambient_colour, time.fog_colour)
    channels = [(colour >> shift & 0xFF) / 255 for colour in colours for shift in (16, 8, 0)]
    light = time.sun_heading, time.sun_pitch, time.sun_brightness, time.ambient_brightness
    return np.array([*light, time.fog_near, time.fog_far, *channels])
