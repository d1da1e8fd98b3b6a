"""Animations as arrays of key frames."""

import math
from typing import Final, NamedTuple

import numpy as np

from common.cache import Cache
from common.dat.library import Dats
from services.view import array_math
from services.view.array_math import Array

CLIP_CACHE_BYTES: Final = 16 << 20


class AnimationClip(NamedTuple):
    poses: Array  # frames × parts × 7
    cyclic: bool  # its last frame leads smoothly to its first

    def keys_at(self, frame: float, moving: bool, looping: bool) -> tuple[int, int, float]:
        """The two key frames around a frame number, and how far it lies from the first to the second."""
        count = len(self.poses)
        frame = frame % count if moving and looping else min(max(frame, 0.0), count - 1)
        first = min(math.floor(frame), count - 1)
        second = first + 1 if first + 1 < count else 0 if self.cyclic else first
        return first, second, frame - first if moving else 0.0


class ClipCache:
    def __init__(self, dats: Dats) -> None:
        self._dats = dats
        self._clips: Cache[int, AnimationClip] = Cache(CLIP_CACHE_BYTES)

    def get(self, id: int) -> AnimationClip | None:
        clip = self._clips.get(id)
        if clip is None and id and (animation := self._dats.animation(id)) and animation.poses:
            poses = np.frombuffer(animation.poses, "<f4").reshape(animation.frame_count, -1, 7)
            poses = np.nan_to_num(poses, posinf=0.0, neginf=0.0)
            poses[..., 3:] = array_math.normalized(poses[..., 3:])
            clip = AnimationClip(poses, _is_cyclic(poses))
            self._clips.put(id, clip, 1000 + poses.nbytes)
        return clip


def _is_cyclic(poses: Array) -> bool:
    """Whether the clip loops smoothly. The DATs do not say, so the wrap is compared with the other steps."""
    before = np.roll(poses, 1, axis=0)
    turned = np.minimum(*(np.abs(poses[..., 3:] - sign * before[..., 3:]).sum(axis=2) for sign in (1, -1)))
    steps = (np.abs(poses[..., :3] - before[..., :3]).sum(axis=2) + turned).sum(axis=1)
    return bool(steps[0] <= 2 * steps[1:].max(initial=0.0))
