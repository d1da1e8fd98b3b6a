"""Which mesh is drawn from how far."""

import pytest

from common.dat.meshes import Degrade, DegradeInfo
from services.view.assets.mesh_loader import LodLevel, MeshLoader
from tests.common.dat.making import copied, make_dats, reference

CROWN, FAR_CROWN, TRUNK = 0x01000111, 0x01000110, 0x01000112


def loader_with(folder, *levels):
    """The crown has these levels, each a mesh, a mode and an ideal distance. The trunk has none."""
    id = reference().gfx_obj(CROWN).degrade_info
    info = DegradeInfo(id, tuple(Degrade(mesh, mode, 0.0, ideal, ideal) for mesh, mode, ideal in levels))
    return MeshLoader(make_dats(folder, copied(CROWN, FAR_CROWN, TRUNK) | {id: info}), materials=None)


@pytest.mark.parametrize(
    ("distance", "drawn"),
    [
        (0, LodLevel(CROWN)),
        (59, LodLevel(CROWN)),
        (60, LodLevel(FAR_CROWN, 5)),
        (149, LodLevel(FAR_CROWN, 5)),
    ],
)
def test_the_first_level_whose_ideal_exceeds_the_distance_less_50_m(tmp_path, distance, drawn):
    loader = loader_with(tmp_path, (CROWN, 1, 10.0), (FAR_CROWN, 5, 100.0), (0, 1, 1e9))
    assert loader.lod_levels([CROWN], distance) == [drawn]


def test_a_model_vanishes_whole_or_not_at_all(tmp_path):
    loader = loader_with(tmp_path, (CROWN, 1, 10.0), (0, 1, 1e9))
    assert loader.lod_levels([CROWN], 200) == [LodLevel(0)]
    assert loader.lod_levels([CROWN, TRUNK], 200) == [LodLevel(CROWN), LodLevel(TRUNK)]


@pytest.mark.parametrize("distance", [0, 49, 50, 400])
@pytest.mark.parametrize("ending", [[(0, 1, 3.4e38)], []], ids=["terminated", "unterminated"])
def test_a_level_that_reaches_0_m_is_never_drawn(tmp_path, distance, ending):
    loader = loader_with(tmp_path, (CROWN, 1, 0.0), *ending)
    assert loader.lod_levels([CROWN], distance) == [LodLevel(0)]
    assert loader.lod_levels([CROWN, TRUNK], distance) == [LodLevel(0), LodLevel(TRUNK)]


def test_the_level_after_one_that_reaches_0_m_is_drawn_from_the_start(tmp_path):
    loader = loader_with(tmp_path, (CROWN, 1, 0.0), (FAR_CROWN, 5, 100.0), (0, 1, 1e9))
    assert loader.lod_levels([CROWN]) == [LodLevel(FAR_CROWN, 5)]
