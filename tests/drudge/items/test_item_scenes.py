"""What a bot must be able to do with items, on the realm and on ACE itself alike."""

import asyncio

import pytest

import drudge
from common.messages.codec import encode_action
from common.messages.combat import MELEE_MODE, ChangeCombatMode
from common.messages.containers import CloseContainer
from drudge import LackingError, NoRoomError, RefusedError, TargetGoneError
from tests.drudge.company.players import until
from tests.scenes import conjure, create, delete


class Ledger:
    """The gains and losses since it was last read."""

    def __init__(self, bot):
        self._events = bot.events(drudge.ItemGained, drudge.ItemLost)

    async def read(self):
        entries = []
        while True:
            try:
                event = await asyncio.wait_for(anext(self._events), 0.3)
            except TimeoutError:
                return entries
            entries.append(
                (event.item.name, event.count * (1 if isinstance(event, drudge.ItemGained) else -1))
            )


def stacks(bot, name):
    return sorted(stack.count for stack in bot.carried(name))


def wielded(bot):
    return {item.name for item in bot.inventory if item.wielded} - {"Shirt", "Trousers", "Shoes"}


async def send(bot, action):
    await bot.send_action(action.code, encode_action(action)[4:])


async def fill_packs(bot, but=0):
    await asyncio.gather(*(bot.command("ci token") for _ in range(bot.free_slots - but)))
    await asyncio.sleep(0.5)
    assert bot.free_slots == but


async def refusal(action, kind=RefusedError):
    with pytest.raises(kind) as caught:
        await action
    return caught.value


def test_moving_splitting_and_merging(stage):
    @stage
    async def scene(bot):
        free, burden = bot.free_slots, bot.burden
        pouch, pebbles, cup = [await conjure(bot, *each) for each in (["pouch"], ["stone", 90], ["trinket"])]
        assert (pebbles.count, pebbles.value, pebbles.burden, pebbles.container) == (90, 180, 270, bot.guid)
        assert (bot.free_slots, bot.burden) == (free, burden + 310)
        await conjure(bot, "stone", 30)
        ledger = Ledger(bot)

        part = await bot.put(pebbles, pouch, 40)
        assert (part.count, part.container, pebbles.count, pebbles.burden) == (40, pouch.guid, 50, 150)
        assert await bot.put("cup", "Pouch") == cup
        await refusal(bot.put(pebbles, pouch), NoRoomError)
        await refusal(bot.put(pouch, pouch))
        await refusal(bot.put(cup, pebbles))
        await bot.put(cup, slot=1)
        assert bot.inventory[1] == cup

        assert await bot.merge(part, pebbles) == pebbles
        assert (stacks(bot, "Pebble"), part.exists) == ([30, 90], False)
        await bot.merge("Pebble")
        assert (stacks(bot, "Pebble"), bot.count("pebble"), bot.count("peb")) == ([20, 100], 120, 0)
        assert (await refusal(bot.merge(cup, "Pebble"))).code == 0x427
        assert (await ledger.read(), bot.burden) == ([], burden + 400)


def test_taking_and_dropping(stage):
    @stage
    async def scene(bot):
        pebbles, ledger = await create(bot, "stone", 12), Ledger(bot)
        await bot.goto(bot.position.offset(north=-8))
        some = await bot.take("pebble", 5)
        assert (some.count, some.container, pebbles.count) == (5, bot.guid, 7)
        await refusal(bot.take(pebbles, 8), LackingError)
        assert await bot.take(pebbles.guid) == pebbles
        assert (stacks(bot, "Pebble"), bot.find("Pebble")) == ([5, 7], [])

        await refusal(bot.drop("Pebble", 13), LackingError)
        await refusal(bot.drop("Peb"), TargetGoneError)
        pile = await bot.drop("Pebble", 9)
        assert (pile.count, pile.container, bot.count("Pebble")) == (2, None, 3)
        assert sorted(each.count for each in bot.find("Pebble")) == [2, 7]
        assert await ledger.read() == [("Pebble", 5), ("Pebble", 7), ("Pebble", -7), ("Pebble", -2)]

        assert (await refusal(bot.drop(await conjure(bot, "bound")))).code == 0x426
        assert (await refusal(bot.take(await create(bot, "boulder")))).code == 0x29
        await refusal(bot.take(await create(bot, "anvil")), NoRoomError)


