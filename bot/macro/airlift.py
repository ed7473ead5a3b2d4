"""Flies a town hall out of a base that is lost, and back once the enemy has gone."""

import math

from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.orders import Order
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.world import Point, World
from bot.world.units import distances, of_kind, position, select

_LIFTS_BELOW = 0.85  # of its health: the enemy means to kill it, and it can still get away
_FALLING = 0.5  # with this little left it goes, however the fight round it stands
_CLEAR_WITHIN, _CLEAR_FOR = 16.0, loops(10)
_CAN_FLY = (U.COMMANDCENTER, U.ORBITALCOMMAND)


class Airlift:
    def __init__(self) -> None:
        self.sites: dict[int, Point] = {}  # of the halls that are leaving or away

    def step(self, world: World, overrun: list[Point]) -> list[Order]:
        own, orders, sites = world.own, [], {}
        halls = select(own, of_kind(own, _CAN_FLY) & (own["build_progress"] == 1))
        for row, hall in enumerate(halls):
            tag, at = int(hall.tag), position(halls, row)
            if hall.flying:
                site = sites[tag] = self.sites.get(tag) or world.layout.base_near(at).position
                if _is_clear(world, site):
                    orders.append(Order(tag, AbilityId.LAND, site))
                else:
                    orders.append(Order(tag, AbilityId.MOVE_MOVE, world.layout.start))
            elif _is_doomed(world, at, hall.health / hall.health_max, overrun):
                sites[tag] = at
                orders += [Order(tag, AbilityId.CANCEL_LAST)] * int(hall.order_count)
                orders.append(Order(tag, AbilityId.LIFT))
        self.sites = sites
        return orders


def _is_doomed(world: World, at: Point, health: float, overrun: list[Point]) -> bool:
    """The main base has nowhere to go, and no hall outruns an attack by air alone."""
    if math.dist(at, world.layout.start) < 1:
        return False
    return health < (_LIFTS_BELOW if at in overrun else _FALLING) and not _is_clear(world, at)


def _is_clear(world: World, site: Point) -> bool:
    known = world.known
    walkers = (known["role"] == Role.ARMY) & ~known["flying"]
    lately = select(known, walkers & (known["located"] | (known["seen"] > world.loop - _CLEAR_FOR)))
    return not (distances(lately, site) < _CLEAR_WITHIN).any()
