"""The names of the numbered properties: those by which servers' databases know them, in snake case.

Each line of `property_names.txt` has a table, an id, and the names of the properties from that id on.
"""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

# The fields of `stats.Properties` and `appraisal.AppraisalInfo`.
PropertyTable = Literal["ints", "int64s", "bools", "floats", "strings", "data_ids", "guids"]


@functools.cache
def property_names(table: PropertyTable) -> Mapping[int, str]:
    """A server may send ids that are not here, and two tables may use one name."""
    names: dict[int, str] = {}
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        of_table, first, *words = line.split()
        if of_table == table:
            names.update(enumerate(words, int(first)))
    return names
