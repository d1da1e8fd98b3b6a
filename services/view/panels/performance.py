"""A table of the frame time, the sim's tick time and the ping."""

from statistics import fmean

from services.view.ui import widgets
from services.view.ui.key_actions import key_action
from services.view.ui.panel import HudFrame, Panel


class PerformancePanel(Panel):
    HELP = (("{figures}", "Frame time, tick time and ping"),)

    is_open = False

    @key_action("figures", "f3")
    def _toggle(self) -> None:
        self.is_open = not self.is_open

    @property
    def visible(self) -> bool:
        return self.is_open and bool(self.ui.frame_times)

    def draw(self, frame: HudFrame) -> None:
        interval, work, calls = map(fmean, zip(*self.ui.frame_times, strict=True))
        replica = self.ui.client.replica
        link = replica.links.get(self.ui.client.account)
        rows = [
            ("Frame", f"{interval * 1000:.0f} ms, {1 / max(interval, 1e-6):.0f} a second"),
            ("Drawing", f"{work * 1000:.1f} ms, {calls:.0f} calls"),
            ("Tick", f"{replica.snapshot.tick_seconds * 1000:.1f} ms"),
            ("Ping", f"{link.ping * 1000:.0f} ms" if link and link.ping is not None else "not known yet"),
        ]
        self.opaque_area = widgets.table(frame.canvas, rows, frame.left_column_end)
