"""Records a character's route from the sim's messages, and keeps the file whole and up to date meanwhile."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Final, Literal

from msgspec import Struct

from common.bus import topics
from common.bus.reliable_channel import Left
from common.bus.replica import WorldReplica
from common.errors import DrudgeError
from common.files import remove
from common.routes.nav import (
    NavRoute,
    RouteType,
    cannot_write,
    nav_text,
    read_route,
    waypoint_text,
    write_nav,
)
from common.routes.trail import Trail
from common.routes.waypoints import Waypoint

IfExists = Literal["refuse", "overwrite", "append"]

_SAVE_SECONDS: Final = 1.0


class RouteExistsError(DrudgeError):
    """The caller knows which remedy to name."""


class RouteRecorder:
    def __init__(
        self,
        path: Path,
        if_exists: IfExists,
        kind: RouteType | None,
        replica: WorldReplica,
        account: str,
        tell: Callable[[str], None],
    ) -> None:
        """With no `kind`, a route keeps the one that it has, or else is walked once. `tell` gets the news."""
        self.path, self._replica, self._account, self._tell = path.absolute(), replica, account, tell
        earlier = (
            read_route(path) if if_exists == "append" and path.exists() else NavRoute(RouteType.ONCE, [])
        )
        if earlier.type is RouteType.FOLLOW:
            raise DrudgeError(f"{path} follows someone, and so has no waypoints. Choose another file.")
        self._route, self._trail = NavRoute(kind or earlier.type, []), Trail(earlier.waypoints)
        self._saved: list[Waypoint] | None = None
        self._texts: dict[Waypoint, str] = {}
        self._save_at = 0.0
        self._failing = False
        try:
            self.path.touch(exist_ok=if_exists != "refuse")
        except FileExistsError:
            raise RouteExistsError(f"{self.path} exists already.") from None
        except OSError as error:
            raise cannot_write(self.path, error) from None
        self._sample()
        try:
            self._save()
        except DrudgeError:
            if if_exists == "refuse":  # the empty file is ours
                remove(self.path)
            raise

    @property
    def count(self) -> int:
        """Of the waypoints in the file."""
        return len(self._saved or ())

    def receive(self, message: Struct, now: float) -> None:
        """Any message from the sim, which the replica has had already."""
        match message:
            case topics.Snapshot():
                self._sample()
            case topics.RouteStep(account=self._account):
                self._trail.take(message)
                self._tell(_news_of(message))
            case (
                Left()
                | topics.CharacterInfo(account=self._account, state="connecting" | "offline" | "failed")
            ):
                self._trail.break_off()
        if now >= self._save_at:
            self._save_at = now + _SAVE_SECONDS
            try:
                self._save()
                self._failing = False
            except DrudgeError as error:
                if not self._failing:
                    self._tell(f"{error} The recording goes on.")
                self._failing = True

    def finish(self) -> str:
        """Gives a line that says what was saved. If the file cannot be written, another is."""
        try:
            self._save()
        except DrudgeError as error:
            try:
                handle, name = tempfile.mkstemp(".nav", "route-")
            except OSError:
                raise error from None
            os.close(handle)
            self.path, self._saved = Path(name), None
            self._save()
            raise DrudgeError(f"{error} It has been saved as {name} instead.") from None
        return f"Saved {self.count:,} waypoint{'' if self.count == 1 else 's'} in {self.path}."

    def _sample(self) -> None:
        me = self._replica.characters.get(self._account)
        if me and me.state == "in_world" and (position := self._replica.position_of(me.guid)):
            self._trail.walk(self._replica.snapshot.tick, position)

    def _save(self) -> None:
        if (current := self._trail.waypoints) != self._saved:
            known = self._texts  # a long route would otherwise cost the window a frame each time
            self._texts = {
                each: known.get(each) or waypoint_text(each, n) for n, each in enumerate(current, 1)
            }
            write_nav(self.path, nav_text(self._route, [self._texts[each] for each in current]))
            self._saved = current


def _news_of(step: topics.RouteStep) -> str:
    if step.kind in ("jump", "recall"):
        return f"Recorded the {step.kind}."
    if step.kind in ("portal", "npc", "vendor"):
        return f"Recorded {step.name}."
    return "A route cannot hold that teleport, which was neither a portal nor a recall. It has a gap here."
