"""The full search outside a game: the tree and the agenda first, then the order item by item."""

from collections.abc import Callable

import numpy as np

from bot.macro.planning import guidance, mcts, polish
from bot.macro.planning.budget import Budget
from bot.macro.planning.items import DEPOT, SCV
from bot.macro.planning.records import NEVER
from bot.macro.planning.search import Search
from bot.macro.planning.tree import Tree

TREE_NODES = 200_000
COARSE_SHARE = 0.35  # of the budget
_EXPLORATION = 0.2
_ACTIONS_A_TURN = 8000  # between looks at the clock
_TREE_SHARE = 0.15
_CYCLE = 2000  # rollouts from one start of the agenda to the next
# Starting temperatures, as shares of the plan's merit.
_COARSE_HEAT, _FINE_HEAT, _GUIDED_HEAT = 0.03, 0.004, 0.004
_COOLING = 0.05
_LONGEST_GAME = 80_640
_PROPOSALS, _PROPOSAL_NOISE = 8, 0.4


def solve(search: Search, budget: Budget) -> None:
    """Improve `search.best` until the budget is spent."""
    spent = budget.meter(search)
    explore(search, spent, new_tree())
    refine(search, spent)
    tidy(search)


def solve_plainly(search: Search, budget: Budget) -> None:
    """MCTS as published: UCB1 and uniformly random rollouts, with nothing added."""
    spent, tree = budget.meter(search), Tree(TREE_NODES, rollout=mcts.PLAIN)
    search.forget_best()
    tree.grow(search, 1)
    while spent() < 1:
        tree.grow(search, _turn(search))


def decide_stepwise(search: Search, tree: Tree, iterations: int) -> list[int]:
    """Play to the end, settling on one item after each few iterations, as an agent would."""
    decided: list[int] = []
    while True:
        search.give(decided)
        tree.grow(search, iterations)
        item = tree.favourite()
        if item is None:
            search.give([])
            return decided
        decided.append(item)
        tree.advance(item)


def new_tree(nodes: int = TREE_NODES) -> Tree:
    return Tree(nodes, _EXPLORATION)


class Explorer:
    """Anneals the agenda in cycles, each from a new start."""

    def __init__(self, search: Search) -> None:
        self._search, self._blank, self._cycle_began = search, search.agenda.copy(), 0
        self._heat, self._cycles = _COARSE_HEAT, 0
        self._begin_cycle()

    def anneal(self) -> None:
        search = self._search
        if search.rollouts - self._cycle_began >= _CYCLE:
            self._begin_cycle()
        share = (search.rollouts - self._cycle_began) / _CYCLE
        polish.retime(search.searches, _turn(search), _temperature(search, self._heat, share))

    def _begin_cycle(self) -> None:
        """With a network, every other cycle starts from the best of a few of its plans."""
        search, agenda, self._heat = self._search, self._blank, _COARSE_HEAT
        if search.guided and self._cycles % 2 == 0:
            noises = [0.0] * (self._cycles == 0) + [_PROPOSAL_NOISE] * _PROPOSALS
            _, order, starts = max(_proposal(search, noise, agenda) for noise in noises)
            agenda, self._heat = _agenda_of(search, order, starts, agenda), _GUIDED_HEAT
        search.wander_from(agenda)
        self._cycle_began, self._cycles = search.rollouts, self._cycles + 1


def explore(search: Search, spent: Callable[[], float], tree: Tree) -> None:
    explorer = Explorer(search)
    while spent() < COARSE_SHARE:
        explorer.anneal()
        tree.grow(search, 1 + int(_turn(search) * _TREE_SHARE))


def refine(search: Search, spent: Callable[[], float]) -> None:
    search.drop_agenda()
    while (share := (spent() - COARSE_SHARE) / (1 - COARSE_SHARE)) < 1:
        sweep = polish.TRIES_PER_PLACE * max(int(search.memory["current"]["length"]), 1)
        polish.reorder(search.searches, sweep, _temperature(search, _FINE_HEAT, max(share, 0)))


def _proposal(
    search: Search, noise: float, blank: np.ndarray
) -> tuple[float, list[int], list[int]]:
    """One plan by the policy, completed and judged: its score, items and starts."""
    trial = search.memory["trial"]
    guidance.propose(search.searches, noise)
    search.memory["trial_agenda"]["due"] = blank
    search.consider(trial["items"][: trial["length"]].tolist())
    length = trial["length"]
    return trial["score"], trial["items"][:length].tolist(), trial["starts"][:length].tolist()


def _agenda_of(
    search: Search, order: list[int], starts: list[int], blank: np.ndarray
) -> np.ndarray:
    """Investments fall due when the plan starts them; units and depots are left to the rollout."""
    agenda, count = blank.copy(), search.root["count"].tolist()
    for item, loop in zip(order, starts, strict=True):
        if item != DEPOT and not search.objective["worth"][item]:
            agenda[item, count[item]] = 0 if item == SCV else loop
        count[item] += 1
    return agenda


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
