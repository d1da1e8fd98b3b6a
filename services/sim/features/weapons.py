"""What is in the character's hands, and changing between a weapon and a caster."""

from typing import Final

from common.bus import topics
from common.messages.appraisal import WeaponProfile
from common.messages.flags import EquipLocation, ItemType
from services.sim.character.asking import ready
from services.sim.character.character import Character
from services.sim.character.feature import Feature, Lane, task, unchanged
from services.sim.character.spell_choice import stats_of
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.appraisal import appraise
from services.sim.features.modes import enter_mode
from services.sim.features.wielding import MAIN_HAND, unwield, wield
from services.sim.motion.controller import Controller
from services.sim.world.game_object import GameObject

_AMMUNITION_KINDS: Final = {0x1: " (arrows)", 0x2: " (quarrels)", 0x4: " (darts)"}
_REVIVAL_PATIENCE: Final = 10.0  # seconds


class WeaponsFeature(Feature):
    @task(topics.SetMode, Lane.MOVEMENT, rest=unchanged)
    def _set_mode(self, command: topics.SetMode) -> Task[None]:
        """The server would answer a mode that does not suit the weapon by making peace."""
        character, mode = self.character, command.mode
        yield from ready(character)
        weapon = weapon_of(character)
        if mode not in ("peace", mode_for(weapon)):
            if mode == "melee" and weapon:
                raise TaskFailed("refused", f"There is no melee mode with {weapon.name} in hand. Unwield it.")
            needed = "a caster, such as a wand" if mode == "magic" else "a missile weapon"
            raise TaskFailed("refused", f"For {mode} mode, first wield {needed}.", reason="lacking")
        if mode == "missile" and weapon and not ammunition_for(character, weapon):
            raise out_of_ammunition(character, weapon)
        yield from enter_mode(character, self.controller, mode)


def weapon_of(character: Character) -> GameObject | None:
    """A caster counts as one."""
    return next(iter(character.inventory.wielded_at(MAIN_HAND)), None)


def mode_for(weapon: GameObject | None) -> topics.Mode:
    if weapon and weapon.weenie.item_type & ItemType.CASTER:
        return "magic"
    return (
        "missile"
        if weapon and (weapon.weenie.valid_locations or 0) & EquipLocation.MISSILE_WEAPON
        else "melee"
    )


def ammunition_for(character: Character, weapon: GameObject) -> GameObject | None:
    """What it would shoot. A thrown weapon is its own ammunition."""
    if not weapon.weenie.ammo_type:
        return weapon
    return next(iter(character.inventory.wielded_at(EquipLocation.AMMUNITION)), None)


def out_of_ammunition(character: Character, launcher: GameObject) -> TaskFailed:
    fitting = (
        thing.name
        for thing in character.inventory.carried()
        if (thing.weenie.valid_locations or 0) & EquipLocation.AMMUNITION
        and thing.weenie.ammo_type == launcher.weenie.ammo_type
    )
    remedy = f"Wield the {name} that is carried." if (name := next(fitting, "")) else "None is carried."
    kind = _AMMUNITION_KINDS.get(launcher.weenie.ammo_type or 0, "")
    words = f"Lacking ammunition{kind} for {launcher.name}. {remedy}"
    return TaskFailed("refused", words, reason="lacking")


def revived(character: Character) -> Task[None]:
    """For a few seconds after it has come back to the life stone, a character can neither fight nor cast."""
    yield from character.wait_until(lambda: not character.dead, _REVIVAL_PATIENCE)


def take_up_caster(character: Character, controller: Controller, needed: bool) -> Task[None]:
    """Enters magic mode, and notes what it puts away for the next attack.

    Unless a caster is `needed`, the server decides whether it will do without.
    """
    inventory, memory = character.inventory, character.combat
    yield from ready(character)
    casters = [thing for thing in inventory.carried() if mode_for(thing) == "magic"]
    lacking = TaskFailed("refused", "Lacking a caster, such as a wand.", reason="lacking")
    if needed and not casters:
        raise lacking
    if casters and (weapon := weapon_of(character)) not in casters:
        if weapon or memory.put_away is None:  # or else an earlier change was broken off half way
            memory.put_away = {weapon.guid: False} if weapon else {}
            memory.put_away |= {thing.guid: True for thing in inventory.wielded_at(EquipLocation.SHIELD)}
        yield from enter_mode(character, controller, "peace")  # in any other, each item takes an animation
        yield from _wield_any(character, sorted(casters, key=lambda thing: thing.guid != memory.caster))
    memory.caster = caster.guid if (caster := weapon_of(character)) else 0
    try:
        yield from enter_mode(character, controller, "magic")
    except TaskFailed as failure:
        raise (lacking if failure.kind == "refused" and not casters else failure) from None


