"""Every message that ACE's writers made, read field by field and written back byte for byte."""

from collections import defaultdict

import msgspec
import pytest

from common.binary import Malformed, Reader, Writer
from common.messages import layout, stats
from common.messages.codec import GameAction, GameEvent, decode_client, decode_server, encode
from tests.reference import vectors

SERVER_FILES = [
    "update_motion",
    "update_position",
    "create_object",
    "object_messages",
    "login_messages",
    "stat_updates",
    "chat_and_events",
]

# The vectors' names for fields, where ours differ.
OUR_NAMES = {
    "is_autonomous": "autonomous",
    "movement_type": "type",
    "motion_flags": "flags",
    "forward_command": "forward",
    "sidestep_command": "sidestep",
    "turn_command": "turn",
    "sticky_guid": "sticky_to",
    "params_flags": "options",
    "distance_to_object": "distance",
    "desired_heading": "heading",
    "rotation_wxyz": "rotation",
    "wcid": "weenie_class",
    "palette": "base_palette",
    "sub_palettes": "palettes",
    "visual_desc": "visual",
    "visual_desc_sequence": "visual_sequence",
    "parent_guid": "parent",
    "child_guid": "child",
    "delete_seconds": "deleting",
    "slot_count": "slots",
    "use_turbine_chat": "turbine_chat",
    "has_throne_of_destiny": "throne_of_destiny",
    "max_sessions": "maximum",
    "product_id": "product",
    "xp": "experience",
    "init": "initial",
    "property": "key",
    "has_spell_set": "has_set",
    "start_time": "start",
    "stat_mod_type": "type",
    "stat_mod_key": "key",
    "stat_mod_value": "value",
    "event_sequence": "sequence",
    "action_sequence": "sequence",
    "options1": "first",
    "options2": "second",
}
OUR_NAMES_IN = {
    "update_motion": {"target_guid": "target"},
    "create_object": {"target_guid": "target"},
    "stat_updates": {"skill": "key", "attribute": "key", "vital": "key"},
    "client_actions": {
        "target": "to",
        "target_guid": "guid",
        **{
            f"{stamp}_sequence": stamp
            for stamp in ("instance", "server_control", "teleport", "force_position")
        },
    },
}


def leaves(value, names, name="", found=None):
    """Every number and text in a nest of values, listed under the name of the field that holds it."""
    found = defaultdict(list) if found is None else found
    if name == "destination":
        value = {"cell": value.cell, "xyz": value.origin}  # it has no rotation on the wire
    if isinstance(value, msgspec.Struct):
        value = {"type": value.__struct_config__.tag} | msgspec.structs.asdict(value)
    if isinstance(value, dict):
        for key, inner in value.items():
            if str(key).isdigit() or name in (
                "palettes",
                "textures",
                "parts",
            ):  # a table, or one of our tuples
                leaves([int(key), inner] if str(key).isdigit() else inner, names, name, found)
            else:
                leaves(inner, names, "xyz" if key in ("x", "y", "z") else names.get(key, key), found)
    elif isinstance(value, list | tuple):
        for inner in value:
            leaves(inner, names, name, found)
    elif value is not None:
        found[name].append(value)
    return found


def assert_holds(message, fields, names=None, ignored=()):
    ours = leaves(message, {})
    ours["opcode"] = [getattr(message, "opcode", None)]
    if isinstance(message, GameEvent):
        ours["event"] = [message.event.code]
    if isinstance(message, GameAction):
        ours["action"] = [message.action.code]
    for name, values in leaves(fields, OUR_NAMES | (names or {})).items():
        assert name in ignored or ours[name] == values, name


@pytest.mark.parametrize("file", SERVER_FILES)
def test_server_messages(file):
    for case in vectors(file):
        data = bytes.fromhex(case["hex"])
        message = decode_server(data)
        ignored = ["flags"] if file == "update_position" else []
        assert_holds(message, case["fields"], OUR_NAMES_IN.get(file), ignored)
        assert encode(message) == data, case["name"]


def test_position_flags_become_fields():
    for case in vectors("update_position"):
        message, flags = decode_server(bytes.fromhex(case["hex"])), case["fields"]["flags"]
        present = (message.velocity is not None, message.placement is not None, message.grounded)
        assert present == (bool(flags & 1), bool(flags & 2), bool(flags & 4))


@pytest.mark.parametrize("case", vectors("player_description"), ids=lambda case: case["name"])
def test_player_description(case):
    data, fields = bytes.fromhex(case["hex"]), case["fields"]
    message = decode_server(data)
    player = message.event
    assert encode(message) == data
    for table in ("ints", "int64s", "bools", "floats", "strings", "data_ids"):
        assert getattr(player.properties, table) == {int(k): v for k, v in fields.get(table, {}).items()}
    for key, position in fields.get("positions", {}).items():
        assert_holds(player.properties.positions[int(key)], position)
    for name, attribute in fields["attributes"].items():
        assert_holds(player.attributes[getattr(stats, name.upper())], attribute)
    for name, vital in fields["vitals"].items():
        assert_holds(player.vitals[getattr(stats, name.upper())], vital)
    for key, skill in fields["skills"].items():
        assert_holds(player.skills[int(key)], skill)
    for name, enchantments in fields.get("enchantments", {}).items():
        assert_holds(getattr(player.enchantments, name), enchantments)
    assert sorted(player.spells) == sorted(fields.get("spells", []))
    assert_holds(player.options, fields["options"])
    assert_holds(player, {"inventory": fields["inventory"], "equipped": fields["equipped"]})


def test_client_actions_that_ace_read_rightly():
    checked = 0
    for case in vectors("client_actions"):
        fields, data = dict(case["fields"]), bytes.fromhex(case["hex"])
        encoding = fields.pop("string_encoding", "utf8_char_count")
        if case["name"].startswith("jump_too_short"):
            with pytest.raises(Malformed):
                decode_client(data)
        elif encoding != "utf8_byte_count":
            message = decode_client(data)
            assert_holds(message, fields, OUR_NAMES_IN["client_actions"])
            if encoding == "utf8_char_count" or fields["text"].isascii():
                assert encode(message) == data, case["name"]
                assert case["ace"].get("text") == fields.get("text")
            checked += 1
    assert checked > 80


def test_primitives():
    for case in vectors("primitives"):
        fields, data = case["fields"], bytes.fromhex(case["hex"])
        codec = (
            layout.server_text if fields["kind"] == "string16" else layout.packed(fields.get("type_base", 0))
        )
        value, reader, writer = fields.get("text", fields.get("value")), Reader(data), Writer()
        assert (codec.read(reader), reader.left) == (value, 0), case["name"]
        codec.write(writer, value)
        assert bytes(writer) == data, case["name"]
