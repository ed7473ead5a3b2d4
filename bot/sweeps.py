"""Scanner sweeps. Every part asks here, so all name one Orbital and a step makes one sweep."""

import numpy as np
from sc2.ids.ability_id import AbilityId
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.orders import Order
from bot.rules.tech import SPELL_ENERGY
from bot.world import Point, World

RADIUS = 13.0


def affordable(world: World) -> int:
    """How many sweeps, or MULEs, the Orbitals have the energy for."""
    return int((_energy(world) // SPELL_ENERGY).sum())


def caster(world: World) -> int:
    """The tag of the Orbital with the most energy."""
    return int(world.own["tag"][_energy(world).argmax()])


def sweep(world: World, place: Point) -> Order:
    """For when one is `affordable`."""
    return Order(caster(world), AbilityId.SCANNERSWEEP_SCAN, place)


def under_way(world: World) -> list[Point]:
    sweep_id = EffectId.SCANNERSWEEP.value
    return [(each.x, each.y) for each in world.effects if each.ours and each.id == sweep_id]


def _energy(world: World) -> np.ndarray:
    return np.where(world.own["type"] == U.ORBITALCOMMAND.value, world.own["energy"], 0.0)
