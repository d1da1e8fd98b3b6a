"""ACE's admin commands that change the numbers of whoever was last appraised. They raise DrudgeError."""

import re
from typing import Final

from msgspec.structs import replace

from common.errors import DrudgeError
from common.messages import stats
from common.messages.flags import SkillId
from practice_realm.server.rules.appraisal import AppraisalRule
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_SKILLS: Final = {skill.name.title().replace("_", ""): skill.value for skill in SkillId}
_ATTRIBUTES: Final = {name.title(): id for id, name in stats.ATTRIBUTE_NAMES.items()}


def modify_skill(world: World, player: Player, words: list[str]) -> None:
    subject, id, change = _parse(world, player, words, _SKILLS)
    skill = subject.sheet.skills.get(id, stats.Skill())
    skill = subject.sheet.skills[id] = replace(skill, initial=min(max(skill.initial + change, 0), 0xFFFF))
    if isinstance(subject, Player):
        subject.send_update(stats.UpdateSkill, id, skill)


def modify_attribute(world: World, player: Player, words: list[str]) -> None:
    subject, id, change = _parse(world, player, words, _ATTRIBUTES)
    attributes = subject.sheet.attributes
    attributes[id] = replace(attributes[id], start=min(max(attributes[id].start + change, 1), 9999))
    if isinstance(subject, Player):
        subject.send_update(stats.UpdateAttribute, id, attributes[id])


def _parse(world: World, player: Player, words: list[str], ids: dict[str, int]) -> tuple[Combatant, int, int]:
    subject = world.objects.get(player.rule(AppraisalRule).last_appraised)
    if not isinstance(subject, Combatant):
        raise DrudgeError("Appraise a player or a creature first. You may appraise yourself.")
    if words[0] not in ids:
        raise DrudgeError(f"Give one of these names, with its capitals: {', '.join(ids)}.")
    if not re.fullmatch(r"[+-]?[0-9]{1,9}", words[1]):
        raise DrudgeError("The change must be a whole number, such as 50 or -50.")
    return subject, ids[words[0]], int(words[1])
