"""Makes one snapshot's poses of several sims'."""

from collections.abc import Collection, Sequence
from typing import Final

import numpy as np

from common.bus.poses import POSE

_WORDS: Final = POSE.size // 4  # of which the first is the guid


def merge_poses(sims: Sequence[tuple[bytes, Collection[int]]]) -> bytes:
    """Takes each sim's poses with the guids of the characters that it hosts, and gives one pose a body.

    A hosted character's comes from its own sim, since the others have it late, from the server. Any other
    body's comes from the first sim that has it.
    """
    if not sims:
        return b""
    tables = [np.frombuffer(poses, "<u4").reshape(-1, _WORDS) for poses, _ in sims]
    hosted = [
        table[np.isin(table[:, 0], list(guids))] for table, (_, guids) in zip(tables, sims, strict=True)
    ]
    rows = np.concatenate(hosted + tables)
    guids, first = np.unique(rows[:, 0], return_index=True)
    merged: bytes = rows[first[guids != 0]].tobytes()
    return merged
