"""From a heritage, a sex and a template to the request that creates such a character."""

from collections.abc import Iterator, Mapping
from typing import Final, TypeVar

from msgspec.structs import replace

from common.dat.creation import CreationTable, Heritage, Sex, Template
from common.dat.library import Dats
from common.dat.tables import SkillDefinition
from common.errors import DrudgeError
from common.messages.flags import Training
from common.messages.login import SKILL_COUNT, CharacterCreate
from common.names import folded, no_such

_INACTIVE: Final = 0
_RETIRED_SKILLS: Final = frozenset({0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 17, 25, 26, 42, 53})
_FREE_SKILLS: Final = frozenset({14, 15, 22, 24, 36, 40})  # Jump and Run among them
_RUNNER: Final = Template("Runner", 0, 0, 60, 50, 60, 100, 30, 30, trained=(), specialized=())

Choice = TypeVar("Choice", Heritage, Sex, Template)


def _request(template: Template, free_skills: Mapping[int, bool]) -> CharacterCreate:
    """`free_skills` has every skill that the world has, and whether training it costs nothing."""
    training = {id: Training.TRAINED if free else Training.UNTRAINED for id, free in free_skills.items()}
    training |= {id: Training.TRAINED for id in template.trained if id in training}
    training |= {id: Training.SPECIALISED for id in template.specialized if id in training}
    return CharacterCreate(
        "",
        strength=template.strength,
        endurance=template.endurance,
        coordination=template.coordination,
        quickness=template.quickness,
        focus=template.focus,
        willpower=template.self,
        training=tuple(int(training.get(id, _INACTIVE)) for id in range(SKILL_COUNT)),
    )


# A quick man of the first heritage, with every skill credit left to spend. It needs no DAT files.
PLAIN_CHARACTER: Final = _request(
    _RUNNER, {id: id in _FREE_SKILLS for id in range(SKILL_COUNT) if id not in _RETIRED_SKILLS}
)


def design_character(dats: Dats, heritage: str = "", sex: str = "", template: str = "") -> CharacterCreate:
    """A request that lacks only the account, the slot and the name. Raises DrudgeError for a wrong choice.

    Each choice is a name or a number from the world's table. Heritage and sex are otherwise the first.
    """
    heritage_id, people = _chosen("heritage", heritage, _table(dats).heritages)
    sex_id, _ = _chosen("sex", sex, people.sexes)
    number, profession = _chosen("template", template, dict(enumerate(people.templates)))
    if not template and _unspent_credits(people, _RUNNER) >= 0:
        profession = _RUNNER  # retail's first template spends no attribute credits, and they would be lost
    costs = {id: skill.trained_cost for id, skill in _skills(dats).items()}
    costs |= {own.skill: own.trained for own in people.skill_costs if own.skill in costs}
    return replace(
        _request(profession, {id: cost == 0 for id, cost in costs.items()}),
        heritage=heritage_id,
        gender=sex_id,
        template=number,
        start_area=next(iter(people.start_areas), 0),
    )


def _unspent_credits(heritage: Heritage, template: Template) -> int:
    return heritage.attribute_credits - sum(_attributes(template).values())


def describe_choices(dats: Dats) -> Iterator[str]:
    """Lines for a person to choose from. Heritages that offer the same choices are listed together."""
    offers: dict[tuple[str, ...], list[str]] = {}
    for heritage in _table(dats).heritages.values():
        lines = [f"  Sex: {', '.join(sex.name for sex in heritage.sexes.values())}"]
        for template in heritage.templates:
            lines.append(f"  Template: {template.name}")
            lines += (f"    {line}" for line in describe_template(dats, heritage, template))
        offers.setdefault(tuple(lines), []).append(heritage.name)
    for offer, names in offers.items():
        yield f"Heritage: {', '.join(names)}"
        yield from offer


def templates_on_offer(heritage: Heritage) -> list[tuple[str, Template]]:
    """Each with what to give `design_character` for it. Those that lose attribute credits come last."""
    offers = [(str(number), template) for number, template in enumerate(heritage.templates)]
    if _unspent_credits(heritage, _RUNNER) >= 0:
        offers.append(("", _RUNNER))
    return sorted(offers, key=lambda offer: _unspent_credits(heritage, offer[1]))


def describe_template(dats: Dats, heritage: Heritage, template: Template) -> Iterator[str]:
    skills = _skills(dats)
    yield ", ".join(f"{name} {value}" for name, value in _attributes(template).items())
    for degree, ids in (("specialized", template.specialized), ("trained", template.trained)):
        if names := [skills[id].name for id in ids if id in skills]:
            yield f"{degree} in {', '.join(names)}"
    if (unspent := _unspent_credits(heritage, template)) > 0:
        yield f"leaves {unspent} attribute credits unspent, and they cannot be spent later"


def _attributes(template: Template) -> dict[str, int]:
    names = ("strength", "endurance", "coordination", "quickness", "focus", "self")
    return {name: getattr(template, name) for name in names}


def _chosen(what: str, wanted: str, choices: Mapping[int, Choice]) -> tuple[int, Choice]:
    for number, choice in sorted(choices.items()):
        if not wanted or folded(wanted) == folded(choice.name) or wanted.strip() == str(number):
            return number, choice
    raise DrudgeError(no_such(what, wanted, [choice.name for choice in choices.values()]))


def _table(dats: Dats) -> CreationTable:
    if table := dats.creation_table():
        return table
    raise DrudgeError(
        f"The DAT files in {dats.folder} have no table of heritages and templates. "
        "Name the server's own files with --dats, or create the character with no choices."
    )


def _skills(dats: Dats) -> Mapping[int, SkillDefinition]:
    table = dats.skill_table()
    return table.skills if table else {}
