"""The item panels, worked by the mouse against the sim and the realm."""

from common.bus import topics
from services.view.panels.appraisal import AppraisalPanel
from services.view.panels.container import ContainerPanel
from services.view.panels.shop import ShopPanel
from services.view.panels.trade import TradePanel
from tests.services.view.game_window import WORLD, GameWindow


def stacks(bot, name):
    return sorted(each.count for each in bot.carried(name))


def test_wielding_moving_splitting_stacking_and_dropping(play_in_window):
    @play_in_window
    async def scene(window, bot):
        [sword], [pack] = bot.carried("Practice Sword"), bot.carried("Pack")
        window.drag("Practice Sword", "Head")
        await window.until(lambda: sword.wielded)
        assert "Hand" not in window.places
        window.drag("Practice Sword", "Pack")
        await window.until(lambda: sword.container == pack.guid and not sword.wielded)
        window.click("Pack")
        window.click("Practice Sword", times=2)
        await window.until(lambda: sword.wielded)
        window.click("Main")

        window.choose("Arrow", "Split…")
        window.type("999")
        assert "Type 1 to 250" in window.places
        window.tap("enter")
        window.type("30")
        window.tap("enter")
        await window.until(lambda: stacks(bot, "Arrow") == [30, 220])
        window.drag(*window.places["Arrow"])
        await window.until(lambda: stacks(bot, "Arrow") == [250])

        window.controls.key_down("left_shift", False, window.game.now)
        window.drag("Bread", WORLD)
        window.controls.key_up("left_shift")
        window.type("3")
        window.tap("enter")
        await window.until(lambda: bot.count("Bread") == 7 and bot.find(name="Bread"))
        window.click(bot.nearest(name="Bread"), times=2)
        await window.until(lambda: bot.count("Bread") == 10)


def test_a_drag_that_ends_on_a_panel_or_with_the_loss_of_the_focus_drops_nothing(play_in_window):
    @play_in_window
    async def scene(window, bot):
        window.drag("Bread", (100, 650))
        window.drag("Arrow", (-5, 100))
        window.controls.click(*window.point("Bread"), window.game.now)
        at = window.point(WORLD)
        window.controls.focus(False, window.game.now)
        window.controls.release(*at, window.game.now)
        await window.wait(3)
        assert (bot.count("Bread"), bot.count("Arrow")) == (10, 250)


def test_a_gift_a_key_and_a_chest_that_a_new_window_shows_again(play_in_window):
    @play_in_window
    async def scene(window, bot):
        for name in ("Bronze Token", "Brass Key"):
            await bot.take(name)
        await window.wait()
        window.drag("Bronze Token", bot.nearest(name="Warden"))
        await window.until(lambda: bot.count("Ring of Strength"))
        chest = bot.nearest(name="Chest")
        window.drag("Brass Key", chest)
        await window.until(lambda: not bot.count("Brass Key"))
        window.click(chest, times=2)
        await window.until(lambda: "Take all" in window.places)
        window.choose("Practice Bow", "Put into Chest")
        await window.until(lambda: not bot.count("Practice Bow"))

        window = GameWindow(window.game, window.places)
        await window.until(lambda: "Take all" in window.places)
        assert window.panel(ContainerPanel).title == "Chest"
        window.click("Take all")
        await window.until(lambda: "Empty. Close it" in window.places)
        assert (bot.count("Practice Bow"), bot.count("Garnet"), bot.pyreals) == (1, 1, 750)
        window.tap("escape")
        await window.until(lambda: not window.panel(ContainerPanel).is_open)


def test_a_shop_pays_and_charges_what_its_button_says(play_in_window):
    @play_in_window
    async def scene(window, bot):
        def deal(verb):
            [label] = [name for name in window.places if name.startswith(f"{verb} for")]
            window.click(label)
            return int(label.split()[-1].replace(",", ""))

        window.drag("Practice Bow", bot.nearest(name="Grocer"))
        await window.until(lambda: window.panel(ShopPanel).is_open)
        assert bot.count("Practice Bow") == 1
        paid = deal("Sell")
        await window.until(lambda: not bot.count("Practice Bow"))
        assert bot.pyreals == 500 + paid > 500

        window = GameWindow(window.game, window.places)
        await window.until(lambda: "##search" in window.places)
        window.click("##search")
        window.type("chee")
        window.click("Cheese in the shop")
        price = deal("Buy")
        await window.until(lambda: bot.count("Cheese"))
        assert bot.pyreals == 500 + paid - price


def test_an_item_is_appraised_once_the_mouse_rests_on_it_and_a_creature_by_the_key(play_in_window):
    @play_in_window
    async def scene(window, bot):
        sent, send = [], window.ui.client.send
        window.ui.client.send = lambda message: sent.append(message) or send(message)
        for name in ("Bread", "Arrow", "Practice Sword"):
            window.point(name)
            await window.wait(0.1)
        await window.wait(3)
        [sword] = bot.carried("Practice Sword")
        assert [(type(each), each.target) for each in sent] == [(topics.Appraise, sword.guid)]
        window.tap("v")
        panel, damage = window.panel(AppraisalPanel), (await bot.appraise(sword)).damage
        assert f" to {damage} " in dict(panel.shown.text.rows)["Damage"]
        window.click(bot.nearest(name="Greeter"))
        window.tap("v")
        await window.until(lambda: panel.shown.text)
        assert (panel.title, "Health" in dict(panel.shown.text.rows)) == ("Greeter", True)


def test_a_trade_cannot_be_accepted_just_as_the_offer_changes(play_in_window):
    @play_in_window
    async def scene(window, bot, other):
        await other.take("Jade")
        await other.goto(bot.position)
        await window.wait()
        window.click(other, times=2)
        await window.until(lambda: window.panel(TradePanel).is_open)
        window.drag("Bread", window.places["empty slot"][-1])
        await window.until(lambda: other.current_trade.theirs)

        window = GameWindow(window.game, window.places)
        await window.wait(2)
        await other.current_trade.offer("Jade")
        await window.wait(0.3)
        assert "Jade" in window.places
        window.click("Accept")
        await window.wait(2)
        assert not other.current_trade.partner_accepted
        window.click("Accept")
        await window.until(lambda: "Withdraw" in window.places)
        await other.current_trade.accept()
        await window.wait()
        assert (bot.count("Jade"), bot.count("Bread"), other.count("Bread")) == (1, 0, 20)
