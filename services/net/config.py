"""What the net process is told when it starts, and the files that it shares with its launcher."""

from typing import Final

from msgspec import Struct, field

from common.instance import Instance
from common.instance.shared import SharedValue

FAILURES_FILE: Final = "net.failures"  # by which a net tells its successor which accounts not to try again
MAX_ACCOUNTS: Final = 1000
CLOSING_SECONDS: Final = 1.5  # for which the server's answer to a log-off is awaited


class AccountConfig(Struct, frozen=True):
    account: str
    password: str
    character: str = ""  # empty for the one that was played last
    create: bool = False  # make the character if the account lacks it; an empty name is then the account's
    ask: bool = False  # let the player choose, unless the name or the list leaves just one character

    def __repr__(self) -> str:
        return f"AccountConfig({self.account!r}, character={self.character!r}, create={self.create})"


class FleetOptions(Struct, frozen=True):
    ramp: float | None = None  # first logins a second
    # With this, the accounts are those that the `roster` names from moment to moment, each logged in like it.
    roster_login: AccountConfig | None = None
    closing_seconds: float = CLOSING_SECONDS
    sims: dict[str, list[str]] = field(default_factory=dict)  # if there are several: each one's accounts


NO_FLEET: Final = FleetOptions()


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
    fleet: FleetOptions = NO_FLEET


def roster(instance: Instance) -> SharedValue[list[str]]:
    return SharedValue(instance.files, "net.roster", list[str])
