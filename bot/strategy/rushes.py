"""The signs of an early attack."""

import math

import numpy as np
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.world import World
from bot.world.terrain import VISIBLE
from bot.world.units import distances, of_kind, select

HIDDEN_BUILDINGS = "no army building in their main base"
_WATCH_UNTIL, _ALARM_LASTS = loops(210), loops(70)
_OUR_SIDE = 0.55  # of the distance between the starts
_RUSHING_WORKERS = 5
_EARLY_POOL = loops(40)  # a pool begun before this comes ahead of any hatchery
_TOURED = 0.7  # of their main base
_EXPANDED_BY = {Race.Zerg: loops(75), Race.Protoss: loops(115), Race.Terran: loops(150)}
_ARMY_BUILDINGS = (U.BARRACKS, U.GATEWAY, U.SPAWNINGPOOL)
_ALL_IN_BUILDINGS = (U.BARRACKS, U.GATEWAY, U.ROACHWARREN, U.BANELINGNEST)


class RushWatch:
    def __init__(self) -> None:
        self._sign, self._seen = "", 0
        self._untoured: np.ndarray | None = None
        self._main_size = 0

    def sign(self, world: World, large_army: bool) -> str:
        """What gave a rush away, for as long as it may still come."""
        if world.loop < _WATCH_UNTIL and (
            sign := _at_home(world, large_army) or self._abroad(world)
        ):
            self._sign, self._seen = self._sign or sign, world.loop
        elif world.loop > max(self._seen + _ALARM_LASTS, _WATCH_UNTIL):
            self._sign = ""
        return self._sign

    def _abroad(self, world: World) -> str:
        known, starts = world.known, world.layout.enemy_starts
        if len(starts) > 1:
            return ""
        if self._untoured is None:
            self._untoured = world.terrain.plateau(starts[0])
            self._main_size = int(self._untoured.sum())
        self._untoured &= world.visibility != VISIBLE
        pool_loops = world.catalogue.unit(U.SPAWNINGPOOL).build_loops
        for pool in select(known, of_kind(known, [U.SPAWNINGPOOL]) & known["targetable"]):
            if world.loop - pool.build_progress * pool_loops < _EARLY_POOL:
                return "an early spawning pool"
        if (known["role"] == Role.TOWN_HALL).sum() > 1:
            return ""
        toured = self._untoured.sum() < (1 - _TOURED) * self._main_size
        if not of_kind(known, _ARMY_BUILDINGS).any():
            # A proxy needs a depot or a pylon first, and a Zerg has nothing to hide one with.
            supplied = of_kind(known, (U.SUPPLYDEPOT, U.PYLON)).any()
            return HIDDEN_BUILDINGS if toured and supplied else ""
        if of_kind(known, _ALL_IN_BUILDINGS).sum() > (world.enemy_race != Race.Zerg):
            return "army buildings before an expansion"
        overdue = world.loop > _EXPANDED_BY.get(world.enemy_race, _WATCH_UNTIL)
        if overdue and world.sees(world.layout.natural_of(starts[0], world.paths)):
            return "no expansion"
        return ""


def _at_home(world: World, large_army: bool) -> str:
    known, layout = world.known, world.layout
    our_side = _OUR_SIDE * math.dist(layout.start, layout.enemy_starts[0])
    near = distances(known, layout.start) < our_side
    if (near & (known["role"] == Role.BUILDING)).any():
        return "a building on our side of the map"
    if (near & known["located"] & (known["role"] == Role.WORKER)).sum() >= _RUSHING_WORKERS:
        return "workers on our side of the map"
    return "a large early army" if large_army else ""
