from common.dat.library import Dats
from common.dat.region import ROAD
from common.world.static_world import StaticWorld
from services.view.assets.terrain_blending import blend_code, layers_of
from tests.reference import WORLD, expected


def test_every_reference_cell_has_aces_layers():
    world = StaticWorld(Dats(WORLD))
    region = world.dats.region()
    textures = {entry.terrain_type: entry.surface_texture for entry in region.terrain_textures}
    cases = expected("terrain_blend")["cells"]
    assert len(cases) == 501
    for case in cases:
        i, j = divmod((case["cell"] & 0xFFFF) - 1, 8)
        code = blend_code(world.terrain(case["cell"] >> 16).corner_words(i, j))
        base, *overlays = layers_of(code, region)
        assert (code, textures[base.terrain_type], base.mask) == (case["code"], case["base"], 0)
        layers = [
            (layer["texture"], layer["mask"], layer["rotation"]) for layer in case["overlays"] + case["roads"]
        ]
        assert [(textures[kind], mask, turns) for kind, mask, turns in overlays] == layers, hex(case["cell"])
        assert sum(layer.terrain_type == ROAD for layer in overlays) == len(case["roads"])
