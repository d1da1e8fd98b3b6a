"""Plays the client's half of a recorded scenario to the realm, at the recorded times."""

import itertools
import json
from typing import NamedTuple

from msgspec.structs import replace

from common.messages import login, stats
from common.messages.codec import EVENT_CODE_AT, GameEvent, code_at, decode_server
from common.messages.movement import UpdatePosition, VectorUpdate
from common.messages.objects import CreateObject, PlayerTeleport
from practice_realm.server.connection import OBJECT_OPCODES
from practice_realm.server.world.standing_places import STANDING
from tests.practice_realm.server.probe import Bench
from tests.reference import WIRE, json_lines

SESSIONS = WIRE / "sessions"


class Recording(NamedTuple):
    sent: list  # by the client: when, bytes
    answered: list


def recordings(scenario):
    notes = json.loads((SESSIONS / f"{scenario}.notes.json").read_text(encoding="utf-8"))
    found = {}
    for name, about in notes["files"].items():
        lines = list(zip(about["message_times"], json_lines(SESSIONS / f"{name}.jsonl"), strict=True))
        sides = [
            [(t, bytes.fromhex(m["hex"])) for t, m in lines if m["dir"] == way] for way in ("c2s", "s2c")
        ]
        found[name] = Recording(*sides)
    return found


def teleports(recording):
    """When the server teleported this client, and where to."""
    messages = [(when, decode_server(data)) for when, data in recording.answered]
    return [
        (when, replace(after.position, z=after.position.z - STANDING))
        for (when, message), (_, after) in itertools.pairwise(messages)
        if isinstance(message, PlayerTeleport)
    ]


def replay(scenario, steps=(), **options):
    """`steps` are what was done inside the server: when, and a function of the realm.

    Gives, for each client, what ACE answered and what the realm did.
    """
    bench = Bench(populated=False, starter_characters=False, **options)
    script = [(when, lambda step=step: step(bench.realm)) for when, step in steps]
    pairs = {}
    for name, recording in recordings(scenario).items():
        probe = bench.probe()
        pairs[name] = recording.answered, probe.inbox
        start = recording.answered[0][0]
        account = next(
            decode_server(data).account for _, data in recording.answered if code_at(data) == 0xF658
        )
        script.append((max(start - 0.2, 0.0), lambda probe=probe, account=account: probe.request(account)))
        script.append((start - 0.02, probe.respond))
        script += [(when, lambda probe=probe, data=data: probe.send(data)) for when, data in recording.sent]
    for when, step in sorted(script, key=lambda entry: entry[0]):
        bench.run_to(when)
        step()
    bench.run_to(max(recorded[-1][0] for recorded, _ in pairs.values()) + 0.2)
    return pairs


def gist(data):
    """What must agree in a message. Most must in every byte.

    The look of objects, the character sheet and the texts of the welcome are the server's own.
    """
    opcode, message = code_at(data), decode_server(data)
    match message:
        case CreateObject(guid, _, physics, weenie):
            return (
                "create",
                guid,
                physics.state,
                weenie.item_type,
                weenie.description_flags,
                weenie.use_radius,
            )
        case UpdatePosition(position=place):  # the rest comes from ACE's physics
            place = replace(place, z=round(place.z, 3))
            return replace(message, position=place, grounded=True, velocity=None)
        case VectorUpdate(velocity=velocity):
            return replace(message, velocity=tuple(round(part, 3) for part in velocity))
        case GameEvent(event=stats.PlayerDescription()) | login.ServerName():
            return type(message).__name__
    if opcode == GameEvent.opcode:
        return "event", code_at(data, EVENT_CODE_AT), data[16:]
    return message or data


def _is_background(data):
    """Ageing, recovery, welcomes, and the question about DAT files, which has no fixed place."""
    if code_at(data) == GameEvent.opcode and code_at(data, EVENT_CODE_AT) == 0x0004:
        return True
    return (
        code_at(data)
        in (stats.UpdateInt.opcode, stats.UpdateCurrentVital.opcode, login.DatInterrogation.opcode)
        or b"Welcome to" in data
    )


def assert_alike(recorded, ours, until=float("inf"), keep=lambda gist: True, slack=0.25):
    """The same messages in the same order within each queue, and once in the world at the same times."""
    entered = next((when for when, data in recorded if code_at(data) == 0xF74B), until)
    for objects in (True, False):
        theirs, mine = (
            [
                (when, gist(data))
                for when, data in side
                if when < until
                and (code_at(data) in OBJECT_OPCODES) == objects
                and not _is_background(data)
                and keep(gist(data))
            ]
            for side in (recorded, ours)
        )
        theirs, mine = _creations_in_order(theirs), _creations_in_order(mine)
        for (then, expected), (now, found) in zip(theirs, mine, strict=False):
            assert found == expected, f"at {then} s ACE sent {expected}, and at {now} s the realm {found}"
            assert then < entered or abs(now - then) <= slack, f"{found} came at {now} s, not {then}"
        assert [found for _, found in mine] == [expected for _, expected in theirs]


def _creations_in_order(messages):
    """Objects that come into view together have no fixed order."""
    runs = itertools.groupby(
        messages, key=lambda entry: isinstance(entry[1], tuple) and entry[1][0] == "create"
    )
    return [entry for created, run in runs for entry in (sorted(run, key=lambda e: e[1]) if created else run)]
