"""The fellowship: forming one, recruiting, leaving, and its members' vitals."""

from typing import Final

from common.bus import topics
from common.handlers import on
from services.view.ui import colours, gauges, imgui, widgets
from services.view.ui.key_actions import key_action
from services.view.ui.panel import HudFrame
from services.view.ui.window_panel import Placement, WindowPanel

_IGNORE_OFFERS: Final = "ignore_fellowship_offers"  # a new character does


class FellowshipPanel(WindowPanel):
    TITLE = "Fellows"
    PLACE = Placement((1, 0), (-146, 6), (270, 160))
    BUTTON = "fellowship"
    HELP = (("{fellowship}", "Fellowship"),)

    _name = ""  # of the one to be formed
    _is_member = False

    @key_action("fellowship", "j")
    def _toggle(self) -> None:
        self.toggle()

    @on(topics.FellowshipState)
    def _open_on_joining(self, state: topics.FellowshipState) -> None:
        if state.members and not self._is_member and self.ui.interactive:
            self.open()
        self._is_member = bool(state.members)

    @property
    def title(self) -> str:
        return widgets.shown_name(self.ui.client.state(topics.FellowshipState).name) or "Fellowship"

    def contents(self, frame: HudFrame) -> None:
        state, character = self.ui.client.state(topics.FellowshipState), self.ui.client.character
        if character is None or not state.members:
            self._draw_form(character.name if character else "")
            return
        leading = state.leader == character.guid
        self._draw_buttons(state, leading)
        for member in state.members:
            self._draw_member(member, member.guid == state.leader, leading and member.guid != character.guid)

    def _draw_form(self, own_name: str) -> None:
        imgui.text_disabled("Fellows share experience and chat.")
        ignoring = self.ui.client.state(topics.CharacterOptions).options.get(_IGNORE_OFFERS, True)
        if imgui.checkbox("Let others invite me", not ignoring)[0]:
            self.ui.client.command(topics.SetOption, name=_IGNORE_OFFERS, on=not ignoring)
        usual = f"{widgets.shown_name(own_name)}'s fellowship"
        imgui.set_next_item_width(-1)
        entered, self._name = imgui.input_text_with_hint(
            "##name", usual, self._name, imgui.InputTextFlags.ENTER_RETURNS_TRUE
        )
        if imgui.button("Form a fellowship", (-1, 0)) or entered:
            self.ui.client.command(topics.FormFellowship, name=self._name.strip() or usual)

    def _draw_buttons(self, state: topics.FellowshipState, leading: bool) -> None:
        client, chosen = self.ui.client, self.ui.client.objects.get(self.ui.selected)
        if leading or state.open:
            if imgui.button("Recruit"):
                if chosen and chosen.kind == "player":
                    self.ui.note(f"You invite {widgets.shown_name(chosen.name)}.")
                    client.command(topics.Recruit, player=chosen.guid, name=chosen.name)
                else:
                    self.ui.note("Click on a player first, and then on Recruit.")
            imgui.set_item_tooltip("Invite the selected player")
            imgui.same_line()
        if imgui.button("Leave"):
            client.command(topics.LeaveFellowship)
        if leading:
            imgui.same_line()
            if imgui.button("Disband"):
                client.command(topics.LeaveFellowship, disband=True)

    def _draw_member(self, member: topics.FellowStatus, is_leader: bool, under_us: bool) -> None:
        """A click selects the member, as a healer needs."""
        ui, gap = self.ui, 2 * self.ui.gui.unit
        title = f"{widgets.label(member.name)}  ·  level {member.level}{'  ·  leader' * is_leader}"
        imgui.push_style_color(imgui.Col.TEXT, colours.GOLD if is_leader else colours.PARCHMENT)
        clicked, _ = imgui.selectable(f"{title}###{member.guid}", member.guid == ui.selected)
        imgui.pop_style_color()
        if clicked and member.guid in ui.client.objects:
            ui.selected = member.guid
        if under_us:
            imgui.set_item_tooltip("Right-click to dismiss or promote")
            if imgui.begin_popup_context_item():
                for text, command in (("Dismiss", topics.Dismiss), ("Make leader", topics.Promote)):
                    if imgui.menu_item(text)[0]:
                        ui.client.command(command, player=member.guid)
                imgui.end_popup()
        width = (imgui.get_content_region_avail()[0] - 2 * gap) / 3
        for name, colour in gauges.VITAL_COLOURS.items():
            vital: topics.Vital = getattr(member, name)
            if name != "health":
                imgui.same_line(spacing=gap)
            widgets.bar(gauges.share_of(vital), f"{vital.current}/{vital.maximum}", colour, width)
