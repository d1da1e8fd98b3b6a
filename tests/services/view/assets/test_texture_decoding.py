import hashlib
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image

from common.binary import Malformed
from common.dat.library import Dats
from common.dat.surfaces import Palette, PixelFormat, Texture
from services.view.assets import texture_decoding
from tests.reference import WORLD, expected

DATS = Dats(WORLD)
TEXTURES = expected("textures")["textures"]


def decoded(id, decode=texture_decoding.decode):
    texture = DATS.texture(id)
    return decode(
        texture, texture_decoding.colours_of(DATS.palette(texture.palette)) if texture.palette else None
    )


def grey_palette(level):
    return Palette(level, bytes([level, level, level, 255]) * 2048)


@pytest.mark.parametrize("case", TEXTURES, ids=lambda case: f"{case['hex']}-{case['format']}")
def test_every_reference_texture(case):
    rgba = decoded(case["id"])
    assert rgba.shape == (case["height"], case["width"], 4)
    for sample in case["samples"]:
        assert np.abs(rgba[sample["y"], sample["x"]].astype(int) - sample["rgba"]).max() <= case["tolerance"]
    if case["rgba_sha256"]:
        assert hashlib.sha256(rgba.tobytes()).hexdigest() == case["rgba_sha256"]


def test_the_reference_covers_every_format():
    assert {case["format_code"] for case in TEXTURES} == set(PixelFormat)


def test_a_progressive_jpeg_gives_its_own_size():
    file = io.BytesIO()
    Image.new("RGB", (24, 8), (200, 30, 30)).save(file, "JPEG", progressive=True)
    rgba = texture_decoding.decode(Texture(1, 0, 0, 0, PixelFormat.JPEG, file.getvalue()))
    assert rgba.shape == (8, 24, 4)
    assert rgba[4, 12].tolist() == pytest.approx((200, 30, 30, 255), abs=3)


def test_a_paletted_clip_map_has_holes_at_low_indices_and_low_alpha():
    colours = np.full((2048, 4), 255, np.uint8)
    colours[9, 3], colours[10, 3] = 99, 100
    texture = Texture(1, 0, 4, 1, PixelFormat.INDEX16, np.array([7, 8, 9, 10], "<u2").tobytes(), 1)
    assert texture_decoding.decode_clip_map(texture, colours)[0, :, 3].tolist() == [0, 255, 0, 100]
    assert texture_decoding.decode(texture, colours)[0, :, 3].tolist() == [255, 255, 99, 100]


def test_a_dxt_clip_map_has_holes_below_alpha_200():
    plain, clipped = (
        decoded(0x06000108)[..., 3],
        decoded(0x06000108, texture_decoding.decode_clip_map)[..., 3],
    )
    assert ((plain >= 100) & (plain < 200)).any()
    assert ((clipped == 0) == (plain < 200)).all()


def test_palette_changes_count_in_eights_and_length_zero_is_all():
    colours = texture_decoding.recoloured(grey_palette(0), [(grey_palette(9), 2, 3)])
    assert np.flatnonzero(colours[:, 0]).tolist() == list(range(16, 40))
    assert (texture_decoding.recoloured(grey_palette(0), [(grey_palette(9), 0, 0)])[:, 0] == 9).all()
    assert texture_decoding.recoloured(grey_palette(0), [(grey_palette(9), 255, 255)])[:, 0].sum() == 9 * 8


@pytest.mark.parametrize("id", range(0x06000100, 0x0600010D))
def test_a_truncated_texture_is_refused(id):
    texture = DATS.texture(id)
    with pytest.raises(Malformed):
        texture_decoding.decode(
            replace(texture, data=texture.data[:40]), texture_decoding.colours_of(grey_palette(1))
        )


@given(
    st.sampled_from([*PixelFormat, 7]),
    st.integers(-1, 9) | st.just(2**30),
    st.integers(-1, 9),
    st.binary(max_size=400),
)
def test_any_bytes_give_an_image_or_malformed(format, width, height, data):
    try:
        rgba = texture_decoding.decode(
            Texture(1, 0, width, height, format, data), np.zeros((16, 4), np.uint8)
        )
    except Malformed:
        return
    assert rgba.shape == (height, width, 4)
