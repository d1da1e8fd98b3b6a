"""Small DAT folders made for one test."""

import functools
import struct

from common.dat.library import Dats
from common.dat.region import REGION_ID
from common.dat.tables import ITERATION_ID, Iteration
from practice_realm.island.dat_writer.container import write_dat
from practice_realm.island.dat_writer.records import encode
from tests.reference import WORLD

ITERATION = {ITERATION_ID: Iteration(1, ((1, 1),))}


@functools.cache
def reference():
    return Dats(WORLD)


def copied(*ids):
    """The bytes of those records in the reference portal file."""
    return {id: reference().files["portal"].read(id) for id in ids}


def make_folder(folder, portal=(), cell=(), **optional):
    """Each file's records are a dict from id to bytes or to a record. The region and iterations come free."""
    for role, records in ({"portal": copied(REGION_ID) | dict(portal), "cell": cell} | optional).items():
        items = (ITERATION | dict(records)).items()
        write_dat(
            folder, role, [(id, item if isinstance(item, bytes) else encode(item)) for id, item in items]
        )
    return folder


def make_dats(folder, portal=(), cell=(), **optional):
    return Dats(make_folder(folder, portal, cell, **optional))


def patch(path, offset, *words):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(struct.pack(f"<{len(words)}I", *words))


def word_at(path, offset):
    return struct.unpack_from("<I", path.read_bytes(), offset)[0]
