"""Opening and closing chests, corpses and shops."""

from typing import Final

from common.bus import topics
from common.messages import containers, effects
from common.messages.vendors import VendorInfo
from services.sim.character.asking import ready
from services.sim.character.character import Character
from services.sim.character.feature import REFUSALS, Feature, Lane, refusal, task
from services.sim.character.reach import gap
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.item_requests import described, has_reason
from services.sim.features.use import approach, use
from services.sim.motion.controller import Controller
from services.sim.world.game_object import GameObject

_LOCKED_SOUND: Final = 0x94

# Seconds
_CLOSING_PATIENCE: Final = 10.0
_LID_SECONDS: Final = 2.0
_VENDOR_PATIENCE: Final = 5.0  # it turns to the customer first


class ContainersFeature(Feature):
    @task(topics.Open, Lane.MOVEMENT)
    def _open(self, command: topics.Open) -> Task[None]:
        character = self.character
        yield from ready(character, even_if_rising=True)
        thing = character.object_in_view(command.target)
        if thing.role == "vendor":
            yield from open_shop(character, self.controller, thing)
        elif not thing.role:
            raise TaskFailed("refused", f"{thing.name} cannot be opened.")
        elif thing.guid not in character.inventory:  # what is in such a pack is known already
            yield from _open_container(character, self.controller, thing)

    @task(topics.Close)
    def _close(self, command: topics.Close) -> Task[None]:
        character = self.character
        yield from character.requests.turn()  # it may be about to open
        if character.states.get(topics.ShopView).vendor == command.target:
            character.states.set(topics.ShopView(character.account))
        elif character.inventory.opened == command.target:
            yield from _close_container(character)


def open_shop(character: Character, controller: Controller, vendor: GameObject) -> Task[None]:
    if vendor.role != "vendor":
        raise TaskFailed("refused", f"{vendor.name} is no vendor.")
    if character.states.get(topics.ShopView).vendor == vendor.guid:
        return
    yield from character.requests.turn()
    yield from _close_container(character)
    yield from approach(character, controller, vendor)

    def is_open() -> bool:
        return character.states.get(topics.ShopView).vendor == vendor.guid

    with character.listening(VendorInfo, *REFUSALS) as inbox:
        yield from use(character, controller, vendor)
        if not (yield from character.wait_until(is_open, _VENDOR_PATIENCE, inbox)):
            yield from character.receipt()  # in case of a stall
        if not is_open():
            raise refusal(inbox.messages, "The shop is not open for business.", f"{vendor.name}: ")


def _open_container(character: Character, controller: Controller, thing: GameObject) -> Task[None]:
    """Using it would close it if it is open. ACE also closes one that is found out of reach."""
    inventory = character.inventory
    if inventory.opened == thing.guid and gap(controller.actor, thing) <= thing.use_radius:
        return
    yield from _close_container(character)
    yield from approach(character, controller, thing)
    for _ in range(2):
        with character.listening(containers.ContainerClosed) as closings:
            heard = yield from use(character, controller, character.object_in_view(thing.guid))
            if inventory.opened == thing.guid:
                yield from described(character)
                return
            with character.listening(effects.Sound) as sounds:
                yield from character.receipt()
            for sound in (*heard, *sounds.messages):
                if isinstance(sound, effects.Sound) and (sound.guid, sound.sound) == (
                    thing.guid,
                    _LOCKED_SOUND,
                ):
                    raise TaskFailed("refused", f"{thing.name} is locked.")
            # With no reason given, it may have been open still from an earlier visit, and is closing now.
            if has_reason(heard) or not (
                yield from character.wait_until(lambda: closings.messages, _LID_SECONDS)
            ):
                break
    raise refusal(heard, "It did not open.", f"{thing.name}: ")


def _close_container(character: Character) -> Task[None]:
    """Call it when no request is out."""
    if guid := character.inventory.opened:
        closed = containers.ContainerClosed(guid)
        character.send(containers.CloseContainer(guid))
        character.requests.expect(lambda message: message == closed, _CLOSING_PATIENCE)
        yield from character.requests.turn()
        if character.inventory.opened == guid:
            raise TaskFailed("refused", "The server did not close the container.")
