"""What the tasks that move items share: the checks before a request, and reading its answer."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Any, Final, TypeVar

from common.messages import chat, items, objects, salvage, vendors, weenie_errors
from common.messages.layout import Action
from common.messages.use import UseDone
from services.sim.character.asking import Reply, ask
from services.sim.character.character import Character
from services.sim.character.feature import REFUSALS, refusal
from services.sim.character.reach import reaching
from services.sim.character.tasks import Task, TaskFailed
from services.sim.world.game_object import GameObject

DESCRIPTION_PATIENCE: Final = 10.0  # seconds

# ACE gives these reasons only in words.
_NO_ROOM: Final = ("too encumbered", "pack space", "container slots", "Unable to put ", "TryAddToInventory")

A = TypeVar("A", bound=Action)


class Unexplained(TaskFailed):
    """The server refused, and gave no reason."""


def has_reason(messages: list[object]) -> bool:
    """Whether the server has refused something among these messages, and said why."""
    return bool(refusal(messages, "").detail)


def carried(character: Character, guid: int) -> GameObject:
    thing = character.known_objects.known.get(guid)
    if thing is None:
        raise TaskFailed("target_gone", f"Item 0x{guid:08X} is gone.")
    if not character.inventory.carries(guid):
        raise TaskFailed("refused", f"The character does not carry {thing.name}.", reason="lacking")
    return thing


def amount_of(thing: GameObject, count: int) -> int:
    """A count of 0 is the whole stack."""
    if count < 0:
        raise TaskFailed("refused", f"A count cannot be {count}.")
    if count > thing.count:
        raise TaskFailed("refused", f"{thing.name}: there are {thing.count}, not {count}.", reason="lacking")
    return count or thing.count


def portions(character: Character, guids: Iterable[int], count: int) -> dict[int, int]:
    """How many to take from each of these carried stacks."""
    stacks = [carried(character, guid) for guid in dict.fromkeys(guids)]
    if not stacks or count < 0:
        raise TaskFailed("refused", "That takes at least one item.")
    if count > (total := sum(stack.count for stack in stacks)):
        raise TaskFailed("refused", f"{stacks[0].name}: there are {total}, not {count}.", reason="lacking")
    shares, left = {}, count or total
    for stack in stacks:
        if left:
            shares[stack.guid] = min(stack.count, left)
            left -= shares[stack.guid]
    return shares


def no_room(detail: str) -> TaskFailed:
    return TaskFailed("refused", detail, reason="no_room")


def pack_for(character: Character, thing: GameObject) -> int:
    if pack := character.inventory.pack_with_room(thing.takes_pack_slot):
        return pack
    raise no_room(f"There is no free {'pack ' * thing.takes_pack_slot}slot for {thing.name}.")


def moving(thing: GameObject, container: int, count: int, slot: int = 0) -> Action:
    """The action that moves a whole stack, or a part of it."""
    if (amount := amount_of(thing, count)) < thing.count:
        return items.SplitToContainer(thing.guid, container, slot, amount)
    return items.MoveItem(thing.guid, container, slot)


def request(
    character: Character,
    prepare: Callable[[], A],
    subject: str,
    toward: GameObject | None = None,
    *,
    waits_for_rise: bool = False,
) -> Task[Reply[A]]:
    """Asks for a change to items, and returns once it has been made and what it brought is described.

    While the character rises from a pick-up, ACE takes one more, but no drop, gift or deal, so each
    of those `waits_for_rise`.
    """
    inventory, controller = character.inventory, character.controller

    def begin() -> A:
        action = prepare()
        inbox.messages.clear()
        inventory.rearranging = isinstance(action, items.MergeStacks | items.SplitToContainer)
        return action

    def ends(reply: Reply[A]) -> bool:
        over = _is_over(reply)
        inventory.rearranging &= not over
        return over

    with character.listening(*REFUSALS) as inbox:
        with reaching(controller) if toward and controller else nullcontext():
            reply = yield from ask(
                character, begin, ends, toward=toward, moves_items=True, even_if_rising=not waits_for_rise
            )
        if _was_refused(reply):
            yield from character.receipt()  # some reasons follow the refusal
            raise _failure(inbox.messages, subject)
    yield from described(character)
    return reply


def split_off(character: Character, stack: GameObject, amount: int) -> Task[int]:
    """Makes a part of a carried stack a stack of its own, and gives its guid."""

    def prepare() -> Action:
        if carried(character, stack.guid).count <= amount:
            raise TaskFailed("refused", f"{stack.name}: the stack has shrunk.", reason="lacking")
        return items.SplitToContainer(stack.guid, pack_for(character, stack), 0, amount)

    part = carried(character, moved((yield from request(character, prepare, stack.name))))
    if part.weenie.weenie_class != stack.weenie.weenie_class:
        raise TaskFailed("refused", f"{stack.name}: the server did not split the stack.")
    return part.guid


def described(character: Character) -> Task[None]:
    if not (
        yield from character.wait_until(lambda: not character.inventory.undescribed, DESCRIPTION_PATIENCE)
    ):
        raise TaskFailed("refused", "The server placed an item, but did not describe it.")


def moved(reply: Reply[Any]) -> int:
    """The guid of the stack in which what was moved now is."""
    if isinstance(reply.action, items.MergeStacks):
        return reply.action.target
    placed = reversed(reply.all(objects.PutInContainer))
    return next(each.item for each in placed if each.container == reply.action.container)


def arrivals(character: Character, reply: Reply[Any]) -> list[GameObject]:
    """What came into the packs."""
    guids = dict.fromkeys(each.item for each in reply.all(objects.PutInContainer))
    known = character.known_objects.known
    return [known[guid] for guid in guids if guid in known and character.inventory.carries(guid)]


def _is_over(reply: Reply[Any]) -> bool:
    match reply.action, reply.last:
        case vendors.BuyItems() | vendors.SellItems(), last:
            return isinstance(last, UseDone)
        case _, items.InventoryRefused():
            return True
        case items.MoveItem(item=asked) | items.GiveItem(item=asked), objects.PutInContainer(item=item):
            return item == asked
        case items.Wield(item=asked), items.Wielded(item=item):
            return item == asked
        case items.DropItem(item=asked), items.ItemDropped(item=item):
            return item == asked
        case items.SplitToContainer(stack=asked, container=container), items.SetStackSize(item=item):
            return item == asked and any(m.container == container for m in reply.all(objects.PutInContainer))
        case (
            items.GiveItem(item=asked) | items.SplitToGround(stack=asked) | items.MergeStacks(target=asked),
            items.SetStackSize(item=item),
        ):
            return item == asked
        case salvage.SalvageItems(items=all_asked), objects.InventoryRemoveObject(guid=item):
            return item in all_asked
        case salvage.SalvageItems(), weenie_errors.WeenieError(error=error):
            return error not in weenie_errors.NO_NEWS and error != weenie_errors.TOO_BUSY
    return False


def _was_refused(reply: Reply[Any]) -> bool:
    if isinstance(reply.last, UseDone):
        return bool(reply.last.error or reply.all(items.InventoryRefused))
    return isinstance(reply.last, items.InventoryRefused | weenie_errors.WeenieError)


def _failure(messages: list[object], subject: str) -> TaskFailed:
    if not has_reason(messages):
        return Unexplained("refused", f"{subject}: The server refused, and gave no reason.")
    failure = refusal(messages, "", f"{subject}: ")
    coded = refusal([each for each in messages if not isinstance(each, chat.TransientText)], "")
    failure.code = coded.code
    notices = [each.text for each in messages if isinstance(each, chat.TransientText)]
    if coded.code == weenie_errors.TOO_ENCUMBERED or any(w in text for w in _NO_ROOM for text in notices):
        failure.reason = "no_room"
    return failure
