"""The protocol's flags and ids, under ACE's names. A server may send values that are not listed here.

Messages hold them as plain ints. `&` on an IntFlag is many times slower than on an int, so code that
runs every tick keeps a member's `.value` in a constant of its own.
"""

# ruff: noqa: F403
from common.messages.flags.characters import *
from common.messages.flags.objects import *
from common.messages.flags.properties import *
