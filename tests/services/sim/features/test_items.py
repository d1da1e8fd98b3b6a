"""The sim's items, driven by what ACE sent in the recordings."""

import gc
import itertools
import os
import sys
from collections import Counter

import pytest
from msgspec.structs import replace

from common.bus import topics
from common.bus.reliable_channel import Joined, Stalled
from common.dat.library import Dats
from common.messages import containers, items, objects, ping, use, vendors
from common.messages.appraisal import IdentifyObject
from common.messages.codec import GameAction, GameEvent, decode_action, encode
from common.messages.objects import CreateObject, Model, Physics, Weenie
from common.messages.weenie_errors import TOO_BUSY, WeenieError
from common.position import Position
from common.rules import prices
from services.sim.character.inventory import MAX_PLACED
from services.sim.simulation import Simulation
from services.sim.world import object_table
from tests.gameplay import lines, notes
from tests.reference import GAMEPLAY, vectors
from tests.services.sim.rig import FAR_AWAY, ME, NEARBY, NEIGHBOUR, THING, Rig

CORPSES = int(os.environ.get("DRUDGE_ITEM_TRIALS", "400"))  # scripts/item_trials.py asks for more
CHEST, PEBBLES, PART = 0x80000100, 0x80000101, 0x80000102


class Bench(Rig):
    """It answers pings, and keeps what the sim publishes and sends."""

    def __init__(self, *arguments):
        self.published, self.actions = [], []
        super().__init__(*arguments)

    def run(self, seconds):
        for _ in range(round(seconds * 30)):
            for message in self.sim.tick():
                self.replica.apply(message)
                if isinstance(message, topics.Result | topics.ItemCountChanged):
                    self.published.append(message)
            sent, self.sim.for_net[:] = [m for m in self.sim.for_net if isinstance(m, topics.Transmit)], []
            for message in sent:
                self.actions.append(action := decode_action(message.action))
                if isinstance(action, ping.Ping):
                    self.sim.from_net(
                        topics.Received(message.account, [encode(GameEvent(0, 0, ping.Pong()))])
                    )

    def events(self, *events, to="a"):
        self.feed(*(GameEvent(0, 0, each) if hasattr(each, "code") else each for each in events), to=to)

    def command(self, command, number=1):
        self.sim.from_client(1, replace(command, id=number))

    def result(self, number=1):
        return next((m for m in self.published if isinstance(m, topics.Result) and m.id == number), None)

    def asked(self):
        kinds = (items.MoveItem, items.Wield, items.DropItem, items.MergeStacks, items.SplitToContainer)
        kinds += (items.SplitToGround, items.GiveItem, use.Use, use.UseWithTarget, IdentifyObject)
        return [
            each for each in self.actions if isinstance(each, (*kinds, vendors.BuyItems, vendors.SellItems))
        ]

    def changes(self, account="a"):
        counted = (
            m for m in self.published if isinstance(m, topics.ItemCountChanged) and m.account == account
        )
        return [(m.object.name, m.change) for m in counted]

    def carried(self, account="a"):
        possessions = self.replica.state(topics.Possessions, account)
        guids = [guid for pack in possessions.packs for guid in pack.items]
        return {guid: self.replica.objects[account][guid].item.count for guid in guids}


def item(guid, name="Pebble", position=None, **fields):
    stack = {"stack_size": 1, "max_stack_size": 100} if name == "Pebble" else {}
    weenie = Weenie(name, len(name), **{"item_type": 0x80, **stack, **fields})
    return CreateObject(guid, Model(), Physics(0x414, position=position, setup=0x02000001), weenie)


def with_pebbles(count=10):
    bench = Bench()
    bench.events(objects.PutInContainer(PEBBLES, ME), item(PEBBLES, container=ME, stack_size=count))
    bench.published.clear()
    return bench


def recorded(gameplay_dats):
    bench = Bench(None)
    bench.sim = Simulation(Dats(gameplay_dats), stream_land=False)
    bench.sim.from_net(topics.LinkChanged("a", "choosing"))
    bench.sim.from_net(topics.LinkChanged("a", "entering"))
    return bench


