"""Two bots that do random things with items, often at once and often cancelled, and the books kept on them.

A server is anything with `holdings(bot)`, which gives a Holdings, and `lying(bot)`, which counts by name
what is on the ground and in chests.
"""

import asyncio
from collections import Counter
from typing import NamedTuple

import drudge
from tests.scenes import create, delete

STOCK = {  # by name: the class, and how many to make when a bot has none
    "Pebble": ("stone", 70),
    "Apple": ("food", 15),
    "Arrow": ("ammo", 40),
    "Quarrel": ("wrong_ammo", 9),
    "Coin": ("coinstack", 3000),
    "Tin Cup": ("trinket", 1),
    "Oath Stone": ("bound", 1),
    "Iron Sword": ("sword", 1),
    "Short Bow": ("bow", 1),
    "Round Shield": ("shield", 1),
    "Quilted Vest": ("armour2", 1),
    "Pouch": ("pouch", 1),
}
WIELDABLE = ("Arrow", "Quarrel", "Iron Sword", "Short Bow", "Round Shield", "Quilted Vest")
VERBS = (
    "take",
    "drop",
    "put",
    "store",
    "loot",
    "merge",
    "wield",
    "unwield",
    "give",
    "pay",
    "eat",
    "buy",
    "sell",
)
FILLER = "Rat Tail"
ACTIONS_IN_A_ROUND = 50
ACTIONS_WITH_ONE_CHEST = 250  # ten minutes after its first opening, the server destroys what is in it


class Holdings(NamedTuple):
    items: dict  # by guid: the container, the count, and whether it is wielded
    slots: dict  # by pack: its items and then its packs, in order
    burden: int
    pyreals: int
    around: dict  # by guid: the count of each stack of the STOCK that lies on the ground


def holdings_seen_by(bot):
    slots = {}
    for item in bot.inventory:
        if item.container:
            slots.setdefault(item.container, []).append(item.guid)
    items = {item.guid: (item.container, item.count, item.wielded) for item in bot.inventory}
    around = {thing.guid: thing.count for thing in bot.objects if thing.name in STOCK}
    return Holdings(items, slots, bot.burden, bot.pyreals, around)


def counts(things):
    total = Counter()
    for thing in things:
        total[thing.name] += thing.count
    return total


class Books:
    """By how much the number of each kind of thing in the world may have changed, at the least and most."""

    def __init__(self):
        self.least, self.most = Counter(), Counter()

    def enter(self, name, change, certain):
        self.least[name] += change if certain else min(change, 0)
        self.most[name] += change if certain else max(change, 0)


