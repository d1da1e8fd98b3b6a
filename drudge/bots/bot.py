"""The object that a script is handed."""

import asyncio
import math
import os
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, Final

from common.bus import topics
from common.errors import DrudgeError
from common.places import parse_place
from common.position import Position
from common.text import printable
from drudge.bots.errors import DisconnectedError, TargetGoneError
from drudge.bots.events import E, Event, Events
from drudge.bots.route_runner import run_route
from drudge.bots.screenshot import take_screenshot
from drudge.bots.seat import Seat, deadline, pause_before_failing
from drudge.bots.world import Place, WorldObject, place_of, position_of

Target = (
    WorldObject | str | int | None
)  # an object, its name or its guid; None is what `nearest` failed to find

_PATIENCE: Final = 30.0  # the default timeout of whatever should be over in a moment


class Bot:
    """One character. It does one thing at a time: a new movement overrides the one under way.

    Every action takes a `timeout` in seconds, stops the character if it is cancelled, and raises an
    `ActionError` that says why it failed.
    """

    def __init__(self, seat: Seat) -> None:
        self._seat, self._mirror, self._account = seat, seat.mirror, seat.account
        self._last_place = place_of(self._mirror.position_of(self.guid) or Position(0, 0.0, 0.0, 0.0))

    def __repr__(self) -> str:
        return f"<Bot {self.name!r}>"

    # Seeing

    @property
    def name(self) -> str:
        return self._seat.info.name

    @property
    def account(self) -> str:
        return self._account

    @property
    def guid(self) -> int:
        return self._seat.info.guid

    @property
    def in_world(self) -> bool:
        return self._seat.info.state == "in_world"

    @property
    def position(self) -> Place:
        """Where the character is, or was when last asked if it is out of the world."""
        if position := self._mirror.position_of(self.guid):
            self._last_place = place_of(position)
        return self._last_place

    @property
    def health(self) -> topics.Vital:
        return self._seat.info.health

    @property
    def stamina(self) -> topics.Vital:
        return self._seat.info.stamina

    @property
    def mana(self) -> topics.Vital:
        return self._seat.info.mana

    @property
    def run_rate(self) -> float:
        return self._seat.info.run_rate

    @property
    def objects(self) -> list[WorldObject]:
        """What stands in the world around the character, nearest first."""
        return self.find()

    @property
    def inventory(self) -> list[WorldObject]:
        """What the character wields and carries, in its side packs too."""
        known = self._mirror.objects[self._account].values()
        mine = {self.guid} | {info.guid for info in known if info.container == self.guid}
        return [self._view(info) for info in known if (info.parent or info.container or -1) in mine]

    def find(
        self,
        name: str = "",
        *,
        kind: topics.ObjectKind | None = None,
        within: float = math.inf,
        where: Callable[[WorldObject], object] | None = None,
    ) -> list[WorldObject]:
        """The objects that pass every filter, nearest first.

        A name matches in any letter case. If no object has just that name, any name that contains it does.
        """
        wanted = name.strip().casefold()
        found = [
            self._view(info)
            for info in self._mirror.objects[self._account].values()
            if wanted in info.name.casefold() and kind in (None, info.kind)
            if not (info.guid == self.guid or info.hidden or info.parent or info.container)
        ]
        found = [thing for thing in found if thing.distance <= within and (where is None or where(thing))]
        exact = [thing for thing in found if thing.name.casefold().lstrip("+") == wanted] if wanted else []
        return sorted(exact or found, key=lambda thing: thing.distance)

    def nearest(
        self,
        name: str = "",
        *,
        kind: topics.ObjectKind | None = None,
        within: float = math.inf,
        where: Callable[[WorldObject], object] | None = None,
    ) -> WorldObject | None:
        return next(iter(self.find(name, kind=kind, within=within, where=where)), None)

    # Waiting

    def events(self, *kinds: type[E]) -> Events[E]:
        """The events of these kinds from now on, for `async for`. With none named, all but raw messages."""
        return self._seat.listen(kinds or (Event,))  # type: ignore[arg-type]

    def wait_for(
        self, kind: type[E], where: Callable[[E], object] | None = None, *, timeout: float | None = None
    ) -> Coroutine[Any, Any, E]:
        """The next such event. Listening begins with the call, so one can act first and await it later."""
        listener = self.events(kind)

        async def first() -> E:
            async with deadline(timeout, f"waiting for {kind.__name__}"):
                async for event in listener:
                    if where is None or where(event):
                        return event
            raise asyncio.CancelledError  # the script has let go of the character

        return first()

    async def wait_for_object(
        self, name: str = "", *, kind: topics.ObjectKind | None = None, timeout: float | None = _PATIENCE
    ) -> WorldObject:
        """`nearest`, once there is one. The server takes a second to describe a new place."""
        async with deadline(timeout, f"waiting for {name or kind or 'an object'} to come into view"):
            while (found := self.nearest(name, kind=kind)) is None:
                await asyncio.sleep(0.05)
                await self._seat.in_world()
        return found

    async def wait_in_world(self, *, timeout: float | None = None) -> None:
        """Returns once the character is playable, as after a lost connection or a teleport."""
        async with deadline(timeout, "waiting to be in the world"):
            await self._seat.in_world()

    # Doing

    async def move(
        self,
        seconds: float,
        forward: int = 0,
        sidestep: int = 0,
        turn: int = 0,
        run: bool = False,
        *,
        timeout: float | None = None,
    ) -> None:
        """Hold the movement keys for so long, then come to rest. Each axis is -1, 0 or 1, right positive."""
        seconds = _amount("seconds", seconds)
        axes = _axis("forward", forward), _axis("sidestep", sidestep), _axis("turn", turn)
        await self._do(topics.Move(seconds, *axes, bool(run), account=self._account), "moving", timeout)

    async def goto(
        self, place: Place | Target, *, within: float = 1.0, run: bool = True, timeout: float | None = None
    ) -> None:
        """Find a way there and walk it, opening doors. Text is a `/loc` string, map coordinates or a name."""
        goal = await self._goal(place)
        command = topics.GoTo(**goal, within=_amount("within", within), run=bool(run), account=self._account)
        await self._do(command, f"going to {place}", timeout)

    async def follow(self, target: Target, *, within: float = 2.0, timeout: float | None = None) -> None:
        """Keep close to it until cancelled, or until it is gone or the timeout passes, which raise."""
        command = topics.Follow(await self._guid(target), _amount("within", within), account=self._account)
        await self._do(command, f"following {target}", timeout)

    async def face(
        self, target: float | Place | WorldObject | str | None, *, timeout: float | None = _PATIENCE
    ) -> None:
        """Turn to a heading in degrees, or towards a place or an object."""
        if isinstance(target, int | float) and target not in self._mirror.objects[self._account]:
            command = topics.Face(heading=_amount("heading", target % 360), account=self._account)
        elif "target" in (goal := await self._goal(int(target) if isinstance(target, float) else target)):
            command = topics.Face(target=goal["target"], account=self._account)
        else:
            command = topics.Face(self.position.bearing_to(place_of(goal["position"])), account=self._account)
        await self._do(command, "turning", timeout)

    async def jump(
        self,
        power: float = 1.0,
        *,
        forward: int = 0,
        sidestep: int = 0,
        run: bool = False,
        timeout: float | None = _PATIENCE,
    ) -> None:
        """Jump with a power from 0 to 1, in the direction of the axes. Returns on landing."""
        axes = _axis("forward", forward), _axis("sidestep", sidestep)
        command = topics.Jump(_amount("power", power, most=1), *axes, bool(run), account=self._account)
        await self._do(command, "jumping", timeout)

    async def use(self, target: Target, *, timeout: float | None = None) -> None:
        """Walk up to it and use it, once. A portal returns on the other side."""
        await self._do(
            topics.Use(await self._guid(target), account=self._account), f"using {target}", timeout
        )

    async def say(self, text: str, *, timeout: float | None = _PATIENCE) -> None:
        """Speak aloud. Text that begins with @ is a server command."""
        await self._do(topics.Say(str(text), account=self._account), "speaking", timeout)

    async def tell(self, name: str | WorldObject, text: str, *, timeout: float | None = _PATIENCE) -> None:
        if not (to := name.name if isinstance(name, WorldObject) else name):
            raise TargetGoneError("A tell needs the name of whom it is for.")
        await self._do(topics.Say(str(text), to, account=self._account), "telling", timeout)

    async def emote(self, name: str, *, timeout: float | None = _PATIENCE) -> None:
        """Play an emote or take a pose, such as 'wave'. Returns when it has played."""
        await self._do(topics.Emote(str(name), account=self._account), f"playing {name}", timeout)

    async def stop(self, *, timeout: float | None = _PATIENCE) -> None:
        """End the movement under way, whose own call raises OverriddenError, and come to rest."""
        await self._do(topics.Cancel(account=self._account), "stopping", timeout)

    async def send_action(self, action: int, body: bytes = b"", *, timeout: float | None = _PATIENCE) -> None:
        """Send any game action. `body` is what follows its type on the wire."""
        number = int(_amount("action", action, most=0xFFFFFFFF))
        await self._do(topics.SendAction(number, bytes(body), account=self._account), "sending", timeout)

    async def run_route(
        self,
        file: str | os.PathLike[str],
        *,
        allow_chat: bool = False,
        laps: int | None = None,
        timeout: float | None = None,
    ) -> None:
        """Walk a VirindiTank route. Circular and linear ones go on for ever, or for so many `laps`."""
        async with deadline(timeout, f"walking {file}"):
            await run_route(self, Path(file), allow_chat, laps)

    async def screenshot(self, file: str | os.PathLike[str], *, timeout: float | None = 120.0) -> None:
        """Save what the chase camera sees as a PNG."""
        async with deadline(timeout, "taking a screenshot"):
            await take_screenshot(self._seat.instance, self._account, Path(file))

    def _view(self, info: topics.ObjectInfo) -> WorldObject:
        return WorldObject(self._mirror, self._account, info)

    async def _do(self, command: topics.Command, doing: str, timeout: float | None) -> None:
        async with deadline(timeout, doing):
            await self._seat.perform(command)

    async def _goal(self, place: Place | Target) -> dict[str, Any]:
        if isinstance(place, Place):
            if not position_of(place).finite or not 0 <= place.cell <= 0xFFFFFFFF:
                raise ValueError(f"{place!r} is nowhere in the world")
            return {"position": position_of(place)}
        if isinstance(place, str):
            try:
                spot = parse_place(place)
                return {"position": spot.position, "on_ground": spot.on_ground}
            except DrudgeError:
                if any(char.isdigit() for char in place) and self.nearest(place) is None:
                    raise
        return {"target": await self._guid(place)}

    async def _guid(self, target: Target) -> int:
        if isinstance(target, WorldObject):
            return target.guid
        if isinstance(target, int) and target:
            return target & 0xFFFFFFFF
        if isinstance(target, str) and target.strip():
            await self._seat.surroundings_described(lambda: self._named(target))
            if found := self._named(target):
                return found.guid
        await pause_before_failing()
        if not self.in_world:
            raise DisconnectedError(f"{self.name} is not in the world, and so sees nothing.")
        raise TargetGoneError(f"There is no {printable(repr(target)) if target else 'such target'} in view.")

    def _named(self, name: str) -> WorldObject | None:
        """A whole name, of something around or else carried, goes before a part of one."""
        around = self.find(name)
        whole = (each for each in around + self.inventory if each.name.casefold() == name.strip().casefold())
        return next(whole, around[0] if around else None)


def _axis(name: str, value: int) -> int:
    if value not in (-1, 0, 1):
        raise ValueError(f"{name} must be -1, 0 or 1, not {value!r}")
    return int(value)


def _amount(name: str, value: float, most: float = math.inf) -> float:
    if not 0 <= value <= most:
        raise ValueError(
            f"{name} must be {'0 or more' if most == math.inf else f'from 0 to {most}'}, not {value!r}"
        )
    return float(value)
