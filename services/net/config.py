"""What the net process is told when it starts."""

from typing import Final

from msgspec import Struct, field

FAILURES_FILE: Final = "net.failures"  # by which a net tells its successor which accounts not to try again


class AccountConfig(Struct, frozen=True):
    account: str
    password: str
    character: str = ""  # empty for the one that was played last
    create: bool = False  # make the character if the account lacks it; an empty name is then the account's
    ask: bool = False  # let the player choose, unless the name or the list leaves just one character

    def __repr__(self) -> str:
        return f"AccountConfig({self.account!r}, character={self.character!r}, create={self.create})"


class NetConfig(Struct, frozen=True):
    instance: str
    host: str
    port: int
    accounts: list[AccountConfig] = field(default_factory=list)
    dats: str = ""  # the folder whose iterations are reported; with none, the server checks nothing
    record: str = ""  # a pcap file to write
    restarted: bool = (
        False  # it adds to that file, and waits out a server that is away, as its forerunner did
    )
