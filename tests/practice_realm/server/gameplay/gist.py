"""The part of a message, or of the game's state, on which the realm and ACE must agree."""

import re

from msgspec import Struct
from msgspec.structs import asdict, replace

from common.messages import chat, login, stats
from common.messages.appraisal import AppraisalInfo
from common.messages.codec import GameEvent, decode_server
from common.messages.effects import Effect
from common.messages.flags import DescriptionFlag, ItemType, PropertyInt
from common.messages.movement import StateMovement, UpdateMotion, UpdatePosition
from common.messages.objects import CreateObject, ObjDescEvent
from practice_realm.server.rules.chests import Chest
from practice_realm.server.rules.ground import GroundContainer, GroundItem
from practice_realm.server.rules.questions import QuestionRule
from practice_realm.server.rules.use import UseRule
from practice_realm.server.rules.vendors import Vendor

# The realm's sentences are its own, but for the words by which a client knows what has happened.
KEY_WORDS = re.compile(
    r"too encumbered|pack space|Unable to put |TryAddToInventory|already in use|^You give .*|^.* gives you .*"
    r"|^The .* (restores|has been unlocked).*|(?<!fail to) heal \S+ |^You fail to heal |Cannot use the .*"
    r"|free slots to complete"
    r"|^.* cast .*|resists your spell|You have successfully linked|You fail to affect|hit the environment"
)
CREATED_AT = 98  # an integer property, which the realm does not keep
LOBBY = (login.CharacterList, login.ServerName)


def message_of(data):
    message = decode_server(data)
    return message.event if isinstance(message, GameEvent) else message


def gist_of(message):
    """The message's kind and its fields, less its sequence numbers and whatever is the server's own."""
    name = type(message).__name__
    match message:
        case CreateObject(guid, _, physics, weenie):
            return name, {"guid": guid, "parent": plain(physics.parent), "weenie": _weenie_gist(weenie)}
        case UpdateMotion(guid=guid, movement=StateMovement(state=state) as movement):
            actions = [action.command for action in state.actions]
            return name, {
                "guid": guid,
                "stance": movement.stance,
                "forward": state.forward,
                "actions": actions,
            }
        case UpdateMotion(guid=guid, movement=movement):
            return name, {"guid": guid, type(movement).__name__: getattr(movement, "target", None)}
        case UpdatePosition(guid=guid) | ObjDescEvent(guid=guid):
            return name, {"guid": guid}
        case Effect(guid, script):
            return name, {"guid": guid, "script": script}
        case stats.UpdateCurrentVital(key=key):  # its value depends on when the heartbeats fall
            return name, {"key": key}
        case stats.UpdateSkill(key=key, skill=skill):
            return name, {"key": key, "skill": plain(replace(skill, last_used=0.0))}
        case stats.PlayerDescription(inventory=inventory, equipped=equipped):
            return name, {"inventory": plain(inventory), "equipped": plain(sorted(equipped))}
        case chat.SystemChat(text) | chat.TransientText(text):
            words = KEY_WORDS.search(text)
            return name, {"words": words and words[0], "type": getattr(message, "chat_type", None)}
        case AppraisalInfo():
            return name, plain(_appraisal_gist(message))
    return name, None if isinstance(message, LOBBY) else plain(message)


def plain(value):
    """As dictionaries and lists, with numbers rounded to what 32-bit floats can tell apart."""
    if isinstance(value, Struct):
        return {name: plain(field) for name, field in asdict(value).items() if "sequence" not in name}
    if isinstance(value, dict):
        return {key: plain(entry) for key, entry in value.items()}
    if isinstance(value, tuple | list):
        return [plain(entry) for entry in value]
    return round(value, 5) if isinstance(value, float) else value


def _weenie_gist(weenie):
    if weenie.description_flags & DescriptionFlag.PLAYER:
        return weenie.name
    if weenie.item_type & (ItemType.CLOTHING | ItemType.LIFE_STONE):  # ACE has no icon for starting clothes
        weenie = replace(weenie, icon=0, radar_color=None)  # and a colour of its own for life stones
    return plain(weenie)


def _appraisal_gist(info):
    if info.guid >> 24 == 0x50:  # the realm's characters have no face, title or heritage
        level = {PropertyInt.LEVEL: info.ints[PropertyInt.LEVEL]}
        return replace(info, ints=level, floats={}, strings={}, data_ids={})
    return replace(info, ints={key: value for key, value in info.ints.items() if key != CREATED_AT})


def item_state(item):
    """As the notes have it."""
    state = {
        "guid": item.guid,
        "wcid": item.weenie_class,
        "name": item.name,
        "container": item.pack and item.pack.guid,
        "slot": item.slot if item.pack else None,
        "stack": item.count if item.stackable else None,
        "wielded": item.location or None,
        "burden": item.burden,
        "value": item.value,
    }
    if PropertyInt.STRUCTURE in item.ints:
        state["uses"] = item.ints[PropertyInt.STRUCTURE]
    return state


def _opened(player):
    opened = player.rule(UseRule).opened
    return opened and opened.guid


# The keys of the notes' `state` that are compared, and how to read each from a player.
PLAYER_STATE = {
    "possessions": lambda player: [item_state(item) for item in player.possessions.all()],
    "burden": lambda player: player.sheet.carried,
    "capacity": lambda player: player.sheet.capacity(),
    "coins": lambda player: player.possessions.coins,
    "run_rate": lambda player: player.run_rate,
    "busy": lambda player: player.busy,
    "combat_mode": lambda player: player.mode,
    "open_container": _opened,
    "options": lambda player: [player.sheet.options.first, player.sheet.options.second],
    "total_xp": lambda player: player.sheet.total_xp,
    "unspent_xp": lambda player: player.sheet.unspent_xp,
    "level": lambda player: player.sheet.level,
    "confirmations": lambda player: [
        {"type": kind, "context": question.context}
        for kind, question in player.rule(QuestionRule).open.items()
    ],
}


def object_state(obj):
    """As an entry of the notes' `world` has it."""
    state = {"guid": obj.guid, "wcid": obj.weenie.weenie_class, "name": obj.name}
    if isinstance(obj, GroundItem) and obj.item.stackable:
        state["stack"] = obj.item.count
    if isinstance(obj, GroundContainer):
        state["viewer"] = obj.viewer.guid if obj.viewer else 0
        state["contents"] = [item_state(item) for item in obj.pack.all()]
    if isinstance(obj, Chest):
        state["locked"] = obj.locked
    if isinstance(obj, Vendor) and obj.wares:
        wares = (*obj.wares.values(), *(item for item, _ in obj.second_hand.values()))
        state["for_sale"] = [
            {"guid": item.guid, "wcid": item.weenie_class, "price": obj.price(item)} for item in wares
        ]
    return state
