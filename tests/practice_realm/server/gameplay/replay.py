"""Plays a gameplay scenario's requests to the realm, and compares each step with what ACE did.

The realm is given ACE's world database, characters and objects. Each request is sent at its recorded time.
After each step, every client must have had the same messages as from ACE (see gist.py), in the same order
within each of the two queues and at about the same times, and the realm must be in the state that the notes
give. What the realm itself creates has other guids than on ACE, and these are paired as they turn up.
"""

import functools
import itertools
import struct
from typing import NamedTuple

from common.dat.library import Dats
from common.messages import login, stats
from common.messages.codec import code_at
from common.messages.flags import PropertyInt
from common.messages.movement import UpdatePosition
from common.messages.objects import CreateObject
from practice_realm.server.connection import OBJECT_OPCODES
from practice_realm.server.rules.inventory import InventoryRule
from tests import gameplay
from tests.practice_realm.server.gameplay import staging
from tests.practice_realm.server.gameplay.gist import PLAYER_STATE, gist_of, message_of, object_state
from tests.practice_realm.server.probe import Bench
from tests.practice_realm.server.recorded_content import recorded_content

OUR_GUIDS = range(0x80100000, 0x80200000)  # ACE used none of these
SLACK = 0.25  # seconds
ONE_TICK = 0.025

dats_in = functools.cache(Dats)


class Heard(NamedTuple):
    when: float
    about_objects: bool  # which of the two queues it came in
    message: object


def heard(when, data):
    return Heard(when, code_at(data) in OBJECT_OPCODES, message_of(data))


def _as_sent(entry):
    return entry.when


