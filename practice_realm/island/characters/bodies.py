"""The meshes and textures of the people and the drudges."""

from collections.abc import Callable
from functools import cache, partial
from typing import Final, NamedTuple

from common.dat.fields import Sphere
from common.dat.models import FREE_HEADING, HAS_PARENTS, AttachmentPoint
from common.geometry import Frame
from practice_realm.island import ids
from practice_realm.island.characters import skeleton
from practice_realm.island.characters.gaits import STANDING
from practice_realm.island.characters.motion_tables import Pace, make_motions
from practice_realm.island.characters.skeleton import Proportions, part_frames
from practice_realm.island.characters.stances import DRUDGE_STANCES, HUMAN_STANCES
from practice_realm.island.ids import SetupId
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.icons import draw_icon
from practice_realm.island.modelling.primitives import (
    FaceMaterial,
    MeshFace,
    Ring,
    ball,
    beam,
    box,
    euler,
    lathe,
    lumpy,
    moved,
)
from practice_realm.island.modelling.textures import Picture, TextureCanvas, channels, lit, noise, shades

_HUMAN: Final = Proportions()
_DRUDGE: Final = Proportions(0.07, 0.27, 0.29, 0.09, 0.08, 0.3, 0.17, 0.35, 0.27, 0.27, stoop=24.0)
_SKIN: Final = 0xE6B48E
_GOLD: Final = 0xDDB450
_RIGHT_HAND, _LEFT_HAND, _SHIELD_ARM = 1, 2, 3  # the holding points


class _Limbs(NamedTuple):
    """The mesh of each body part, in its joint's frame. The left and right sides share them."""

    pelvis: list[MeshFace]
    thigh: list[MeshFace]
    shin: list[MeshFace]
    foot: list[MeshFace]
    toes: list[MeshFace]
    chest: list[MeshFace]
    upper_arm: list[MeshFace]
    forearm: list[MeshFace]
    hand: list[MeshFace]
    head: list[MeshFace]


def _cloth(colour: int, across: int = 10, down: int = 2) -> Picture:
    """A texture of cloth, with folds that run downward."""
    folds = noise(128, across, down, sum(channels(colour)))
    return lit(shades(folds, colour, colour), 0.8 + 0.3 * folds + 0.1 * noise(128, 64, 64, 90, 1))


@cache  # so that each is painted once
def _stuff(colour: int, across: int = 10, down: int = 2) -> FaceMaterial:
    return _wrapped(partial(_cloth, colour, across, down))


def _wrapped(paint: Callable[[], Picture]) -> FaceMaterial:
    return FaceMaterial(paint, 0.0)


def _hemmed(colour: int) -> Picture:
    canvas = TextureCanvas(128, _cloth(colour))
    canvas.bar(0, 0.86, 1, 0.94, _GOLD)
    return canvas.picture()


def _tunic(colour: int) -> Picture:
    canvas = TextureCanvas(128, _cloth(colour))
    canvas.bar(0, 0, 1, 0.045, _GOLD)
    canvas.polygon([(0.41, 0), (0.59, 0), (0.5, 0.36)], _GOLD)
    canvas.polygon([(0.44, 0), (0.56, 0), (0.5, 0.27)], 0xF0E8D4)
    return canvas.picture()


def _face(hair: int, beard: bool) -> Picture:
    canvas = TextureCanvas(
        256, lit(shades(noise(256, 3, 3, 91), _SKIN, _SKIN), 0.97 + 0.06 * noise(256, 6, 6, 92))
    )
    if beard:
        canvas.polygon([(0.28, 0.5), (0.4, 0.68), (0.6, 0.68), (0.72, 0.5), (0.75, 1), (0.25, 1)], hair)
    for side in (-1, 1):
        x = 0.5 + 0.066 * side
        canvas.oval(x, 0.475, 0.036, 0.04, _SKIN, 0.88)
        canvas.oval(x, 0.482, 0.03, 0.028, 0xFAF6F0)
        canvas.oval(x, 0.482, 0.018, 0.032, 0x263C54)
        canvas.oval(x, 0.482, 0.007, 0.014, 0x101018)
        canvas.leaf(x - 0.034 * side, 0.412, 0.074 * side, 0.008, 0.48, hair, 1.0)
    canvas.polygon([(0.452, 0.752), (0.5, 0.765), (0.548, 0.752), (0.52, 0.792), (0.48, 0.792)], 0xB06858)
    return canvas.picture()


