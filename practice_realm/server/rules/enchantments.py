"""Spells that raise Run or Jump for a time."""

from typing import Final

from common.messages import stats
from common.messages.flags import ChatType, EnchantmentType, SkillId
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_SPELLS: Final[dict[int, int]] = {SkillId.RUN: 987, SkillId.JUMP: 975}
_ADDS_TO_SKILL: Final = (
    EnchantmentType.BENEFICIAL
    | EnchantmentType.ADDITIVE
    | EnchantmentType.SINGLE_STAT
    | EnchantmentType.SKILL
)


def buff(world: World, player: Player, skill: int, points: float, seconds: float) -> None:
    """Adds to Run or Jump. ACE tells observers nothing until the player's keys change."""
    spell, registry = _SPELLS[skill], player.sheet.enchantments
    enchantment = stats.Enchantment(
        spell,
        category=skill,
        power=250,
        duration=seconds,
        caster=player.guid,
        type=_ADDS_TO_SKILL,
        key=skill,
        value=points,
    )
    registry.add(enchantment, world.scheduler.now)
    cast = registry.get(spell, enchantment.layer)
    player.inform("You cast a practice spell on yourself", ChatType.MAGIC)
    player.send_event(stats.AddEnchantment(enchantment))

    def expire() -> None:
        if registry.get(spell, enchantment.layer) is cast:
            registry.remove(spell, enchantment.layer)
            if present := world.players.get(player.guid):  # it may have logged off and entered again
                present.send_event(stats.RemoveEnchantment(spell, enchantment.layer))

    world.scheduler.after(seconds, expire)
