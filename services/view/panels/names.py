"""The names over the heads of nearby characters and portals, and of whatever is selected."""

from typing import Final

from services.view.camera import Mode
from services.view.ui import colours, widgets
from services.view.ui.panel import HudFrame, Panel

RANGE: Final = 45.0  # metres


class NamesPanel(Panel):
    def draw(self, frame: HudFrame) -> None:
        overlay, world, selected = frame.overlay, frame.world, self.ui.selected
        if world is None:
            return
        own = 0 if self.ui.camera.mode is Mode.FLY else int(world.state.bodies.guids[world.state.player])
        named = [
            (info, (x, y, z + model.height + 0.12))
            for guid, (model, (x, y, z)) in world.scene.dynamic_objects.posed.items()
            if guid != own and not (info := model.spec.info).ui_hidden
            if info.kind in colours.BY_KIND or guid == selected
        ]
        heads = world.view.project_world([head for _, head in named])
        for (info, _), (x, y, z, distance) in zip(named, heads, strict=True):
            opacity = 1.0 if info.guid == selected else min((RANGE - distance) / 3, 1.0)
            if distance > 0.5 and opacity > 0:
                red, green, blue, _ = colours.GOLD if info.guid == selected else colours.BY_KIND[info.kind]
                across, down = (1 + x / distance) * overlay.width / 2, (1 - y / distance) * overlay.height / 2
                top, name = down - overlay.line_height, widgets.shown_name(info.name)
                overlay.text(across, top, name, (red, green, blue, opacity), 0.5, z / distance)