def _limb(material: FaceMaterial, *rings: tuple[float, ...]) -> list[MeshFace]:
    """A limb through these rings, lowest first, rounded off at both ends so that joints show no gap."""
    low, high = Ring(*rings[0]), Ring(*rings[-1])
    ends = (
        Ring(low.z - 0.45 * low.wide, 0.0, 0.0, low.forward),
        Ring(high.z + 0.45 * high.wide, 0.0, 0.0, high.forward),
    )
    return lathe([ends[0], *(Ring(*ring) for ring in rings), ends[1]], material)


def _human_head(hair: int, beard: bool) -> list[MeshFace]:
    skin, locks = FaceMaterial(_SKIN), _stuff(hair, 28, 3)
    skull = [Ring(0.045, 0.0, 0.0, 0.05), Ring(0.06, 0.046, 0.055, 0.036), Ring(0.11, 0.074, 0.088, 0.018)]
    skull += [
        Ring(0.17, 0.083, 0.098, 0.01),
        Ring(0.23, 0.08, 0.095, 0.008),
        Ring(0.27, 0.055, 0.068),
        Ring(0.285, 0.0),
    ]
    faces = lathe(skull, _wrapped(partial(_face, hair, beard)), 12)
    faces += lathe([Ring(-0.03, 0.056), Ring(0.1, 0.047)], skin)
    faces += lathe(
        [Ring(0.128, 0.0, 0.0, 0.1), Ring(0.138, 0.017, 0.022, 0.106), Ring(0.19, 0.0, 0.0, 0.1)], skin, 6
    )
    for side in (-1, 1):
        faces += ball((0.084 * side, 0.004, 0.16), (0.01, 0.017, 0.027), skin, 6)
    cap = [
        Ring(-0.03, 0.082, 0.104),
        Ring(0.01, 0.094, 0.116),
        Ring(0.06, 0.086, 0.106),
        Ring(0.1, 0.055, 0.07),
    ]
    return faces + moved(lathe([*cap, Ring(0.115, 0.0)], locks, 12), (0.0, -0.002, 0.19), euler(36.0))


def _human(tunic: int, trousers: int, hair: int, beard: bool) -> _Limbs:
    legs, leather, skin = _stuff(trousers), _stuff(0x6A4226, 4, 4), FaceMaterial(_SKIN)
    hemmed, linen = _wrapped(partial(_hemmed, tunic)), _stuff(0xEEE4CC)
    skirt = [Ring(-0.17, 0.0), Ring(-0.169, 0.205, 0.155), Ring(0.0, 0.185, 0.13), Ring(0.14, 0.15, 0.108)]
    pelvis = lathe(skirt, hemmed, 12) + lathe(
        [Ring(0.07, 0.174, 0.127), Ring(0.125, 0.164, 0.121)], leather, 12
    )
    pelvis += box((-0.03, 0.115, 0.068), (0.03, 0.132, 0.128), FaceMaterial(_GOLD))
    pelvis += ball((-0.165, -0.05, 0.02), (0.04, 0.055, 0.065), leather, 6)
    ribs = [Ring(-0.03, 0.148, 0.104), Ring(0.12, 0.162, 0.114), Ring(0.29, 0.19, 0.128, 0.005)]
    ribs += [Ring(0.41, 0.2, 0.105), Ring(0.465, 0.12, 0.075), Ring(0.49, 0.05)]
    chest = lathe(ribs, _wrapped(partial(_tunic, tunic)), 12)
    chest += _limb(leather, (0.12, 0.11, 0.05, -0.15), (0.22, 0.13, 0.07, -0.16), (0.33, 0.11, 0.055, -0.15))
    chest += moved(
        _limb(_stuff(0xA8382E), (-0.15, 0.048), (0.15, 0.048)), (0.0, -0.165, 0.39), euler(roll=90.0)
    )
    for x in (-0.1, 0.1):
        strap = [
            (x, -0.12, 0.36),
            (x, -0.05, 0.458),
            (x, 0.05, 0.458),
            (x, 0.108, 0.33),
            (1.5 * x, 0.06, 0.16),
        ]
        chest += [
            face for k in range(4) for face in beam(strap[k], strap[k + 1], 0.026, FaceMaterial(0x5A3820))
        ]
    boot = _limb(leather, (-0.44, 0.048), (-0.34, 0.048), (-0.19, 0.064), (-0.185, 0.072), (-0.12, 0.075))
    sole = [Ring(-0.09, 0.0, 0.0, 0.03), Ring(-0.089, 0.052, 0.11, 0.035), Ring(-0.045, 0.052, 0.1, 0.03)]
    return _Limbs(
        pelvis=pelvis,
        thigh=_limb(legs, (-0.44, 0.06), (-0.22, 0.08), (-0.03, 0.086)),
        shin=_limb(legs, (-0.15, 0.06), (0.0, 0.061)) + boot,
        foot=lathe([*sole, Ring(0.02, 0.046, 0.05)], leather),
        toes=ball((0.0, 0.02, 0.0), (0.05, 0.07, 0.033), leather),
        chest=chest,
        upper_arm=_limb(hemmed, (-0.17, 0.057), (-0.06, 0.062), (0.005, 0.05))
        + _limb(linen, (-0.29, 0.044), (-0.15, 0.052)),
        forearm=_limb(linen, (-0.12, 0.045), (0.0, 0.045)) + _limb(leather, (-0.245, 0.034), (-0.11, 0.048)),
        hand=ball((0.0, 0.0, -0.06), (0.028, 0.044, 0.075), skin)
        + ball((0.0, 0.04, -0.045), (0.015, 0.017, 0.036), skin, 6),
        head=_human_head(hair, beard),
    )


