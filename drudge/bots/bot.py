"""The object that a script is handed: every feature's verbs together."""

from drudge.bots.verbs.casting import CastingVerbs
from drudge.bots.verbs.chat import ChatVerbs
from drudge.bots.verbs.combat import CombatVerbs
from drudge.bots.verbs.movement import MovementVerbs
from drudge.bots.verbs.objects import ObjectVerbs
from drudge.bots.verbs.paths import PathVerbs
from drudge.bots.verbs.presence import PresenceVerbs
from drudge.bots.verbs.raw import RawVerbs
from drudge.bots.verbs.routes import RouteVerbs
from drudge.bots.verbs.screenshot import ScreenshotVerbs
from drudge.bots.verbs.sheet import SheetVerbs
from drudge.bots.verbs.shops import ShopVerbs
from drudge.bots.verbs.spell_book import SpellBookVerbs
from drudge.bots.verbs.trade import TradeVerbs
from drudge.bots.verbs.travel import TravelVerbs
from drudge.bots.verbs.use import UseVerbs
from drudge.bots.verbs.vitals import VitalsVerbs


class Bot(  # a feature that builds on others stands before them
    RouteVerbs,
    ShopVerbs,
    TradeVerbs,
    PresenceVerbs,
    ObjectVerbs,
    MovementVerbs,
    TravelVerbs,
    PathVerbs,
    UseVerbs,
    ChatVerbs,
    CombatVerbs,
    CastingVerbs,
    RawVerbs,
    SheetVerbs,
    SpellBookVerbs,
    VitalsVerbs,
    ScreenshotVerbs,
):
    """One character. It does one thing at a time: a new movement overrides the one under way.

    Every action takes a `timeout` in seconds, stops the character if it is cancelled, and raises an
    `ActionError` that says why it failed.
    """

    def __repr__(self) -> str:
        return f"<Bot {self.name!r}>"
