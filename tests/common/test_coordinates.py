import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.coordinates import loc_text, map_text, parse_place
from common.errors import DrudgeError


@pytest.mark.parametrize(
    "text",
    [
        "42.1N 33.6E",
        "42.1n, 33.6e",
        " 42,1 N,33,6 E\r\n",
        "33.6E 42.1N",
        "@tele 42.1N 33.6E",
        '\ufeff"4.21e1N 33.6E"',
        "[42.1N, 33.6E]",
        "Holtburg (42.1N, 33.6E)",
        "Holtburg,42.1N,33.6E",
        "Holtburg-42.1N/33.6E",
        "Level 5,42.1N 33.6E",
        "42.1N33.6E",
        "42.1 North, 33.6 East",
        'Town Crier tells you, "The 2nd smith is at 42.1N, 33.6E."',
        "42.1N, 33.6E  # wait 5s, then go 12 m north",
        "<Tell:IIDString:1342177290:Bob>Bob<\\Tell> says, 42.1N, 33.6E!",
        "Greeter 0x80000001 at 42.1N, 33.6E, I said 42.1n 33.6e",
        "Bring 25000 pyreals to 42.1N, 33.6E",
        "Hmm...42.1N, 33.6E",
        "Holtburg\u200b42.1N, 33.6E",
        "4\u200b2.1N, 33.\u00ad6E",
    ],
)
def test_map_coordinates(text):
    position, on_ground = parse_place(text)
    assert (position.cell, position.x, position.y, on_ground) == (0xA9B40019, 84, 12, True)
    assert map_text(position) == "42.1N, 33.6E"


def test_south_and_west_are_negative():
    assert map_text(parse_place("12.3S 0.5W").position) == "12.3S, 0.5W"


@pytest.mark.parametrize(
    "text",
    [
        "0x7F0401AD [12.319900 -28.482000 0.005000] -0.338946 0.000000 0.000000 -0.940806",
        "Your location is: 0X7f0401ad [12.3199 -28.482 5E-3] -0.339 0 0 -0.941",
        "@teleloc 7F0401AD 12,3199 -28,482 0,005 -0,339 0 0 -0,941",
        "/TELELOC\t0x7F0401AD,[12.3199,-28.482,0.005], -3.39 0 0 -9.41",
        "0x7F0401AD [12,3199, −28,482, 0,005] -0,339 0 0 -0,941",
        "[12:30] Location: (0x7F0401AD [12.3199 -28.482 0.005] -0.339 0 0 -0.941).",
        "0x7F0401AD [12.3199 -28.482 0.005] -0.339 0 0 -0.941 // 2nd floor, 3 drudges",
        "Meet at 7F0401AD [12.3199 -28.482 0.005] -0.339 0 0 -0.941 3 times a day",
        "Cave-0x7F0401AD [12.3199 -28.482 0.005] -0.339 0 0 -0.941",
        "It is at...0x7F0401AD [12.3199 -28.482 0.005] -0.339 0 0 -0.941",
        "0x7F0401AD [12.3199 \u201328.482 0.005] \u20130.339 0 0 \u20130.941",
    ],
)
def test_loc_strings(text):
    position, on_ground = parse_place(text)
    assert (position.cell, position.origin, on_ground) == (0x7F0401AD, (12.3199, -28.482, 0.005), False)
    assert position.heading == pytest.approx(219.6, abs=0.1)
    assert map_text(position) is None
    assert parse_place(loc_text(position)).position.origin == position.origin


def test_an_outdoor_place_past_the_edge_belongs_to_the_next_landblock():
    position = parse_place("0xA9B40019 200 7 94").position
    assert (position.cell, position.x) == (0xAAB40001, 8)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Holtburg", "not a place"),
        ("-42.1N 33.6E", "not a place"),
        ("from 42.1N, 33.6E to 40N, 30E", "2 places"),
        ("42.1N 33.6E 12.0S", "2 places"),
        ("142N 33E, or 42N 33E", "2 places"),
        ("0xA9B40019 [84 7.1 94] near 42.1N, 33.6E", "2 places"),
        ("0xA9B40019 [84 7.1 94] 0x01D90102 [20 -44 0]", "2 places"),
        ("0xA9B40019 [84 7.1 94] 1 0", "not 5 numbers"),
        ("42N 33S", "one of E and W"),
        ("142N 33E", "the map ends"),
        ("0xA9B40019 [84 7.1]", "not 2 numbers"),
        ("0xA9B40019 [84 7.1] 3 drudges here", "not 2 numbers"),
        ("42.1N 33.6E...40N 30E", "2 places"),
        ("42\u00b71N 33.6E", "not a place"),
        ("42°30N 33E", "not a place"),
        ("0xA9B40019 [84 nan 3]", "'nan' is not a number"),
        ("0xFFB40019 [84 7 3]", "no cell"),
        ("\x1b[2J", r"\\x1b"),
        ("1" * 10_000, "too long"),
    ],
)
def test_errors_name_the_cause(text, cause):
    with pytest.raises(DrudgeError, match=cause):
        parse_place(text)


@given(st.from_regex(r"(0x[0-9A-F]{8})?[-0-9., \[\]eNSEW]{0,30}", fullmatch=True))
def test_any_text_is_a_finite_place_or_a_clear_error(text):
    try:
        assert parse_place(text).position.finite
    except DrudgeError as error:
        assert "Give map coordinates" in str(error)


def test_a_comma_after_a_word_is_no_decimal_mark():
    assert map_text(parse_place("(Holtburg),42N,33E").position) == "42.0N, 33.0E"
    assert map_text(parse_place("at 42,5N 33,5E").position) == "42.5N, 33.5E"
