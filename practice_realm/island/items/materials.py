"""What items are made of. They are small, so plain colours do."""

from typing import Final

from practice_realm.island.modelling.primitives import FaceMaterial

STEEL: Final = FaceMaterial(0xD4DAE2)
DULL_STEEL: Final = FaceMaterial(0x98A2B0)
GOLD: Final = FaceMaterial(0xF0C040)
BRONZE: Final = FaceMaterial(0xC88E3C)
WOOD: Final = FaceMaterial(0xA87440)
DARK_WOOD: Final = FaceMaterial(0x64401F)
LEATHER: Final = FaceMaterial(0x96602F)
DARK_LEATHER: Final = FaceMaterial(0x583620)
SACKING: Final = FaceMaterial(0xC4A870)
IVORY: Final = FaceMaterial(0xF4ECD8)
RED: Final = FaceMaterial(0xD0342C)
GREEN: Final = FaceMaterial(0x54A43C)
BLUE: Final = FaceMaterial(0x3870C8)
