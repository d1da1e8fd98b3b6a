"""Records as bytes. `encode` takes any kind that `common.dat` reads, and gives what reads back the same."""

from collections.abc import Callable, Mapping
from typing import Any, Final

from common.binary import Writer
from common.dat import cells, hooks, meshes, models, region, surfaces, tables
from common.dat.bsp import BspNode, Tree
from common.dat.fields import FRAME
from common.geometry import ZERO
from practice_realm.island.dat_writer import fields
from practice_realm.island.dat_writer.tables import TABLE_WRITERS


def encode(record: object) -> bytes:
    w = Writer()
    _WRITERS[type(record)](w, record)
    return bytes(w)


def _bsp(w: Writer, root: BspNode, tree: Tree) -> None:
    stack = [(root, False)]
    while stack:
        node, children_written = stack.pop()
        if children_written:
            _bsp_tail(w, node, tree)
            continue
        w.put(node.tag[::-1].encode("latin-1"))
        if node.leaf:
            w.i32(node.index)
        else:
            w.f32(*node.plane)
        stack += [(node, True), *((child, False) for child in (node.back, node.front) if child)]


def _bsp_tail(w: Writer, node: BspNode, tree: Tree) -> None:
    if tree is Tree.PHYSICS and node.leaf:
        w.i32(node.solid)
        fields.sphere(w, node.sphere)
        fields.listed(w, node.polygons, Writer.u16)
    elif tree is not Tree.CELL and not node.leaf:
        fields.sphere(w, node.sphere)
        if tree is Tree.DRAWING:
            w.u32(len(node.polygons), *([len(node.portals)] if node.tag == "PORT" else []))
            w.u16(*node.polygons, *(half for pair in node.portals for half in pair))


def _vertices(w: Writer, vertices: Mapping[int, meshes.Vertex]) -> None:
    w.u32(1, len(vertices))
    for key, vertex in vertices.items():
        w.pack(meshes.VERTEX, key, len(vertex.uvs), *vertex.position, *vertex.normal)
        w.f32(*(half for uv in vertex.uvs for half in uv))


def _polygons(w: Writer, polygons: Mapping[int, meshes.Polygon]) -> None:
    for key, p in polygons.items():
        w.pack(meshes.POLYGON, key, len(p.vertices), p.stippling, p.sides, p.front_surface, p.back_surface)
        w.u16(*p.vertices)
        w.u8(*p.front_uvs, *p.back_uvs)


def _gfx_obj(w: Writer, mesh: meshes.GfxObj) -> None:
    flags = meshes.HAS_PHYSICS if mesh.physics_bsp else 0
    flags |= (meshes.HAS_DRAWING if mesh.drawing_bsp else 0) | (
        meshes.HAS_DEGRADES if mesh.degrade_info else 0
    )
    w.u32(mesh.id, flags)
    fields.packed_count(w, len(mesh.surfaces))
    w.u32(*mesh.surfaces)
    _vertices(w, mesh.vertices)
    if mesh.physics_bsp:
        fields.packed_count(w, len(mesh.physics_polygons))
        _polygons(w, mesh.physics_polygons)
        _bsp(w, mesh.physics_bsp, Tree.PHYSICS)
    w.f32(*mesh.sort_centre)
    if mesh.drawing_bsp:
        fields.packed_count(w, len(mesh.polygons))
        _polygons(w, mesh.polygons)
        _bsp(w, mesh.drawing_bsp, Tree.DRAWING)
    if mesh.degrade_info:
        w.u32(mesh.degrade_info)


def _structure(w: Writer, structure: meshes.CellStructure) -> None:
    w.u32(len(structure.polygons), len(structure.physics_polygons), len(structure.portals))
    _vertices(w, structure.vertices)
    _polygons(w, structure.polygons)
    w.u16(*structure.portals)
    w.align()
    _bsp(w, structure.cell_bsp, Tree.CELL)
    _polygons(w, structure.physics_polygons)
    _bsp(w, structure.physics_bsp, Tree.PHYSICS)
    w.u32(structure.drawing_bsp is not None)
    if structure.drawing_bsp:
        _bsp(w, structure.drawing_bsp, Tree.DRAWING)
    w.align()


def _environment(w: Writer, environment: meshes.Environment) -> None:
    w.u32(environment.id)
    fields.keyed(w, environment.structures, _structure)


def _degrade_info(w: Writer, info: meshes.DegradeInfo) -> None:
    w.u32(info.id)
    fields.listed(w, info.levels, lambda w, level: w.pack(meshes.DEGRADE, *level))