def test_a_pack_is_dropped_and_taken_with_its_contents(stage):
    @stage
    async def scene(bot):
        sack, coins = await conjure(bot, "pack"), await conjure(bot, "coinstack", 15)
        await bot.put(coins, sack)
        pyreals, ledger = bot.pyreals, Ledger(bot)
        await bot.drop(sack)
        assert (bot.pyreals, coins.exists, bot.find(kind="container")) == (pyreals - 15, False, [sack])
        async with bot.open(sack) as box:
            assert box.items == [coins]
        await bot.take(sack)
        assert (bot.pyreals, coins.container) == (pyreals, sack.guid)
        assert sorted(await ledger.read()) == [("Coin", -15), ("Coin", 15), ("Sack", -1), ("Sack", 1)]


def test_several_actions_at_once_take_turns(stage):
    @stage
    async def scene(bot):
        for _ in range(3):
            await create(bot, "trinket")
        await conjure(bot, "food", 4)
        await conjure(bot, "sword")
        takes = [bot.take("Tin Cup") for _ in range(3)]
        others = bot.use("Apple"), bot.drop("Apple", 1), bot.wield("Iron Sword"), bot.use("Apple")
        cups = (await asyncio.gather(*takes, *others))[:3]
        assert (len(set(cups)), bot.count("Tin Cup"), bot.count("Apple")) == (3, 3, 1)
        assert wielded(bot) == {"Iron Sword"}


def test_a_cancelled_action_does_not_answer_for_the_next(stage):
    @stage
    async def scene(bot):
        pebbles, stone = await conjure(bot, "stone", 10), await conjure(bot, "bound")
        await refusal(bot.drop(pebbles, 6, timeout=0.15), drudge.TimedOutError)
        await refusal(bot.drop(pebbles, 6), LackingError)
        assert pebbles.count == 4
        await refusal(bot.take("Pebble", timeout=0.15), drudge.TimedOutError)
        assert (await refusal(bot.drop(stone))).code == 0x426
        assert bot.count("Pebble") + sum(pile.count for pile in bot.find("Pebble")) == 10


def test_two_who_reach_for_one_item(stage):
    @stage
    async def scene(bot, other):
        cup = await create(bot, "trinket")
        await asyncio.sleep(0.5)
        results = await asyncio.gather(bot.take(cup), other.take(cup.guid), return_exceptions=True)
        assert sorted(type(each).__name__ for each in results) == ["TargetGoneError", "WorldObject"]
        assert bot.count("Tin Cup") + other.count("Tin Cup") == 1


@pytest.mark.parametrize("at_peace", [True, False])
def test_wielding_puts_away_what_is_in_the_way(stage, at_peace):
    @stage
    async def scene(bot):
        for weenie in ["sword", "axe", "shield", "bow", "great", "wand", "armour", "armour2", "master"]:
            await conjure(bot, weenie)
        await conjure(bot, "ammo", 20)
        await conjure(bot, "wrong_ammo", 20)
        if not at_peace:
            await send(bot, ChangeCombatMode(MELEE_MODE))
        for name, then in [
            ("Iron Sword", {"Iron Sword"}),
            ("Round Shield", {"Iron Sword", "Round Shield"}),
            ("Hand Axe", {"Hand Axe", "Round Shield"}),
            ("Quarrel", {"Hand Axe", "Round Shield", "Quarrel"}),
            ("Short Bow", {"Short Bow"}),
            ("Arrow", {"Short Bow", "Arrow"}),
            ("Great Blade", {"Great Blade", "Arrow"}),
            ("Round Shield", {"Round Shield", "Arrow"}),
            ("Hazel Wand", {"Hazel Wand", "Arrow"}),
            ("Hazel Wand", {"Hazel Wand", "Arrow"}),
            ("Scale Vest", {"Hazel Wand", "Arrow", "Scale Vest"}),
            ("Quilted Vest", {"Hazel Wand", "Arrow", "Quilted Vest"}),
        ]:
            item = await bot.wield(name)
            assert (item.name, item.container, wielded(bot)) == (name, None, then)
        assert (await refusal(bot.wield("Master's Sword"))).code == 0x468
        assert "Hazel Wand" in wielded(bot)
        assert (await bot.unwield("wand")).container == bot.guid
        assert sum(item.wielded for item in bot.inventory) == 5  # the clothes too


def test_two_rings_two_weapons_and_one_from_the_ground(stage):
    @stage
    async def scene(bot):
        rings = [await conjure(bot, "ring") for _ in range(3)]
        for ring in rings:
            await bot.wield(ring)
        assert [ring.wielded for ring in rings] == [False, True, True]
        await bot.wield(await create(bot, "sword"))
        await bot.wield(await conjure(bot, "axe"), off_hand=True)
        assert wielded(bot) == {"Ring of Wit", "Iron Sword", "Hand Axe"}
        await bot.wield("Hand Axe")
        assert wielded(bot) == {"Ring of Wit", "Hand Axe"}
        assert (await refusal(bot.wield(await conjure(bot, "trinket")))).code == 0x3F0


