"""Two ways for a launcher and its children to pass each other values, through the instance's folder."""

import itertools
import os
from typing import Generic, TypeVar

import msgspec

from common.instance.folder import InstanceFolder

T = TypeVar("T")


class SharedValue(Generic[T]):
    """A value that one process sets and others follow. It outlasts the restart of any of them."""

    def __init__(self, folder: InstanceFolder, name: str, kind: type[T]) -> None:
        self._folder, self._name, self._kind = folder, name, kind
        self._last_read = ""

    def set(self, value: T) -> None:
        self._folder.write(self._name, msgspec.json.encode(value).decode())

    def clear(self) -> None:
        self._folder.remove(self._name)

    def changed(self) -> T | None:
        """The value, if there is one that this reader has not had."""
        if (text := self._folder.read(self._name)) in ("", self._last_read):
            return None
        self._last_read = text
        return msgspec.json.decode(text, type=self._kind)


class Spool(Generic[T]):
    """A queue of batches from other processes to one reader, which gets each once, in no set order."""

    def __init__(self, folder: InstanceFolder, name: str, kind: type[T]) -> None:
        self._folder, self._name, self._kind = folder, name, kind
        self._numbers = itertools.count()

    def put(self, batch: T) -> None:
        name = f"{self._name}.{os.getpid()}.{next(self._numbers)}.batch"
        self._folder.write(name, msgspec.json.encode(batch).decode())

    def take(self) -> list[T]:
        batches = []
        for file in list(self._folder.path.glob(f"{self._name}.*.batch")):
            if text := self._folder.read(file.name):
                self._folder.remove(file.name)
                batches.append(msgspec.json.decode(text, type=self._kind))
        return batches
