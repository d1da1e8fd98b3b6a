"""Health, stamina and mana. They travel in CharacterInfo."""

from msgspec import Struct


class Vital(Struct, frozen=True):
    current: int = 0
    maximum: int = 0