class Player:
    def __init__(self, bot, partner, chest, vendor, chance, outcomes):
        self.bot, self.partner, self.chest, self.vendor = bot, partner, chest.guid, vendor.guid
        self.chance, self.outcomes = chance, outcomes
        self.parted_with, self.announced = Counter(), Counter()  # the most that it has asked to; by events

    async def listen(self):
        async for event in self.bot.events(drudge.ItemGained, drudge.ItemLost):
            self.announced[event.item.name] += event.count * (
                1 if isinstance(event, drudge.ItemGained) else -1
            )

    async def play(self, actions, books):
        while actions:
            at_once = min(self.chance.choice((1, 1, 1, 2, 3)), actions)
            await asyncio.gather(*(self._act(books) for _ in range(at_once)))
            actions -= at_once

    async def _act(self, books):
        verb, action, changes = self._choose()
        patience = self.chance.choice((None, None, None, self.chance.uniform(0.0, 2.0)))
        try:
            await asyncio.wait_for(action, patience)
            outcome = "done"
        except (TimeoutError, drudge.OverriddenError):
            outcome = "cancelled"
        except drudge.ActionError as error:
            assert "server did not" not in str(error), verb  # its answer was not recognised
            outcome = "refused"
        self.outcomes[verb, outcome] += 1
        for name, change in changes.items():
            if outcome != "refused":
                books.enter(name, change, certain=outcome == "done" and name != "Coin")

    def _choose(self):
        """A verb, its action, and the most by which that changes the number of things in the world."""
        bot, chance = self.bot, self.chance
        name = chance.choice([*STOCK, "Pebble", "Pebble", "Apple", "Arrow"])
        count = chance.randint(1, 12) if STOCK[name][1] > 1 else 1
        packs = [None, *bot.carried("Pouch")]
        verb = chance.choice((*VERBS, "take", "drop", "drop", "wield"))
        if verb in ("drop", "store", "give", "sell"):
            self.parted_with[name] += count
        match verb:
            case "take":
                lying = bot.find(where=lambda thing: thing.name in STOCK)
                return verb, bot.take(chance.choice([*lying, name]), chance.choice((None, None, 1, 3))), {}
            case "drop":
                return verb, bot.drop(name, count), {}
            case "put":
                carried = chance.choice(bot.carried(name) or bot.inventory)
                part = chance.choice((None, min(count, carried.count)))
                return verb, bot.put(carried, chance.choice(packs), part, slot=chance.randint(0, 200)), {}
            case "store":
                return verb, bot.put(name, self.chest, count), {}
            case "loot":
                return verb, bot.loot(self.chest, lambda item: chance.random() < 0.6), {}
            case "merge":
                return verb, bot.merge(name), {}
            case "wield":
                return verb, bot.wield(chance.choice(WIELDABLE)), {}
            case "unwield":
                return verb, bot.unwield(chance.choice(WIELDABLE)), {}
            case "give":
                return verb, bot.give(name, self.partner, count), {}
            case "pay":
                self.parted_with["Pebble"] += (count := chance.randint(1, 3))
                return verb, bot.give("Pebble", "Warden", count), {"Pebble": -count}
            case "eat":
                self.parted_with["Apple"] += 1
                return verb, bot.use("Apple"), {"Apple": -1}
            case "buy":
                name, price, count = *chance.choice([("Apple", 10), ("Arrow", 3)]), chance.randint(1, 25)
                self.parted_with["Coin"] += price * count
                return verb, self._deal(drudge.Shop.buy, name, count), {name: count, "Coin": -price * count}
        value = max((each.value // each.count for each in bot.carried(name)), default=500)
        return verb, self._deal(drudge.Shop.sell, name, count), {"Coin": value * count} | {name: -count}

    async def _deal(self, deal, name, count):
        async with self.bot.shop(self.vendor) as shop:
            await deal(shop, name, count)


async def settle(bots):
    """Waits for what cancelled actions have asked for. Wearing the shirt that is on asks for nothing."""
    for _ in range(2):
        for bot in bots:
            await bot.wield("Shirt")
        await asyncio.sleep(1)
        for bot in bots:
            await bot.send_action(0x01E9)  # a ping


async def tidy(bot, chance):
    """Keeps the ground clear of what would rot, and the packs stocked, and at times almost full."""
    for thing in bot.find(kind="item", where=lambda thing: thing.name in (*STOCK, FILLER)):
        await delete(bot, thing)
    for name, (weenie, count) in STOCK.items():
        for surplus in bot.carried(name)[3:]:
            await delete(bot, surplus)
        if not bot.count(name):
            await bot.command(f"ci {weenie} {count}")
    wanted = chance.choice((0, 1, 2, 10))
    for filler in bot.carried(FILLER)[: max(wanted - bot.free_slots, 0)]:
        await delete(bot, filler)
    await asyncio.gather(*(bot.command("ci token") for _ in range(bot.free_slots - wanted)))


async def play_at_random(bots, server, chance, actions):
    """Gives how often each verb was done, refused and cancelled."""
    outcomes = Counter()
    await bots[0].goto(bots[0].position.offset(east=4, north=3))
    chest, vendor = await create(bots[0], "chest"), await create(bots[0], "vendor")
    players = [Player(*pair, chest, vendor, chance, outcomes) for pair in (bots, bots[::-1])]
    listeners = [asyncio.create_task(player.listen()) for player in players]

    def census():
        return server.lying(bots[0]) + counts(item for bot in bots for item in bot.inventory)

    while outcomes.total() < actions:
        if outcomes and outcomes.total() % ACTIONS_WITH_ONE_CHEST == 0:
            await delete(bots[0], chest)
            chest = await create(bots[0], "chest")
            for player in players:
                player.chest = chest.guid
        for bot in bots:
            await tidy(bot, chance)
            await settle([bot])
        books, before, carried = Books(), census(), [counts(bot.inventory) for bot in bots]
        for player in players:
            player.parted_with.clear()
            player.announced.clear()
        await asyncio.gather(*(player.play(ACTIONS_IN_A_ROUND // 2, books) for player in players))
        await settle(bots)

        after = census()
        for player, had in zip(players, carried, strict=True):
            assert holdings_seen_by(player.bot) == server.holdings(player.bot)
            has = counts(player.bot.inventory)
            for name in had | has:
                assert has[name] - had[name] == player.announced[name], name
                if not player.parted_with["Pouch"]:  # which takes its contents along
                    assert had[name] - has[name] <= player.parted_with[name], name
        for name in before | after:
            assert books.least[name] <= after[name] - before[name] <= books.most[name], (
                name,
                before[name],
                after[name],
            )
    for listener in listeners:
        listener.cancel()
    return outcomes
