"""Where the tests find what ACE recorded and what other people published."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
WIRE = ROOT / "tests" / "data" / "wire"
WORLD = ROOT / "tests" / "data" / "world"
GAMEPLAY = ROOT / "tests" / "data" / "gameplay"
PUBLIC = ROOT.parent / "shared" / "public"

needs_public = pytest.mark.skipif(not PUBLIC.is_dir(), reason="../shared/public is absent")


def vectors(name, folder=WIRE):
    return json.loads((folder / "vectors" / f"{name}.json").read_text(encoding="utf-8"))["cases"]


def expected(name):
    return json.loads((WORLD / "expected" / f"{name}.json").read_text(encoding="utf-8"))


def json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]
