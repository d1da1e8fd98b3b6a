"""The character's options, which the server keeps."""

from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages.options import CharacterOption, SetCharacterOption, is_on, with_option
from common.messages.stats import PlayerDescription
from services.sim.character.character import Character
from services.sim.character.feature import Feature, task
from services.sim.character.tasks import Task, TaskFailed

_OPTIONS: Final = {option.name.lower(): option for option in CharacterOption}


def option_is_on(character: Character, option: CharacterOption) -> bool:
    return character.stats is not None and is_on(character.stats.options, option)


def send_option(character: Character, option: CharacterOption, on: bool) -> None:
    """ACE never refuses, and it acts in order. So whatever is sent after this can count on it."""
    character.send(SetCharacterOption(option, on))
    if character.stats:
        character.stats.options = with_option(character.stats.options, option, on)
    _publish(character)


class OptionsFeature(Feature):
    @on(PlayerDescription)
    def _describe(self, _: PlayerDescription) -> None:
        _publish(self.character)

    @task(topics.SetOption)
    def _set(self, command: topics.SetOption) -> Task[None]:
        if command.name not in _OPTIONS:
            raise TaskFailed("refused", f"There is no such option. Choose from: {', '.join(_OPTIONS)}.")
        send_option(self.character, _OPTIONS[command.name], command.on)
        yield from self.character.receipt()


def _publish(character: Character) -> None:
    options = {name: option_is_on(character, option) for name, option in _OPTIONS.items()}
    character.states.set(topics.CharacterOptions(character.account, options))