class Replay:
    """Steps are named by their numbers in the notes' `events`, from 0. Subclass it to compare otherwise."""

    player_state = PLAYER_STATE
    slack = SLACK

    def __init__(self, scenario, dats_folder):
        self.notes = gameplay.notes(scenario)
        self.steps = self.notes["events"]
        self.bench = Bench(
            dats_in(dats_folder), content=recorded_content(), populated=False, starter_characters=False
        )
        self.realm, self.world = self.bench.realm, self.bench.realm.world
        self.world.guids = iter(OUR_GUIDS)
        self.ace_guids = {}  # by the realm's
        self.probes = {name: self.bench.probe() for name in self.notes["files"]}
        self._script = []  # what is yet to be done, each with its time
        self._from_ace = {}
        for name, probe in self.probes.items():
            self._prepare_client(name, probe)

    def check(self, differs=(), by_chance=(), joined=(), untimed=(), before=(), last=None):
        """Runs the scenario up to step `last`, and fails if a step does not agree.

        `differs` and `by_chance` give the reason for each step that is let off. One in `differs` must
        really differ. For what waits for a heartbeat, which falls at a chance moment on ACE, a step can be
        `untimed`, or `joined` with the next and untimed too.
        `before` has a function of the replay for each step that needs setting up.
        """
        faults, start = [], 0
        for number, step in enumerate(self.steps[: None if last is None else last + 1]):
            if number in before:
                self.at(step["t"] - ONE_TICK, functools.partial(before[number], self))
            self.stage(number)
            self._run_to(step["state_t"])
            if number in joined:
                continue
            found = self._compare(step, timed=number == start and number not in untimed)
            if found and number not in differs and number not in by_chance:
                faults.append(f"step {number}, {step['step']}:\n" + "\n".join(found))
            elif not found and number in differs:
                faults.append(f"step {number}, {step['step']}, agrees although it is let off")
            self.carry_over(step)
            start = number + 1
        assert not faults, "\n\n".join(faults)

    def at(self, when, action):
        self._script.append((when, action))

    def player(self, recording):
        return self.world.players[self.notes["files"][recording]["player_guid"]]

    def our_guid(self, ace_guid):
        """ACE gives a guid out again when its object is gone, so the latest pairing counts."""
        return next((ours for ours, aces in reversed(self.ace_guids.items()) if aces == ace_guid), ace_guid)

    def stage(self, number):
        """Does what was done inside ACE: makes new objects and items, and sets vitals."""
        step = self.steps[number]
        if step["by"] != "server" and step["step"] != "enter the world":
            return
        earlier = {each["guid"] for each in self.steps[number - 1]["world"]} if number else set()
        for noted in step["world"]:
            if noted["guid"] not in earlier:
                self._stage_object(noted, step["t"], quietly=number == 0)
        if step["by"] == "server":
            self.at(step["t"], lambda: self._stage_characters(self.steps[number - 1], step))

    def carry_over(self, step):
        """Takes ACE's word for what chance and heartbeats decide, lest it spoil the next step."""
        for name, state in step["state"].items():
            if player := self.world.players.get(self.notes["files"][name]["player_guid"]):
                player.sheet.total_xp, player.sheet.unspent_xp = state["total_xp"], state["unspent_xp"]
                for vital, noted in state["vitals"].items():
                    player.sheet.set_current(staging.VITALS[vital], noted["current"])

    def is_background(self, entry, others):
        """What comes in no answer to anything: ageing, recovery, and the positions of those who move."""
        match entry.message:
            case stats.UpdateInt(key=PropertyInt.AGE) | login.DatInterrogation():
                return True
            case UpdatePosition(guid=guid):
                return guid in self.world.players or self._is_creature(guid)
            case stats.UpdateCurrentVital():
                beside = (each.message for each in others if abs(each.when - entry.when) < ONE_TICK)
                return all(
                    isinstance(each, stats.UpdateCurrentVital | stats.UpdateInt | UpdatePosition)
                    for each in beside
                )
        return False

    def _is_creature(self, guid):
        return hasattr(self.world.objects.get(self.our_guid(guid)), "sheet")

    def _prepare_client(self, name, probe):
        about = self.notes["files"][name]
        timed = list(zip(about["message_times"], gameplay.lines(name), strict=True))
        self._from_ace[name] = [(line.number, heard(t, line.data)) for t, line in timed if line.from_server]
        messages = [entry.message for _, entry in self._from_ace[name]]
        description = next(each for each in messages if isinstance(each, stats.PlayerDescription))
        body = next(each for each in messages if isinstance(each, CreateObject))
        state = next(step["state"][name] for step in self.steps if name in step["state"])
        account = self.realm.accounts.open(about["account"], "secret")
        account.characters.append(staging.character_from(self.world, description, body, state))
        self.at(timed[0][0] - 0.2, lambda: probe.request(about["account"]))
        self.at(timed[0][0] - 0.05, probe.respond)
        for when, line in timed:
            if not line.from_server:
                self.at(when, lambda data=line.data: probe.send(self._with_our_guids(data)))

    def _with_our_guids(self, data):
        whole = len(data) // 4
        words = map(self.our_guid, struct.unpack_from(f"<{whole}I", data))
        return struct.pack(f"<{whole}I", *words) + data[4 * whole :]

    def _stage_object(self, noted, start, quietly):
        sightings = [
            (entry.when, entry.message.physics.position)
            for _, entry in itertools.chain(*self._from_ace.values())
            if isinstance(entry.message, CreateObject) and entry.message.guid == noted["guid"]
            if entry.when >= start and entry.message.physics.position
        ]
        when, position = min(sightings, key=lambda each: each[0], default=(start, None))
        position = position or staging.position_of(noted["position"])
        add = self.world.add if quietly else self.world.spawn
        self.at(0.0 if quietly else when, lambda: add(staging.object_from(self.world, noted, position)))

    def _stage_characters(self, previous, step):
        for name, state in step["state"].items():
            player, had = self.player(name), {each["guid"] for each in previous["state"][name]["possessions"]}
            for noted in state["possessions"]:
                if noted["guid"] not in had:
                    player.rule(InventoryRule).receive(staging.item_from(self.world, noted))
            if step["step"].startswith(("set ", "fill ")):
                vital = step["step"].split()[1]
                if state["vitals"][vital]["current"] != previous["state"][name]["vitals"][vital]["current"]:
                    player.set_vital(staging.VITALS[vital], state["vitals"][vital]["current"])

    def _run_to(self, moment):
        self._script.sort(key=lambda entry: entry[0])
        while self._script and self._script[0][0] <= moment:
            when, action = self._script.pop(0)
            self.bench.run_to(when)
            action()
        self.bench.run_to(moment)

    def _compare(self, step, timed):
        faults = []
        for name, last_line in step["last_line"].items():
            aces = [entry for number, entry in self._from_ace[name] if number <= last_line]
            del self._from_ace[name][: len(aces)]
            ours = [heard(*entry) for entry in self.probes[name].inbox]
            self.probes[name].inbox.clear()
            for about_objects in (False, True):
                sides = (self._answers(side, about_objects) for side in (aces, ours))
                faults += [f"  {name}: {fault}" for fault in self._message_faults(*sides, timed)]
        return faults + self._state_faults(step)

    def _answers(self, entries, about_objects):
        """With their times. Objects that are described together come in no fixed order."""
        kept = [e for e in entries if e.about_objects == about_objects and not self.is_background(e, entries)]
        runs = itertools.groupby(kept, lambda entry: isinstance(entry.message, CreateObject))
        answers = [
            e for made, run in runs for e in sorted(run, key=self._creation_order if made else _as_sent)
        ]
        return [(entry.when, self.gist(entry.message)) for entry in answers]

    def gist(self, message):
        return gist_of(message)

    def _creation_order(self, entry):
        weenie, guid = entry.message.weenie, entry.message.guid
        return weenie.name, weenie.stack_size or 0, self.ace_guids.get(guid, guid)

    def _message_faults(self, aces, ours, timed):
        if [kind for _, (kind, _) in aces] != [kind for _, (kind, _) in ours]:
            return [
                f"{who} sent {' '.join(kind for _, (kind, _) in side)}"
                for who, side in (("ACE", aces), ("the realm", ours))
            ]
        faults = []
        for (then, (kind, expected)), (now, (_, found)) in zip(aces, ours, strict=True):
            faults += self._differences(kind, expected, found)
            if timed and abs(now - then) > self.slack:
                faults.append(f"{kind} came at {now:.2f} s, not at {then:.2f} s")
        return faults

    def _state_faults(self, step):
        faults = []
        for name, state in step["state"].items():
            found = {key: read(self.player(name)) for key, read in self.player_state.items()}
            faults += self._differences(f"  state of {name}", state, found, only_ours=True)
        others = [obj for guid, obj in self.world.objects.items() if guid not in self.world.players]
        return faults + self._differences("  world", step["world"], list(map(object_state, others)), True)

    def _differences(self, path, expected, found, only_ours=False):
        """Pairs the guids that are new to both. `only_ours` skips the keys that the realm leaves out."""
        if isinstance(expected, dict) and isinstance(found, dict):
            keys = found if only_ours else expected | found
            pairs = [(f"{path}.{key}", expected.get(key), found.get(key)) for key in keys]
        elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
            if only_ours and expected and isinstance(expected[0], dict):
                expected, found = (sorted(side, key=self._listing_order) for side in (expected, found))
            pairs = [
                (f"{path}[{index}]", *pair) for index, pair in enumerate(zip(expected, found, strict=True))
            ]
        else:
            return [] if self._same(expected, found) else [f"{path} is {found!r:.400}, not {expected!r:.400}"]
        return [fault for pair in pairs for fault in self._differences(*pair, only_ours)]

    def _listing_order(self, entry):
        return entry.get("wcid", 0), self.ace_guids.get(entry.get("guid"), entry.get("guid", 0))

    def _same(self, expected, found):
        if isinstance(found, int) and found in OUR_GUIDS and isinstance(expected, int):
            return self.ace_guids.setdefault(found, expected) == expected
        if isinstance(found, float) and isinstance(expected, int | float):
            return abs(found - expected) < 1e-4
        return found == expected
