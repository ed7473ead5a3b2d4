"""Root, leaf and tree parallel search on two workers. It needs two idle cores."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from bot.files import write_atomically
from bot.kernels import warm_up
from bot.macro.planning.budget import Budget
from bot.macro.planning.parallel import METHODS, ROOT, solve_in_parallel
from bot.macro.planning.rules import GAME
from bot.macro.planning.search import Search
from bot.rules import wishlist
from bot.rules.clock import LOOPS_PER_SECOND
from lab.bench import Figure
from lab.plans import chart, goals
from lab.plans.setting import Setting
from lab.plans.yardsticks import GOALS, MODEL

PLOT = Path("build") / "parallel.svg"
_GOALS = (GOALS[-1].goal, "2 orbitals, 40 marines, 3 tanks, 2 medivacs, stimpack")
_SECONDS = (0.03, 0.1, 0.3)
_ALONE = "one worker"


def run(quick: bool) -> Iterator[Figure]:
    warm_up("bot.macro.planning")
    seeds, rates, curves = range(1 if quick else 8), {}, {}
    for name, workers, method in [(_ALONE, 1, ROOT), *((each, 2, each) for each in METHODS)]:
        results = [_measure(workers, method, seconds, seeds) for seconds in _SECONDS]
        rates[name], curves[name] = results[-1][0], [makespan for _, makespan in results]
        yield Figure(f"{name}: rollouts", rates[name], "a second", MODEL)
        for seconds, makespan in zip(_SECONDS, curves[name], strict=True):
            yield Figure(f"{name}: mean makespan after {seconds:g} s", makespan, "s", MODEL)
    best = min(min(curve) for curve in curves.values())
    excess = {name: [100 * (each / best - 1) for each in curve] for name, curve in curves.items()}
    ticks = [f"{1000 * seconds:.0f}" for seconds in _SECONDS]
    write_atomically(PLOT, chart.lines("Makespan over the best, %", "Wall ms", ticks, excess))
    fastest = max(METHODS, key=rates.__getitem__)
    name, gain = f"rollouts of two workers ({fastest}) over one", rates[fastest] / rates[_ALONE]
    yield Figure(name, gain, "times", MODEL, at_least=1.8, note=f"plot in {PLOT}")


def _measure(workers: int, method: str, seconds: float, seeds: range) -> tuple[float, float]:
    """Rollouts a second of wall time, and the mean makespan."""
    rollouts, took, makespans = 0, 0.0, []
    for goal in _GOALS:
        problem = goals.soonest(wishlist.parse(goal), Setting(GAME))
        for seed in seeds:
            search, began = Search(problem, seed), time.perf_counter()
            solve_in_parallel(search, Budget(seconds), workers, method)
            took += time.perf_counter() - began
            rollouts += search.rollouts
            makespans.append(-search.best["merit"] / LOOPS_PER_SECOND)
    return rollouts / took, mean(makespans)
