"""The gameplay tables as bytes."""

import struct
from collections.abc import Callable, Collection
from typing import Any, Final

from common.binary import Writer
from common.dat import creation, spells, tables
from common.dat.spells import SpellKind
from common.messages.objects import Model
from practice_realm.island.dat_writer import fields


def _skill(w: Writer, skill: tables.SkillDefinition) -> None:
    fields.string(w, skill.description)
    fields.string(w, skill.name)
    w.u32(*skill[2:8], *skill.formula)
    w.f64(skill.upper_bound, skill.lower_bound, skill.learning)


def _skill_table(w: Writer, table: tables.SkillTable) -> None:
    w.u32(table.id)
    fields.hash_table(w, table.skills, _skill)


def _experience_table(w: Writer, table: tables.ExperienceTable) -> None:
    ranks = (table.attributes, table.vitals, table.trained_skills, table.specialized_skills)
    w.u32(table.id, *(len(totals) - 1 for totals in (*ranks, table.levels)))
    w.u32(*(total for totals in ranks for total in totals))
    w.put(struct.pack(f"<{len(table.levels)}Q", *table.levels))
    w.u32(*table.skill_credits)


def _combat_table(w: Writer, table: tables.CombatTable) -> None:
    w.u32(table.id)
    fields.listed(w, table.manoeuvres, lambda w, manoeuvre: w.u32(*manoeuvre))


def _hidden_text(w: Writer, text: str) -> None:
    w.u16(len(text))
    w.put(text.encode("cp1252").translate(spells.SWAP_NIBBLES))
    w.align()


def _spell(w: Writer, spell: spells.SpellDefinition) -> None:
    _hidden_text(w, spell.name)
    _hidden_text(w, spell.description)
    w.pack(spells.SPELL_HEAD, *spell[2:15])
    if spell.kind in (SpellKind.ENCHANTMENT, SpellKind.FELLOW_ENCHANTMENT):
        w.pack(spells.SPELL_DURATION, spell.duration, spell.degrade_modifier, spell.degrade_limit)
    elif spell.kind == SpellKind.PORTAL_SUMMON:
        w.f64(spell.duration)
    w.u32(*spell.scrambled_formula, *[0] * (spells.FORMULA_SLOTS - len(spell.scrambled_formula)))
    w.pack(spells.SPELL_TAIL, *spell[19:])


def _spell_table(w: Writer, table: spells.SpellTable) -> None:
    def tier(w: Writer, given: tuple[int, ...]) -> None:
        fields.listed(w, given, Writer.u32)

    w.u32(table.id)
    fields.hash_table(w, table.spells, _spell)
    fields.hash_table(w, table.sets, lambda w, tiers: fields.hash_table(w, tiers, tier))


def _component(w: Writer, component: spells.Component) -> None:
    _hidden_text(w, component.name)
    w.u32(component.category, component.icon, component.kind, component.gesture)
    w.f32(component.time)
    _hidden_text(w, component.word)
    w.f32(component.burn_factor)


def _component_table(w: Writer, table: spells.ComponentTable) -> None:
    w.u32(table.id)
    fields.hash_table(w, table.components, _component)


def _component_map(w: Writer, table: spells.ComponentMap) -> None:
    w.u32(table.id)
    for class_ids, names in ((table.class_ids, table.names), ({}, {})):  # the client's, then the server's
        fields.packed_table(w, class_ids, Writer.u32)
        fields.packed_table(w, names, fields.packed_string)


def _ids(w: Writer, ids: Collection[int]) -> None:
    fields.packed_list(w, ids, Writer.u32)


def _model(w: Writer, model: Model) -> None:
    w.align()
    model.write(w)


def _hair_style(w: Writer, style: creation.HairStyle) -> None:
    w.u32(style.icon)
    w.u8(style.bald)
    w.u32(style.setup)
    _model(w, style.model)


def _eyes(w: Writer, eyes: creation.Eyes) -> None:
    w.u32(eyes.icon, eyes.bald_icon)
    _model(w, eyes.model)
    _model(w, eyes.bald_model)


def _face_part(w: Writer, part: creation.FacePart) -> None:
    w.u32(part.icon)
    _model(w, part.model)


def _garment(w: Writer, garment: creation.Garment) -> None:
    fields.packed_string(w, garment.name)
    w.u32(garment.clothing_table, garment.class_id)


def _sex(w: Writer, sex: creation.Sex) -> None:
    fields.packed_string(w, sex.name)
    w.u32(*sex[1:10])
    _model(w, sex.model)
    _ids(w, sex.hair_colours)
    fields.packed_list(w, sex.hair_styles, _hair_style)
    _ids(w, sex.eye_colours)
    fields.packed_list(w, sex.eyes, _eyes)
    for parts in (sex.noses, sex.mouths):
        fields.packed_list(w, parts, _face_part)
    for garments in (sex.headgear, sex.shirts, sex.trousers, sex.footwear):
        fields.packed_list(w, garments, _garment)
    _ids(w, sex.clothing_colours)


def _template(w: Writer, template: creation.Template) -> None:
    fields.packed_string(w, template.name)
    w.u32(*template[1:9])
    _ids(w, template.trained)
    _ids(w, template.specialized)


def _heritage(w: Writer, heritage: creation.Heritage) -> None:
    fields.packed_string(w, heritage.name)
    w.u32(*heritage[1:6])
    _ids(w, heritage.start_areas)
    _ids(w, heritage.other_start_areas)
    fields.packed_list(w, heritage.skill_costs, lambda w, cost: w.i32(*cost))
    fields.packed_list(w, heritage.templates, _template)
    fields.packed_table(w, heritage.sexes, _sex)


def _start_area(w: Writer, area: creation.StartArea) -> None:
    fields.packed_string(w, area.name)
    fields.packed_count(w, len(area.places))
    for cell, frame in area.places:
        w.u32(cell)
        fields.frame(w, frame)


def _creation_table(w: Writer, table: creation.CreationTable) -> None:
    w.u32(table.id, 0)
    fields.packed_list(w, table.start_areas, _start_area)
    fields.packed_table(w, table.heritages, _heritage)


TABLE_WRITERS: Final[dict[type, Callable[[Writer, Any], None]]] = {
    tables.SkillTable: _skill_table,
    tables.VitalTable: lambda w, table: w.u32(table.id, *table.health, *table.stamina, *table.mana),
    tables.ExperienceTable: _experience_table,
    tables.CombatTable: _combat_table,
    spells.SpellTable: _spell_table,
    spells.ComponentTable: _component_table,
    spells.ComponentMap: _component_map,
    creation.CreationTable: _creation_table,
}
