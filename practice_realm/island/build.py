"""Assembles the island's records and writes them as DAT files."""

from pathlib import Path
from typing import Final

from common.dat.cells import LandblockInfo
from common.dat.tables import (
    ITERATION_ID,
    Iteration,
)
from common.position import blocks_around
from practice_realm.island.characters.bodies import make_characters
from practice_realm.island.dat_writer.container import write_dat
from practice_realm.island.dat_writer.records import encode
from practice_realm.island.items.apparel import apparel
from practice_realm.island.items.item_model import add_item
from practice_realm.island.items.supplies import supplies
from practice_realm.island.items.valuables import valuables
from practice_realm.island.items.weapons import weapons
from practice_realm.island.layout import VILLAGE
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.places.dungeon import make_dungeon
from practice_realm.island.places.plants import make_plants, make_scenes
from practice_realm.island.places.props import make_objects, make_props
from practice_realm.island.places.region import make_region
from practice_realm.island.places.terrain import REACH, IslandTerrain
from practice_realm.island.places.village import make_village
from practice_realm.island.tables.creation import creation_table
from practice_realm.island.tables.manoeuvres import manoeuvre_tables
from practice_realm.island.tables.spell_icons import make_spell_icons
from practice_realm.island.tables.spells import spell_tables
from practice_realm.island.tables.stats import stat_tables

_ITERATIONS: Final = {"portal": 2072, "cell": 982}  # retail's, which is what ACE expects


def write_island(folder: Path) -> None:
    catalog, land = AssetCatalog(), IslandTerrain()
    plants, props = make_plants(catalog), make_props(catalog)
    make_region(catalog, make_scenes(catalog, plants))
    make_characters(catalog)
    make_objects(catalog)
    for id, item in (weapons() | apparel() | supplies() | valuables()).items():
        add_item(catalog, id, item)
    make_spell_icons(catalog)
    for table in (*stat_tables(), *spell_tables(), creation_table(), *manoeuvre_tables()):
        catalog.add(table)

    placed = make_village(catalog, land, plants, props)
    settled = {record.id >> 16 for record in placed if isinstance(record, LandblockInfo)}
    landblocks = [land.landblock(id, has_info=id in settled) for id in blocks_around(VILLAGE, REACH)]
    cell_records: dict[int, object] = {record.id: record for record in landblocks}
    cell_records |= {record.id: record for record in placed + make_dungeon(catalog, props)}

    for role, records in (("portal", catalog.records), ("cell", cell_records)):
        records[ITERATION_ID] = Iteration(_ITERATIONS[role], ((1, _ITERATIONS[role]),))
        write_dat(folder, role, ((id, encode(record)) for id, record in records.items()))
