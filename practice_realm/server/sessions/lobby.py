"""What a connected client can do: pass the DAT check, create and choose characters, enter and log off."""

import logging
from typing import Final

from msgspec.structs import replace

from common.binary import Malformed, Reader
from common.messages import login
from common.messages.channels import TalkInRoom
from common.messages.codec import ACTION_CODE_AT, GameAction, code_at, decode_client
from common.messages.layout import ACTIONS, Action
from common.messages.login import BootAccount, CharacterCreateResult, CharacterError, ListedCharacter
from common.text import printable
from practice_realm.content.weenies import HUMAN_CLASS
from practice_realm.server.accounts.store import AccountRecord, AccountStore, CharacterRecord
from practice_realm.server.connection import DeliveredPacket
from practice_realm.server.rules import RULES
from practice_realm.server.rules.chat import TextAction, as_ace_reads
from practice_realm.server.rules.presence import PresenceRule
from practice_realm.server.rules.rule import ActionReceived
from practice_realm.server.sessions.session import ClockCheck, Session, SessionState
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

log = logging.getLogger(__name__)

NAME: Final = "Practice Realm"
LOG_OFF_TAKES: Final = 6.0
LONGEST_TELEPORT: Final = 300.0

# Clients know the reason for a boot only by its words, so these two are the bytes recorded from ACE.
WRONG_VERSION: Final = BootAccount(
    " because your client is not the correct version for this server."
    " Please visit http://play.emu.ac/ to update to latest client"
)
_OLDER_DATS: Final = BootAccount(
    " because Your DAT files are incomplete.\nThis server does not support dynamic DAT updating at this time."
    "\nPlease visit https://emulator.ac/how-to-play to download the complete DAT files"
)
_NEWER_DATS: Final = BootAccount(" because the realm's DAT files are older than yours.")
_DAT_ROLES: Final = {login.PORTAL_DAT: "portal", login.CELL_DAT: "cell", login.LANGUAGE_DAT: "language"}


class Lobby:
    """Handles the game messages of every session. One that does not fit its session's state is ignored."""

    def __init__(self, world: World, accounts: AccountStore, max_sessions: int) -> None:
        self.accounts = accounts
        self.max_sessions = max_sessions
        self._world = world
        self._scheduler = world.scheduler
        self._iterations = {role: found.total for role, found in world.dats.iterations().items()}

    def welcome(self, session: Session) -> None:
        session.connection.send(login.DatInterrogation())
        self._offer_characters(session)

    def dropped(self, session: Session) -> None:
        if session.player and not session.player.leaving:
            session.player.rule(PresenceRule).leave()

    def receive(self, session: Session, delivered: DeliveredPacket) -> None:
        player = session.player if session.state is SessionState.PLAYING else None
        if (
            player
            and delivered.echo is not None
            and session.clock_check.fails(delivered.echo, self._scheduler.now)
        ):
            player.inform("TimeSync: client speed error")
            self._log_off(session, player)
        for data in delivered.messages:
            try:
                self._handle(session, data, delivered.prompt)
            except Malformed as error:
                log.warning("A message from port %d is dropped: %s", session.address[1], error)

    def _handle(self, session: Session, data: bytes, prompt: bool) -> None:
        if session.state is SessionState.PLAYING and session.player:
            if code_at(data) == login.LogOff.opcode:
                self._log_off(session, session.player)
            elif code_at(data) == TalkInRoom.opcode:
                session.player.dispatch(decode_client(data))
            elif code_at(data) == GameAction.opcode and (action := _read_action(data)):
                session.player.dispatch(ActionReceived(action, prompt))
                session.player.dispatch(action)
        elif session.state is SessionState.CHOOSING and session.account:
            match decode_client(data):
                case login.DatResponse() as response:
                    self._check_dats(session, response)
                case login.CharacterCreate() as request if request.account == session.account.name:
                    self._create(session, session.account, request)
                case login.EnterWorldRequest():
                    session.connection.send(login.EnterWorldReady())
                case login.EnterWorldAs() as choice:
                    self._enter(session, session.account, choice)

    def _offer_characters(self, session: Session) -> None:
        assert session.account
        session.become(SessionState.CHOOSING)
        session.connection.send(session.account.listing())
        session.connection.send(login.ServerName(len(self._world.players), self.max_sessions, NAME))

    def _check_dats(self, session: Session, response: login.DatResponse) -> None:
        ahead_by = [
            file.count - self._iterations[role]
            for file in response.files
            if (role := _DAT_ROLES.get((file.type, file.file))) in self._iterations
            and (file.count or role != "cell")  # ACE would send land as it is needed
        ]
        if any(ahead_by):
            boot = _NEWER_DATS if max(ahead_by) > 0 else _OLDER_DATS
            session.end(self._scheduler.now, "its DAT files differ from the realm's", boot)
        else:
            session.connection.send(login.DatCheckEnd())

    def _create(self, session: Session, account: AccountRecord, request: login.CharacterCreate) -> None:
        if len(request.training) != login.SKILL_COUNT:
            session.end(self._scheduler.now, f"it knows {len(request.training)} skills", WRONG_VERSION)
            return
        made = self.accounts.create(account, request)
        if isinstance(made, CharacterRecord):
            session.connection.send(
                CharacterCreateResult(login.CREATED, ListedCharacter(made.guid, made.name))
            )
            return
        for _ in range(2 if made == login.NAME_IN_USE else 1):  # ACE looks the name up twice
            session.connection.send(CharacterCreateResult(made))

    def _enter(self, session: Session, account: AccountRecord, choice: login.EnterWorldAs) -> None:
        character = next((owned for owned in account.characters if owned.guid == choice.guid), None)
        if character is None or choice.account != account.name:
            session.connection.send(CharacterError(login.NOT_YOUR_CHARACTER))
            return
        if character.guid in self._world.players:
            session.connection.send(CharacterError(login.STILL_IN_WORLD))
            return
        log.info("%s enters the world", printable(character.name))
        account.characters.sort(key=lambda other: other is not character)
        session.become(SessionState.PLAYING)
        session.clock_check = ClockCheck()
        player = session.player = Player(
            self._world.dats, character, session.connection, self._world.spawn_plan.human
        )
        player.template = self._world.content.weenies.get(HUMAN_CLASS)
        player.attach(rule(self._world, player) for rule in RULES)
        presence = player.rule(PresenceRule)
        presence.enter()

        def check_on_teleport() -> None:
            waited = self._scheduler.now - max(player.teleported_at, presence.entered_at)
            if player.in_portal_space and waited > LONGEST_TELEPORT and session.state is SessionState.PLAYING:
                self._log_off(session, player)

        self._scheduler.every(5.0, check_on_teleport, as_long_as=lambda: not player.leaving)

    def _log_off(self, session: Session, player: Player) -> None:
        log.info("%s leaves the world", printable(player.name))
        session.become(SessionState.LOGGING_OFF)
        player.rule(PresenceRule).leave()

        def finish() -> None:
            if session.state is SessionState.LOGGING_OFF:
                session.player = None
                session.connection.send(login.LogOff())
                self._offer_characters(session)

        self._scheduler.after(LOG_OFF_TAKES, finish)


def _read_action(message: bytes) -> Action | None:
    """The action as ACE would understand it, or None for one that is unknown or dropped. Raises Malformed."""
    kind = ACTIONS.get(code_at(message, ACTION_CODE_AT))
    action = kind.read(Reader(message, ACTION_CODE_AT + 4)) if kind else None
    if isinstance(action, TextAction):
        text = as_ace_reads(action.text, message)
        return None if text is None else replace(action, text=text)
    return action
