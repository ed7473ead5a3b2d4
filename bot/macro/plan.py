"""What the executor needs from a planner."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from bot.rules.tech import Item
from bot.strategy.goal import ProductionGoal
from bot.world import World


class PlannedItem(NamedTuple):
    item: Item
    start_loop: int


class Plans(Protocol):
    @property
    def gas_workers(self) -> int:
        """How many workers should be on gas now."""

    def think(self, world: World, goal: ProductionGoal) -> Sequence[PlannedItem]:
        """What is still to be started, in order."""

    def started(self, item: Item) -> None:
        """The first such item of the plan has been ordered."""
