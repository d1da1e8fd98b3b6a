"""The character sheet, where experience and skill credits are spent."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from common.bus import topics
from services.view.ui import colours, imgui, widgets
from services.view.ui.key_actions import key_action
from services.view.ui.long_list import rows_in_view
from services.view.ui.panel import HudFrame, UiState
from services.view.ui.window_panel import Placement, WindowPanel

_BUTTON_WIDTH: Final = 92
_CONFIRMATION: Final = "train"


class _Row(NamedTuple):
    """A heading if it has no stat."""

    name: str
    stat: topics.Stat | None = None
    kind: topics.StatKind = "skill"
    button: str = ""
    affordable: bool = False


class SheetPanel(WindowPanel):
    TITLE = "Character"
    PLACE = Placement((0, 0), (6, 124), (306, 380))
    BUTTON = "sheet"
    HELP = (("{sheet}", "Character sheet, to spend experience"),)

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._made_from: object = None
        self._summary = self._purse = ""
        self._tabs: dict[str, list[_Row]] = {}
        self._to_train: topics.SkillStat | None = None

    @key_action("sheet", "p")
    def _toggle(self) -> None:
        self.toggle()

    def contents(self, frame: HudFrame) -> None:
        self._update_rows()
        imgui.text(self._summary)
        imgui.text_colored(colours.GOLD, self._purse)
        if imgui.begin_tab_bar("tabs"):
            for tab, rows in self._tabs.items():
                if imgui.begin_tab_item(tab)[0]:
                    imgui.begin_child("rows")
                    self._draw_rows(rows)
                    self._confirm_training()
                    imgui.end_child()
                    imgui.end_tab_item()
            imgui.end_tab_bar()

    def _draw_rows(self, rows: list[_Row]) -> None:
        unit = self.ui.gui.unit
        width, height = _BUTTON_WIDTH * unit, imgui.get_text_line_height()
        column = imgui.get_content_region_avail()[0] - width
        imgui.push_style_var(imgui.StyleVar.FRAME_PADDING, (0, 0))
        for _, row in rows_in_view(rows, height + 4 * unit):
            if (stat := row.stat) is None:
                imgui.text_disabled(row.name)
                continue
            imgui.text(row.name)
            value, change = str(stat.current), stat.current - stat.base
            imgui.same_line(column - imgui.calc_text_size(value)[0] - 10 * unit)
            imgui.text_colored(
                colours.GOOD if change > 0 else colours.BAD if change else colours.WHITE, value
            )
            if change:
                imgui.set_item_tooltip(f"{stat.base} without enchantments, vitae and augmentations")
            if row.button:
                imgui.same_line(column)
                imgui.begin_disabled(not row.affordable)
                if imgui.button(row.button, (width, height)):
                    self._spend(row.kind, stat)
                imgui.end_disabled()
                imgui.set_item_tooltip("Train this skill" if _is_untrained(stat) else "Raise it by one")
        imgui.pop_style_var()

    def _spend(self, kind: topics.StatKind, stat: topics.Stat) -> None:
        if isinstance(stat, topics.SkillStat) and _is_untrained(stat):
            self._to_train = stat
            imgui.open_popup(_CONFIRMATION)
        else:
            self.ui.client.command(topics.SpendExperience, kind=kind, stat=stat.id)

    def _confirm_training(self) -> None:
        """Credits are few, and a slip of the mouse must not spend them."""
        if (skill := self._to_train) and imgui.begin_popup(_CONFIRMATION):
            imgui.text(f"Train {widgets.shown_name(skill.name)} for {_credits(skill.training_cost or 0)}?")
            if imgui.button("Train"):
                self.ui.client.command(topics.Train, skill=skill.id)
                imgui.close_current_popup()
            imgui.same_line()
            if imgui.button("Cancel"):
                imgui.close_current_popup()
            imgui.end_popup()

    def _update_rows(self) -> None:
        state = self.ui.client.state
        progress, attributes, skills = state(topics.Progress), state(topics.Attributes), state(topics.Skills)
        if (progress, attributes, skills) == self._made_from:
            return
        self._made_from = progress, attributes, skills
        self._summary = f"Level {progress.level}"
        if progress.next_level_xp is not None:
            self._summary += f"  ·  {progress.next_level_xp:,} XP to the next"
        if progress.vitae < 1:
            self._summary += f"\nVitae lowers skills and vitals by {1 - progress.vitae:.0%}"
        self._purse = f"To spend: {progress.unspent_xp:,} XP  ·  {_credits(progress.skill_credits)}"
        self._tabs = {
            "Attributes": [
                *(_row("attribute", stat, progress) for stat in attributes.attributes),
                _Row("Vitals"),
                *(_row("vital", stat, progress) for stat in attributes.vitals),
            ],
            "Skills": list(_skill_rows(skills, progress)),
        }


def _skill_rows(skills: topics.Skills, progress: topics.Progress) -> Iterator[_Row]:
    for training in ("specialized", "trained", "untrained"):
        if group := [skill for skill in skills.skills if skill.training == training]:
            yield _Row(training.title())
            yield from (
                _row("skill", skill, progress) for skill in sorted(group, key=lambda skill: skill.name)
            )


def _row(kind: topics.StatKind, stat: topics.Stat, progress: topics.Progress) -> _Row:
    name, id = widgets.shown_name(stat.name), f"###{kind} {stat.id}"
    if isinstance(stat, topics.SkillStat) and _is_untrained(stat) and stat.training_cost is not None:
        return _Row(
            name, stat, kind, _credits(stat.training_cost) + id, stat.training_cost <= progress.skill_credits
        )
    if stat.next_rank_xp is None:
        return _Row(name, stat, kind)
    price = f"{stat.next_rank_xp / 1e6:.1f}M" if stat.next_rank_xp >= 1e6 else f"{stat.next_rank_xp:,}"
    return _Row(name, stat, kind, f"{price} XP{id}", stat.next_rank_xp <= progress.unspent_xp)


def _is_untrained(stat: topics.Stat) -> bool:
    return isinstance(stat, topics.SkillStat) and stat.training == "untrained"


def _credits(count: int) -> str:
    return f"{count} credit{'s' * (count != 1)}"