def _hook(w: Writer, hook: hooks.Hook) -> None:
    w.i32(hook.type, hook.direction)
    if hook.type == hooks.HookType.REPLACE_OBJECT:
        part, number = int(hook.values[0]), int(hook.values[1]) & 0xFFFFFF
        w.u8(part)
        w.u16(*([number] if number < 0x8000 else [0x8000 | number >> 16, number & 0xFFFF]))
    elif hook.type in hooks.PAYLOADS:
        w.pack(hooks.PAYLOADS[hook.type], *hook.values)
    w.align()


def _pose(w: Writer, pose: models.AnimationFrame) -> None:
    for frame in pose.parts:
        fields.frame(w, frame)
    fields.listed(w, pose.hooks, _hook)


def _attachment(w: Writer, attachment: models.AttachmentPoint) -> None:
    w.i32(attachment.part)
    fields.frame(w, attachment.frame)


def _light(w: Writer, light: models.Light) -> None:
    fields.frame(w, light.frame)
    w.u32(light.colour)
    w.f32(light.intensity, light.falloff, light.cone_angle)


def _setup(w: Writer, s: models.Setup) -> None:
    w.u32(s.id, s.flags, len(s.parts), *s.parts, *s.parents)
    w.f32(*(factor for scale in s.scales for factor in scale))
    fields.keyed(w, s.holding_points, _attachment)
    fields.keyed(w, s.connection_points, _attachment)
    fields.keyed(w, s.placements, _pose)
    fields.listed(w, s.cylinders, lambda w, cylinder: w.f32(*cylinder.base, cylinder.radius, cylinder.height))
    fields.listed(w, s.spheres, fields.sphere)
    w.f32(s.height, s.radius, s.step_up, s.step_down)
    fields.sphere(w, s.sorting_sphere)
    fields.sphere(w, s.selection_sphere)
    fields.keyed(w, s.lights, _light)
    w.u32(s.default_animation, s.default_script, s.default_motion_table)
    w.u32(s.default_sound_table, s.default_script_table)


def _animation(w: Writer, animation: models.Animation) -> None:
    w.u32(animation.id, animation.flags, animation.part_count, animation.frame_count)
    for step in animation.steps:
        fields.frame(w, step)
    size = animation.part_count * FRAME.size
    for frame, frame_hooks in enumerate(animation.hooks):
        w.put(animation.poses[frame * size : (frame + 1) * size])
        fields.listed(w, frame_hooks, _hook)


def _motion_data(w: Writer, motion: models.MotionData) -> None:
    w.u8(len(motion.segments), motion.bits, (motion.velocity != ZERO) | (motion.omega != ZERO) << 1, 0)
    for segment in motion.segments:
        w.pack(models.SEGMENT, *segment)
    w.f32(*(value for vector in (motion.velocity, motion.omega) if vector != ZERO for value in vector))


def _motion_table(w: Writer, table: models.MotionTable) -> None:
    w.u32(table.id, table.default_style)
    fields.keyed(w, table.style_defaults, Writer.u32)
    fields.keyed(w, table.cycles, _motion_data)
    fields.keyed(w, table.modifiers, _motion_data)
    fields.keyed(w, table.links, lambda w, targets: fields.keyed(w, targets, _motion_data))


def _surface(w: Writer, s: surfaces.Surface) -> None:
    textured = s.type & (surfaces.IMAGE | surfaces.CLIP_MAP)
    w.u32(s.type, *((s.surface_texture, s.palette) if textured else (s.colour,)))
    w.f32(s.translucency, s.luminosity, s.diffuse)


def _surface_texture(w: Writer, choices: surfaces.SurfaceTexture) -> None:
    w.u32(choices.id, choices.category)
    w.u8(choices.kind)
    fields.listed(w, choices.textures, Writer.u32)


def _texture(w: Writer, t: surfaces.Texture) -> None:
    w.pack(surfaces.TEXTURE_HEAD, t.id, t.category, t.width, t.height, t.format, len(t.data))
    w.put(t.data)
    if t.format in surfaces.PALETTED:
        w.u32(t.palette)


