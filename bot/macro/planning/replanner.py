"""Keeps one search going through a game, while the state and the goal change under it."""

import math
from dataclasses import replace

import numpy as np

from bot.kernels import MODE, Record
from bot.macro.planning import items as ids
from bot.macro.planning import objectives, polish, weights
from bot.macro.planning.blocks import Blocks
from bot.macro.planning.config import PlannerConfig
from bot.macro.planning.items import INDEX
from bot.macro.planning.outlook import ARMY, army_prices, outlook
from bot.macro.planning.records import NEVER, OBJECTIVE, PROMISES, STATE
from bot.macro.planning.rules import GAME, LOOPS_PER_MINUTE
from bot.macro.planning.search import Problem, Search
from bot.macro.planning.tree import Tree
from bot.rules.clock import loops
from bot.rules.tech import SUPPLY_LIMIT
from bot.strategy.goal import ProductionGoal

_SETTLED = 48  # loops
_TIME_TO_CONSIDER = 96  # loops from a wanted item's arrival to its first due date
_PROMISED, _HALL_PROMISED = 160, 400  # loops ahead of its start that a builder may be on its way
_NO_LOSSES_FOR, _LOSSES_REMEMBERED = loops(20), loops(90)
_LOSSES_OF_A_WAR, _NEARLY_FULL = 8, 185  # supply
_LONGEST_STEP = 8  # loops; a longer one earns no more search
_OVERHEAD = 20  # what a playout costs beyond its items, in simulated actions
_PLAIN_HORIZON, _PLAIN_BUDGET = 0.5, 0.005  # of the usual ones, where kernels are not compiled


class Replanner:
    def __init__(self, rules: Record, config: PlannerConfig, seed: int) -> None:
        self._rules, self._config = rules, config
        network = weights.load(weights.shipped(GAME), GAME) if config.guided else None
        blank = Problem(rules, np.zeros(1, STATE)[0], np.zeros(1, OBJECTIVE)[0])
        self.search = Search(blank, seed, network)
        self._tree = Tree(config.tree_nodes, config.exploration)
        self._goal: ProductionGoal | None = None
        self._ranked = np.zeros(0, int)
        self._blocks, self._limits = Blocks(), np.zeros(ids.ITEMS, int)
        self._started: list[int] = []
        self._budget = self._tree_credit = self._losses = 0.0
        self._horizon = loops(config.horizon_seconds * (_PLAIN_HORIZON if MODE == "plain" else 1))
        self._army_prices = army_prices(rules)
        self._built = rules["recipes"]["needs_builder"].tolist()

    def started(self, item: int) -> None:
        self._started.append(item)
        self._blocks.started(item)
        self._tree.advance(item)

    def update(self, root: Record, goal: ProductionGoal) -> None:
        """Carry the agenda, the tree and the head of the plan over to a newly observed state."""
        search, objective, loop = self.search, self.search.objective, int(root["loop"])
        blocked = self._blocks.update(loop, search.due_by(loop))
        at_war = self._expects_losses(root)
        head, promises = self._remainder(loop)
        search.memory["root"] = root
        search.root["losses_from"] = loop + _NO_LOSSES_FOR if at_war else NEVER
        search.root["loops_per_loss"] = LOOPS_PER_MINUTE / self._config.losses_per_minute
        self._adopt(goal, loop)
        objective["limit"] = self._limits
        for item in blocked + [ids.DEPOT] * bool(root["stocks"][ids.SUPPLY] >= SUPPLY_LIMIT):
            objective["limit"][item] = 0
        objectives.set_choices(objective, root, self._ranked)
        objective["deadline"], objective["settled_until"] = loop + self._horizon, loop + _SETTLED
        objective["threat_loop"] = goal.threat_loop
        objective["threat_gap"] = goal.threat_value - self._army_prices @ root["count"]
        objective["promises"] = len(promises)
        for index, promise in enumerate(promises.items()):
            objective["promised_item"][index], objective["promised_loop"][index] = promise
        before = float(search.best["score"])
        search.begin_with(head)
        self._tree.shift_scores(search.best["score"] - before)

    def improve(self, loops_passed: int) -> None:
        """Spend the budget that this much game time has earned."""
        rate = self._config.actions_per_loop * (_PLAIN_BUDGET if MODE == "plain" else 1)
        rate *= self._config.opening_effort if self.search.root["loop"] < LOOPS_PER_MINUTE else 1
        self._budget += rate * min(loops_passed, _LONGEST_STEP)
        cost = int(self.search.best["length"]) + _OVERHEAD
        iterations = int(self._budget // cost)
        self._budget -= iterations * cost
        self._tree_credit += iterations * self._config.tree_share
        in_tree, search = int(self._tree_credit), self.search
        self._tree_credit -= in_tree
        polish.retime(search.searches, iterations - in_tree, 0.0)
        if in_tree:
            self._tree.grow(search, in_tree)
            if search.best["score"] > search.memory["current"]["score"]:
                search.return_to_best()

    def _expects_losses(self, root: Record) -> bool:
        """After recent losses, and with an army so full that it is bound to be used."""
        last = self.search.root
        trained = self._rules["recipes"]["supply"][self._started].sum()
        self._losses *= math.exp((last["loop"] - root["loop"]) / _LOSSES_REMEMBERED)
        self._losses += last["supply_used"] + trained - root["supply_used"] if last["loop"] else 0
        return self._losses >= _LOSSES_OF_A_WAR or root["supply_used"] >= _NEARLY_FULL

    def _remainder(self, loop: int) -> tuple[list[int], dict[int, int]]:
        """What is left of the plan's head, and the structures that builders may be walking to."""
        best = self.search.best
        length, head = int(best["length"]), int(best["head"])
        soon = max(head, int(best["starts"][:length].searchsorted(loop + _HALL_PROMISED)))
        steps = zip(best["items"][:soon].tolist(), best["starts"][:soon].tolist(), strict=True)
        order, promises = [], dict[int, int]()
        for place, (item, start) in enumerate(steps):
            if item in self._started:
                self._started.remove(item)
                continue
            if place < head:
                order.append(item)
            ahead = _HALL_PROMISED if item == ids.HALL else _PROMISED
            if self._built[item] and start < loop + ahead and len(promises) < PROMISES:
                promises.setdefault(item, max(start, loop))
        self._started.clear()
        return order, promises

    def _adopt(self, goal: ProductionGoal, loop: int) -> None:
        goal = replace(goal, threat_loop=0, threat_value=0.0)
        if goal == self._goal:
            return
        self._goal, search = goal, self.search
        search.memory["objective"] = outlook(self._rules, goal, self._config)
        self._limits, choices = search.objective["limit"].copy(), search.objective["choices"]
        self._ranked = choices.compress(choices != ids.NONE)
        for unit in np.flatnonzero(ARMY):
            search.agenda[unit, search.objective["need"][unit] :] = NEVER
        due = np.full((ids.ITEMS, 1), loop + _TIME_TO_CONSIDER, np.int32)
        due[ids.SCV] = loop
        for item in goal.urgent & INDEX.keys():
            search.agenda[INDEX[item], : search.objective["need"][INDEX[item]]] = loop
        search.want(due)
        self._tree.clear()
