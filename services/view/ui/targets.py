"""Choosing what to attack or cast at, for the panels that do either."""

from typing import Final

from common.bus.topics import ObjectInfo
from services.view.client_state import ClientState
from services.view.ui.panel import UiState

RANGE: Final = 50.0  # metres

_OTHER_FLOOR: Final = 3.0  # metres up or down, indoors


def monsters_by_distance(client: ClientState) -> list[int]:
    """The living ones in range. Those that fight the character come first, and those on other floors last."""
    here, character, ranked = client.position, client.character, []
    if here is None or character is None:
        return []
    for guid, info in client.objects.items():
        if info.kind == "monster" and not (info.dead or info.hidden or info.ui_hidden):
            there = client.replica.position_of(guid)
            if there and (distance := here.distance_to(there)) <= RANGE:
                other_floor = here.indoors and abs(here.z - there.z) > _OTHER_FLOOR
                ranked.append((info.opponent != character.guid, other_floor, distance, guid))
    return [guid for *_, guid in sorted(ranked)]


def is_foe(info: ObjectInfo | None) -> bool:
    """A player counts, since only the server knows whether the two may fight."""
    return info is not None and info.kind in ("monster", "player") and not info.dead


def select_foe(ui: UiState) -> int:
    """The selected creature, or else the nearest monster, which it selects; or 0, and the chat says why."""
    client = ui.client
    own = client.character.guid if client.character else 0
    if ui.selected != own and is_foe(client.objects.get(ui.selected)):
        return ui.selected
    if monsters := monsters_by_distance(client):
        ui.selected = monsters[0]
        return ui.selected
    ui.note("There is no monster nearby.")
    return 0
