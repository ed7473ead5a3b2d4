"""The one search on several threads, by root, leaf or tree. Kernels release the GIL."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial

from bot.macro.planning import solve
from bot.macro.planning.budget import Budget
from bot.macro.planning.search import Search

ROOT, LEAF, TREE = "root", "leaf", "tree"
METHODS = (ROOT, LEAF, TREE)
_LEAF_ROLLOUTS = 16  # for each child, to be worth waking a thread


def solve_in_parallel(search: Search, budget: Budget, workers: int, method: str) -> None:
    """Each worker gets the whole budget, and the best plan of all ends up in `search`."""
    team = [search, *(search.colleague() for _ in range(workers - 1))]
    meters = [budget.meter(member) for member in team]
    with ThreadPoolExecutor(workers) as pool:
        try:
            if method == LEAF:
                _explore_by_leaves(pool, team, meters[0])
            else:
                trees = [solve.new_tree() for _ in team]
                trees = trees[0].shared(workers) if method == TREE else trees
                list(pool.map(solve.explore, team, meters, trees))
            if method != ROOT:
                _merge(team)
            list(pool.map(solve.refine, team, meters))
        except BaseException:
            budget.stop()  # after Ctrl-C the threads must not run out their time
            raise
    _merge(team)
    search.memory["simulated"] = sum(member.simulated for member in team)
    search.memory["rollouts"] = sum(member.rollouts for member in team)
    solve.tidy(search)


def _merge(team: list[Search]) -> None:
    leader = max(team, key=Search.standing)
    for member in team:
        member.adopt(leader)


def _explore_by_leaves(pool: Executor, team: list[Search], spent: Callable[[], float]) -> None:
    """The first worker selects and expands; then all roll out that node's children."""
    tree, explorers = solve.new_tree(), [solve.Explorer(member) for member in team]
    probes = [solve.new_tree(nodes=1) for _ in team]

    def work(worker: int, path: list[int], children: list[int]) -> list[float]:
        explorers[worker].anneal()
        means = []
        for item in children[worker :: len(team)]:
            probes[worker].clear()
            team[worker].give([*path, item])
            probes[worker].grow(team[worker], _LEAF_ROLLOUTS)
            means.append(probes[worker].mean_score())
        team[worker].give([])
        return means

    while spent() < solve.COARSE_SHARE:
        tree.grow(team[0], 1)
        node = tree.last_parent()
        task = partial(work, path=tree.path_to(node), children=tree.children(node))
        for worker, means in enumerate(pool.map(task, range(len(team)))):
            for turn, mean in enumerate(means):
                tree.report(node, worker + turn * len(team), mean, _LEAF_ROLLOUTS)
