"""Wielding and unwielding. ACE swaps nothing, and loses what is unwielded with no room for it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Final, TypeVar

from common.bus import topics
from common.messages import items, weenie_errors
from common.messages.flags import CombatUse, EquipLocation, ItemType
from common.messages.layout import Action
from common.messages.options import CharacterOption
from services.sim.character.asking import ready
from services.sim.character.character import Character
from services.sim.character.feature import Feature, task
from services.sim.character.inventory import Inventory
from services.sim.character.reach import gap
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.item_requests import carried, no_room, pack_for, request
from services.sim.features.options import option_is_on, send_option
from services.sim.world.game_object import GameObject

_OFF_HAND: Final = EquipLocation.SHIELD
MAIN_HAND: Final = (
    EquipLocation.MELEE_WEAPON
    | EquipLocation.MISSILE_WEAPON
    | EquipLocation.CASTER
    | EquipLocation.TWO_HANDED
)
_ANYWHERE: Final = 0xFFFFFFFF
_BODY: Final = EquipLocation.NECK - 1  # all that clothing and armour cover

_FEW_SLOTS: Final = 3
_GIVING_DISTANCE: Final = 20.0  # metres from which a player could get here in time
_GIFT_SECONDS: Final = 0.6  # ACE hands over what was wielded half a second after it has allowed the gift

T = TypeVar("T")


class WieldingFeature(Feature):
    @task(topics.WieldItem, ends_at_death=True)
    def _wield(self, command: topics.WieldItem) -> Task[None]:
        character = self.character
        if carried(character, command.item).weenie.item_type & ItemType.CASTER:
            character.combat.chosen_caster = command.item
        yield from wield(character, command.item, command.off_hand)

    @task(topics.UnwieldItem, ends_at_death=True)
    def _unwield(self, command: topics.UnwieldItem) -> Task[None]:
        yield from unwield(self.character, command.item)


class _Done(Exception):
    """When its turn came, a request was no longer needed."""


def wield(character: Character, guid: int, off_hand: bool = False) -> Task[None]:
    """Puts away what is in the way. If the item is then refused, that is wielded again."""
    inventory = character.inventory
    put_away: dict[int, int] = {}

    def next_step() -> Action:
        thing = carried(character, guid)
        location = _location_for(inventory, thing, off_hand)
        if inventory.wielded.get(guid) == location:
            raise _Done
        obstacles = [each for each in _in_the_way(inventory, thing, location) if each is not thing]
        if guid in inventory.wielded:  # it changes hands
            obstacles.append(thing)
        if len(obstacles) > inventory.free_slots:
            names = " and ".join(each.name for each in obstacles)
            raise no_room(f"There is no room to put away {names}, to wield {thing.name}.")
        if not obstacles:
            return items.Wield(guid, location)
        put_away[obstacles[0].guid] = inventory.wielded[obstacles[0].guid]
        return items.MoveItem(obstacles[0].guid, pack_for(character, obstacles[0]))

    name = _name(character, guid)
    try:
        while not isinstance((yield from _take_step(character, next_step, name)), items.Wield):
            pass
    except _Done:
        pass
    except TaskFailed as failure:
        if failure.kind == "refused":
            yield from _wield_again(character, put_away)
        raise


def unwield(character: Character, guid: int) -> Task[None]:
    def put_away() -> Action:
        thing = carried(character, guid)
        if guid not in character.inventory.wielded:
            raise _Done
        return items.MoveItem(guid, pack_for(character, thing))

    with suppress(_Done):
        yield from _take_step(character, put_away, _name(character, guid))


def declining_gifts(character: Character, unwielding: Task[T]) -> Task[T]:
    """A gift that took the last slot while a request was on its way would have the unwielded item lost."""
    tight = 0 < character.inventory.free_slots <= _FEW_SLOTS
    if not (tight and option_is_on(character, CharacterOption.ACCEPT_GIFTS) and _has_company(character)):
        return (yield from unwielding)
    send_option(character, CharacterOption.ACCEPT_GIFTS, False)
    try:
        yield from character.receipt()
        yield from character.sleep(_GIFT_SECONDS)
        yield from character.receipt()
        return (yield from unwielding)
    finally:
        send_option(character, CharacterOption.ACCEPT_GIFTS, True)


def _has_company(character: Character) -> bool:
    me, known = character.player, character.known_objects.known
    others = (thing for thing in known.values() if thing.kind == "player" and thing is not me and thing.actor)
    return any(me and me.actor and gap(me.actor, other) < _GIVING_DISTANCE for other in others)


def _take_step(character: Character, prepare: Callable[[], Action], name: str) -> Task[Action]:
    """If a pack has filled up meanwhile, ACE reports a failure, but puts the item into another if it can."""
    sent: list[Action] = []

    def noted() -> Action:
        sent[:] = [prepare()]
        return sent[0]

    yield from ready(character, even_if_rising=True)
    step = request(character, noted, name)
    try:
        yield from declining_gifts(character, step) if isinstance(prepare(), items.MoveItem) else step
    except TaskFailed as failure:
        inventory = character.inventory
        moved = sent[0].item if sent and isinstance(sent[0], items.MoveItem) else 0
        if failure.reason != "no_room" or not inventory.is_within(moved, inventory.owner):
            raise
    return sent[0]


def _name(character: Character, guid: int) -> str:
    thing = character.known_objects.known.get(guid)
    return thing.name if thing else "That item"


def _wield_again(character: Character, locations: dict[int, int]) -> Task[None]:
    inventory = character.inventory

    def again() -> Action:
        if guid in inventory.wielded or _in_the_way(inventory, carried(character, guid), locations[guid]):
            raise _Done
        return items.Wield(guid, locations[guid])

    for guid in locations:
        with suppress(_Done, TaskFailed):
            yield from request(character, again, _name(character, guid))


def _location_for(inventory: Inventory, thing: GameObject, off_hand: bool) -> int:
    valid = thing.weenie.valid_locations or 0
    if not valid:
        raise TaskFailed("refused", f"{thing.name} cannot be wielded.", weenie_errors.NOT_WIELDABLE)
    if off_hand:
        if valid not in (EquipLocation.MELEE_WEAPON, _OFF_HAND) or _needs_both_hands(thing):
            raise TaskFailed("refused", f"{thing.name} cannot be wielded in the off hand.")
        return _OFF_HAND.value
    if (present := inventory.wielded.get(thing.guid, 0)) & valid:
        return present
    if valid & _BODY:
        return valid
    choices = [1 << bit for bit in range(32) if valid >> bit & 1]  # as of the two fingers
    return next((choice for choice in choices if not inventory.wielded_at(choice)), choices[0])


def _in_the_way(inventory: Inventory, thing: GameObject, location: int) -> list[GameObject]:
    worn = ((other, inventory.wielded[other.guid]) for other in inventory.wielded_at(_ANYWHERE))
    return [
        other
        for other, there in worn
        if _clash(thing, location, other, there) or _clash(other, there, thing, location)
    ]


def _clash(one: GameObject, here: int, other: GameObject, there: int) -> bool:
    if one.weenie.priority and other.weenie.priority:  # a shirt and trousers share a location, but no layer
        return bool(one.weenie.priority & other.weenie.priority)
    if here & there or (here & MAIN_HAND and there & MAIN_HAND):
        return True
    if here & MAIN_HAND and there & _OFF_HAND:
        thrown, second_weapon = (
            here & EquipLocation.MISSILE_WEAPON,
            other.weenie.item_type & ItemType.MELEE_WEAPON,
        )
        return _needs_both_hands(one) or bool(thrown and second_weapon)
    if here & MAIN_HAND and there & EquipLocation.AMMUNITION:
        return bool(one.weenie.ammo_type) and one.weenie.ammo_type != other.weenie.ammo_type
    return False


def _needs_both_hands(thing: GameObject) -> bool:
    weenie = thing.weenie
    held = (weenie.valid_locations or 0) & (EquipLocation.CASTER | EquipLocation.TWO_HANDED)
    return bool(held or weenie.ammo_type) or weenie.combat_use == CombatUse.TWO_HANDED