def command_for(action, character):
    """The command that a bot would send where the recording has this action."""
    inventory, a = character.inventory, {"account": "a"}
    match action:
        case items.MoveItem(guid, container, slot) | items.SplitToContainer(guid, container, slot):
            count = getattr(action, "amount", 0)
            if not inventory.carries(guid):
                return topics.Take(guid, count, container, **a)
            if container == inventory.opened:
                return topics.Store(guid, container, count, **a)
            return topics.Rearrange(guid, container, count, slot, **a)
        case items.DropItem(guid) | items.SplitToGround(guid):
            return topics.Drop((guid,), getattr(action, "amount", 0), **a)
        case items.MergeStacks(source, target) if inventory.carries(source):
            return topics.Merge(source, target, **a)
        case items.Wield(guid) if inventory.carries(guid):
            return topics.WieldItem(guid, **a)
        case items.GiveItem(receiver, guid, amount):
            return topics.Give((guid,), receiver, amount, **a)
        case use.UseWithTarget(guid, target):
            return topics.Use(guid, target, **a)
        case use.Use(guid) if inventory.carries(guid):
            return topics.Use(guid, **a)
        case use.Use(guid) if guid in character.known_objects.known and character.object_in_view(guid).role:
            return topics.Open(guid, **a)
        case vendors.BuyItems(vendor, (ware,)):
            return topics.Buy(vendor, (ware.guid,), ware.amount, **a)
        case vendors.SellItems(vendor, (stack,)):
            return topics.Sell(vendor, (stack.guid,), stack.amount, **a)
    return None


def outcomes(gameplay_dats, scenario, recording):
    """By step: how the command ended, if the sim sent what the recording did, or refused before sending."""
    bench, fed, found = recorded(gameplay_dats), 0, {}
    for number, step in enumerate(notes(scenario)["events"], 1):
        if step["step"] == "log off":
            break
        batch = lines(recording)[fed : (fed := step["last_line"].get(recording, 0))]
        news = [each for each in batch if each.from_server]
        bench.feed(*(each.data for each in news if each.number < step["next_line"][recording]))
        character, command = bench.sim.accounts["a"].character, None
        if step["by"] == recording and step.get("asked"):
            sent = [each.message for each in batch if each.number >= step["next_line"][recording]]
            action = next(each.action for each in sent if isinstance(each, GameAction))
            command = command_for(action, character)
        if command:
            where = step["state"][recording]["position"]  # where the probe walked to
            character.controller.force_position(Position(where["cell"], *where["xyz"]))
            bench.actions.clear()
            bench.command(command, number)
            bench.run(0.2)
        asked, early = bench.asked(), bench.result(number)
        for each in news:
            if each.number >= step["next_line"][recording]:
                bench.feed(each.data)
        bench.run(3)
        if command and (asked[:1] == [action] or (early and early.failure and not asked)):
            result = bench.result(number)
            how = "pending" if not result else result.reason or result.failure or "done"
            found[step["step"]] = (
                how + (f" {result.code:#x}" if result and result.code else "") + "!" * (not asked)
            )
        if command and not bench.result(number):
            bench.command(topics.Cancel(number, account="a"), 0)
            bench.run(31)
    return found


