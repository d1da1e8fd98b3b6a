"""Health, stamina, mana and speed."""

from common.bus import topics
from drudge.bots.verbs.base import Verbs


class VitalsVerbs(Verbs):
    @property
    def health(self) -> topics.Vital:
        return self._session.info.health

    @property
    def stamina(self) -> topics.Vital:
        return self._session.info.stamina

    @property
    def mana(self) -> topics.Vital:
        return self._session.info.mana

    @property
    def run_rate(self) -> float:
        return self._session.info.run_rate
