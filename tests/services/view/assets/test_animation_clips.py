import pytest

from common.dat.library import Dats
from services.view.assets.animation_clips import ClipCache
from tests.reference import WORLD
from tests.services.view.fake_sim import SWING, WALK

CLIPS = ClipCache(Dats(WORLD))


def test_a_cycle_blends_from_its_last_frame_to_its_first():
    clip = CLIPS.get(WALK)
    last = len(clip.poses) - 1
    assert clip.keys_at(last + 0.25, moving=True, looping=True) == (last, 0, 0.25)
    assert clip.keys_at(last + 3.5, moving=True, looping=True) == (2, 3, 0.5)
    assert clip.keys_at(-0.5, moving=True, looping=True) == (last, 0, 0.5)


@pytest.mark.parametrize(("beyond", "looping"), [(0.5, True), (1.7, False)])
def test_an_opening_door_never_flicks_shut(beyond, looping):
    clip = CLIPS.get(SWING)
    last = len(clip.poses) - 1
    assert clip.keys_at(last + beyond, moving=True, looping=looping)[:2] == (last, last)


def test_a_missing_animation_is_none():
    assert CLIPS.get(0) is None
    assert CLIPS.get(0x03007777) is None
