"""A table of the frame time, the sim's tick time and the ping."""

from statistics import fmean

from services.view.ui import widgets
from services.view.ui.key_actions import key_action
from services.view.ui.panel import HudFrame
from services.view.ui.window_panel import Placement, WindowPanel


class PerformancePanel(WindowPanel):
    TITLE = "Performance"
    PLACE = Placement((1, 0), (-150, 6))
    HELP = (("{figures}", "Frame time, tick time and ping"),)

    @key_action("figures", "f3")
    def _toggle(self) -> None:
        self.toggle()

    @property
    def visible(self) -> bool:
        return self.is_open and bool(self.ui.frame_times)

    def contents(self, frame: HudFrame) -> None:
        interval, work, calls = map(fmean, zip(*self.ui.frame_times, strict=True))
        replica = self.ui.client.replica
        link = replica.links.get(self.ui.client.account)
        rows = [
            ("Frame", f"{interval * 1000:.0f} ms, {1 / max(interval, 1e-6):.0f} a second"),
            ("Drawing", f"{work * 1000:.1f} ms, {calls:.0f} calls"),
            ("Tick", f"{replica.snapshot.tick_seconds * 1000:.1f} ms"),
            ("Ping", f"{link.ping * 1000:.0f} ms" if link and link.ping is not None else "not known yet"),
        ]
        widgets.table(rows)
