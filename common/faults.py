"""Faults in Drudge's own code, which must harm only the action that met them."""

import logging
import traceback
from collections import Counter
from typing import Final

_ALWAYS_LOGGED: Final = 20  # repeats of a fault at one line; then every thousandth, or it would flood the log
_counts: Final[Counter[tuple[str, int]]] = Counter()


def log_fault(log: logging.Logger, error: Exception, doing: str) -> str:
    """Logs the traceback. Gives a sentence for whoever waits for the action."""
    sentence = f"A fault in Drudge while {doing}: {error!r}. Please report it, with the instance's logs."
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    _counts[place := (frame.f_code.co_filename, line)] += 1
    if (count := _counts[place]) <= _ALWAYS_LOGGED or count % 1000 == 0:
        log.error("%s%s", sentence, f" ({count} times so far)" if count > 1 else "", exc_info=error)
    return sentence
