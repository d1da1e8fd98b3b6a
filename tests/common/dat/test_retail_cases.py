"""What retail files hold and the reference world does not. The bytes are spelled out, not written by us."""

from struct import pack

import pytest

from common.binary import Malformed, Reader
from common.dat import fields
from common.dat.bsp import MAX_BSP_DEPTH, Tree, read_bsp
from common.dat.cells import read_landblock_info
from common.dat.hooks import Hook, read_hook
from common.dat.meshes import read_environment, read_gfx_obj
from common.dat.models import read_animation, read_motion_table, read_setup
from common.dat.region import REGION_ID, read_region
from common.dat.surfaces import PixelFormat, Surface, SurfaceTexture, Texture
from common.dat.tables import SKILL_TABLE_ID, read_iteration
from tests.common.dat.making import copied, make_dats

FILLER = b"\xcd" * 16
PLANE = pack("<4f", 0, 0, 1, 0)
SPHERE = pack("<4f", 0, 0, 0, 2)
FRAME = pack("<7f", 1, 2, 3, 1, 0, 0, 0)
EMPTY_LEAF = b"FAEL" + pack("<ii", 0, 0) + FILLER + pack("<I", 0)


def whole(read, data, *more):
    reader = Reader(data)
    record = read(reader, *more)
    assert reader.left == 0
    return record


def text(word):
    data = pack("<H", len(word) + 1) + word + b"\0"
    return data + bytes(-len(data) % 4)


@pytest.mark.parametrize(
    ("kind", "payload", "values"),
    [
        (0, b"", ()),
        (99, b"", ()),
        (5, pack("<BHx", 3, 0x1234), (3, 0x01001234)),
        (5, pack("<BHH3x", 3, 0x8001, 0x2345), (3, 0x01012345)),
        (21, pack("<I3f", 0x0A000001, 0.5, 0.25, 1.0), (0x0A000001, 0.5, 0.25, 1.0)),
        (26, pack("<II", 0x32000001, 2) + FRAME + pack("<I", 9), (0x32000001, 2, 1, 2, 3, 1, 0, 0, 0, 9)),
    ],
)
def test_hooks(kind, payload, values):
    assert whole(read_hook, pack("<Ii", kind, -1) + payload) == Hook(kind, -1, values)


def test_single_iterations_among_runs():
    assert whole(read_iteration, pack("<5i", 7, -5, 1, 8, 10)).runs == ((1, 5), (8, 1), (10, 1))


def test_strings():
    assert whole(fields.string, text(b"Caf\xe9 \x93A\x94")) == "Café “A”"
    assert whole(fields.string, pack("<HI", 0xFFFF, 70_002) + b"x" * 70_002) == "x" * 70_002
    assert whole(fields.string, text(b"a\0")) == "a\0"


@pytest.mark.parametrize(
    ("data", "count"), [(b"\x7f", 127), (b"\x81\x02", 258), (b"\xc0\x01\x02\x00", 65538)]
)
def test_packed_counts(data, count):
    assert whole(fields.packed_count, data) == count


def test_bsp_oddities():
    childless = b"LOPB" + FILLER + SPHERE + pack("<IH", 1, 4)
    unknown = b"ZYXW" + PLANE + SPHERE + pack("<I", 0)
    data = b"TROP" + PLANE + childless + unknown + SPHERE + pack("<IIHHH", 1, 1, 6, 7, 0)
    root = whole(read_bsp, data, Tree.DRAWING)
    assert [(n.tag, n.polygons) for n in root.walk()] == [("PORT", (6,)), ("BPOL", (4,)), ("WXYZ", ())]
    assert root.portals == ((7, 0),)  # the polygon, then the portal


def test_a_deep_bsp_chain_is_read_up_to_the_limit():
    def chain(depth):
        return (b"nnPB" + PLANE) * (depth - 1) + EMPTY_LEAF + SPHERE * (depth - 1)

    assert len(list(whole(read_bsp, chain(MAX_BSP_DEPTH), Tree.PHYSICS).walk())) == MAX_BSP_DEPTH
    with pytest.raises(Malformed, match="levels deep"):
        read_bsp(Reader(chain(MAX_BSP_DEPTH + 1)), Tree.PHYSICS)


def vertices(*uv_counts):
    data = pack("<iI", 1, len(uv_counts))
    for key, count in enumerate(uv_counts):
        data += pack("<HH6f", key, count, key, key * key, 0, 0, 0, 1) + pack("<2f", 0.5, 0.25) * count
    return data


def mesh(polygon, uv_counts=(1, 1, 1)):
    head = pack("<IIB", 0x01000001, 2, 0) + vertices(*uv_counts) + bytes(12)
    return head + b"\x01" + polygon + b"LOPB" + FILLER + SPHERE + pack("<I", 0)


def test_a_mesh_with_many_uvs_twelve_corners_a_back_and_no_physics():
    polygon = pack("<HBBiHH12H", 0, 12, 1, 2, 0, 0xFFFF, *range(12)) + bytes(12) + bytes([0, 56] * 6)
    record = whole(read_gfx_obj, mesh(polygon, (0, 57) * 6))
    assert [len(record.vertices[key].uvs) for key in (0, 1)] == [0, 57]
    assert (record.polygons[0].back_surface, record.polygons[0].back_uvs) == (-1, (0, 56) * 6)
    assert record.polygons[0].plane == (0, 0, 1, 0)
    assert record.physics_bsp is None