def test_full_packs_lose_nothing(stage):
    @stage
    async def scene(bot):
        sword = await bot.wield(await conjure(bot, "sword"))
        axe, pouch, pebbles = [await conjure(bot, *each) for each in (["axe"], ["pouch"], ["stone", 10])]
        await conjure(bot, "coinstack", 100)
        await fill_packs(bot, but=1)
        assert (await bot.take(await create(bot, "trinket"))).container == pouch.guid

        await refusal(bot.unwield(sword), NoRoomError)
        await refusal(bot.wield(axe), NoRoomError)
        await refusal(bot.put(sword), NoRoomError)
        await refusal(bot.take(await create(bot, "trinket")), NoRoomError)
        assert await bot.take(await create(bot, "stone", 5)) == pebbles
        async with bot.shop(await create(bot, "vendor")) as shop:
            await refusal(shop.buy("Apple"), NoRoomError)
            await refusal(shop.sell(sword), NoRoomError)
        assert (sword.wielded, pebbles.count, (await bot.appraise(sword)).success) == (True, 15, True)


def test_giving_to_an_npc(stage):
    @stage
    async def scene(bot):
        for each in (["token"], ["stone", 2], ["stone", 3], ["trinket"], ["food"]):
            await conjure(bot, *each)
        pyreals = bot.pyreals
        await bot.give("Rat Tail", "Warden")
        assert (bot.count("Rat Tail"), bot.pyreals) == (0, pyreals + 40)
        await bot.give("Pebble", "Warden", 4)
        assert bot.count("Pebble") == 1
        assert (await refusal(bot.give("Tin Cup", "Warden"))).code == 0x4CD
        assert (await refusal(bot.give("Apple", "Warden"))).code == 0x46A
        await bot.put("Apple", sack := await conjure(bot, "pack"))
        assert "not empty" in str(await refusal(bot.give(sack, "Warden")))
        assert (bot.count("Tin Cup"), bot.count("Apple")) == (1, 1)


def test_giving_to_a_player(stage):
    @stage
    async def scene(bot, other):
        sack, cup, _ = [await conjure(bot, *each) for each in (["pack"], ["trinket"], ["stone", 10])]
        await bot.put(cup, sack)
        await bot.wield(await conjure(bot, "sword"))
        mine, theirs = Ledger(bot), Ledger(other)
        assert "whole name" in str(await refusal(bot.give("Pebble", other.name[:-1]), TargetGoneError))
        await bot.give("Pebble", other.name, 4)
        await bot.give(sack, other)
        await bot.give("Iron Sword", other.guid)
        gifts = [("Pebble", 4), ("Sack", 1), ("Tin Cup", 1), ("Iron Sword", 1)]
        assert await theirs.read() == gifts
        assert await mine.read() == [(name, -count) for name, count in gifts]
        assert (other.carried("cup")[0].container, cup.exists) == (sack.guid, False)
        assert (await refusal(bot.give(await conjure(bot, "bound"), other))).code == 0x426
        await fill_packs(other)
        await refusal(bot.give("Pebble", other), NoRoomError)


def test_a_chest(stage):
    @stage
    async def scene(bot, other):
        coffer, tail = await create(bot, "stocked"), await conjure(bot, "token")
        async with bot.open("Coffer") as box:
            assert {item.name for item in box.items} == {
                "Hand Axe",
                "Coin",
                "Pebble",
                "Ring of Wit",
                "Tin Cup",
            }
            assert {item.container for item in box.items} == {coffer.guid}
            assert "in use" in str(await refusal(other.loot(coffer.guid)))
            assert (await bot.take("Pebble", 4)).count == 4
            await bot.take("axe")
            await bot.put(tail, coffer)
            left = box.items
            assert (left[0], len(left)) == (tail, 5)
        assert (box.items, any(item.exists for item in left)) == ([], False)

        await bot.put("Pebble", coffer, 3)
        await bot.goto(bot.position.offset(east=4))
        taken = await other.loot(coffer.guid, keep=lambda item: item.name == "Pebble")
        assert (sorted(item.count for item in taken), other.count("Pebble")) == ([3, 11], 14)


