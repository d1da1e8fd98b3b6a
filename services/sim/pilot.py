"""Decides who steers a character: a person's keys first, then a person's click, then a bot."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

import msgspec

from common.bus import topics
from common.faults import log_fault
from services.sim.character import Character, Passage
from services.sim.hands import Hands
from services.sim.motion.controller import Controller
from services.sim.tasks import catalogue
from services.sim.tasks.task import Steps, TaskFailed

log = logging.getLogger(__name__)

PERSON_LINGERS: Final = 1.0  # seconds after a person's last input until a bot may go on
MAX_SIDE_TASKS: Final = 1000
_RESUMABLE: Final = (topics.Move, topics.GoTo, topics.Follow, topics.Face)


@dataclass
class _Task:
    command: topics.Command
    sender: int
    steps: Steps | None = None  # None until it may start, and again while it is set aside
    started_at: float = 0.0
    told_of_teleport: bool = False
    sender_stalled: bool = False


class Pilot:
    def __init__(
        self,
        character: Character,
        controller: Controller,
        report: Callable[[topics.Command, TaskFailed | None], None],
    ) -> None:
        self._character, self._controller, self._report = character, controller, report
        self._net_stalled = False
        self._hands = Hands()
        self._persons: _Task | None = None
        self._bots: _Task | None = None
        self._side_tasks: list[_Task] = []  # speech and the like, which go on beside any movement
        self._person_until = 0.0

    def take_keys(self, sender: int, keys: topics.Keys) -> None:
        now = self._character.stage.now
        if self._net_stalled or not (gesture := self._hands.take(sender, keys, now)):
            return
        if gesture.pressed and self._persons:
            self._end(self._persons, TaskFailed("overridden", "A key was pressed."))
        if gesture.states or gesture.mouse_turn:
            self._give_way()
        for held in gesture.states:
            self._controller.set_keys(held, gesture.run)
        self._controller.turn_by(gesture.mouse_turn)

    def take_command(self, sender: int, command: topics.Command) -> None:
        task = _Task(command, sender)
        if isinstance(command, topics.Cancel) and command.which:
            for doomed in [each for each in self._tasks() if each.command.id == command.which]:
                self._end(doomed, TaskFailed("overridden", "It was cancelled."))
            self._report(command, None)
        elif not catalogue.moves(command):
            self._side_tasks.append(task)
            if len(self._side_tasks) > MAX_SIDE_TASKS:
                self._end(task, TaskFailed("refused", f"Over {MAX_SIDE_TASKS} commands are waiting."))
            else:
                self._advance(task)
        else:
            if previous := self._persons if command.by_person else self._bots:
                self._end(previous, TaskFailed("overridden", "Another action took its place."))
            if command.by_person:
                self._give_way()
                self._persons = task
            else:
                self._bots = task
            self._steer()

    def is_running(self, number: int) -> bool:
        return any(task.command.id == number for task in self._tasks())

    def sender_stalled(self, sender: int, stalled: bool) -> None:
        """A silent script's or view's movement waits, and goes on when it speaks again."""
        for task in self._tasks():
            if task.sender == sender:
                task.sender_stalled = stalled

    def sender_left(self, sender: int) -> None:
        for task in self._tasks():
            if task.sender == sender and catalogue.moves(task.command):
                self._end(task, TaskFailed("overridden", "Its script or view has gone."))

    def net_stalled(self, stalled: bool) -> None:
        """Movement waits, since the server would hear nothing of it."""
        self._net_stalled = stalled
        if stalled:
            self._release_keys()

    def abandon(self, failure: TaskFailed) -> None:
        for task in self._tasks():
            self._end(task, failure)
        self._release_keys()

    def tick(self) -> None:
        if self._hands.gone_quiet(self._character.stage.now):
            self._controller.release_keys()
        if self._hands.held or self._persons:
            self._person_until = self._character.stage.now + PERSON_LINGERS
        self._steer()
        for task in self._side_tasks.copy():
            self._advance(task)

    def _tasks(self) -> list[_Task]:
        return [task for task in (self._persons, self._bots, *self._side_tasks) if task]

    def _release_keys(self) -> None:
        if self._hands.held:
            self._controller.release_keys()
        self._hands = Hands()

    def _steer(self) -> None:
        if self._persons and self._persons.sender_stalled and self._bots:
            self._end(self._persons, TaskFailed("overridden", "The view fell silent, and a bot took over."))
        task = self._persons or self._bots
        if task is None or (task is self._bots and self._character.stage.now < self._person_until):
            return
        if (task.sender_stalled or self._net_stalled) and self._can_wait(task):
            self._set_aside(task)
        else:
            self._advance(task)

    def _can_wait(self, task: _Task) -> bool:
        """A jump, an emote and the last metre of a Use are over in a moment, and must not be done twice."""
        if task.steps is None:
            return True
        if self._character.passage is not Passage.ARRIVED or self._character.use_committed:
            return False
        return isinstance(task.command, (*_RESUMABLE, topics.Use))

    def _give_way(self) -> None:
        """Set the bot's movement aside for a person, or end it if it could not be taken up again."""
        self._person_until = self._character.stage.now + PERSON_LINGERS
        if not (task := self._bots) or not task.steps:
            return
        if isinstance(task.command, _RESUMABLE):
            self._set_aside(task)
        else:
            self._end(task, TaskFailed("overridden", "A person took the controls."))

    def _set_aside(self, task: _Task) -> None:
        if task.steps and isinstance(task.command, topics.Move):
            left = max(task.command.seconds - (self._character.stage.now - task.started_at), 0.0)
            task.command = msgspec.structs.replace(task.command, seconds=left)
        self._close(task)

    def _advance(self, task: _Task) -> None:
        character, moves = self._character, catalogue.moves(task.command)
        arrived = character.passage is Passage.ARRIVED
        try:
            if moves and arrived and self._controller.dead and not isinstance(task.command, topics.Cancel):
                raise TaskFailed("overridden", "The character has died.")
            if task.steps is None:
                if not arrived:
                    return
                task.steps = catalogue.start(character, self._controller, task.command)
                task.started_at = character.stage.now
            if not arrived and not task.told_of_teleport and moves:
                task.told_of_teleport = True  # once, since it may choose to go on
                task.steps.throw(TaskFailed("teleported", "The character was teleported."))
            else:
                next(task.steps)
        except StopIteration:
            self._end(task, None)
        except TaskFailed as failure:
            self._end(task, failure)
        except Exception as error:
            self._end(task, TaskFailed("refused", log_fault(log, error, _doing(task))))

    def _close(self, task: _Task) -> None:
        steps, task.steps = task.steps, None
        try:
            if steps:
                steps.close()
        except Exception as error:
            log_fault(log, error, _doing(task))

    def _end(self, task: _Task, failure: TaskFailed | None) -> None:
        self._close(task)
        if task is self._persons:
            self._persons = None
        elif task is self._bots:
            self._bots = None
        else:
            self._side_tasks = [other for other in self._side_tasks if other is not task]
        self._report(task.command, failure)


def _doing(task: _Task) -> str:
    return f"carrying out {type(task.command).__name__} for {task.command.account}"
