"""The few textures that are generated rather than read from the DATs."""

from typing import Final

import numpy as np

from services.view.array_math import Array

NOISE_SIDE: Final = 256


def chequer() -> Array:
    """The placeholder for a missing or broken texture."""
    odd = (np.indices((64, 64)) // 16).sum(axis=0) % 2
    return np.asarray(np.array([(255, 0, 255, 255), (40, 0, 40, 255)], np.uint8)[odd])


def blob_shadow() -> Array:
    """A soft, dark spot."""
    radius, _ = _polar(64)
    return _rgba(0, 0, 0, 0.45 * np.clip(1 - radius**2, 0, 1) ** 1.5)


def swirl() -> Array:
    radius, angle = _polar(128)
    arms = (0.5 + 0.5 * np.sin(3 * angle + 11 * radius)) ** 1.5
    core = np.exp(-14 * radius**2)
    alpha = np.clip((1 - radius) * 3.5, 0, 1) * (0.6 + 0.4 * np.maximum(arms, core))
    return _rgba(0.42 + 0.4 * arms + core, 0.1 + 0.3 * arms + core, 0.85 + 0.15 * arms, alpha)


def chevron() -> Array:
    """An arrowhead that points up."""
    down, across = (np.indices((64, 64)) + 0.5) / 64
    off_centre = np.abs(across - 0.5)
    stroke = np.clip((0.15 - np.abs(down - 0.3 - 0.9 * off_centre)) * 25, 0, 1)
    return _rgba(1, 0.85, 0.3, 0.9 * stroke * np.clip((0.45 - off_centre) * 25, 0, 1))


def noise() -> Array:
    """Seamless clouds, different in red, green and blue, each with a mean of one half."""
    frequency = np.hypot(np.fft.fftfreq(NOISE_SIDE)[:, None], np.fft.rfftfreq(NOISE_SIDE)) * NOISE_SIDE
    slopes = np.array([1.7, 0.8, 2.2])[:, None, None]
    white = np.fft.rfft2(np.random.default_rng(7).standard_normal((3, NOISE_SIDE, NOISE_SIDE)))
    fields = np.fft.irfft2(white * (frequency >= 2) / np.maximum(frequency, 3) ** slopes)
    red, green, blue = 0.5 + fields / (6 * fields.std(axis=(1, 2), keepdims=True))
    return _rgba(red, green, blue, 1)


def _polar(side: int) -> tuple[Array, Array]:
    y, x = (np.indices((side, side)) + 0.5) / side * 2 - 1
    return np.hypot(x, y), np.arctan2(y, x)


def _rgba(*channels: Array | float) -> Array:
    return np.asarray(np.clip(np.stack(np.broadcast_arrays(*channels), axis=-1), 0, 1) * 255 + 0.5, np.uint8)
