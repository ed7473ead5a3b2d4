"""Sends SCVs to mend what is burning, holding a line, or waiting at home."""

import math

from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.macro.config import MacroConfig
from bot.macro.mining import Miners
from bot.orders import Order
from bot.rules.facts import Role
from bot.rules.stats import GROUND, MECHANICAL
from bot.world import Point, World
from bot.world.terrain import cell
from bot.world.units import distances, position, select

_DEFENCES = (U.BUNKER.value, U.PLANETARYFORTRESS.value, U.MISSILETURRET.value)
_BURNING = 0.4  # a margin over the third at which buildings burn down
_WORN = 0.6
_HEALTH_FOR_EACH_SCV = 50
_NEAR_HOME = 16.0
_BUILDING_RADIUS = 3.0  # with a margin
_BEYOND_REPAIR = 260.0  # damage a second, about twice what a full crew mends
_LARGEST_SHARE = 0.4  # of all miners


class Repairs:
    def __init__(self, config: MacroConfig) -> None:
        self._config = config
        self.patient_of: dict[int, int] = {}

    def step(self, world: World, miners: Miners) -> list[Order]:
        needs = self._needs(world) if world.minerals else {}
        crews: dict[int, int] = {}
        for scv, patient in self.patient_of.items():
            if scv in world.row_of and patient in needs:
                crews[scv] = patient
                needs[patient] -= 1
        limit = min(self._config.most_repairers, _LARGEST_SHARE * len(miners.source_of))
        for patient, lacking in needs.items():
            for _ in range(lacking):
                at = position(world.own, world.row_of[patient])
                if len(crews) < limit and (helper := miners.take(world, at)):
                    crews[helper] = patient
        self.patient_of = crews
        return [Order(scv, AbilityId.EFFECT_REPAIR_SCV, patient) for scv, patient in crews.items()]

    def _needs(self, world: World) -> dict[int, int]:
        """How many SCVs each damaged unit deserves."""
        own, wall = world.own, world.layout.wall
        hurt = select(own, (own["health"] < own["health_max"]) & (own["build_progress"] == 1))
        hurt = select(hurt, world.catalogue.stats["attributes"][hurt["type"]] & MECHANICAL > 0)
        hurt = select(hurt, hurt["structure"] | (hurt["role"] == Role.ARMY))
        tended = set(self.patient_of.values())
        walkers = select(
            world.enemy, ~world.enemy["flying"] & (world.enemy["role"] != Role.BUILDING)
        )
        breached = world.layout.main[walkers["y"].astype(int), walkers["x"].astype(int)].sum() > 1
        needs = {}
        for row, unit in enumerate(hurt):
            at, tag = position(hurt, row), int(unit.tag)
            threatened = world.ground_threat[cell(at)] + world.air_threat[cell(at)] > 0
            in_wall = wall and at in (*wall.depots, wall.barracks) and not breached
            if threatened and _kills_repairers(world, at):
                continue
            if unit.kind in _DEFENCES or in_wall:
                missing = unit.health_max - unit.health
                needs[tag] = math.ceil(missing / _HEALTH_FOR_EACH_SCV) + 1 if threatened else 1
            elif threatened or not (
                unit.structure or (distances(world.halls, at) < _NEAR_HOME).any()
            ):
                continue
            elif (
                tag in tended
                or unit.health < (_BURNING if unit.structure else _WORN) * unit.health_max
            ):
                needs[tag] = 3 if unit.role == Role.TOWN_HALL else 1
        return needs


def _kills_repairers(world: World, at: Point) -> bool:
    """Splash, or more fire than any crew could keep up with."""
    known = select(world.known, world.known["located"])
    weapons = world.catalogue.weapons[known["type"], GROUND]
    in_reach = distances(known, at) < weapons["range"] + _BUILDING_RADIUS
    splashed = (in_reach & (weapons["splash_shape"] > 0)).any()
    return bool(splashed or world.ground_threat[cell(at)] > _BEYOND_REPAIR)
