"""What the player has asked of a hunt, checked before the first step."""

from __future__ import annotations

import math
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Final

import drudge
from drudge.hunting import magic

MOST_ENTRIES: Final = 200  # in any list
LONGEST_NAME: Final = 200
_HEIGHTS: Final = ("high", "middle", "low")

Keep = Callable[["drudge.WorldObject"], object]  # it may be an async function


@dataclass(frozen=True)
class MonsterRule:
    """How to treat the monsters whose whole name fits `name`, in which * stands for any letters.

    The highest priority is attacked first. One with priority 0 is fought only if it attacks.
    """

    name: str
    priority: int = 1
    weapon: str | None = None
    spell: str | None = None
    debuffs: Iterable[str] = ()

    def __post_init__(self) -> None:
        for field, value in vars(self).items():
            object.__setattr__(self, field, checked(field, value))
        _one_way_to_fight(self.weapon, self.spell)


@dataclass(frozen=True)
class Plan:
    """The arguments of `hunt`, with the files read. Where one is None, the hunter chooses for itself."""

    route: drudge.Route | None
    loot: drudge.LootProfile | Keep | bool | None
    buffs: tuple[str | int, ...] | None
    monsters: tuple[MonsterRule, ...] | None
    radius: float | None
    weapon: str | None
    spell: str | None
    height: Any
    power: float
    min_health: float
    min_stamina: float
    min_mana: float
    restore_health: tuple[str, ...] | None
    restore_stamina: tuple[str, ...] | None
    restore_mana: tuple[str, ...] | None
    vendor: str | None
    supplies: Mapping[str, int] | None
    vendor_route: drudge.Route | None
    return_route: drudge.Route | None
    allow_chat: bool
    minutes: float | None
    kills: int | None
    report_every: float | None
    timeout: float | None

    @classmethod
    def of(cls, arguments: Mapping[str, object]) -> Plan:
        plan = cls(**{name: checked(name, value) for name, value in arguments.items()})
        _one_way_to_fight(plan.weapon, plan.spell)
        return plan

    def check_spells(self, bot: drudge.Bot) -> None:
        """A misspelt name is told now, and not when the player has gone to bed."""
        named = [self.spell, *(self.buffs or ())]
        named += [spell for rule in self.monsters or () for spell in (rule.spell, *rule.debuffs)]
        ids = {spell.id for spell in bot.spells}
        for name in filter(None, named):
            if not (name in ids if isinstance(name, int) else magic.knows(bot, magic.without_level(name))):
                raise drudge.RefusedError(f"The spell book has no {name!r}. Check the name.")


def checked(name: str, value: object) -> Any:
    """An argument of `hunt` or `MonsterRule` as the hunter uses it. Raises if it is a mistake."""
    return None if value is None and name not in _NEVER_NONE else _CHECKS[name](name, value)


def _mistake(kind: type[Exception], name: str, wanted: str, value: object) -> Exception:
    return kind(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def _one_way_to_fight(weapon: str | None, spell: str | None) -> None:
    if weapon and spell:
        raise ValueError("Give a weapon or a spell to fight with, not both")


def _number(least: float, most: float = math.inf, whole: bool = False) -> Callable[[str, object], float]:
    span = f"of {least:g} or more" if most == math.inf else f"from {least:g} to {most:,.0f}"
    wanted = f"a whole number {span}" if whole else f"a number {span}"

    def check(name: str, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int if whole else int | float):
            raise _mistake(TypeError, name, wanted, value)
        if not least <= value <= most:
            raise _mistake(ValueError, name, wanted, value)
        return value

    return check


def _flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise _mistake(TypeError, name, "True or False", value)
    return value


def _name(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise _mistake(TypeError, name, "a name", value)
    if not 0 < len(value.strip()) <= LONGEST_NAME:
        raise _mistake(ValueError, name, f"a name of 1 to {LONGEST_NAME} characters", value)
    return " ".join(value.split())  # a name that is pasted from a web page may have no-break spaces


def _entries(name: str, value: object) -> tuple[object, ...]:
    """One alone counts as a list of it."""
    entries = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if len(entries) > MOST_ENTRIES:
        raise ValueError(f"{name} must have up to {MOST_ENTRIES} entries, not {len(entries):,}")
    return entries


def _names(name: str, value: object) -> tuple[str, ...]:
    return tuple(_name(f"each of {name}", each) for each in _entries(name, value))


def _spells(name: str, value: object) -> tuple[str | int, ...]:
    """Each by its name or its id."""
    spells = (each.id if isinstance(each, drudge.Spell) else each for each in _entries(name, value))
    return tuple(
        each if type(each) is int and each > 0 else _name(f"each of {name}", each) for each in spells
    )


def _monsters(name: str, value: object) -> tuple[MonsterRule, ...]:
    return tuple(
        each if isinstance(each, MonsterRule) else MonsterRule(_name(f"each of {name}", each))
        for each in _entries(name, value)
    )


def _supplies(name: str, value: object) -> dict[str, int]:
    if not isinstance(value, Mapping):
        raise _mistake(TypeError, name, 'names with amounts, such as {"Arrow": 250}', value)
    amount = _number(1, 100_000, whole=True)
    return {
        each: int(amount(f"the amount of {each!r}", count))
        for each, count in zip(_names(name, value), value.values(), strict=True)
    }


def _height(name: str, value: object) -> object:
    if value not in _HEIGHTS:
        raise _mistake(ValueError, name, "'high', 'middle' or 'low'", value)
    return value


def _route(name: str, value: object) -> drudge.Route:
    if not isinstance(value, str | os.PathLike | drudge.Route):
        raise _mistake(TypeError, name, "the path of a .nav file, or a Route", value)
    route = value if isinstance(value, drudge.Route) else drudge.Route.load(value)
    if name != "route" and route.kind != "once":
        raise ValueError(f"{name} must be a route that ends, not a {route.kind} one. Save it as Once")
    return route


def _loot(name: str, value: object) -> drudge.LootProfile | Keep | bool:
    if isinstance(value, str | os.PathLike):
        return drudge.LootProfile.load(value)
    if isinstance(value, drudge.LootProfile | bool) or callable(value):
        return value
    raise _mistake(TypeError, name, "the path of a .utl file, a LootProfile, a function or False", value)


_CHECKS: Final[dict[str, Callable[[str, object], object]]] = {
    **dict.fromkeys(("route", "vendor_route", "return_route"), _route),
    **dict.fromkeys(("debuffs", "restore_health", "restore_stamina", "restore_mana"), _names),
    **dict.fromkeys(("name", "weapon", "spell", "vendor"), _name),
    **dict.fromkeys(("power", "min_health", "min_stamina", "min_mana"), _number(0, 1)),
    **dict.fromkeys(("radius", "minutes", "timeout"), _number(0)),
    **dict.fromkeys(("priority", "kills"), _number(0, whole=True)),
    "report_every": _number(1),
    "loot": _loot,
    "buffs": _spells,
    "monsters": _monsters,
    "supplies": _supplies,
    "height": _height,
    "allow_chat": _flag,
}
_NEVER_NONE: Final = {
    *("name", "priority", "debuffs"),
    *("height", "power", "min_health", "min_stamina", "min_mana", "allow_chat"),
}
