"""Ties to life stones and portals, the recalls that use them, and summoned portals."""

from typing import Final

from common.messages import weenie_errors as errors
from common.messages.effects import Effect
from common.messages.flags import ItemType
from practice_realm.content.spells import Place, Recall, SummonPortal, Tie
from practice_realm.server.rules.magic.targets import tell
from practice_realm.server.rules.movement import MovementRule
from practice_realm.server.rules.portals import TELEPORTED_TOO_RECENTLY, PortalObject, PortalRule
from practice_realm.server.world.objects import ServerObject
from practice_realm.server.world.player import Player
from practice_realm.server.world.standing_places import place_ahead
from practice_realm.server.world.world import World

_FADING: Final = 2.0  # seconds from the release to the teleport
_FADE_EFFECT: Final = 0x74
_SUMMONED_AHEAD: Final = 3.0  # metres


def tie(player: Player, effect: Tie, target: ServerObject) -> None:
    if effect.place is Place.TIED_LIFE_STONE and target.weenie.item_type & ItemType.LIFE_STONE:
        player.character.ties[effect.place] = target.position
        tell(player, "You have successfully linked with the life stone.")
    elif effect.place is not Place.TIED_LIFE_STONE and isinstance(target, PortalObject):
        player.character.ties[effect.place] = target.destination
        tell(player, "You have successfully linked with the portal.")
    else:
        tell(player, "You cannot link that.")


def recall(world: World, player: Player, effect: Recall) -> None:
    character = player.character
    places = {
        Place.LIFE_STONE: character.lifestone,
        Place.LAST_PORTAL: character.last_portal,
        **character.ties,
    }
    destination = places.get(effect.place)
    if destination is None:
        to_a_stone = effect.place is Place.TIED_LIFE_STONE
        error = errors.NO_LIFESTONE_TIE if to_a_stone else errors.NO_PORTAL_TIE_TO_RECALL
        player.send_event(errors.WeenieError(error))
        return
    if effect.place not in (Place.LIFE_STONE, Place.TIED_LIFE_STONE) and not player.rule(PortalRule).rested:
        player.send_event(errors.WeenieError(TELEPORTED_TOO_RECENTLY))
        return

    def go() -> None:
        if not (player.leaving or player.dead):
            player.rule(MovementRule).teleport(destination)

    world.scheduler.after(0.0, lambda: player.broadcast(Effect(player.guid, _FADE_EFFECT)))
    world.scheduler.after(_FADING, go)


def summon(world: World, player: Player, effect: SummonPortal, seconds: float) -> None:
    destination = player.character.ties.get(effect.place)
    if destination is None:
        player.send_event(errors.WeenieError(errors.NO_PORTAL_TIE_TO_SUMMON))
        return
    place = place_ahead(world.static_world, player.position, _SUMMONED_AHEAD)
    portal = world.spawn(PortalObject(world, "Gateway", world.spawn_plan.portal, place, destination))
    world.scheduler.after(seconds, lambda: world.remove(portal) if portal.present else None)
