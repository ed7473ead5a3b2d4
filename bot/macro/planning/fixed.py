"""Stands in for a Planner, to play one plan as it is written."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.macro.plan import PlannedItem
from bot.macro.planning.handover import ORDER_SHOWS_WITHIN, SHOWN, for_executor, wanted_on_gas
from bot.macro.planning.items import GasOrder
from bot.macro.planning.search import Step
from bot.rules.tech import ADD_ONS, HALL_MORPHS, RECIPES, Item, price
from bot.strategy.goal import ProductionGoal
from bot.world import World

_AHEAD, _EXPANSION_AHEAD = 100, 400  # loops past the next item, for builders to set out


class FixedPlan:
    def __init__(self, plan: Iterable[Step]) -> None:
        self._left = dict(enumerate(plan))
        self._loop = self._resting = self.gas_workers = 0
        self.starts: list[int | None] = [None] * len(self._left)

    @property
    def finished(self) -> bool:
        """Whether everything has been ordered, long enough ago to show."""
        last = max((loop for loop in self.starts if loop is not None), default=0)
        return not self._left and self._loop > last + ORDER_SHOWS_WITHIN

    def think(self, world: World, goal: ProductionGoal) -> Sequence[PlannedItem]:
        self._loop = world.loop
        for place, (item, _) in list(islice(self._left.items(), 1)):
            if isinstance(item, GasOrder) and self._may_move_crew(world, item):
                self._resting += 1 if item == GasOrder.GAS_OFF else -1
                self._start(place)
        self.gas_workers = wanted_on_gas(world, self._resting)
        return list(_unblocked(for_executor(islice(self._left.values(), SHOWN))))

    def started(self, item: Item) -> None:
        self._start(next(place for place, step in self._left.items() if step.item == item))

    def _start(self, place: int) -> None:
        del self._left[place]
        self.starts[place] = self._loop

    def _may_move_crew(self, world: World, order: GasOrder) -> bool:
        """The last crew stays until the gas that the plan counts on is really there."""
        if order == GasOrder.GAS_ON or wanted_on_gas(world, self._resting + 1):
            return True
        more_gas = (GasOrder.GAS_ON, U.REFINERY)
        dry = for_executor(takewhile(lambda step: step.item not in more_gas, self._left.values()))
        return world.gas >= sum(price(world.catalogue, item).gas for item, _ in dry)


def _unblocked(plan: list[PlannedItem]) -> Iterator[PlannedItem]:
    """Without what could take the money or the building that an earlier item is waiting for."""
    awaited = set()
    for step in plan:
        maker = RECIPES[step.item].maker
        ahead = _EXPANSION_AHEAD if step.item == U.COMMANDCENTER else _AHEAD
        if step.start_loop > plan[0].start_loop + ahead:
            continue
        if step.item in ADD_ONS or step.item in HALL_MORPHS:
            awaited.add(maker)
        elif maker in awaited:
            continue
        yield step
