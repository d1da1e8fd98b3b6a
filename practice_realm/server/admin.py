"""The realm with an admin's powers over it, for tests and benchmarks. The running server has none of them."""

from msgspec.structs import replace

from common.messages import stats
from common.messages.flags import DescriptionFlag, SkillId
from common.position import Position
from practice_realm.content.weenies import WeenieTemplate
from practice_realm.server.items.item import Item
from practice_realm.server.realm import Realm
from practice_realm.server.rules import factory
from practice_realm.server.rules.doors import DoorObject
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.rules.magic.enchantments import EnchantmentRule
from practice_realm.server.rules.movement import MovementRule
from practice_realm.server.rules.portals import PortalObject
from practice_realm.server.rules.townsfolk import Townsperson, greeter
from practice_realm.server.world.objects import ServerObject
from practice_realm.server.world.player import Player
from practice_realm.server.world.spawn_plan import GREETINGS


class AdminRealm(Realm):
    """A method that takes a player's name raises LookupError if that player is not in the world."""

    def player(self, name: str) -> Player:
        player = self.world.player_named(name)
        if player is None:
            raise LookupError(f"{name} is not in the world")
        return player

    def objects_named(self, name: str) -> list[ServerObject]:
        return [each for each in self.world.objects.values() if each.name == name]

    def teleport(self, name: str, destination: Position) -> None:
        self.player(name).rule(MovementRule).teleport(destination)

    def force_position(self, name: str, position: Position) -> None:
        self.player(name).rule(MovementRule).force_position(position)

    def buff(self, name: str, points: float, seconds: float = 1800.0, skill: int = SkillId.RUN) -> None:
        self.player(name).rule(EnchantmentRule).buff(skill, points, seconds)

    def exhaust(self, name: str) -> None:
        self.player(name).set_vital(stats.STAMINA, 0)

    def make_player_killer(self, name: str) -> None:
        """Only players who come into view afterwards are told of the change."""
        player = self.player(name)
        flags = player.weenie.description_flags | DescriptionFlag.PLAYER_KILLER
        player.weenie = replace(player.weenie, description_flags=flags)

    def spawn(self, weenie: str | int, position: Position, count: int = 1) -> ServerObject:
        """Puts an object of the world's content there, by its class id or class name."""
        return self.world.spawn(factory.make(self.world, self._template(weenie), position, count))

    def give(self, name: str, weenie: str | int, count: int = 1) -> Item:
        """Makes one item or stack in a player's packs."""
        item = self.world.new_item(self._template(weenie).weenie_class, count)
        if not self.player(name).rule(InventoryRule).receive(item):
            raise ValueError(f"{name} has no room for the {item.name}")
        return item

    def spawn_door(self, position: Position) -> DoorObject:
        return self.world.spawn(DoorObject(self.world, self.spawn_plan.door, position))

    def spawn_portal(self, name: str, position: Position, destination: Position) -> PortalObject:
        return self.world.spawn(PortalObject(self.world, name, self.spawn_plan.portal, position, destination))

    def spawn_townsperson(
        self, name: str, position: Position, lines: tuple[str, ...] = GREETINGS
    ) -> Townsperson:
        plan = self.spawn_plan
        model = plan.greeter if plan.greeters else plan.human
        return self.world.spawn(Townsperson(self.world, greeter(name, model, lines), position))

    def delete(self, guid: int) -> None:
        self.world.remove(self.world.objects[guid])

    def restart(self) -> None:
        """Drops every session silently, as a crash would. Characters keep their places and items."""
        for player in self.world.players.values():
            player.character.position = player.position
        self.accounts.forget_world()
        guids = self.world.guids
        self._start(self._scheduler.now)
        self.world.guids = guids  # the characters' items keep theirs

    def _template(self, weenie: str | int) -> WeenieTemplate:
        template = self.world.content.weenie_called(str(weenie))
        if template is None:
            raise LookupError(f"the world's content has no {weenie}")
        return template
