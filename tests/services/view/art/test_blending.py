from common.dat.library import Dats
from common.dat.region import ROAD
from common.world.static_world import StaticWorld
from services.view.art.blending import blend_code, coats_of
from tests.reference import WORLD, expected


def test_every_reference_cell_has_aces_layers():
    atlas = StaticWorld(Dats(WORLD))
    region = atlas.dats.region()
    textures = {entry.terrain_type: entry.surface_texture for entry in region.terrain_textures}
    cases = expected("terrain_blend")["cells"]
    assert len(cases) == 501
    for case in cases:
        i, j = divmod((case["cell"] & 0xFFFF) - 1, 8)
        code = blend_code(atlas.terrain(case["cell"] >> 16).corner_words(i, j))
        base, *coats = coats_of(code, region)
        assert (code, textures[base.terrain_type], base.mask) == (case["code"], case["base"], 0)
        layers = [
            (layer["texture"], layer["mask"], layer["rotation"]) for layer in case["overlays"] + case["roads"]
        ]
        assert [(textures[kind], mask, turns) for kind, mask, turns in coats] == layers, hex(case["cell"])
        assert sum(coat.terrain_type == ROAD for coat in coats) == len(case["roads"])