# The steps that must not end as "done". A "!" marks what is refused without asking the server.
FAILURES = {
    ("inventory", "inventory"): {
        "into a full side pack": "no_room!",
        "a pack into a pack": "refused!",
        "a pack into itself": "refused!",
        "an unknown item": "target_gone!",
        "into an unknown container": "target_gone!",
        "into something that is no container": "refused!",
        "split off more than there is": "lacking!",
        "split into a full side pack": "no_room!",
        "merge into a full stack": "no_room!",
        "merge different kinds": "refused 0x427!",
    },
    ("pickup_drop", "pickup_drop_actor"): {
        "pick up something too heavy": "no_room",
        "pick up something fixed": "refused 0x29!",
        "pick up what the other player now holds": "target_gone!",
        "drop an attuned item": "refused 0x426",
        "drop an unknown item": "target_gone!",
    },
    ("wield", "wield_actor"): {
        "a weapon that needs more skill": "refused 0x468",
        "a helm that needs a higher level": "refused 0x420",
        "something that cannot be wielded": "refused 0x3f0!",
    },
    ("full_packs", "full_packs_a"): {
        "pick up into the full main pack, with room in a side pack": "no_room!",
        "unwield into the full main pack, with room in a side pack": "no_room!",
        "pick up with no room anywhere": "no_room!",
        "buy with no room": "no_room",
        "sell a worn item with no room for the coins": "no_room!",
        "unwield with no room anywhere": "no_room!",
    },
    ("chest", "chest_a"): {
        "take from a chest that is not open": "target_gone!",
        "put an attuned item in": "refused 0x426",
        "use a locked chest": "refused",
        "use the key again": "refused 0x4af",
    },
    ("give", "give_giver"): {
        "give an NPC part of a stack": "pending",  # it took one, and is being offered the rest
        "give an NPC what it looks at and hands back": "refused 0x4cd",
        "give an NPC what it has no use for": "refused 0x46a",
        "give to a monster": "refused 0x46a",
        "give to an unknown guid": "target_gone!",
        "give to a player who does not accept gifts": "refused 0x3ef",
        "give a player an attuned item": "refused 0x426",
        "give more than the stack holds": "lacking!",
    },
    ("vendor", "vendor"): {
        "too poor": "lacking!",
        "buy nothing of a ware": "refused!",
        "sell a kind that it does not deal in": "refused!",
        "sell something of no value": "refused!",
        "sell a pack that is not empty": "refused!",
        "buy from an unknown vendor": "target_gone!",
        "buy an unknown ware": "target_gone!",
    },
    ("consumables", "consumables_healer"): {
        "use something that has no use": "refused!",
        "a kit at full health": "refused 0x4ff",
        "a kit on a monster": "refused 0x4fe",
        "a kit on an item": "refused",
        "a kit on an unknown guid": "target_gone!",
        "a potion with a target": "refused!",
    },
}


@pytest.mark.parametrize(("scenario", "recording"), FAILURES)
def test_commands_end_as_aces_answers_say(gameplay_dats, scenario, recording):
    found = outcomes(gameplay_dats, scenario, recording)
    assert {step: how for step, how in found.items() if how != "done"} == FAILURES[scenario, recording]
    assert list(found.values()).count("done") >= 2


@pytest.mark.parametrize(
    ("scenario", "recording"), [*FAILURES, ("trade", "trade_b"), ("death", "death_victim")]
)
def test_gains_losses_and_slots_are_aces_even_if_each_message_comes_alone(gameplay_dats, scenario, recording):
    bench, fed, before = recorded(gameplay_dats), 0, None
    for step in notes(scenario)["events"]:
        if step["step"] == "log off" or recording not in step["state"]:
            continue
        if step["step"] == "enter the world again":
            break
        bench.published.clear()
        batch = lines(recording)[fed : (fed := step["last_line"][recording])]
        if (
            "merge" in step["step"]
            or "split" in step["step"]
            or "part of" in step["step"]
            or "fill" in step["step"]
        ):
            bench.feed(*(each.data for each in batch if each.from_server))  # the sim did not ask for these
        else:
            for each in batch:
                bench.feed(*[each.data] * each.from_server)
        bench.run(0.5)
        owned, now = step["state"][recording]["possessions"], Counter()
        for each in owned:
            now[each["name"]] += each["stack"] or 1
        told = Counter(before or now)
        for name, change in bench.changes():
            told[name] += change
        assert +told == now, step["step"]
        before = now
        for pack in bench.replica.state(topics.Possessions, "a").packs * (scenario != "inventory"):
            inside = sorted((e for e in owned if e["container"] == pack.guid), key=lambda e: e["slot"])
            assert pack.items == tuple(e["guid"] for e in inside if not e.get("pack_slot")), step["step"]


def test_prices_are_aces():
    cases = [
        case["fields"] for case in vectors("formulas", GAMEPLAY) if case["name"].startswith("vendor_price")
    ]
    assert len(cases) > 10
    for case in cases:
        assert prices.price(case["value"], case["item_type"], case["sell_rate"]) == case["player_pays"]
        assert prices.proceeds(case["value"], case["item_type"], case["buy_rate"]) == case["vendor_pays"]


