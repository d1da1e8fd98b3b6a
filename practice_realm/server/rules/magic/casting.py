"""A player's cast, from the request to the UseDone: the turn, the words, the gestures and the release."""

from dataclasses import dataclass
from typing import Final

from msgspec.structs import replace

from common import motion_commands
from common.dat.spells import ComponentKind, SpellFlag
from common.geometry import facing, heading_gap
from common.handlers import on
from common.messages import weenie_errors as errors
from common.messages.chat import Speech
from common.messages.combat import MAGIC_MODE
from common.messages.effects import Effect
from common.messages.flags import ChatType, SkillId
from common.messages.magic import CastTargetedSpell, CastUntargetedSpell
from common.messages.stats import MANA
from common.messages.use import UseDone
from common.rules.casting import cast_chance, spell_words
from practice_realm.server.rules.chat import ChatRule
from practice_realm.server.rules.combat import ModeChanging
from practice_realm.server.rules.death import DeathRule
from practice_realm.server.rules.jumping import JumpRule
from practice_realm.server.rules.magic import costs
from practice_realm.server.rules.magic.effects import Release
from practice_realm.server.rules.magic.resisting import practise
from practice_realm.server.rules.magic.spells import Spell, find_spell
from practice_realm.server.rules.magic.targets import Target, find_target, range_error, suits
from practice_realm.server.rules.rule import LeavingWorld, Rule
from practice_realm.server.rules.use import turn_to
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.objects import ServerObject, pose
from practice_realm.server.world.player import Player, Slain
from practice_realm.server.world.world import World

GESTURE_SPEED: Final = 2.0

_MAGIC_STANCE: Final = motion_commands.from_name("Magic")
_GESTURE_TURN_SPEED: Final = 2.25
_SHORTEST_GESTURE: Final = 0.03  # seconds
_RECOIL: Final = 1.0
_RUNNING_TURN: Final = 1.5
_WIDEST_ANGLE: Final = 20.0  # degrees
_FIZZLE_EFFECT: Final = 0x51


@dataclass(slots=True, eq=False)
class _Cast:
    """A cast under way. Its outcome and its cost are settled before the words are spoken."""

    spell: Spell
    target: Target | None
    spoken: bool = False
    fizzles: bool = False
    mana: int = 0
    formula: tuple[int, ...] = ()


class CastRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self._cast: _Cast | None = None  # until its release

    @on(CastTargetedSpell, CastUntargetedSpell)
    def _request(self, action: CastTargetedSpell | CastUntargetedSpell) -> None:
        player, spell = self.player, find_spell(self.world, action.spell)
        targeted = isinstance(action, CastTargetedSpell)
        target = find_target(player, action.target) if isinstance(action, CastTargetedSpell) else None
        if player.mode != MAGIC_MODE:
            player.send_event(UseDone())
        elif player.rule(JumpRule).arc:
            player.send_event(UseDone(errors.IN_THE_AIR))
        elif player.busy or player.in_portal_space or player.rule(DeathRule).suicidal:
            player.send_event(UseDone(errors.TOO_BUSY))
        elif spell is None or not (spell.free or spell.id in player.sheet.spells):
            if targeted:  # the other request is never answered
                player.send_event(UseDone(errors.SPELL_NOT_KNOWN))
        elif targeted and (
            target is None or (isinstance(target.body, Player) and target.body.in_portal_space)
        ):
            player.send_event(UseDone(errors.NO_TARGET))
        else:
            player.busy = True
            player.rule(DeathRule).forfeit_protection()
            cast = self._cast = _Cast(spell, target)
            self.scheduler.run(self._steps(cast))

    @on(ModeChanging)
    def _interrupt(self, _: ModeChanging) -> None:
        """This fizzle costs all the mana that the spell would have."""
        if cast := self._cast:
            if cast.spoken:
                self._pay(cast)
                self._fizzle()
            self._end(errors.FIZZLED if cast.spoken else 0)

    @on(Slain, LeavingWorld)
    def _abandon(self, _: Slain | LeavingWorld) -> None:
        if self._cast:
            self._end()

    def _steps(self, cast: _Cast) -> Steps:
        """A cast that was ended during the turn is still refused, or still has its words, as on ACE."""
        player = self.player
        other = cast.target.body if cast.target and cast.target.body is not player else None
        if other:
            yield from self._turn(other)
        if player.leaving:
            return
        if (refusal := self._prepare(cast)) is not None:
            if self._cast is cast:
                self._end(refusal)
            else:
                player.send_event(UseDone(refusal))
            return
        self._speak(cast)
        for seconds in self._gestures(cast, other) if self._cast is cast else ():
            yield seconds
            if self._cast is not cast:
                break
        if self._cast is cast:
            self._finish(cast)

    def _finish(self, cast: _Cast) -> None:
        player, self._cast = self.player, None
        self._release(cast)
        if not player.dead:
            player.broadcast_motion(pose(motion_commands.READY, player.stance))
        self.scheduler.after(_RECOIL, self._end)

    def _turn(self, target: ServerObject) -> Steps:
        player = self.player
        player.broadcast_motion(turn_to(player, target))
        yield self.world.seconds_to_face(player, target) / _RUNNING_TURN
        if player.present:
            heading = player.position.bearing_to(target.position)
            self.world.move(player, replace(player.position, rotation=facing(heading)))

    def _prepare(self, cast: _Cast) -> int | None:
        """Settles the cast, or gives the code of the UseDone that refuses it."""
        world, player, spell, target = self.world, self.player, cast.spell, cast.target
        if target and find_target(player, target.guid) is None:
            return errors.NO_TARGET
        if spell.effect is None:
            player.inform(f"The realm has no rule for {spell.name}.", ChatType.SYSTEM)
            return errors.SPELL_NOT_KNOWN
        cast.formula = costs.formula_of(spell, player)
        if not costs.has_components(world, player, cast.formula):
            return errors.COMPONENTS_MISSING
        if target and not suits(spell, player, target):
            player.notify(f"{spell.name} cannot be cast on {target.name}.")
            return 0
        if target and (error := range_error(spell, player, target)):
            return error
        chance = cast_chance(spell.definition, player.sheet.skill(spell.skill))
        cast.fizzles = not spell.free and world.rng.random() >= chance
        cast.mana = costs.FIZZLE_MANA if cast.fizzles else costs.mana_cost(world.rng, spell, player, target)
        if cast.mana > player.sheet.current(MANA):
            return errors.TOO_LITTLE_MANA
        practise(player, SkillId.MANA_CONVERSION, spell.difficulty)
        return None

    def _speak(self, cast: _Cast) -> None:
        player, table = self.player, self.world.dats.component_table()
        cast.spoken = True
        if table and (words := spell_words(cast.spell.definition, table)):
            player.rule(ChatRule).say_nearby(Speech(words, player.name, player.guid, ChatType.SPELLCASTING))

    def _gestures(self, cast: _Cast, other: ServerObject | None) -> Steps:
        """A wind-up for each scarab, the talisman's gesture, and another turn if the target has moved."""
        player, table = self.player, self.world.dats.component_table()
        known = table.components if table else {}
        components = [known[id] for id in cast.spell.definition.formula if id in known]
        winds_up = not cast.spell.has(SpellFlag.NO_WIND_UP)
        motions = [each.gesture for each in components if winds_up and each.kind == ComponentKind.SCARAB]
        motions += [each.gesture for each in components[-1:] if each.kind == ComponentKind.TALISMAN]
        for motion in motions:
            yield max(gesture(self.world, player, motion, _MAGIC_STANCE), _SHORTEST_GESTURE)
        if other and other.present:
            off = heading_gap(player.position.bearing_to(other.position), player.position.heading)
            if abs(off) > _WIDEST_ANGLE:
                yield from self._turn(other)

    def _release(self, cast: _Cast) -> None:
        player, target = self.player, cast.target
        if target and (target := find_target(player, target.guid)) is None:
            player.send_event(errors.WeenieError(errors.NO_TARGET))
        elif target and (error := range_error(cast.spell, player, target)):
            player.send_event(UseDone(error))  # and the usual one follows
        elif not player.dead:
            self._pay(cast)
            if cast.fizzles:
                self._fizzle()
            else:
                Release(self.world, cast.spell, player).at(target)

    def _pay(self, cast: _Cast) -> None:
        self.player.change_vital(MANA, -cast.mana)
        costs.burn_components(self.world, self.player, cast.spell, cast.formula)

    def _fizzle(self) -> None:
        self.player.broadcast(Effect(self.player.guid, _FIZZLE_EFFECT, 0.5))
        self.player.send_event(errors.WeenieError(errors.FIZZLED))

    def _end(self, error: int = 0) -> None:
        self._cast = None
        if not self.player.dead:  # dying is busy too, and ends in its own time
            self.player.busy = False
        self.player.send_event(UseDone(error))


def gesture(
    world: World, caster: ServerObject, motion: int, stance: int, speed: float = GESTURE_SPEED
) -> float:
    """Shows a caster's motion, and gives its seconds."""
    plain = pose(motion, stance)
    state = replace(
        plain.state, forward_speed=None if speed == 1.0 else speed, turn_speed=_GESTURE_TURN_SPEED
    )
    caster.broadcast_motion(replace(plain, state=state))
    return world.animation_seconds(caster.model, motion, style=stance) / speed
