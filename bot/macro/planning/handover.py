"""A plan as the executor takes it."""

from collections.abc import Iterable

from bot.macro.plan import PlannedItem
from bot.macro.planning.items import CREW, GasOrder
from bot.macro.planning.search import Step
from bot.rules.facts import Role
from bot.world import World

SHOWN = 40  # items
ORDER_SHOWS_WITHIN = 12  # loops, in real time at worst


def for_executor(plan: Iterable[Step]) -> list[PlannedItem]:
    return [PlannedItem(item, loop) for item, loop in plan if not isinstance(item, GasOrder)]


def wanted_on_gas(world: World, resting: int) -> int:
    """Workers, with `resting` crews taken off."""
    own = world.own
    working = (own["role"] == Role.GAS) & (own["build_progress"] >= 1.0) & (own["contents"] > 0)
    return max(0, min(CREW * (int(working.sum()) - resting), world.supply_workers // 2))
