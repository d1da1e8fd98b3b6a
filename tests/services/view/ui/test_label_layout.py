from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from services.view.ui.label_layout import MOST_LIFTS, stack_labels

BOXES = st.builds(
    lambda left, top, width, height: (left, top, left + width, top + height),
    *(st.integers(*bounds) for bounds in ((0, 200), (0, 100), (10, 120), (16, 24))),
)


@given(st.lists(BOXES, min_size=1, max_size=30))
def test_no_label_overprints_another_or_strays_from_its_owner(boxes):
    tops = list(stack_labels(boxes))
    assert tops[0] == boxes[0][1]
    placed = []
    for (left, wanted, right, bottom), top in zip(boxes, tops, strict=True):
        if top is not None:
            assert 0 <= wanted - top <= MOST_LIFTS * (bottom - wanted)
            placed.append((left, top, right, top + bottom - wanted))
    for a, b in combinations(placed, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_labels_at_one_spot_are_stacked_and_the_last_are_left_out():
    apart = (50, 100, 90, 110)
    assert list(stack_labels([(0, 100, 50, 110)] * 5 + [apart])) == [100, 90, 80, 70, None, 100]
