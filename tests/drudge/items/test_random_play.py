"""Random actions on items through a network that loses a tenth of its datagrams."""

import logging
import os
from collections import Counter
from random import Random

import pytest

from practice_realm.server.rules.ground import GroundItem
from tests.drudge.items.random_play import STOCK, VERBS, Holdings, counts, play_at_random
from tests.scenes import gameplay_game
from tests.services.net.fake_network import Faults

ACTIONS = int(os.environ.get("DRUDGE_ITEM_TRIALS", "200"))  # scripts/item_trials.py asks for more
SEED = int(os.environ.get("DRUDGE_ITEM_SEED", "0"))


class RealmsRecords:
    def __init__(self, realm):
        self._realm = realm

    def holdings(self, bot):
        owned = self._realm.player(bot.name).possessions
        slots = {}
        for item in sorted(owned.carried(), key=lambda item: (bool(item.kind), item.slot)):
            slots.setdefault(item.pack.guid, []).append(item.guid)
        items = {
            item.guid: (item.pack and item.pack.guid, item.count, bool(item.location)) for item in owned.all()
        }
        around = {item.guid: item.count for item in self._on_the_ground() if item.name in STOCK}
        return Holdings(items, slots, owned.burden, owned.coins, around)

    def lying(self, bot):
        return counts(item for each in self._on_the_ground() for item in each.with_contents())

    def _on_the_ground(self):
        return [each.item for each in self._realm.world.objects.values() if isinstance(each, GroundItem)]


@pytest.mark.parametrize("one_sim", [False, True], ids=["apart", "in one sim"])
def test_nothing_is_lost_or_doubled_and_both_ends_agree(home, gameplay_dats, caplog, one_sim):
    seed = 2 * SEED + one_sim
    game = gameplay_game(gameplay_dats, 2, one_sim, faults=Faults(loss=0.1, jitter=0.02), seed=seed)

    async def script(*bots):
        return await play_at_random(bots, RealmsRecords(game.realm), Random(seed), ACTIONS // 2)

    outcomes = game.play(script, limit=None)
    totals = Counter()
    for (_, outcome), number in outcomes.items():
        totals[outcome] += number
    print(dict(totals))
    assert totals["done"] > totals.total() / 3
    assert min(totals["cancelled"], totals["refused"]) > totals.total() / 30
    assert len({verb for verb, outcome in outcomes if outcome == "done"}) >= len(VERBS) - 2
    assert [record.message for record in caplog.records if record.levelno >= logging.WARNING] == []
