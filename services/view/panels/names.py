"""The names over nearby creatures, landmarks and items on the ground, and over whatever is selected."""

from typing import Final

from services.view.camera import Mode
from services.view.ui import colours, widgets
from services.view.ui.label_layout import stack_labels
from services.view.ui.markers import Marker, Style
from services.view.ui.overlay import LABEL_PADDING
from services.view.ui.panel import HudFrame, Panel

MOST_LABELS: Final = 40  # the nearest

_SELECTED: Final = Style(colours.GOLD, reach=1e6)
_FADE_METRES: Final = 3.0
_OVER_THE_MARKER: Final = 11  # pixels, which leave room for the target's health


class NamesPanel(Panel):
    def draw(self, frame: HudFrame) -> None:
        overlay, world, selected = frame.overlay, frame.world, self.ui.selected
        if world is None:
            return
        markers, posed = self.ui.markers.by_guid, world.scene.dynamic_objects.posed
        own = 0 if self.ui.camera.mode is Mode.FLY else int(world.state.bodies.guids[world.state.player])
        named = {guid: markers[guid] for guid in posed if guid in markers and guid != own}
        if selected in posed and not (info := posed[selected][0].spec.info).ui_hidden:
            name = markers[selected].label if selected in markers else widgets.shown_name(info.name)
            named[selected] = Marker(name, _SELECTED, False)
        if not named:
            return
        heads = [(x, y, z + model.height + 0.12) for model, (x, y, z) in map(posed.__getitem__, named)]
        in_range = (
            (guid != selected, point[3], point, marker)
            for (guid, marker), point in zip(named.items(), world.view.project_world(heads), strict=True)
            if 0.5 < point[3] < marker.style.reach
        )
        labels, boxes, padding = sorted(in_range)[:MOST_LABELS], [], LABEL_PADDING * overlay.unit
        for plain, _, point, marker in labels:
            (x, y), half = overlay.place_of(point), overlay.text_width(marker.label) / 2 + padding
            y -= 0 if plain else _OVER_THE_MARKER * overlay.unit
            boxes.append((x - half, y - overlay.line_height, x + half, y))
        for (_, distance, point, (name, style, _)), box, top in zip(
            labels, boxes, stack_labels(boxes), strict=True
        ):
            if top is not None:
                colour = (*style.colour[:3], min((style.reach - distance) / _FADE_METRES, 1.0))
                overlay.label(box[0], box[2], top, name, colour, point[2] / distance)
