"""What the character wears, wields and carries."""

from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages.flags import EquipLocation as Where
from services.view.ui import colours, imgui, item_choices, widgets
from services.view.ui.item_grid import item_grid
from services.view.ui.items import Choice, Item, Origin, items_of
from services.view.ui.key_actions import key_action
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

_COLUMNS: Final = 7
_EQUIPMENT: Final = (
    ("Hand", Where.MELEE_WEAPON | Where.MISSILE_WEAPON | Where.CASTER | Where.TWO_HANDED),
    ("Shield", Where.SHIELD),
    ("Ammo", Where.AMMUNITION),
    ("Ring", Where.LEFT_FINGER),
    ("Ring", Where.RIGHT_FINGER),
    ("Wrist", Where.LEFT_WRIST),
    ("Wrist", Where.RIGHT_WRIST),
    ("Head", Where.HEAD),
    ("Chest", Where.CHEST_ARMOR),
    ("Arms", Where.UPPER_ARM_ARMOR),
    ("Bracer", Where.LOWER_ARM_ARMOR),
    ("Gloves", Where.HANDS),
    ("Neck", Where.NECK),
    ("Trinket", Where.TRINKET),
    ("Waist", Where.ABDOMEN_ARMOR),
    ("Thighs", Where.UPPER_LEG_ARMOR),
    ("Shins", Where.LOWER_LEG_ARMOR),
    ("Feet", Where.FEET),
    ("Shirt", Where.CHEST_WEAR),
    ("Pants", Where.UPPER_LEG_WEAR),
    ("Cloak", Where.CLOAK),
)
_HINTS: Final = tuple(name for name, _ in _EQUIPMENT)
_LOAD_COLOURS: Final = ((0.3, 0.5, 0.25, 1.0), (0.7, 0.52, 0.15, 1.0), (0.7, 0.2, 0.17, 1.0))


class PacksPanel(WindowPanel):
    TITLE = "Packs"
    PLACE = Placement((1, 1), (-6, -46), (294, 490))
    NARROW_PLACE = Placement((1, 1), (-6, -140), (294, 400))  # above the hot bar and the combat buttons
    BUTTON = "packs"
    HELP = (("{packs}", "Packs and equipment"),)

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._chosen = 0  # the guid of the pack whose items are shown
        self._dealing_with = (0, 0)  # a vendor and a trade
        self._made_for: object = None
        self._worn: list[Item | None] = []
        self._packs: list[Item | None] = []  # None stands for the main pack
        self._items: list[Item] = []

    @key_action("packs", "i")
    def _toggle(self) -> None:
        self.toggle()

    @on(topics.ShopView, topics.TradeState)
    def _open_for_a_deal(self, _: object) -> None:
        state = self.ui.client.state
        deals = state(topics.ShopView).vendor, state(topics.TradeState).id
        if self.ui.interactive and any(deals) and deals != self._dealing_with:
            self.open()
        self._dealing_with = deals

    def contents(self, frame: HudFrame) -> None:
        ui, owned = self.ui, self.ui.client.state(topics.Possessions)
        if not owned.packs:
            imgui.text_disabled("The character is not in the world.")
            return
        pack = next((each for each in owned.packs if each.guid == self._chosen), owned.packs[0])
        self._refresh(owned, pack)
        item_grid(ui, "worn", self._worn, self._drop_on_equipment, hints=_HINTS, columns=_COLUMNS)
        imgui.separator()
        guids = [each.guid if each else owned.packs[0].guid for each in self._packs]
        lit = guids.index(pack.guid) if pack.guid in guids else None
        slots = 1 + owned.packs[0].pack_slots
        slots = min(slots, max(len(guids), _COLUMNS))  # or an empty slot would take a row to itself
        clicked = item_grid(
            ui, "packs", self._packs, self._drop_on_pack, slots=slots, hints=("Main",), lit=lit
        )
        if clicked is not None and clicked < len(guids):
            self._chosen = guids[clicked]
        name = shown.name if lit and (shown := self._packs[lit]) else "Main pack"
        imgui.text_disabled(f"{name}: {len(pack.items)} of {pack.item_slots}")

        def drop_on_slot(item: Item, slot: int) -> Choice | None:
            there = self._items[slot] if slot < len(self._items) else None
            return item_choices.drop_on_slot(ui, item, pack.guid, slot, there)

        imgui.begin_child(f"pack {pack.guid}", (0, -imgui.get_text_line_height_with_spacing()))
        item_grid(ui, "items", self._items, drop_on_slot, slots=pack.item_slots)
        imgui.end_child()
        load = owned.burden / max(owned.capacity, 1)
        colour = _LOAD_COLOURS[(load > 1) + (load > 2)]
        imgui.text_colored(colours.GOLD, f"{owned.pyreals:,} pyreals")
        imgui.same_line(imgui.get_window_width() / 2)
        widgets.bar(load, f"Burden {load:.0%}", colour)

    def _refresh(self, owned: topics.Possessions, pack: topics.PackInfo) -> None:
        client = self.ui.client
        if self._made_for == (state := (owned, pack, client.objects_version)):
            return
        self._made_for, worn = state, items_of(client, owned.wielded, Origin.CARRIED)
        self._worn = [next((each for each in worn if each.location & int(at)), None) for _, at in _EQUIPMENT]
        self._worn += [each for each in worn if each not in self._worn]  # such as aetheria
        self._packs = [None, *items_of(client, owned.packs[0].packs, Origin.CARRIED)]
        self._items = items_of(client, pack.items, Origin.CARRIED)

    def _drop_on_equipment(self, item: Item, slot: int) -> Choice | None:
        """It goes where it belongs, whatever the slot, except for a weapon on the shield's."""
        if item.origin is not Origin.CARRIED or not item.weenie.valid_locations:
            return None
        on_shield = slot < len(_EQUIPMENT) and _EQUIPMENT[slot][1] == Where.SHIELD
        return item_choices.wield(
            self.ui, item, on_shield and item.weenie.valid_locations == Where.MELEE_WEAPON
        )

    def _drop_on_pack(self, item: Item, slot: int) -> Choice | None:
        main = self.ui.client.state(topics.Possessions).packs[0].guid
        there = self._packs[slot] if slot < len(self._packs) else None
        if item.weenie.items_capacity or item in self._packs:  # a pack changes places with the others
            return item_choices.drop_on_slot(self.ui, item, main, max(slot - 1, 0), None)
        return item_choices.drop_on_slot(self.ui, item, there.guid if there else main, 0, None)
