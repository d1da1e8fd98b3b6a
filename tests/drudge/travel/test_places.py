import pytest

import drudge
from drudge import Place
from tests.game import Game


def test_a_loc_string_is_parsed_with_its_heading():
    place = Place.parse("Your location is: 0x7F0401AD [12.3199 -28.482 0.005] -0.338946 0 0 -0.940806")
    assert place == pytest.approx((0x7F0401AD, 12.3199, -28.482, 0.005, 219.63), abs=0.01)
    assert Place.parse(str(place)) == pytest.approx(place, abs=1e-3)
    with pytest.raises(drudge.DrudgeError, match="is not a place"):
        Place.parse("Holtburg")


def test_map_coordinates_have_no_height():
    place, standing = Place.parse("42.1N, 33.6E"), Place(0xA9B40019, 87, 16, 94)
    assert place == (0xA9B40019, 84, 12, 0, 0)
    assert place.distance_to(standing) == standing.distance_to("42.1n 33.6e") == 5
    assert standing.distance_to(place.offset(east=3)) == 4
    assert standing.distance_to(place._replace(z=82)) == 13
    assert Place.parse(str(place.offset(north=1))).distance_to(place) == pytest.approx(1, abs=0.01)


def test_exact_coordinates_are_those_of_real_routes_indoors_too():
    holtburg, network = Place(0xA9B40003, 14.393, 55.612, 78.198), Place(0x00070100, 130, -53.623, 0)
    assert (holtburg.ew, holtburg.ns) == pytest.approx((33.3099691669146, 42.2817183335622), abs=1e-5)
    assert (network.ew, network.ns) == pytest.approx((-101.408333333333, -96.5734279155731), abs=1e-5)
    assert network.map is None


def test_the_distance_to_whatever_goto_takes(home):
    async def script(bot):
        greeter = await bot.wait_for_object("Greeter")
        for same in (greeter, "greeter", greeter.guid, greeter.position, str(greeter.position)):
            assert bot.distance_to(same) == pytest.approx(greeter.distance, abs=1e-3)
        assert bot.distance_to("42.1N, 33.6E") == pytest.approx(4.9, abs=1e-3)
        for nothing in ("Asheron", 0x70000099, None):
            with pytest.raises(drudge.TargetGoneError):
                bot.distance_to(nothing)
        await bot.goto(Place.parse("42.1N, 33.6E"))
        assert bot.distance_to("42.1N, 33.6E") <= 1

    Game().play(script)
