"""Who gains by a kill: the experience, and the right to loot."""

from common.messages.combat import KillerNotice
from common.messages.flags import PropertyInt
from practice_realm.server.rules.fellowship import FellowshipRule
from practice_realm.server.world.combatant import Combatant, Harm
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World


def credit_kill(world: World, victim: Combatant, last: Harm) -> Combatant | None:
    """Shares the victim's experience out by the damage done, and gives its `killer_of`.

    Only whoever struck last is told of the kill.
    """
    if isinstance(last.attacker, Player) and last.earned:
        last.attacker.send_event(KillerNotice(f"You have slain {victim.name}!"))
    worth, damage = victim.sheet.ints.get(PropertyInt.XP_OVERRIDE, 0), victim.damage_by
    for guid, part in damage.items():
        if player := world.players.get(guid):
            player.rule(FellowshipRule).share_kill(round(worth * part / sum(damage.values())))
    return killer_of(world, victim, last)


def killer_of(world: World, victim: Combatant, last: Harm) -> Combatant | None:
    """Whoever did the most damage, of those who are still there."""
    attackers = [each for guid in victim.damage_by if isinstance(each := world.objects.get(guid), Combatant)]
    if not (attackers and last.earned):
        return last.attacker
    return max(attackers, key=lambda each: victim.damage_by[each.guid])


def shares_in_kill(player: Player, killer: int) -> bool:
    """Whether the player may loot what the player of that guid has killed."""
    return player.guid == killer or player.rule(FellowshipRule).shares_loot_with(killer)
