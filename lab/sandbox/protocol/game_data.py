"""The answer to a data request."""

from functools import cache
from typing import Any

from s2clientprotocol import data_pb2 as data
from s2clientprotocol import sc2api_pb2 as api
from sc2.dicts.generic_redirect_abilities import GENERIC_REDIRECT_ABILITIES
from sc2.ids.ability_id import AbilityId
from sc2.ids.buff_id import BuffId
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.catalogue import Catalogue
from bot.rules.facts import Role, UnitType, Weapon
from lab.sandbox.abilities.base import LISTED
from lab.sandbox.engine.kinds import NEUTRALS

_PLANES = {"ground": data.Weapon.Ground, "air": data.Weapon.Air, "any": data.Weapon.Any}


def _title(name: str) -> str:
    return name.title().replace("_", " ")


def _wire(member: Any) -> Any:
    return member.value


def _ability(ability: AbilityId) -> data.AbilityData:
    row = LISTED.get(ability)
    generic = GENERIC_REDIRECT_ABILITIES.get(ability)
    message = data.AbilityData(
        ability_id=ability.value,
        friendly_name=_title(ability.name),
        remaps_to_ability_id=generic.value if generic else None,
        available=bool(row and not row["withdrawn"]),
    )
    if row:
        message.link_name, message.link_index = row["link"], int(row["index"] or 0)
        message.button_name = row["button"]
        message.target = data.AbilityData.Target.Value(row["target"] or "None")
        message.cast_range, message.allow_autocast = float(row["range"] or 0), bool(row["autocast"])
        message.is_building = bool(row["footprint"])
        message.footprint_radius = float(row["footprint"] or 0)
    return message


def _weapon(weapon: Weapon) -> data.Weapon:
    bonuses = [weapon.bonus_against] if weapon.bonus_against else []
    return data.Weapon(
        type=_PLANES[weapon.targets],
        damage=weapon.damage,
        damage_bonus=[data.DamageBonus(attribute=_wire(a), bonus=weapon.bonus) for a in bonuses],
        attacks=weapon.attacks,
        range=weapon.range,
        speed=weapon.period,
    )


def _unit(unit: UnitType, patched: bool) -> data.UnitTypeData:
    patched_in = patched and unit.name in ("Battlecruiser", "Oracle")
    optional: dict[str, Any] = {
        "cargo_size": unit.cargo_size,
        "food_required": unit.supply,
        "food_provided": unit.provides,
        "ability_id": unit.ability,
        "build_time": unit.build_loops,
        "unit_alias": unit.unit_alias,
        "tech_requirement": unit.requires,
        "require_attached": unit.requires_attached,
        "has_minerals": "MineralField" in unit.name,
        "has_vespene": "Geyser" in unit.name or unit.role == Role.GAS,
    }
    return data.UnitTypeData(
        unit_id=unit.id,
        name=unit.name,
        available=True,
        mineral_cost=unit.minerals,
        vespene_cost=unit.gas,
        race=_wire(unit.race),
        sight_range=unit.sight,
        tech_alias=unit.tech_alias,
        attributes=[_wire(attribute) for attribute in unit.attributes],
        movement_speed=unit.speed,
        armor=unit.armor,
        weapons=[
            _weapon(weapon) for weapon in unit.weapons if weapon.source == "api" or patched_in
        ],
        **{field: value for field, value in optional.items() if value},
    )


def _upgrade(rules: Catalogue, upgrade: UpgradeId) -> data.UpgradeData:
    known = rules.upgrades.get(upgrade.value)
    if known is None:
        return data.UpgradeData(upgrade_id=upgrade.value, name=_title(upgrade.name))
    return data.UpgradeData(
        upgrade_id=known.id,
        name=known.name,
        mineral_cost=known.minerals,
        vespene_cost=known.gas,
        research_time=known.research_loops,
        ability_id=known.ability,
    )


@cache
def game_data(rules: Catalogue, patched_weapons: bool) -> bytes:
    """Every id that burnysc2 knows is listed; those that are not modelled have only a name."""
    units = {**NEUTRALS, **rules.units}
    return api.ResponseData(
        abilities=[_ability(ability) for ability in AbilityId],
        units=[
            _unit(units.get(u.value) or UnitType(u.value, _title(u.name)), patched_weapons)
            for u in UnitTypeId
        ],
        upgrades=[_upgrade(rules, upgrade) for upgrade in UpgradeId],
        buffs=[data.BuffData(buff_id=buff.value, name=_title(buff.name)) for buff in BuffId],
        effects=[data.EffectData(effect_id=e.value, name=_title(e.name)) for e in EffectId],
    ).SerializeToString()
