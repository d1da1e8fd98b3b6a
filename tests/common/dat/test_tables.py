"""The gameplay tables against ACE's parse of them, value by value in ACE's order."""

import pytest

from common.binary import Malformed, Reader
from common.dat import kinds
from common.dat.container import DatFile
from common.dat.spells import SPELL_TABLE_ID, SpellKind
from common.messages.objects import Model
from tests.common.dat.making import make_dats, reference
from tests.gameplay import expected_tables
from tests.reference import GAMEPLAY

TABLES = [item for item in expected_tables()["portal"] if item["type"] != "MotionTable"]
# What ACE works out from the other fields, or what only steers the parse.
DERIVED = ("HighestTier", "SpellSetTiersNoGaps", "NumberingType")


def stored(id):
    file = DatFile(GAMEPLAY / "world" / "client_portal.dat")
    data = file.read(id)
    file.close()
    return data


def leaves(value):
    match value:
        case {"W": w, "X": x, "Y": y, "Z": z} if len(value) == 4:
            value = (w, x, y, z)
        case {"Frame": frame, "ObjCellID": cell}:
            value = (cell, frame)
        case Model():
            value = (value.base_palette, value.palettes, value.textures, value.parts)
        case dict():
            value = [
                (int(key), item) if str(key).isdigit() else item
                for key, item in value.items()
                if key != "Id" and not str(key).endswith(DERIVED)
            ]
    return [leaf for item in value for leaf in leaves(item)] if isinstance(value, list | tuple) else [value]


def spell(s):
    portal = s.kind == SpellKind.PORTAL_SUMMON
    durations = (0, 0, 0, s.duration) if portal else (s.duration, s.degrade_modifier, s.degrade_limit, 0)
    return (*s[:15], durations, s.formula, *s[19:])


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table["name"])
def test_a_table_reads_as_in_ace_to_its_last_byte(table):
    reader = Reader(stored(table["id"]))
    record = kinds.portal_kind(table["id"]).read(reader)
    id, *values = (getattr(record, name) for name in record.__struct_fields__)
    if id == SPELL_TABLE_ID:
        values[0] = {key: spell(each) for key, each in record.spells.items()}
    assert (id, reader.left) == (table["id"], 0)
    assert leaves(values) == leaves(table["fields"])


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table["name"])
def test_a_table_that_is_cut_short_is_malformed(table):
    data = stored(table["id"])
    for size in range(0, len(data) - 4, len(data) // 40 + 1):
        with pytest.raises(Malformed):
            kinds.portal_kind(table["id"]).read(Reader(data[:size]))


def test_a_table_is_read_once_however_small_the_cache(tmp_path):
    dats = make_dats(tmp_path, {SPELL_TABLE_ID: stored(SPELL_TABLE_ID)})
    dats._cache.capacity = 0
    first = dats.spell_table()
    dats.landblock(0)
    assert first.spells[7361].name == "Resolve"
    assert dats.spell_table() is first


def test_a_world_may_lack_the_tables(caplog):
    dats = reference()
    assert dats.spell_table() is dats.vital_table() is dats.creation_table() is None
    assert not caplog.records
