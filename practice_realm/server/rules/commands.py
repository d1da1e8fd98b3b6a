"""The server's commands, which a player types in chat after an @."""

from collections.abc import Callable
from typing import Final, NamedTuple

from common.coordinates import parse_place
from common.errors import DrudgeError
from common.handlers import on
from common.messages.chat import Talk
from common.messages.flags import ChatType
from common.messages.weenie_errors import WeenieError
from practice_realm.server.rules import combat_commands, scene_commands, stat_commands
from practice_realm.server.rules.magic import commands as magic
from practice_realm.server.rules.movement import MovementRule
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.player import Player
from practice_realm.server.world.standing_places import standing_place
from practice_realm.server.world.world import World

_NOT_A_COMMAND: Final = 0x0026


class CommandRule(Rule):
    @on(Talk)
    def _run(self, action: Talk) -> None:
        if not action.text.startswith("@"):
            return
        name, *words = action.text[1:].split() or [""]
        player, command = self.player, _COMMANDS.get(name.lower())
        if command is None:
            player.inform(f"Unknown command: {name}", ChatType.HELP)
        elif len(words) < command.least_words:
            fault = f"it takes at least {command.least_words} words, not {len(words)}"
            player.inform(f"Invalid parameter count: {fault}.", ChatType.HELP)
            player.inform(f"@{name.lower()} - {command.purpose}")
            player.inform(f"Usage: @{name.lower()} {command.usage}")
        else:
            try:
                command.run(self.world, player, words)
            except DrudgeError as error:
                player.inform(str(error))


class _ServerCommand(NamedTuple):
    run: Callable[[World, Player, list[str]], None]
    least_words: int
    purpose: str
    usage: str


def _teleport(world: World, player: Player, words: list[str]) -> None:
    player.rule(MovementRule).teleport(standing_place(world.static_world, *parse_place(" ".join(words))))


def _list_commands(world: World, player: Player, words: list[str]) -> None:
    player.inform("".join(f"@{name} - {command.purpose}\n" for name, command in _COMMANDS.items()))


def _help(world: World, player: Player, words: list[str]) -> None:
    name = words[0].lower().removeprefix("@") if words else "commands"
    if name == "commands":
        _list_commands(world, player, words)
    elif command := _COMMANDS.get(name):
        player.inform(f"@{name} - {command.purpose}\nUsage: @{name} {command.usage}\n")
    else:
        player.inform(f"Unknown command: {words[0]}", ChatType.HELP)
        player.send_event(WeenieError(_NOT_A_COMMAND))


_COMMANDS: Final = {
    "acehelp": _ServerCommand(_help, 0, "Lists the commands, or explains one.", "(command)"),
    "acecommands": _ServerCommand(_list_commands, 0, "Lists the commands.", ""),
    "ci": _ServerCommand(scene_commands.create_carried, 1, "Creates an item in your pack.", "class (amount)"),
    "create": _ServerCommand(scene_commands.create, 1, "Creates objects in front of you.", "class (amount)"),
    "delete": _ServerCommand(scene_commands.delete, 0, "Deletes what you last selected or appraised.", ""),
    "grantxp": _ServerCommand(combat_commands.grant_experience, 1, "Gives experience.", "(name) amount"),
    "heal": _ServerCommand(combat_commands.heal, 0, "Restores you, or the selected player.", ""),
    "setvital": _ServerCommand(combat_commands.set_vital, 2, "Sets one of your vitals.", "health 20"),
    "smite": _ServerCommand(combat_commands.smite, 0, "Kills the selected creature.", "(all, or a name)"),
    "modifyskill": _ServerCommand(stat_commands.modify_skill, 2, "Changes a skill.", "WarMagic 100"),
    "modifyattr": _ServerCommand(stat_commands.modify_attribute, 2, "Changes an attribute.", "Focus 50"),
    "addspell": _ServerCommand(magic.add_spell, 1, "Teaches you a spell.", "id"),
    "removespell": _ServerCommand(magic.remove_spell, 1, "Takes a spell from your spell book.", "id"),
    "castspell": _ServerCommand(magic.cast_spell, 1, "Casts a spell on what you last appraised.", "id"),
    "dispel": _ServerCommand(magic.dispel, 0, "Ends the spells on you and on what you wield.", ""),
    "requirecomps": _ServerCommand(magic.require_components, 1, "Sets if you need components.", "on | off"),
    "safecomps": _ServerCommand(magic.keep_components, 0, "Keeps your components from burning.", "(off)"),
    "givemana": _ServerCommand(magic.give_mana, 1, "Gives mana to the item last appraised.", "amount"),
    "spells": _ServerCommand(magic.list_spells, 0, "Lists the spells.", "(word)"),
    "weenies": _ServerCommand(scene_commands.list_classes, 0, "Lists the classes of object.", "(word)"),
    "tele": _ServerCommand(_teleport, 1, "Teleports you to map coordinates.", "42.1N, 33.6E"),
    "teleloc": _ServerCommand(
        _teleport, 4, "Teleports you to a place as /loc prints it.", "cell [x y z] (qw qx qy qz)"
    ),
}
