"""The open shop, with a tab for buying and one for selling."""

from typing import Final, NamedTuple

from msgspec.structs import replace

from common.bus import topics
from common.handlers import on
from services.view.ui import colours, imgui, item_choices, item_grid, widgets
from services.view.ui.gui import ICON_TEXTURE
from services.view.ui.items import Choice, Item, Origin, item_of, items_of
from services.view.ui.long_list import rows_in_view
from services.view.ui.overlay import packed
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

_MOST_AT_ONCE: Final = 10_000
_ROW_HEIGHT: Final = 34


class _Row(NamedTuple):
    item: Item
    text: str
    price: int  # of one ware, or of the whole of a carried stack
    most: int  # that can be bought or sold


class ShopPanel(WindowPanel):
    TITLE = "Shop"
    PLACE = Placement((1, 1), (-306, -130), (300, 406))

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._selling = False
        self._search = ""
        self._chosen, self._count = 0, 1
        self._made_for: object = None
        self._rows: list[_Row] = []
        self._scrolling = False  # to the chosen row

    @on(topics.ShopView)
    def _start_afresh(self, shop: topics.ShopView) -> None:
        if not shop.vendor:
            self._search, self._chosen = "", 0

    @property
    def is_open(self) -> bool:
        return bool(self._shop.vendor) and self.ui.interactive

    @property
    def title(self) -> str:
        vendor = self.ui.client.objects.get(self._shop.vendor)
        return widgets.shown_name(vendor.name) if vendor else self.TITLE

    def close(self) -> None:
        self.ui.client.command(topics.Close, target=self._shop.vendor)

    def contents(self, frame: HudFrame) -> None:
        self._draw_tabs(selling=self._take_item_to_sell())
        imgui.set_next_item_width(-1)
        self._search = imgui.input_text_with_hint("##search", "Search", self._search)[1]
        self._refresh()
        imgui.begin_child(f"rows {self._selling}", (0, -imgui.get_frame_height_with_spacing()))
        self._draw_rows()
        imgui.end_child()
        item_grid.accept_drop(self.ui, self._on_drop)
        if row := next((each for each in self._rows if each.item.guid == self._chosen), None):
            self._draw_deal(row)
        else:
            imgui.text_disabled("Choose what to sell." if self._selling else "Choose what to buy.")

    @property
    def _shop(self) -> topics.ShopView:
        return self.ui.client.state(topics.ShopView)

    def _on_drop(self, item: Item) -> Choice | None:
        mine = item.origin is Origin.CARRIED
        return item_choices.show_to_vendor(self.ui, item, self._shop.vendor) if mine else None

    def _take_item_to_sell(self) -> bool:
        """Gives whether the player has just shown the vendor something that it buys."""
        guid, self.ui.items.to_sell = self.ui.items.to_sell, 0
        for item in items_of(self.ui.client, [guid], Origin.CARRIED):
            if item_choices.proceeds(self._shop, item):
                self._chosen, self._count, self._search, self._scrolling = guid, item.count, "", True
                return True
            self.ui.note(f"{self.title} does not buy {item.name}.")
        return False

    def _draw_tabs(self, selling: bool) -> None:
        flags = imgui.TabItemFlags
        if imgui.begin_tab_bar("tabs"):
            for name, chosen in (("Buy", imgui.is_window_appearing() and not selling), ("Sell", selling)):
                if imgui.begin_tab_item(name, flags=flags.SET_SELECTED if chosen else flags.NONE)[0]:
                    self._selling = name == "Sell"
                    imgui.end_tab_item()
            imgui.end_tab_bar()

    def _refresh(self) -> None:
        client, shop = self.ui.client, self._shop
        owned = client.state(topics.Possessions)
        state = shop, self._search, self._selling and (owned, client.objects_version, self._chosen)
        if state == self._made_for:
            return
        if self._selling:  # what is worn is listed only if the player has picked it out
            guids = [guid for pack in owned.packs for guid in (*pack.items, *pack.packs)]
            guids += [self._chosen] * (self._chosen in owned.wielded)
            items = items_of(client, guids, Origin.CARRIED)
            rows = [_Row(each, each.title, item_choices.proceeds(shop, each), each.count) for each in items]
        else:
            rows = [_row_of(ware) for ware in shop.wares]
        wanted = self._search.strip().casefold()
        self._made_for = state
        self._rows = [row for row in rows if row.price and wanted in row.item.name.casefold()]

    def _draw_rows(self) -> None:
        ui, unit, draw_list = self.ui, self.ui.gui.unit, imgui.get_window_draw_list()
        height, width = round(_ROW_HEIGHT * unit), imgui.get_content_region_avail()[0]
        side, down = height - round(2 * unit), (height - imgui.get_text_line_height()) // 2
        funds = ui.client.state(topics.Possessions).pyreals
        font, size, ink = imgui.get_font(), imgui.get_font_size(), packed(colours.PARCHMENT)
        for _, row in rows_in_view(self._rows, height):
            (x, y), guid = imgui.get_cursor_screen_pos(), row.item.guid
            if (
                imgui.selectable(f"##{guid}", guid == self._chosen, size=(0, side))[0]
                and guid != self._chosen
            ):
                self._chosen, self._count = guid, row.most if self._selling else 1
            if imgui.is_item_hovered():
                ui.items.hovered = replace(row.item, origin=Origin.ON_SHOW)
            price = f"{row.price:,}"
            right = x + width - imgui.calc_text_size(price)[0] - 4 * unit
            dear = not (self._selling or self._shop.currency) and row.price > funds
            draw_list.add_image(ICON_TEXTURE, (x, y), (x + side, y + side), *ui.icons.corners(row.item.icon))
            room = x, y, right - 6 * unit, y + height
            draw_list.add_text(font, size, (x + height + 4 * unit, y + down), ink, row.text, 0, room)
            draw_list.add_text((right, y + down), packed(colours.BAD if dear else colours.GOLD), price)
        if self._scrolling and self._selling:
            self._scrolling, guids = False, [row.item.guid for row in self._rows]
            imgui.set_scroll_y((guids.index(self._chosen) - 2) * height if self._chosen in guids else 0)

    def _draw_deal(self, row: _Row) -> None:
        ui, shop = self.ui, self._shop
        if row.most > 1:
            imgui.set_next_item_width(116 * ui.gui.unit)
            self._count = imgui.input_int("##count", self._count)[1]
            imgui.same_line()
        count = self._count = min(max(self._count, 1), row.most)
        if self._selling:
            label = f"Sell for {item_choices.proceeds(shop, row.item, count):,}"
        else:  # the server rounds up once for each stack, and not for each item
            label = f"Buy for {'up to ' * (count > 1)}{row.price * count:,} {shop.currency}"
        if imgui.button(f"{widgets.label(label.strip())} ###deal", (-1, 0)):
            if self._selling:
                item_choices.sell(ui, row.item).run(count)
            else:
                ui.items.queue.add(topics.Buy, vendor=shop.vendor, wares=(row.item.guid,), count=count)


def _row_of(ware: topics.WareInfo) -> _Row:
    info = topics.ObjectInfo(ware.guid, ware.name, "item", item=topics.ItemInfo(weenie=ware.weenie))
    item = item_of(info, Origin.ON_SHOW)
    if ware.stock < 0:
        return _Row(item, item.name, ware.price, _MOST_AT_ONCE)
    item = replace(item, count=item.weenie.stack_size or 1)  # a player has sold it
    return _Row(item, item.title, ware.price, max(ware.stock, 1))
