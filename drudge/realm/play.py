"""Which part of the realm takes each thing that a player does."""

from typing import Final

from msgspec.structs import replace

from common.binary import Reader
from common.messages import actions
from common.messages.chat import EmoteText, Pong, SoulEmoteText
from common.messages.codec import ACTION_CODE_AT, ACTIONS, code_at
from common.messages.layout import Action
from common.position import Position
from drudge.realm import chat, extras, moving, recalls
from drudge.realm.player import Player
from drudge.realm.referee.walls import Leaf
from drudge.realm.referee.watch import Facts, Report, Surroundings
from drudge.realm.using import use
from drudge.realm.world import World
from services.sim.motion.formulas import jump_height

_DOOR_RANGE: Final = 60.0
_EXTRAS: Final[tuple[type[Action], ...]] = (extras.RecallToLifestone, extras.Wield)
_KINDS: Final = ACTIONS | {kind.code: kind for kind in _EXTRAS}


def read_action(message: bytes) -> Action | None:
    """The action as ACE would understand it, or None if it is lost on the realm. Raises Malformed."""
    kind = _KINDS.get(code_at(message, ACTION_CODE_AT))
    action = kind.read(Reader(message, ACTION_CODE_AT + 4)) if kind else None
    if isinstance(action, actions.Talk | actions.Tell | actions.Emote | actions.SoulEmote):
        text = chat.as_ace_reads(action.text, message)
        return None if text is None else replace(action, text=text)
    return action


def surroundings(world: World) -> Surroundings:
    """What the referee may ask about the world."""

    def shut_doors(position: Position, since: float) -> list[Leaf]:
        return [
            Leaf(door.frame, door.radius, door.height)
            for door in world.doors
            if door.solid_since <= since and door.position.distance_to(position) < _DOOR_RANGE
        ]

    def thing_underfoot(position: Position) -> bool:
        return any(
            thing.position.distance_to(position) < thing.height + thing.radius + 1.0
            for guid, thing in world.things.items()
            if guid not in world.players
        )

    return Surroundings(world.atlas, shut_doors, thing_underfoot)


def act(player: Player, action: Action, prompt: bool) -> None:
    if isinstance(action, Report):
        highest = jump_height(player.jump_skill, 1.0, player.sheet.burden)
        player.watch.judge(
            action, Facts(player.world.agenda.now, prompt, player.stamps, player.run_rate, highest)
        )
    match action:
        case actions.AutonomousPosition():
            moving.take_position(player, action)
        case actions.MoveToState():
            moving.take_keys(player, action)
        case actions.Jump():
            moving.take_jump(player, action)
        case actions.LoginComplete():
            moving.leave_portal_space(player)
        case actions.Use(guid):
            use(player, guid)
        case actions.Talk(text):
            chat.talk(player, text)
        case actions.Tell(text, to):
            chat.tell(player, text, to)
        case actions.Emote(text):
            chat.say_nearby(player, EmoteText(player.guid, player.name, text))
        case actions.SoulEmote(text):
            chat.say_nearby(player, SoulEmoteText(player.guid, player.name, text))
        case actions.ChangeCombatMode(mode):
            recalls.change_mode(player, mode)
        case actions.CastUntargetedSpell(spell) | actions.CastTargetedSpell(_, spell):
            recalls.cast_spell(player, spell)
        case extras.RecallToLifestone():
            recalls.recall_to_lifestone(player)
        case extras.Wield(guid):
            player.wield(guid)
        case actions.Ping():
            player.tell(Pong())
