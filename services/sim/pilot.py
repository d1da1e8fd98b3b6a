"""Decides who steers a character: a person's keys first, then a person's click, then a bot."""

from dataclasses import dataclass
from typing import Final

import msgspec

from common.bus import topics
from services.sim.character import Character, Passage
from services.sim.hands import Hands
from services.sim.motion.controller import Controller
from services.sim.tasks import catalogue
from services.sim.tasks.task import Steps, TaskFailed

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


class Pilot:
    def __init__(self, character: Character, controller: Controller) -> None:
        self._character, self._controller = character, controller
        self._hands = Hands()
        self._persons: _Task | None = None
        self._bots: _Task | None = None
        self._side_tasks: list[_Task] = []  # speech and the like, which go on beside any movement
        self._person_until = 0.0

    def take_keys(self, sender: int, keys: topics.Keys) -> None:
        now = self._character.stage.now
        if not (gesture := self._hands.take(sender, keys, now)):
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
            self._report(task, None)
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

    def sender_left(self, sender: int) -> None:
        for task in self._tasks():
            if task.sender == sender and catalogue.moves(task.command):
                self._end(
                    task, TaskFailed("overridden", "Its script stopped answering; it must await often.")
                )

    def abandon(self, why: str) -> None:
        for task in self._tasks():
            self._end(task, TaskFailed("disconnected", why))
        self._hands = Hands()
        self._controller.release_keys()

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

    def _steer(self) -> None:
        if self._persons:
            self._advance(self._persons)
        elif self._bots and self._character.stage.now >= self._person_until:
            self._advance(self._bots)

    def _give_way(self) -> None:
        """Set the bot's movement aside for a person, or end it if it could not be taken up again."""
        now = self._character.stage.now
        self._person_until = now + PERSON_LINGERS
        if not (task := self._bots) or not task.steps:
            return
        if not isinstance(task.command, _RESUMABLE):
            self._end(task, TaskFailed("overridden", "A person took the controls."))
            return
        task.steps.close()
        task.steps = None
        if isinstance(task.command, topics.Move):
            left = max(task.command.seconds - (now - task.started_at), 0.0)
            task.command = msgspec.structs.replace(task.command, seconds=left)

    def _advance(self, task: _Task) -> None:
        character = self._character
        arrived = character.passage is Passage.ARRIVED
        try:
            if task.steps is None:
                if not arrived:
                    return
                task.steps = catalogue.start(character, self._controller, task.command)
                task.started_at = character.stage.now
            if not arrived and not task.told_of_teleport and catalogue.moves(task.command):
                task.told_of_teleport = True  # once, since it may choose to go on
                task.steps.throw(TaskFailed("teleported", "The character was teleported."))
            else:
                next(task.steps)
        except StopIteration:
            self._end(task, None)
        except TaskFailed as failure:
            self._end(task, failure)

    def _end(self, task: _Task, failure: TaskFailed | None) -> None:
        if task.steps:
            task.steps.close()
        if task is self._persons:
            self._persons = None
        elif task is self._bots:
            self._bots = None
        else:
            self._side_tasks = [other for other in self._side_tasks if other is not task]
        self._report(task, failure)

    def _report(self, task: _Task, failure: TaskFailed | None) -> None:
        kind, detail = (failure.kind, failure.detail) if failure else (None, "")
        self._character.publish(topics.Result(self._character.account, task.command.id, kind, detail))
