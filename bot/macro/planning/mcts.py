"""Monte-Carlo tree search: selection, expansion, rollout, back-propagation.

A node holds an item and statistics but no state, which is played again from the root. So nodes are
small, and the tree stays usable when the root's state is corrected by an observation.
"""

import math
from typing import Annotated

import numpy as np

from bot.kernels import Array, Record, helper, kernel, record
from bot.kernels.chance import uniform
from bot.macro.planning.items import ITEMS
from bot.macro.planning.playout import (
    dispatch,
    first_step,
    is_over,
    legal_items,
    play,
    restart,
    wander,
)
from bot.macro.planning.polish import vary_agenda
from bot.macro.planning.records import Searches
from bot.macro.planning.scoring import FAILED, copy_agenda, judge
from bot.macro.planning.search import Search

PLAIN, INFORMED = 0, 1  # rollouts
EXPLORATION = 1 / math.sqrt(2)
_VARIED_ROLLOUTS = 0.5

NODE = record(
    total=np.float64,  # of the scores below it, each less the tree's offset at the time
    visits=np.int32,
    parent=np.int32,
    first_child=np.int32,  # children are neighbours in the array
    children=np.int16,
    action=np.int64,
)
TREE = record(
    root=np.int64,
    used=np.int64,  # nodes
    capacity=np.int64,
    low=np.float64,  # scores are scaled to between 0 and 1 by the extremes seen
    high=np.float64,
    offset=np.float64,
    exploration=np.float64,
    rollout=np.int64,
)
Nodes = Annotated[np.ndarray, Array(NODE)]
Trees = Annotated[np.ndarray, Array(TREE)]


@kernel
def grow(searches: Searches, trees: Trees, nodes: Nodes, iterations: int) -> None:
    search, tree = searches[0], trees[0]
    for _ in range(iterations):
        leaf = _descend(search, tree, nodes)
        _back_up(tree, nodes, leaf, _roll_out(search, tree))


@helper
def _descend(search: Record, tree: Record, nodes: Nodes) -> int:
    """Select down to a new node, playing its items. A full tree only stops growing."""
    restart(search)
    index = tree.root
    while not is_over(search):
        node = nodes[index]
        if node.children == 0:
            _expand(search, tree, nodes, index)
        if node.children == 0:
            break
        index = _select(search, tree, nodes, node)
        item = nodes[index].action
        if first_step(search, item) != item:  # the root's state has changed since it was added
            break
        play(search, item)
        if nodes[index].visits == 0:
            break
    search.trial.head = search.trial.length
    return index


@helper
def _select(search: Record, tree: Record, nodes: Nodes, parent: Record) -> int:
    """An untried child at random, or else the best by UCB1."""
    choice, highest = -1, -math.inf
    doubt = 2.0 * math.log(max(parent.visits, 1))
    for index in range(parent.first_child, parent.first_child + parent.children):
        child = nodes[index]
        if child.visits == 0:
            bound = -FAILED * (1.0 + uniform(search.rng))
        else:
            mean = (child.total / child.visits - tree.low) / max(tree.high - tree.low, 1e-9)
            bound = mean + tree.exploration * math.sqrt(doubt / child.visits)
        if bound > highest:
            choice, highest = index, bound
    return choice


@helper
def _expand(search: Record, tree: Record, nodes: Nodes, index: int) -> None:
    if tree.used + ITEMS > tree.capacity:
        return
    found = legal_items(search)
    for place in range(found):
        child = nodes[tree.used + place]
        child.total, child.visits, child.children = 0.0, 0, 0
        child.parent, child.action = index, search.order[place]
    nodes[index].first_child, nodes[index].children = tree.used, found
    tree.used += found


@helper
def _roll_out(search: Record, tree: Record) -> float:
    if tree.rollout == PLAIN:
        wander(search)
    else:
        copy_agenda(search.objective, search.best_agenda, search.trial_agenda)
        if uniform(search.rng) < _VARIED_ROLLOUTS:
            vary_agenda(search, search.best)
        dispatch(search)
    judge(search)
    return search.trial.score


@helper
def _back_up(tree: Record, nodes: Nodes, index: int, score: float) -> None:
    if score > FAILED:
        score -= tree.offset
        tree.low, tree.high = min(tree.low, score), max(tree.high, score)
    elif tree.low < math.inf:
        score = tree.low
    while True:
        nodes[index].visits += 1
        nodes[index].total += score
        if index == tree.root:
            break
        index = nodes[index].parent


class Tree:
    """Its memory is fixed when it is made."""

    def __init__(
        self, capacity: int, exploration: float = EXPLORATION, rollout: int = INFORMED
    ) -> None:
        self.nodes = np.zeros(capacity, NODE)
        self.headers = np.zeros(1, TREE)
        self.header = self.headers[0]
        self.header["capacity"], self.header["exploration"] = capacity, exploration
        self.header["rollout"] = rollout
        self.clear()

    def clear(self) -> None:
        self.nodes[0] = 0
        self.header["root"], self.header["used"] = 0, 1
        self.header["low"], self.header["high"] = math.inf, -math.inf

    def grow(self, search: Search, iterations: int) -> None:
        grow(search.searches, self.headers, self.nodes, iterations)

    def shift_scores(self, change: float) -> None:
        """The same plans now score this much more, since the root or the deadline has moved."""
        self.header["offset"] += change

    def choices(self) -> np.ndarray:
        """The root's children."""
        root = self.nodes[self.header["root"]]
        return self.nodes[root["first_child"] :][: root["children"]]

    def advance(self, item: int) -> None:
        """Keep only what follows an item, unless the tree has run out of room."""
        actions = self.choices()["action"].tolist()
        if item in actions and self.header["used"] + ITEMS <= self.header["capacity"]:
            first = self.nodes[self.header["root"]]["first_child"]
            self.header["root"] = first + actions.index(item)
        else:
            self.clear()
