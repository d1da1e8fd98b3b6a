import hashlib
import random
import struct
import zlib

import pytest

from common.binary import Malformed
from common.dat.container import DatFile
from common.dat.library import Dats
from common.errors import DrudgeError
from practice_realm.island.dat_writer.container import write_dat
from tests.common.dat.making import make_folder, patch, reference, word_at
from tests.reference import expected

ROOT_AT = 0x160
FIRST_ENTRY_AT = 4 + 63 * 4  # within a node's first block


@pytest.mark.parametrize("role", ["portal", "cell"])
def test_every_reference_file_by_hash(role):
    wanted, file = expected("index")[role], reference().files[role]
    assert [(e.id, e.size) for e in file.entries()] == [(f["id"], f["size"]) for f in wanted["files"]]
    for other in wanted["files"]:
        assert hashlib.sha256(file.read(other["id"])).hexdigest() == other["sha256"]
    assert reference().iterations()[role].total == wanted["iteration"]
    assert file.read(0x00000001) is None


@pytest.mark.parametrize("count", [0, 1, 61, 62, 63, 62 * 62 - 1, 62 * 62, 5000])
def test_written_directories_of_every_shape(tmp_path, count):
    dice = random.Random(count)
    records = {
        id: dice.randbytes(dice.choice((0, 1, 252, 253, 700))) for id in dice.sample(range(2**32), count)
    }
    file = DatFile(write_dat(tmp_path, "cell", records.items()))
    assert [entry.id for entry in file.entries()] == sorted(records)
    assert all(file.read(id) == data for id, data in records.items())


def test_a_record_longer_than_one_read(tmp_path):
    data = random.Random(0).randbytes(300_000)
    assert DatFile(write_dat(tmp_path, "portal", [(1, data)])).read(1) == data


def test_filler_in_the_header_and_in_a_leaf(tmp_path):
    path = write_dat(tmp_path, "portal", [(7, b"seven")])
    patch(path, 0x100, *[0xCDCDCDCD] * 16)
    patch(path, word_at(path, ROOT_AT) + 4, *[0xCDCDCDCD] * 62)
    assert (DatFile(path).read(7), DatFile(path).read(8)) == (b"seven", None)


@pytest.mark.parametrize(
    ("link", "complaint"),
    [(1024, "loops"), (0x80000800, "no block in use"), (0, "no block in use"), (1 << 30, "no block in use")],
)
def test_a_broken_chain(tmp_path, link, complaint):
    path = write_dat(tmp_path, "portal", [(1, bytes(3000))])
    patch(path, 1024, link)
    with pytest.raises(Malformed, match=complaint):
        DatFile(path).read(1)


def test_a_size_beyond_the_file(tmp_path):
    path = write_dat(tmp_path, "portal", [(1, b"x")])
    patch(path, word_at(path, ROOT_AT) + FIRST_ENTRY_AT + 12, 0xFFFFFFF0)
    with pytest.raises(Malformed, match="size of 4,294,967,280"):
        DatFile(path).read(1)


def test_a_directory_that_loops(tmp_path):
    path = write_dat(tmp_path, "portal", [(5, b"x")])
    root = word_at(path, ROOT_AT)
    patch(path, root + 4, root, root)
    file = DatFile(path)
    with pytest.raises(Malformed, match="loops"):
        file.find(4)
    with pytest.raises(Malformed, match="loops"):
        list(file.entries())


@pytest.mark.parametrize(
    ("claimed", "complaint"), [(5000, None), (10, "does not inflate"), (1 << 31, "limit")]
)
def test_compressed_entries(tmp_path, claimed, complaint):
    path = write_dat(tmp_path, "portal", [(1, struct.pack("<I", claimed) + zlib.compress(b"a" * 5000))])
    patch(path, word_at(path, ROOT_AT) + FIRST_ENTRY_AT, 1)
    if complaint:
        with pytest.raises(Malformed, match=complaint):
            DatFile(path).read(1)
    else:
        assert DatFile(path).read(1) == b"a" * 5000


def test_names_in_any_case_and_optional_files(tmp_path):
    for path in list(make_folder(tmp_path, language={}, highres={}).iterdir()):
        path.rename(path.with_name(path.name.upper()))
    assert set(Dats(tmp_path).iterations()) == {"portal", "cell", "language", "highres"}


def _old_layout(path):
    path.write_bytes(bytes(0x12C) + b"BT\0\0" + bytes(1000))


def _old_names(path):
    path.rename(path.with_name("PORTAL.DAT"))


def _a_folder(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize(
    ("harm", "complaint"),
    [
        (lambda path: path.unlink(), "There is no client_portal.dat"),
        (lambda path: path.write_bytes(b""), "truncated"),
        (lambda path: path.write_bytes(path.read_bytes()[:0x150]), "truncated"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "truncated"),
        (lambda path: path.write_bytes(b"PK" * 5000), "not an Asheron's Call DAT"),
        (
            lambda path: path.write_bytes(path.with_name("client_cell_1.dat").read_bytes()),
            "not the portal file",
        ),
        (lambda path: patch(path, 0x144, 4), "damaged"),
        (lambda path: patch(path, ROOT_AT, 0), "damaged"),
        (lambda path: patch(path, word_at(path, ROOT_AT) + 4 + 62 * 4, 62), "claims 62 entries"),
        (_old_layout, "before June 2005"),
        (_old_names, "before June 2005"),
        (_a_folder, "not a file"),
    ],
)
def test_files_that_cannot_be_opened(tmp_path, harm, complaint):
    harm(make_folder(tmp_path) / "client_portal.dat")
    with pytest.raises(DrudgeError, match=complaint):
        Dats(tmp_path)


def test_no_such_folder(tmp_path):
    with pytest.raises(DrudgeError, match="Cannot read the DAT folder"):
        Dats(tmp_path / "nowhere")
