"""What a character's fighting and casting must remember from one command to the next."""

import math
from dataclasses import dataclass, field


@dataclass(slots=True)
class CombatMemory:
    mode_due_by: float = -math.inf  # a change of mode has been asked for, and not answered yet
    series_ends_by: float = -math.inf  # an attack has been called off, and the server has not yet agreed
    put_away: tuple[int, ...] = ()  # the weapon and shield that made way for a caster
    ammunition: tuple[int, int] = (0, 0)  # the guid and class of the stack that was last shot from
    # The latest deaths that this connection has told of: by guid, the server's sentence if the kill was ours.
    kills: dict[int, str] = field(default_factory=dict)
    # The server never tells what lies on an item or on someone else: by guid and category, power and end.
    enchanted: dict[tuple[int, int], tuple[int, float]] = field(default_factory=dict)