def test_a_polygon_on_a_vertex_that_is_not_there():
    with pytest.raises(Malformed, match="vertex 9"):
        read_gfx_obj(Reader(mesh(pack("<HBBihh3H", 0, 3, 4, 0, 0, 0, 0, 1, 9))))


def test_a_cell_structure_without_a_drawing_tree():
    shape = pack("<3I", 0, 0, 1) + vertices() + pack("<H2x", 0) + b"FAEL" + bytes(4) + EMPTY_LEAF + bytes(4)
    structure = whole(read_environment, pack("<3I", 0x0D000001, 1, 5) + shape).structures[5]
    assert (structure.drawing_bsp, structure.physics_bsp.polygons) == (None, ())


def test_a_setup_with_high_placement_keys_and_a_light():
    placements = (
        pack("<II", 2, 0) + FRAME + pack("<II", 0, 1010) + pack("<7f", 9, 9, 9, 1, 0, 0, 0) + bytes(4)
    )
    light = pack("<II", 1, 0) + FRAME + pack("<I2f", 0xCD102030, 100, 4) + FILLER[:4]
    data = pack("<6I", 0x02000001, 8, 1, 0x01000001, 0, 0) + placements + bytes(24) + SPHERE * 2 + light
    setup = whole(read_setup, data + bytes(20))
    assert [setup.placement(key)[0].origin for key in (1010, 0x65)] == [(9, 9, 9), (1, 2, 3)]
    assert setup.lights[0].colour == 0x102030


def test_an_animation_with_flag_2_and_a_degenerate_rotation():
    animation = whole(read_animation, pack("<4I", 0x03000001, 2, 1, 1) + bytes(28) + bytes(4))
    assert (animation.steps, animation.pose(0)[0].rotation) == ((), (0, 0, 0, 0))


def test_motions_without_animations_or_played_backward():
    cycles = pack("<II4B", 2, 1, 0, 0, 0, 0) + pack("<I4BIiif", 2, 1, 0, 0, 0, 0x03000001, 0, -1, -30)
    table = whole(read_motion_table, pack("<3I", 0x09000001, 0x8000003D, 0) + cycles + bytes(8))
    assert (table.cycles[1].segments, table.cycles[2].segments[0].frame_rate) == ((), -30)


def test_a_region_with_flag_8_and_one_of_another_version():
    data = copied(REGION_ID)[REGION_ID]
    mask = pack("<Id", 0x213, 0.8)
    assert data.count(mask) == 1
    assert whole(read_region, data.replace(mask, pack("<Id", 0x21B, 0.8))) == whole(read_region, data)
    with pytest.raises(Malformed, match="version 2"):
        read_region(Reader(data[:8] + pack("<I", 2) + data[12:]))


def test_a_count_beyond_the_record_is_refused_at_once():
    with pytest.raises(Malformed, match="does not fit"):
        read_landblock_info(Reader(pack("<3I", 0xA9B4FFFE, 0, 0xFFFFFFFF)))


def test_the_skill_table(tmp_path):
    def skill(id, name, *formula):
        return pack("<I", id) + text(b"About") + text(name) + pack("<12I3d", *range(6), *formula, 1, 2, 3)

    skills = skill(22, b"Jump", 0, 1, 1, 2, 1, 4) + skill(40, b"Salvaging", 0, 0, 0, 0, 0, 0)
    dats = make_dats(tmp_path, {SKILL_TABLE_ID: pack("<IHH", SKILL_TABLE_ID, 2, 64) + skills})
    jump, salvaging = dats.skill_table().skills.values()
    assert (jump.name, jump.least_training, jump.learning) == ("Jump", 5, 3)
    assert jump.formula.apply({1: 50, 4: 55}) == 53  # the half rounds up
    assert salvaging.formula.apply({1: 50}) == 0


@pytest.mark.parametrize("has_highres", [True, False])
def test_the_first_texture_may_be_only_in_the_highres_file(tmp_path, caplog, has_highres):
    fine, coarse = (Texture(id, 0, 1, 1, PixelFormat.A8, b"x") for id in (0x06000001, 0x07000001))
    portal = {0x05000001: SurfaceTexture(0x05000001, 0, 2, (fine.id, coarse.id)), coarse.id: coarse}
    dats = make_dats(tmp_path, portal, **({"highres": {fine.id: fine}} if has_highres else {}))
    assert dats.best_texture(0x05000001) == (fine if has_highres else coarse)
    assert not caplog.records


def test_translucency_turns_itself_on():
    assert [Surface(2, translucency=value).translucent for value in (0.0001, 0.001)] == [False, True]


def test_a_bare_mesh_is_a_setup_of_one_part(tmp_path):
    setup = make_dats(tmp_path, copied(0x01000116)).setup(0x01000116)
    assert setup.parts == (0x01000116,)
    assert setup.sorting_sphere.radius > 8  # the reference world's wall is 16 m long