def test_looting_with_appraisals_and_in_a_row(stage):
    @stage
    async def scene(bot):
        first = await create(bot, "stocked")
        await bot.face(90)
        second = await create(bot, "stocked")

        async def magical(item):
            return (await bot.appraise(item)).spells

        rings, everything = await asyncio.gather(bot.loot(first, magical), bot.loot(second))
        assert ([ring.name for ring in rings], len(everything)) == (["Ring of Wit"], 5)
        assert set(rings + everything) <= set(bot.inventory)
        assert await bot.loot(second) == []

        await fill_packs(bot, but=1)
        await refusal(bot.loot(first), NoRoomError)
        assert (bot.count("Pebble"), bot.free_slots) == (30, 0)  # stacks took what they could


def test_a_container_that_closes_by_itself(stage):
    @stage
    async def scene(bot):
        coffer = await create(bot, "stocked")
        async with bot.open(coffer) as box:
            cup = next(item for item in box.items if item.name == "Tin Cup")
            await send(bot, CloseContainer(coffer.guid))
            await asyncio.sleep(2)
            await refusal(bot.take(cup), TargetGoneError)
        async with bot.open(coffer) as box:
            assert cup in box.items
            await delete(bot, coffer)
            await asyncio.sleep(1)
            assert (box.items, cup.exists) == ([], False)


def test_a_locked_chest_and_its_key(stage):
    @stage
    async def scene(bot):
        strongbox, key = await create(bot, "locked"), await conjure(bot, "key")
        assert "is locked" in str(await refusal(bot.loot(strongbox)))
        await refusal(bot.use(key))
        await bot.goto(bot.position.offset(north=-6))
        await bot.use("Iron Key", on="Strongbox")
        assert (await refusal(bot.use(key, on=strongbox))).code == 0x4AF
        assert (await bot.loot(strongbox), (await bot.appraise(key)).uses) == ([], 1)


def test_a_name_in_part_means_what_the_key_fits(stage):
    @stage
    async def scene(bot):
        strongbox, key = await create(bot, "locked"), await conjure(bot, "key")
        assert "ron" in key.name and "ron" in strongbox.name
        await bot.use(key, on="ron")
        assert await bot.loot(strongbox) == []


def test_a_carried_pack_is_found_by_name_and_is_not_looted(stage):
    @stage
    async def scene(bot):
        sack, cup = await conjure(bot, "pack"), await conjure(bot, "trinket")
        await bot.put(cup, "sac")
        async with bot.open("Sack") as box:
            assert box.items == [cup]
        assert "carries that" in str(await refusal(bot.loot(sack)))


def test_a_corpse(stage):
    @stage
    async def scene(bot):
        await create(bot, "prey")
        await bot.command("smite all")
        corpse, pyreals = await bot.wait_for_object(kind="corpse"), bot.pyreals
        assert (corpse.kind, bot.find(kind="container")) == ("item", [])
        taken = await bot.loot(corpse)
        assert {(item.name, item.count) for item in taken} == {("Rat Tail", 1), ("Coin", 37), ("Apple", 2)}
        assert bot.pyreals == pyreals + 37
        await refusal(bot.put("Apple", corpse))


def test_buying_and_selling(stage):
    @stage
    async def scene(bot):
        for coins in bot.carried("Coin"):
            await bot.drop(coins)
        for each in (["coinstack", 500], ["trinket"], ["pie"], ["worthless"], ["ring"]):
            await conjure(bot, *each)
        vendor = await create(bot, "vendor")
        assert (vendor.kind, bot.find(kind="vendor")) == ("npc", [vendor])
        async with bot.shop("Trader") as shop:
            wares = {ware.name: ware for ware in shop.wares}
            assert (wares["Apple"].price, wares["Apple"].stock, wares["Hand Axe"].price) == (10, None, 243)
            assert (await bot.appraise(wares["Hand Axe"])).damage == 9
            assert sorted(stack.count for stack in await shop.buy("apple", 25)) == [5, 20]
            assert bot.pyreals == 500 - 189 - 48
            await refusal(shop.buy("Hand Axe", 2), LackingError)
            await refusal(shop.buy("Axe"), TargetGoneError)

            assert await shop.sell("Apple", 3) == 15
            assert bot.count("Apple") == 22
            await refusal(shop.sell("Apple", 23), LackingError)
            await shop.sell("Apple", 22)
            await refusal(shop.sell("Apple"), LackingError)
            for unwanted in ("Broken Pot", "Ring of Wit"):
                await refusal(shop.sell(unwanted))
            assert [bot.count(name) for name in ("Apple Pie", "Broken Pot", "Ring of Wit")] == [1, 1, 1]

            (cup,) = bot.carried("Tin Cup")
            assert await shop.sell(cup) == 18
            await refusal(shop.buy("Tin Cup", 2))
            await bot.goto(bot.position.offset(north=-10))
            await asyncio.sleep(1)
            assert shop.wares == []
            assert await shop.buy("Tin Cup") == [cup]
        assert shop.wares == []


