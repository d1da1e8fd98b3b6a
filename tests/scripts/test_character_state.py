"""What a bot sees of its character against what ACE held, at every recorded step."""

import json
import subprocess
import sys

import pytest

from common.dat.library import Dats
from common.errors import DrudgeError
from scripts import character_state
from tests.gameplay import SCENARIOS, SESSIONS, lines, notes
from tests.reference import ROOT

# For each key that lists things in no set order: the fields of each that a bot sees.
LISTS = {
    "possessions": ("guid", "wcid", "name", "container", "stack", "wielded"),
    "enchantments": ("spell", "category", "power", "caster"),
}
# What ACE never tells a client, by recording and step: each changes ACE's state into what a client must hold.
NEVER_TOLD = {
    # An attack puts ACE back in the mode that was last asked for. Drudge never shoots without ammunition.
    ("missile", step): lambda state: state | {"combat_mode": 1}
    for step in ("shoot with no ammunition", "wield ammunition")
}


@pytest.fixture(scope="module")
def dats(gameplay_dats):
    return Dats(gameplay_dats)


def comparable(state, keys):
    listed = {
        key: sorted(([each[name] for name in names] for each in state[key]), key=str)
        for key, names in LISTS.items()
    }
    fellowship = state["fellowship"] and {
        key: state["fellowship"][key] for key in ("name", "leader", "members")
    }
    return {key: state[key] for key in keys} | listed | {"fellowship": fellowship}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_bot_sees_what_ace_holds(dats, scenario):
    for recording in notes(scenario)["files"]:
        steps = [step for step in notes(scenario)["events"] if recording in step.get("state", ())]
        ends = [step["last_line"][recording] for step in steps]
        assert ends
        printed = character_state.states(dats, SESSIONS / f"{recording}.jsonl", ends)
        for step, text in zip(steps, printed, strict=True):
            ours, aces = json.loads(text), step["state"][recording]
            if allow := NEVER_TOLD.get((recording, step["step"])):
                assert comparable(ours, ours) != comparable(aces, ours)
                aces = allow(json.loads(json.dumps(aces)))
            assert comparable(ours, ours) == comparable(aces, ours), (recording, step["step"])


def test_lines_come_in_the_order_asked_for_from_a_file_as_powershell_saves_it(gameplay_dats, tmp_path):
    file = tmp_path / "saved again.jsonl"
    file.write_text((SESSIONS / "experience.jsonl").read_text() + "\n", encoding="utf-16", newline="\r\n")
    command = [sys.executable, ROOT / "scripts" / "character_state.py", gameplay_dats, file]
    done = subprocess.run([*command, "45", "29", "1", "45"], capture_output=True, text=True, check=True)
    strengths = [json.loads(line)["attributes"].get("strength") for line in done.stdout.splitlines()]
    assert [each and each["ranks"] for each in strengths] == [1, 0, None, 1]
    assert done.stderr == ""


@pytest.mark.parametrize(
    ("file", "line", "words"),
    [
        ("experience.jsonl", len(lines("experience")) + 1, "has no line"),
        (ROOT / "tests/releases/v0_1_0/walk.pcap", 1, "packet capture"),
        ("experience.notes.json", 1, "Cannot read"),
        ("absent.jsonl", 1, "Check the path"),
    ],
)
def test_bad_input_is_explained(dats, file, line, words):
    with pytest.raises(DrudgeError, match=words):
        character_state.states(dats, SESSIONS / file, [1, line])
