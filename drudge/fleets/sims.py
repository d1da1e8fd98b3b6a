"""How many sims a fleet has, and which characters each of them hosts."""

import math
import os
import sys
from typing import Final

import psutil

from common.errors import DrudgeError

MAX_SIMS: Final = 10  # with more, each one's share of the chat's burst would be under a line
_EASY_LOAD: Final = 250  # characters a sim, which leaves room for busy bots
_FULL_LOAD: Final = 800  # beyond which it can fall behind even with light ones
_OTHER_CORES: Final = 2  # for net and the bots


def check_sims(sims: int) -> None:
    if not 1 <= sims <= MAX_SIMS:
        raise DrudgeError(f"A fleet has 1 to {MAX_SIMS} sims, not {sims:,}. Change that, or leave it out.")


def usable_cores() -> int:
    if sys.platform == "darwin":  # which cannot hold a process to some of them
        return os.cpu_count() or 1
    return len(psutil.Process().cpu_affinity())


def sims_needed(characters: int, cores: int) -> int:
    """A further sim costs work of its own, so without a core to spare it is added only when it must be."""
    with_spare_cores = min(math.ceil(characters / _EASY_LOAD), cores - _OTHER_CORES)
    without = min(math.ceil(characters / _FULL_LOAD), cores)
    return max(with_spare_cores, without)


def share_out(accounts: list[str], sims: int) -> dict[str, list[str]]:
    """The accounts of each sim by its name, or nothing if one sim hosts them all.

    Each gets an unbroken run of the list. Those listed together are likely to play together, and
    characters in one sim share the bodies of what they see.
    """
    sims, count = min(sims, len(accounts)), len(accounts)
    if sims == 1:
        return {}
    return {f"sim-{n + 1}": accounts[n * count // sims : (n + 1) * count // sims] for n in range(sims)}
