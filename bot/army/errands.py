"""What the economy tells the army, and the party that it sends to a blocked base site."""

from typing import NamedTuple

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot import sweeps
from bot.army.squad import Squad, Stance
from bot.orders import Order
from bot.rules.clock import loops
from bot.world import Point, World
from bot.world.units import distances

_PARTY, _IN_RANGE = 4, 5.0
_SCAN_LASTS, _GIVE_UP = loops(9), loops(90)


class Errands(NamedTuple):
    workers: set[int]  # those that build or repair, and should not be called up
    haunted: Point | None  # a base site where building failed with nothing in sight


class Clearing:
    """A burrowed zergling or a mine is not listed at all, so marines go there and we scan."""

    def __init__(self) -> None:
        self._site: Point | None = None
        self._until, self._scanned = 0, False

    def step(
        self, world: World, site: Point | None, free: np.ndarray
    ) -> tuple[list[Squad], list[Order]]:
        """Takes the party out of `free`."""
        if site != self._site:
            self._site, self._until, self._scanned = site, world.loop + _GIVE_UP, False
        if site is None or world.loop > self._until:
            return [], []
        apart = distances(world.own, site)
        marines = np.flatnonzero(free & (world.own["kind"] == U.MARINE.value))
        party = marines[np.argsort(apart[marines], kind="stable")[:_PARTY]]
        if len(marines) < 2 * _PARTY:
            return [], []
        free[party] = False
        orders = []
        if not self._scanned and apart[party].max() < _IN_RANGE and sweeps.affordable(world):
            orders = [sweeps.sweep(world, site)]
            self._scanned, self._until = True, world.loop + _SCAN_LASTS
        return [Squad("clearing", party, Stance.ATTACK, site, site)], orders
