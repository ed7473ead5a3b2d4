"""One step as the parts of a sparring bot share it: what it owns, what it can still spend."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeVar

from sc2.bot_ai import BotAI
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.position import Point2
from sc2.unit import Unit
from sc2.unit_command import UnitCommand

from bot.rules.catalogue import standard
from bot.rules.facts import Role
from bot.rules.tech import ADD_ONS, Item
from lab.sparring.recipes import (
    BASICS,
    COCOONS,
    ITEM_BY_ABILITY,
    RECIPES,
    Cost,
    batch,
    cost,
    counts_as,
)

Place = TypeVar("Place", Unit, Point2)
_SAME_SPOT = 2.0
_SHOWN_AS = {
    AbilityId.MOVE: (AbilityId.MOVE_MOVE.value, AbilityId.MOVE_BATTLECRUISER.value),
    AbilityId.ATTACK: (
        AbilityId.ATTACK_ATTACK.value,
        AbilityId.ATTACK_BATTLECRUISER.value,
        AbilityId.SCAN_MOVE.value,
    ),
}


def nearest(places: Iterable[Place], point: Point2) -> Place:
    return min(places, key=lambda place: point.distance_to_point2(place.position))


def within(units: Iterable[Unit], reach: float, point: Point2) -> list[Unit]:
    x, y = point
    return [u for u in units if math.hypot((at := u._proto.pos).x - x, at.y - y) <= reach]


def doing(unit: Unit) -> int:
    """The id of the ability in use, or 0. burnysc2 would build objects for the whole queue."""
    orders = unit._proto.orders
    return orders[0].ability_id if orders else 0


def scatter(point: Point2, spread: float, rng: random.Random) -> Point2:
    """burnysc2's own random points come from the global generator, which no seed of ours fixes."""
    return point.offset((rng.uniform(-spread, spread), rng.uniform(-spread, spread)))


class Turn:
    def __init__(self, bot: BotAI) -> None:
        self.bot = bot
        self.loop: int = bot.state.game_loop
        self.basics = BASICS[bot.race]
        self.minerals: float = bot.minerals
        self.gas: float = bot.vespene
        self.supply: float = bot.supply_left
        self.taken: set[int] = set()  # units that a part has a use for in this step
        self.halls = [hall for hall in bot.townhalls if hall.is_ready]
        self.ready: dict[U, list[Unit]] = defaultdict(list)
        self.total: Counter[Item] = Counter(bot.state.upgrades)  # finished or under way
        self.army: list[Unit] = []
        by_type = defaultdict(list)
        for unit in bot.all_own_units:
            by_type[unit._proto.unit_type].append(unit)
        for raw_type, units in by_type.items():
            self._count(raw_type, units)
        # Workers inside a gas building are missing from the observation.
        self.total[self.basics.worker] += max(int(bot.supply_workers) - len(bot.workers), 0)

    def _count(self, raw_type: int, units: list[Unit]) -> None:
        unit_type = U(raw_type)
        facts = standard().unit(unit_type)
        finished = [] if unit_type in COCOONS else [unit for unit in units if unit.is_ready]
        for kind in counts_as(unit_type):
            self.total[kind] += len(units)
            self.ready[kind] += finished
        if facts.role == Role.ARMY:
            self.army += finished
        elif facts.is_structure or unit_type == U.EGG:
            for order in (order for unit in units for order in unit._proto.orders):
                item = ITEM_BY_ABILITY.get(order.ability_id)
                if item is not None and item not in ADD_ONS:
                    self.total[item] += batch(item)

    def has(self, item: Item) -> bool:
        return bool(self.ready[item]) if isinstance(item, U) else item in self.bot.state.upgrades

    def unlocked(self, item: Item) -> bool:
        return all(map(self.has, RECIPES[item].needs))

    def cost(self, item: Item) -> Cost:
        return cost(self.bot.game_data, item)

    def affords(self, price: Cost) -> bool:
        return (
            price.minerals <= self.minerals
            and price.gas <= max(self.gas, 0)
            and price.supply <= max(self.supply, 0)
        )

    def spend(self, price: Cost) -> None:
        self.minerals -= price.minerals
        self.gas -= price.gas
        self.supply -= price.supply

    def save_for(self, price: Cost) -> None:
        """Keeps later purchases off the money. Minerals do not lie idle while gas is short."""
        if price.supply <= max(self.supply, 0):
            self.minerals -= price.minerals if price.gas <= max(self.gas, 0) else 0
            self.gas -= price.gas

    def free(self, units: Iterable[Unit]) -> list[Unit]:
        return [unit for unit in units if unit.tag not in self.taken]

    def order(
        self,
        unit: Unit,
        ability: AbilityId,
        target: Unit | Point2 | None = None,
        queue: bool = False,
    ) -> None:
        self.taken.add(unit.tag)
        self.bot.do(UnitCommand(ability, unit, target, queue))

    def send(self, unit: Unit, ability: AbilityId, point: Point2) -> None:
        """Moves or attack-moves, unless the unit is already doing so to about that point."""
        self.taken.add(unit.tag)
        current = doing(unit)
        if current in _SHOWN_AS[ability]:
            goal = unit._proto.orders[0].target_world_space_pos
        else:
            goal = unit._proto.pos if not current and ability == AbilityId.MOVE else None
        if goal is None or math.hypot(goal.x - point.x, goal.y - point.y) > _SAME_SPOT:
            self.order(unit, ability, point)
