"""ACE's game messages, a file for each feature. Importing them here fills the tables in `layout`."""

from common.messages import (  # noqa: F401
    chat,
    codec,
    combat,
    effects,
    items,
    login,
    magic,
    movement,
    objects,
    ping,
    position_reports,
    questions,
    social,
    stats,
    use,
    weenie_errors,
)
