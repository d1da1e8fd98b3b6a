"""Peace, melee, missile and magic mode."""

import math
from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages import combat, stats
from common.messages.flags import PropertyInt
from services.sim.character.character import Character
from services.sim.character.feature import REFUSALS, Feature, refusal
from services.sim.character.tasks import Task
from services.sim.motion.controller import Controller

_NUMBERS: Final[dict[topics.Mode, int]] = {
    "peace": combat.PEACE_MODE,
    "melee": combat.MELEE_MODE,
    "missile": combat.MISSILE_MODE,
    "magic": combat.MAGIC_MODE,
}
_MODES: Final = {number: mode for mode, number in _NUMBERS.items()}

# Seconds
_ANSWER_PATIENCE: Final = 10.0  # the server first lets the change before it play out
_LONGEST_STANCE_CHANGE: Final = 4.0


class ModesFeature(Feature):
    @on(stats.UpdateInt)
    def _note_mode(self, update: stats.UpdateInt) -> None:
        if update.key == PropertyInt.COMBAT_MODE and update.value in _MODES:
            character, memory, mode = self.character, self.character.combat, _MODES[update.value]
            character.update_combat(mode=mode)
            # Another mode than was asked for may be a refusal, or may come from a change of weapon before it.
            grace = 0.0 if mode == memory.mode_asked else _LONGEST_STANCE_CHANGE
            memory.mode_due_by = min(memory.mode_due_by, character.now + grace)


def enter_mode(character: Character, controller: Controller, mode: topics.Mode) -> Task[None]:
    """Returns once the stance has been taken. What is wielded must suit the mode."""
    memory = character.combat

    def answered() -> bool:
        return character.now >= memory.mode_due_by

    yield from character.wait_until(answered, math.inf)  # a cancelled command may have asked for another
    if character.mode == mode:
        return
    yield from character.wait_until(lambda: not character.requests.unanswered, math.inf)  # or a cast fizzles
    with character.listening(*REFUSALS) as inbox:
        character.send(combat.ChangeCombatMode(_NUMBERS[mode]))
        memory.mode_asked, memory.mode_due_by = mode, character.now + _ANSWER_PATIENCE
        yield from character.wait_until(answered, math.inf)
        yield from character.receipt()  # the stance comes in a message of its own, and must not stop a walk
        yield from character.wait_until(lambda: not controller.actor.playback.pending, _LONGEST_STANCE_CHANGE)
    if character.mode != mode:
        raise refusal(inbox.messages, f"The server did not allow {mode} mode.")
