"""Fellowships: recruiting and leaving, the members' vitals, their chat and their shares of experience."""

from functools import partial
from typing import Final

from common import motion_commands
from common.handlers import on
from common.messages import fellowship as wire
from common.messages import questions, weenie_errors
from common.messages.channels import ChannelId, ChannelSpeech, TalkOnChannel
from common.messages.combat import PEACE_MODE
from common.messages.flags import ChatType
from common.messages.layout import ServerEvent
from common.messages.options import CharacterOption
from common.messages.stats import VITALS
from common.messages.weenie_errors import WeenieError, WeenieErrorWithText
from practice_realm.server.rules.experience import ExperienceRule, LevelGained
from practice_realm.server.rules.experience_sharing import Sharing, kill_shares, sharing_among
from practice_realm.server.rules.questions import QuestionRule
from practice_realm.server.rules.rule import LeavingWorld, Rule
from practice_realm.server.world.objects import pose
from practice_realm.server.world.player import Player, Slain, VitalReported
from practice_realm.server.world.world import World

MAX_MEMBERS: Final = 9

_BUCKETS: Final = 16  # of the hash table in whose order members are listed
_LISTED_LOOT_FLAG: Final = 0x10
_BOW: Final = motion_commands.from_name("BowDeep")


class Party:
    """One fellowship, which all its members' rules share."""

    def __init__(self, name: str, founder: Player, wants_sharing: bool) -> None:
        self.name, self.leader, self.members = name, founder, [founder]
        self.wants_sharing = wants_sharing
        self.shares_loot = founder.sheet.option(CharacterOption.SHARE_LOOT)
        self.sharing = Sharing.BY_LEVEL  # until `reckon`, which ACE leaves out at the founding
        self.open = False

    @property
    def shares_experience(self) -> bool:
        return self.wants_sharing and self.sharing is not Sharing.NONE

    def reckon(self) -> None:
        self.sharing = sharing_among(self.members, self.leader)

    def others(self, player: Player) -> list[Player]:
        return [member for member in self.members if member is not player]

    def send(self, *events: ServerEvent) -> None:
        for member in self.members:
            for event in events:
                member.send_event(event)

    def description(self) -> wire.FellowshipInfo:
        listed = sorted(self.members, key=lambda member: (member.guid % _BUCKETS, member.guid))
        fellows = tuple(_info(member, _LISTED_LOOT_FLAG) for member in listed)
        even = self.sharing is Sharing.EVEN
        return wire.FellowshipInfo(
            fellows, self.name, self.leader.guid, self.shares_experience, even, self.open
        )

    def appoint(self, leader: Player) -> None:
        self.leader = leader
        self.send(WeenieErrorWithText(weenie_errors.NEW_LEADER, leader.name), self.description())


class FellowshipRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.party: Party | None = None
        self.watching = False
        self._report_due = False

    def share_kill(self, points: int) -> None:
        party = self.party
        shares = [(self.player, points)]
        if party and party.shares_experience:
            shares = kill_shares(points, self.player, party.members, party.sharing, self.world.dats)
        for member, share in shares:
            member.rule(ExperienceRule).award(share)

    def share_reward(self, points: int) -> None:
        """A quest's experience is divided equally, wherever the members are."""
        members = self.party.members if self.party and self.party.shares_experience else [self.player]
        for member in members:
            member.rule(ExperienceRule).award(points // len(members), announced=member is self.player)

    def shares_loot_with(self, guid: int) -> bool:
        return bool(self.party and self.party.shares_loot and any(m.guid == guid for m in self.party.members))

    @on(wire.CreateFellowship)
    def _found(self, action: wire.CreateFellowship) -> None:
        self._quit()  # where ACE would leave the player on the old fellowship's list
        self.party = Party(action.name, self.player, action.share_experience)
        self.party.send(self.party.description(), wire.FellowUpdateDone())

    @on(wire.RecruitFellow)
    def _invite(self, action: wire.RecruitFellow) -> None:
        player, party, guest = self.player, self.party, self.world.players.get(action.player)
        if guest is None:
            return
        if guest.sheet.option(CharacterOption.IGNORE_FELLOWSHIP_OFFERS):
            player.inform(f"{guest.name} wants no offers of fellowship.", ChatType.FELLOWSHIP)
            player.send_event(WeenieError(weenie_errors.IGNORES_FELLOWSHIPS))
        elif party is None or not (party.open or self._leads()) or not self._has_room(party):
            return
        elif guest.rule(FellowshipRule).party:
            player.inform(f"{guest.name} is already a member of a Fellowship.")
        elif guest.busy or not self._ask(guest):
            player.inform(f"{guest.name} is busy.")

    def _ask(self, guest: Player) -> bool:
        if guest.sheet.option(CharacterOption.JOIN_FELLOWSHIPS_UNASKED):
            self._admit(guest)
            return True
        declined = partial(self.player.inform, f"{guest.name} has declined your offer of fellowship.")
        return guest.rule(QuestionRule).ask(
            questions.FELLOWSHIP,
            self.player.name,
            lambda yes: self._admit(guest) if yes else declined(),
            partial(self.player.inform, f"{guest.name} did not respond to your offer of fellowship."),
        )

    def _admit(self, guest: Player) -> None:
        player, party = self.player, self.party
        if party is None or guest in party.members or not self._has_room(party):
            return
        guest.rule(FellowshipRule)._quit()
        guest.rule(FellowshipRule).party = party
        party.members.append(guest)
        party.reckon()
        for member in party.others(guest):
            member.send_event(wire.UpdateFellow(_info(guest, 2 * party.shares_experience)))
            if party.shares_loot:
                member.inform(f"You and {guest.name} may now loot each other's kills.")
                guest.inform(f"You and {member.name} may now loot each other's kills.")
        party.send(party.description())
        if player.mode == PEACE_MODE:
            player.broadcast_motion(pose(motion_commands.READY, actions=(player.action(_BOW),)))

    @on(wire.QuitFellowship)
    def _leave(self, action: wire.QuitFellowship) -> None:
        if not action.disband:
            self._quit()
        elif (party := self.party) and party.leader is self.player:
            party.send(wire.FellowshipDisbanded())
            for member in party.members:
                member.rule(FellowshipRule).party = None

    @on(LeavingWorld)
    def _quit(self, _: LeavingWorld | None = None) -> None:
        if not (party := self.party):
            return
        party.send(wire.FellowQuit(self.player.guid))
        party.members.remove(self.player)
        self.party = None
        if party.members:
            if party.leader is self.player:
                party.appoint(self.world.rng.choice(party.members))
            party.reckon()

    @on(wire.DismissFellow)
    def _dismiss(self, action: wire.DismissFellow) -> None:
        party, dismissed = self.party, self.world.players.get(action.player)
        if party is None or not self._leads():
            return
        if dismissed is self.player:
            self.player.inform("To leave your own fellowship, quit it.")
        elif dismissed and dismissed in party.members:
            party.send(wire.FellowDismissed(dismissed.guid))
            for member in party.members:
                member.inform(f"{dismissed.name} has been dismissed.", ChatType.FELLOWSHIP)
            party.members.remove(dismissed)
            dismissed.rule(FellowshipRule).party = None
            party.reckon()
            party.send(party.description())

    @on(wire.SetFellowshipLeader)
    def _hand_over(self, action: wire.SetFellowshipLeader) -> None:
        player, party, heir = self.player, self.party, self.world.players.get(action.player)
        if party is None or party.leader is not player or heir is None or heir is player:
            return
        if heir in party.members:
            player.send_event(WeenieErrorWithText(weenie_errors.LEADERSHIP_PASSED, heir.name))
            party.appoint(heir)
        else:
            player.inform(f"{heir.name} is not in the fellowship.")

    @on(wire.SetFellowshipOpen)
    def _set_open(self, action: wire.SetFellowshipOpen) -> None:
        if (party := self.party) and self._leads():
            party.open = action.open
            news = weenie_errors.FELLOWSHIP_NOW_OPEN if party.open else weenie_errors.FELLOWSHIP_NOW_CLOSED
            party.send(WeenieErrorWithText(news, party.name), party.description())

    @on(TalkOnChannel)
    def _talk(self, action: TalkOnChannel) -> None:
        if action.channel != ChannelId.FELLOWSHIP:
            return
        if self.party is None:
            self.player.send_event(WeenieError(weenie_errors.NO_FELLOWSHIP))
            return
        for member in self.party.members:
            sender = "" if member is self.player else self.player.name
            member.send_event(ChannelSpeech(action.channel, sender, action.text))

    @on(wire.WatchFellowship)
    def _watch(self, action: wire.WatchFellowship) -> None:
        self.watching = action.on
        if self.party and action.on:
            self.player.send_event(self.party.description())

    @on(VitalReported)
    def _note_vital(self, _: VitalReported) -> None:
        """All the changes of one tick make one report."""
        if self.party and not self._report_due:
            self._report_due = True
            self.scheduler.next_tick(self._report_vitals)

    def _report_vitals(self) -> None:
        self._report_due = False
        if party := self.party:
            update = wire.UpdateFellow(_info(self.player, 2 * party.shares_loot), wire.VITALS_ONLY)
            for member in party.members:
                if member.rule(FellowshipRule).watching:
                    member.send_event(update)

    @on(LevelGained)
    def _announce_level(self, _: LevelGained) -> None:
        if party := self.party:
            party.reckon()
            for member in party.others(self.player):
                member.inform(f"{self.player.name} has reached level {self.player.sheet.level}.")

    @on(Slain)
    def _announce_death(self, _: Slain) -> None:
        for member in self.party.others(self.player) if self.party else ():
            member.inform(f"{self.player.name} of your fellowship has died.")

    def _leads(self) -> bool:
        """A player who does not is told so."""
        if not (leads := bool(self.party and self.party.leader is self.player)):
            self.player.send_event(WeenieError(weenie_errors.NOT_THE_LEADER))
        return leads

    def _has_room(self, party: Party) -> bool:
        """If it has none, the player is told so."""
        if not (has_room := len(party.members) < MAX_MEMBERS):
            self.player.send_event(WeenieError(weenie_errors.FELLOWSHIP_FULL))
        return has_room


def _info(player: Player, loot_flag: int) -> wire.FellowInfo:
    sheet = player.sheet
    most_health, most_stamina, most_mana = map(sheet.max_vital, VITALS)
    health, stamina, mana = map(sheet.current, VITALS)
    figures = sheet.level, most_health, most_stamina, most_mana, health, stamina, mana
    return wire.FellowInfo(player.guid, 0, 0, *figures, loot_flag, player.name)
