"""What net leaves for a fleet's launcher when it ends."""

from msgspec import Struct

from common.bus.topics import LinkFigures
from common.instance import Instance
from common.instance.shared import SharedValue


class FinalReport(Struct, frozen=True):
    """A net's last figures, and how its log-off went."""

    links: list[LinkFigures]
    unanswered: list[str]  # the accounts on whose connections the server had fallen silent


def final_report(instance: Instance) -> SharedValue[FinalReport]:
    return SharedValue(instance.files, "net.report", FinalReport)