def test_a_merge_whose_messages_come_seconds_apart_is_neither_gain_nor_loss():
    bench = with_pebbles()
    bench.events(objects.PutInContainer(PART, ME), item(PART, container=ME, stack_size=5))
    bench.published.clear()
    bench.command(topics.Merge(PART, PEBBLES, account="a"))
    bench.events(objects.InventoryRemoveObject(PART))
    bench.run(3)
    bench.events(items.SetStackSize(0, PEBBLES, 15, 0))
    assert (bench.result().failure, bench.carried(), bench.changes()) == (None, {PEBBLES: 15}, [])


def test_a_busy_refusal_is_tried_again_but_not_for_ever():
    bench = with_pebbles()
    bench.command(topics.Drop((PEBBLES,), account="a"))
    for _ in range(300):
        if len(bench.asked()) > len(bench.published) and not bench.result():
            bench.events(WeenieError(TOO_BUSY), items.InventoryRefused(PEBBLES))
            bench.published.append(None)
        bench.run(0.1)
    assert (bench.result().code, 10 < len(bench.asked()) < 30) == (TOO_BUSY, True)


def test_food_is_not_eaten_twice_because_something_else_was_refused_as_busy():
    bench = Bench()
    bench.events(
        objects.PutInContainer(THING, ME), item(THING, "Apple", description_flags=0x8000, stack_size=3)
    )
    bench.command(topics.Use(THING, account="a"))
    bench.events(WeenieError(TOO_BUSY), items.SetStackSize(0, THING, 2, 0), use.UseDone(0))
    bench.run(3)
    assert (bench.result().failure, bench.asked()) == (None, [use.Use(THING)])


def test_a_late_answer_to_a_cancelled_command_is_not_the_next_ones():
    bench = with_pebbles()
    bench.command(topics.Drop((PEBBLES,), 6, account="a"))
    bench.command(topics.Cancel(1, account="a"), 0)
    bench.command(topics.Drop((PEBBLES,), 6, account="a"), 2)
    bench.run(12)
    bench.events(items.SetStackSize(0, PEBBLES, 4, 0), item(PART, position=NEARBY, stack_size=6))
    assert (bench.result(2).reason, bench.asked()) == ("lacking", [items.SplitToGround(PEBBLES, 6)])


@pytest.mark.parametrize("stall", ["net", "script"])
def test_a_stall_does_not_have_a_drop_made_twice(stall):
    bench = with_pebbles()
    bench.command(topics.Drop((PEBBLES,), 3, account="a"))
    tell = bench.sim.from_net if stall == "net" else lambda message: bench.sim.from_client(1, message)
    tell(Stalled(1))
    bench.run(60 if stall == "net" else 10)
    tell(Joined(1, fresh=False))
    bench.events(items.SetStackSize(0, PEBBLES, 7, 0), item(PART, position=NEARBY, stack_size=3))
    bench.run(1)
    assert (bench.result().value, len(bench.asked())) == (PART, 1)


@pytest.mark.parametrize("receiver_first", [True, False])
def test_a_gift_between_hosted_characters_in_either_order(receiver_first):
    bench = with_pebbles()
    bench.enter("b", NEIGHBOUR, NEARBY)
    gone = (
        objects.InventoryRemoveObject(PEBBLES),
        objects.PutInContainer(PEBBLES, NEIGHBOUR),
        objects.DeleteObject(PEBBLES, 0),
    )
    come = objects.PutInContainer(PEBBLES, NEIGHBOUR), item(PEBBLES, container=NEIGHBOUR, stack_size=10)
    turns = [
        ("b", (*come, items.SetStackSize(1, PEBBLES, 9, 0))),
        ("a", (items.SetStackSize(0, PEBBLES, 10, 0), *gone)),
    ]
    for account, events in turns if receiver_first else turns[::-1]:
        bench.events(*events, to=account)
    bench.run(60)
    assert (bench.carried("a"), bench.carried("b"), bench.knows(PEBBLES)) == ({}, {PEBBLES: 9}, False)
    assert (bench.changes("a"), bench.changes("b")) == ([("Pebble", -10)], [("Pebble", 9)])


