"""The recorded scenarios of magic, played to the realm with ACE's dice."""

import math
from random import Random

from msgspec.structs import replace

from common.geometry import facing
from common.messages import stats
from common.messages.chat import SystemChat, TransientText
from common.messages.effects import Effect
from common.messages.flags import ChatType, PropertyFloat, PropertyInt
from practice_realm.server.rules import corpses
from practice_realm.server.rules.magic.spell_book import SpellBookRule
from practice_realm.server.rules.magic.spells import find_spell
from practice_realm.server.rules.vitals import VitalsRule
from tests.practice_realm.server.gameplay.fight import Fight, kill, remove
from tests.practice_realm.server.gameplay.gist import plain

LIKELY, RARE = (
    0.5,
    0.01,
)  # rolls: a cast makes one for its fizzle, each component, a resist and a critical hit


class Dice(Random):
    """Every chance comes out as it most likely would, unless a step has set the next rolls."""

    def __init__(self):
        super().__init__(1)
        self.chances, self.amounts = [], []

    def random(self):
        return self.chances.pop(0) if self.chances else LIKELY

    def randint(self, least, most):
        amount = self.amounts.pop(0) if self.amounts else least
        assert least <= amount <= most
        return amount


def roll(*amounts, chances=()):
    def load(replay):
        replay.world.rng.amounts, replay.world.rng.chances = list(amounts), list(chances)

    return load


def registry_state(registry):
    names = ("spell", "category", "power", "start", "duration", "caster", "type", "key", "value")
    return {
        f"{entry.spell} {entry.layer}": {name: getattr(entry, name) for name in names}
        for entry in registry or ()
    }


class Magic(Fight):
    """It also compares every word of what is said of spells, and every enchantment with its age."""

    player_state = Fight.player_state | {"spells": lambda player: sorted(player.sheet.spells)}

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.world.rng = Dice()

    def gist(self, message):
        match message:
            case SystemChat(text, ChatType.MAGIC) | TransientText(text) if "wake here" not in text:
                return type(message).__name__, text
            case stats.AddEnchantment():
                return "AddEnchantment", plain(message)
            case stats.PlayerDescription(spells=spells, enchantments=enchantments):
                kind, gist = super().gist(message)
                return kind, {**gist, "spells": sorted(spells), "enchantments": plain(enchantments)}
            case Effect(script=6):
                return "Effect", plain(message)
        return super().gist(message)

    def _state_faults(self, step):
        faults = super()._state_faults(step)
        owners = [(noted, self.world.objects.get(self.our_guid(noted["guid"]))) for noted in step["world"]]
        registries = [(noted, each.sheet.enchantments) for noted, each in owners if hasattr(each, "sheet")]
        for name, state in step["state"].items():
            player = self.player(name)
            registries.append((state, player.sheet.enchantments))
            for noted in state["possessions"]:
                item = player.possessions.find(self.our_guid(noted["guid"]))
                registries.append((noted, item.enchantments))
                faults += self._differences(
                    "  mana", noted.get("mana"), item.ints.get(PropertyInt.ITEM_CUR_MANA)
                )
        for noted, registry in registries:
            aces = {
                f"{each['spell']} {each['layer'] * (each['spell'] != 666)}": each
                for each in noted.get("enchantments", ())
            }
            ours = registry_state(registry)
            if "health" in noted:  # a creature, whose heartbeats do not fall with ACE's
                ours = {key: {**entry, "start": aces.get(key, entry)["start"]} for key, entry in ours.items()}
            faults += self._differences("  spells", sorted(aces), sorted(ours))
            faults += self._differences("  enchantments", aces, ours, only_ours=True)
        return faults


def test_spells_on_oneself(gameplay_dats, monkeypatch):
    def teach(replay):
        replay.player("magic_self").rule(SpellBookRule).learn(find_spell(replay.world, 7020))

    replay = Magic("magic_self", gameplay_dats, monkeypatch, "magic_self", (0.88, 70), (80.73, 90))
    replay.check(
        before={11: roll(chances=[LIKELY] + [RARE] * 5), 16: roll(20), 24: roll(15), 29: teach},
        untimed={24},  # ACE's answers were held up for 0.4 s
    )


def test_spells_on_players_items_and_creatures(gameplay_dats, monkeypatch):
    def face(heading):
        caster = replay.player("magic_target_caster")
        caster.position = replace(caster.position, rotation=facing(heading))

    replay = Magic("magic_target", gameplay_dats, monkeypatch, "magic_target_caster", (2.40, 62))
    # The recorded client never turned, and a bolt with no target flies the way that it last reported.
    replay.at(45.7, lambda: face(0))
    replay.at(45.9, lambda: face(268))
    for when in range(9, 62, 5):
        replay.at(when + 0.5, lambda: replay.beat(replay.player("magic_target_other").rule(VitalsRule)))
    replay.check(
        before={14: roll(-8), 16: roll(20), 21: roll(22, chances=[LIKELY] * 7 + [RARE])},
        joined={19},  # a spent bolt is deleted just as this step ends
    )


def test_life_stones_ties_and_recalls(gameplay_dats, monkeypatch):
    replay = Magic("recall", gameplay_dats, monkeypatch, "recall", (2.43, 66))
    replay.check(differs={19: "the realm has no training academy, in which recalls are forbidden"})


def test_interruptions_hostile_spells_and_suicide(gameplay_dats, monkeypatch):
    def take_from_ace(kind, table):
        """What was done to the sheet inside ACE."""

        def change(replay):
            player, now = replay.player("interruptions"), replay.bench.now
            update = next(e.message for e in replay.recorded if e.when > now and isinstance(e.message, kind))
            value = getattr(player.sheet, table)[update.key] = getattr(update, table[:-1])
            if kind is stats.UpdateVital:
                player.report_vital(update.key)
            player.send_update(kind, update.key, value)

        return change

    def drain_the_ring(replay):
        """The notes do not give the rate at which it ran down, only that it took two heartbeats."""
        ring = replay.player("interruptions").wielded[-1]
        ring.template = replace(ring.template, floats={PropertyFloat.MANA_RATE: -0.1})
        ring.set_int(PropertyInt.ITEM_CUR_MANA, 1)

    replay = Magic("interruptions", gameplay_dats, monkeypatch, "interruptions", (1.14, 74))
    monkeypatch.setattr(corpses, "_ROTS_BARE_AFTER", math.inf)  # ACE's come at its own heartbeats
    for when in (67.27, 72.27):
        replay.at(when, lambda: replay.world.objects_of(corpses.Corpse)[0].rot())
    replay.at(16.17, lambda: take_from_ace(stats.UpdateSkill, "skills")(replay))  # just after a heartbeat
    before = {
        14: remove("Placid Grub"),
        17: drain_the_ring,
        19: kill("Muttering Grub"),
        20: take_from_ace(stats.UpdateVital, "vitals"),
        21: roll(17, chances=[LIKELY] * 3 + [RARE]),
        22: kill("Smoking Grub"),
    }
    replay.check(before=before)
