"""Keeps bunkers manned while the army is at home and no fight is elsewhere."""

import math

import numpy as np
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.army.intrusions import Intrusion
from bot.commitment import Commitment, Resolve
from bot.orders import Order
from bot.rules.clock import loops
from bot.world import World
from bot.world.units import distances, position

_SLOTS = 4
_CALL_RANGE = 25.0
_COVERS = 11.0
_NEEDED_ELSEWHERE = Resolve(enter=1, leave=0, enter_delay=loops(1), leave_delay=loops(3))
_LEAST_INTRUSION = 100.0
_OUTGROWN = 3000.0  # army value


class Bunkers:
    def __init__(self) -> None:
        self._emptied = Commitment()

    def step(
        self, world: World, free: np.ndarray, intrusions: list[Intrusion], attacking: bool
    ) -> list[Order]:
        """Takes the marines that it sends in out of `free`."""
        own, orders = world.own, []
        bunkers = np.flatnonzero((own["kind"] == U.BUNKER.value) & (own["build_progress"] == 1))
        if not len(bunkers):
            return []
        covered = (distances(world.enemy, position(own, row)) < _COVERS for row in bunkers)
        elsewhere = bool(intrusions) and intrusions[0].value >= _LEAST_INTRUSION
        elsewhere = elsewhere and not intrusions[0].behind_wall and free.sum() < 2 * _SLOTS
        elsewhere = elsewhere and distances(own, intrusions[0].place)[bunkers].min() > 1.5 * _COVERS
        wanted_out = (attacking or elsewhere) and not any(near.any() for near in covered)
        self._emptied = self._emptied.after(wanted_out, world.loop, _NEEDED_ELSEWHERE)
        for row in bunkers:
            tag, inside = int(own["tag"][row]), int(own["cargo"][row])
            left_behind = math.dist(position(own, row), world.front) > _COVERS + 3
            if self._emptied.on or (left_behind and not intrusions):
                orders += [Order(tag, AbilityId.UNLOADALL_BUNKER)] * (inside > 0)
                if left_behind and not inside and world.army_value > _OUTGROWN:
                    orders.append(Order(tag, AbilityId.SALVAGEEFFECT_SALVAGE))
                continue
            if left_behind and not (distances(world.enemy, position(own, row)) < 2 * _COVERS).any():
                continue
            apart = distances(own, position(own, row))
            marines = np.flatnonzero(free & (own["kind"] == U.MARINE.value) & (apart < _CALL_RANGE))
            for marine in marines[np.argsort(apart[marines], kind="stable")][: _SLOTS - inside]:
                free[marine] = False
                orders.append(Order(int(own["tag"][marine]), AbilityId.SMART, tag))
        return orders
