"""The one gate through which commands reach the game."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from s2clientprotocol import sc2api_pb2
from sc2.constants import COMBINEABLE_ABILITIES
from sc2.dicts.generic_redirect_abilities import GENERIC_REDIRECT_ABILITIES
from sc2.ids.ability_id import AbilityId

from bot.world import Point, World

_GENERIC = {exact.value: generic.value for exact, generic in GENERIC_REDIRECT_ABILITIES.items()}
_SAME_PLACE = 0.05


class Order(NamedTuple):
    tag: int
    ability: AbilityId
    target: int | Point | None = None  # a unit's tag or a place
    queue: bool = False


def generic(ability: int) -> int:
    """Orders show specific ids, such as the SCV's own gather. This is the id they share."""
    return _GENERIC.get(ability, ability)


class Gate:
    """Gives each unit one owner in a step, and drops orders that would change nothing."""

    def __init__(self, latency: int) -> None:
        """`latency` is how many loops an order may take to show on its unit."""
        self._latency = latency
        self._in_flight: dict[int, tuple[int, list[Order]]] = {}

    def admit(self, world: World, batches: Iterable[Iterable[Order]]) -> list[Order]:
        """One batch for each manager. The first to order a unit owns it."""
        owned: dict[int, list[Order]] = {}
        for batch in batches:
            fresh: dict[int, list[Order]] = {}
            for order in batch:
                if order.tag not in owned and order.tag in world.row_of:
                    fresh.setdefault(order.tag, []).append(order)
            owned |= fresh
        self._in_flight = {
            tag: sent for tag, sent in self._in_flight.items() if world.loop < sent[0]
        }
        admitted = []
        for tag, orders in owned.items():
            if not self._repeats(world, tag, orders):
                self._in_flight[tag] = world.loop + self._latency, orders
                admitted.extend(orders)
        return admitted

    def _repeats(self, world: World, tag: int, orders: list[Order]) -> bool:
        order = orders[0]
        if tag in self._in_flight:
            return order.target is not None and orders == self._in_flight[tag][1]
        if len(orders) > 1 or order.queue or order.target is None:
            return False
        row, own = world.row_of[tag], world.own
        if generic(int(own["order"][row])) != generic(order.ability.value):
            return False
        if isinstance(order.target, tuple):
            return math.dist(order.target, (own["order_x"][row], own["order_y"][row])) < _SAME_PLACE
        return bool(own["order_tag"][row] == order.target)


def request(orders: Iterable[Order]) -> sc2api_pb2.RequestAction:
    """Neighbouring orders share one command where the game runs it for every unit named."""
    message = sc2api_pb2.RequestAction()
    last: Order | None = None
    for order in orders:
        # Sent to one point together, units keep formation instead of each going there.
        shares = order.ability in COMBINEABLE_ABILITIES and not isinstance(order.target, tuple)
        if not (shares and last and last[1:] == order[1:]):
            command = message.actions.add().action_raw.unit_command
            command.ability_id, command.queue_command = order.ability.value, order.queue
            if isinstance(order.target, tuple):
                command.target_world_space_pos.x, command.target_world_space_pos.y = order.target
            elif order.target is not None:
                command.target_unit_tag = order.target
        command.unit_tags.append(order.tag)
        last = order
    return message
