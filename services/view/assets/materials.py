"""Turns the DATs' surfaces into materials, with the server's changes of texture and palette applied."""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Final, Literal, NamedTuple

import numpy as np

from common.binary import Malformed
from common.bus.topics import Appearance
from common.dat import surfaces
from common.dat.library import Dats
from common.dat.surfaces import Surface, Texture
from services.view.array_math import Array
from services.view.assets import procedural_textures, texture_decoding
from services.view.assets.atlas_packing import Tile, pack_bytes
from services.view.assets.dye_atlas import DyeAtlas
from services.view.assets.texture_atlas import TextureAtlas

# Flags, as model.vert reads them
_REPEATS: Final = 1
_CLIPPED: Final = 2
_ADDITIVE: Final = 4
_DYED: Final = 8

_WHITE: Final = 0xFFFFFF

Alpha = Literal["ignored", "clips", "blends", "clips and blends", "inverse"]


class RenderPass(IntEnum):
    """The passes of a frame, in the order of drawing."""

    SOLID = 0
    BLENDED_WITH_DEPTH = 1  # writes depth, so it hides what is drawn behind it later
    BLENDED = 2


class Material(NamedTuple):
    tile: Tile
    render_pass: RenderPass = RenderPass.SOLID
    colour: int = _WHITE
    opacity: float = 1.0
    luminosity: float = 0.0
    flags: int = 0
    palette: Tile | None = None  # of a dyed image, whose tile is then in the DyeAtlas

    @property
    def packed(self) -> tuple[float, float, float]:
        flags = self.flags | (_DYED if self.palette else 0)
        finish = pack_bytes(_byte(self.opacity), _byte(self.luminosity), flags)
        return self.tile.address, self.palette.address if self.palette else float(self.colour), finish


class MaterialOverrides(NamedTuple):
    """What the server changes on one part."""

    textures: Mapping[int, int] = {}  # SurfaceTextures, old to new
    appearance: Appearance = Appearance()  # for its palettes
    opacity: float = 1.0


class Materials:
    def __init__(self, dats: Dats, atlas: TextureAtlas, dyes: DyeAtlas) -> None:
        self._dats, self.atlas, self.dyes = dats, atlas, dyes
        self.placeholder = Material(
            atlas.get("chequer", procedural_textures.chequer, repeat=True), flags=_REPEATS
        )

    def emissive(self, load: Callable[[], Array]) -> Material:
        return Material(self.atlas.get(load, load, repeat=False), RenderPass.BLENDED, luminosity=1.0)

    def for_part(
        self, ids: Sequence[int], faces: Sequence[tuple[int, bool]], overrides: MaterialOverrides
    ) -> list[Material]:
        """A material for each face, which is an index into the surface ids and whether it repeats."""
        found = [self._dats.surface(id) for id in ids]
        textures = [self._texture_of(surface, overrides) for surface in found]
        first_palette = next((texture.palette for texture in textures if texture and texture.palette), None)
        dye = overrides.appearance if first_palette == overrides.appearance.base_palette else Appearance()
        return [
            self._material(found[index], textures[index], dye, repeat, overrides.opacity)
            if 0 <= index < len(ids)
            else self.placeholder
            for index, repeat in faces
        ]

    def image(self, surface_texture: int, repeat: bool) -> Tile:
        texture = self._dats.best_texture(surface_texture)
        return (
            self._tiles_of(texture, Appearance(), "ignored", repeat)[0] if texture else self.placeholder.tile
        )

    def _texture_of(self, surface: Surface | None, overrides: MaterialOverrides) -> Texture | None:
        id = surface.surface_texture if surface else 0
        return self._dats.best_texture(overrides.textures.get(id, id))

    def _material(
        self, surface: Surface | None, texture: Texture | None, dye: Appearance, repeat: bool, opacity: float
    ) -> Material:
        if surface is None or (surface.surface_texture and texture is None):
            return self.placeholder
        opacity *= 1 - surface.translucency if surface.translucent else 1
        clips, additive = bool(surface.type & surfaces.CLIP_MAP), bool(surface.type & surfaces.ADDITIVE)
        alpha = _alpha_of(surface)
        blends = additive or opacity < 1 or alpha not in ("ignored", "clips")
        tile, palette = self._tiles_of(texture, dye, alpha, repeat) if texture else (self.atlas.white, None)
        return Material(
            tile,
            (RenderPass.BLENDED_WITH_DEPTH if clips else RenderPass.BLENDED) if blends else RenderPass.SOLID,
            _WHITE if texture else surface.colour & _WHITE,
            opacity,
            surface.luminosity,
            _REPEATS * repeat | _CLIPPED * clips | _ADDITIVE * additive,
            palette,
        )

    def _tiles_of(
        self, texture: Texture, dye: Appearance, alpha: Alpha, repeat: bool
    ) -> tuple[Tile, Tile | None]:
        """The image's tile, and for a dyed image its palette's too."""
        try:
            if not (texture.palette and dye.palettes):
                return self.atlas.get((texture.id, alpha), lambda: self._decode(texture, alpha), repeat), None
            name = dye.base_palette, dye.palettes, alpha
            palette = self.dyes.palette(name, lambda: self._dyed_colours(dye, alpha))
            if palette and (
                image := self.dyes.image(texture.id, lambda: texture_decoding.indices_of(texture))
            ):
                return image, palette
            return self.atlas.average(texture_decoding.decode(texture, self._dyed_colours(dye, alpha))), None
        except Malformed as error:
            self._dats.warn(f"Texture 0x{texture.id:08X} cannot be decoded: {error}")
            return self.placeholder.tile, None

    def _decode(self, texture: Texture, alpha: Alpha) -> Array:
        palette = self._dats.palette(texture.palette)
        decode = texture_decoding.decode_clip_map if alpha.startswith("clips") else texture_decoding.decode
        return _with_alpha(decode(texture, texture_decoding.colours_of(palette) if palette else None), alpha)

    def _dyed_colours(self, dye: Appearance, alpha: Alpha) -> Array:
        base = self._dats.palette(dye.base_palette)
        if not (base and base.bgra):
            raise Malformed("its palette is missing")
        changes = [(self._dats.palette(id), offset, length) for id, offset, length in dye.palettes]
        colours = texture_decoding.recoloured(base, [(new, at, size) for new, at, size in changes if new])
        # Repeated to the full size, so that a short palette leaves nothing of its row's last owner.
        colours = np.resize(colours, (texture_decoding.PALETTE_SIZE, 4))
        return _with_alpha(
            texture_decoding.with_holes(colours) if alpha.startswith("clips") else colours, alpha
        )


def _with_alpha(rgba: Array, alpha: Alpha) -> Array:
    """Changes the colours in place."""
    match alpha:
        case "ignored":
            rgba[..., 3] = 255
        case "clips":
            rgba[rgba[..., 3] > 0, 3] = 255
        case "inverse":
            rgba[..., 3] = 255 - rgba[..., 3]
    return rgba


def _alpha_of(surface: Surface) -> Alpha:
    if surface.type & surfaces.CLIP_MAP:
        return "clips and blends" if surface.type & surfaces.ALPHA else "clips"
    if surface.type & surfaces.INVERSE_ALPHA:
        return "inverse"
    return "blends" if surface.type & surfaces.ALPHA else "ignored"


def _byte(fraction: float) -> int:
    return round(255 * min(fraction, 1.0)) if fraction > 0 else 0  # NaN too is 0
