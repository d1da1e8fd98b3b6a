"""Every record of the reference world against ACE's parse of it, value by value in ACE's order."""

import hashlib
import struct

import pytest

from common.binary import Reader
from common.dat import kinds
from common.dat.bsp import Tree
from common.dat.hooks import HookType
from practice_realm.island.dat_writer.records import encode
from tests.common.dat.making import reference
from tests.reference import expected

# What ACE works out from the other fields, or what only steers the parse.
DERIVED = {
    *("vertex_type", "num_pts", "allow_free_heading", "has_physics_bsp", "has_missile_flight_placement"),
    *("exact_match", "portal_side", "seen_outside", "pack_mask", "parts_mask", "tex_velocity_z"),
    *("is_continuous", "length"),
}
UNREAD = {"wave", "combat_table"}


def leaves(value):
    if isinstance(value, dict):
        value = [item for name, item in value.items() if name not in DERIVED]
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in leaves(item)]
    return [] if value is None else [value]


def pairs(mapping, describe=lambda value: value):
    return [(key, describe(value)) for key, value in mapping.items()]


def vertices(mapping):
    return pairs(mapping, lambda v: (v.position, v.normal, v.uvs))


def polygons(mapping):
    def describe(p):
        back, back_uvs = (p.front_surface, p.front_uvs) if p.sides == 1 else (p.back_surface, p.back_uvs)
        return (p.stippling, p.sides, p.front_surface, back, p.vertices, p.front_uvs, back_uvs)

    return pairs(mapping, describe)


def bsp(root, tree):
    def describe(n):
        if n.leaf:
            return (n.index, (n.solid, n.tag, n.sphere, n.polygons) if tree is Tree.PHYSICS else n.tag)
        return (n.portals, n.tag, n.plane, () if tree is Tree.CELL else n.sphere, n.polygons)

    return [describe(node) for node in root.walk()] if root else []


def gfx_obj(g):
    flags = bool(g.physics_bsp) + 2 * bool(g.drawing_bsp) + 8 * bool(g.degrade_info)
    physics = polygons(g.physics_polygons), bsp(g.physics_bsp, Tree.PHYSICS)
    drawing = polygons(g.polygons), bsp(g.drawing_bsp, Tree.DRAWING)
    return flags, g.surfaces, vertices(g.vertices), physics, g.sort_centre, drawing, g.degrade_info


def structure(s):
    head = vertices(s.vertices), polygons(s.polygons), s.portals, bsp(s.cell_bsp, Tree.CELL)
    return (
        head,
        polygons(s.physics_polygons),
        bsp(s.physics_bsp, Tree.PHYSICS),
        bsp(s.drawing_bsp, Tree.DRAWING),
    )


def setup(s):
    lights = pairs(s.lights, lambda light: light._replace(colour=light.colour | 0xFF000000))
    return (
        (s.flags, s.parts, s.parents, s.scales, pairs(s.holding_points), pairs(s.connection_points)),
        (pairs(s.placements), s.cylinders, s.spheres, s.height, s.radius, s.step_up, s.step_down),
        (s.sorting_sphere, s.selection_sphere, lights, s.default_animation, s.default_script),
        (s.default_motion_table, s.default_sound_table, s.default_script_table),
    )


def animation(a, theirs):
    def values(hook):
        if hook.type == HookType.REPLACE_OBJECT:  # retail's part number is one byte, and ACE's is two
            assert hook.values[1] == 0x01000700
            return hook.values[0], 0x01000107
        return hook.values

    hooks = [(k, values(hook), hook.type, hook.direction) for k, own in enumerate(a.hooks) for hook in own]
    poses = [(sample["frame"], a.pose(sample["frame"])) for sample in theirs["sample_part_frames"]]
    return a.flags, a.part_count, a.frame_count, a.steps, hooks, poses


def motion_table(t):
    def motion(m):
        return m.bits, any(m.velocity) + 2 * any(m.omega), m.segments, m.velocity, m.omega

    links = pairs(t.links, lambda targets: pairs(targets, motion))
    return (
        t.default_style,
        pairs(t.style_defaults),
        pairs(t.cycles, motion),
        pairs(t.modifiers, motion),
        links,
    )


def region(r):
    head = r.number, r.version, r.name, r.grid, r.heights, r.calendar, r.sky, r.sounds, r.scene_groups
    blending = r.texture_size, r.corner_masks, r.side_masks, r.road_masks, r.terrain_textures
    return head, r.terrain_types, 0, blending, r.misc


def texture(t):
    digest = hashlib.sha256(t.data).hexdigest()
    return t.category, t.width, t.height, t.format, len(t.data), digest, t.palette or None


def env_cell(c):
    place = c.environment, c.structure, c.frame
    return c.flags, c.surfaces, place, c.portals, c.visible_cells, c.statics, c.restriction


DESCRIBE = {
    "gfx_obj": gfx_obj,
    "setup": setup,
    "motion_table": motion_table,
    "region": region,
    "texture": texture,
    "env_cell": env_cell,
    "environment": lambda e: pairs(e.structures, structure),
    "palette": lambda p: list(struct.iter_unpack("<I", p.bgra)),
    "palette_set": lambda p: p.palettes,
    "surface_texture": lambda s: (s.category, s.kind, s.textures),
    "surface": lambda s: (
        s.type,
        s.surface_texture,
        s.palette,
        s.colour,
        s.translucency,
        s.luminosity,
        s.diffuse,
    ),
    "degrade_info": lambda d: d.levels,
    "scene": lambda s: s.objects,
    "iteration": lambda i: (i.total, [(first, -length) for first, length in i.runs]),
    "landblock": lambda b: (b.has_info, b.terrain, list(b.heights)),
    "landblock_info": lambda i: (i.cell_count, i.statics, i.buildings, pairs(i.restrictions)),
}
OBJECTS = [(role, item) for role in ("portal", "cell") for item in expected("objects")[role]]


def parse(role, id, data):
    reader = Reader(data)
    record = (kinds.cell_kind if role == "cell" else kinds.portal_kind)(id).read(reader)
    assert reader.left == 0
    return record


@pytest.mark.parametrize("kind", sorted({item["type"] for _, item in OBJECTS} - UNREAD))
def test_records_read_as_in_ace(kind):
    for role, item in (pair for pair in OBJECTS if pair[1]["type"] == kind):
        record = parse(role, item["id"], reference().files[role].read(item["id"]))
        ours = leaves(animation(record, item["fields"]) if kind == "animation" else DESCRIBE[kind](record))
        theirs = leaves(item["fields"])
        assert list(map(as_stored, ours)) == list(map(as_stored, theirs)), item["hex"]


def as_stored(value):
    return struct.unpack("f", struct.pack("f", value))[0] if isinstance(value, float) else value


def test_the_writer_gives_back_the_same_bytes():
    differing = set()
    for role, item in (pair for pair in OBJECTS if pair[1]["type"] not in UNREAD):
        data = reference().files[role].read(item["id"])
        if encode(parse(role, item["id"], data)) != data:
            differing.add(item["name"] or item["type"])
    # Reading drops a light's alpha, the last byte of ACE's form of hook 5, and a hash table's bucket count.
    assert differing == {"setup_lamp", "anim_all_hooks", "landblock_info"}
