"""Pictures of images whose palettes the server changes, and of more images than there is room for."""

import numpy as np
import pytest
from msgspec.structs import replace

from common.bus.topics import Appearance
from common.dat import surfaces
from common.dat.surfaces import Palette, PixelFormat, Surface, SurfaceTexture, Texture
from practice_realm.island.modelling.primitives import FaceMaterial, box
from services.view.assets.dye_atlas import PALETTE_ROWS
from tests.services.view.fake_sim import PLAYER, town
from tests.services.view.render_harness import OTHER, RenderHarness, changed_world, new_catalog

BASE, RAMPS, DYES = 0x04003000, 0x04003001, 0x04003100
PERSON, PANELS = 0x02003F00, 0x02003F10
PEOPLE, IMAGES = 100, 12  # a captured town has a median of 12 changed images a person
Y, X = np.indices((128, 128))
PATTERNS = {  # indices, their format, the surface's type, and the metres after which it repeats
    "shaded": (8 + X + Y // 2 + 256 * (X // 32 % 2), PixelFormat.INDEX16, surfaces.IMAGE, 0),
    "fine stripes": (np.where(X % 4, 200, 2000), PixelFormat.INDEX16, surfaces.IMAGE, 0.8),
    "coarse": (np.array([[200, 2000], [500, 700]]), PixelFormat.INDEX16, surfaces.IMAGE, 0.8),
    "oblong": ((8 + 2 * X)[:8, :64], PixelFormat.P8, surfaces.IMAGE, 0.8),
    "holed": (np.where(X // 32 % 2, 3, 300 + Y), PixelFormat.INDEX16, surfaces.CLIP_MAP, 0),
}


def colour_of(person):
    return np.array([40 + person % 5 * 40, 40 + person // 5 % 5 * 40, 30 + person // 25 * 50])


def palette(id, rgb):
    colours = np.full((2048, 4), 255, np.uint8)
    colours[:, 2::-1] = rgb
    return Palette(id, colours.tobytes())


def block(catalog, low, high, indices, format=PixelFormat.INDEX16, kind=surfaces.IMAGE, metres=0, own=BASE):
    data = indices.astype("<u2" if format == PixelFormat.INDEX16 else "u1").tobytes()
    texture = catalog.add(Texture(catalog.new_id(6), 0, *indices.shape[::-1], format, data, own))
    image, surface = catalog.add(SurfaceTexture(catalog.new_id(5), 0, 2, (texture,))), catalog.new_id(8)
    catalog.records[surface] = Surface(kind, image, luminosity=1.0)
    mesh = catalog.mesh(box(low, high, FaceMaterial(0, metres=metres)))
    return catalog.add(replace(catalog.records[mesh], surfaces=(surface,)))


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """Each pattern is on two panels: one to be dyed with RAMPS, and one whose own palette that is."""
    catalog = new_catalog()
    catalog.add(palette(BASE, (255, 255, 255)))
    hues = np.array(
        [(1, 0.2, 0.2), (0.2, 1, 0.2), (0.2, 0.2, 1), (1, 1, 0), (0, 1, 1), (1, 0, 1), (1, 1, 1), (0, 0.5, 1)]
    )
    catalog.add(palette(RAMPS, (hues[:, None] * np.arange(256)[:, None]).reshape(-1, 3)))
    for person in range(PEOPLE):
        catalog.add(palette(DYES + person, colour_of(person)))
    slices = [((-0.3, -0.2, 0.15 * k), (0.3, 0.2, 0.15 * k + 0.15)) for k in range(IMAGES)]
    catalog.setup([block(catalog, *corners, 9 + X) for corners in slices], id=PERSON)
    for number, pattern in enumerate(PATTERNS.values()):
        for offset, own in enumerate((BASE, RAMPS)):
            panel = block(catalog, (-1, 0, 0), (1, 0.01, 2), *pattern, own=own)
            catalog.setup([panel], id=PANELS + 2 * number + offset)
    return changed_world(tmp_path_factory.mktemp("dyed"), catalog)


@pytest.fixture(scope="module", params=[True, False], ids=["software", "graphics card"])
def filtering(request, gpu, world):
    """A harness with each kind of filter. Mesa's anisotropic one is no model to compare with."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gpu, "software", request.param)
        patch.setattr(gpu, "largest_texture", 2048)
        patch.setattr(gpu, "_extensions", [])
        return RenderHarness(gpu, world)


def put_crowd(harness, first_guid=1, length=24):
    """Returns the middle of each one's chest. Another length makes every dye a new one."""
    harness.fly_to(town(84, 12), height=16, pitch=0.9)
    chests = []
    for person in range(PEOPLE):
        at = town(75 + person % 20, 20 + person // 20 * 3)
        dye = Appearance(BASE, ((DYES + person, 0, length),))
        harness.sim.put(first_guid + person, at, kind="item", setup=PERSON, appearance=dye)
        chests.append(np.add(at.world, (0, -0.2, 1.2)))
    return chests


def worst_colour(harness, chests):
    picture = harness.render()
    return max(
        np.abs(harness.pixel(picture, at) - colour_of(person)).max() for person, at in enumerate(chests)
    )


def materials_of(harness):
    return harness.viewer.scene._loader.materials


@pytest.mark.parametrize("metres", [1.5, 6, 25])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_dyed_image_is_filtered_as_well_as_one_that_is_not(filtering, pattern, metres):
    harness, panel = filtering, PANELS + 2 * list(PATTERNS).index(pattern)
    harness.reset()
    harness.fly_to(town(84, 45 - metres), height=1)
    pictures = []
    for setup, hidden in ((panel, False), (panel + 1, False), (panel, True)):
        dye = Appearance(BASE, ((RAMPS, 0, 0),))
        harness.sim.put(OTHER, town(84, 45), kind="item", setup=setup, appearance=dye, hidden=hidden)
        pictures.append(harness.render())
    dyed, plain, nothing = pictures
    shown = (plain != nothing).any(axis=2)
    assert shown.sum() > 100
    assert np.abs(dyed - plain)[shown].mean() < 2


def test_a_hundred_people_each_get_their_own_dye_from_one_copy_of_the_images(gpu, world):
    harness = RenderHarness(gpu, world)
    harness.render()
    materials = materials_of(harness)
    before = materials.atlas.packer.fullness
    assert worst_colour(harness, put_crowd(harness)) <= 2
    assert materials.atlas.packer.fullness == before
    assert materials.dyes.packer.fullness * 4096 * 2048 == IMAGES * 192 * 128


def test_people_who_leave_give_their_dyes_room_back(gpu, world):
    harness = RenderHarness(gpu, world)
    dyes = materials_of(harness).dyes
    del dyes.free_rows[2 * PEOPLE + 1 :]  # the last crowd is held until the next is drawn
    for visit in range(4):
        harness.reset()
        assert worst_colour(harness, put_crowd(harness, 1000 * visit + 1, 24 + visit)) <= 2
    harness.reset()
    harness.render()
    assert (len(dyes.free_rows), dyes.packer.fullness) == (2 * PEOPLE + 1, 0)


@pytest.mark.parametrize("short_of", ["palettes", "images"])
def test_with_no_room_a_dyed_image_is_its_average_colour(gpu, world, caplog, short_of):
    harness = RenderHarness(gpu, world)
    dyes = materials_of(harness).dyes
    if short_of == "palettes":
        held = [dyes.palette(row, lambda: np.zeros((2048, 4), np.uint8)) for row in range(PALETTE_ROWS)]
    else:
        held = list(iter(lambda: dyes.packer.add(object(), (512, 512)), None))
    assert held
    assert worst_colour(harness, put_crowd(harness)) <= 17 / 2 + 2
    assert ["no room" in record.message for record in caplog.records] == [True]


def test_with_no_room_the_land_and_people_are_their_average_colours(gpu, harness):
    cramped = RenderHarness(gpu)
    packer = materials_of(cramped).atlas.packer
    held = list(iter(lambda: packer.add(object(), (512, 512)), None))
    assert held
    for each in (harness, cramped):
        each.sim.move(PLAYER, town(100, 45))
    whole, plain = harness.render(), cramped.render()
    grass = [town(x, y).world for x in np.arange(98, 108, 0.2) for y in (49, 50, 51)]
    shirt = [town(100 + x, 44.9, z=z).world for x in (-0.1, 0, 0.1) for z in (95.1, 95.2, 95.3)]
    for spots in (grass, shirt):
        right, drawn = (np.mean([harness.pixel(each, at) for at in spots], axis=0) for each in (whole, plain))
        assert drawn == pytest.approx(right, abs=17)  # a step of the colour chart
    assert not (plain[100:].min(axis=2) > 250).any()


def test_a_dyed_image_that_is_broken_is_a_placeholder_with_one_warning(gpu, world, caplog, monkeypatch):
    harness = RenderHarness(gpu, world)
    harness.render()
    broken = Texture(0x06007777, 0, 2, 2, PixelFormat.INDEX16, b"\xff" * 8, BASE)
    monkeypatch.setattr(harness.dats, "best_texture", lambda _: broken)
    picture = harness.close_up(kind="item", setup=PERSON, appearance=Appearance(BASE, ((DYES, 0, 0),)))
    assert ((picture[..., 0] > 100) & (picture[..., 1] < 15)).sum() > 300
    assert ["0x06007777" in record.message for record in caplog.records] == [True]
