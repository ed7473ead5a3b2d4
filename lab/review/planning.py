"""How soon the planner has what a Terran player had at 4:00."""

from collections import Counter
from dataclasses import dataclass

from loguru import logger
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.errors import InputError
from bot.macro.planning.budget import Budget
from bot.rules.clock import LOOPS_PER_SECOND, clock
from bot.rules.tech import RECIPES, Item
from lab.plans.build_order import BuildOrder
from lab.plans.goals import soonest
from lab.plans.openings import CHECKPOINT_LOOP
from lab.plans.searching import find
from lab.plans.setting import Setting
from lab.review.builds import Step
from lab.review.timeline import NEAR_ENOUGH, Player

_BUDGET = Budget(actions=1_000_000)  # counted, so that a page is the same on every machine


@dataclass(frozen=True)
class Comparison:
    goal: dict[Item, int]
    player_loop: int  # when the player finished the last of it
    order: BuildOrder

    @property
    def verdict(self) -> str:
        gain = int(self.player_loop / LOOPS_PER_SECOND) - int(self.order.makespan_seconds)
        margin = f"{abs(gain)} s {'sooner' if gain > 0 else 'later'}" if gain else "no sooner"
        return (
            f"The planner has the same by {clock(self.order.makespan_loops)}, "
            f"{margin} than {clock(self.player_loop)}."
        )


def compare(player: Player, steps: list[Step], game_loops: int) -> Comparison | None:
    """The goal is all that was finished by then, losses included."""
    if player.race != "Terran" or player.fogged or game_loops + NEAR_ENOUGH <= CHECKPOINT_LOOP:
        return None
    finished = [
        (step.done, step.item)
        for step in steps
        if step.item in RECIPES and step.done is not None and step.done <= CHECKPOINT_LOOP
    ]
    workers = sum(life.appeared == 0 and life.kind.id == U.SCV.value for life in player.lives)
    if not finished or not workers:
        return None
    goal = Counter[Item]({U.SCV: workers, U.COMMANDCENTER: 1})
    goal.update(item for _, item in finished)
    setting = Setting(workers=workers)
    try:
        found = find(soonest(goal, setting), setting, _BUDGET, announce=logger.warning)
    except InputError:  # cheats or an arcade map gave more than the standard rules allow
        return None
    return Comparison(dict(goal), max(done for done, _ in finished), found.order)
