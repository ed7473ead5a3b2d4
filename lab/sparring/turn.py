"""One step as the parts of a sparring bot share it: what it owns, what it can still spend."""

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


def nearest(places: Iterable[Place], point: Point2) -> Place:
    return min(places, key=lambda place: point.distance_to_point2(place.position))


def within(units: Iterable[Unit], reach: float, point: Point2) -> list[Unit]:
    return [unit for unit in units if point.distance_to_point2(unit.position) <= reach]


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
        for unit in bot.all_own_units:
            self._count(unit)
        # Workers inside a gas building are missing from the observation.
        self.total[self.basics.worker] += max(int(bot.supply_workers) - len(bot.workers), 0)

    def _count(self, unit: Unit) -> None:
        finished = unit.is_ready and unit.type_id not in COCOONS
        for unit_type in counts_as(unit.type_id):
            self.total[unit_type] += 1
            if finished:
                self.ready[unit_type].append(unit)
        if unit.is_structure or unit.type_id == U.EGG:
            for order in unit._proto.orders:
                item = ITEM_BY_ABILITY.get(order.ability_id)
                if item is not None and item not in ADD_ONS:
                    self.total[item] += batch(item)
        elif finished and standard().unit(unit.type_id).role == Role.ARMY:
            self.army.append(unit)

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
        if unit.orders:
            current = unit.orders[0]
            goal = current.target if current.ability.id == ability else None
        else:
            goal = unit.position if ability == AbilityId.MOVE else None
        if not isinstance(goal, Point2) or goal.distance_to_point2(point) > _SAME_SPOT:
            self.order(unit, ability, point)
