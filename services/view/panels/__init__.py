"""The interface, a file for each feature: its drawing, messages, keys, /commands and rows in the help."""

from typing import Final

from services.view.panels.appraisal import AppraisalPanel
from services.view.panels.buttons import ButtonsPanel
from services.view.panels.camera import CameraPanel
from services.view.panels.channels import ChannelsPanel
from services.view.panels.chat import ChatPanel
from services.view.panels.combat import CombatPanel
from services.view.panels.container import ContainerPanel
from services.view.panels.enchantments import EnchantmentsPanel
from services.view.panels.failures import FailuresPanel
from services.view.panels.fellowship import FellowshipPanel
from services.view.panels.floating_text import FloatingTextPanel
from services.view.panels.help import HelpPanel
from services.view.panels.hot_bar import HotBarPanel
from services.view.panels.item_handling import ItemHandlingPanel
from services.view.panels.loading import LoadingPanel
from services.view.panels.lobby import LobbyPanel
from services.view.panels.location import LocationPanel
from services.view.panels.movement import MovementPanel
from services.view.panels.names import NamesPanel
from services.view.panels.packs import PacksPanel
from services.view.panels.performance import PerformancePanel
from services.view.panels.popups import PopUpsPanel
from services.view.panels.questions import QuestionsPanel
from services.view.panels.radar import RadarPanel
from services.view.panels.recall import RecallPanel
from services.view.panels.recording import RecordingPanel
from services.view.panels.sheet import SheetPanel
from services.view.panels.shop import ShopPanel
from services.view.panels.spell_book import SpellBookPanel
from services.view.panels.status import StatusPanel
from services.view.panels.target import TargetPanel
from services.view.panels.trade import TradePanel
from services.view.panels.use import UsePanel
from services.view.panels.visibility import VisibilityPanel
from services.view.panels.vitals import VitalsPanel
from services.view.panels.wounds import WoundsPanel
from services.view.ui.panel import Panel

# From the bottom up. They are drawn and listed in the help in this order, and offered input in the reverse.
PANELS: Final[tuple[type[Panel], ...]] = (
    LoadingPanel,
    NamesPanel,
    FloatingTextPanel,
    WoundsPanel,
    RadarPanel,
    MovementPanel,
    UsePanel,
    TargetPanel,
    CombatPanel,
    HotBarPanel,
    PacksPanel,
    ContainerPanel,
    ShopPanel,
    TradePanel,
    ItemHandlingPanel,
    AppraisalPanel,
    SpellBookPanel,
    EnchantmentsPanel,
    SheetPanel,
    FellowshipPanel,
    VitalsPanel,
    CameraPanel,
    ChatPanel,
    ChannelsPanel,
    RecallPanel,
    ButtonsPanel,
    FailuresPanel,
    VisibilityPanel,
    PerformancePanel,
    StatusPanel,
    PopUpsPanel,
    QuestionsPanel,
    LocationPanel,
    RecordingPanel,
    HelpPanel,
    LobbyPanel,
)
