"""The character's options, which ACE saves without an answer."""

from common.handlers import on
from common.messages.options import CharacterOption, SetCharacterOption, with_option
from practice_realm.server.rules.rule import Rule


class OptionsRule(Rule):
    @on(SetCharacterOption)
    def _set(self, action: SetCharacterOption) -> None:
        if action.option in set(CharacterOption):
            sheet = self.player.sheet
            sheet.options = with_option(sheet.options, CharacterOption(action.option), action.on)
