"""What the recordings do not show: sight, townsfolk, creatures at rest, recalls and commands."""

import pytest

from common.messages import items, magic, stats
from common.messages.chat import Speech, SystemChat, Talk, Told
from common.messages.combat import MAGIC_MODE, ChangeCombatMode
from common.messages.magic import CastUntargetedSpell
from common.messages.movement import MotionAction, MoveToObject, TurnToObject, UpdateMotion, UpdatePosition
from common.messages.objects import CreateObject, DeleteObject, ParentEvent, PlayerTeleport, SetState
from common.messages.position_reports import HOLD_RUN, LoginComplete
from common.messages.use import Use, UseDone
from common.messages.weenie_errors import WeenieError
from common.motion_commands import WALK_FORWARD, from_name
from common.position import Position
from practice_realm.server.rules.creatures import AiState
from tests.practice_realm.server.probe import Bench

DUNGEON = Position(0x01D90102, 20.0, -44.0, 0.005)


@pytest.fixture
def bench():
    return Bench()


def near(position, east=0.0, north=0.0):
    x, y, z = position.world
    return Position.outdoors(x + east, y + north, z)


def created(probe):
    return [message.weenie.name for message in probe.got(CreateObject)]


def thing(bench, name):
    return bench.realm.objects_named(name)[0]


def test_first_sight_is_within_112_metres_and_then_lasts_for_the_landblocks_around(bench):
    watcher = bench.enter("alda")
    spawn = watcher.player.position
    mover = bench.enter("borin", at=near(spawn, east=-600))
    bench.wait(26)
    watcher.inbox.clear()
    for west, known in [(150, False), (110, True), (250, True)]:
        mover.teleport(near(spawn, east=-west))
        bench.wait(30)
        assert (mover.player in watcher.player.known) == known
    assert created(watcher) == ["Borin"]


@pytest.mark.parametrize(("away", "again"), [(24.8, []), (25.2, ["Borin"])])
def test_an_object_is_described_again_only_after_25_seconds_out_of_view(bench, away, again):
    watcher, mover = bench.enter("alda"), bench.enter("borin")
    watcher.inbox.clear()
    bench.realm.teleport("Borin", DUNGEON)
    bench.wait(away)
    mover.teleport(watcher.player.position)
    assert created(watcher) == again
    assert not watcher.got(DeleteObject)


def test_speech_carries_96_metres(bench):
    speaker = bench.enter("alda")
    close, far = (bench.enter(f"n{west}", at=near(speaker.player.position, east=-west)) for west in (95, 97))
    speaker.act(Talk("Hello."))
    assert (len(close.got(Speech)), len(far.got(Speech))) == (1, 0)


def test_the_greeter_holds_a_sword_turns_and_speaks(bench):
    greeter = thing(bench, "Greeter")
    probe = bench.log_in("alda")
    probe.enter()
    (sword,) = [message for message in probe.got(CreateObject) if message.physics.parent]
    assert (sword.physics.parent.guid, sword.weenie.wielder) == (greeter.guid, greeter.guid)
    probe.teleport(near(greeter.position, east=2.0))
    probe.act(Use(greeter.guid), wait=4)
    turns = [(m.guid, m.movement.target) for m in probe.got(UpdateMotion) if type(m.movement) is TurnToObject]
    assert turns == [(probe.player.guid, greeter.guid), (greeter.guid, probe.player.guid)]
    assert [told.sender for told in probe.got(Told)] == ["Greeter"]
    assert greeter.position.heading == pytest.approx(90.0)


def test_a_wielded_sword_is_seen_and_leaves_with_its_owner(bench):
    watcher, owner = bench.enter("alda"), bench.enter("borin")
    sword = next(item.guid for item in owner.player.possessions.all() if item.name == "Practice Sword")
    owner.act(items.Wield(sword, 0x100000))
    assert watcher.got(ParentEvent) == [ParentEvent(owner.player.guid, sword, 1, 1, 1, 1)]
    guid = owner.player.guid
    owner.disconnect()
    bench.wait(3)
    assert [gone.guid for gone in watcher.got(DeleteObject)] == [guid, sword]


def test_a_door_shuts_by_itself_but_not_on_someone(bench):
    door = thing(bench, "Door")
    probe = bench.enter("alda", at=door.position)
    probe.act(Use(door.guid), wait=40)
    assert not door.open
    assert [message.state & 4 for message in probe.got(SetState)] == [4]
    probe.report(near(door.position, north=-3.0), wait=1.1)
    assert [message.state & 4 for message in probe.got(SetState)] == [4, 0]


def test_walking_through_a_portal_uses_it_and_the_next_needs_a_rest(bench):
    down, up = thing(bench, "Dungeon Portal"), thing(bench, "Surface Portal")
    probe = bench.enter("alda", at=near(down.position, east=-3.0))
    probe.report(near(down.position, east=3.0))
    probe.act(LoginComplete(), wait=1.1)
    assert probe.player.position.cell == DUNGEON.cell
    probe.report(up.position, wait=3)
    assert probe.got(WeenieError) == [WeenieError(0x003C), WeenieError(0x04A7)]
    probe.act(Use(up.guid), wait=2)
    assert probe.player.position.distance_to(down.position) < 10


