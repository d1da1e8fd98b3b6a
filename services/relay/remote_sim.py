"""What the relay knows of one sim: enough to speak for its characters when it has gone."""

from typing import Any, Final

from msgspec import Struct

from common.bus import topics

STOPPED: Final = "The sim has stopped."


class RemoteSim:
    def __init__(self, name: str, accounts: list[str]) -> None:
        self.name = name
        self.characters = {account: topics.CharacterInfo(account) for account in accounts}
        self.guids: dict[str, int] = {}  # of the characters that have a body
        self.connected = self.stalled = False
        self.health = topics.SimHealth([])
        self.snapshot: topics.Snapshot | None = None
        self.merged_at = 0  # the relay's tick at which that snapshot first went out
        self.held: list[Struct] | None = None  # what has come since that snapshot, until it has gone out
        self.owed_descriptions = 0
        self.unanswered: dict[str, set[int]] = {account: set() for account in accounts}  # commands' ids
        self.met: set[str] = set()  # the accounts that this run of the sim has told of
        self._states: dict[tuple[type[topics.State], str], None] = {}  # that it has published

    @property
    def running(self) -> bool:
        return self.connected and not self.stalled

    def asked(self, command: topics.Command[Any]) -> None:
        self.unanswered[command.account].add(command.id)

    def note(self, message: Struct) -> None:
        """A message of the sim's, as it goes out to the clients."""
        match message:
            case topics.Result(account=account) if account in self.unanswered:
                self.unanswered[account].discard(message.id)
            case topics.CharacterInfo(account=account):
                self.characters[account], self.guids[account] = message, message.guid
                self.met.add(account)
            case topics.State():
                self._states[type(message), message.account] = None

    def end(self) -> list[Struct]:
        """The sim has gone. Gives what it would have said, had its characters left the world."""
        last_words: list[Struct] = [
            topics.Result(account, number, "disconnected", STOPPED)
            for account, numbers in self.unanswered.items()
            for number in numbers
        ]
        for account, info in self.characters.items():
            self.unanswered[account].clear()
            if info.state != "failed":
                self.characters[account] = topics.CharacterInfo(account, "offline", info.name, STOPPED)
                last_words += [self.characters[account], topics.ObjectsListed(account, [])]
        last_words += [kind(account) for kind, account in self._states]
        self.connected = self.stalled = False
        self.snapshot, self.owed_descriptions = None, 0
        self.health = topics.SimHealth(self.health.links)
        self.guids.clear()
        self.met.clear()
        self._states.clear()
        return last_words
