"""Learning and forgetting spells, and the spell bars, which the server only keeps for the client."""

from typing import Final

from msgspec.structs import replace

from common.handlers import on
from common.messages.effects import Effect
from common.messages.magic import AddToSpellBar, ForgetSpell, RemoveFromSpellBar, SpellForgotten, SpellLearned
from practice_realm.server.rules.magic.spells import Spell
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_LEARNING_EFFECT: Final = 0x1C


class SpellBookRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        if player.character.logins == 1:
            player.sheet.spells.update(world.content.starting_spells)

    def learn(self, spell: Spell) -> None:
        player = self.player
        if spell.id in player.sheet.spells:
            player.inform("You already know that spell!")
            return
        player.sheet.spells.add(spell.id)
        player.send_event(SpellLearned(spell.id))
        player.broadcast(Effect(player.guid, _LEARNING_EFFECT))
        player.inform(f"You learn the {spell.name} spell.\n")

    @on(ForgetSpell)
    def _forget(self, action: ForgetSpell) -> None:
        if action.spell in self.player.sheet.spells:
            self.player.sheet.spells.remove(action.spell)
            self.player.send_event(SpellForgotten(action.spell))

    @on(AddToSpellBar, RemoveFromSpellBar)
    def _arrange(self, action: AddToSpellBar | RemoveFromSpellBar) -> None:
        sheet = self.player.sheet
        bars = list(sheet.options.spell_bars)
        if action.bar < len(bars):
            bar = [spell for spell in bars[action.bar] if spell != action.spell]
            if isinstance(action, AddToSpellBar) and action.spell in sheet.spells:
                bar.insert(action.position, action.spell)
            bars[action.bar] = tuple(bar)
            sheet.options = replace(sheet.options, spell_bars=tuple(bars))