def take_up_weapon(character: Character, controller: Controller) -> Task[topics.Mode]:
    """Enters the weapon's mode, after undoing what a cast did to the hands and replacing spent ammunition."""
    memory = character.combat
    yield from ready(character)
    if memory.put_away is not None:
        yield from _put_back(character, controller, memory.put_away)
        memory.put_away = None
    yield from _replace_leftover_caster(character, controller)
    yield from _restock(character, controller)
    mode = mode_for(weapon := weapon_of(character))
    if weapon and mode == "magic":
        words = f"{weapon.name} is a caster. Wield a weapon, unwield it to use bare hands, or cast a spell."
        raise TaskFailed("refused", words)
    if weapon and mode == "missile":
        if not (ammunition := ammunition_for(character, weapon)):
            raise out_of_ammunition(character, weapon)
        memory.ammunition = ammunition
    yield from enter_mode(character, controller, mode)
    return mode


def _replace_leftover_caster(character: Character, controller: Controller) -> Task[None]:
    """One that nobody has asked for was in hand on entering the world, so what it replaced is not known."""
    inventory, caster = character.inventory, weapon_of(character)
    if not caster or mode_for(caster) != "magic" or caster.guid == character.combat.chosen_caster:
        return
    loaded = {each.weenie.ammo_type for each in inventory.wielded_at(EquipLocation.AMMUNITION)} - {None}
    merits: list[tuple[int, bool, int, GameObject]] = []
    for thing in inventory.carried():
        shoots = mode_for(thing) == "missile" and thing.weenie.ammo_type in loaded
        if shoots or thing.weenie.item_type & ItemType.MELEE_WEAPON:
            profile = (yield from appraise(character, thing.guid)).weapon or WeaponProfile()
            merits.append((stats_of(character).skill(profile.skill), shoots, profile.damage, thing))
    if merits:
        merits.sort(key=lambda merit: merit[:-1], reverse=True)
        yield from enter_mode(character, controller, "peace")
        yield from _wield_any(character, [merit[-1] for merit in merits])


def _wield_any(character: Character, choices: list[GameObject]) -> Task[None]:
    """Loot may be among them, which the character lacks the skill to wield."""
    for choice in choices[:-1]:
        try:
            return (yield from wield(character, choice.guid))
        except TaskFailed as failure:
            if failure.kind != "refused" or failure.reason == "no_room":
                raise
    yield from wield(character, choices[-1].guid)


def _put_back(character: Character, controller: Controller, put_away: dict[int, bool]) -> Task[None]:
    inventory, weapon = character.inventory, weapon_of(character)
    if weapon and mode_for(weapon) != "magic" and weapon.guid not in put_away:
        return  # another has been chosen since
    missing = [guid for guid in put_away if inventory.carries(guid) and guid not in inventory.wielded]
    if missing or (weapon and not put_away):
        yield from enter_mode(character, controller, "peace")
    if weapon and not put_away:
        yield from unwield(character, weapon.guid)
    for guid in missing:
        yield from wield(character, guid, off_hand=put_away[guid])


def _restock(character: Character, controller: Controller) -> Task[None]:
    """When the stack that was shot from has been used up, wields another of just that kind."""
    inventory, spent, weapon = character.inventory, character.combat.ammunition, weapon_of(character)
    if not spent or inventory.carries(spent.guid):
        return
    thrown = mode_for(spent) == "missile"
    fits = (
        weapon and weapon.weenie.ammo_type == spent.weenie.ammo_type and not ammunition_for(character, weapon)
    )
    if (not weapon) if thrown else fits:
        same = (each for each in inventory.carried() if each.weenie.weenie_class == spent.weenie.weenie_class)
        if not (stack := next(same, None)):
            character.combat.ammunition = None
            raise TaskFailed(
                "refused", f"Lacking ammunition: the last {spent.name} is spent.", reason="lacking"
            )
        yield from enter_mode(character, controller, "peace")
        yield from wield(character, stack.guid)
