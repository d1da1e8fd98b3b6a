"""Accounts and their characters, which last as long as the realm runs."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from common.dat.library import Dats
from common.messages import login, stats
from common.messages.login import CharacterCreate, CharacterList, ListedCharacter
from common.position import Position
from common.rules.creation import PLAIN_CHARACTER, design_character
from practice_realm.content.spells import Place
from practice_realm.server.accounts.character_sheet import CharacterSheet
from practice_realm.server.items.possessions import Possessions

SLOTS: Final = 11
MAX_NAME: Final = 32

_FIRST_GUID: Final = 0x50000001
_STARTER_TEMPLATE: Final = "Apprentice"


@dataclass(slots=True, eq=False)
class CharacterRecord:
    """What the realm remembers of a character from one login to the next."""

    guid: int
    name: str
    sheet: CharacterSheet
    position: Position
    lifestone: Position
    last_portal: Position | None = None  # the destination of the last portal that it used
    logins: int = 0
    account: str = ""  # its name, on which the tapers of spells depend
    ties: dict[Place, Position] = field(default_factory=dict)
    needs_components: bool = True
    burns_components: bool = True
    possessions: Possessions = field(init=False)
    outfitted: bool = False  # it has been given the starting kit, which happens at its first login

    def __post_init__(self) -> None:
        self.possessions = Possessions(self.guid)


@dataclass(slots=True, eq=False)
class AccountRecord:
    name: str
    password: str = field(repr=False)
    characters: list[CharacterRecord] = field(default_factory=list)  # the last one played comes first

    def listing(self) -> CharacterList:
        listed = tuple(ListedCharacter(character.guid, character.name) for character in self.characters)
        return CharacterList(characters=listed, slots=SLOTS, account=self.name)


class AccountStore:
    def __init__(self, dats: Dats, spawn: Position, starter_characters: bool) -> None:
        self._dats = dats
        self._spawn = spawn
        self._starter_characters = starter_characters
        self._accounts: dict[str, AccountRecord] = {}
        self._names: set[str] = set()  # of characters, in lower case
        self._guids = itertools.count(_FIRST_GUID)

    def open(self, name: str, password: str) -> AccountRecord | None:
        """The account of this name. A new name that comes with a password creates one."""
        name = name.lower()
        if name not in self._accounts and password:
            account = self._accounts[name] = AccountRecord(name, password)
            if self._starter_characters and (sheet := _starter_sheet(self._dats)):
                free = next(title for title in _names_after(name) if title.lower() not in self._names)
                self._add(account, free, sheet)
        return self._accounts.get(name)

    def create(self, account: AccountRecord, request: CharacterCreate) -> CharacterRecord | int:
        """The new character, or the code of the refusal."""
        name = request.name.strip()
        if name.lower() in self._names:
            return login.NAME_IN_USE
        if not (0 < len(name) <= MAX_NAME and name.isprintable()):
            return login.NAME_BANNED
        sheet = CharacterSheet.of_request(self._dats, request)
        if sheet is None or len(account.characters) >= SLOTS:
            return login.INVALID_CHARACTER
        return self._add(account, name, sheet)

    def forget_world(self) -> None:
        """Revives those whose death the old world's timers would have ended."""
        for account in self._accounts.values():
            for character in account.characters:
                if not character.sheet.current(stats.HEALTH):
                    character.sheet.set_current(stats.HEALTH, 1)
                    character.position = character.lifestone

    def _add(self, account: AccountRecord, name: str, sheet: CharacterSheet) -> CharacterRecord:
        character = CharacterRecord(next(self._guids), name, sheet, self._spawn, lifestone=self._spawn)
        character.account = account.name
        account.characters.append(character)
        self._names.add(name.lower())
        return character


def _starter_sheet(dats: Dats) -> CharacterSheet | None:
    """By the starter template of the world's first heritage, if it has one. Otherwise a good runner."""
    creation = dats.creation_table()
    if not (creation and creation.heritages):
        return CharacterSheet.of_request(dats, PLAIN_CHARACTER)
    offered = [template.name for template in creation.heritages[min(creation.heritages)].templates]
    template = _STARTER_TEMPLATE if _STARTER_TEMPLATE in offered else ""
    return CharacterSheet.of_request(dats, design_character(dats, template=template))


def _names_after(account: str) -> Iterator[str]:
    name = account.capitalize() or "Nameless"
    yield name
    yield from (f"{name} {number}" for number in itertools.count(2))