def _drudge_face(hide: int) -> Picture:
    canvas = TextureCanvas(256, _cloth(hide, 6, 6))
    for side in (-1, 1):
        x = 0.5 + 0.08 * side
        canvas.oval(x, 0.42, 0.058, 0.11, 0x5C4048)
        canvas.oval(x, 0.42, 0.044, 0.08, 0xF4D040)
        canvas.oval(x, 0.42, 0.01, 0.07, 0x181010)
    return canvas.picture()


def _drudge(colour: int, rags: int) -> _Limbs:
    """Scrawny and pot-bellied, with a cat's eyes and ears too big for it."""
    hide, rag, bone = _stuff(colour, 6, 6), _stuff(rags), FaceMaterial(0xF0E8D0)
    head = ball((0.0, 0.05, 0.11), (0.15, 0.14, 0.125), _wrapped(partial(_drudge_face, colour)), 12)
    head += ball((0.0, 0.16, 0.06), (0.075, 0.065, 0.045), hide) + ball(
        (0, 0.218, 0.078), (0.02,) * 3, FaceMaterial(0x4A3036), 6
    )
    ear = lathe([Ring(0.0, 0.04, 0.02), Ring(0.08, 0.068, 0.022), Ring(0.26, 0.0)], hide, 6)
    ear += ball((0.0, 0.014, 0.09), (0.038, 0.012, 0.075), FaceMaterial(0xD88E8E), 6)
    for side in (-1, 1):
        head += moved(ear, (0.11 * side, 0.03, 0.16), euler(8.0, 52.0 * side))
        head += moved(
            lathe([Ring(0.0, 0.01), Ring(0.045, 0.0)], bone, 4), (0.04 * side, 0.205, 0.04), euler(170.0)
        )
    claws = [
        face
        for x in (-0.03, 0.0, 0.03)
        for face in beam((x, 0.03, -0.01), (1.6 * x, 0.11, -0.02), 0.016, bone)
    ]
    fingers = [
        face for y in (-0.03, 0.0, 0.03) for face in beam((0, y, -0.08), (0, 1.5 * y, -0.17), 0.016, hide)
    ]
    return _Limbs(
        pelvis=lumpy(_limb(rag, (-0.13, 0.17, 0.14), (0.07, 0.135, 0.115)), 0.012),
        thigh=_limb(hide, (-0.29, 0.042), (-0.02, 0.062)),
        shin=_limb(hide, (-0.27, 0.028), (-0.08, 0.042), (0.0, 0.046)),
        foot=ball((0.0, 0.04, -0.035), (0.05, 0.1, 0.038), hide),
        toes=ball((0.0, 0.01, -0.005), (0.055, 0.05, 0.025), hide, 6) + claws,
        chest=_limb(
            hide, (0.0, 0.125, 0.11), (0.09, 0.15, 0.145, 0.02), (0.2, 0.135, 0.11), (0.31, 0.15, 0.085)
        ),
        upper_arm=_limb(hide, (-0.27, 0.03), (0.0, 0.048)),
        forearm=_limb(hide, (-0.27, 0.026), (-0.08, 0.04), (0.0, 0.034)),
        hand=ball((0.0, 0.0, -0.05), (0.024, 0.048, 0.06), hide, 6) + fingers,
        head=head,
    )


