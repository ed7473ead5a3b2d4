"""Random problems to learn from: goals, deadlines and games, from the start or from mid-game."""

from dataclasses import replace

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.kernels import Record
from bot.macro.planning import objectives
from bot.macro.planning.budget import Budget
from bot.macro.planning.config import PlannerConfig
from bot.macro.planning.guidance import propose
from bot.macro.planning.items import INDEX, NONE
from bot.macro.planning.outlook import outlook
from bot.macro.planning.records import MOST, NEVER, STATE
from bot.macro.planning.rules import BUILD_MARINES, BUILD_MARINES_LOOPS, GAME
from bot.macro.planning.search import Problem, Search
from bot.macro.planning.simulator import start
from bot.macro.planning.solve import solve
from bot.rules import wishlist
from bot.rules.clock import loops
from bot.rules.tech import Item
from bot.strategy.goal import ProductionGoal
from lab.plans.setting import Setting
from lab.plans.yardsticks import GOALS

# The chance that a goal names it, and the most that it asks for.
_MENU = {
    "marine": (0.8, 50),
    "tank": (0.45, 6),
    "medivac": (0.35, 5),
    "scv": (0.35, 55),
    "cc": (0.25, 3),
    "marauder": (0.3, 12),
    "stim": (0.3, 1),
    "combat shield": (0.15, 1),
    "infantry weapons 1": (0.15, 1),
    "orbital": (0.2, 3),
    "reaper": (0.1, 3),
    "hellion": (0.15, 8),
    "widow mine": (0.08, 4),
    "viking": (0.08, 4),
    "banshee": (0.05, 3),
    "bunker": (0.08, 2),
}
_MID_GAME, _IN_A_GAME = 0.6, 0.2  # shares of the problems
_LATEST_START = 0.75  # of a plan
_HISTORY_ACTIONS = 20_000  # of search for the plan that leads to a mid-game state
_DEADLINES = (loops(360), loops(800))
_DEADLINE_KEPT_CLEAR = loops(10)  # on either side of the minigame's own


def random_problem(
    setting: Setting, rng: np.random.Generator, network: Record | None = None
) -> Problem:
    """With a network, mid-game states are those that its own mistakes lead to."""
    problem = _posed(setting, setting.root(), rng)
    if rng.random() >= _MID_GAME:
        return problem
    history = Search(problem, int(rng.integers(1 << 31)), network)
    if network is None:
        solve(history, Budget(actions=_HISTORY_ACTIONS))
        order = history.order()
    else:
        history.forget_best()
        propose(history.searches, rng.random())
        trial = history.memory["trial"]
        order = trial["items"][: trial["length"]].tolist()
    root = np.array([problem.root], STATE)[0]
    # Early states are favoured, since that is where a plan is won or lost.
    for item in order[: int(len(order) * _LATEST_START * rng.random() ** 2)]:
        start(setting.rules, root, item, NEVER)
    root["finish"] = root["loop"]
    if setting.rule_set == BUILD_MARINES:
        return replace(problem, root=root)
    return _posed(setting, root, rng)


def _posed(setting: Setting, root: Record, rng: np.random.Generator) -> Problem:
    rule_set, rules = setting.rule_set, setting.rules
    if rule_set == BUILD_MARINES:
        objective = objectives.most_value(rule_set, rules, root, {U.MARINE: MOST}, _deadline(rng))
    elif rule_set == GAME and rng.random() < _IN_A_GAME:
        objective = _game(setting, root, rng)
    else:
        objective = objectives.makespan(rule_set, rules, root, _goal(setting, root, rng))
    return Problem(rules, root, objective)


def _deadline(rng: np.random.Generator) -> int:
    while (
        abs((loop := int(rng.integers(*_DEADLINES))) - BUILD_MARINES_LOOPS) < _DEADLINE_KEPT_CLEAR
    ):
        pass
    return loop


def _goal(setting: Setting, root: Record, rng: np.random.Generator) -> dict[Item, int]:
    held_out = [wishlist.parse(each.goal) for each in GOALS]
    while True:
        goal = {
            item: int(rng.integers(1, most + 1))
            for name, (chance, most) in _MENU.items()
            if rng.random() < chance and (item := wishlist.item(name)) in setting.rule_set.actions
        }
        is_open = any(count > root["count"][INDEX[item]] for item, count in goal.items())
        if is_open and goal not in held_out:
            return goal


def _game(setting: Setting, root: Record, rng: np.random.Generator) -> Record:
    goal, config = _goal(setting, root, rng), PlannerConfig()
    army = {U.MARINE: 10} | {U(i.value): n for i, n in goal.items() if objectives.is_army(i)}
    wanted: dict[Item, int] = {item: 1 for item in goal if item not in (U.SCV, U.COMMANDCENTER)}
    mix = {unit: count / sum(army.values()) for unit, count in army.items()}
    wishes = ProductionGoal(mix, wanted, max_bases=int(rng.integers(2, 5)))
    objective = outlook(setting.rules, wishes, config)
    objectives.set_choices(objective, root, objective["choices"][objective["choices"] != NONE])
    objective["settled_until"] = root["loop"]
    objective["deadline"] = root["loop"] + loops(config.horizon_seconds)
    return objective
