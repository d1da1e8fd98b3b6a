"""Items that lie in the world, and the containers among them, which a player can open."""

from typing import ClassVar, Final

from common.handlers import on
from common.messages.containers import CloseContainer, ContainerClosed
from common.position import Position
from practice_realm.server.items.description import item_weenie, state_of
from practice_realm.server.items.item import Item
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.use import UsableObject, UseRule
from practice_realm.server.world.combatant import HEARTBEAT
from practice_realm.server.world.objects import ServerModel, model_of
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

ROTS_AFTER: Final = 300.0  # seconds on the ground


class GroundItem(UsableObject):
    """An item for as long as it lies in the world. Each time that it is dropped it gets a new one."""

    def __init__(
        self, world: World, item: Item, position: Position, model: ServerModel | None = None
    ) -> None:
        model = model or model_of(item.template)
        super().__init__(world, item_weenie(item), model, position, state_of(item.template), item.guid)
        self.item = item
        self.template = item.template
        self.sequences = item.sequences

    def used_by(self, player: Player) -> None:
        """Nothing happens: the client picks things up with another action."""

    def refresh(self) -> None:
        """Brings its description up to date, after its count or its contents have changed."""
        self.weenie = item_weenie(self.item)

    def lift(self) -> list[Player]:
        """Takes it out of the world without a word, and returns those who knew of it."""
        self.item.sequences = self.sequences
        return self.world.withdraw(self)

    def rot_later(self) -> None:
        self.world.scheduler.after(ROTS_AFTER, self.rot)

    def rot(self) -> None:
        if self.present:
            self.world.remove(self)


class GroundContainer(GroundItem):
    """A chest, a corpse or a dropped pack. One player at a time can look into it."""

    takes_items: ClassVar[bool] = True

    def __init__(
        self, world: World, item: Item, position: Position, model: ServerModel | None = None
    ) -> None:
        super().__init__(world, item, position, model)
        assert item.contents
        self.pack = item.contents
        self.viewer: Player | None = None
        self._openings = 0

    def refusal(self, player: Player) -> str | None:
        """Why this player may not open it, if that is so."""
        return None

    def closed(self) -> None:
        """Called when it has been closed."""

    def emptied(self) -> None:
        """Called when its last item has been taken."""

    def swing(self, open: bool) -> float:
        """Moves the lid, if there is one. Returns the seconds until the container counts as closed."""
        return 0.0

    def item_shown(self, guid: int) -> Item | None:
        return self.pack.find(guid)

    def used_by(self, player: Player) -> None:
        last = player.rule(UseRule).opened
        if isinstance(last, GroundContainer) and last is not self and last.viewer is player:
            last.close()
        self.open_or_close(player)

    def open_or_close(self, player: Player) -> None:
        if self.viewer is player:
            self.close()
        elif self.viewer:
            self.say_in_use(player)
        elif refusal := self.refusal(player):
            player.notify(refusal)
        else:
            self.open(player)

    def say_in_use(self, player: Player) -> None:
        player.notify(f"The {self.name} is already in use by someone else!")

    def open(self, player: Player) -> None:
        self.viewer = player
        player.rule(UseRule).opened = self
        self.swing(open=True)
        player.rule(InventoryRule).show_contents(self.pack)
        opening = self._openings = self._openings + 1

        def close_if_left() -> None:
            if not player.present or player.gap_to(self) > self.use_radius:
                self.left_by(player)

        self.world.scheduler.every(HEARTBEAT, close_if_left, as_long_as=lambda: self._still_open(opening))

    def left_by(self, player: Player) -> None:
        self.close()

    def close(self) -> None:
        opening = self._openings
        if self.viewer and (seconds := self.swing(open=False)):
            self.world.scheduler.after(seconds, lambda: self.shut() if self._still_open(opening) else None)
        else:
            self.shut()

    def _still_open(self, opening: int) -> bool:
        return self.viewer is not None and self._openings == opening

    def shut(self) -> None:
        """Ends the viewing at once, whatever the lid is doing."""
        if viewer := self.viewer:
            self.viewer = None
            viewer.send_event(ContainerClosed(self.guid))
            viewer.rule(UseRule).forget_opened(self)
            self.closed()

    def rot(self) -> None:
        """Waits for as long as someone is looking into it."""
        if self.viewer:
            self.world.scheduler.after(HEARTBEAT, self.rot)
        else:
            super().rot()


def on_the_ground(world: World, item: Item, position: Position) -> GroundItem:
    """The object for an item that lies there. It is not yet in the world."""
    return (GroundContainer if item.contents else GroundItem)(world, item, position)


class ContainerRule(Rule):
    @on(CloseContainer)
    def _close(self, action: CloseContainer) -> None:
        container = self.world.objects.get(action.container)
        if isinstance(container, GroundContainer) and container.viewer is self.player:
            container.close()
