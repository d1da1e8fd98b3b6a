"""Using what is carried: what to ask for, and how to tell that it worked, which no UseDone says."""

import re
from typing import Final

from common.bus import topics
from common.messages import chat, items, objects, use
from common.messages.flags import DescriptionFlag, ItemType, Usable
from common.messages.layout import Action
from common.messages.properties import PublicUpdateInt
from services.sim.character.character import Character
from services.sim.character.feature import refusal
from services.sim.character.tasks import TaskFailed
from services.sim.features.item_requests import carried, has_reason
from services.sim.world.game_object import GameObject

_MAGICAL: Final = 0x1  # among the interface effects; a mana stone has it while it holds mana

# ACE tells of these only in system chat. No player's name can make another line begin as they do.
_HEALED: Final = re.compile(r"You (expertly )?heal .* for \d+ \w+ points\.")
_UNLOCKED: Final = re.compile(r"The .* has been unlocked\.|You have successfully picked the lock!")
_FAILED: Final = re.compile(
    r"You fail to heal .*\.|You have failed to pick the lock\..*|The .* cannot be used on the .*\."
)


def target_of(character: Character, tool: GameObject, command: topics.Use) -> GameObject | None:
    """None for what is used by itself."""
    targets = (tool.weenie.usable or 0) >> 16
    if not (command.on or targets):
        return None
    if not targets and not tool.weenie.target_type:
        raise TaskFailed("refused", f"{tool.name} cannot be used on anything.")
    if not command.on and not targets & Usable.SELF:
        raise TaskFailed("refused", f"{tool.name} must be used on something.")
    target = character.object_in_view(command.on or character.guid)
    if not (target.in_world or character.inventory.carries(target.guid)):
        raise TaskFailed("refused", f"Take {target.name} first.")
    return target


def using(character: Character, command: topics.Use) -> Action:
    tool = carried(character, command.target)
    if (target := target_of(character, tool, command)) is None:
        return use.Use(tool.guid)
    if tool.weenie.item_type & ItemType.MANA_STONE and not (tool.weenie.ui_effects or 0) & _MAGICAL:
        if target is character.player:
            raise TaskFailed("refused", f"{tool.name} is empty.", reason="lacking")
        if not command.destroy:
            raise TaskFailed(
                "refused",
                f"{tool.name} is empty, so it would destroy {target.name}. Allow that with `destroy`.",
            )
    return use.UseWithTarget(tool.guid, target.guid)


def check_effect(tool: GameObject, heard: list[object]) -> None:
    """Raises unless the messages up to the UseDone show that it worked."""
    lines = [each.text for each in heard if isinstance(each, chat.SystemChat)]
    flags, prefix = tool.weenie.description_flags, f"{tool.name}: "
    if failed := next(filter(None, map(_FAILED.match, lines)), None):
        raise TaskFailed("refused", prefix + failed[0])
    spent = any(_spends(message, tool.guid) for message in heard)
    unrefused = not has_reason(heard)
    if flags & DescriptionFlag.HEALER:
        worked = any(map(_HEALED.match, lines))
    elif flags & DescriptionFlag.LOCKPICK or (
        tool.weenie.item_type & ItemType.KEY and tool.weenie.target_type
    ):
        worked = any(map(_UNLOCKED.match, lines)) or (spent and not flags & DescriptionFlag.LOCKPICK)
    elif flags & DescriptionFlag.FOOD:  # some is never used up
        worked = spent or (unrefused and any(line.startswith(f"The {tool.name} ") for line in lines))
    else:
        worked = spent or unrefused
    if not worked:
        raise refusal(heard, "Nothing happened.", prefix)


def _spends(message: object, guid: int) -> bool:
    match message:
        case (
            items.SetStackSize(item=item)
            | objects.InventoryRemoveObject(guid=item)
            | PublicUpdateInt(guid=item)
        ):
            return item == guid
    return False
