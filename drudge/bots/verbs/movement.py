"""Where the character is, and moving by the keys or on the spot."""

from dataclasses import dataclass

from common.bus import topics
from common.coordinates import ParsedPlace
from common.handlers import on
from common.position import Position
from drudge.bots import arguments, targets
from drudge.bots.events import Event
from drudge.bots.session import CharacterSession
from drudge.bots.targets import PLAYER_GUIDS, HasGuid, Target
from drudge.bots.verbs.base import PATIENCE, Verbs
from drudge.bots.world import Place, place_of


@dataclass(frozen=True)
class Teleported(Event):
    """The character has come out of portal space."""

    position: Place


class MovementVerbs(Verbs):
    def __init__(self, session: CharacterSession) -> None:
        super().__init__(session)
        self._last_place = place_of(session.replica.position_of(self.guid) or Position(0, 0.0, 0.0, 0.0))

    @property
    def position(self) -> Place:
        """Where the character is, or was when last asked if it is out of the world."""
        if position := self._session.replica.position_of(self.guid):
            self._last_place = place_of(position)
        return self._last_place

    def distance_to(self, place: Place | targets.Target) -> float:
        """Metres in a straight line to whatever `goto` takes."""
        return self.position.distance_to(targets.located(self._session, place))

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
            account=self.account,
        )
        await self._do(command, "moving", timeout)

    async def face(self, target: float | Place | Target, *, timeout: float | None = PATIENCE) -> None:
        """Turn to a heading in degrees, or towards a place or an object."""
        async with self._session.deadline(timeout, "turning"):
            if isinstance(target, Place | HasGuid | str | None):
                goal = await targets.goal_of(self._session, target)
                if isinstance(goal, ParsedPlace):
                    command = topics.Face(
                        self.position.bearing_to(place_of(goal.position)), account=self.account
                    )
                else:
                    command = topics.Face(target=goal, account=self.account)
            elif abs(number := arguments.finite("heading", target)) >= PLAYER_GUIDS.start:
                command = topics.Face(target=arguments.guid("target", int(number)), account=self.account)
            else:
                command = topics.Face(number % 360, account=self.account)
            await self._session.perform(command)

    async def jump(
        self,
        power: float = 1.0,
        *,
        forward: int = 0,
        sidestep: int = 0,
        run: bool = False,
        timeout: float | None = PATIENCE,
    ) -> None:
        """Jump with a power from 0 to 1, in the direction of the axes. Returns on landing."""
        command = topics.Jump(
            arguments.number("power", power, most=1),
            arguments.axis("forward", forward),
            arguments.axis("sidestep", sidestep),
            arguments.flag("run", run),
            account=self.account,
        )
        await self._do(command, "jumping", timeout)

    async def emote(self, name: str, *, timeout: float | None = PATIENCE) -> None:
        """Play an emote or take a pose, such as 'wave'. Returns when it has played."""
        name = arguments.line(arguments.text("name", name))
        await self._do(topics.Emote(name, account=self.account), f"playing {name}", timeout)

    async def stop(self, *, timeout: float | None = PATIENCE) -> None:
        """End the movement under way, whose own call raises OverriddenError, and come to rest."""
        await self._do(topics.Cancel(account=self.account), "stopping", timeout)

    @on(topics.Teleported)
    def _announce_teleport(self, message: topics.Teleported) -> None:
        self._session.emit(Teleported(place_of(message.position)))
