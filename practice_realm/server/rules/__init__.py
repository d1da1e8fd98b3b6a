"""The rules of the game, a file for each feature.

A file holds its feature's kinds of object, and a `Rule` if the feature takes actions or keeps state for
each player.
"""

from typing import Final

from practice_realm.server.rules.appraisal import AppraisalRule
from practice_realm.server.rules.attacks import AttackRule
from practice_realm.server.rules.channels import ChannelRule
from practice_realm.server.rules.chat import ChatRule
from practice_realm.server.rules.combat import CombatRule
from practice_realm.server.rules.commands import CommandRule
from practice_realm.server.rules.death import DeathRule
from practice_realm.server.rules.experience import ExperienceRule
from practice_realm.server.rules.fellowship import FellowshipRule
from practice_realm.server.rules.gifts import GiftRule
from practice_realm.server.rules.ground import ContainerRule
from practice_realm.server.rules.handling import HandlingRule
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.rules.item_use import ItemUseRule
from practice_realm.server.rules.jumping import JumpRule
from practice_realm.server.rules.keys import KeysRule
from practice_realm.server.rules.lifestones import RecallCommandRule
from practice_realm.server.rules.magic.casting import CastRule
from practice_realm.server.rules.magic.enchantments import EnchantmentRule
from practice_realm.server.rules.magic.item_spells import ItemSpellRule
from practice_realm.server.rules.magic.spell_book import SpellBookRule
from practice_realm.server.rules.movement import MovementRule
from practice_realm.server.rules.moving_items import ItemMoveRule
from practice_realm.server.rules.options import OptionsRule
from practice_realm.server.rules.portals import PortalRule
from practice_realm.server.rules.presence import PresenceRule
from practice_realm.server.rules.questions import QuestionRule
from practice_realm.server.rules.refereeing import RefereeRule
from practice_realm.server.rules.salvage import SalvageRule
from practice_realm.server.rules.trade import TradeRule
from practice_realm.server.rules.use import UseRule
from practice_realm.server.rules.vendors import ShopRule
from practice_realm.server.rules.vitae import VitaeRule
from practice_realm.server.rules.vitals import VitalsRule
from practice_realm.server.rules.wielding import WieldRule

# An action or an event goes to their handlers in this order.
RULES: Final = (
    RefereeRule,
    PresenceRule,
    VitalsRule,
    InventoryRule,
    MovementRule,
    KeysRule,
    JumpRule,
    UseRule,
    HandlingRule,
    ItemMoveRule,
    WieldRule,
    ContainerRule,
    ItemUseRule,
    GiftRule,
    ShopRule,
    TradeRule,
    SalvageRule,
    AppraisalRule,
    QuestionRule,
    PortalRule,
    CombatRule,
    AttackRule,
    CastRule,
    DeathRule,
    VitaeRule,
    ExperienceRule,
    OptionsRule,
    ItemSpellRule,
    EnchantmentRule,
    SpellBookRule,
    RecallCommandRule,
    FellowshipRule,
    ChannelRule,
    ChatRule,
    CommandRule,
)
