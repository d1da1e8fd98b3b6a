"""Plays a recording into a sim with no server. The same recording always gives the same ticks."""

import hashlib
import json
import math
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from msgspec import Struct

from common.bus import topics
from common.bus.node import Bus
from common.bus.poses import TICK_SECONDS
from common.dat.library import Dats
from common.errors import DrudgeError
from common.instance import Instance
from common.messages.codec import EVENT_CODE_AT, GameEvent
from common.messages.login import LogOff
from common.messages.stats import PlayerDescription
from common.settings import Settings
from drudge.launch import configs
from drudge.launch.foreground import launching
from drudge.launch.launcher import Launcher
from services.net.capture.reading import read_capture
from services.sim.process import TickTimer
from services.sim.simulation import Simulation

LONGEST_SILENCE: Final = 60.0  # seconds; ACE ends a session that is quiet for longer, so more is cut out
_TICKS_AFTER_THE_END: Final = 30  # for what was under way to come to rest


class Playback:
    """The recorded characters are moved as an observer saw them: by the server's echo of what they sent."""

    def __init__(self, recording: Path, dats: Dats) -> None:
        self.simulation = Simulation(dats, report_interval=None, stream_land=False)
        self._recording = recording
        self._digest = hashlib.sha256()
        self._characters: dict[str, dict[str, object]] = {}

    def ticks(self) -> Iterator[list[Struct]]:
        """What the sim publishes, tick by tick."""
        shift = None
        for message in read_capture(self._recording):
            if message.direction != "s2c":
                continue
            now = self.simulation.motion_world.now
            at = message.time if math.isfinite(message.time) else now
            shift = max(at - now if shift is None else shift, at - now - LONGEST_SILENCE)
            while self.simulation.motion_world.now < at - shift:
                yield self.tick()
            self.deliver(f"session {message.session + 1}", message.data)
        for _ in range(_TICKS_AFTER_THE_END):
            yield self.tick()
        if not self._characters:
            raise DrudgeError(
                f"Nobody enters the world in {self._recording}, so there is nothing to show. "
                "Record from the start with --record; `drudge decode` reads this one."
            )

    def tick(self) -> list[Struct]:
        messages = self.simulation.tick()
        self.simulation.for_net.clear()
        self._digest.update(bytes(self.simulation.table.poses))
        for account in self.simulation.accounts.values():
            player = account.character.player if account.character else None
            if player and (at := player.position):
                place = {field: getattr(at, field) for field in ("cell", "x", "y", "z", "heading")}
                self._characters[player.name] = {"name": player.name, **place}
        return messages

    def report(self) -> dict[str, object]:
        """Where each character was last, and a hash of every pose of every tick."""
        ticks, characters = self.simulation.motion_world.ticks, list(self._characters.values())
        return {"ticks": ticks, "characters": characters, "sha256": self._digest.hexdigest()}

    def deliver(self, account: str, data: bytes) -> None:
        """Gives the sim one of the server's messages."""
        opcode, event = (int.from_bytes(data[at : at + 4], "little") for at in (0, EVENT_CODE_AT))
        if (opcode, event) == (GameEvent.opcode, PlayerDescription.code):  # the first word of each visit
            self.simulation.from_net(topics.LinkChanged(account, "entering"))
        elif opcode == LogOff.opcode and account in self.simulation.accounts:
            self.simulation.from_net(topics.LinkChanged(account, "offline", detail="Logged off."))
        self.simulation.from_net(topics.Received(account, [data]))


def replay(recording: Path, settings: Settings, headless: bool, speed: float | None) -> None:
    instance, dats = Instance(settings.instance), configs.dats_folder(settings)
    playback = Playback(recording, Dats(dats))
    windowed = not headless and configs.has_display()
    if not windowed and speed is None:
        for _ in playback.ticks():
            pass
    else:
        with launching(instance) as (launcher, stop), instance.pids.register("sim"):
            instance.files.write("dats", dats)
            if windowed:
                launcher.start("view", lambda _: configs.view(settings, dats))
            _publish(playback, launcher, stop, TICK_SECONDS / (speed or 1.0), windowed)
    print(json.dumps(playback.report()))


def _publish(
    playback: Playback, launcher: Launcher, stop: threading.Event, period: float, windowed: bool
) -> None:
    ticks, timer = playback.ticks(), TickTimer(time.perf_counter(), period)
    with Bus.serve(launcher.instance, "sim") as bus:
        while not (stop.is_set() or launcher.ended or launcher.instance.pids.asked_to_stop("launcher")):
            launcher.poll()
            held = windowed and not bus.has_peers  # until the view is there to see it
            bus.wait(TICK_SECONDS if held else timer.due_at - time.perf_counter())
            for sender, message in bus.receive_with_senders(time.perf_counter()):
                playback.simulation.from_client(sender, message)
            if not held and timer.due(time.perf_counter()):
                if (messages := next(ticks, None)) is None:
                    return
                for message in messages:
                    bus.send(message)
