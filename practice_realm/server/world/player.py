"""A character while it is in the world: its entry and exit, its vitals and what it carries."""

import math
from collections import Counter
from functools import partial
from typing import Final, NamedTuple

from msgspec.structs import replace

from common import motion_commands
from common.geometry import Vec3
from common.messages import effects, items, social, stats
from common.messages.chat import SystemChat, TransientText
from common.messages.codec import GameEvent
from common.messages.combat import PEACE_MODE
from common.messages.layout import Event
from common.messages.movement import StateMovement
from common.messages.objects import (
    CreateObject,
    Model,
    ObjDescEvent,
    ParentEvent,
    PlayerCreate,
    Sequences,
    Weenie,
)
from common.messages.position_reports import MoveToState, Stamps
from common.messages.weenie_errors import WeenieError, WeenieErrorWithText
from common.position import Position
from practice_realm.server.accounts.character_sheet import ADDS_TO_SKILL, JUMP, RUN
from practice_realm.server.accounts.store import CharacterRecord
from practice_realm.server.network.connection import ServerConnection
from practice_realm.server.referee.reports import ReportChecker
from practice_realm.server.rules.key_relay import relayed
from practice_realm.server.world.objects import (
    ON_RADAR,
    RIGHT_HAND,
    WEAPON_SLOT,
    ObjectModel,
    ServerObject,
    command_index,
    item,
    pose,
    sword,
)
from practice_realm.server.world.world import World
from services.sim.motion import formulas

IN_PORTAL_SPACE: Final = 0x404410  # physics states
IN_THE_WORLD: Final = 0x400408
PLAYER_KILLER: Final = 0x20  # a description flag

BROADCAST, TELL_SENT, COMBAT, MAGIC, HELP, RECALL = 0x00, 0x04, 0x06, 0x07, 0x0F, 0x17  # chat types

_WELCOME: Final = "Welcome to the practice realm.\nType @acehelp for its commands.\n"
_CHANNELS: Final = ("General", "Trade", "LFG")
_ENTERED_CHANNEL, _LEFT_CHANNEL, _CHAT_IS_ON = 0x051B, 0x051C, 0x051D
_AGE_KEY: Final = 125
_AGE_PERIOD: Final = 7.0
_RECOVERY_PERIOD: Final = 5.0
_RECOVERY: Final = {stats.HEALTH: 1, stats.STAMINA: 3, stats.MANA: 1}
_LOG_OUT: Final = motion_commands.from_name("LogOut")
_WIELD_SOUND: Final = 0x8C
_BUFF_SPELLS: Final = {RUN: 987, JUMP: 975}
_CLOTHES: Final = (
    ("Shirt", 0x1A, 0x68),
    ("Trousers", 0xC4, 0x16),
    ("Shoes", 0x100, 0x10000),
)  # slots; priority


class Flight(NamedTuple):
    """ACE's own idea of a jump."""

    start: float
    velocity: Vec3  # in world axes


