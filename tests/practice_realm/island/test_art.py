"""The icons, the models of items, and the motions of fighting."""

import math
from itertools import pairwise

import numpy as np
import pytest

from common.dat.hooks import HookType
from common.dat.library import Dats
from common.dat.models import motion_key
from common.dat.surfaces import PixelFormat
from common.geometry import rotate
from common.motion_commands import NAMES, READY, RUN_FORWARD, SUBSTATE, TURN_RIGHT, WALK_FORWARD, from_name
from practice_realm.island import ids
from practice_realm.island.ids import SetupId
from practice_realm.island.modelling.icons import draw_icon
from practice_realm.island.modelling.primitives import FaceMaterial, box

STANCES = ["NonCombat", "HandCombat", "SwordCombat", "SwordShieldCombat", "BowCombat", "BowNoAmmo", "Magic"]
ITEMS = [SetupId.SWORD, *(id for id in SetupId if id >= SetupId.BROADSWORD)]
RIGHT_HAND, LEFT_HAND, SHIELD_ARM = 1, 2, 3


def from_rest(dats, stance, table=ids.HUMAN_MOTIONS):
    return dats.motion_table(table).links[motion_key(from_name(stance), READY)]


def held(dats, stance, motion, frame, point):
    """The frame of what is at a holding point, in one frame of a motion."""
    grip = dats.setup(SetupId.HUMAN).holding_points[point]
    animation = dats.animation(from_rest(dats, stance)[from_name(motion)].segments[0].animation)
    return animation.pose(frame % animation.frame_count)[grip.part].holding(grip.frame)


def test_every_icon_is_its_own_and_is_clear_at_the_corners(dats):
    models = [id.icon for id in SetupId if id not in (SetupId.DOOR, SetupId.PORTAL, SetupId.LIFESTONE)]
    icons = [
        dats.texture(id) for id in (*models, *(spell.icon for spell in dats.spell_table().spells.values()))
    ]
    for icon in icons:
        assert (icon.width, icon.height, icon.format) == (32, 32, PixelFormat.A8R8G8B8)
        alpha = np.frombuffer(icon.data, np.uint8).reshape(32, 32, 4)[..., 3]
        assert alpha[::31, ::31].min() == 0
        assert (alpha == 255).sum() > 100
    assert len({icon.data for icon in icons}) == len(icons) - 3  # the five recalls share two pictures


def test_an_icon_shows_the_nearer_of_two_things():
    red = box((-1.0, -2.0, -1.0), (0.0, -1.0, 1.0), FaceMaterial(0xFF0000))
    blue = box((-1.0, 1.0, -1.0), (1.0, 2.0, 1.0), FaceMaterial(0x0000FF))
    for faces in (red + blue, blue + red):
        assert draw_icon(faces)[16, [8, 24], :3].argmax(axis=1).tolist() == [0, 2]


@pytest.mark.parametrize("id", ITEMS, ids=lambda id: id.name)
def test_an_item_rests_on_the_ground(dats, id):
    setup = dats.setup(id)
    vertices = dats.gfx_obj(setup.parts[0]).vertices.values()
    heights = [setup.placement()[0].to_outer(vertex.position)[2] for vertex in vertices]
    assert min(heights) == pytest.approx(0, abs=1e-5)
    assert max(heights) < 0.5


@pytest.mark.parametrize("stance", STANCES)
def test_a_stance_has_the_motions_that_ace_was_recorded_with(dats, gameplay_dats, stance):
    wanted = {NAMES[command] for command in from_rest(Dats(gameplay_dats), stance)}
    wanted = {name for name in wanted if not name.endswith("Combat") and name != "LogOut"}
    if stance != "HandCombat":
        wanted = {name for name in wanted if not name.startswith("Attack")}
    assert {NAMES[command] for command in from_rest(dats, stance)} >= (wanted | set(STANCES)) - {stance}


@pytest.mark.parametrize("stance", STANCES)
def test_a_stance_moves_as_fast_as_peace_does_and_can_leave_every_pose_but_death(dats, stance):
    table, style = dats.motion_table(ids.HUMAN_MOTIONS), from_name(stance)
    for motion, speed in ((WALK_FORWARD, 3.12), (RUN_FORWARD, 4.0)):
        steps = dats.animation(table.cycles[motion_key(style, motion)].segments[0].animation).steps
        assert [30 * step.origin[1] for step in steps] == pytest.approx([speed] * len(steps))
    assert table.cycles[motion_key(style, TURN_RIGHT)].omega == (0, 0, -1.5)
    poses = [command for command in from_rest(dats, stance) if command & SUBSTATE]
    assert all(motion_key(style, pose) in table.cycles for pose in poses)
    assert [NAMES[pose] for pose in poses if READY not in table.links.get(motion_key(style, pose), {})] == [
        "Dead"
    ]


@pytest.mark.parametrize(
    ("manoeuvres", "motions"),
    [(ids.HUMAN_MANOEUVRES, ids.HUMAN_MOTIONS), (ids.DRUDGE_MANOEUVRES, ids.DRUDGE_MOTIONS)],
)
def test_every_manoeuvre_is_a_motion_in_which_one_blow_lands(dats, manoeuvres, motions):
    for manoeuvre in dats.combat_table(manoeuvres).manoeuvres:
        (segment,) = from_rest(dats, NAMES[manoeuvre.stance], motions)[manoeuvre.motion].segments
        assert [hook.type for hooks in dats.animation(segment.animation).hooks for hook in hooks] == [
            HookType.ATTACK
        ]


@pytest.mark.parametrize("blow", ["Slash", "Backhand", "Thrust"])
def test_a_sword_lands_ahead_at_three_heights(dats, blow):
    tips = [
        held(dats, "SwordCombat", blow + height, 13, RIGHT_HAND).to_outer((0, 0, 0.8))
        for height in ("High", "Med", "Low")
    ]
    assert all(abs(x) < 0.3 and y > 1.2 for x, y, _ in tips)
    assert all(a[2] - b[2] > 0.3 for a, b in pairwise(tips))


@pytest.mark.parametrize(("motion", "rise"), [("AimLevel", 0), ("AimHigh30", 30), ("AimLow30", -30)])
def test_a_drawn_arrow_points_at_the_target_and_lies_on_the_bow(dats, motion, rise):
    arrow, bow = (held(dats, "BowCombat", motion, -1, hand) for hand in (RIGHT_HAND, LEFT_HAND))
    way = (0, math.cos(math.radians(rise)), math.sin(math.radians(rise)))
    assert rotate(arrow.rotation, (0, 1, 0)) == pytest.approx(way, abs=1e-3)
    right, along, up = arrow.to_inner(bow.origin)
    assert math.hypot(right, up) < 0.1
    assert 0.5 < along < 0.75


def test_the_shield_covers_the_front(dats):
    shield = held(dats, "SwordShieldCombat", "SlashMed", 0, SHIELD_ARM)
    assert shield.origin[1] > 0.2
    assert rotate(shield.rotation, (0, 1, 0))[1] > 0.7


@pytest.mark.parametrize("table", [ids.HUMAN_MOTIONS, ids.DRUDGE_MOTIONS])
def test_no_part_jumps_between_two_frames(dats, table):
    links = dats.motion_table(table).links.values()
    for id in {
        segment.animation for link in links for motion in link.values() for segment in motion.segments
    }:
        animation = dats.animation(id)
        poses = np.frombuffer(animation.poses, "<f4").reshape(animation.frame_count, -1, 7)
        assert np.linalg.norm(np.diff(poses[..., :3], axis=0), axis=2).max() < 0.6, hex(id)
