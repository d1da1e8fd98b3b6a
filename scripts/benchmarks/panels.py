"""The view's own time with every panel open and full, in the scene of `view.view_frame`."""

import statistics
from collections.abc import Callable, Iterator

from msgspec import Struct

from common.binary import Writer
from common.bus import topics
from common.messages.objects import Weenie
from scripts.benchmarks.view import ACCOUNT, PLAYER, RunnersView, screen, without_drawing
from services.view.ui.window_panel import WindowPanel

PACK, CHEST, VENDOR = 1000, 1001, 2


def item(guid: int) -> topics.ObjectInfo:
    name = f"Item number {guid}"
    Weenie(name, guid, item_type=1).write(weenie := Writer())  # a blank icon costs as much as any
    facts = topics.ItemInfo(1 + guid % 3 * 20, 100, 50, 1 << guid % 28, bytes(weenie))
    return topics.ObjectInfo(guid, name, "item", item=facts)


def belongings() -> Iterator[Struct]:
    things = [item(guid) for guid in range(PACK, PACK + 160)]
    guids = tuple(thing.guid for thing in things)
    yield from (topics.ObjectSeen(ACCOUNT, thing) for thing in things)
    packs = topics.PackInfo(PLAYER, guids[2:104], (PACK,), 102, 7), topics.PackInfo(PACK, item_slots=24)
    yield topics.Possessions(ACCOUNT, packs, guids[104:132], 5000, 9000, 12345)
    yield topics.ContainerView(ACCOUNT, (topics.PackInfo(CHEST, guids[132:]),))
    wares = (topics.WareInfo(each.guid, each.name, 125, -1, each.item.weenie) for each in things if each.item)
    yield topics.ShopView(ACCOUNT, VENDOR, tuple(wares), 1)
    yield topics.TradeState(
        ACCOUNT, 1, VENDOR, "Runner 2", mine=tuple(things[:14]), theirs=tuple(things[-14:])
    )


def character() -> Iterator[Struct]:
    def stats(count: int) -> tuple[topics.SkillStat, ...]:
        return tuple(topics.SkillStat(id, f"Stat {id}", 100, 110, next_rank_xp=500) for id in range(count))

    yield topics.Attributes(ACCOUNT, stats(6), stats(3))
    yield topics.Skills(ACCOUNT, stats(38))
    yield topics.Progress(ACCOUNT, 20, 100_000, 5000, 2000, 4)
    yield topics.KnownSpells(ACCOUNT, tuple(topics.Spell(id, f"Spell {id}", "life") for id in range(1, 1000)))
    buffs = (topics.EnchantmentInfo(id, 1, f"Spell {id}", id, duration=1800.0) for id in range(1, 60))
    yield topics.ActiveEnchantments(ACCOUNT, tuple(buffs))
    vitals = [topics.Vital(80, 100)] * 3
    fellows = (topics.FellowStatus(guid, f"Runner {guid}", 20, *vitals) for guid in range(1, 10))
    yield topics.FellowshipState(ACCOUNT, tuple(fellows), "Runners", PLAYER)
    yield topics.OpenQuestions(
        ACCOUNT, (topics.OpenQuestion(1, "Runner 2 would like to ask you something."),)
    )
    yield from (topics.Heard(ACCOUNT, "speech", "Words " * (n % 20), "Runner 2") for n in range(500))
    yield topics.Heard(ACCOUNT, "system", "The rules of this server. " * 20, popup=True)


def open_everything(view: RunnersView) -> None:
    viewer = view.viewer
    viewer.receive((message, 0.0) for message in (*belongings(), *character()))
    viewer.ui.selected = VENDOR
    viewer.controls.key_down("v", False, 0.0)
    for panel in viewer.ui.panels:
        if isinstance(panel, WindowPanel):
            panel.open()
    view.frame()


def all_open() -> dict[str, float]:
    with screen() as gpu, without_drawing():
        view = RunnersView(gpu, island=False)
        open_everything(view)
        windows = sum(isinstance(panel, WindowPanel) and panel.visible for panel in view.viewer.ui.panels)
        return {"own_ms": statistics.fmean(view.frame() for _ in range(240)), "open_panels": windows}


BENCHMARKS: dict[str, Callable[[], dict[str, float]]] = {"view_frame_all_panels": all_open}
