import json
import math

import pytest
from msgspec.structs import replace

from common.dat.tables import ITERATION_ID
from common.errors import DrudgeError
from drudge.dat_tools import check, examine, show
from tests.common.dat.making import copied, make_folder, patch, reference, word_at
from tests.reference import WORLD, expected

HUMAN = 0x02000001


def test_the_reference_world_passes(capsys):
    assert check(WORLD)
    lines = capsys.readouterr().out.splitlines()
    assert ["EnvCell", "17", "0"] in [line.split() for line in lines]
    assert lines[-1] == "4,461 records read to their last byte, 0 failed, 1 empty or of other kinds."


def test_progress_is_reported():
    parts = []
    examine(WORLD, parts.append)
    assert parts == sorted(parts)
    assert 0 < parts[0] < 0.2 < 0.8 < parts[-1] <= 1


def test_each_failure_is_named(tmp_path, capsys):
    human = copied(HUMAN)[HUMAN]
    make_folder(tmp_path, {HUMAN: human[:-9], HUMAN + 1: human + b"spare"}, {ITERATION_ID: b""})
    assert not check(tmp_path)
    output = capsys.readouterr().out
    assert "client_portal.dat: Setup 0x02000001: 4 bytes are needed" in output
    assert "client_portal.dat: Setup 0x02000002: 5 of its" in output
    assert "client_cell_1.dat: Required record 0xFFFF0001" in output


def test_a_looping_directory_fails_the_check(tmp_path):
    path = make_folder(tmp_path) / "client_cell_1.dat"
    root = word_at(path, 0x160)
    patch(path, root + 4, root, root)
    assert "Directory: the directory loops" in examine(tmp_path).failures[0]


def test_show_gives_json_for_every_kind():
    ids = {item["type"]: item["hex"] for role in ("portal", "cell") for item in expected("objects")[role]}
    shown = {kind: json.loads(show(WORLD, id)) for kind, id in ids.items()}
    assert {kind for kind, record in shown.items() if not record["fields"]} == {"wave"}
    human = json.loads(show(WORLD, " 02000001 "))
    assert (human["kind"], human["fields"]["parts"][0]) == ("Setup", "0x01000108")
    assert human["fields"]["height"] == pytest.approx(1.835)


def test_show_tells_files_apart_and_copes_with_nan(tmp_path):
    setup = replace(reference().setup(HUMAN), height=math.nan)
    make_folder(tmp_path, {0x02000100: setup}, {0x02000100: reference().env_cell(0x01D90108)})
    assert json.loads(show(tmp_path, "0x02000100"))["fields"]["height"] == "nan"
    assert json.loads(show(tmp_path, "cell:0x02000100"))["kind"] == "EnvCell"


@pytest.mark.parametrize(("id", "complaint"), [("human", "not a record's id"), ("0x02999999", "no record")])
def test_show_refuses(id, complaint):
    with pytest.raises(DrudgeError, match=complaint):
        show(WORLD, id)
