"""Appraising. The answer names its object, so any number may be asked for at once, even while busy."""

from typing import Final

from common.binary import Writer
from common.bus import topics
from common.dat.library import Dats
from common.messages.appraisal import ENCHANTED_WITH, AppraisalInfo, IdentifyObject
from services.sim.character.character import Character
from services.sim.character.feature import Feature, task
from services.sim.character.tasks import Task, TaskFailed

_PATIENCE: Final = 5.0  # seconds


class AppraisalFeature(Feature):
    @task(topics.Appraise)
    def _appraise(self, command: topics.Appraise) -> Task[topics.AppraisalReport]:
        info = yield from appraise(self.character, command.target)
        table = self.character.motion_world.dats.spell_table()
        spells = {spell & ~ENCHANTED_WITH for spell in info.spells}
        names = {spell: table.spells[spell].name for spell in spells if table and spell in table.spells}
        info.write(writer := Writer())
        return topics.AppraisalReport(bytes(writer), names)

    @task(topics.AskColours)
    def _look_up_colours(self, command: topics.AskColours) -> Task[list[tuple[int, int, int] | None]]:
        """A bot has no DAT files of its own in which to look."""
        yield from ()
        dyes = self.character.object_in_view(command.target).model.palettes
        return [_middle_colour(self.character.motion_world.dats, *dye) for dye in dyes]


def appraise(character: Character, guid: int) -> Task[AppraisalInfo]:
    gone = TaskFailed("target_gone", f"The server does not know object 0x{guid:08X}, or it is out of view.")
    if not 0 < guid <= 0xFFFFFFFF:
        raise gone

    def answer() -> AppraisalInfo | None:
        return next((m for m in inbox.messages if isinstance(m, AppraisalInfo) and m.guid == guid), None)

    with character.listening(AppraisalInfo) as inbox:
        character.send(IdentifyObject(guid))
        if not (yield from character.wait_until(answer, _PATIENCE, inbox)):
            yield from character.receipt()  # in case of a stall
    if (info := answer()) is None:
        raise TaskFailed("refused", "The server did not answer the appraisal.")
    if info == AppraisalInfo(guid, False):
        raise gone
    return info


def _middle_colour(dats: Dats, palette_id: int, offset: int, length: int) -> tuple[int, int, int] | None:
    """The offset and the length count eight colours each."""
    palette, start = dats.palette(palette_id), 4 * (8 * offset + 4 * length)
    if palette is None or start >= len(palette.bgra):
        return None
    blue, green, red = palette.bgra[start : start + 3]
    return red, green, blue
