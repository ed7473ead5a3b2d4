"""Builds the row that the kernels read for a unit type, from the rules and our tables."""

import math
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from sc2.data import Attribute, Race
from sc2.ids.buff_id import BuffId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.catalogue import Catalogue, standard
from bot.rules.clock import LOOPS_PER_NORMAL_SECOND as LOOPS
from bot.rules.facts import Role, UnitType
from lab.sandbox import maps, tables
from lab.sandbox.core.state import BUFF, KIND, MAX_BUFFS, Resource

SCAN = 0  # an unlisted unit that gives a scanner sweep its sight
BUFFS = {BuffId[row["buff"]]: index for index, row in enumerate(tables.rows("buffs"))}
NEUTRALS = {
    U[row["type"]].value: UnitType(
        U[row["type"]].value,
        row["name"],
        attributes=tuple(Attribute[name] for name in row["attributes"].split()),
        race=Race[row["race"] or "NoRace"],
        ability=int(row["ability"] or 0),
        unit_alias=U[row["alias"]].value if row["alias"] else 0,
        armor=float(row["armor"] or 0),
        speed=float(row["speed"] or 0),
        sight=float(row["sight"] or 0),
        health=float(row["health"]),
    )
    for row in tables.rows("neutrals")
}

_ENERGY_RATE = 0.5625 / LOOPS
_SMALL_GIRTH = 0.45
# The API reports a structure's radius by its footprint.
_RADIUS_BY_FOOTPRINT = {3: 1.8125, 5: 2.75}
_SHORT_START_SUPPLY = 2  # what a town hall lost in the patch with eight starting workers
_TRUE_WEAPONS = (U.CARRIER.value, U.WIDOWMINEBURROWED.value)
_LOADS = {maps.Kind.MINERALS: (5, 7), maps.Kind.GEYSER: (4, 8)}  # plain, rich
_SCAN_SETTINGS = "flying overlooks invulnerable decoy collides=0 sight=13 detection=13"


@cache
def catalogue_for(starting_workers: int) -> Catalogue:
    rules = standard()
    if starting_workers >= 12:
        return rules
    halls = {
        unit.id: replace(unit, provides=unit.provides - _SHORT_START_SUPPLY)
        for unit in rules.units.values()
        if unit.role == Role.TOWN_HALL
    }
    return Catalogue({**rules.units, **halls}, rules.upgrades)


@cache
def buff_table() -> np.ndarray:
    table = np.zeros(MAX_BUFFS, BUFF)
    table["pace"] = table["haste"] = table["work"] = 1.0
    for index, row in enumerate(tables.rows("buffs")):
        table[index]["buff_id"] = BuffId[row["buff"]].value
        tables.apply(row["settings"], [table[index]])
    return table


def build(rules: Catalogue, type_id: int, upgrades: set[int]) -> Any:
    row = _base(rules, type_id).copy()
    for upgrade, settings in _upgrades_of(type_id):
        if upgrade in upgrades:
            tables.apply(settings, [row, *row["weapons"]])
    weapons = row["weapons"]
    row["armed"] = weapons["attacks"].any()
    row["reach"] = (weapons["range"] * (weapons["attacks"] > 0)).max()
    return row


def _is_named(unit: UnitType, names: str) -> bool:
    """A name covers all modes of its unit. A race or an attribute covers all that have it."""
    labels = {unit.race.name, *(attribute.name for attribute in unit.attributes)}
    labels |= {U(unit.id).name, U(unit.unit_alias).name}
    return not labels.isdisjoint(names.split())


@cache
def _upgrades_of(type_id: int) -> list[tuple[int, str]]:
    unit = standard().units.get(type_id)
    return [
        (UpgradeId[name].value, row["settings"])
        for row in tables.rows("upgrades")
        if unit and _is_named(unit, row["types"])
        for name in (row["upgrade"] + level for level in ("", "1", "2", "3"))
        if name in UpgradeId.__members__
    ]


@cache
def _base(rules: Catalogue, type_id: int) -> Any:
    row = np.zeros(1, KIND)[0]
    row["type_id"] = type_id
    if type_id == SCAN:
        tables.apply(_SCAN_SETTINGS, [row])
    elif type_id in rules.units:
        unit = rules.units[type_id]
        _fill(row, _numbers(rules, unit) | _flags(unit))
        _arm(row, rules, unit)
        for trait in tables.rows("traits"):
            if _is_named(unit, trait["types"]):
                tables.apply(trait["settings"], [row, *row["weapons"]])
    else:
        _fill(row, _neutral(type_id))
    return row


