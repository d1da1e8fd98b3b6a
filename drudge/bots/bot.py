"""The object that a script is handed."""

import asyncio
import logging
import math
import os
from collections.abc import Callable, Coroutine
from typing import Any, Final, overload

from common.bus import topics
from common.places import Spot
from common.position import Position
from common.text import printable
from drudge.bots import arguments, targets
from drudge.bots.errors import RefusedError, TargetGoneError
from drudge.bots.events import E, Event, Events
from drudge.bots.route_runner import run_route
from drudge.bots.screenshot import take_screenshot
from drudge.bots.seat import Seat
from drudge.bots.targets import Target
from drudge.bots.world import Place, WorldObject, place_of

log = logging.getLogger(__name__)

_FURTHEST: Final = 100_000.0  # metres; more than across the world
_PLAYER_GUIDS: Final = range(0x50000000, 0x70000000)
_PATIENCE: Final = 30.0  # the default timeout of whatever should be over in a moment


class Bot:
    """One character. It does one thing at a time: a new movement overrides the one under way.

    Every action takes a `timeout` in seconds, stops the character if it is cancelled, and raises an
    `ActionError` that says why it failed.
    """

    def __init__(self, seat: Seat) -> None:
        self._seat, self._mirror, self._account = seat, seat.mirror, seat.account
        self._last_place = place_of(self._mirror.position_of(self.guid) or Position(0, 0.0, 0.0, 0.0))
        self._close: Callable[[], Coroutine[Any, Any, None]] | None = None

    def __repr__(self) -> str:
        return f"<Bot {self.name!r}>"

    async def close(self) -> None:
        """Log off after `start`, or let go after `attach`. In a bot file it does nothing."""
        if self._close:
            await self._close()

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
        return targets.carried(self._seat)

    def find(
        self,
        name: str = "",
        *,
        kind: topics.ObjectKind | None = None,
        within: float = math.inf,
        where: Callable[[WorldObject], object] | None = None,
        guid: int | None = None,
    ) -> list[WorldObject]:
        """The objects that pass every filter, nearest first.

        A name matches in any letter case. If no object has just that name, any name that contains it does.
        """
        wanted, passes = arguments.text("name", name).strip().casefold(), arguments.condition(where)
        within = arguments.number("within", within)
        guid = None if guid is None else arguments.guid("guid", guid)
        found = targets.surrounding(self._seat, arguments.kind(kind), wanted)
        exact = [thing for thing in found if targets.has_name(thing, name)] if wanted else []
        found = [thing for thing in exact or found if guid in (None, thing.guid)]
        found = [thing for thing in found if thing.distance <= within and passes(thing)]
        return sorted(found, key=lambda thing: thing.distance)

    def nearest(
        self,
        name: str = "",
        *,
        kind: topics.ObjectKind | None = None,
        within: float = math.inf,
        where: Callable[[WorldObject], object] | None = None,
        guid: int | None = None,
    ) -> WorldObject | None:
        return next(iter(self.find(name, kind=kind, within=within, where=where, guid=guid)), None)

    # Waiting

    @overload
    def events(self) -> Events[Event]: ...

    @overload
    def events(self, *kinds: type[E]) -> Events[E]: ...

    def events(self, *kinds: type[Any]) -> Events[Any]:
        """The events of these kinds from now on, for `async for`. With none named, all but raw messages."""
        for kind in kinds:
            if not (isinstance(kind, type) and issubclass(kind, Event)):
                raise arguments.wrong_type("An event's kind", "a class such as drudge.Tell", kind)
        return self._seat.listen(kinds or (Event,))

    def wait_for(
        self, kind: type[E], where: Callable[[E], object] | None = None, *, timeout: float | None = None
    ) -> Coroutine[Any, Any, E]:
        """The next such event. Listening begins with the call, so one can act first and await it later."""
        passes, timeout = arguments.condition(where), arguments.timeout(timeout)
        listener = self.events(kind)

        async def first() -> E:
            async with self._seat.deadline(timeout, f"waiting for {kind.__name__}"):
                async for event in listener:
                    if passes(event):
                        return event
            raise asyncio.CancelledError  # the script has let go of the character

        return first()

    async def wait_for_object(
        self, name: str = "", *, kind: topics.ObjectKind | None = None, timeout: float | None = _PATIENCE
    ) -> WorldObject:
        """`nearest`, once there is one. The server takes a second to describe a new place."""
        async with self._seat.deadline(
            timeout, f"waiting for {name or kind or 'an object'} to come into view"
        ):
            while (found := self.nearest(name, kind=kind)) is None:
                await asyncio.sleep(0.05)
                await self._seat.in_world()
        return found

    async def wait_in_world(self, *, timeout: float | None = None) -> None:
        """Returns once the character is playable, as after a lost connection or a teleport."""
        async with self._seat.deadline(timeout, "waiting to be in the world"):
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
        command = topics.Move(
            arguments.number("seconds", seconds),
            arguments.axis("forward", forward),
            arguments.axis("sidestep", sidestep),
            arguments.axis("turn", turn),
            arguments.flag("run", run),
            account=self._account,
        )
        await self._do(command, "moving", timeout)

    async def goto(
        self, place: Place | Target, *, within: float = 1.0, run: bool = True, timeout: float | None = None
    ) -> None:
        """Find a way there and walk it, opening doors. Text is a `/loc` string, map coordinates or a name."""
        within, run = arguments.number("within", within, most=_FURTHEST), arguments.flag("run", run)
        async with self._seat.deadline(timeout, f"going to {place}"):
            goal = await targets.goal_of(self._seat, place)
            if isinstance(goal, Spot):
                command = topics.GoTo(goal.position, 0, within, run, goal.on_ground, account=self._account)
            else:
                command = topics.GoTo(None, goal, within, run, account=self._account)
            await self._seat.perform(command)

    async def follow(self, target: Target, *, within: float = 2.0, timeout: float | None = None) -> None:
        """Keep close to it until cancelled, or until it is gone or the timeout passes, which raise."""
        within = arguments.number("within", within, most=_FURTHEST)
        async with self._seat.deadline(timeout, f"following {target}"):
            guid = await targets.guid_of(self._seat, target, targets.FOLLOWING)
            await self._seat.perform(topics.Follow(guid, within, account=self._account))

    async def face(
        self, target: float | Place | WorldObject | str | None, *, timeout: float | None = _PATIENCE
    ) -> None:
        """Turn to a heading in degrees, or towards a place or an object."""
        async with self._seat.deadline(timeout, "turning"):
            if isinstance(target, Place | WorldObject | str | None):
                goal = await targets.goal_of(self._seat, target)
                if isinstance(goal, Spot):
                    command = topics.Face(
                        self.position.bearing_to(place_of(goal.position)), account=self._account
                    )
                else:
                    command = topics.Face(target=goal, account=self._account)
            elif (number := arguments.finite("heading", target)) >= _PLAYER_GUIDS.start:
                command = topics.Face(target=arguments.guid("target", int(number)), account=self._account)
            else:
                command = topics.Face(number % 360, account=self._account)
            await self._seat.perform(command)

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
        command = topics.Jump(
            arguments.number("power", power, most=1),
            arguments.axis("forward", forward),
            arguments.axis("sidestep", sidestep),
            arguments.flag("run", run),
            account=self._account,
        )
        await self._do(command, "jumping", timeout)

    async def use(self, target: Target, *, timeout: float | None = None) -> None:
        """Walk up to it and use it, once. A portal returns on the other side."""
        async with self._seat.deadline(timeout, f"using {target}"):
            guid = await targets.guid_of(self._seat, target, targets.USING)
            await self._seat.perform(topics.Use(guid, account=self._account))

    async def say(self, text: str, *, timeout: float | None = _PATIENCE) -> None:
        """Speak aloud. The bot's own words are a server command if they begin with @; see `command`."""
        line = _line(text)
        if literal := line.startswith("@") and self._seat.heard_commands.repeated_by(line):
            log.warning(
                "%s says %r as plain speech, since it repeats what was heard. To run it, use bot.command().",
                self.name,
                line.split()[0][:40],
            )
        await self._do(topics.Say(line, literal=literal, account=self._account), "speaking", timeout)

    async def command(self, text: str, *, timeout: float | None = _PATIENCE) -> None:
        """Run a server command, written with or without its @. Never pass it what a stranger has said."""
        line = _line(arguments.text("text", text).strip().removeprefix("@"))
        await self._do(topics.ServerCommand(line, account=self._account), "running a command", timeout)

    async def tell(
        self, name: str | WorldObject | int, text: str, *, timeout: float | None = _PATIENCE
    ) -> None:
        """Speak privately to a player: by name, or by the guid of one who is in view or has been heard."""
        command = topics.Say(_line(text), self._addressee(name), account=self._account)
        await self._do(command, "telling", timeout)

    async def emote(self, name: str, *, timeout: float | None = _PATIENCE) -> None:
        """Play an emote or take a pose, such as 'wave'. Returns when it has played."""
        name = _line(arguments.text("name", name))
        await self._do(topics.Emote(name, account=self._account), f"playing {name}", timeout)

    async def stop(self, *, timeout: float | None = _PATIENCE) -> None:
        """End the movement under way, whose own call raises OverriddenError, and come to rest."""
        await self._do(topics.Cancel(account=self._account), "stopping", timeout)

    async def send_action(self, action: int, body: bytes = b"", *, timeout: float | None = _PATIENCE) -> None:
        """Send any game action. `body` is what follows its type on the wire."""
        number = arguments.whole("action", action, most=0xFFFFFFFF)
        if isinstance(body, int | str):
            raise arguments.wrong_type("body", "bytes", body)
        if len(data := bytes(body)) > topics.MAX_ACTION_BYTES:
            raise RefusedError(f"An action has up to {topics.MAX_ACTION_BYTES:,} bytes, not {len(data):,}.")
        await self._do(topics.SendAction(number, data, account=self._account), "sending", timeout)

    async def run_route(
        self,
        file: str | os.PathLike[str],
        *,
        allow_chat: bool = False,
        laps: int | None = None,
        timeout: float | None = None,
    ) -> None:
        """Walk a VirindiTank route. Circular and linear ones go on for ever, or for so many `laps`."""
        path, allow_chat = arguments.path("file", file), arguments.flag("allow_chat", allow_chat)
        laps = None if laps is None else arguments.whole("laps", laps, most=1e12)
        async with self._seat.deadline(timeout, f"walking {file}"):
            await run_route(self, path, allow_chat, laps)

    async def screenshot(self, file: str | os.PathLike[str], *, timeout: float | None = 120.0) -> None:
        """Save what the chase camera sees as a PNG."""
        path = arguments.path("file", file)
        async with self._seat.deadline(timeout, "taking a screenshot"):
            await take_screenshot(self._seat.instance, self._account, path)

    async def _do(self, command: topics.Command, doing: str, timeout: float | None) -> None:
        async with self._seat.deadline(timeout, doing):
            await self._seat.perform(command)

    def _addressee(self, whom: str | WorldObject | int) -> str:
        if isinstance(whom, str) or whom is None:
            if not (whom and arguments.text("name", whom).strip()):
                raise TargetGoneError("A tell needs the name of whom it is for.")
            return _line(whom)
        guid = whom.guid if isinstance(whom, WorldObject) else arguments.guid("name", whom)
        known = self._mirror.objects[self._account].get(guid)
        name = (
            whom.name
            if isinstance(whom, WorldObject)
            else known.name
            if known
            else self._seat.speakers.get(guid)
        )
        if not name:
            raise TargetGoneError(f"Nobody with the guid 0x{guid:08X} is in view or has been heard.")
        if guid not in _PLAYER_GUIDS:  # a tell goes by name, and a player may have the same one
            raise RefusedError(f"{printable(name)} is not a player, and takes no tells.")
        return name


def _line(text: object) -> str:
    if text is None or isinstance(text, bytes):
        raise arguments.wrong_type("text", "text", text)
    line = arguments.text("text", str(text))
    if not line.strip() or len(line) > topics.MAX_TEXT:
        raise RefusedError(
            f"A line has 1 to {topics.MAX_TEXT:,} characters, not {len(line if line.strip() else ''):,}."
        )
    return line
