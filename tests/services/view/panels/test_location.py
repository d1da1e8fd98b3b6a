from common.coordinates import parse_place
from tests.services.view.fake_sim import town


def test_loc_shows_and_copies_a_place_that_reads_back(inputs):
    inputs.enter("/loc")
    assert parse_place(inputs.last_line).position.distance_to(town(84, 7.1)) < 1e-4
    assert inputs.ui.to_copy in inputs.last_line
