"""ACE's admin commands for a fight. Each raises DrudgeError with what the player should be told."""

import re
from typing import Final

from common.errors import DrudgeError
from common.messages.flags import ChatType, DescriptionFlag
from common.messages.stats import HEALTH, MANA, STAMINA
from practice_realm.server.rules.experience import ExperienceRule
from practice_realm.server.rules.vitals import VitalsRule
from practice_realm.server.world.combatant import Combatant, Harm
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_VITALS: Final = {
    **dict.fromkeys(("health", "hp"), HEALTH),
    **dict.fromkeys(("stamina", "stam", "sp"), STAMINA),
    **dict.fromkeys(("mana", "mp"), MANA),
}


def grant_experience(world: World, player: Player, words: list[str]) -> None:
    *name, amount = words
    if not re.fullmatch(r"[0-9]{1,12}", amount):
        raise DrudgeError("The amount must be a whole number of at most 12 digits, as in @grantxp 1234.")
    (_player_named(world, name) if name else player).rule(ExperienceRule).award(int(amount))
    player.inform(f"{int(amount):,} experience granted.", ChatType.ADVANCEMENT)


def heal(world: World, player: Player, words: list[str]) -> None:
    patient = player.rule(VitalsRule).selected or player
    if not (isinstance(patient, Player) and patient.vulnerable):
        raise DrudgeError(f"You cannot heal {patient.name}, because it is not a living player.")
    patient.refill_vitals()


def set_vital(world: World, player: Player, words: list[str]) -> None:
    vital, amount = _VITALS.get(words[0].lower()), words[1]
    if vital is None or not re.fullmatch(r"[+-]?[0-9]{1,9}", amount):
        raise DrudgeError("Give health, stamina or mana, and then a value such as 20, +5 or -5.")
    player.change_vital(vital, int(amount) - (0 if amount[0] in "+-" else player.sheet.current(vital)))


def smite(world: World, player: Player, words: list[str]) -> None:
    """As on ACE, the smiter earns nothing by it."""
    victims: list[Combatant]
    if words == ["all"]:
        victims = [
            each for each in player.known if isinstance(each, Combatant) and not isinstance(each, Player)
        ]
    elif words:
        victims = [_player_named(world, words)]
    elif (selected := player.rule(VitalsRule).selected) and selected is not player:
        victims = [selected]
    else:
        raise DrudgeError("Select a target first, or use @smite all, or give a player's name.")
    for victim in victims:
        if victim.weenie.description_flags & DescriptionFlag.ATTACKABLE:
            victim.hurt(victim.sheet.current(HEALTH), Harm(player, earned=False))


def _player_named(world: World, words: list[str]) -> Player:
    name = " ".join(words).strip('"')
    if (player := world.player_named(name)) is None:
        raise DrudgeError(f"No player called {name} is in the world.")
    return player
