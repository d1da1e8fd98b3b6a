"""A spell's icon and tooltip, and casting it, for the spell book, the hot bar and the enchantments."""

from typing import Final

from common.bus import topics
from common.dat.spells import SpellDefinition
from common.text import printable
from services.view.ui import colours, imgui, widgets
from services.view.ui.hot_bar import Shortcut
from services.view.ui.panel import UiState
from services.view.ui.targets import select_foe

SPELL_PAYLOAD: Final = "spell"  # ImGui's name for a dragged one; its data is the id as text

_TOOLTIP_WIDTH: Final = 280
_LONGEST_DESCRIPTION: Final = 600


def definition_of(ui: UiState, id: int) -> SpellDefinition | None:
    table = ui.dats.spell_table() if ui.dats else None
    return table.spells.get(id) if table else None


def icon_of(ui: UiState, id: int) -> tuple[int, ...]:
    definition = definition_of(ui, id)
    return (definition.icon if definition else 0,)


def shortcut_to(ui: UiState, spell: topics.Spell) -> Shortcut:
    return Shortcut(spell.name, spell.id, icon=icon_of(ui, spell.id))


def time_text(seconds: float) -> str:
    minutes, second = divmod(max(round(seconds), 0), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def spell_tooltip(ui: UiState, id: int, name: str, hint: str = "") -> None:
    """For the widget that was drawn last, if the mouse rests on it."""
    if not imgui.begin_item_tooltip():
        return
    imgui.push_text_wrap_pos(_TOOLTIP_WIDTH * ui.gui.unit)
    imgui.text_colored(colours.GOLD, widgets.shown_name(name))
    if spell := definition_of(ui, id):
        imgui.text(printable(" ".join(spell.description[:_LONGEST_DESCRIPTION].split())))
        lasts = f"  ·  lasts {time_text(spell.duration)}" if 0 < spell.duration < 1e9 else ""
        imgui.text_disabled(f"{spell.mana} mana  ·  difficulty {spell.power}{lasts}")
    if hint:
        imgui.text_disabled(hint)
    imgui.pop_text_wrap_pos()
    imgui.end_tooltip()


def cast(ui: UiState, spell: topics.Spell) -> None:
    """At the selection if that suits the spell. A harmful one otherwise goes to the nearest monster."""
    definition, selected = definition_of(ui, spell.id), ui.client.objects.get(ui.selected)
    if spell.self_targeted or (definition and not definition.target_types):
        target = 0
    elif not spell.beneficial and spell.school != "item":
        if not (target := select_foe(ui)):
            return
    elif selected and not (spell.beneficial and selected.kind == "monster"):
        target = selected.guid
    elif spell.school == "item" and spell.beneficial:
        target = 0  # the server then enchants what the character wears
    else:
        ui.note(f"Select a target for {widgets.shown_name(spell.name)} first.")
        return
    ui.client.command(topics.Cast, spell=spell.id, target=target, approach=True)
