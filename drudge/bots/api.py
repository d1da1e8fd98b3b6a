"""Everything that `drudge` exports, loaded together."""

from common.bus.topics import CastResult, SkillStat, Spell, Stat, Vital
from common.errors import DrudgeError
from common.routes.waypoints import Waypoint
from drudge.bots.bot import Bot
from drudge.bots.entry import attach, start
from drudge.bots.errors import (
    ActionError,
    DiedError,
    DisconnectedError,
    FizzledError,
    LackingError,
    NoPathError,
    NoRoomError,
    OutOfRangeError,
    OverriddenError,
    RefusedError,
    StuckError,
    TargetGoneError,
    TimedOutError,
    TradeChangedError,
)
from drudge.bots.events import Event, Events
from drudge.bots.route import Route
from drudge.bots.verbs.appraisal import Appraisal
from drudge.bots.verbs.chat import Chat, Tell
from drudge.bots.verbs.combat import Damage, Died, Killed
from drudge.bots.verbs.containers import Box
from drudge.bots.verbs.fellowship import Fellow, Fellowship
from drudge.bots.verbs.inventory import ItemGained, ItemLost
from drudge.bots.verbs.loot_profiles import LootProfile
from drudge.bots.verbs.movement import Teleported
from drudge.bots.verbs.objects import Appeared, Disappeared
from drudge.bots.verbs.paths import PlannedPath
from drudge.bots.verbs.presence import Disconnected, Reconnected
from drudge.bots.verbs.questions import Question
from drudge.bots.verbs.raw import RawMessage
from drudge.bots.verbs.shops import Shop
from drudge.bots.verbs.spell_book import Enchantment, EnchantmentEnded, SpellBook
from drudge.bots.verbs.trade import Trade, TradeOpened
from drudge.bots.world import Place, Ware, WorldObject
from drudge.hunting.hunt import hunt
from drudge.hunting.plan import MonsterRule
from drudge.hunting.tally import HuntReport

__all__ = [
    "ActionError",
    "Appeared",
    "Appraisal",
    "Bot",
    "Box",
    "CastResult",
    "Chat",
    "Damage",
    "Died",
    "DiedError",
    "Disappeared",
    "Disconnected",
    "DisconnectedError",
    "DrudgeError",
    "Enchantment",
    "EnchantmentEnded",
    "Event",
    "Events",
    "Fellow",
    "Fellowship",
    "FizzledError",
    "HuntReport",
    "ItemGained",
    "ItemLost",
    "Killed",
    "LackingError",
    "LootProfile",
    "MonsterRule",
    "NoPathError",
    "NoRoomError",
    "OutOfRangeError",
    "OverriddenError",
    "Place",
    "PlannedPath",
    "Question",
    "RawMessage",
    "Reconnected",
    "RefusedError",
    "Route",
    "Shop",
    "SkillStat",
    "Spell",
    "SpellBook",
    "Stat",
    "StuckError",
    "TargetGoneError",
    "Teleported",
    "Tell",
    "TimedOutError",
    "Trade",
    "TradeChangedError",
    "TradeOpened",
    "Vital",
    "Ware",
    "Waypoint",
    "WorldObject",
    "attach",
    "hunt",
    "start",
]
