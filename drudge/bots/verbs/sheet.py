"""The character sheet: attributes, skills, experience and options."""

from collections.abc import Mapping, Sequence
from typing import Final, TypeVar

from common.bus import topics
from common.messages.flags import SkillId
from common.messages.options import CharacterOption
from common.messages.stats import ATTRIBUTE_NAMES, VITAL_NAMES
from common.names import ByName
from drudge.bots import arguments
from drudge.bots.verbs.base import PATIENCE, Verbs

_SKILL_NAMES: Final = {skill.value: skill.name.lower() for skill in SkillId}
_OPTIONS: Final = ByName("option", {option.name.lower(): option.name.lower() for option in CharacterOption})
_MOST_RANKS: Final = 65535

S = TypeVar("S", bound=topics.Stat)
T = TypeVar("T")


class SheetVerbs(Verbs):
    @property
    def attributes(self) -> Mapping[str, topics.Stat]:
        """Strength, endurance, quickness, coordination, focus and self."""
        return _by_name("attribute", self._state(topics.Attributes).attributes, ATTRIBUTE_NAMES)

    @property
    def vitals(self) -> Mapping[str, topics.Stat]:
        """The maximum health, stamina and mana, with their ranks."""
        return _by_name("vital", self._state(topics.Attributes).vitals, VITAL_NAMES)

    @property
    def skills(self) -> Mapping[str, topics.SkillStat]:
        return _by_name("skill", self._state(topics.Skills).skills, _SKILL_NAMES)

    @property
    def level(self) -> int:
        return self._state(topics.Progress).level

    @property
    def total_xp(self) -> int:
        return self._state(topics.Progress).total_xp

    @property
    def unspent_xp(self) -> int:
        return self._state(topics.Progress).unspent_xp

    @property
    def skill_credits(self) -> int:
        return self._state(topics.Progress).skill_credits

    @property
    def vitae(self) -> float:
        """What death has left of the skills and maximum vitals: 1.0 for all, 0.95 after one death."""
        return self._state(topics.Progress).vitae

    @property
    def options(self) -> Mapping[str, bool]:
        return ByName("option", self._state(topics.CharacterOptions).options)

    async def spend_xp(
        self, stat: str | topics.Stat, ranks: int = 1, *, timeout: float | None = PATIENCE
    ) -> None:
        """Raises an attribute, a vital or a trained skill by so many ranks, or else spends nothing."""
        choices: dict[str, tuple[topics.StatKind, int]] = {
            **{name: ("skill", id) for name, id in self._skill_ids().items()},
            **{name: ("attribute", id) for id, name in ATTRIBUTE_NAMES.items()},
            **{name: ("vital", id) for id, name in VITAL_NAMES.items()},
        }
        kind, id = _chosen("stat", stat, ByName("attribute, vital or skill", choices))
        ranks = arguments.whole("ranks", arguments.number("ranks", ranks, 1, _MOST_RANKS))
        await self._do(topics.SpendExperience(kind, id, ranks, account=self.account), "spending xp", timeout)

    async def train(self, skill: str | topics.Stat, *, timeout: float | None = PATIENCE) -> None:
        """Spends skill credits to train a skill."""
        id = _chosen("skill", skill, ByName("skill", self._skill_ids()))
        await self._do(topics.Train(id, account=self.account), "training", timeout)

    async def set_option(self, name: str, value: bool, *, timeout: float | None = PATIENCE) -> None:
        """Switches one of `options` on or off. The server keeps it with the character."""
        if value is None:
            raise arguments.wrong_type("value", "True or False", value)
        option, on = _chosen("name", name, _OPTIONS), arguments.flag("value", value)
        await self._do(topics.SetOption(option, on, account=self.account), "setting an option", timeout)

    def _skill_ids(self) -> dict[str, int]:
        """By the usual names, which serve even while the character is away, and by this world's own."""
        usual = {name: id for id, name in _SKILL_NAMES.items()}
        return usual | {name: skill.id for name, skill in self.skills.items()}


def _by_name(what: str, stats: Sequence[S], usual_names: Mapping[int, str]) -> ByName[S]:
    aliases = [(key, stat) for stat in stats for key in (stat.id, usual_names.get(stat.id, stat.id))]
    return ByName(what, {stat.name.lower().replace(" ", "_"): stat for stat in stats}, aliases)


def _chosen(argument: str, value: object, choices: ByName[T]) -> T:
    name = arguments.text(argument, value.name if isinstance(value, topics.Stat) else value)
    try:
        return choices[name]
    except KeyError as error:
        raise ValueError(*error.args) from None