class Player(ServerObject):
    def __init__(
        self,
        world: World,
        character: CharacterRecord,
        connection: ServerConnection,
        model: ObjectModel,
        watch: ReportChecker,
    ) -> None:
        weenie = Weenie(character.name, 1, item_type=0x10, description_flags=0x1C, items_capacity=102)
        weenie = replace(weenie, containers_capacity=7, usable=1, use_radius=0.5, radar_behavior=ON_RADAR)
        super().__init__(world, weenie, model, character.position, IN_PORTAL_SPACE, character.guid)
        character.logins += 1
        self.character = character
        self.sheet = character.sheet
        self.connection = connection
        self.watch = watch
        self.sequences = Sequences(instance=character.logins & 0xFFFF)
        self.known: dict[ServerObject, float] = {}  # and when each will be forgotten
        self.leaving = False
        self.combat_mode = PEACE_MODE
        self.errand: object = None  # stands for the walk to a Use that is under way
        self.recalling = False

        self.keys: MoveToState | None = None
        self.relayed_keys: StateMovement | None = None
        self.gesture = 0, -math.inf  # the last emote, and when it ends
        self.reported: Position | None = None  # and not yet taken up
        self.report_goes_to_all = True
        self.grounded = True
        self.last_ground: Position | None = None
        self.flight: Flight | None = None
        self.moved_at = self.entered_at = world.scheduler.now
        self.teleported_at = self.position_sent_at = -math.inf
        self.left_portal_at = -math.inf  # infinity while a portal carries it

        self._events = 0
        self._updates: Counter[tuple[int, int]] = Counter()

    @property
    def in_portal_space(self) -> bool:
        return self.state == IN_PORTAL_SPACE

    @property
    def stamps(self) -> Stamps:
        now = self.sequences
        return Stamps(now.instance, now.server_control, now.teleport, now.force_position)

    @property
    def run_rate(self) -> float:
        skill = self.sheet.skill(RUN, self.world.dats.skill_table())
        return formulas.run_rate(skill, self.sheet.burden, self.sheet.vitals[stats.STAMINA])

    @property
    def jump_skill(self) -> int:
        return self.sheet.skill(JUMP, self.world.dats.skill_table())

    def send_event(self, event: Event) -> None:
        """Once it is leaving, whatever was still to come is lost."""
        if not self.leaving:
            self._events += 1
            self.connection.send(GameEvent(self.guid, self._events, event))

    def inform(self, text: str, chat_type: int = BROADCAST) -> None:
        self.connection.send(SystemChat(text, chat_type))

    def enter(self, item_setup: int) -> None:
        self._pack(item_setup)
        carried = tuple((owned.guid, 0) for owned in self.possessions if owned.weenie.container)
        worn = tuple(
            (owned.guid, owned.weenie.wielded_location, owned.weenie.priority or 0)
            for owned in self.possessions
            if owned.weenie.wielded_location
        )
        description = self.sheet.description(self.name, self.world.scheduler.now)
        self.send_event(replace(description, inventory=carried, equipped=worn))
        for event in (social.Titles(), social.Friends(), WeenieError(_CHAT_IS_ON)):
            self.send_event(event)
        self._switch_channels(_ENTERED_CHANNEL)
        self.inform(_WELCOME)
        self._report_age()
        for message in (PlayerCreate(self.guid), self.description(), *self.possessions):
            self.connection.send(message)

        self.observers[self.guid] = self.world.players[self.guid] = self
        self.world.add(self)
        self.world.scheduler.every(_AGE_PERIOD, self._report_age, as_long_as=lambda: self.present)
        self.world.scheduler.every(_RECOVERY_PERIOD, self._recover, as_long_as=lambda: self.present)

    def leave(self) -> None:
        """Play the log-out animation, and be gone at its end."""
        self._switch_channels(_LEFT_CHANNEL)
        self.leaving = True
        self.character.position = self.position
        self.broadcast_state(self.state)
        self.broadcast_motion(pose(motion_commands.READY, actions=(self.action(_LOG_OUT),)))
        self.world.scheduler.after(
            self.world.animation_seconds(self.model, _LOG_OUT), partial(self.world.remove, self)
        )

    def set_int(self, key: int, value: int) -> None:
        self.connection.send(stats.UpdateInt(self._next_update(stats.UpdateInt.opcode, key), key, value))

    def change_vital(self, vital: int, change: int) -> None:
        """Nobody dies here: health stops at 1."""
        before = self.sheet.vitals[vital]
        after = min(max(before + change, 1 if vital == stats.HEALTH else 0), self.sheet.maximum(vital))
        if after == before:
            return
        self.sheet.vitals[vital] = after
        number = self._next_update(stats.UpdateCurrentVital.opcode, vital)
        self.connection.send(stats.UpdateCurrentVital(number, vital + 1, after))
        if vital == stats.STAMINA and after == 0:
            self.send_event(TransientText("You're Exhausted!"))
        if vital == stats.STAMINA and 0 in (before, after):
            self._relay_new_speed()

    def buff(self, skill: int, points: float, seconds: float) -> None:
        """Add to Run or Jump. ACE tells observers nothing until the keys change."""
        spell = _BUFF_SPELLS[skill]
        enchantment = stats.Enchantment(
            spell, category=skill, power=250, duration=seconds, caster=self.guid, type=ADDS_TO_SKILL
        )
        cast = self.sheet.buffs[skill] = (
            self.world.scheduler.now,
            replace(enchantment, key=skill, value=points),
        )
        self.inform("You cast a practice spell on yourself", MAGIC)
        self.send_event(stats.AddEnchantment(cast[1]))

        def expire() -> None:
            if self.sheet.buffs.get(skill) is cast:
                del self.sheet.buffs[skill]
                if player := self.world.players.get(self.guid):  # perhaps after a new entry
                    player.send_event(stats.RemoveEnchantment(spell, cast[1].layer))

        self.world.scheduler.after(seconds, expire)

    def wield(self, guid: int) -> None:
        weapon = next((owned for owned in self.possessions if owned.guid == guid), None)
        if self.held or weapon is None or weapon.weenie.valid_locations != WEAPON_SLOT:
            return
        self.character.armed = True
        self.hold(weapon)
        self.send_event(items.Wielded(guid, WEAPON_SLOT))
        for other in self.observers.values():
            if other is not self and self.held:
                other.connection.send(self.held)
        self.broadcast(ParentEvent(self.guid, guid, RIGHT_HAND, RIGHT_HAND, self.sequences.instance, 1))
        self.broadcast(
            ObjDescEvent(self.guid, Model(), self.sequences.instance, self.next_sequence("visual"))
        )
        self.broadcast(effects.Sound(self.guid, _WIELD_SOUND))

    def _pack(self, setup: int) -> None:
        guids = self.character.possessions
        guids += [self.world.new_guid() for _ in range(len(_CLOTHES) + 2 - len(guids))]
        weapon = sword(guids[-2], setup, self.guid)
        if self.character.armed:
            self.hold(weapon)
        bag = Weenie("Bag of Stones", 900021, item_type=0x80, description_flags=0x10, container=self.guid)
        self.possessions: list[CreateObject] = [self.held or weapon, item(guids[-1], setup, bag)]
        for guid, (name, slots, priority) in zip(guids, _CLOTHES, strict=False):
            worn = Weenie(name, 900010, item_type=4, description_flags=0x10, wielder=self.guid)
            worn = replace(worn, valid_locations=slots, wielded_location=slots, priority=priority)
            self.possessions.append(item(guid, setup, worn))

    def _relay_new_speed(self) -> None:
        if self.keys and self.relayed_keys and not self.flight:
            movement = relayed(self.keys, self.run_rate)
            if movement != self.relayed_keys:
                self.relayed_keys = movement
                self.broadcast_motion(movement)

    def _switch_channels(self, code: int) -> None:
        for channel in _CHANNELS:
            self.send_event(WeenieErrorWithText(code, channel))
            self.send_event(social.ChatChannels())

    def _report_age(self) -> None:
        self.set_int(_AGE_KEY, 1 + int(self.world.scheduler.now - self.entered_at))

    def _recover(self) -> None:
        running = self.relayed_keys and self.relayed_keys.state.forward == command_index(
            motion_commands.RUN_FORWARD
        )
        for vital, points in _RECOVERY.items():
            self.change_vital(vital, (points + 1) // 2 if running else points)

    def _next_update(self, opcode: int, key: int) -> int:
        """Each property counts its own updates, in one byte."""
        self._updates[opcode, key] += 1
        return self._updates[opcode, key] - 1 & 0xFF
