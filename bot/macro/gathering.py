"""Keeps each worker on its resource, and saves it the braking at both ends of a trip."""

import math
from collections import Counter
from collections.abc import Mapping

from sc2.ids.ability_id import AbilityId

from bot.macro.mining import FULL_PATCH, Source
from bot.orders import Order
from bot.world import Point, World
from bot.world.units import CARRYING, towards

_GATHER, _RETURN = AbilityId.HARVEST_GATHER_SCV.value, AbilityId.HARVEST_RETURN_SCV.value
# A worker brakes for a resource, but not for a move that has another order queued behind it.
_BOOST_FROM, _BOOST_UNTIL = 2.0, 0.75  # cells from the point of contact
_PATCH_CONTACT, _HALL_CONTACT = 1.325, 3.125  # from their centres
_COLUMNS = ("x", "y", "buffs", "order", "order_tag", "order_count")


def gather(world: World, source_of: Mapping[int, Source], speed_mining: bool) -> list[Order]:
    xs, ys, buffs, abilities, targets, counts = (world.own[name].tolist() for name in _COLUMNS)
    row_of, tag_at = world.row_of, world.neutrals.tag_at
    load = Counter(source.place for source in source_of.values())
    orders = []
    for tag, source in source_of.items():
        row, resource = row_of.get(tag), source.refinery_tag or tag_at.get(source.place)
        if row is None or resource is None or counts[row] > 1:
            continue
        at, ability = (xs[row], ys[row]), abilities[row]
        pinned = load[source.place] <= FULL_PATCH and not source.remote
        boosts = speed_mining and pinned and not source.refinery_tag
        if ability == _RETURN:
            if boosts:
                orders += _boost(tag, at, towards(source.hall, at, _HALL_CONTACT), source.hall_tag)
        elif ability == _GATHER and targets[row] == resource:
            if boosts and not buffs[row] & CARRYING:
                contact = towards(source.place, source.hall, _PATCH_CONTACT)
                orders += _boost(tag, at, contact, resource)
        elif buffs[row] & CARRYING and ability != _GATHER and len(world.halls):
            orders.append(Order(tag, AbilityId.HARVEST_RETURN_SCV))
        elif ability != _GATHER or pinned or not _may_wander(source, at):
            orders.append(Order(tag, AbilityId.HARVEST_GATHER_SCV, resource))
    return orders


def _boost(tag: int, at: Point, contact: Point, then: int) -> list[Order]:
    if not _BOOST_UNTIL < math.dist(at, contact) < _BOOST_FROM:
        return []
    return [Order(tag, AbilityId.MOVE_MOVE, contact), Order(tag, AbilityId.SMART, then, True)]


def _may_wander(source: Source, at: Point) -> bool:
    """On crowded patches the game's own search for a free one does better than pinning."""
    return not source.refinery_tag and math.dist(at, source.place) < 3
