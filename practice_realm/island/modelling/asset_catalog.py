"""Collects the portal DAT's records: it makes them from pictures, faces and poses, and gives out ids."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final

import numpy as np
from msgspec.structs import replace

from common.dat import meshes, surfaces
from common.dat.bsp import BspNode
from common.dat.fields import FRAME
from common.dat.hooks import Hook
from common.dat.meshes import Degrade, DegradeInfo, GfxObj, Polygon, Vertex, plane_through, sphere_around
from common.dat.models import RESTING, Animation, AnimationFrame, Setup
from common.dat.surfaces import PixelFormat, Surface, SurfaceTexture, Texture
from common.geometry import Frame, Vec3
from practice_realm.island.modelling.bsp import physics_tree
from practice_realm.island.modelling.primitives import FaceMaterial, MeshFace
from practice_realm.island.modelling.textures import Picture, to_bytes

_FIRST_FREE: Final = 0x100  # lower numbers are left for the ids in `ids`
_NEVER_TURNS: Final = 1
_ICON_CATEGORY: Final = 6
_FAR: Final = 1e6


class AssetCatalog:
    def __init__(self, first_free: int = _FIRST_FREE) -> None:
        self._first_free = first_free
        self.records: dict[int, object] = {}
        self._next: dict[int, int] = {}
        self._surfaces: dict[FaceMaterial, int] = {}
        self._images: dict[Callable[[], Picture], int] = {}

    def new_id(self, top_byte: int) -> int:
        self._next[top_byte] = self._next.get(top_byte, self._first_free) + 1
        return top_byte << 24 | self._next[top_byte] - 1

    def add(self, record: Any) -> int:
        id: int = record.id
        self.records[id] = record
        return id

    def image(self, picture: Picture, for_land: bool = False) -> int:
        """Adds a SurfaceTexture. A picture with one number a pixel becomes a blending mask."""
        pixels = to_bytes(picture)
        if pixels.ndim == 2:
            format = PixelFormat.LSCAPE_ALPHA
        elif for_land:
            format, pixels = PixelFormat.LSCAPE_R8G8B8, pixels[..., :3]
        elif pixels.shape[2] == 4 and np.any(pixels[..., 3] < 255):
            format, pixels = PixelFormat.A8R8G8B8, pixels[..., [2, 1, 0, 3]]
        else:
            format, pixels = PixelFormat.R8G8B8, pixels[..., [2, 1, 0]]
        height, width = pixels.shape[:2]
        texture = self.add(Texture(self.new_id(0x06), 0, width, height, format, pixels.tobytes()))
        return self.add(SurfaceTexture(self.new_id(0x05), 0, 2, (texture,)))

    def icon(self, id: int, picture: Picture) -> None:
        """Adds a bare Texture with transparency, which is what an icon is in retail."""
        pixels = to_bytes(picture)[..., [2, 1, 0, 3]]
        height, width = pixels.shape[:2]
        self.add(Texture(id, _ICON_CATEGORY, width, height, PixelFormat.A8R8G8B8, pixels.tobytes()))

    def surface(self, material: FaceMaterial) -> int:
        if material not in self._surfaces:
            if isinstance(material.paint, int):
                surface = Surface(
                    surfaces.SOLID, colour=0xFF000000 | material.paint, luminosity=material.luminosity
                )
            else:
                if material.paint not in self._images:
                    self._images[material.paint] = self.image(material.paint())
                surface = Surface(material.type, self._images[material.paint], luminosity=material.luminosity)
            self._surfaces[material] = self.new_id(0x08)
            self.records[self._surfaces[material]] = surface
        return self._surfaces[material]

    def mesh(self, faces: Sequence[MeshFace], solid: Sequence[MeshFace] = ()) -> int:
        """A GfxObj that is drawn as `faces` and collides as `solid`."""
        parts = MeshParts(self)
        drawn, (physics, physics_bsp) = parts.drawn(faces), parts.solid(solid) if solid else ({}, None)
        bounds = sphere_around([vertex.position for vertex in parts.vertices.values()])
        unsorted = BspNode("BPOL", drawn[0].plane, sphere=bounds, polygons=tuple(drawn))
        id, used = self.new_id(0x01), tuple(parts.surfaces)
        return self.add(
            GfxObj(id, used, parts.vertices, physics, physics_bsp, bounds.centre, drawn, unsorted, 0)
        )

    def lod_mesh(self, near: Sequence[MeshFace], distance: float, far: Sequence[MeshFace] = ()) -> int:
        """A GfxObj that is drawn as the plainer `far`, or not at all, beyond that distance."""
        id = self.mesh(near)
        levels = (
            Degrade(id, _NEVER_TURNS, 0.0, distance, distance),
            Degrade(self.mesh(far) if far else 0, _NEVER_TURNS, distance, _FAR, _FAR),
        )
        info = self.add(DegradeInfo(self.new_id(0x11), levels))
        return self.add(replace(self._gfx_obj(id), degrade_info=info))

    def setup(self, parts: Sequence[int], pose: Sequence[Frame] = (), id: int = 0, **details: Any) -> int:
        """A Setup whose size is measured from its parts. `details` add fields, or override those measures."""
        pose = tuple(pose) or (Frame(),) * len(parts)
        points = [
            frame.to_outer(vertex.position)
            for part, frame in zip(parts, pose, strict=True)
            for vertex in self._gfx_obj(part).vertices.values()
        ]
        bounds = sphere_around(points)
        measured = Setup(
            id or self.new_id(0x02),
            flags=8 if any(self._gfx_obj(part).physics_bsp for part in parts) else 0,
            parts=tuple(parts),
            placements={0: AnimationFrame(pose), RESTING: AnimationFrame(pose)},
            height=max(z for _, _, z in points),
            radius=max(math.hypot(x, y) for x, y, _ in points),
            sorting_sphere=bounds,
            selection_sphere=bounds,
        )
        return self.add(replace(measured, **details))

    def animation(
        self, poses: Sequence[Sequence[Frame]], steps: Sequence[Vec3] = (), hooks: Mapping[int, Hook] = {}
    ) -> int:
        """`steps` move the whole object in each frame, and `hooks` go by their frame's number."""
        packed = b"".join([FRAME.pack(*origin, *rotation) for pose in poses for origin, rotation in pose])
        root_motion = tuple(Frame(step) for step in steps)
        id, frames = self.new_id(0x03), len(poses)
        triggered = tuple((hooks[frame],) if frame in hooks else () for frame in range(frames))
        return self.add(
            Animation(id, 1 if steps else 0, len(poses[0]), frames, root_motion, packed, triggered)
        )

    def _gfx_obj(self, id: int) -> GfxObj:
        mesh = self.records[id]
        assert isinstance(mesh, GfxObj)
        return mesh


