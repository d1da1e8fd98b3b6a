"""The names under which scripts know the properties in an appraisal. They are public: add, never change."""

from typing import Final

from msgspec.structs import asdict

from common.messages.appraisal import AppraisalInfo

# For each table of an AppraisalInfo, the keys that ACE sends.
_KEYS: Final = {
    "ints": """
        2:creature_type 5:burden 17:rare_id 19:value 25:level 26:account_requirements 28:armor_level
        30:allegiance_rank 33:bonded 35:allegiance_followers 36:resist_magic 38:resist_lockpick
        43:num_deaths 45:damage_type 47:attack_type 86:min_level 87:max_level 89:booster_enum
        90:boost_value 91:max_structure 92:structure 98:creation_timestamp 105:item_workmanship
        106:item_spellcraft 107:item_cur_mana 108:item_max_mana 109:item_difficulty
        110:item_allegiance_rank_limit 111:portal_bitmask 113:gender 114:attuned
        115:item_skill_level_limit 117:item_mana_cost 125:age 131:material_type 134:player_killer_status
        158:wield_requirements 159:wield_skill_type 160:wield_difficulty 166:slayer_creature_type
        170:num_items_in_material 171:num_times_tinkered 172:appraisal_long_desc_decoration
        173:appraisal_lockpick_success_percent 174:appraisal_pages 175:appraisal_max_pages
        176:appraisal_item_skill 177:gem_count 178:gem_type 179:imbued_effect 181:chess_rank
        188:heritage_group 192:fake_fishing_skill 193:num_keys 204:elemental_damage_bonus
        257:item_attribute_limit 258:item_attribute_level_limit 259:item_attribute2nd_limit
        260:item_attribute2nd_level_limit 261:character_title_id 262:num_character_titles
        263:resistance_modifier_type 265:equipment_set_id 267:lifespan 268:remaining_lifespan
        270:wield_requirements2 271:wield_skill_type2 272:wield_difficulty2 273:wield_requirements3
        274:wield_skill_type3 275:wield_difficulty3 276:wield_requirements4 277:wield_skill_type4
        278:wield_difficulty4 279:unique 280:shared_cooldown 281:faction1_bits 287:society_rank_celhan
        288:society_rank_eldweb 289:society_rank_radblo 292:cleaving 303:imbued_effect2
        304:imbued_effect3 305:imbued_effect4 306:imbued_effect5 307:damage_rating
        308:damage_resist_rating 313:crit_rating 314:crit_damage_rating 315:crit_resist_rating
        316:crit_damage_resist_rating 319:item_max_level 320:item_xp_style 323:healing_boost_rating
        324:heritage_specific_armor 331:nether_resist_rating 350:dot_resist_rating
        351:life_resist_rating 352:cloak_weave_proc 353:weapon_type 366:use_requires_skill
        367:use_requires_skill_level 368:use_requires_skill_spec 369:use_requires_level 370:gear_damage
        371:gear_damage_resist 372:gear_crit 373:gear_crit_resist 374:gear_crit_damage
        375:gear_crit_damage_resist 376:gear_healing_boost 377:gear_nether_resist 378:gear_life_resist
        379:gear_max_health 381:pk_damage_rating 382:pk_damage_resist_rating 383:gear_pk_damage_rating
        384:gear_pk_damage_resist_rating 386:overpower 387:overpower_resist 388:gear_overpower
        389:gear_overpower_resist 390:enlightenment
    """,
    "int64s": """
        3:augmentation_cost 4:item_total_xp 5:item_base_xp
    """,
    "bools": """
        2:open 3:locked 63:unlimited_use 69:is_sellable 85:appraisal_has_allowed_wielder 91:retained
        94:appraisal_has_allowed_activator 99:ivoryable 100:dyable 108:rare_uses_timer
        130:autowield_left
    """,
    "floats": """
        5:mana_rate 29:weapon_defense 87:item_efficiency 100:healkit_mod 136:critical_multiplier
        137:mana_stone_destroy_chance 144:mana_conversion_mod 147:critical_frequency
        149:weapon_missile_defense 150:weapon_magic_defense 152:elemental_damage_mod 155:ignore_armor
        157:resistance_modifier 159:absorb_magic_damage 167:cooldown_duration
    """,
    "strings": """
        1:name 5:template 7:inscription 8:scribe_name 10:fellowship 14:use 15:short_desc 16:long_desc
        21:monarchs_title 23:scribe_account 25:craftsman_name 35:patrons_title
        38:appraisal_portal_destination 39:tinker_name 40:imbuer_name 41:house_owner_account
        43:date_of_birth 47:allegiance_name 52:gear_plating_name
    """,
    "data_ids": """
        9:eyes_texture 10:nose_texture 11:mouth_texture 15:hair_palette 16:eyes_palette 17:skin_palette
        41:item_specialized_only 55:proc_spell
    """,
}
_NAMES: Final = {
    table: {int(key): name for key, _, name in (word.partition(":") for word in words.split())}
    for table, words in _KEYS.items()
}


def named_properties(info: AppraisalInfo) -> dict[str, int | float | bool | str]:
    """Its tables and its profiles together. A key that has no name is called, say, `int_9001`."""
    named: dict[str, int | float | bool | str] = {}
    for table, names in _NAMES.items():
        named |= {names.get(key, f"{table[:-1]}_{key}"): value for key, value in getattr(info, table).items()}
    if weapon := info.weapon:
        named |= {
            "damage": weapon.damage,
            "damage_type": weapon.damage_type,
            "damage_variance": weapon.variance,
            "damage_mod": weapon.damage_factor,
            "weapon_skill": weapon.skill,
            "weapon_time": weapon.speed,
            "weapon_offense": weapon.attack_factor,
            "weapon_length": weapon.length,
            "maximum_velocity": weapon.launch_speed,
        }
    if info.armor:
        named |= {f"armor_mod_vs_{kind}": factor for kind, factor in asdict(info.armor).items()}
    if info.armor_levels:
        named |= {f"armor_level_{part}": level for part, level in asdict(info.armor_levels).items()}
    if creature := info.creature:
        named |= {"health": creature.health, "max_health": creature.max_health}
        named |= asdict(creature.attributes) if creature.attributes else {}
    return named
