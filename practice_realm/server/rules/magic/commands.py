"""ACE's admin commands for magic. Each raises DrudgeError with its refusal."""

from typing import Final

from common.errors import DrudgeError
from common.messages.flags import PropertyInt
from common.messages.properties import PublicUpdateBool
from practice_realm.server.rules.appraisal import AppraisalRule
from practice_realm.server.rules.magic import enchantments
from practice_realm.server.rules.magic.effects import Release
from practice_realm.server.rules.magic.spell_book import SpellBookRule
from practice_realm.server.rules.magic.spells import Spell, find_spell
from practice_realm.server.rules.magic.targets import Target, find_target, tell
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_COMPONENTS_REQUIRED: Final = 68  # a boolean property


def add_spell(world: World, player: Player, words: list[str]) -> None:
    player.rule(SpellBookRule).learn(_spell(world, words[0]))


def remove_spell(world: World, player: Player, words: list[str]) -> None:
    """As on ACE, the client is not told that its spell book has changed."""
    spell = _spell(world, words[0])
    if spell.id not in player.sheet.spells:
        raise DrudgeError("You don't know that spell!")
    player.sheet.spells.remove(spell.id)
    player.inform(f"{spell.name} removed from spellbook.")


def cast_spell(world: World, player: Player, words: list[str]) -> None:
    spell = _spell(world, words[0])
    if spell.effect is None:
        raise DrudgeError(f"The realm has no rule for {spell.name}.")
    Release(world, spell, player).take_effect(_appraised(player) if spell.definition.target_types else None)


def dispel(world: World, player: Player, words: list[str]) -> None:
    for item in (None, *player.wielded):
        target = Target(player, item)
        enchantments.dispel(world, target, list(target.enchantments or ()))


def require_components(world: World, player: Player, words: list[str]) -> None:
    required = player.character.needs_components = words[0] != "off"
    sequence = player.next_update(PublicUpdateBool.opcode, _COMPONENTS_REQUIRED)
    player.broadcast(PublicUpdateBool(sequence, player.guid, _COMPONENTS_REQUIRED, required))
    player.inform(f"You can {'no longer' if required else 'now'} cast spells without components.")


def keep_components(world: World, player: Player, words: list[str]) -> None:
    burns = player.character.burns_components = bool(words) and words[0].lower() == "off"
    player.inform(f"Your spell components will {'now' if burns else 'not'} be consumed when casting spells.")


def give_mana(world: World, player: Player, words: list[str]) -> None:
    amount, item = _number(words[0], "amount"), _appraised(player).item
    if item is None:
        raise DrudgeError("Only an item can be given mana. Appraise one first.")
    mana, most = (item.ints.get(key, 0) for key in (PropertyInt.ITEM_CUR_MANA, PropertyInt.ITEM_MAX_MANA))
    if amount := min(amount, most - mana):
        item.set_int(PropertyInt.ITEM_CUR_MANA, mana + amount)
    tell(player, f"You give {amount} points of mana to the {item.name}.")


def list_spells(world: World, player: Player, words: list[str]) -> None:
    wanted, spells = " ".join(words).lower(), (find_spell(world, id) for id in sorted(world.content.spells))
    lines = (f"{spell.id}: {spell.name}" for spell in spells if spell)
    player.inform("\n".join(line for line in lines if wanted in line.lower()) or "No spell has such a name.")


def _spell(world: World, word: str) -> Spell:
    spell = find_spell(world, _number(word, "spell id"))
    if spell is None:
        raise DrudgeError(f"Spell {word} not found. @spells lists the spells.")
    return spell


def _number(word: str, what: str) -> int:
    if not (word.isdecimal() and len(word) < 10):
        raise DrudgeError(f"Invalid {what} {word[:20]}. It must be a number of at most nine digits.")
    return int(word)


def _appraised(player: Player) -> Target:
    target = find_target(player, player.rule(AppraisalRule).last_appraised)
    if target is None:
        raise DrudgeError("This acts on what you last appraised, so appraise something first.")
    return target
