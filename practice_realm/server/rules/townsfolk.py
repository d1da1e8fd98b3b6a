"""Townsfolk, who stand in one place and react to whoever uses them or gives them something."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Final

from common.messages.chat import Told
from common.messages.flags import (
    ItemType,
    PhysicsState,
    PropertyBool,
    PropertyDataId,
    PropertyFloat,
    PropertyInt,
    PropertyString,
    RadarBehavior,
    Usable,
)
from common.messages.questions import YES_OR_NO
from common.position import Position
from practice_realm.content.weenies import (
    AskYesOrNo,
    AwardExperience,
    GiveReward,
    Greet,
    Reaction,
    Reactions,
    SendTell,
    Supply,
    TeleportTarget,
    WeenieTemplate,
    WeenieType,
)
from practice_realm.server.accounts.character_sheet import CharacterSheet
from practice_realm.server.items.description import counted_name, state_of, weenie_of
from practice_realm.server.rules.fellowship import FellowshipRule
from practice_realm.server.rules.inventory import InventoryRule, ItemSound
from practice_realm.server.rules.movement import MovementRule
from practice_realm.server.rules.questions import QuestionRule
from practice_realm.server.rules.use import UsableObject, turn_to
from practice_realm.server.world.objects import ServerModel, model_of
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_STATE: Final = (
    PhysicsState.REPORT_COLLISIONS
    | PhysicsState.IGNORE_COLLISIONS
    | PhysicsState.GRAVITY
    | PhysicsState.REPORT_COLLISIONS_AS_ENVIRONMENT
    | PhysicsState.EDGE_SLIDE
)
_YELLOW: Final = 8  # a radar colour


class Townsperson(UsableObject):
    def __init__(self, world: World, template: WeenieTemplate, position: Position) -> None:
        super().__init__(world, weenie_of(template), model_of(template), position, state_of(template))
        self.template = template
        self.sheet = CharacterSheet.of_template(world.dats, template)
        self.reactions = template.reactions
        self.reacting = False  # meanwhile it starts no other reaction, and takes no gift
        self._greeted: Counter[int] = Counter()  # how many times, for each player
        world.arm(self, template.wielded)

    def used_by(self, player: Player) -> None:
        self.react(self.reactions.used, player)

    def react(self, reaction: Reaction, player: Player) -> None:
        if not self.reacting:
            self._go_on(reaction, player)

    def face(self, player: Player, then: Callable[[], None] = lambda: None) -> None:
        """Turns to the player, and calls `then` when it has."""

        def turned() -> None:
            self.turn_towards(player)
            then()

        self.broadcast_motion(turn_to(self, player))
        self.world.scheduler.after(self.world.seconds_to_face(self, player), turned)

    def _go_on(self, steps: Reaction, player: Player) -> None:
        """Takes the first of these steps, and then the rest."""
        self.reacting = bool(steps) and not player.leaving
        if not self.reacting:
            return
        rest = partial(self._go_on, steps[1:], player)
        match steps[0]:
            case SendTell(text):
                player.send_event(Told(text, self.name, self.guid, player.guid))
                rest()
            case Greet(lines):
                line = lines[self._greeted[player.guid] % len(lines)]
                self._greeted[player.guid] += 1
                self.face(player, partial(self._go_on, (SendTell(line), *steps[1:]), player))
            case AwardExperience(amount):
                self.world.scheduler.next_tick(partial(player.rule(FellowshipRule).share_reward, amount))
                rest()
            case GiveReward() as reward:
                self.face(player, partial(self._give, reward, player, rest))
            case TeleportTarget(destination):
                player.rule(MovementRule).teleport(destination)
                rest()
            case AskYesOrNo(text, yes, no):
                ask = player.rule(QuestionRule).ask
                ask(YES_OR_NO, text, lambda agreed: self._go_on(yes if agreed else no, player))
                rest()

    def _give(self, reward: GiveReward, player: Player, then: Callable[[], None]) -> None:
        inventory, stacks = (
            player.rule(InventoryRule),
            self.world.new_stacks(reward.weenie_class, reward.count),
        )
        if player.leaving or not inventory.has_room_for(stacks):
            player.inform(f"{self.name} tries to give you {counted_name(stacks[0])}.")
        else:
            for stack in stacks:
                inventory.receive(stack)
                player.inform(f"{self.name} gives you {counted_name(stack)}.")
                player.play(ItemSound.RECEIVE)
        then()


def greeter(name: str, model: ServerModel, lines: tuple[str, ...], weapon: int = 0) -> WeenieTemplate:
    """A villager who only talks. `weapon` is the class of what it holds."""
    return WeenieTemplate(
        900005,
        "greeter",
        WeenieType.CREATURE,
        {
            PropertyInt.ITEM_TYPE: ItemType.CREATURE,
            PropertyInt.PHYSICS_STATE: _STATE,
            PropertyInt.ITEM_USEABLE: Usable.REMOTE,
            PropertyInt.SHOWABLE_ON_RADAR: RadarBehavior.SHOW_ALWAYS,
            PropertyInt.RADAR_BLIP_COLOR: _YELLOW,
        },
        {PropertyFloat.USE_RADIUS: 3.0},
        {PropertyBool.STUCK: True, PropertyBool.ATTACKABLE: False},
        {PropertyString.NAME: name},
        {PropertyDataId.SETUP: model.setup, PropertyDataId.MOTION_TABLE: model.motion_table},
        wielded=(Supply(weapon),) if weapon else (),
        reactions=Reactions(used=(Greet(lines),)),
    )
