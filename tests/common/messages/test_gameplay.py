"""The messages of items, combat, magic and company, against the bytes that ACE wrote and read."""

import struct

import msgspec
import pytest

from common.binary import Malformed
from common.messages import appraisal, channels, chat, fellowship, magic, properties, salvage, vendors
from common.messages.codec import GameAction, GameEvent, decode_client, decode_server, encode
from common.messages.objects import Weenie
from common.position import Position
from tests import gameplay
from tests.reference import GAMEPLAY, vectors

FILES = sorted(path.stem for path in GAMEPLAY.glob("vectors/*.json") if path.stem != "formulas")

# Our name for each of the vectors' fields, where it differs: in any record, and then by record.
OUR_NAMES = {
    "property": "key",
    "xp": "experience",
    "share_xp": "share_experience",
    "wcid": "weenie_class",
    "chat_type": "kind",
}
OUR_NAMES_IN = {
    "AppraisalInfo": {
        "target": "guid",
        "armour": "armor",
        "armour_levels": "armor_levels",
        "armour_marks": "armor_highlights",
        "weapon_marks": "weapon_highlights",
    },
    "ArmorProfile": {"electric": "lightning"},
    "AttackMissed": {"name": "defender"},
    "ConfirmationDone": {"type": "kind"},
    "ConfirmationRequest": {"type": "kind"},
    "ConfirmationResponse": {"type": "kind", "accept": "yes"},
    "CreatureProfile": {"highlight": "enchanted", "colour": "improved"},
    "Effect": {"speed": "intensity"},
    "Enchantment": {"set": "spell_set"},
    "Evaded": {"name": "attacker"},
    "FellowInfo": {"xp_cached": "cached_experience", "luminance_cached": "cached_luminance"},
    "FellowshipInfo": {"members": "fellows"},
    "GiveItem": {"target": "receiver"},
    "Highlights": {"highlight": "enchanted", "colour": "improved"},
    "Hit": {"name": "defender", "fraction": "share"},
    "IdentifyObject": {"target": "guid"},
    "InventoryRemoveObject": {"item": "guid"},
    "ItemMana": {"mana": "fraction"},
    "QueryHealth": {"target": "guid"},
    "SetCharacterOption": {"value": "on"},
    "SetStackSize": {"stack": "size"},
    "UpdateFellow": {"update_type": "kind"},
    "UpdateHealth": {"target": "guid", "health": "fraction"},
    "VendorInfo": {"deals_magic": "buys_magic"},
    "VendorItem": {
        "stack": "stack_size",
        "max_stack": "max_stack_size",
        "item_capacity": "items_capacity",
        "container_capacity": "containers_capacity",
    },
    "WatchFellowship": {"panel_open": "on"},
    "WeaponProfile": {
        "time": "speed",
        "damage_mod": "damage_factor",
        "max_velocity": "launch_speed",
        "offense": "attack_factor",
        "velocity_estimated": "launch_speed_estimated",
    },
    "Wounded": {"name": "attacker", "fraction": "share", "location": "body_part"},
}
# What follows from the rest, and so is checked by writing the bytes back.
FRAMING = {"flags", "size", "blob_type", "dispatch", "payload_size", "twelve"}


def flat(record):
    """A record's values in the vectors' shapes, under our names."""
    values = msgspec.structs.asdict(record)
    match record:
        case Position():
            return values | dict(zip(("qw", "qx", "qy", "qz"), record.rotation, strict=True))
        case appraisal.CreatureProfile():
            for part in filter(None, (record.attributes, record.highlights)):
                values |= flat(part)
        case vendors.VendorItem(weenie=weenie):
            values |= flat(weenie) | {"icon": weenie.icon & 0xFFFFFF}
        case fellowship.FellowshipInfo():
            values["departed"] = list(record.departed.items())
        case channels.RoomSpeech():
            values["result"] = 0
    if "conditions" in values:
        values["conditions"] = record.conditions[0] | record.conditions[1] << 32
    return values


