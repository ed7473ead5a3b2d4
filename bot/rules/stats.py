"""The catalogue as arrays indexed by type id, for kernels. Times are in loops."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from sc2.data import Attribute

from bot.kernels import Array, record
from bot.rules.clock import LOOPS_PER_NORMAL_SECOND
from bot.rules.facts import UnitType, Weapon

TYPE_LIMIT = 2400  # ids from here up are read as 0, a harmless unit of unknown role
GROUND, AIR = 0, 1
SPLASH_RINGS = 3

LIGHT = 1 << Attribute.Light.value
ARMORED = 1 << Attribute.Armored.value
BIOLOGICAL = 1 << Attribute.Biological.value
MECHANICAL = 1 << Attribute.Mechanical.value
PSIONIC = 1 << Attribute.Psionic.value
MASSIVE = 1 << Attribute.Massive.value
STRUCTURE = 1 << Attribute.Structure.value

STATS = record(
    kind=np.int32,  # one id for all modes of a unit: a sieged tank's is SIEGETANK
    role=np.int32,
    attributes=np.int32,  # bits
    footprint=np.int32,
    value=np.float64,  # minerals plus gas
    supply=np.float64,
    health=np.float64,
    shields=np.float64,
    armor=np.float64,
    speed=np.float64,  # cells a loop
    radius=np.float64,
    sight=np.float64,
    detection=np.float64,
    structure=np.bool_,
    flying=np.bool_,
    armed=np.bool_,
)
WEAPON = record(
    damage=np.float64,
    bonus=np.float64,
    per_level=np.float64,
    bonus_per_level=np.float64,
    range=np.float64,  # edge to edge
    min_range=np.float64,
    period=np.float64,
    windup=np.float64,
    splash_radius=(np.float64, (SPLASH_RINGS,)),
    splash_share=(np.float64, (SPLASH_RINGS,)),
    attacks=np.int32,  # 0 where the unit cannot hit this plane
    bonus_against=np.int32,  # an attribute's bit
    splash_shape=np.int32,
    friendly_fire=np.bool_,
)
Stats = Annotated[np.ndarray, Array(STATS)]
Weapons = Annotated[np.ndarray, Array(WEAPON, 2)]


def stats_table(units: Mapping[int, UnitType]) -> Stats:
    table = np.zeros(TYPE_LIMIT, STATS)
    table["kind"] = np.arange(TYPE_LIMIT)
    for unit in units.values():
        table[unit.id] = (
            unit.unit_alias or unit.id,
            unit.role,
            sum(1 << attribute.value for attribute in unit.attributes),
            unit.footprint,
            unit.minerals + unit.gas,
            unit.supply,
            unit.health,
            unit.shields,
            unit.armor,
            unit.speed / LOOPS_PER_NORMAL_SECOND,
            unit.radius,
            unit.sight,
            unit.detection,
            unit.is_structure,
            unit.flying,
            bool(unit.weapons),
        )
    return table


def weapons_table(units: Mapping[int, UnitType]) -> Weapons:
    """Indexed by type id, then by the target's plane: GROUND or AIR."""
    table = np.zeros((TYPE_LIMIT, 2), WEAPON)
    for unit in units.values():
        for weapon in unit.weapons:
            for plane, name in ((GROUND, "ground"), (AIR, "air")):
                if weapon.targets in (name, "any"):
                    table[unit.id, plane] = _weapon_row(weapon)
    return table


def _weapon_row(weapon: Weapon) -> tuple[object, ...]:
    rings = [*weapon.splash, *[(0.0, 0.0)] * SPLASH_RINGS][:SPLASH_RINGS]
    return (
        weapon.damage,
        weapon.bonus,
        weapon.per_level,
        weapon.bonus_per_level,
        weapon.range,
        weapon.min_range,
        weapon.period * LOOPS_PER_NORMAL_SECOND,
        weapon.windup * LOOPS_PER_NORMAL_SECOND,
        [radius for radius, _ in rings],
        [share for _, share in rings],
        weapon.attacks,
        1 << weapon.bonus_against.value if weapon.bonus_against else 0,
        weapon.splash_shape,
        weapon.friendly_fire,
    )
