"""Path smoothing: joins a search's steps into a few long legs, since the body stops at every corner."""

from collections.abc import Generator
from typing import Final

from common.position import is_indoors
from services.sim.navigation.probe import ROOMY, TIGHT, GroundPoint, Probe
from services.sim.navigation.search import Node

_DETOUR: Final = 4.0  # metres that a corner must add to the way for it to be worth drawing in
_ROUNDS: Final = 2
_HALVINGS: Final = 3
_MISSES: Final = 3
_SAME_FLOOR: Final = 0.5


def smooth_path(last: Node, probe: Probe) -> Generator[None, None, list[GroundPoint]]:
    """The corners of the path that ends at this node, without its start."""
    nodes = [last]
    while parent := nodes[-1].parent:
        nodes.append(parent)
    nodes = yield from _straighten(probe, nodes[::-1])
    for _ in range(_ROUNDS):
        if not (yield from _tighten_corners(probe, nodes)):
            break
        nodes = yield from _straighten(probe, nodes)
    return [node.point for node in nodes[1:]]


def _straighten(probe: Probe, nodes: list[Node]) -> Generator[None, None, list[Node]]:
    kept = [nodes[0]]
    at, last = 0, len(nodes) - 1
    while at < last:
        reach = yield from _furthest(probe, nodes, at, last, ROOMY)
        # A squeeze is only as long as it has to be, with a run-up on either side.
        squeeze = at + 1
        while squeeze < last and any(node.tight for node in nodes[squeeze : squeeze + 2]):
            squeeze += 1
        if squeeze > reach:
            reach = max(reach, (yield from _furthest(probe, nodes, at, squeeze, TIGHT)))
        kept.append(nodes[reach])
        at = reach
    return kept


def _furthest(
    probe: Probe, nodes: list[Node], at: int, last: int, margin: float
) -> Generator[None, None, int]:
    """The furthest node that a straight walk reaches, found by strides that double while they succeed."""
    reach, leap, misses = at + 1, 1, 0
    while reach < last and misses < _MISSES:
        aim = min(reach + leap + misses, last)
        if (yield from _joins(probe, nodes[at].point, nodes[aim].point, margin)):
            reach, leap, misses = aim, leap * 2, 0
        elif leap > 1:
            leap = 1
        elif aim == last:
            break
        else:
            misses += 1
    return reach


def _tighten_corners(probe: Probe, nodes: list[Node]) -> Generator[None, None, bool]:
    """Slide the wide corners of the coarse lattice along their legs. True if any moved."""
    moved = False
    for number in range(1, len(nodes) - 1):
        before, after = nodes[number - 1].point, nodes[number + 1].point
        for towards in (after, before):
            corner = nodes[number].point
            legs = corner.distance_to(before.x, before.y) + corner.distance_to(after.x, after.y)
            if is_indoors(corner.cell) or legs < before.distance_to(after.x, after.y) + _DETOUR:
                break
            share = change = 0.5
            for _ in range(_HALVINGS):
                x, y = corner.x + (towards.x - corner.x) * share, corner.y + (towards.y - corner.y) * share
                end, complete, _, _ = yield from probe.walk(before, x, y, ROOMY)
                change /= 2.0
                if complete and (yield from _joins(probe, end, after, ROOMY)):
                    nodes[number], moved = Node(end), True
                    share += change
                else:
                    share -= change
    return moved


def _joins(
    probe: Probe, start: GroundPoint, wanted: GroundPoint, margin: float
) -> Generator[None, None, bool]:
    end, complete, _, _ = yield from probe.walk(start, wanted.x, wanted.y, margin)
    return complete and abs(end.z - wanted.z) < _SAME_FLOOR
