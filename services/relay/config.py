"""The relay's settings."""

from msgspec import Struct


class RelayConfig(Struct, frozen=True):
    instance: str
    dats: str
    sims: dict[str, list[str]]  # the accounts of each sim, by the name of its process
