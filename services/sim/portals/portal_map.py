"""What the characters of one sim know of portals and recalls. A server never says where one leads."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from msgspec import Struct, structs

from common.position import Position

MAX_LINKS: Final = 2000  # of those that have been used, and again of those only seen; the oldest go first

_SAME_PLACE: Final = 2.0  # metres
_REFUSAL_LASTS: Final = 600.0  # seconds; a level, a quest or a timer may have changed by then


class Link(Struct, frozen=True, omit_defaults=True):
    """A portal, which has a `position`, or one `character`'s recall.

    A portal is known by its name and place, since its guid may change whenever the server starts.
    """

    name: str  # for a recall: its place, such as "lifestone", or its spell's id
    position: Position | None = None
    character: str = ""
    destination: Position | None = None  # None until it has been used

    def is_same(self, other: "Link") -> bool:
        if (self.name, self.character) != (other.name, other.character):
            return False
        return self.position == other.position or is_near(self.position, other.position)


def is_near(one: Position | None, other: Position | None) -> bool:
    return one is not None and other is not None and one.distance_to(other) <= _SAME_PLACE


def _sort_of(link: Link) -> tuple[str, int]:
    """The name alone would not do, as hundreds of dungeons have a Surface Portal."""
    return link.name, link.position.landblock if link.position else 0


def updated(links: list[Link], changes: Iterable[Link]) -> list[Link]:
    """Each change takes the place of the same link. One without a destination only removes it."""
    for change in changes:
        links = [link for link in links if not link.is_same(change)]
        if change.destination:
            links.append(change)
    return links[-MAX_LINKS:]


class PortalMap:
    def __init__(self) -> None:
        self.learned: list[Link] = []
        self.unsaved: list[Link] = []  # changes, as `updated` takes them
        self._seen: list[Link] = []
        self._refusals: dict[tuple[str, Link], float] = {}

    def links_for(self, character: str) -> list[Link]:
        """The portals, used or only seen, and the character's own recalls."""
        alike = defaultdict(list)
        for link in self.learned:
            alike[_sort_of(link)].append(link)
        unused = [link for link in self._seen if not any(map(link.is_same, alike[_sort_of(link)]))]
        return [link for link in self.learned if link.character in ("", character)] + unused

    def destination_of(self, link: Link) -> Position | None:
        return next((known.destination for known in self.learned if known.is_same(link)), None)

    def see(self, portal: Link) -> None:
        if not any(map(portal.is_same, self._seen)):
            self._seen = [*self._seen[1 - MAX_LINKS :], portal]

    def learn(self, link: Link, destination: Position) -> None:
        if destination.finite and not is_near(self.destination_of(link), destination):
            self._change(structs.replace(link, destination=destination))

    def forget(self, link: Link) -> None:
        self._seen = [seen for seen in self._seen if not seen.is_same(link)]
        if self.destination_of(link):
            self._change(structs.replace(link, destination=None))

    def note_refusal(self, character: str, link: Link, now: float) -> None:
        self._refusals = {key: at for key, at in self._refusals.items() if now - at < _REFUSAL_LASTS}
        self._refusals[character, link] = now

    def refused_lately(self, character: str, now: float) -> list[Link]:
        refusals = self._refusals.items()
        return [link for (whom, link), at in refusals if whom == character and now - at < _REFUSAL_LASTS]

    def _change(self, link: Link) -> None:
        self.learned = updated(self.learned, [link])
        self.unsaved = [*(each for each in self.unsaved[1 - MAX_LINKS :] if not each.is_same(link)), link]