def test_creatures_sleep_until_someone_is_near_and_then_wander_about_home(bench):
    beast = thing(bench, "Practice Beast")
    probe = bench.enter("alda")
    bench.wait(60)
    assert beast.position == beast.home
    probe.teleport(near(beast.home, north=60.0))
    bench.wait(60)
    strays = [beast.home.distance_to(m.position) for m in probe.got(UpdatePosition) if m.guid == beast.guid]
    assert 2.0 < max(strays) < 10.0


def test_a_creature_hurts_and_then_goes_all_the_way_home(bench):
    beast = thing(bench, "Practice Beast")
    probe = bench.enter("alda", at=near(beast.home, north=12.0))
    bench.wait(20)
    health = [update.current for update in probe.got(stats.UpdateCurrentVital) if update.key == 2]
    assert 0 < min(health) < 25
    probe.teleport(DUNGEON)
    bench.wait(30)
    assert beast.ai_state is AiState.RESTING
    assert beast.position.distance_to(beast.home) < 10.0


def test_nobody_is_chased_near_the_spawn(bench):
    probe = bench.enter("alda")
    bench.realm.spawn("drudge", near(probe.player.position, east=10.0))
    bench.wait(30)
    movements = [message.movement for message in probe.got(UpdateMotion)]
    assert movements
    assert not any(isinstance(movement, MoveToObject) for movement in movements)


def test_an_emote_is_not_relayed_again_while_it_plays(bench):
    probe = bench.enter("alda")
    for command, pause in [("Wave", 0.1), ("Wave", 5.0), ("Wave", 5.0), ("AttackHigh1", 0.1)]:
        probe.hold(actions=(MotionAction(from_name(command)),), wait=pause)
    assert [len(message.movement.state.actions) for message in probe.got(UpdateMotion)] == [1, 0, 1, 0]


def test_a_spell_ends_and_stamina_returns(bench):
    probe = bench.enter("alda")
    bench.realm.buff("Alda", 35, seconds=20)
    probe.hold(forward=WALK_FORWARD, hold_key=HOLD_RUN)
    bench.realm.exhaust("Alda")
    bench.wait(21)
    probe.hold(forward=WALK_FORWARD, hold_key=HOLD_RUN)
    speeds = [message.movement.state.forward_speed for message in probe.got(UpdateMotion)]
    assert speeds == [pytest.approx(2.155797), None, pytest.approx(2.155797), pytest.approx(1.9758065)]
    assert probe.got(stats.RemoveEnchantment)


def test_recall_spells_need_the_magic_mode_and_somewhere_to_go(bench):
    probe = bench.enter("alda", at=near(thing(bench, "Dungeon Portal").position, east=0.4))

    def cast(spell):
        probe.inbox.clear()
        probe.act(CastUntargetedSpell(spell), wait=4)
        probe.act(LoginComplete())
        return len(probe.got(PlayerTeleport)), [answer.error for answer in probe.got(UseDone | WeenieError)]

    assert cast(1635) == (0, [0])
    probe.act(ChangeCombatMode(MAGIC_MODE))
    assert cast(1) == (0, [])
    assert cast(2645) == (0, [0x04A3, 0])
    probe.act(Use(thing(bench, "Dungeon Portal").guid), wait=3)
    probe.act(LoginComplete())
    assert cast(1635) == (1, [0])
    assert probe.player.position.distance_to(bench.realm.spawn_plan.spawn) < 0.1
    assert cast(2645) == (1, [0])
    assert probe.player.position.distance_to(DUNGEON) < 0.1
    probe.act(magic.RecallToLifestone(), wait=1)
    assert not probe.player.position.indoors


@pytest.mark.parametrize(
    ("command", "place"),
    [
        ("@teleloc 0x01D90102 [20 -44 0.005] 1 0 0 0", DUNGEON),
        ("@TELELOC A9B40019 90 12 0", Position(0xA9B40019, 90.0, 12.0, 94.0)),
        ("@tele 42.1N, 33.6E", Position(0xA9B40019, 84.0, 12.0, 94.0)),
    ],
)
def test_teleport_commands(bench, command, place):
    probe = bench.enter("alda")
    probe.act(Talk(command))
    assert probe.player.position.cell == place.cell
    assert probe.player.position.distance_to(place) < 0.02


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("@acehelp", "@teleloc - "),
        ("@acehelp tele", "Usage: @tele "),
        ("@acehelp fly", "Unknown command: fly"),
        ("@", "Unknown command: "),
        ("@teleloc 1 2", "Invalid parameter count: it takes at least 4 words, not 2."),
        ("@tele nowhere", "is not a place"),
        ("@tele 90s, 90w", "There is no land"),
        ("@teleloc 0xA9B40500 1 2 3", "There is no cell 0xA9B40500"),
        ("@teleloc 0x01D90102 90 90 0", "outside every room"),
    ],
)
def test_commands_that_only_answer(bench, command, answer):
    probe = bench.enter("alda")
    probe.act(Talk(command))
    assert answer in probe.got(SystemChat)[0].text
    assert not probe.got(PlayerTeleport)
