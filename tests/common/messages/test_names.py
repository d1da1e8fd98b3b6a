"""The names of properties, options and notices."""

import msgspec

from common.messages import flags, weenie_errors
from common.messages.appraisal import AppraisalInfo
from common.messages.layout import ACTIONS, EVENTS
from common.messages.options import CharacterOption, SetCharacterOption, is_on, with_option
from common.messages.property_names import named_properties
from common.messages.stats import Options, PlayerDescription
from tests import gameplay


def records(recording, kind):
    for line in gameplay.lines(recording):
        message = line.message
        if isinstance(record := getattr(message, "event", getattr(message, "action", None)), kind):
            yield line.number, record


def test_each_property_of_the_recorded_appraisals_has_a_name():
    named = {}
    for _, info in records("appraisal_a", AppraisalInfo):
        named |= named_properties(info)
    assert [name for name in named if name.rpartition("_")[2].isdigit()] == []
    assert named["long_desc"] == "A vest of horn scales."
    assert named.keys() >= {"value", "armor_level", "item_workmanship", "weapon_defense"}


def test_the_skills_have_the_games_names():
    names = {skill.value: skill.name.lower() for skill in flags.SkillId}
    assert [names[key] for key in (6, 21, 24, 34, 44, 54)] == [
        "melee_defense",
        "healing",
        "run",
        "war_magic",
        "heavy_weapons",
        "summoning",
    ]


def test_each_named_notice_has_words():
    codes = [value for name, value in vars(weenie_errors).items() if name.isupper() and type(value) is int]
    assert len(set(codes)) == len(codes) > 70
    assert [code for code in codes if "no words" in weenie_errors.describe(code)] == []


def test_the_options_that_were_set_are_those_that_ace_holds():
    changed = set()
    for scenario in gameplay.SCENARIOS:
        notes = gameplay.notes(scenario)
        for recording in notes["files"]:
            last = [step for step in notes["events"] if step.get("state", {}).get(recording)][-1]
            for number, record in records(recording, PlayerDescription | SetCharacterOption):
                if isinstance(record, PlayerDescription):
                    options = record.options
                elif number <= last["last_line"][recording]:
                    options = with_option(options, CharacterOption(record.option), record.on)
                    changed.add(record.option)
            assert [options.first, options.second] == last["state"][recording]["options"], recording
    assert len(changed) >= 5


def test_each_option_has_a_bit_of_its_own():
    for option in CharacterOption:
        options = with_option(Options(), option, True)
        assert [other for other in CharacterOption if is_on(options, other)] == [option]
        assert with_option(options, option, False) == Options()


def test_no_field_hides_its_envelopes_in_decoded_lines():
    for kinds, envelope in (
        (EVENTS, {"guid", "event_sequence", "event"}),
        (ACTIONS, {"action_sequence", "action"}),
    ):
        for kind in kinds.values():
            assert not envelope & {field.encode_name for field in msgspec.structs.fields(kind)}, kind