def _fill(row: Any, values: dict[str, Any]) -> None:
    for field, value in values.items():
        row[field] = value


def _numbers(rules: Catalogue, unit: UnitType) -> dict[str, Any]:
    # A repair takes as long as the build. A MULE, which is not built, takes an SCV's time.
    root = rules.unit(unit.unit_alias or unit.id)
    least_radius = unit.footprint / 2
    return {
        "attributes": rules.stats[unit.id]["attributes"],
        "radius": _RADIUS_BY_FOOTPRINT.get(unit.footprint, max(unit.radius, least_radius)),
        "girth": min(unit.radius, _SMALL_GIRTH),
        "half_width": unit.footprint / 2,
        "half_height": unit.footprint / 2,
        "speed": unit.speed / LOOPS,
        "creep_pace": unit.creep_speed or 1.0,
        "acceleration": (unit.acceleration or 1000.0) / LOOPS**2,
        "turn_rate": math.radians(unit.turn_rate or 720.0) / LOOPS,
        "regeneration": unit.regeneration / LOOPS,
        "energy_rate": _ENERGY_RATE,
        "build_loops": root.build_loops
        if root.build_loops > LOOPS
        else rules.unit(U.SCV).build_loops,
    } | {
        field: getattr(unit, field)
        for field in (
            *("sight", "detection", "health", "shields", "energy", "armor", "priority"),
            *("supply", "provides", "minerals", "gas", "cargo_size", "flying"),
        )
    }


def _flags(unit: UnitType) -> dict[str, bool]:
    burrowed, structure = "Burrowed" in unit.name, unit.is_structure
    self_powered = unit.role != Role.BUILDING or unit.id in (
        U.PYLON.value,
        U.ORACLESTASISTRAP.value,
    )
    return {
        "structure": structure,
        "turret": structure,
        "vital": structure,
        "reports_power": structure,
        "remembered": unit.footprint > 0,
        "overlooks": unit.flying,
        "collides": not (unit.footprint or burrowed),
        "burrowed": burrowed,
        "cloaked": burrowed,
        "worker": unit.role == Role.WORKER,
        "army": unit.role == Role.ARMY,
        "hall": unit.role == Role.TOWN_HALL and not unit.flying,
        "refinery": unit.role == Role.GAS,
        "burns": structure and unit.race == Race.Terran,
        "needs_power": unit.race == Race.Protoss and not self_powered,
    }


def _arm(row: Any, rules: Catalogue, unit: UnitType) -> None:
    if any(weapon.source != "rating" for weapon in unit.weapons) or unit.id in _TRUE_WEAPONS:
        row["lists_weapon"] = unit.id != U.WIDOWMINEBURROWED.value
        for field in rules.weapons.dtype.names or ():
            row["weapons"][field] = rules.weapons[unit.id][field]


def _neutral(type_id: int) -> dict[str, Any]:
    sample = maps.Neutral(type_id, 0.0, 0.0, 0.0)
    kind, facts = sample.kind, NEUTRALS.get(type_id, UnitType(type_id, "", health=1.0))
    breakable = kind in (maps.Kind.ROCKS, maps.Kind.PLATES)
    values = {
        "attributes": sum(1 << attribute.value for attribute in facts.attributes),
        "health": facts.health,
        "armor": facts.armor,
        "structure": facts.is_structure,
        "remembered": kind != maps.Kind.SCENERY,
        "invulnerable": not breakable,
        "reports_power": not breakable and kind != maps.Kind.WATCHTOWER,
        "walkable": kind == maps.Kind.PLATES,
        "radius": 1.125,
    }
    if kind in _LOADS:
        values["load"] = _LOADS[kind]["RICH" in sample.name]
    if kind == maps.Kind.MINERALS:
        values |= {"resource": Resource.MINERALS, "half_width": 1.0, "half_height": 0.5}
    elif kind == maps.Kind.GEYSER:
        values |= {"resource": Resource.GAS, "half_width": 1.5, "half_height": 1.5, "radius": 1.5}
    elif kind == maps.Kind.WATCHTOWER:
        values |= {"tower": True, "overlooks": True, "sight": facts.sight}
    return values
