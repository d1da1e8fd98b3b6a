"""Spends experience and skill credits. ACE's refusals are silent, so whatever it would refuse is not sent."""

from collections.abc import Callable
from typing import Final

from common.bus import topics
from common.messages import experience
from common.messages.layout import Action
from common.rules.experience import cost_of_rank
from services.sim.character.character import Character
from services.sim.character.feature import Feature, task
from services.sim.character.sheet import SKILL_NAMES, rank_costs
from services.sim.character.tasks import NEXT_TICK, Task, TaskFailed

_REQUESTS: Final[dict[topics.StatKind, Callable[[int, int], Action]]] = {
    "attribute": experience.RaiseAttribute,
    "vital": experience.RaiseVital,
    "skill": experience.RaiseSkill,
}


class ExperienceFeature(Feature):
    def __init__(self, character: Character) -> None:
        super().__init__(character)
        self._spending = False
        self._unanswered = False

    @task(topics.SpendExperience)
    def _spend(self, command: topics.SpendExperience) -> Task[None]:
        return self._in_turn(self._raise(command.kind, command.stat, command.ranks))

    @task(topics.Train)
    def _train(self, command: topics.Train) -> Task[None]:
        return self._in_turn(self._learn(command.skill))

    def _in_turn(self, spending: Task[None]) -> Task[None]:
        """A price depends on what was spent before, so each request waits for the answer to the last."""
        while self._spending:
            yield NEXT_TICK
        self._spending = True
        try:
            if self._unanswered:  # its task was cancelled
                yield from self.character.receipt()
                self._unanswered = False
            yield from spending
        finally:
            self._spending = False

    def _raise(self, kind: topics.StatKind, id: int, ranks: int) -> Task[None]:
        stat, known = self._stat(kind, id), self.character.stats
        assert known  # or there would be no stat
        if ranks < 1:
            raise TaskFailed("refused", f"ranks must be 1 or more, not {ranks}.")
        if not known.dats.experience_table():
            raise TaskFailed("refused", "The DAT files have no experience table, which gives the prices.")
        if not (costs := rank_costs(known, kind, id)):
            raise TaskFailed("refused", f"{stat.name} is not trained. Train it first.")
        if (cost := cost_of_rank(costs, stat.ranks + ranks, stat.xp)) is None:
            left = len(costs) - 1 - stat.ranks if stat.next_rank_xp else 0
            raise TaskFailed(
                "refused", f"{stat.name} has {left} more to go to its highest rank, not {ranks}."
            )
        if cost > (unspent := self._progress.unspent_xp):
            detail = f"Raising {stat.name} by {ranks} takes {cost:,} experience, and {unspent:,} is unspent."
            raise TaskFailed("refused", detail, reason="lacking")
        yield from self._ask(_REQUESTS[kind](id, cost))
        if self._stat(kind, id).ranks < stat.ranks + ranks:
            raise _not_done(f"raise {stat.name} by {ranks}")

    def _learn(self, id: int) -> Task[None]:
        skill = self._skill(id)
        if skill.training != "untrained":
            raise TaskFailed("refused", f"{skill.name} is {skill.training} already.")
        if (cost := skill.training_cost) is None:
            raise TaskFailed("refused", f"The DAT files give no price for training {skill.name}.")
        if cost > (credits := self._progress.skill_credits):
            detail = f"Training {skill.name} takes {cost} skill credits, and the character has {credits}."
            raise TaskFailed("refused", detail, reason="lacking")
        yield from self._ask(experience.TrainSkill(id, cost))
        if self._skill(id).training == "untrained":
            raise _not_done(f"train {skill.name}")

    def _ask(self, request: Action) -> Task[None]:
        self.character.send(request)
        self._unanswered = True
        yield from self.character.receipt()
        self._unanswered = False

    @property
    def _progress(self) -> topics.Progress:
        return self.character.states.get(topics.Progress)

    def _stat(self, kind: topics.StatKind, id: int) -> topics.Stat:
        if kind == "skill":
            return self._skill(id)
        state = self.character.states.get(topics.Attributes)
        for stat in state.attributes if kind == "attribute" else state.vitals:
            if stat.id == id:
                return stat
        raise TaskFailed("refused", f"The character has no {kind} {id}.")

    def _skill(self, id: int) -> topics.SkillStat:
        for skill in self.character.states.get(topics.Skills).skills:
            if skill.id == id:
                return skill
        raise TaskFailed("refused", f"The character has no skill {SKILL_NAMES.get(id, id)}.")


def _not_done(what: str) -> TaskFailed:
    return TaskFailed("refused", f"The server did not {what}. Its DAT files may have other prices than ours.")