def _palette(w: Writer, palette: surfaces.Palette) -> None:
    w.u32(palette.id, len(palette.bgra) // 4)
    w.put(palette.bgra)


def _landblock(w: Writer, landblock: cells.Landblock) -> None:
    w.u32(landblock.id, landblock.has_info)
    w.u16(*landblock.terrain)
    w.put(landblock.heights)
    w.align()


def _static(w: Writer, static: cells.Static) -> None:
    w.u32(static.model)
    fields.frame(w, static.frame)


def _landblock_info(w: Writer, info: cells.LandblockInfo) -> None:
    w.u32(info.id, info.cell_count)
    fields.listed(w, info.statics, _static)
    w.u16(len(info.buildings), bool(info.restrictions))
    for building in info.buildings:
        _static(w, cells.Static(building.model, building.frame))
        w.u32(building.leaf_count, len(building.portals))
        for flags, cell, portal, visible in building.portals:
            w.u16(flags, cell, portal, len(visible), *visible)
            w.align()
    if info.restrictions:
        w.u16(len(info.restrictions), fields.BUCKETS)
        w.u32(*(half for pair in info.restrictions.items() for half in pair))


def _env_cell(w: Writer, c: cells.EnvCell) -> None:
    w.pack(cells.CELL_HEAD, c.id, c.flags, c.id, len(c.surfaces), len(c.portals), len(c.visible_cells))
    w.u16(*(id & 0xFFFF for id in c.surfaces), c.environment & 0xFFFF, c.structure)
    fields.frame(w, c.frame)
    w.u16(*(value for portal in c.portals for value in portal), *c.visible_cells)
    if c.flags & cells.HAS_STATICS:
        fields.listed(w, c.statics, _static)
    if c.flags & cells.RESTRICTED:
        w.u32(c.restriction)


def _calendar(w: Writer, calendar: region.Calendar) -> None:
    w.f64(calendar.time_zero)
    w.u32(calendar.year_zero)
    w.f32(calendar.day_length)
    w.u32(calendar.days_per_year)
    fields.string(w, calendar.era)
    w.u32(len(calendar.times_of_day))
    for start, night, name in calendar.times_of_day:
        w.f32(start)
        w.u32(night)
        fields.string(w, name)
    fields.listed(w, calendar.weekdays, fields.string)
    w.u32(len(calendar.seasons))
    for first_day, name in calendar.seasons:
        w.u32(first_day)
        fields.string(w, name)


def _day_group(w: Writer, day: region.DayGroup) -> None:
    w.f32(day.chance)
    fields.string(w, day.name)
    fields.listed(w, day.objects, lambda w, sky_object: w.pack(region.SKY_OBJECT, *sky_object))
    w.u32(len(day.times))
    for time in day.times:
        w.pack(region.SKY_TIME, *time[:-1])
        fields.listed(w, time.changes, lambda w, change: w.pack(region.SKY_CHANGE, *change))


def _region(w: Writer, r: region.Region) -> None:
    w.u32(r.id, r.number, r.version)
    fields.string(w, r.name)
    w.pack(region.LAND, *r.grid)
    w.f32(*r.heights)
    _calendar(w, r.calendar)
    parts = region.HAS_SOUND | region.HAS_SCENES  # empty lists do no harm
    w.u32(parts | (region.HAS_SKY if r.sky else 0) | (region.HAS_MISC if r.misc else 0))
    if r.sky:
        w.f64(r.sky.tick, r.sky.light_tick)
        fields.listed(w, r.sky.day_groups, _day_group)
    w.u32(len(r.sounds))
    for table, sounds in r.sounds:
        w.u32(table)
        fields.listed(w, sounds, lambda w, sound: w.pack(region.SOUND, *sound))
    fields.listed(w, r.scene_groups, lambda w, group: w.u32(group.sound, len(group.scenes), *group.scenes))
    w.u32(len(r.terrain_types))
    for name, colour, groups in r.terrain_types:
        fields.string(w, name)
        w.u32(colour, len(groups), *groups)
    w.u32(0, r.texture_size)
    for masks in (r.corner_masks, r.side_masks, r.road_masks):
        fields.listed(w, masks, lambda w, mask: w.u32(*mask))
    fields.listed(w, r.terrain_textures, lambda w, texture: w.u32(*texture[:3], *texture[3], *texture[4:]))
    w.u32(*r.misc)


def _scene(w: Writer, scene: region.Scene) -> None:
    w.u32(scene.id, len(scene.objects))
    for wanted in scene.objects:
        _static(w, cells.Static(wanted.model, wanted.frame))
        w.pack(region.SCENE_OBJECT, *wanted[2:])


def _iteration(w: Writer, iteration: tables.Iteration) -> None:
    w.i32(iteration.total, *(value for first, length in iteration.runs for value in (-length, first)))


_WRITERS: Final[dict[type, Callable[[Writer, Any], None]]] = {
    meshes.GfxObj: _gfx_obj,
    meshes.Environment: _environment,
    meshes.DegradeInfo: _degrade_info,
    models.Setup: _setup,
    models.Animation: _animation,
    models.MotionTable: _motion_table,
    surfaces.Surface: _surface,
    surfaces.SurfaceTexture: _surface_texture,
    surfaces.Texture: _texture,
    surfaces.Palette: _palette,
    surfaces.PaletteSet: lambda w, choices: w.u32(choices.id, len(choices.palettes), *choices.palettes),
    cells.Landblock: _landblock,
    cells.LandblockInfo: _landblock_info,
    cells.EnvCell: _env_cell,
    region.Region: _region,
    region.Scene: _scene,
    tables.Iteration: _iteration,
    **TABLE_WRITERS,
}
