"""Medivacs: boosting, lifting out units that are about to die, and setting them down again.

Following the squad is part of the march, and healing needs no order.
"""

from collections.abc import Iterator

import numpy as np
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.combat.minds import FREE, NO_FIGHT, RETREAT
from bot.combat.situation import Situation
from bot.orders import Order
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.world.units import distances, position, towards

_CAPACITY = 8
_REACH = 3.0  # how far a medivac goes for a passenger
_LOAD_TAKES, _UNLOAD_TAKES, _CARRY_TAKES = 12, 16, 20  # loops
_BOOST_PAUSE = loops(14.3)
_JUST_HIT = 16  # loops
_FAR_BEHIND = 20.0
_SAFE_DROP = 2.0  # cells beyond the enemy's range
_CARRY_BACK = 5.0


class Medivacs:
    def __init__(self) -> None:
        self._boosted: dict[int, int] = {}

    def orders(self, situation: Situation) -> Iterator[Order]:
        world, rows = situation.world, situation.commanded(U.MEDIVAC)
        self._boosted = {tag: end for tag, end in self._boosted.items() if world.loop < end}
        casualties = _casualties(situation) if rows else []
        for row in rows:
            tag = int(world.own["tag"][row])
            if tag not in self._boosted and _in_a_hurry(situation, row):
                self._boosted[tag] = world.loop + _BOOST_PAUSE
                yield situation.order(row, A.EFFECT_MEDIVACIGNITEAFTERBURNERS)
            if order := _lift(situation, row, casualties) or _set_down(situation, row):
                yield order


def _in_a_hurry(situation: Situation, row: int) -> bool:
    unit, mind = situation.world.own[row], situation.minds[row]
    under_fire = situation.world.loop - mind.hurt_at < _JUST_HIT
    far = unit.order and not unit.order_tag and np.hypot(mind.x - unit.x, mind.y - unit.y)
    return bool(under_fire or far > _FAR_BEHIND)


def _casualties(situation: Situation) -> list[int]:
    """Units under fire that are nearly dead, or are falling behind in a retreat; dearest first."""
    world, minds = situation.world, situation.minds
    hit = (world.loop - minds["hurt_at"] < _JUST_HIT) & (minds["fight"] != NO_FIGHT)
    if not hit.any():
        return []
    own = world.own
    failing = own["health"] < situation.config.pickup_share * own["health_max"]
    able = (minds["stance"] != FREE) & (own["role"] == Role.ARMY) & ~own["flying"]
    able &= world.catalogue.stats["speed"][own["type"]] > 0
    rows = np.flatnonzero(hit & able & (failing | (minds["stance"] == RETREAT)))
    return rows[np.argsort(-situation.value(own)[rows], kind="stable")].tolist()


def _lift(situation: Situation, row: int, casualties: list[int]) -> Order | None:
    own = situation.world.own
    if not casualties or own["health"][row] < own["health_max"][row] / 2:
        return None
    away = distances(own, position(own, row))
    for passenger in casualties:
        size = situation.world.catalogue.unit(own["type"][passenger]).cargo_size
        if away[passenger] > _REACH or not 0 < size <= _CAPACITY - own["cargo"][row]:
            continue
        # A lift helps only against enemies that cannot shoot the medivac instead.
        if situation.threat(passenger, True) > situation.threat(passenger, False) / 2:
            return None
        casualties.remove(passenger)
        return situation.order(row, A.LOAD_MEDIVAC, int(own["tag"][passenger]), _LOAD_TAKES)
    return None


def _set_down(situation: Situation, row: int) -> Order | None:
    world, mind = situation.world, situation.minds[row]
    if not world.own["cargo"][row]:
        return None
    at = position(world.own, row)
    if mind.fight != NO_FIGHT and mind.stance == RETREAT:
        return None
    if situation.threat(row, False, _SAFE_DROP) > 0:
        nearest = position(world.enemy, distances(world.enemy, at).argmin())
        back = world.terrain.inside(towards(at, nearest, -_CARRY_BACK))
        return situation.order(row, A.MOVE, back, _CARRY_TAKES)
    place = world.paths.nearest_open(at)
    return situation.order(row, A.UNLOADALLAT_MEDIVAC, place, _UNLOAD_TAKES)
