"""Carries the choice of a character between net, which waits at the server's list, and a window."""

from collections.abc import Callable

from msgspec import Struct, structs

from common.bus import topics
from common.dat.library import Dats
from common.errors import DrudgeError
from common.messages.codec import encode
from common.rules import creation
from services.sim.character.states import StateStore


class LobbyRelay:
    def __init__(
        self, account: str, states: StateStore, dats: Dats, tell_net: Callable[[Struct], None]
    ) -> None:
        self._account, self._states, self._dats, self._tell_net = account, states, dats, tell_net
        self._played = ""

    def link_changed(self, link: topics.LinkChanged) -> None:
        if link.state == "entering":
            self._played = link.name
        if link.state != "choosing":
            self._states.set(topics.Lobby(self._account))

    def offered(self, offer: topics.CharactersOffered) -> None:
        if self._played in offer.names:  # net has been restarted, and has forgotten the choice
            self._tell_net(topics.TakeCharacter(self._account, self._played))
        else:
            self._states.set(topics.Lobby(waiting=True, **structs.asdict(offer)))

    def choose(self, choice: topics.ChooseCharacter) -> None:
        lobby = self._states.get(topics.Lobby)
        if not lobby.waiting:
            return
        self._states.set(structs.replace(lobby, waiting=False, refusal=""))
        try:
            self._tell_net(topics.TakeCharacter(self._account, choice.name, self._design(choice)))
        except DrudgeError as error:
            self._states.set(structs.replace(lobby, refusal=str(error)))

    def _design(self, choice: topics.ChooseCharacter) -> bytes:
        if not choice.create:
            return b""
        picks = choice.heritage, choice.sex, choice.template
        return encode(
            creation.design_character(self._dats, *picks) if any(picks) else creation.PLAIN_CHARACTER
        )
