"""MULEs."""

import numpy as np
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot import sweeps
from bot.orders import Order
from bot.world import World
from bot.world.terrain import cell
from bot.world.threat import SCOUT_THREAT
from bot.world.units import CARRYING, distances, gaps, select

_LAST_LOAD_BY = 1400  # loops of its 1,440; a later load would not reach the hall
_HALL_REACH = 10.0
_WORTH_A_CELL = 600  # minerals left in a patch, against one cell more on each trip


def call_mule(world: World, scans_kept: int) -> list[Order]:
    if sweeps.affordable(world) <= scans_kept:
        return []
    halls = select(world.halls, world.halls["build_progress"] == 1)
    patches = world.neutrals.minerals.compress(world.neutrals.minerals["contents"] > 0)
    if not len(patches):
        return []
    trips = gaps(patches, halls).min(axis=1)
    worth = np.where(trips < _HALL_REACH, patches["contents"] - _WORTH_A_CELL * trips, -np.inf)
    for mule in select(world.own, world.own["kind"] == U.MULE.value):
        worth[patches["tag"] == mule.order_tag] -= 2 * _WORTH_A_CELL
        worth[distances(patches, (mule.x, mule.y)) < 3] -= _WORTH_A_CELL
    for row in np.argsort(-worth, kind="stable")[: np.isfinite(worth).sum()]:
        if world.ground_threat[cell((patches["x"][row], patches["y"][row]))] <= SCOUT_THREAT:
            patch = int(patches["tag"][row])
            return [Order(sweeps.caster(world), AbilityId.CALLDOWNMULE_CALLDOWNMULE, patch)]
    return []


class Mules:
    def __init__(self) -> None:
        self._landed: dict[int, int] = {}

    def retire(self, world: World) -> list[Order]:
        """A MULE that expires with a load takes it out of the patch for nothing."""
        mules = select(world.own, world.own["kind"] == U.MULE.value)
        self._landed = {tag: self._landed.get(tag, world.loop) for tag in mules["tag"].tolist()}
        return [
            Order(int(mule.tag), AbilityId.STOP)
            for mule in mules
            if world.loop - self._landed[mule.tag] > _LAST_LOAD_BY
            and mule.order
            and not mule.buffs & CARRYING
        ]
