"""Monte-Carlo tree search: selection, expansion, rollout, back-propagation.

A node holds an item and statistics but no state, which is played again from the root. So nodes are
small, and the tree stays usable when the root's state is corrected by an observation.
"""

import math
from typing import Annotated

import numpy as np

from bot.kernels import Array, Record, helper, kernel, record
from bot.kernels.chance import uniform
from bot.macro.planning.guidance import policy_step
from bot.macro.planning.items import ITEMS
from bot.macro.planning.network import estimated_merit, infer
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

PLAIN, INFORMED, LEARNED = 0, 1, 2  # rollouts; the last ends in the network's value
EXPLORATION = 1 / math.sqrt(2)
_VARIED_ROLLOUTS = 0.5
_PRIOR_WEIGHT, _LARGEST_LOGIT = 4.0, 60.0
_HOPELESS = 0.05  # an estimate this much worse than the best plan gets no rollout

NODE = record(
    total=np.float64,  # of the scores below it, each less the tree's offset at the time
    action=np.int64,
    prior=np.float32,
    visits=np.int32,
    parent=np.int32,
    first_child=np.int32,  # children are neighbours in the array
    children=np.int32,
)
TREE = record(
    root=np.int64,
    leaf=np.int64,  # of the last iteration
    used=np.int64,  # this worker may add nodes from here up to `capacity`
    capacity=np.int64,
    low=np.float64,  # scores are scaled to between 0 and 1 by the extremes seen
    high=np.float64,
    offset=np.float64,
    exploration=np.float64,
    rollout=np.int64,
    policy_steps=np.int64,  # that the network plays before its value is taken
)
Nodes = Annotated[np.ndarray, Array(NODE)]
Trees = Annotated[np.ndarray, Array(TREE)]


@kernel
def grow(searches: Searches, trees: Trees, nodes: Nodes, iterations: int) -> None:
    """Workers may share `nodes` without locks: a lost update only blurs a statistic."""
    search, tree = searches[0], trees[0]
    for _ in range(iterations):
        loss = tree.low if tree.low < math.inf else 0.0
        tree.leaf = _descend(search, tree, nodes, loss)
        score = _roll_out(search, tree)
        if score > FAILED:
            score -= tree.offset
            tree.low, tree.high = min(tree.low, score), max(tree.high, score)
            _back_up(tree, nodes, tree.leaf, score - loss)


@helper
def _descend(search: Record, tree: Record, nodes: Nodes, loss: float) -> int:
    """Select down to a new node, playing its items. A full tree only stops growing.

    Each node passed takes a virtual loss until the result is in, which sends other workers
    elsewhere.
    """
    restart(search)
    for step in range(search.given_length):
        play(search, search.given[step])
    index, is_new = tree.root, False
    while True:
        node = nodes[index]
        node.visits += 1
        node.total += loss
        if is_new or is_over(search):
            break
        if node.children == 0:
            _expand(search, tree, nodes, index)
        if node.children == 0:
            break
        index = _select(search, tree, nodes, node)
        item = nodes[index].action
        is_legal = first_step(search, item) == item  # the root's state may have changed since
        if is_legal:
            play(search, item)
        is_new = nodes[index].visits == 0 or not is_legal
    search.trial.head = search.trial.length
    return index


@helper
def _select(search: Record, tree: Record, nodes: Nodes, parent: Record) -> int:
    """By UCB1, untried children first; with a network, by PUCT."""
    choice, highest = parent.first_child, -math.inf
    doubt = 2.0 * math.log(max(parent.visits, 1))
    for index in range(parent.first_child, parent.first_child + parent.children):
        child = nodes[index]
        mean = 0.0
        if child.visits and tree.high > tree.low:
            mean = (child.total / child.visits - tree.low) / (tree.high - tree.low)
        if search.guided:
            trust = _PRIOR_WEIGHT * child.prior * math.sqrt(parent.visits) / (1 + child.visits)
            bound = (mean if child.visits else 0.5) + tree.exploration * trust
        elif child.visits:
            bound = mean + tree.exploration * math.sqrt(doubt / child.visits)
        else:
            bound = -FAILED * (1.0 + uniform(search.rng))
        if bound > highest:
            choice, highest = index, bound
    return choice


@helper
def _expand(search: Record, tree: Record, nodes: Nodes, index: int) -> None:
    if tree.used + ITEMS > tree.capacity:
        return
    found, odds = legal_items(search), 0.0
    if search.guided:
        infer(search)
    for place in range(found):
        child = nodes[tree.used + place]
        child.total, child.visits, child.children = 0.0, 0, 0
        child.parent, child.action = index, search.order[place]
        child.prior = math.exp(min(search.outputs[child.action], _LARGEST_LOGIT))
        odds += child.prior
    for place in range(found):
        nodes[tree.used + place].prior /= max(odds, 1e-30)
    nodes[index].first_child = tree.used
    nodes[index].children = found
    tree.used += found


@helper
def _roll_out(search: Record, tree: Record) -> float:
    """The network has no value for a game that goes on, so there it only guides selection."""
    is_valued = search.guided and not search.objective.goes_on
    for _ in range(tree.policy_steps if is_valued else 0):
        if is_over(search) or not policy_step(search, 0.0):
            break
    if is_valued and not is_over(search):
        infer(search)
        estimate, best = estimated_merit(search), search.best.merit
        if tree.rollout == LEARNED or estimate < best - _HOPELESS * abs(best):
            search.rollouts += 1
            return estimate
    if tree.rollout == PLAIN:
        wander(search)
    else:
        copy_agenda(search.objective, search.best_agenda, search.trial_agenda)
        if uniform(search.rng) < _VARIED_ROLLOUTS:
            vary_agenda(search, search.best)
        dispatch(search)
    judge(search)
    return search.trial.merit if is_valued else search.trial.score


@helper
def _back_up(tree: Record, nodes: Nodes, index: int, gain: float) -> None:
    while True:
        nodes[index].total += gain
        if index == tree.root:
            break
        index = nodes[index].parent
