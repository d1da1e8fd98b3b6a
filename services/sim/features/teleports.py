"""Finds out what has caused each teleport, so as to learn where portals and recalls lead."""

from contextlib import suppress
from typing import Final, NamedTuple

from msgspec import structs

from common.bus import topics
from common.dat.spells import SpellKind
from common.handlers import on
from common.messages import chat, magic, objects, weenie_errors
from common.messages.flags import DescriptionFlag
from common.messages.layout import Action
from common.messages.use import Use, UseDone
from common.position import Position
from services.sim.character.character import Character
from services.sim.character.feature import Feature
from services.sim.character.reach import OUT_OF_REACH, gap
from services.sim.character.spell_choice import look_up
from services.sim.character.tasks import NEXT_TICK, Task, TaskFailed
from services.sim.features.recall import RECALL_ACTIONS
from services.sim.portals.portal_map import Link
from services.sim.world.game_object import GameObject

_PLACES: Final = {type(action): place for place, action in RECALL_ACTIONS.items()}
_CASTS: Final = (magic.CastTargetedSpell, magic.CastUntargetedSpell)
RECALL_KINDS: Final = (SpellKind.PORTAL_RECALL, SpellKind.PORTAL_SENDING, SpellKind.FELLOW_PORTAL_SENDING)
_RECALL_OF_TIE: Final = {47: 48, 2646: 2647, 2644: 1635}  # spell ids
_PORTAL_RECALL: Final = 2645  # to wherever the last portal led
ENTERED_PORTAL: Final = 0x003C  # only a portal sends this "error"
_SUMMONED: Final = "Gateway"  # it lasts a minute or so

_LONGEST_DELAY: Final = 30.0  # seconds from an action to its teleport
_OVERSHOOT: Final = 15.0  # metres that a character may run on before it hears that it has touched a portal


class _Cause(NamedTuple):
    """Something that the character has done, and that may yet teleport it."""

    at: float
    recall: topics.RecallPlace | int | None = None
    used: GameObject | None = None


def link_of(portal: GameObject) -> Link:
    return Link(portal.name, portal.position)


def portals_in_view(character: Character) -> list[GameObject]:
    known = character.known_objects
    portals = (known.known[guid] for guid, info in known.listed.items() if info.kind == "portal")
    return [portal for portal in portals if portal.actor and not portal.hidden]


class TeleportsFeature(Feature):
    def __init__(self, character: Character) -> None:
        super().__init__(character)
        self._causes: list[_Cause] = []
        self._under_way = self._by_portal = False
        character.watch_actions(self._note_action, Use, chat.Talk, *_CASTS, *_PLACES)

    def _note_action(self, action: Action) -> None:
        character, now = self.character, self.character.now
        self._causes = [cause for cause in self._causes if now - cause.at < _LONGEST_DELAY]
        if isinstance(action, chat.Talk):
            if action.text.startswith("@"):  # a command may teleport too
                self._causes.clear()
        elif isinstance(action, Use):
            self._causes.append(_Cause(now, used=character.known_objects.known.get(action.guid)))
        elif isinstance(action, _CASTS):
            if action.spell in _RECALL_OF_TIE:
                character.portals.forget(self._recall(_RECALL_OF_TIE[action.spell]))
            if getattr(action, "target", character.guid) == character.guid:
                with suppress(TaskFailed):  # there is no such spell
                    if look_up(character, action.spell)[0].kind in RECALL_KINDS:
                        self._causes.append(_Cause(now, action.spell))
        else:
            self._causes.append(_Cause(now, _PLACES[type(action)]))

    @on(weenie_errors.WeenieError, UseDone)
    def _note_answer(self, answer: weenie_errors.WeenieError | UseDone) -> None:
        character = self.character
        if answer.error == ENTERED_PORTAL:
            self._by_portal = True
        elif answer.error not in weenie_errors.NO_NEWS:
            del self._causes[-1:]
        elif isinstance(answer, UseDone) and self._causes and character.controller:
            used, actor = self._causes[-1].used, character.controller.actor
            attuned = used and used.weenie.description_flags & DescriptionFlag.LIFE_STONE
            if used and attuned and gap(actor, used) <= used.use_radius + OUT_OF_REACH:
                character.portals.learn(self._recall("lifestone"), actor.position)
                self._causes.pop()

    @on(objects.CreateObject)
    def _note_portal(self, message: objects.CreateObject) -> None:
        thing = self.character.known_objects.known.get(message.guid)
        if thing and thing.kind == "portal" and _is_lasting(thing) and thing.usable and not thing.ui_hidden:
            self.character.portals.see(link_of(thing))

    @on(objects.PlayerTeleport)
    def _depart(self, _: objects.PlayerTeleport) -> None:
        character = self.character
        if self._under_way or character.arrived or not (character.controller and character.arrivals):
            return
        here = character.controller.actor.position
        recent = [cause for cause in self._causes if character.now - cause.at < _LONGEST_DELAY]
        cause = recent[-1] if recent else _Cause(character.now)
        near = [each for each in portals_in_view(character) if _distance(each, here) <= _OVERSHOOT]
        portal = min(
            near, key=lambda each: (not _is_reached(each, cause, here), _distance(each, here)), default=None
        )
        step = topics.RouteStep(character.account, "teleport", here, character.motion_world.ticks)
        self._under_way, self._causes = True, []
        character.start(self._arrive(step, cause, portal, character.dead))

    def _arrive(
        self, step: topics.RouteStep, cause: _Cause, portal: GameObject | None, died: bool
    ) -> Task[None]:
        character, portals = self.character, self.character.portals
        while not character.arrived:
            yield NEXT_TICK
        there, used = self.controller.actor.position, cause.used
        if died:
            portals.learn(self._recall("lifestone"), there)
        elif self._by_portal:
            portals.forget(self._recall(_PORTAL_RECALL))
            if portal:
                step = _through(step, portal)
                if _is_lasting(portal):
                    portals.learn(link_of(portal), there)
        elif cause.recall is not None:
            portals.learn(self._recall(cause.recall), there)
            step = structs.replace(step, kind="recall", name=str(cause.recall))
        elif used and used.kind != "door" and _distance(used, step.position) <= _OVERSHOOT:
            step = _through(step, used)
            if used.kind == "portal" and _is_lasting(used):  # it has cast a spell on the character
                portals.learn(link_of(used), there)
        self._under_way = self._by_portal = False
        character.publish(structs.replace(step, arrival=there, ended=character.motion_world.ticks))

    def _recall(self, how: topics.RecallPlace | int) -> Link:
        return Link(str(how), character=self.character.player.name if self.character.player else "")


def _through(step: topics.RouteStep, thing: GameObject) -> topics.RouteStep:
    return structs.replace(
        step, kind="portal", name=thing.name, object_kind=thing.kind, object_position=thing.position
    )


def _is_lasting(portal: GameObject) -> bool:
    return portal.name != _SUMMONED and portal.position is not None and portal.position.finite


def _is_reached(thing: GameObject, cause: _Cause, here: Position) -> bool:
    """Whether it was used, and the character has come up to it rather than into another on the way."""
    return thing is cause.used and _distance(thing, here) <= max(thing.use_radius, 0.0) + 2 * OUT_OF_REACH


def _distance(thing: GameObject, here: Position) -> float:
    return here.distance_to(thing.position) if thing.in_world and thing.position else float("inf")
