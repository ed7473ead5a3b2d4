"""The planner as the bot uses it: asked every step, it thinks a little and answers at once."""

import time
from collections.abc import Sequence

from bot.kernels import MODE
from bot.macro.plan import PlannedItem
from bot.macro.planning import items as ids
from bot.macro.planning.config import PlannerConfig
from bot.macro.planning.handover import ORDER_SHOWS_WITHIN, SHOWN, for_executor, wanted_on_gas
from bot.macro.planning.items import INDEX, GasOrder
from bot.macro.planning.observe import Reader
from bot.macro.planning.outlook import ARMY
from bot.macro.planning.replanner import Replanner
from bot.macro.planning.rules import GAME, compile_rules
from bot.macro.planning.search import Step
from bot.macro.planning.simulator import start
from bot.rules.catalogue import Catalogue
from bot.rules.tech import Item
from bot.strategy.goal import ProductionGoal
from bot.world.world import World


class Planner:
    def __init__(self, catalogue: Catalogue, config: PlannerConfig, seed: int) -> None:
        rule_set = GAME.mining_at(config.mining_rate)
        self._config, self._rules = config, compile_rules(rule_set, catalogue)
        self._reader = Reader(rule_set, self._rules)
        self._replanner = Replanner(self._rules, config, seed)
        self._goal: ProductionGoal | None = None
        self._loop = self._observe_at = 0
        self._unconfirmed: list[tuple[int, int, int]] = []  # item, its count after, loop
        self._gas_orders = dict.fromkeys((ids.GAS_OFF, ids.GAS_ON), 0)
        self._resting = 0
        self._plan: list[Step] = []
        self._shown: list[PlannedItem] = []
        self._plan_score: float | None = None
        self.gas_workers = 0

    def think(self, world: World, goal: ProductionGoal) -> Sequence[PlannedItem]:
        """The next items of the best plan. `gas_workers` is up to date afterwards."""
        passed, self._loop, search = world.loop - self._loop, world.loop, self._replanner.search
        if world.loop >= self._observe_at or goal != self._goal:
            self._observe(world, goal)
        if world.deadline is None or time.perf_counter() < world.deadline:
            self._replanner.improve(max(passed, world.step))
        if search.best["score"] != self._plan_score:
            self._plan_score, self._plan = search.best["score"], search.plan(SHOWN)
            self._shown = for_executor(self._plan)
        self._move_gas_crews(world)
        return self._shown

    def started(self, item: Item) -> None:
        index = INDEX[item]
        self._replanner.started(index)
        self._observe_at = self._loop
        if not ARMY[index]:  # a second order for a unit finds no free slot, and does no harm
            counts = [count for other, count, _ in self._unconfirmed if other == index]
            count = max([int(self._replanner.search.root["count"][index]), *counts]) + 1
            self._unconfirmed.append((index, count, self._loop))

    def _observe(self, world: World, goal: ProductionGoal) -> None:
        position = self._reader.read(world, self._resting)
        self._resting = position.stocks[ids.RESTING]
        for order, count in self._gas_orders.items():
            position.count[order] = count
        root = position.state(self._rules)
        self._unconfirmed = [
            (item, count, loop)
            for item, count, loop in self._unconfirmed
            if position.count[item] < count and world.loop - loop <= ORDER_SHOWS_WITHIN
        ]
        for item, _, _ in self._unconfirmed:
            start(self._rules, root, item, world.loop + 1)
        self._replanner.update(root, goal)
        self._goal, self._plan_score = goal, None
        wait = 0 if self._unconfirmed else self._config.observe_every_loops
        self._observe_at = world.loop + wait * (4 if MODE == "plain" else 1)

    def _move_gas_crews(self, world: World) -> None:
        for item, loop in self._plan:
            if loop > world.loop:
                break
            if isinstance(item, GasOrder):
                self._resting += 1 if item == GasOrder.GAS_OFF else -1
                self._gas_orders[INDEX[item]] += 1
                self._replanner.started(INDEX[item])
                self._observe_at = world.loop
        self.gas_workers = wanted_on_gas(world, self._resting)
