"""Which part of the realm takes each thing that a player does."""

from typing import Final

from msgspec.structs import replace

from common.binary import Reader
from common.messages import combat, items, magic, ping, position_reports
from common.messages.chat import Emote, EmoteText, SoulEmote, SoulEmoteText, Talk, Tell
from common.messages.codec import ACTION_CODE_AT, code_at
from common.messages.layout import ACTIONS, Action
from common.messages.ping import Pong
from common.messages.use import Use
from common.position import Position
from practice_realm.server.referee.reports import PlayerFacts, Report, WorldQueries
from practice_realm.server.referee.walls import ShutDoor
from practice_realm.server.rules import chat, movement, recalls
from practice_realm.server.rules.use import use
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World
from services.sim.motion.formulas import jump_height

_DOOR_RANGE: Final = 60.0


def read_action(message: bytes) -> Action | None:
    """The action as ACE would understand it, or None if it is lost on the realm. Raises Malformed."""
    kind = ACTIONS.get(code_at(message, ACTION_CODE_AT))
    action = kind.read(Reader(message, ACTION_CODE_AT + 4)) if kind else None
    if isinstance(action, Talk | Tell | Emote | SoulEmote):
        text = chat.as_ace_reads(action.text, message)
        return None if text is None else replace(action, text=text)
    return action


def surroundings(world: World) -> WorldQueries:
    """What the referee may ask about the world."""

    def shut_doors(position: Position, since: float) -> list[ShutDoor]:
        return [
            ShutDoor(door.frame, door.radius, door.height)
            for door in world.doors
            if door.solid_since <= since and door.position.distance_to(position) < _DOOR_RANGE
        ]

    def object_underfoot(position: Position) -> bool:
        return any(
            thing.position.distance_to(position) < thing.height + thing.radius + 1.0
            for guid, thing in world.objects.items()
            if guid not in world.players
        )

    return WorldQueries(world.static_world, shut_doors, object_underfoot)


def act(player: Player, action: Action, prompt: bool) -> None:
    if isinstance(action, Report):
        highest = jump_height(player.jump_skill, 1.0, player.sheet.burden)
        player.watch.judge(
            action, PlayerFacts(player.world.scheduler.now, prompt, player.stamps, player.run_rate, highest)
        )
    match action:
        case position_reports.AutonomousPosition():
            movement.take_position(player, action)
        case position_reports.MoveToState():
            movement.take_keys(player, action)
        case position_reports.Jump():
            movement.take_jump(player, action)
        case position_reports.LoginComplete():
            movement.leave_portal_space(player)
        case Use(guid):
            use(player, guid)
        case Talk(text):
            chat.talk(player, text)
        case Tell(text, to):
            chat.tell(player, text, to)
        case Emote(text):
            chat.say_nearby(player, EmoteText(player.guid, player.name, text))
        case SoulEmote(text):
            chat.say_nearby(player, SoulEmoteText(player.guid, player.name, text))
        case combat.ChangeCombatMode(mode):
            recalls.change_mode(player, mode)
        case magic.CastUntargetedSpell(spell) | magic.CastTargetedSpell(_, spell):
            recalls.cast_spell(player, spell)
        case magic.RecallToLifestone():
            recalls.recall_to_lifestone(player)
        case items.Wield(guid):
            player.wield(guid)
        case ping.Ping():
            player.send_event(Pong())
