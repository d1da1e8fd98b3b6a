"""What a character can hear and do, a file for each feature."""

from typing import Final

from services.sim.features.appraisal import AppraisalFeature
from services.sim.features.attack import AttackFeature
from services.sim.features.buffs import BuffsFeature
from services.sim.features.casting import CastingFeature
from services.sim.features.channels import ChannelsFeature
from services.sim.features.chat import ChatFeature
from services.sim.features.combat import CombatFeature
from services.sim.features.containers import ContainersFeature
from services.sim.features.deaths import DeathsFeature
from services.sim.features.effects import EffectsFeature
from services.sim.features.experience import ExperienceFeature
from services.sim.features.fellowship import FellowshipFeature
from services.sim.features.inventory import InventoryFeature
from services.sim.features.items import ItemsFeature
from services.sim.features.modes import ModesFeature
from services.sim.features.movement import MovementFeature
from services.sim.features.objects import ObjectsFeature
from services.sim.features.options import OptionsFeature
from services.sim.features.paths import PathsFeature
from services.sim.features.questions import QuestionsFeature
from services.sim.features.raw import RawFeature
from services.sim.features.recall import RecallFeature
from services.sim.features.route_steps import RouteStepsFeature
from services.sim.features.sheet import SheetFeature
from services.sim.features.shops import ShopsFeature
from services.sim.features.spell_book import SpellBookFeature
from services.sim.features.teleports import TeleportsFeature
from services.sim.features.trade import TradeFeature
from services.sim.features.travel import TravelFeature
from services.sim.features.use import UseFeature
from services.sim.features.vitals import VitalsFeature
from services.sim.features.weapons import WeaponsFeature
from services.sim.features.wielding import WieldingFeature

# A message goes to their handlers in this order. Objects come first, so that the rest see the world as it is.
FEATURES: Final = (
    ObjectsFeature,
    VitalsFeature,
    InventoryFeature,
    SheetFeature,
    SpellBookFeature,
    ExperienceFeature,
    OptionsFeature,
    ChatFeature,
    QuestionsFeature,
    FellowshipFeature,
    ChannelsFeature,
    CombatFeature,
    DeathsFeature,
    ModesFeature,
    WeaponsFeature,
    AttackFeature,
    CastingFeature,
    BuffsFeature,
    EffectsFeature,
    RecallFeature,
    MovementFeature,
    TravelFeature,
    PathsFeature,
    TeleportsFeature,
    RouteStepsFeature,
    UseFeature,
    ItemsFeature,
    WieldingFeature,
    ContainersFeature,
    ShopsFeature,
    TradeFeature,
    AppraisalFeature,
    RawFeature,
)
