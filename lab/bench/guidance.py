"""The planner's learned network against the unguided search."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import numpy as np

from bot.files import write_atomically
from bot.kernels import Record, warm_up
from bot.macro.planning import mcts, weights
from bot.macro.planning.budget import Budget
from bot.macro.planning.config import PlannerConfig
from bot.macro.planning.records import STEPS
from bot.macro.planning.rules import BUILD_MARINES, GAME, SIMPLE
from bot.macro.planning.search import Problem, Search
from bot.macro.planning.solve import solve
from bot.rules.clock import loops
from lab.bench import Figure
from lab.intervals import mean_interval
from lab.plans import chart, rehearsal, yardsticks
from lab.plans.setting import Setting
from lab.plans.training.problems import random_problem
from lab.plans.yardsticks import MODEL, POLICY_STEPS

PLOT = Path("build") / "guidance.svg"
_MILLISECONDS = (1, 2, 4, 8, 16, 32, 64, 128)
_COMPARED_AT = (4, 16, 64)
_UNSEEN = 2**40  # a seed that training cannot have used for a problem


def run(quick: bool) -> Iterator[Figure]:
    warm_up("bot.macro.planning")
    yield from _build_marines()
    curves = {}
    for rule_set in SIMPLE, GAME:
        problems = _unseen_problems(Setting(rule_set), 6 if quick else 50)
        network = weights.load(weights.shipped(rule_set), rule_set)
        (times, unguided), (guided_times, guided) = (
            _curve(problems, None),
            _curve(problems, network),
        )
        best = min(*unguided, *guided)
        for name, curve in ("unguided", unguided), ("guided", guided):
            curves[f"{rule_set.name}, {name}"] = [100 * (each / best - 1) for each in curve]
        for budget in _COMPARED_AT:
            place = _MILLISECONDS.index(budget)
            share = _time_to(unguided[place], guided_times, guided) / times[place]
            name = f"{rule_set.name} rules: guided time to the unguided makespan at {budget} ms"
            note = f"{guided[place] / unguided[place] - 1:+.1%} makespan at equal time"
            yield Figure(name, 100 * share, "%", MODEL, at_most=50, note=note)
    ticks = [str(each) for each in _MILLISECONDS]
    write_atomically(PLOT, chart.lines("Makespan over the best, %", "CPU ms", ticks, curves))
    yield from _in_a_game(range(1 if quick else 10))


def _build_marines() -> Iterator[Figure]:
    network = weights.load(weights.shipped(BUILD_MARINES), BUILD_MARINES)
    name = "BuildMarines at 10 iterations a decision"
    for steps in 0, POLICY_STEPS, 24, 64, STEPS:
        score = yardsticks.marines_stepwise(10, mcts.LEARNED, 0, network, steps)
        how = "the policy to the end" if steps == STEPS else f"the value after {steps} policy steps"
        target = 133 if steps == POLICY_STEPS else None
        yield Figure(f"{name}, {how}", score, "marines", MODEL, at_least=target)
    informed = mean(yardsticks.marines_stepwise(10, mcts.INFORMED, seed) for seed in range(5))
    yield Figure(f"{name}, no network, informed rollouts", informed, "marines", MODEL)


def _unseen_problems(setting: Setting, count: int) -> list[Problem]:
    rng, problems = np.random.default_rng(_UNSEEN), list[Problem]()
    while len(problems) < count:
        problem = random_problem(setting, rng)
        problems += [] if problem.objective["goes_on"] else [problem]
    return problems


def _curve(problems: list[Problem], network: Record | None) -> tuple[list[float], list[float]]:
    """For each budget, the CPU time really taken and the geometric mean of the makespans."""
    times, makespans = [], []
    for milliseconds in _MILLISECONDS:
        began, logs = time.process_time(), []
        for seed, problem in enumerate(problems):
            search = Search(problem, seed, network)
            solve(search, Budget(milliseconds / 1000, clock=time.process_time))
            logs.append(np.log(-search.best["merit"] - problem.root["loop"]))
        times.append(time.process_time() - began)
        makespans.append(float(np.exp(np.mean(logs))))
    return times, makespans


def _time_to(target: float, times: list[float], makespans: list[float]) -> float:
    """Interpolated; the longest time measured if the target was never reached."""
    rising = np.minimum.accumulate(makespans)[::-1]
    return float(np.exp(np.interp(target, rising, np.log(times)[::-1])))


def _in_a_game(seeds: range) -> Iterator[Figure]:
    for guided in False, True:
        config = PlannerConfig(guided=guided)
        values = [
            rehearsal.army_value(rehearsal.rehearse(config, seed, loops(480))) for seed in seeds
        ]
        name = f"army value at 8:00 at the in-game budget, {'guided' if guided else 'unguided'}"
        interval = mean_interval(values) if len(values) > 1 else None
        yield Figure(
            name, mean(values), "", MODEL, interval=interval, note=f"plot in {PLOT}" * guided
        )
