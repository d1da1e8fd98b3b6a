"""What is in packs, chests and corpses. `Use` opens a container."""

from typing import Annotated, ClassVar

from common.messages.layout import U32, Action, ServerEvent, counted, row, u32


class ViewContents(ServerEvent, frozen=True):
    """The items in the order of their slots. Their CreateObjects come afterwards."""

    code: ClassVar[int] = 0x0196
    container: U32
    items: Annotated[tuple[tuple[int, int], ...], counted(row(u32, u32))] = ()  # guid; ContainerKind


class CloseContainer(Action, frozen=True):
    code: ClassVar[int] = 0x0195
    container: U32


class ContainerClosed(ServerEvent, frozen=True):
    """No DeleteObject follows for what was in it."""

    code: ClassVar[int] = 0x0052
    container: U32
