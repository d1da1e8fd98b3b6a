import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from common.binary import Malformed, Reader
from common.cache import Cache
from common.dat import kinds, library
from common.dat.library import Dats
from common.dat.region import REGION_ID
from common.dat.tables import ITERATION_ID
from common.errors import DrudgeError
from tests.common.dat.making import copied, make_dats, reference
from tests.reference import ROOT, WORLD

HUMAN = 0x02000001


def test_a_missing_broken_or_mistaken_record_warns_once(tmp_path, caplog):
    dats = make_dats(tmp_path, {HUMAN: copied(HUMAN)[HUMAN][:99]} | copied(0x09000001))
    for _ in range(3):
        assert dats.setup(HUMAN) is dats.animation(0x03000001) is dats.animation(0x09000001) is None
    assert [message.split()[1] for message in caplog.messages] == ["0x02000001", "0x03000001", "0x09000001"]


def test_what_may_be_absent_is_so_in_silence(tmp_path, caplog):
    dats = make_dats(tmp_path, cell={0x0102FFFE: b""})
    assert dats.landblock(0x0101) is dats.landblock_info(0x0101) is dats.landblock_info(0x0102) is None
    assert dats.skill_table() is dats.motion_table(0) is None
    assert not caplog.records


def test_warnings_have_an_end(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(library, "MAX_WARNINGS", 5)
    dats = make_dats(tmp_path)
    for number in range(20):
        dats.setup(HUMAN + number)
    assert len(caplog.messages) == 6


def test_a_broken_region_or_iteration_is_an_error(tmp_path):
    dats = make_dats(tmp_path, {REGION_ID: b"junk", ITERATION_ID: b"\5\0\0\0"})
    with pytest.raises(DrudgeError, match="Cannot read the region"):
        dats.region()
    with pytest.raises(DrudgeError, match="Cannot read the iteration"):
        dats.iterations()


def test_heights_must_be_numbers(tmp_path):
    region = replace(reference().region(), heights=(math.inf,) * 256)
    with pytest.raises(DrudgeError, match="height table"):
        make_dats(tmp_path, {REGION_ID: region}).region()


def test_a_solid_mesh_is_the_physics_of_the_whole_one():
    wall, fence = 0x01000116, 0x0100011D
    assert reference().solid_mesh(wall).physics_polygons == reference().gfx_obj(wall).physics_polygons
    assert reference().solid_mesh(fence) is None


def test_records_are_kept_until_the_cache_is_full():
    dats = Dats(WORLD, cache_bytes=100_000)
    first = dats.setup(HUMAN)
    assert dats.setup(HUMAN) is first
    for number in range(2000):
        dats.surface(0x08002000 + number)
    assert dats.setup(HUMAN) is not first
    assert dats.setup(HUMAN) == first


def test_the_cache_drops_what_was_used_longest_ago():
    cache = Cache(10)
    cache.put("a", 1, 4)
    cache.put("b", 2, 4)
    cache.get("a")
    cache.put("c", 3, 4)
    assert [cache.get(key) for key in "abc"] == [1, None, 3]
    cache.put("huge", 4, 99)
    assert (len(cache), cache.get("huge")) == (1, 4)


def test_threads_may_share_the_files():
    dats = Dats(WORLD, cache_bytes=20_000)
    ids = [entry.id >> 16 for entry in dats.files["cell"].entries() if entry.id & 0xFFFF == 0xFFFF]
    with ThreadPoolExecutor(4) as pool:
        results = list(
            pool.map(lambda order: [dats.landblock(id).id >> 16 for id in order], [ids, ids[::-1]] * 2)
        )
    assert results == [ids, ids[::-1]] * 2


def test_reading_needs_neither_numpy_nor_pillow():
    script = "import sys, common.world.rays, practice_realm.island.layout"
    script += "; print({'numpy', 'PIL'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "set()"


def samples():
    """The largest small record of each kind."""
    found = {}
    for role, kind_of in (("portal", kinds.portal_kind), ("cell", kinds.cell_kind)):
        file = reference().files[role]
        entries = sorted((entry for entry in file.entries() if entry.size < 12_000), key=lambda e: e.size)
        found |= {kind_of(entry.id): (file, entry) for entry in entries if kind_of(entry.id)}
    return [pytest.param(kind, file.contents(entry), id=kind.name) for kind, (file, entry) in found.items()]


@pytest.mark.parametrize(("kind", "data"), samples())
@given(
    changes=st.lists(
        st.tuples(st.floats(0, 0.999), st.binary(min_size=1, max_size=4)), min_size=1, max_size=4
    )
)
def test_damaged_records_are_read_or_refused(kind, data, changes):
    damaged = bytearray(data)
    for place, junk in changes:
        at = int(place**2 * len(data))  # mostly near the head, where the counts are
        damaged[at : at + len(junk)] = junk
    try:
        assert kind.read(Reader(bytes(damaged))) is not None
    except Malformed as error:
        assert str(error)