def test_what_a_hosted_partner_offers_is_seen_but_not_carried():
    bench = with_pebbles()
    bench.events(objects.PutInContainer(PEBBLES, ME, 0))
    bench.enter("b", NEIGHBOUR, NEARBY)
    bench.events(item(PEBBLES, container=ME, stack_size=10), to="b")
    assert bench.replica.objects["b"][PEBBLES].container == ME
    assert (bench.carried("a"), bench.carried("b"), bench.changes("b")) == ({PEBBLES: 10}, {}, [])


def test_what_is_gone_before_it_is_described_is_no_ghost():
    bench = Bench()
    bench.events(objects.PutInContainer(THING, ME), objects.InventoryRemoveObject(THING))
    bench.events(item(THING, container=ME))
    assert (bench.knows(THING), bench.carried(), bench.changes()) == (False, {}, [])


def test_a_teleport_closes_the_chest_though_ace_says_nothing():
    bench = Bench()
    bench.events(item(CHEST, "Chest", NEARBY, item_type=0x200), containers.ViewContents(CHEST, ((THING, 0),)))
    bench.events(item(THING, container=CHEST))
    assert bench.replica.state(topics.ContainerView, "a").packs[0].items == (THING,)
    bench.teleport(FAR_AWAY)
    bench.run(1)
    assert (bench.replica.state(topics.ContainerView, "a").packs, bench.knows(THING)) == ((), False)


def test_carried_items_do_not_count_towards_the_limit_on_objects(monkeypatch):
    monkeypatch.setattr(object_table, "MAX_OBJECTS", 2)
    bench = Bench()
    for guid in range(PEBBLES, PEBBLES + 5):
        bench.events(objects.PutInContainer(guid, ME), item(guid, container=ME))
    bench.events(item(THING, position=NEARBY), item(THING + 1, position=NEARBY))
    assert (len(bench.carried()), bench.knows(THING), bench.knows(THING + 1)) == (5, True, False)


def test_a_server_that_talks_nonsense_hangs_and_fills_nothing(caplog):
    bench = with_pebbles()
    bench.events(
        objects.PutInContainer(ME, PEBBLES), items.Wielded(ME, 1), objects.PutInContainer(THING, THING)
    )
    bench.events(objects.PutInContainer(PART, PEBBLES, 0, 1), objects.PutInContainer(CHEST, PART, 0, 1))
    bench.events(objects.PutInContainer(PART, CHEST, 0, 1), containers.ViewContents(ME + 5, ((ME, 1),)))
    bench.events(items.SetStackSize(0, PEBBLES, 1 << 31, 0), containers.ContainerClosed(0))
    bench.events(containers.ViewContents(0x70000000, tuple((guid, 0) for guid in range(1, 2 * MAX_PLACED))))
    bench.run(20)
    assert len(bench.sim.accounts["a"].character.inventory) < 10
    assert (bench.carried(), caplog.messages) == ({PEBBLES: 10}, [])


def test_memory_is_flat_after_many_corpses():
    bench, guids = with_pebbles(), itertools.count(0x81000000)

    def loot(corpses):
        for _ in range(corpses):
            corpse, taken, merged, left = itertools.islice(guids, 4)
            inside = taken, merged, left
            bench.events(
                item(corpse, "Corpse", NEARBY, item_type=0x200, description_flags=0x2000),
                containers.ViewContents(corpse, tuple((guid, 0) for guid in inside)),
                *(item(guid, container=corpse) for guid in inside),
                objects.PutInContainer(taken, ME),
                objects.InventoryRemoveObject(merged),
                item(merged),  # the ghost
            )
            closing = [containers.ContainerClosed(corpse)] * (corpse % 8 == 0)
            bench.events(*closing, objects.DeleteObject(corpse, 0), objects.InventoryRemoveObject(taken))
            bench.published.clear()
        bench.run(30)
        gc.collect()
        return sys.getallocatedblocks()

    before = loot(2100)  # which fills the cache of descriptions
    assert loot(CORPSES) - before < 200
    assert (set(bench.sim.table.things), set(bench.sim.table.carriers)) == ({ME, PEBBLES}, {PEBBLES})
