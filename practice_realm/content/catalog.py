"""Everything that a realm is given to fill a world with."""

from collections.abc import Iterable

from msgspec import Struct, field

from common.position import Position
from practice_realm.content.spells import SpellEffect
from practice_realm.content.weenies import WeenieTemplate


class KitItem(Struct, frozen=True):
    """Something that a new character has."""

    weenie_class: int
    count: int = 1
    wielded: bool = False


class PlacedObject(Struct, frozen=True):
    weenie_class: int
    position: Position
    respawn: float | None = None  # seconds from its being killed or taken until there is another


class Content(Struct, frozen=True):
    weenies: dict[int, WeenieTemplate] = field(default_factory=dict)  # by class
    spells: dict[int, SpellEffect] = field(default_factory=dict)  # by spell id
    starting_kit: tuple[KitItem, ...] = ()
    starting_spells: tuple[int, ...] = ()
    placed: tuple[PlacedObject, ...] = ()
    free_recalls: bool = True  # everyone can cast the recalls that routes name, with no cost, tie or fizzle

    def weenie_called(self, word: str) -> WeenieTemplate | None:
        """The template with this class id or class name, as ACE's commands take them."""
        wanted = word.lower()
        names = ((each, (str(each.weenie_class), each.class_name.lower())) for each in self.weenies.values())
        return next((template for template, known_as in names if wanted in known_as), None)


def by_class(templates: Iterable[WeenieTemplate]) -> dict[int, WeenieTemplate]:
    return {template.weenie_class: template for template in templates}