def assert_same(ours, theirs):
    if isinstance(ours, msgspec.Struct):
        values, names = flat(ours), OUR_NAMES | OUR_NAMES_IN.get(type(ours).__name__, {})
        for name, value in theirs.items():
            if name not in FRAMING:
                assert_same(values[names.get(name, name)], value)
    elif isinstance(ours, dict):
        assert ours == {int(key): value for key, value in theirs.items()}
    elif isinstance(ours, list | tuple):
        for our, their in zip(ours, theirs.values() if isinstance(theirs, dict) else theirs, strict=True):
            assert_same(our, their)
    else:
        assert ours == theirs


def assert_holds(message, fields):
    fields = dict(fields)
    assert message.opcode == fields.pop("opcode")
    match message:
        case GameEvent(guid, sequence, record):
            envelope = [fields.pop(key) for key in ("player_guid", "event_sequence", "event")]
            assert [guid, sequence, record.code] == envelope
        case GameAction(sequence, record):
            assert [sequence, record.code] == [fields.pop("action_sequence"), fields.pop("action")]
        case channels.TurbineChat(record) | record:
            pass
    assert_same(record.channels if hasattr(record, "channels") else record, fields)


def cases(file):
    decode = decode_client if file == "client_actions" else decode_server
    return [(case, bytes.fromhex(case["hex"]), decode) for case in vectors(file, GAMEPLAY)]


@pytest.mark.parametrize("file", FILES)
def test_each_vector_gives_its_fields_and_its_bytes_again(file):
    for case, data, decode in cases(file):
        if "error" in case.get("ace", ()):
            with pytest.raises(Malformed):
                decode(data)
        else:
            assert_holds(decode(data), case["fields"])
            assert encode(decode(data)) == data, case["name"]


@pytest.mark.parametrize("file", FILES)
def test_a_vector_cut_short_is_malformed(file):
    for case, data, decode in cases(file):
        for size in range(0, len(data) - 3, 3):  # only padding may be missing
            if case["name"].startswith("buy") and size == len(data) - 4:  # and the currency
                continue
            with pytest.raises(Malformed):
                decode(data[:size])


@pytest.mark.parametrize("recording", gameplay.RECORDINGS)
def test_each_recorded_message_is_known_and_written_back_exactly(recording):
    for line in gameplay.lines(recording):
        assert encode(line.message) == line.data, line.number


def event(code, body):
    return struct.pack("<4I", GameEvent.opcode, 1, 2, code) + body


def action(code, body):
    return struct.pack("<3I", GameAction.opcode, 2, code) + body


@pytest.mark.parametrize(
    ("decode", "data"),
    [
        (decode_server, event(0x0196, struct.pack("<2I", 1, 2**32 - 1))),
        (decode_server, event(0x00C9, struct.pack("<4I", 1, 0x10, 1, 2**31))),
        (decode_server, event(0x0062, bytes(40) + struct.pack("<I", 2**32 - 1))),
        (decode_server, event(0x02B4, struct.pack("<3I", 40, 0, 2**30))),
        (decode_server, event(0x02BE, struct.pack("<2H", 0xFFFF, 16))),
        (decode_client, action(0x005F, struct.pack("<2I", 1, 2**32 - 1))),
        (decode_client, action(0x027D, struct.pack("<2I", 1, 2**32 - 1))),
    ],
    ids=["contents", "spells", "wares", "materials", "fellows", "purchase", "salvage"],
)
def test_an_absurd_count_is_refused_before_any_reading(decode, data):
    with pytest.raises(Malformed, match="does not fit"):
        decode(data + bytes(64))


