"""An appraisal, put into words for a player."""

from collections.abc import Iterator, Mapping
from typing import Any, Final, NamedTuple

from common.binary import Reader
from common.bus.topics import AppraisalReport
from common.messages.appraisal import ENCHANTED_WITH, AppraisalInfo
from common.messages.flags import DamageType
from common.messages.property_names import named_properties
from common.text import printable

_LONGEST_TEXT: Final = 1000
_MOST_SPELLS: Final = 40
_ATTRIBUTES: Final = ("strength", "endurance", "quickness", "coordination", "focus", "self")  # in id order
_VITALS: Final = {1: "health", 2: "health", 3: "stamina", 4: "stamina", 5: "mana", 6: "mana"}
_PROTECTIONS: Final = ("slash", "pierce", "bludgeon", "fire", "cold", "acid", "lightning")
# A row is shown if the object has every property that it names, unless it would say only 0.
_FIGURES: Final = (
    ("Level", "{level}"),
    ("Health", "{health:,} of {max_health:,}"),
    ("Stamina", "{stamina:,} of {max_stamina:,}"),
    ("Mana", "{mana:,} of {max_mana:,}"),
    *((name.title(), f"{{{name}}}") for name in _ATTRIBUTES),
    ("Speed", "{weapon_time}"),
    ("Armour level", "{armor_level}"),
    ("Uses left", "{structure} of {max_structure}"),
    ("Workmanship", "{item_workmanship}"),
    ("Mana", "{item_cur_mana:,} of {item_max_mana:,}"),
    ("Spellcraft", "{item_spellcraft}"),
    ("Arcane Lore", "{item_difficulty}"),
    ("Lock", "{resist_lockpick}"),
    ("Leads to", "{appraisal_portal_destination}"),
    ("Value", "{value:,}"),
    ("Burden", "{burden:,}"),
)
_BONUSES: Final = {
    "damage_mod": "Damage bonus",
    "weapon_offense": "Attack bonus",
    "weapon_defense": "Melee defence",
    "healkit_mod": "Healing bonus",
}
_MARKS: Final = ("locked", "attuned", "bonded", "retained")


class AppraisalText(NamedTuple):
    rows: list[tuple[str, str]]
    paragraphs: list[str]


def describe(report: AppraisalReport, skill_names: Mapping[int, str]) -> AppraisalText:
    info = AppraisalInfo.read(Reader(report.body))
    facts: dict[str, Any] = named_properties(info)
    rows = [*_weapon(facts, skill_names), *_figures(facts), *_requirements(facts, skill_names)]
    texts = [
        "" if info.success else "It resists your appraisal.",
        ", ".join(mark for mark in _MARKS if facts.get(mark)).capitalize(),
        _spells("Spells", [each for each in info.spells if not each & ENCHANTED_WITH], report),
        _spells("Enchanted with", [each for each in info.spells if each & ENCHANTED_WITH], report),
        facts.get("use", ""),
        facts.get("long_desc") or facts.get("short_desc", ""),
        f"“{facts['inscription']}” {facts.get('scribe_name', '')}" if facts.get("inscription") else "",
    ]
    return AppraisalText(
        [(name, printable(value[:100])) for name, value in rows],
        [printable(" ".join(text[:_LONGEST_TEXT].split())) for text in texts if text],
    )


def _weapon(facts: Mapping[str, Any], skill_names: Mapping[int, str]) -> Iterator[tuple[str, str]]:
    if most := facts.get("damage"):
        kinds = "/".join(str(each.name).lower() for each in DamageType if each & facts["damage_type"])
        yield "Damage", f"{most * (1 - facts['damage_variance']):.3g} to {most} {kinds}"
    if skill := skill_names.get(facts.get("weapon_skill", 0)):
        yield "Skill", skill
    for key, name in _BONUSES.items():
        if abs(bonus := facts.get(key, 1.0) - 1) >= 0.005:
            yield name, f"{bonus:+.0%}"
    if (boost := facts.get("boost_value")) and (vital := _VITALS.get(facts.get("booster_enum", 0))):
        yield ("Healing skill", f"{boost:+}") if "healkit_mod" in facts else ("Restores", f"{boost} {vital}")


def _figures(facts: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, pattern in _FIGURES:
        try:
            text = pattern.format_map(facts)
        except KeyError:
            continue
        if text != "0":
            yield name, text
        if name == "Armour level" and facts["armor_level"] and "armor_mod_vs_slash" in facts:
            factors = ((kind, facts[f"armor_mod_vs_{kind}"]) for kind in _PROTECTIONS)
            yield from (
                (f"   against {kind}", f"{facts['armor_level'] * by:.0f}") for kind, by in factors if by != 1
            )


def _requirements(facts: Mapping[str, Any], skill_names: Mapping[int, str]) -> Iterator[tuple[str, str]]:
    for suffix in ("", "2", "3", "4"):
        which, least = facts.get(f"wield_skill_type{suffix}", 0), facts.get(f"wield_difficulty{suffix}", 0)
        skill = skill_names.get(which, f"Skill {which}")
        match facts.get(f"wield_requirements{suffix}"):
            case 1 | 2:
                yield "To wield", f"{skill} {least}"
            case 3 | 4 if 0 < which <= len(_ATTRIBUTES):
                yield "To wield", f"{_ATTRIBUTES[which - 1].title()} {least}"
            case 5 | 6 if which in _VITALS:
                yield "To wield", f"{_VITALS[which].title()} {least}"
            case 7:
                yield "To wield", f"Level {least}"
            case 8:
                yield "To wield", f"{skill} {'specialized' if least > 2 else 'trained'}"


def _spells(heading: str, ids: list[int], report: AppraisalReport) -> str:
    plain = (each & ~ENCHANTED_WITH for each in ids[:_MOST_SPELLS])
    return f"{heading}: {', '.join(report.spell_names.get(id, f'Spell {id}') for id in plain)}" if ids else ""