def _add_character(
    catalog: AssetCatalog, id: SetupId, proportions: Proportions, limbs: _Limbs, height: float, girth: float
) -> None:
    pelvis, *leg, chest, upper_arm, forearm, hand, head = map(catalog.mesh, limbs)
    arm = (upper_arm, forearm, hand)
    catalog.setup(
        [pelvis, *leg, *leg, chest, *arm, *arm, head],
        part_frames(proportions, STANDING),
        id,
        flags=HAS_PARENTS | FREE_HEADING,
        parents=skeleton.PARENTS,
        holding_points={
            _RIGHT_HAND: AttachmentPoint(skeleton.RIGHT_HAND_PART, skeleton.GRIP),
            _LEFT_HAND: AttachmentPoint(skeleton.LEFT_HAND_PART, skeleton.GRIP),
            _SHIELD_ARM: AttachmentPoint(
                skeleton.LEFT_FOREARM_PART, Frame((-0.05, 0.0, -0.17), euler(yaw=90.0))
            ),
        },
        spheres=(Sphere((0.0, 0.0, girth - 0.005), girth), Sphere((0.0, 0.0, height - girth - 0.005), girth)),
        height=height,
        radius=round(girth * 2**0.5, 3),
        step_up=0.6,
        step_down=1.5,
    )
    catalog.icon(id.icon, draw_icon(moved(limbs.head, rotation=euler(yaw=190.0))))


def _hatted(limbs: _Limbs, colour: int, brim: float, *crown: Ring) -> _Limbs:
    felt = _stuff(colour)
    hat = lathe([Ring(0.01, 0.0), Ring(0.0, brim), Ring(0.025, 0.11, 0.125), *crown], felt, 12)
    hat += lathe([Ring(0.02, 0.116, 0.131), Ring(0.05, 0.106, 0.12)], FaceMaterial(_GOLD), 12)
    return limbs._replace(head=limbs.head + moved(hat, (0.0, 0.0, 0.235), euler(10.0)))


def make_characters(catalog: AssetCatalog) -> None:
    grocer, warden = _human(0x3E8C48, 0x6A5438, 0xB4602C, False), _human(0x68409C, 0x34304C, 0xE8E4DC, True)
    people = {
        SetupId.HUMAN: _human(0x2F66B0, 0x5A5044, 0x5C3A20, False),
        SetupId.VILLAGER: _human(0xA03C34, 0x3C4438, 0x94908A, True),
        SetupId.GROCER: _hatted(grocer, 0xE0C078, 0.24, Ring(0.1, 0.085, 0.095), Ring(0.115, 0.0)),
        SetupId.WARDEN: _hatted(warden, 0x4C3078, 0.19, Ring(0.16, 0.055), Ring(0.32, 0.0, 0.0, -0.06)),
    }
    for id, limbs in people.items():
        _add_character(catalog, id, _HUMAN, limbs, 1.835, 0.48)
    drudges = {
        SetupId.DRUDGE: _drudge(0xB08C84, 0x6C5A38),
        SetupId.DRUDGE_FORAGER: _drudge(0x9CAC74, 0x84503C),
        SetupId.DRUDGE_BULLY: _drudge(0x787C9C, 0x8C2C28),
    }
    for id, limbs in drudges.items():
        _add_character(catalog, id, _DRUDGE, limbs, 1.3, 0.4)
    make_motions(
        catalog, ids.HUMAN_MOTIONS, _HUMAN, Pace(3.12, 20), Pace(4.0, 30), HUMAN_STANCES, person=True
    )
    make_motions(
        catalog, ids.DRUDGE_MOTIONS, _DRUDGE, Pace(2.0, 20), Pace(4.0, 19), DRUDGE_STANCES, person=False
    )
