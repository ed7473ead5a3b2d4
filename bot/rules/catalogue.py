"""Every unit type and upgrade: our table, corrected by the running game."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from sc2.data import Attribute
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from bot.rules import tables
from bot.rules.facts import Role, UnitType, Upgrade, Weapon
from bot.rules.stats import TYPE_LIMIT, Stats, Weapons, stats_table, weapons_table

_PLANES = {1: "ground", 2: "air", 3: "any"}
_ATTRIBUTES = {attribute.value: attribute for attribute in Attribute}


@dataclass(frozen=True, eq=False)
class Catalogue:
    units: Mapping[int, UnitType]
    upgrades: Mapping[int, Upgrade]

    @cached_property
    def stats(self) -> Stats:
        return stats_table(self.units)

    @cached_property
    def weapons(self) -> Weapons:
        return weapons_table(self.units)

    def unit(self, type_id: UnitTypeId | int) -> UnitType:
        key = type_id.value if isinstance(type_id, UnitTypeId) else int(type_id)
        return self.units.get(key) or UnitType(key, f"Unknown{key}")

    def upgrade(self, upgrade: UpgradeId) -> Upgrade:
        return self.upgrades[upgrade.value]

    def with_game_data(self, data: Any) -> "Catalogue":
        """Take everything that a ResponseData gives. Its types are matched to ours by name."""
        units = {unit.name: unit for unit in self.units.values()}
        upgrades = {upgrade.name: upgrade for upgrade in self.upgrades.values()}
        live_units, live_upgrades = dict(self.units), dict(self.upgrades)
        for live in data.units:
            if live.name in units and live.unit_id < TYPE_LIMIT:
                live_units[live.unit_id] = _corrected(units[live.name], live)
            elif live.weapons and live.unit_id < TYPE_LIMIT and live.unit_id not in live_units:
                stranger = UnitType(live.unit_id, live.name, role=Role.ARMY)
                live_units[live.unit_id] = _corrected(stranger, live)
        for live in data.upgrades:
            if live.name in upgrades and live.research_time:
                live_upgrades[upgrades[live.name].id] = replace(
                    upgrades[live.name],
                    id=live.upgrade_id,
                    minerals=live.mineral_cost,
                    gas=live.vespene_cost,
                    research_loops=live.research_time,
                )
        return Catalogue(live_units, live_upgrades)


@cache
def standard() -> Catalogue:
    """Patch 5.0.14, for use where no game is running."""
    return Catalogue(tables.read_units(), tables.read_upgrades())


def _corrected(unit: UnitType, live: Any) -> UnitType:
    return replace(
        unit,
        id=live.unit_id,
        unit_alias=unit.unit_alias or (unit.id if unit.id != live.unit_id else 0),
        minerals=live.mineral_cost,
        gas=live.vespene_cost,
        supply=live.food_required,
        provides=live.food_provided,
        build_loops=live.build_time,
        attributes=tuple(_ATTRIBUTES[value] for value in live.attributes if value in _ATTRIBUTES),
        armor=live.armor,
        speed=live.movement_speed,
        sight=live.sight_range,
        weapons=tuple(_corrected_weapon(unit, weapon) for weapon in live.weapons) or unit.weapons,
    )


def _corrected_weapon(unit: UnitType, live: Any) -> Weapon:
    targets = _PLANES.get(live.type, "any")
    bonus = live.damage_bonus[0] if live.damage_bonus else None
    listed = Weapon("api", targets, live.damage, live.attacks, live.range, live.speed)
    return replace(
        next((weapon for weapon in unit.weapons if weapon.targets == targets), listed),
        damage=live.damage,
        attacks=live.attacks,
        range=live.range,
        period=live.speed,
        bonus_against=_ATTRIBUTES.get(bonus.attribute) if bonus else None,
        bonus=bonus.bonus if bonus else 0.0,
    )
