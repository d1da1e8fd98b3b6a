"""An item's colours, as loot profiles compare them."""

import colorsys
import math
from typing import Final

Colour = tuple[int, int, int]  # red, green and blue, from 0 to 255

# Which of a model's palette slots colour each part of a suit, under the names that profiles use.
ARMOUR_PARTS: Final[dict[str, tuple[int, ...]]] = {
    "Amuli Coat (Chest)": (0,),
    "Amuli Coat (Collar/Shoulder)": (1, 2),
    "Amuli Coat (Arms/Trim)": (3, 4, 5, 6, 7),
    "Amuli Legs (Base)": (0, 1),
    "Amuli Legs (Trim)": (2, 3),
    "Celdon (Base)": (0,),
    "Celdon (Veins)": (1, 2),
    "Chiran Coat (Base/Arms)": (0, 1),
    "Chiran Coat (Stripes)": (2, 3, 4),
    "Chiran Legs (Girth)": (1,),
    "Chiran Legs (Legs)": (2, 3),
    "Chiran Legs (Trim)": (0,),
    "Chiran Helm (Horns)": (0,),
    "Chiran Helm (Base)": (1,),
    "Haebrean BP (Chest) *": (0,),
    "Haebrean BP (Ornaments)": (1,),
    "Haebrean BP (Trim)": (2,),
    "Haebrean Girth (Base) *": (0,),
    "Haebrean Girth (Belt/Scales)": (1, 2),
    "Haebrean Helm (Base)": (0,),
    "Haebrean Helm (Mask)": (1,),
    "Haebrean Pauldrons (Base) *": (0,),
    "Haebrean Pauldrons (Ornaments)": (1,),
    "Lorica BP (Veins)": (0, 1),
    "Lorica BP (Base)": (2, 3),
    "Lorica BP (Neck/Trim) *": (4,),
    "Lorica Legs (Base)": (0,),
    "Lorica Legs (Knees/Belt/Crotch) *": (1, 2),
    "Lorica Legs (Legs) *": (3,),
    "Nariyid BP (Circle/Lines)": (0, 1),
    "Nariyid BP (Base)": (2,),
    "Nariyid BP (Shoulders)": (3,),
    "Nariyid Girth (Base) *": (0,),
    "Nariyid Girth (Belt/Lines)": (2,),
    "Nariyid Girth (Ornaments)": (3,),
    "Nariyid Sleeves (Shoulders)": (0,),
    "Nariyid Sleeves (Upper Arm)": (1, 2),
    "Nariyid Sleeves (Lower Arm)": (3,),
    "Olthoi BP (Base)": (0,),
    "Olthoi BP (Veins)": (1,),
    "Olthoi Alduressa Legs (Girth: Base)": (0, 1, 2),
    "Olthoi Alduressa Legs (Girth: Lines)": (3,),
    "Olthoi Alduressa Legs (Legs: Lines)": (4, 5),
    "Olthoi Amuli Coat (Base) *": (0, 1),
    "Olthoi Amuli Coat (Trim)": (2,),
    "Olthoi Amuli Coat (Shoulders)": (3,),
    "Olthoi Amuli Legs (Trim)": (6, 7, 8),
    "Olthoi Koujia Kabuton (Base)": (0,),
    "Olthoi Koujia Kabuton (Horns)": (1,),
    "Olthoi Koujia Legs (Base)": (0, 1, 2),
    "Olthoi Koujia Legs (Sides/Shins)": (3, 4, 5),
    "Scalemail Cuirass (Base)": (0,),
    "Scalemail Cuirass (Bumps)": (1,),
    "Scalemail Cuirass (Belt)": (2,),
    "Tenassa Legs (Line at Side)": (0,),
    "Tenassa Legs (Base)": (1,),
    "Tenassa Legs (Hilight)": (2,),
    "Tenassa BP (Shoulders)": (0,),
    "Tenassa BP (Base)": (1,),
    "Yoroi Cuirass (Base)": (0, 1),
    "Yoroi Cuirass (Belt)": (2,),
    "Yoroi Girth (Base)": (0,),
    "Yoroi Girth (Belt)": (1,),
}


def is_near(colour: Colour, wanted: Colour, hue_limit: float, shade_limit: float) -> bool:
    """The hues are compared in degrees, and do not wrap at 360, since VirindiTank's do not."""
    (hue, *shade), (wanted_hue, *wanted_shade) = _hsv(colour), _hsv(wanted)
    return abs(hue - wanted_hue) * 360 <= hue_limit and math.dist(shade, wanted_shade) <= shade_limit


def _hsv(colour: Colour) -> tuple[float, float, float]:
    return colorsys.rgb_to_hsv(*(part / 255 for part in colour))
