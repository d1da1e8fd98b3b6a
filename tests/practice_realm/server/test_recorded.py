"""The realm is given what clients sent to ACE, and must answer as ACE did."""

import itertools

import pytest
from msgspec.structs import replace

from common.messages import stats
from common.messages.chat import SystemChat
from common.messages.codec import decode_server
from common.messages.movement import MoveToObject, MoveToPosition, StateMovement, UpdateMotion, UpdatePosition
from common.position import Position
from practice_realm.server.rules.creatures import Creature
from practice_realm.server.world.objects import ServerModel
from tests.practice_realm.server.recorded import assert_alike, recordings, replay, teleports

ALDA = "Alda Brightwater"


def recorded_teleports(scenario, name, leave_out=()):
    found = teleports(recordings(scenario)[name])
    return [
        (when, lambda realm, place=place: realm.teleport(ALDA, place))
        for number, (when, place) in enumerate(found)
        if number not in leave_out
    ]


def test_creating_entering_logging_off_and_entering_again():
    assert_alike(*replay("login_to_logoff")["login_to_logoff"])


def test_speech_tells_emotes_and_accents():
    for pair in replay("chat").values():
        assert_alike(*pair, until=7.4)  # the rest was said by the server


def test_moving_as_seen_by_the_mover_and_by_another():
    def not_the_spell(gist):
        if isinstance(gist, SystemChat):
            return "You cast" not in gist.text
        return not (isinstance(gist, tuple) and gist[:2] == ("event", stats.AddEnchantment.code))

    steps = [(31.401, lambda realm: realm.buff(ALDA, 35)), (32.524, lambda realm: realm.exhaust(ALDA))]
    for pair in replay("movement", steps).values():
        assert_alike(*pair, until=33.5, keep=not_the_spell)  # then come items, which the realm lacks


def test_sixteen_ways_of_using_a_door():
    steps = [(0.0, lambda realm: realm.spawn_door(Position(0xA9B30028, 100.0, 172.0, 94.005)))]
    steps.append((61.4, lambda realm: realm.make_player_killer(ALDA)))
    for pair in replay("use_object", steps).values():
        assert_alike(*pair)


def test_a_landblock_edge_teleports_a_portal_and_the_25_seconds():
    portal = Position(0xA9B30028, 106.0, 172.0, 94.0), Position(0x01D90102, 20.0, -44.0, 0.0)
    steps = recorded_teleports("landblock_and_teleport", "landblock_and_teleport_mover", leave_out=[3])

    def open_portal(realm):
        model = ServerModel(0x02000030)  # at the size it had there
        realm.spawn_plan = realm.spawn_plan._replace(portal=model)
        realm.spawn_portal("Practice Portal", *portal)

    steps.append((12.55, open_portal))
    for pair in replay("landblock_and_teleport", steps).values():
        assert_alike(*pair)


def test_positions_that_are_believed_refused_and_corrected():
    steps = recorded_teleports("position_checks", "position_checks_mover")
    steps.append((30.5, lambda realm: realm.make_player_killer(ALDA)))
    pairs = replay("position_checks", steps)

    def is_fall(gist):
        return isinstance(gist, SystemChat) and "impact" in gist.text

    for pair in pairs.values():
        assert_alike(*pair, keep=lambda gist: not is_fall(gist))

    # ACE's figure depends on where its physics steps happen to fall.
    theirs, mine = (
        [message.text.split() for _, data in side if is_fall(message := decode_server(data))]
        for side in pairs["position_checks_mover"]
    )
    assert [words[5] for words in mine] == [words[5] for words in theirs] == ["massive", "heavy"]
    assert [int(words[2]) for words in mine] == pytest.approx([int(words[2]) for words in theirs], abs=1)


def test_a_creature_chases_attacks_and_goes_home(monkeypatch):
    # Its pauses are left to chance, and a swing at the moment when the player runs off would stick to them.
    monkeypatch.setattr(Creature, "_until_next_attack", lambda creature, seconds: 1.5)
    home = Position(0xA9B30010, 46.0, 177.0, 94.0)
    beast = 0x80000005
    steps = recorded_teleports("monster", "monster")
    steps += [(1.85, lambda realm: realm.spawn("drudge", home)), (31.75, lambda realm: realm.delete(beast))]
    far_from_the_fight = Position(0xA9B4001B, 84.0, 60.0, 94.005)
    recorded, ours = replay("monster", steps, spawn=far_from_the_fight)["monster"]

    def of_the_beast(side, kind):
        messages = [(when, decode_server(data)) for when, data in side]
        return [(when, m) for when, m in messages if isinstance(m, kind) and m.guid == beast]

    def orders(side):
        """Its motions, with the choice and number of its blows left to chance."""
        plain = []
        for when, message in of_the_beast(side, UpdateMotion):
            movement = message.movement
            if isinstance(movement, StateMovement) and movement.sticky_to:
                assert movement.state.forward in (0x62, 0x63, 0x64)
                movement = replace(movement, state=replace(movement.state, forward=None))
            elif isinstance(movement, MoveToObject):
                movement = replace(movement, destination=None)
            plain.append((when, movement))
        return [next(run) for _, run in itertools.groupby(plain, key=lambda order: order[1])]

    def pace(updates):
        (start, first), (end, last) = updates[0], updates[-1]
        return (first.position.distance_to(home) - last.position.distance_to(home)) / (end - start)

    kinds = [StateMovement, MoveToObject, StateMovement, MoveToObject, StateMovement, MoveToPosition]
    assert [type(movement) for _, movement in orders(recorded)] == kinds
    for (then, expected), (now, found) in zip(orders(recorded), orders(ours), strict=True):
        assert found == expected
        assert abs(now - then) < 1.5

    theirs, mine = (of_the_beast(side, UpdatePosition) for side in (recorded, ours))
    assert 0.8 < len(mine) / len(theirs) < 1.2
    assert {(m.velocity, m.placement) for _, m in mine} == {(m.velocity, m.placement) for _, m in theirs}
    assert mine[-1][1].teleport_sequence == theirs[-1][1].teleport_sequence == 2
    assert pace(mine[-25:]) == pytest.approx(pace(theirs[-25:]), abs=0.2)
    assert ours[-1][1] == recorded[-1][1]  # the DeleteObject
