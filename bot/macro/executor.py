"""Starts the plan's items as they become possible, without letting one delay those before it."""

import math
from collections.abc import Sequence

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.macro.config import MacroConfig
from bot.macro.construction import Construction
from bot.macro.mining import Miners
from bot.macro.plan import PlannedItem
from bot.macro.production import Makers
from bot.orders import Order
from bot.rules.clock import LOOPS_PER_SECOND
from bot.rules.tech import ADD_ONS, RECIPES, Item, Price, price
from bot.world import Point, World

_ITEMS_CONSIDERED = 20
_EARLIEST = 48  # loops before its planned start
_ADD_ON_ABILITIES = {RECIPES[add_on].ability.value for add_on in ADD_ONS}
_ADD_ON_RETRY = 200  # loops
_LEAST_INCOME = 0.01  # a loop, so that waits stay finite


class _Purse:
    """One resource, less what earlier items of the plan will need when they are due."""

    def __init__(self, bank: int, per_minute: float) -> None:
        self._bank = bank
        self._income = max(per_minute / (60 * LOOPS_PER_SECOND), _LEAST_INCOME)
        self._promised = self._held = 0.0

    def covers(self, cost: int) -> bool:
        return cost == 0 or cost <= self._bank - self._held

    def wait(self, cost: int) -> float:
        """Loops until this can be paid as well as everything promised."""
        return 0.0 if self.covers(cost) else (self._promised + cost - self._bank) / self._income

    def spend(self, cost: int) -> None:
        self._bank -= cost

    def promise(self, cost: int, wait: float) -> None:
        self._promised += cost
        self._held = max(self._held, self._promised - self._income * wait)


class Executor:
    def __init__(self, world: World, config: MacroConfig, latency: int) -> None:
        self._config, self._latency = config, latency
        self._prices = {item: price(world.catalogue, item) for item in RECIPES}
        self.construction = Construction(world, config)
        self._in_flight: list[tuple[int, Price, int, int]] = []  # until, price, maker, its orders
        self._no_add_on_until: dict[int, int] = {}

    def start(
        self, world: World, plan: Sequence[PlannedItem], miners: Miners, lifted: dict[int, Point]
    ) -> tuple[list[Order], list[Item]]:
        """The orders for this step, and the items that they start.

        A `lifted` hall gets no work, which would hold it down, and its site is kept for it.
        """
        makers, minerals, gas, supply = self._take_stock(world)
        for hall in lifted.keys() & world.row_of.keys():
            makers.occupy(hall, U.SCV)
        self.construction.kept = [(U.COMMANDCENTER, site) for site in lifted.values()]
        orders: list[Order] = []
        started: list[Item] = []
        full: set[Item] = set()
        for item, start_loop in plan[:_ITEMS_CONSIDERED]:
            due_in = max(start_loop - world.loop, 0)
            if due_in > self._config.lookahead:
                break
            cost, recipe = self._prices[item], RECIPES[item]
            wait = max(minerals.wait(cost.minerals), gas.wait(cost.gas))
            allowed = all(map(makers.has, recipe.needs))
            maker = count = 0
            if isinstance(item, U) and recipe.maker == U.SCV:
                # A later plan may drop what is not yet due, so it is not built early.
                wait = max(wait, due_in - _EARLIEST) if allowed else max(wait, due_in, 1)
                begun = self.construction.advance(world, miners, item, wait, orders)
            else:
                if allowed and not wait and cost.supply <= max(supply, 0) and item not in full:
                    maker = makers.find(item) or 0
                begun = maker > 0
            if not begun:
                full.add(item)
                minerals.promise(cost.minerals, due_in)
                gas.promise(cost.gas, due_in)
                continue
            if maker:
                count = makers.occupy(maker, item)
                orders.append(Order(maker, recipe.ability, queue=count > 1))
            minerals.spend(cost.minerals)
            gas.spend(cost.gas)
            supply -= cost.supply
            self._in_flight.append((world.loop + self._latency, cost, maker, count))
            started.append(item)
        return orders, started

    def _take_stock(self, world: World) -> tuple[Makers, _Purse, _Purse, float]:
        """What is free to use, allowing for orders that the observation does not show yet."""
        self._in_flight = [sent for sent in self._in_flight if world.loop < sent[0]]
        for failure in world.failures:
            if failure.ability in _ADD_ON_ABILITIES:
                self._no_add_on_until[failure.tag] = world.loop + _ADD_ON_RETRY
        barred = {tag for tag, until in self._no_add_on_until.items() if world.loop < until}
        makers = Makers(world, {maker: count for _, _, maker, count in self._in_flight}, barred)
        owed = [cost for _, cost, _, _ in self._in_flight]
        score = world.observation.observation.score.score_details
        return (
            makers,
            _Purse(
                world.minerals - sum(cost.minerals for cost in owed), score.collection_rate_minerals
            ),
            _Purse(world.gas - sum(cost.gas for cost in owed), score.collection_rate_vespene),
            world.supply_cap - world.supply_used - math.fsum(cost.supply for cost in owed),
        )
