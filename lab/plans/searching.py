"""Runs a search on a problem and reports what came of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from bot.errors import InputError
from bot.kernels import KERNELS, MODE, Record, warm_up
from bot.macro.planning.budget import Budget
from bot.macro.planning.parallel import TREE, solve_in_parallel
from bot.macro.planning.records import NEVER
from bot.macro.planning.scoring import FAILED
from bot.macro.planning.search import Problem, Search
from bot.macro.planning.solve import solve, solve_plainly
from lab.plans.build_order import BuildOrder, timed
from lab.plans.setting import Setting

_PACKAGE = "bot.macro.planning"

Method = Callable[[Search, Budget], bool | None]
"""Improves a search until the budget is spent. True means that the plan is proved optimal."""


@dataclass(frozen=True)
class Options:
    SEARCHES: ClassVar = ("mcts", "dfbb", "plain")

    search: str = "mcts"
    seed: int = 0
    workers: int = 1
    parallel: str = TREE
    network: Record | None = None


@dataclass(frozen=True)
class Found:
    order: BuildOrder
    actions_simulated: int = 0
    search_seconds: float = 0.0
    proved_optimal: bool = False


def find(
    problem: Problem,
    setting: Setting,
    budget: Budget,
    options: Options | None = None,
    announce: Callable[[str], None] | None = None,
) -> Found:
    options = options or Options()
    method = _method(options, problem)
    _load_kernels(announce)
    began = budget.clock()
    search = Search(problem, options.seed, options.network)
    deadline = problem.objective["deadline"]
    is_trivial = deadline == NEVER and search.best["merit"] == 0
    proved = is_trivial or method(search, budget)
    seconds = budget.clock() - began
    if search.best["merit"] <= FAILED:
        raise InputError("found no plan before the minerals or gas ran out; raise --budget-ms")
    loops = problem.rules["recipes"]["loops"]
    steps = zip(search.order(), search.plan(), strict=True)
    in_time = [step.item for item, step in steps if step.start_loop + loops[item] <= deadline]
    return Found(timed(in_time, setting), search.simulated, seconds, bool(proved))


def _method(options: Options, problem: Problem) -> Method:
    if options.workers > 1:
        if options.search != "mcts":
            raise InputError(f"--search {options.search} runs on one worker")
        return partial(solve_in_parallel, workers=options.workers, method=options.parallel)
    if options.search == "dfbb":
        if problem.objective["deadline"] != NEVER:
            raise InputError("--search dfbb finds makespans; for a deadline use --search mcts")
        # Imported late, so that nothing else has to compile it.
        from bot.macro.planning.branch_and_bound import branch_and_bound

        return branch_and_bound
    return solve_plainly if options.search == "plain" else solve


def _load_kernels(announce: Callable[[str], None] | None) -> None:
    if MODE == "jit":
        from bot.kernels.jit import is_cached

        ours = (entry for entry in KERNELS if entry.name.startswith(_PACKAGE))
        if announce and not all(is_cached(entry.function) for entry in ours):
            announce("Compiling the planner (first start only, about 15 seconds)")
    warm_up(_PACKAGE)
