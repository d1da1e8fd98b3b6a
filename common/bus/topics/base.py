"""How a topic is declared, and the two kinds of message that features add."""

from collections.abc import Callable
from enum import Enum
from typing import Any, ClassVar, Final, Generic, NamedTuple, TypeVar, get_args

from msgspec import Struct

# What a reader takes an unknown Failure, ObjectKind or kind of Heard for, should a writer ever send one.
STAND_INS: Final = ("refused", "item", "system")

_Message = TypeVar("_Message", bound=Struct)
Value = TypeVar("Value")


class Delivery(Enum):
    STREAM = "stream"  # in order, exactly once
    LATEST = "latest"  # only the newest counts


class Topic(NamedTuple):
    name: str  # its first word is who publishes it
    delivery: Delivery


TOPICS: Final[dict[type[Struct], Topic]] = {}


def topic(name: str, delivery: Delivery = Delivery.STREAM) -> Callable[[type[_Message]], type[_Message]]:
    def register(message: type[_Message]) -> type[_Message]:
        TOPICS[message] = Topic(name, delivery)
        return message

    return register


class Command(Struct, Generic[Value], frozen=True, kw_only=True):
    """Answered by one Result with the same id, whose value is a `Value`.

    Pick ids at random: all readers see all results.
    """

    account: str
    id: int = 0
    by_person: bool = False  # a person's commands and keys win over a bot's


def value_type(command: Command[Any]) -> Any:
    """What the command was declared to give, as in `class Appraise(Command[Appraisal])`."""
    return get_args(vars(type(command))["__orig_bases__"][0])[0]


class State(Struct, frozen=True):
    """A piece of one character's own state, published whenever it changes and in answer to a Describe.

    Every field but the account has a default, which holds until one is published.
    """

    bulky: ClassVar[bool] = False  # then only a Describe that lists the character's objects gets it
    account: str
