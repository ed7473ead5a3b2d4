"""The full search outside a game: the tree and the agenda first, then the order item by item."""

from bot.macro.planning import mcts, polish
from bot.macro.planning.budget import Budget
from bot.macro.planning.records import NEVER
from bot.macro.planning.search import Search

TREE_NODES = 200_000
EXPLORATION = 0.2
_ACTIONS_A_TURN = 8000  # between looks at the clock
_TREE_SHARE = 0.15
_COARSE_SHARE = 0.35  # of the budget
# Starting temperatures, as shares of the plan's merit.
_COARSE_HEAT, _FINE_HEAT = 0.03, 0.004
_COOLING = 0.05
_LONGEST_GAME = 80_640
_CYCLE = 2000  # rollouts from one start of the agenda to the next


def solve(search: Search, budget: Budget, tree: mcts.Tree | None = None) -> None:
    """Improve `search.best` until the budget is spent."""
    spent = budget.meter(search)
    tree = tree or mcts.Tree(TREE_NODES, EXPLORATION)
    blank, cycle_began = search.agenda.copy(), 0
    while spent() < _COARSE_SHARE:
        share = (search.rollouts - cycle_began) / _CYCLE
        if share >= 1:
            share, cycle_began = 0.0, search.rollouts
            search.wander_from(blank)
        turn = _turn(search)
        polish.retime(search.searches, turn, _temperature(search, _COARSE_HEAT, share))
        tree.grow(search, 1 + int(turn * _TREE_SHARE))
    search.drop_agenda()
    while (share := (spent() - _COARSE_SHARE) / (1 - _COARSE_SHARE)) < 1:
        sweep = polish.TRIES_PER_PLACE * max(int(search.memory["current"]["length"]), 1)
        polish.reorder(search.searches, sweep, _temperature(search, _FINE_HEAT, share))
    tidy(search)


def solve_plainly(search: Search, budget: Budget) -> None:
    """MCTS as published: UCB1 and uniformly random rollouts, with nothing added."""
    spent, tree = budget.meter(search), mcts.Tree(TREE_NODES, rollout=mcts.PLAIN)
    search.forget_best()
    tree.grow(search, 1)
    while spent() < 1:
        tree.grow(search, _turn(search))


def tidy(search: Search) -> None:
    """Drop every item that the plan is just as good without."""
    search.drop_agenda()
    need, count = search.objective["need"], search.root["count"]
    for place in reversed(range(len(search.order()))):
        order, merit = search.order(), search.best["merit"]
        if place >= len(order) or search.objective["share"][order[place]]:
            continue
        if count[order[place]] + order.count(order[place]) > need[order[place]]:
            search.consider(order[:place] + order[place + 1 :])
            trial = search.memory["trial"]
            if trial["merit"] >= merit and trial["length"] < len(order):
                search.memory["best"] = trial


def _turn(search: Search) -> int:
    return 1 + _ACTIONS_A_TURN // (1 + int(search.best["length"]))


def _temperature(search: Search, heat: float, share: float) -> float:
    scale = abs(search.best["merit"])
    if search.objective["deadline"] == NEVER:
        scale = min(scale, _LONGEST_GAME) - search.root["loop"]
    return heat * scale * _COOLING**share