# No recording has these. The bytes were laid out by hand, from what ACE's source writes and reads.
UNRECORDED = [
    (
        event(0x02B4, struct.pack("<3I IdI IdI i", 40, 0, 2, 61, 7.5, 12, 64, 3.25, 4, 25)),
        salvage.SalvageResult(
            40, (), (salvage.SalvagedMaterial(61, 7.5, 12), salvage.SalvagedMaterial(64, 3.25, 4)), 25
        ),
    ),
    (
        event(0x00C9, struct.pack("<3I 3I 6H", 7, 0xE40, 1, 8, 0x400000, 2, 1, 0, 3, 2, 5, 4)),
        appraisal.AppraisalInfo(
            7,
            True,
            hook=appraisal.HookProfile(8, 0x400000, 2),
            armor_highlights=appraisal.Highlights(1, 0),
            weapon_highlights=appraisal.Highlights(3, 2),
            resistance_highlights=appraisal.Highlights(5, 4),
        ),
    ),
    (
        event(
            0x02BE,
            struct.pack(
                "<2H H2s 5I 2H 2H H2s 5I", 0, 16, 2, b"Us", 9, 1, 0, 0, 1, 0, 32, 1, 32, 1, b"Q", *range(5)
            ),
        ),
        fellowship.FellowshipInfo(
            name="Us",
            leader=9,
            share_experience=True,
            locked=True,
            locks=(fellowship.FellowshipLock("Q", (0, 1, 2, 3, 4)),),
        ),
    ),
    (event(0x02BE, b""), fellowship.FellowshipInfo()),
    (action(0x027D, struct.pack("<4I", 5, 2, 6, 7)), salvage.SalvageItems(5, (6, 7))),
    (action(0x0032, struct.pack("<H6sI", 5, b"hello", 9)), chat.TellByGuid("hello", 9)),
    (action(0x0262, b""), magic.RecallToHouse()),
    (action(0x0278, b""), magic.RecallToMansion()),
    (action(0x02AB, b""), magic.RecallToAllegianceTown()),
]


@pytest.mark.parametrize(("data", "record"), UNRECORDED, ids=[type(case[1]).__name__ for case in UNRECORDED])
def test_layouts_that_no_recording_shows(data, record):
    if data.startswith(struct.pack("<I", GameEvent.opcode)):
        message, decode = GameEvent(1, 2, record), decode_server
    else:
        message, decode = GameAction(2, record), decode_client
    assert (decode(data), encode(message)) == (message, data)


def test_another_objects_position_property():
    data = struct.pack("<IB3I7f", 0x02DC, 3, 7, 14, 0xA9B40001, 1, 2, 3, 1, 0, 0, 0)
    place = Position(0xA9B40001, 1.0, 2.0, 3.0, (1.0, 0.0, 0.0, 0.0))
    assert decode_server(data) == properties.PublicUpdatePositionProperty(3, 7, 14, place)


@pytest.mark.parametrize("stock", [vendors.UNLIMITED, 0, 1, 2**23 - 1])
def test_a_wares_stock_is_the_signed_low_24_bits(stock):
    message = GameEvent(
        1, 2, vendors.VendorInfo(3, 0, items=(vendors.VendorItem(stock, 4, Weenie("Apple")),))
    )
    assert decode_server(encode(message)) == message


@pytest.mark.parametrize("length", [0, 127, 128, 255, 256, 257, 384, 512, 0x7FFF])
def test_a_rooms_line_of_any_length_is_whole_in_both_directions(length):
    text = ("😀" * 20_000)[: length // 2] + "x" * (length % 2)
    said = channels.TalkInRoom(1, 2, text, 3, 2)
    heard = channels.TurbineChat(channels.RoomSpeech(2, "Alda", text, 3, 2))
    assert (decode_client(encode(said)), decode_server(encode(heard))) == (said, heard)


def test_a_rooms_line_beyond_the_length_field_is_refused():
    with pytest.raises(Malformed, match="32,767"):
        encode(channels.TalkInRoom(1, 2, "x" * 0x8000, 3, 2))


def test_turbine_chat_in_the_wrong_direction_is_malformed():
    with pytest.raises(Malformed, match="type 3"):
        decode_server(encode(channels.TalkInRoom(1, 2, "hi", 3, 2)))
    with pytest.raises(Malformed, match="type 5"):
        decode_client(encode(channels.TurbineChat(channels.RoomReceipt(1))))
