"""The object table and each character's awareness, fed by hand and by ACE's captures."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from common.bus import topics
from common.messages import items, objects, position_reports
from common.messages.codec import GameEvent, decode_server, encode
from common.messages.movement import UpdateMotion, UpdatePosition
from common.messages.objects import Attachment, CreateObject, CurrentMotion, Sequences
from services.sim.character.known_objects import FORGET_AFTER
from services.sim.world import object_table
from tests.reference import PUBLIC, WIRE, json_lines, needs_public, vectors
from tests.services.sim.rig import (
    FAR_AWAY,
    LOWER_ROOM,
    ME,
    NEARBY,
    NEIGHBOUR,
    SPAWN,
    THING,
    UPPER_ROOM,
    WALKING,
    Rig,
    creation,
)


def test_the_player_is_found_by_its_guid_and_not_by_coming_first():
    rig = Rig(None)
    rig.sim.from_net(topics.LinkChanged("a", "choosing"))
    rig.sim.from_net(topics.LinkChanged("a", "entering"))
    rig.feed(
        objects.PlayerCreate(ME), creation(NEIGHBOUR, name="Other", flags=0x8), creation(ME, SPAWN, "Me", 0x8)
    )
    rig.run(0.2)
    me = rig.replica.characters["a"]
    assert (me.guid, me.name, me.state) == (ME, "Me", "in_world")
    assert rig.sent()[0] == position_reports.LoginComplete()


def test_a_character_that_logs_in_indoors_stays_there():
    rig = Rig(LOWER_ROOM)
    rig.run(2)
    assert rig.place(ME).cell == LOWER_ROOM.cell
    assert rig.place(ME).distance_to(LOWER_ROOM) < 0.01


def test_an_echo_never_moves_the_player_but_a_forced_position_does():
    rig = Rig()
    rig.feed(UpdatePosition(ME, NEARBY, 0, 1, 0, 0), UpdateMotion(ME, 0, 1, 0, True, WALKING))
    rig.run(1)
    assert rig.place(ME).distance_to(SPAWN) < 0.01
    rig.sent()
    rig.feed(UpdatePosition(ME, NEARBY, 0, 2, 0, 1))
    (report,) = rig.sent()
    assert (report.stamps.force_position, report.position.distance_to(NEARBY) < 0.01) == (1, True)


def test_a_teleport_is_answered_by_login_complete_before_any_position():
    rig = Rig()
    rig.sent()
    rig.feed(objects.PlayerTeleport(1))
    rig.run(1)
    assert (rig.replica.characters["a"].state, rig.sent()) == ("portal_space", [])
    rig.feed(UpdatePosition(ME, UPPER_ROOM, 0, 1, 1, 0))
    rig.run(0.2)
    complete, state, *_ = rig.sent()
    assert (complete, state.position.cell, state.stamps.teleport) == (
        position_reports.LoginComplete(),
        UPPER_ROOM.cell,
        1,
    )


def test_a_movement_inside_a_description_is_carried_out():
    rig = Rig()
    rig.feed(creation(THING, motion=CurrentMotion(WALKING)))
    rig.run(1)
    assert rig.place(THING).y - NEARBY.y == pytest.approx(3.12, abs=0.3)


def test_messages_about_another_instance_are_dropped():
    rig = Rig()
    rig.feed(creation(THING, sequences=Sequences(instance=5)))
    rig.feed(UpdateMotion(THING, 4, 1, 0, False, WALKING), UpdateMotion(THING, 6, 1, 0, False, WALKING))
    rig.feed(objects.DeleteObject(THING, 4))
    rig.run(1)
    assert rig.place(THING).distance_to(NEARBY) < 0.01
    rig.feed(objects.DeleteObject(THING, 5))
    assert (rig.knows(THING), rig.place(THING)) == (False, None)


def test_a_second_description_merges_without_a_jump():
    rig = Rig()
    rig.feed(creation(THING))
    rig.feed(creation(THING, replace(NEARBY, x=90.0), name="Renamed", sequences=Sequences(position=1)))
    assert 88 < rig.place(THING).x < 89
    rig.run(1)
    assert (rig.place(THING).x, rig.replica.objects["a"][THING].name) == (
        pytest.approx(90, abs=0.06),
        "Renamed",
    )


def test_stamps_that_start_again_from_zero_are_believed():
    rig = Rig()
    rig.feed(creation(THING, sequences=Sequences(state=40)), creation(THING))
    rig.feed(objects.SetState(THING, 0x40040C, 0, 1))
    assert rig.replica.objects["a"][THING].ethereal


def test_silence_forgets_nothing():
    rig = Rig()
    rig.feed(creation(THING))
    rig.run(120)
    assert rig.knows(THING)


@pytest.mark.parametrize(("away", "kept"), [(24.9, True), (25.1, True), (FORGET_AFTER + 1, False)])
def test_what_is_left_behind_is_forgotten_only_after_ace_has_forgotten_it(away, kept):
    rig = Rig()
    rig.feed(
        creation(THING),
        creation(THING + 1, None, parent=Attachment(THING, 1)),
        creation(THING + 2, None, container=ME),
    )
    rig.teleport(FAR_AWAY)
    rig.run(away)
    rig.teleport(SPAWN)
    rig.run(30)
    assert [rig.knows(THING + n) for n in range(3)] == [kept, kept, True]
    assert (THING in rig.sim.table.things) is kept


def test_out_of_sight_indoors_is_dormant_until_a_message_names_it():
    rig = Rig(UPPER_ROOM)
    rig.feed(creation(THING, LOWER_ROOM), creation(THING + 1, replace(UPPER_ROOM, x=22.0)))
    rig.run(FORGET_AFTER + 1)
    assert (rig.knows(THING), THING in rig.sim.motion_world.actors, rig.knows(THING + 1)) == (
        False,
        False,
        True,
    )
    rig.feed(objects.SetState(THING, 0x400408, 0, 1))
    assert rig.knows(THING)
    assert rig.place(THING).cell == LOWER_ROOM.cell


def test_a_hosted_neighbour_that_comes_back_into_sight_needs_no_message_to_wake_it():
    rig = Rig(UPPER_ROOM)
    rig.enter("b", NEIGHBOUR, LOWER_ROOM)
    rig.feed(creation(NEIGHBOUR, LOWER_ROOM, flags=0x8))
    rig.run(FORGET_AFTER + 1)
    assert not rig.knows(NEIGHBOUR)
    rig.feed(UpdatePosition(NEIGHBOUR, UPPER_ROOM, 0, 1, 0, 1), to="b")
    rig.run(0.6)
    assert rig.knows(NEIGHBOUR)


def test_one_who_leaves_a_crowd_is_soon_missed_and_is_forgotten_no_earlier_than_ace_forgets():
    rig = Rig()
    rig.feed(*(creation(THING + number, setup=None, motion_table=None) for number in range(200)))
    rig.run(3)
    rig.feed(UpdatePosition(THING, FAR_AWAY, 0, 1, 1, 0))
    rig.run(2.5)
    assert (rig.knows(THING), rig.knows(THING + 1)) == (False, True)
    rig.run(FORGET_AFTER - 2.6)
    assert THING in rig.sim.table.things
    rig.run(3.5)
    assert THING not in rig.sim.table.things


def test_what_a_teleport_leaves_underground_is_gone_even_if_the_surface_is_near():
    rig, surface = Rig(UPPER_ROOM), replace(SPAWN, cell=UPPER_ROOM.cell & 0xFFFF0000 | 0x19)
    rig.feed(creation(THING, replace(UPPER_ROOM, x=22.0)))
    rig.teleport(surface)
    rig.run(2)
    assert not rig.knows(THING)
    rig.teleport(UPPER_ROOM)
    assert rig.knows(THING)


def test_an_item_is_picked_up_wielded_carried_along_and_dropped():
    rig = Rig()
    rig.feed(creation(THING))
    rig.feed(objects.PickupEvent(THING, 0, 1))
    assert not rig.knows(THING)
    rig.feed(GameEvent(ME, 1, objects.PutInContainer(THING, ME)))
    assert (rig.replica.objects["a"][THING].container, rig.place(THING)) == (ME, None)
    rig.feed(GameEvent(ME, 2, items.Wielded(THING, 0x100000)), objects.ParentEvent(ME, THING, 1, 1, 0, 2))
    rig.sim.from_client(1, topics.Move(1, forward=1, account="a"))
    rig.run(2)
    assert rig.replica.objects["a"][THING].parent == ME
    assert rig.place(THING) == rig.place(ME) != SPAWN
    rig.feed(GameEvent(ME, 3, items.ItemDropped(THING)), UpdatePosition(THING, NEARBY, 0, 3, 0, 0))
    assert (rig.replica.objects["a"][THING].parent, rig.place(THING).x) == (0, 88)


def test_neighbours_share_one_body_but_each_knows_its_own_set():
    rig = Rig()
    rig.enter("b", NEIGHBOUR, NEARBY)
    for account in "ab":
        rig.feed(creation(THING), to=account)
    actor = rig.sim.motion_world.actors[THING]
    rig.feed(objects.DeleteObject(THING, 0))
    assert (rig.knows(THING), rig.knows(THING, "b"), rig.sim.motion_world.actors[THING]) == (
        False,
        True,
        actor,
    )


def test_a_hosted_character_is_not_moved_by_what_its_neighbour_is_told():
    rig = Rig()
    rig.feed(creation(NEIGHBOUR, SPAWN, flags=0x8))  # known to a neighbour before it is hosted
    rig.enter("b", NEIGHBOUR, NEARBY)
    rig.feed(UpdatePosition(NEIGHBOUR, SPAWN, 0, 9, 1, 0), UpdateMotion(NEIGHBOUR, 0, 9, 1, False, WALKING))
    rig.feed(creation(NEIGHBOUR, SPAWN, flags=0x8, sequences=Sequences(position=20)))
    rig.run(1)
    assert rig.place(NEIGHBOUR).distance_to(NEARBY) < 0.01
    rig.sim.from_net(topics.LinkChanged("b", "offline"))
    rig.feed(UpdateMotion(NEIGHBOUR, 0, 10, 1, False, WALKING))
    rig.run(1)
    assert rig.place(NEIGHBOUR).distance_to(NEARBY) > 2


def test_objects_beyond_the_limit_are_left_out_with_one_warning(monkeypatch, caplog):
    monkeypatch.setattr(object_table, "MAX_OBJECTS", 3)
    rig = Rig()
    rig.feed(*(creation(THING + n) for n in range(10)))
    assert (len(rig.sim.table.things), len(caplog.records)) == (3, 1)


def test_unknown_messages_are_skipped_and_malformed_ones_logged(caplog):
    rig = Rig()
    rig.feed(b"\x34\x12\0\0abcd", encode(creation(THING))[:30], creation(THING + 1))
    assert (rig.knows(THING), rig.knows(THING + 1)) == (False, True)
    assert ["malformed message 0xF745" in line for line in caplog.messages] == [True]


@pytest.mark.parametrize(
    "name", ["movement_mover", "landblock_and_teleport_mover", "monster", "use_object_user"]
)
def test_in_aces_captures_we_keep_the_stamps_that_ace_last_gave(name):
    rig = Rig(None)
    rig.sim.from_net(topics.LinkChanged("a", "choosing"))
    rig.sim.from_net(topics.LinkChanged("a", "entering"))
    messages = [
        bytes.fromhex(line["hex"])
        for line in json_lines(WIRE / "sessions" / f"{name}.jsonl")
        if line["dir"] == "s2c"
    ]
    for data in messages:
        rig.feed(data)
    rig.run(0.2)
    me, decoded = rig.replica.characters["a"], [decode_server(data) for data in messages]
    position = [m for m in decoded if isinstance(m, UpdatePosition) and m.guid == me.guid][-1]
    motion = [m for m in decoded if isinstance(m, UpdateMotion) and m.guid == me.guid][-1]
    assert me.state == "in_world"
    assert rig.sim.table.things[me.guid].sequences.stamps() == position_reports.Stamps(
        position.instance_sequence,
        motion.server_control_sequence,
        position.teleport_sequence,
        position.force_position_sequence,
    )


@needs_public
def test_every_object_of_a_retail_login_is_kept_though_its_model_is_missing():
    rig = Rig()
    messages = [
        bytes.fromhex(line["hex"])
        for line in json_lines(PUBLIC / "gromnie-enter-world.jsonl")
        if line["dir"] == "s2c"
    ]
    rig.feed(*messages)
    created = {m.guid for m in map(decode_server, messages) if isinstance(m, CreateObject)}
    assert len(created) > 10
    assert created <= rig.sim.table.things.keys()


SAMPLES = [
    bytes.fromhex(case["hex"])
    for name in (
        "create_object",
        "update_motion",
        "update_position",
        "object_messages",
        "stat_updates",
        "player_description",
    )
    for case in vectors(name)
]
DAMAGE = st.tuples(
    st.integers(0, 2000),
    st.sampled_from([b"\0\0\xc0\x7f", b"\xff\xff\x7f\x7f", b"\xff" * 4, b"\0" * 4, b"\1"]),
)


@given(
    st.lists(
        st.tuples(st.sampled_from(SAMPLES), st.sampled_from([ME, THING]), st.lists(DAMAGE, max_size=2)),
        max_size=12,
    )
)
def test_no_message_stops_the_sim_or_leaves_a_pose_that_is_not_a_number(cases):
    rig = Rig()
    rig.feed(creation(THING))
    for sample, guid, damage in cases:
        data = bytearray(sample[:4] + guid.to_bytes(4, "little") + sample[8:])
        for at, patch in damage:
            at = 8 + at % len(data) // 4 * 4
            data[at : at + len(patch)] = patch
        rig.feed(bytes(data))
    rig.run(0.3)
    assert rig.place(ME).finite
    assert math.isfinite(rig.replica.characters["a"].run_rate)
    assert rig.place(THING) is None or rig.place(THING).finite
