"""The DATs' icons, packed into one texture as they are first needed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from common.binary import Malformed
from common.dat.library import Dats

if TYPE_CHECKING:
    from PIL.Image import Image

SHEET_SIDE: Final = 1024
ICON_SIDE: Final = 32

_ACROSS: Final = SHEET_SIDE // ICON_SIDE
_BLANK: Final = (120, 104, 80, 160)  # stands in for a missing icon

Corners = tuple[tuple[float, float], tuple[float, float]]  # top left and bottom right, in the texture


class Icons:
    def __init__(self) -> None:
        self._dats: Dats | None = None
        self._corners: dict[tuple[int, ...], Corners] = {}
        self._new: dict[tuple[int, int], Image] = {}

    def use(self, dats: Dats) -> None:
        self._dats = dats
        self._corners.clear()

    def corners(self, layers: tuple[int, ...]) -> Corners:
        """The place of a picture made of these textures, bottom first."""
        return self._corners.get(layers) or self._add(layers)

    def take_new(self) -> list[tuple[tuple[int, int], Image]]:
        """The pictures that the texture still lacks, each with its top left corner."""
        new, self._new = self._new, {}
        return list(new.items())

    def _add(self, layers: tuple[int, ...]) -> Corners:
        if len(self._corners) == _ACROSS**2:
            self._corners.clear()  # those still shown come back in the next frame
        y, x = (ICON_SIDE * each for each in divmod(len(self._corners), _ACROSS))
        self._new[x, y] = self._picture(layers)
        near, far = 0.25, ICON_SIDE - 0.25  # so that an enlarged icon takes no colour from its neighbours
        left, top, right, bottom = (edge / SHEET_SIDE for edge in (x + near, y + near, x + far, y + far))
        return self._corners.setdefault(layers, ((left, top), (right, bottom)))

    def _picture(self, layers: tuple[int, ...]) -> Image:
        from PIL import Image  # headless runs import this module

        from services.view.assets.texture_decoding import colours_of, decode

        size = ICON_SIDE, ICON_SIDE
        picture = Image.new("RGBA", size)
        for id in layers:
            if self._dats and (texture := self._dats.texture(id)):
                palette = self._dats.palette(texture.palette) if texture.palette else None
                try:
                    pixels = decode(texture, colours_of(palette) if palette else None)
                except Malformed as error:
                    self._dats.warn(f"The icon 0x{id:08X} cannot be read: {error}")
                else:
                    picture.alpha_composite(Image.fromarray(pixels).resize(size))
        if not picture.getbbox():
            picture.paste(_BLANK, (6, 6, ICON_SIDE - 6, ICON_SIDE - 6))
        return picture
