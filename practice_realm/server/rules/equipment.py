"""What a player carries and wears, and wielding the practice sword."""

from typing import Final

from msgspec.structs import replace

from common.dat.models import RESTING
from common.handlers import on
from common.messages import effects, items
from common.messages.flags import DescriptionFlag, ItemType, PhysicsState
from common.messages.objects import CreateObject, Model, ObjDescEvent, ParentEvent, Physics, Weenie
from common.messages.stats import PlayerDescription
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.objects import RIGHT_HAND, WEAPON_SLOT
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_ITEM_STATE: Final = PhysicsState.ETHEREAL | PhysicsState.IGNORE_COLLISIONS | PhysicsState.GRAVITY
_WIELD_SOUND: Final = 0x8C
_CLOTHES: Final = (  # a name, the slots that it fills, and its priority
    ("Shirt", 0x1A, 0x68),
    ("Trousers", 0xC4, 0x16),
    ("Shoes", 0x100, 0x10000),
)


class EquipmentRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.possessions = self._starting_kit()

    def listed_in(self, description: PlayerDescription) -> PlayerDescription:
        """The character's description, with its lists of carried and worn items filled in."""
        carried = tuple((owned.guid, 0) for owned in self.possessions if owned.weenie.container)
        worn = tuple(
            (owned.guid, owned.weenie.wielded_location, owned.weenie.priority or 0)
            for owned in self.possessions
            if owned.weenie.wielded_location
        )
        return replace(description, inventory=carried, equipped=worn)

    @on(items.Wield)
    def _wield(self, action: items.Wield) -> None:
        player = self.player
        weapon = next((owned for owned in self.possessions if owned.guid == action.item), None)
        if player.held or weapon is None or weapon.weenie.valid_locations != WEAPON_SLOT:
            return
        player.character.armed = True
        held = player.hold(weapon)
        player.send_event(items.Wielded(held.guid, WEAPON_SLOT))
        for other in self.world.observers_of(player):
            if other is not player:
                other.connection.send(held)
        instance = player.sequences.instance
        player.broadcast(ParentEvent(player.guid, held.guid, RIGHT_HAND, RIGHT_HAND, instance, 1))
        player.broadcast(ObjDescEvent(player.guid, Model(), instance, player.next_sequence("visual")))
        player.broadcast(effects.Sound(player.guid, _WIELD_SOUND))

    def _starting_kit(self) -> list[CreateObject]:
        """A sword, a bag and clothes, which keep their guids from one login to the next."""
        player, setup, guids = self.player, self.world.spawn_plan.item, self.player.character.possessions
        guids += [self.world.new_guid() for _ in range(len(_CLOTHES) + 2 - len(guids))]
        weapon = sword(guids[-2], setup, player.guid)
        bag = Weenie("Bag of Stones", 900021, item_type=ItemType.MISC, container=player.guid)
        kit = [player.hold(weapon) if player.character.armed else weapon, _item(guids[-1], setup, bag)]
        for guid, (name, slots, priority) in zip(guids, _CLOTHES, strict=False):
            worn = Weenie(name, 900010, item_type=ItemType.CLOTHING, wielder=player.guid)
            worn = replace(worn, valid_locations=slots, wielded_location=slots, priority=priority)
            kit.append(_item(guid, setup, worn))
        return kit


def sword(guid: int, setup: int, owner: int) -> CreateObject:
    weenie = Weenie("Practice Sword", 900020, item_type=ItemType.MELEE_WEAPON, combat_use=1, burden=200)
    return _item(guid, setup, replace(weenie, container=owner, valid_locations=WEAPON_SLOT))


def _item(guid: int, setup: int, weenie: Weenie) -> CreateObject:
    """Something that is carried or worn, and so has no position of its own."""
    physics = Physics(_ITEM_STATE, placement=RESTING, setup=setup or None)
    return CreateObject(guid, Model(), physics, replace(weenie, description_flags=DescriptionFlag.ATTACKABLE))
