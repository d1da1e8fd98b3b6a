"""Runs a character's commands, and decides who steers: a person's keys, then a person's click, then a bot."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Final

from common.bus import topics
from common.faults import log_fault
from common.handlers import marked
from services.sim.character.character import Character
from services.sim.character.feature import Feature, Lane, TaskSpec
from services.sim.character.key_tracker import KeyTracker
from services.sim.character.tasks import NEXT_TICK, Task, TaskFailed, Wait, died
from services.sim.motion.controller import Controller

log = logging.getLogger(__name__)

PERSON_LINGERS: Final = 1.0  # seconds after a person's last input until a bot may go on
MAX_FREE_TASKS: Final = 1000

Report = Callable[[topics.Command[Any], TaskFailed | None, object], None]  # a failure, or else a value


@dataclass(eq=False)
class _Job:
    """A command that has not ended yet."""

    command: topics.Command[Any]
    sender: int
    spec: TaskSpec
    start: Callable[[Any], Task[Any]]
    deaths: int  # the character's, when the command came
    task: Task[Any] | None = None  # None until it may start, and again while it is set aside
    wait: Wait = NEXT_TICK
    started_at: float = 0.0
    arrivals: int | None = None  # the character's, when it first started
    told_of_teleport: bool = False
    sender_stalled: bool = False


class CommandScheduler:
    __slots__ = (
        "_bots", "_character", "_controller", "_free", "_jump_charge", "_keys", "_net_stalled",
        "_person_until", "_persons", "_report", "_tasks",
    )  # fmt: skip

    def __init__(
        self, character: Character, controller: Controller, features: Iterable[Feature], report: Report
    ) -> None:
        self._character, self._controller, self._report = character, controller, report
        self._tasks = {
            spec.kind: (spec, start) for each in features for spec, start in marked(each, "carries_out")
        }
        self._keys = KeyTracker()
        self._persons: _Job | None = None  # the person's movement
        self._bots: _Job | None = None
        self._free: list[_Job] = []
        self._person_until = 0.0
        self._net_stalled = False
        self._jump_charge = 0.0

    def take_keys(self, sender: int, keys: topics.Keys) -> None:
        if self._net_stalled or not (change := self._keys.take(sender, keys, self._character.now)):
            return
        if change.pressed and self._persons:
            self._end(self._persons, TaskFailed("overridden", "A key was pressed."))
        if change.states or change.mouse_turn:
            self._give_way()
        for held in change.states:
            self._controller.set_keys(held, change.run)
        self._controller.turn_by(change.mouse_turn)

    def take_command(self, sender: int, command: topics.Command[Any]) -> None:
        if isinstance(command, topics.Cancel) and command.which:
            for doomed in [each for each in self._jobs() if each.command.id == command.which]:
                self._end(doomed, TaskFailed("overridden", "It was cancelled."))
            self._report(command, None, None)
            return
        job = _Job(command, sender, *self._tasks[type(command)], self._character.deaths)
        if job.spec.lane is Lane.FREE:
            self._free.append(job)
            if len(self._free) > MAX_FREE_TASKS:
                self._end(job, TaskFailed("refused", f"Over {MAX_FREE_TASKS} commands are waiting."))
            else:
                self._advance(job)
            return
        if previous := self._persons if command.by_person else self._bots:
            self._end(previous, TaskFailed("overridden", "Another action took its place."))
        if command.by_person:
            self._give_way()
            self._persons = job
        else:
            self._bots = job
        self._steer()

    def is_running(self, number: int) -> bool:
        return any(job.command.id == number for job in self._jobs())

    def sender_stalled(self, sender: int, stalled: bool) -> None:
        """A silent script's or view's movement waits, and goes on when it speaks again."""
        for job in self._jobs():
            if job.sender == sender:
                job.sender_stalled = stalled

    def sender_left(self, sender: int) -> None:
        for job in (self._persons, self._bots):
            if job and job.sender == sender:
                self._end(job, TaskFailed("overridden", "Its script or view has gone."))

    def net_stalled(self, stalled: bool) -> None:
        """Movement waits, since the server would hear nothing of it."""
        self._net_stalled = stalled
        if stalled:
            self._release_keys()

    def abandon(self, failure: TaskFailed) -> None:
        for job in self._jobs():
            self._end(job, failure)
        self._release_keys()

    def tick(self) -> None:
        if self._keys.gone_quiet(self._character.now):
            self._controller.release_keys()
        if self._keys.held or self._persons:
            self._person_until = self._character.now + PERSON_LINGERS
        if (extent := self._controller.jump_extent or 0.0) != self._jump_charge:
            self._jump_charge = extent
            self._character.states.set(topics.JumpCharge(self._character.account, extent))
        self._steer()
        for job in self._free.copy():
            self._advance(job)

    def waits(self) -> list[Wait]:
        """Until one of these is over, or another method has been called, `tick` would do nothing."""
        if self._keys.watched or self._persons or self._jump_charge or self._character.dying:
            return [NEXT_TICK]
        deaths = self._character.deaths
        return [job.wait if job.task and job.deaths == deaths else NEXT_TICK for job in self._jobs()]

    def _jobs(self) -> list[_Job]:
        return [job for job in (self._persons, self._bots, *self._free) if job]

    def _release_keys(self) -> None:
        if self._keys.held:
            self._controller.release_keys()
        self._keys = KeyTracker()

    def _steer(self) -> None:
        if self._persons and self._persons.sender_stalled and self._bots:
            self._end(self._persons, TaskFailed("overridden", "The view fell silent, and a bot took over."))
        character, job = self._character, self._persons or self._bots
        if job is None or (job is self._bots and character.now < self._person_until):
            return
        can_wait = job.task is None or (character.arrived and not character.committed)
        if (job.sender_stalled or self._net_stalled) and can_wait:
            self._set_aside(job)
        else:
            self._advance(job)

    def _give_way(self) -> None:
        """Sets the bot's movement aside for a person, or ends it if it could not be taken up again."""
        self._person_until = self._character.now + PERSON_LINGERS
        if not (job := self._bots) or not job.task:
            return
        if job.spec.rest:
            self._set_aside(job)
        else:
            self._end(job, TaskFailed("overridden", "A person took the controls."))

    def _set_aside(self, job: _Job) -> None:
        if job.task and job.spec.rest:
            job.command = job.spec.rest(job.command, self._character.now - job.started_at)
        self._close(job)

    def _advance(self, job: _Job) -> None:
        character, moves = self._character, job.spec.lane is Lane.MOVEMENT
        try:
            fallen = character.dying or job.deaths != character.deaths
            if fallen and job.spec.ends_at_death and not isinstance(job.command, topics.Cancel):
                raise died()
            if job.told_of_teleport and job.spec.rest and character.arrived:  # a trip that takes portals
                job.told_of_teleport, job.arrivals = False, character.arrivals
            if job.task is None:
                if not character.arrived:
                    return
                if job.arrivals not in (None, character.arrivals):  # while it was set aside
                    raise _teleported()
                job.arrivals = character.arrivals
                job.task, job.wait, job.started_at = job.start(job.command), NEXT_TICK, character.now
            if moves and not character.arrived and not job.told_of_teleport:
                job.told_of_teleport = True  # once, since it may choose to go on
                job.wait = job.task.throw(_teleported())
            elif job.wait.is_over(character.now):
                job.wait = next(job.task)
        except StopIteration as done:
            self._end(job, None, done.value)
        except TaskFailed as failure:
            self._end(job, failure)
        except Exception as error:
            self._end(job, TaskFailed("refused", log_fault(log, error, _doing(job))))

    def _close(self, job: _Job) -> None:
        task, job.task = job.task, None
        try:
            if task:
                task.close()
        except Exception as error:
            log_fault(log, error, _doing(job))

    def _end(self, job: _Job, failure: TaskFailed | None, value: object = None) -> None:
        self._close(job)
        if job is self._persons:
            self._persons = None
        elif job is self._bots:
            self._bots = None
        else:
            self._free.remove(job)
        self._report(job.command, failure, value)


def _teleported() -> TaskFailed:
    return TaskFailed("teleported", "The character was teleported.")


def _doing(job: _Job) -> str:
    return f"carrying out {type(job.command).__name__} for {job.command.account}"
