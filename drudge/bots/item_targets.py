"""From what a script names to the items that it means."""

from typing import NoReturn

from common.text import printable
from drudge.bots import arguments, targets
from drudge.bots.errors import LackingError, TargetGoneError
from drudge.bots.session import CharacterSession
from drudge.bots.targets import Purpose, Target
from drudge.bots.timeouts import pause_before_failing
from drudge.bots.world import WorldObject

_TAKING = Purpose(targets.is_portable, strictly=True)
_LOOKING = Purpose(lambda thing: True)


class _NotCarriedError(LackingError, TargetGoneError):
    """The character lacks it, and it is a target that is not there. So it is caught as either."""


def named(session: CharacterSession, name: str) -> list[WorldObject]:
    """The carried stacks with just this name, or this plural."""
    wanted = arguments.text("name", name).strip().casefold()
    return [
        thing
        for thing in targets.carried(session)
        if wanted in (thing.name.casefold(), (thing._weenie.plural_name or thing.name).casefold())
    ]


async def to_part_with(session: CharacterSession, item: Target, count: int) -> tuple[int, ...]:
    """The stacks from which to take a count; with none, one stack.

    Only the whole name will do. Otherwise a script that has run out of apples would sell its apple pie.
    """
    if not isinstance(item, str):
        return (await targets.guid_of(session, item, _LOOKING),)
    await _arrival(session)
    if not (stacks := named(session, item)):
        await _fail(session, item)
    return tuple(stack.guid for stack in (stacks if count else stacks[:1]))


async def one_each(session: CharacterSession, items: list[Target]) -> tuple[int, ...]:
    """A stack to part with for each. A name that is given twice means two of them."""
    guids = [(await to_part_with(session, item, 0))[0] for item in items if not isinstance(item, str)]
    for name in (item for item in items if isinstance(item, str)):
        stacks = await to_part_with(session, name, len(items))
        if not (others := [guid for guid in stacks if guid not in guids]):
            await _pause(session)
            raise LackingError(printable(f"The character carries only {len(stacks)} of {repr(name)[:80]}."))
        guids.append(others[0])
    return tuple(guids)


async def receiver(session: CharacterSession, to: Target) -> int:
    """A player needs its whole name, or what is meant for an absent Bob would go to Bobby."""
    guid = await targets.guid_of(session, to, targets.FOLLOWING)
    for thing in targets.objects_of(session, [guid]):
        if isinstance(to, str) and thing.kind == "player" and not targets.has_name(thing, to):
            await _pause(session)
            hint = f"Give a player's whole name, such as {thing.name!r}."
            raise TargetGoneError(printable(f"There is no {repr(to)[:80]} in view. {hint}"))
    return guid


async def to_open(session: CharacterSession, target: Target, purpose: Purpose = targets.OPENING) -> int:
    """A pack that is carried or in the open chest, or else something around the character."""
    if isinstance(target, str) and arguments.text("target", target).strip():
        await _arrival(session)
        at_hand = [*targets.carried(session), *targets.on_view(session)]
        found = targets.matching(filter(purpose.suits, [*at_hand, *targets.surrounding(session)]), target)
        if found and found[0] in at_hand:
            return found[0].guid
    return await targets.guid_of(session, target, purpose)


async def carried(session: CharacterSession, item: Target) -> list[WorldObject]:
    """The carried things that it may mean, for an action that loses nothing."""
    if not (found := await _among_carried(session, item)):
        await _fail(session, item)
    return found


async def to_take(session: CharacterSession, item: Target) -> list[WorldObject]:
    """What it may mean in the open container, and then on the ground, nearest first. All have one name."""
    if isinstance(item, str) and arguments.text("item", item).strip():

        def look() -> list[WorldObject]:
            around = sorted(targets.surrounding(session), key=lambda thing: thing.distance)
            return targets.matching(filter(targets.is_portable, [*targets.on_view(session), *around]), item)

        await session.surroundings_described(look)
        if found := look():
            return [thing for thing in found if thing.name == found[0].name]
    return [await _object(session, item, _TAKING)]


async def anywhere(session: CharacterSession, target: Target) -> list[WorldObject]:
    """What it may mean among carried things, or else in the open container or around the character."""
    await _arrival(session)
    if isinstance(target, str) and arguments.text("target", target).strip():
        me = targets.objects_of(session, [session.info.guid])
        around = sorted(targets.surrounding(session), key=lambda thing: thing.distance)
        if found := targets.matching(
            [*targets.carried(session), *targets.on_view(session), *around, *me], target
        ):
            return found
    return [await _object(session, target, _LOOKING)]


async def _object(session: CharacterSession, target: Target, purpose: Purpose) -> WorldObject:
    guid = await targets.guid_of(session, target, purpose)
    if found := targets.objects_of(session, [guid]):
        return found[0]
    await _pause(session)
    raise TargetGoneError(
        printable(f"{target.name if isinstance(target, WorldObject) else hex(guid)} is gone.")
    )


async def _among_carried(session: CharacterSession, item: Target) -> list[WorldObject]:
    await _arrival(session)
    if isinstance(item, str):
        return named(session, item) or (
            targets.matching(targets.carried(session), item) if item.strip() else []
        )
    guid = await targets.guid_of(session, item, _LOOKING)
    return [thing for thing in targets.carried(session) if thing.guid == guid]


async def _arrival(session: CharacterSession) -> None:
    await session.surroundings_described(lambda: True)


async def _pause(session: CharacterSession) -> None:
    await pause_before_failing()
    if session.info.state not in ("in_world", "portal_space"):
        raise session.absence()


async def _fail(session: CharacterSession, item: Target) -> NoReturn:
    await _pause(session)
    similar = (
        targets.matching(targets.carried(session), item) if isinstance(item, str) and item.strip() else []
    )
    hint = f" Give the whole name, such as {similar[0].name!r}." if similar else ""
    raise _NotCarriedError(printable(f"The character carries no {repr(item)[:80]}.{hint}"))
