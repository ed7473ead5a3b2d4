"""The in-game planner in closed loop, with its own simulator standing in for the game."""

from collections.abc import Callable

from bot.kernels import Record
from bot.macro.planning.config import PlannerConfig
from bot.macro.planning.outlook import army_prices
from bot.macro.planning.replanner import Replanner
from bot.macro.planning.simulator import pass_time, start
from bot.strategy import playbook
from bot.strategy.goal import ProductionGoal
from lab.plans.setting import Setting

_STEP = 4  # loops
_SETTING = Setting(speed_mining=True)


def standard_goal() -> Callable[[Record], ProductionGoal]:
    """The standard strategy's stages, with no enemy to react to."""
    strategy = playbook.load(playbook.DEFAULT)

    def goal(state: Record) -> ProductionGoal:
        stages = [stage for stage in strategy.stages if stage.supply <= state["supply_used"]]
        wanted = {item: count for stage in stages for item, count in stage.wanted.items()}
        return ProductionGoal(strategy.mix, wanted, max_bases=max(each.bases for each in stages))

    return goal


def rehearse(
    config: PlannerConfig,
    seed: int,
    until: int,
    goal: Callable[[Record], ProductionGoal] | None = None,
) -> Record:
    """The state at a loop."""
    rules, state, goal = _SETTING.rules, _SETTING.root(), goal or standard_goal()
    replanner, observe_at = Replanner(rules, config, seed), 0
    for loop in range(0, until, _STEP):
        if loop >= observe_at:
            pass_time(rules, state, loop)
            replanner.update(state, goal(state))
            observe_at = loop + config.observe_every_loops
        replanner.improve(_STEP)
        for item in replanner.search.due_by(loop):
            if start(rules, state, item, loop + 1):
                replanner.started(item)
                observe_at = loop
    return state


def army_value(state: Record) -> float:
    return float(army_prices(_SETTING.rules) @ state["count"])