class MeshParts:
    """The vertices and surfaces that the polygons of one mesh or one cell share."""

    def __init__(self, catalog: AssetCatalog) -> None:
        self.vertices: dict[int, Vertex] = {}
        self.surfaces: list[int] = []
        self._catalog = catalog
        self._keys: dict[Vertex, int] = {}

    def drawn(self, faces: Sequence[MeshFace]) -> dict[int, Polygon]:
        polygons = {}
        for key, face in enumerate(faces):
            surface = self._catalog.surface(face.material)
            if surface not in self.surfaces:
                self.surfaces.append(surface)
            polygons[key] = replace(
                self.untextured(face),
                stippling=meshes.REPEAT_FRONT if face.material.metres else 0,
                front_surface=self.surfaces.index(surface),
                front_uvs=(0,) * len(face.points),
            )
        return polygons

    def solid(self, faces: Sequence[MeshFace]) -> tuple[dict[int, Polygon], BspNode]:
        polygons = dict(enumerate(map(self.untextured, faces)))
        return polygons, physics_tree(polygons, {key for key, face in enumerate(faces) if face.hollow})

    def untextured(self, face: MeshFace) -> Polygon:
        keys = []
        for point, normal, uv in zip(face.points, face.normals, face.uvs, strict=True):
            vertex = Vertex(point, normal, (uv,))
            keys.append(self._keys.setdefault(vertex, len(self._keys)))
            self.vertices[keys[-1]] = vertex
        plane = plane_through(face.points)
        return Polygon(tuple(keys), face.points, plane, meshes.NO_FRONT_UVS, meshes.ONE_SIDED, 0, -1, (), ())
