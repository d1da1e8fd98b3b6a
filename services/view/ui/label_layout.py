"""Places labels on the screen so that none overprints another."""

from collections.abc import Iterable, Iterator
from typing import Final

MOST_LIFTS: Final = 3  # a label that had to rise further would seem to belong to something else

Box = tuple[float, float, float, float]  # left, top, right and bottom, in pixels


def stack_labels(wanted: Iterable[Box]) -> Iterator[float | None]:
    """The top of each label, or None for one that finds no room. Earlier labels keep their places."""
    placed: list[Box] = []
    for left, top, right, bottom in wanted:
        height = bottom - top
        highest = top - MOST_LIFTS * height
        in_column = [(box[3], box[1]) for box in placed if box[0] < right and left < box[2]]
        for other_bottom, other_top in sorted(in_column, reverse=True):
            if top < other_bottom and other_top < top + height:
                top = other_top - height
        if top >= highest:
            placed.append((left, top, right, top + height))
        yield top if top >= highest else None
