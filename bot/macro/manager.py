"""The macro manager: plans, builds, and runs the economy."""

from collections.abc import Collection

from sc2.ids.ability_id import AbilityId

from bot.army.errands import Errands
from bot.journal import Journal
from bot.macro.airlift import Airlift
from bot.macro.config import MacroConfig
from bot.macro.depots import Depots
from bot.macro.executor import Executor
from bot.macro.gathering import gather
from bot.macro.mining import Miners
from bot.macro.orbitals import Mules, call_mule
from bot.macro.plan import Plans
from bot.macro.production import SPENDING_STEP
from bot.macro.repair import Repairs
from bot.orders import Order
from bot.rules.tech import PRODUCERS
from bot.strategy.goal import ProductionGoal
from bot.world import Point, World
from bot.world.units import of_kind, towards

_CHORES_EVERY = 12  # loops; at least as long as an order takes to show
_RALLY_BEHIND_WALL = 5.0


class MacroManager:
    def __init__(
        self, world: World, planner: Plans, config: MacroConfig, journal: Journal, latency: int = 2
    ) -> None:
        self._planner, self._config = planner, config
        self._executor = Executor(world, config, latency)
        self._miners = Miners()
        self._depots, self._repairs = Depots(config, journal), Repairs(config)
        self._rallied: set[int] = set()
        self._cloak_seen = False
        self._chores_due = self._spending_due = 0
        self._mules, self._airlift = Mules(), Airlift()

    def errands(self, world: World) -> Errands:
        construction = self._executor.construction
        at_work = construction.builders(world).union(self._repairs.patient_of)
        return Errands(at_work, construction.haunted)

    def step(
        self,
        world: World,
        goal: ProductionGoal,
        drafted: Collection[int] = (),
        overrun: Collection[Point] = (),
    ) -> list[Order]:
        """The army has the `drafted` workers, and cannot protect those at the `overrun` halls."""
        busy = self.errands(world).workers.union(drafted)
        self._miners.assign(world, busy, self._planner.gas_workers, list(overrun))
        orders = self._executor.construction.supervise(world, self._miners)
        if world.loop >= self._chores_due:
            self._chores_due = world.loop + _CHORES_EVERY
            orders += self._airlift.step(world, list(overrun)) + self._chores(world)
        if world.loop >= self._spending_due:
            self._spending_due = world.loop + SPENDING_STEP
            orders += self._spend(world, goal)
            orders += gather(world, self._miners.source_of, self._config.speed_mining)
        return [order for order in orders if order.tag not in drafted]

    def _spend(self, world: World, goal: ProductionGoal) -> list[Order]:
        plan = self._planner.think(world, goal)
        orders, started = self._executor.start(world, plan, self._miners, self._airlift.sites)
        for item in started:
            self._planner.started(item)
        return orders

    def _chores(self, world: World) -> list[Order]:
        haunted = self._executor.construction.haunted is not None
        self._cloak_seen |= haunted or bool(world.enemy["undetected"].any())
        scans_kept = int(self._cloak_seen or world.loop >= self._config.scan_reserve_from)
        return [
            *call_mule(world, scans_kept),
            *self._mules.retire(world),
            *self._depots.step(world),
            *self._repairs.step(world, self._miners),
            *self._rally(world),
        ]

    def _rally(self, world: World) -> list[Order]:
        """Units come out on the rally point's side, which must not be outside the wall."""
        own, wall, home = world.own, world.layout.wall, world.layout.start
        producers = own["tag"][of_kind(own, PRODUCERS) & (own["build_progress"] == 1)].tolist()
        fresh = [tag for tag in producers if tag not in self._rallied]
        self._rallied.update(fresh)
        point = towards(wall.top, home, _RALLY_BEHIND_WALL) if wall else home
        return [Order(tag, AbilityId.RALLY_BUILDING, point) for tag in fresh]