def test_food_gems_and_healing_kits(stage):
    @stage
    async def scene(bot):
        await conjure(bot, "potion", 2)
        lying = await create(bot, "potion")
        await refusal(bot.use(lying))
        await bot.command("setvital health 1")
        await bot.use("Red Draught")
        assert (bot.count("Red Draught"), bot.health.current > 20) == (1, True)

        kit = await conjure(bot, "kit")
        assert (await refusal(bot.use(kit))).code == 0x4FC
        await bot.train("healing")
        await bot.command("heal")
        assert (await refusal(bot.use(kit, on=bot))).code == 0x4FF
        await bot.command("setvital health 15")
        await bot.use(kit)
        assert (bot.health.current > 15, (await bot.appraise(kit)).uses) == (True, 2)

        await conjure(bot, "gem", 2)
        await bot.use("Gem of Brawn")
        await refusal(bot.use("Gem of Brawn"))  # it has a cooldown
        assert bot.count("Gem of Brawn") == 1


def test_an_empty_mana_stone_destroys_nothing_unasked(stage):
    @stage
    async def scene(bot):
        stone, ring, other = [await conjure(bot, each) for each in ("mana_stone", "ring", "ring")]
        assert "destroy" in str(await refusal(bot.use(stone, on=ring)))
        await refusal(bot.use(stone), LackingError)
        await bot.use(stone, on=ring, destroy=True)
        assert not ring.exists
        await bot.use(stone, on=other)
        assert (await bot.appraise(other)).properties["item_cur_mana"] == 400
        await refusal(bot.use(stone, on=other))
        assert other.exists


def test_salvaging(stage):
    @stage
    async def scene(bot):
        rings, cup = [await conjure(bot, "ring") for _ in range(3)], await conjure(bot, "trinket")
        for ust in bot.carried("Ust"):  # ACE gives one to a new character
            await bot.drop(ust)
        await refusal(bot.salvage(rings[0]), LackingError)
        await conjure(bot, "ust")
        await bot.wield(rings[0])
        await refusal(bot.salvage(rings))
        await refusal(bot.salvage([rings[1], cup]))
        assert bot.count("Ring of Wit") == 3
        assert "only 3" in str(await refusal(bot.salvage(["Ring of Wit"] * 4), LackingError))
        (bag,) = await bot.salvage(["Ring of Wit", "Ring of Wit"])
        assert (bot.carried("Ring of Wit"), bag in bot.inventory) == (rings[:1], True)


def test_appraising(stage):
    @stage
    async def scene(bot):
        things = [await conjure(bot, each) for each in ("ring", "sword", "armour", "veiled")]
        grub = await create(bot, "dummy")
        ring, sword, vest, idol, me = await asyncio.gather(*map(bot.appraise, [*things, bot]))
        assert (ring.spells, ring.workmanship, ring.value, ring.burden) == (["Lend Wit"], 5, 800, 15)
        assert (ring.properties["item_max_mana"], ring.properties["ItemCurMana"]) == (400, 300)
        assert (sword.damage, sword.properties["damage_variance"]) == (11, pytest.approx(0.3))
        assert (vest.armor_level, vest.damage, vest.success, idol.success) == (80, None, True, False)
        assert (me.level, me.health.maximum) == (1, bot.health.maximum)
        assert (await bot.appraise("Placid")).health == drudge.Vital(400, 400)
        await delete(bot, grub)
        await asyncio.sleep(2)
        await refusal(bot.appraise(grub), TargetGoneError)


def test_a_gift_cannot_take_the_slot_that_a_weapon_is_put_away_into(stage):
    @stage
    async def scene(bot, other):
        sword, cup = await bot.wield(await conjure(bot, "sword")), await conjure(other, "trinket")
        await send(bot, ChangeCombatMode(MELEE_MODE))  # so that putting it away takes an animation
        await other.give(await conjure(other, "token"), bot)  # now it stands in reach
        await until(lambda: bot.count("Rat Tail"))  # the giver may hear of it first
        await fill_packs(bot, but=1)
        await asyncio.gather(bot.unwield(sword), other.give(cup, bot), return_exceptions=True)
        assert (sword in bot.inventory, bot.count("Tin Cup") + other.count("Tin Cup")) == (True, 1)
        assert (await bot.appraise(sword)).success
        assert bot.options["accept_gifts"]
