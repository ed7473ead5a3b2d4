"""The search tree's memory, which is fixed when it is made, and what Python does with it."""

import copy
import math

import numpy as np

from bot.macro.planning import mcts
from bot.macro.planning.items import ITEMS
from bot.macro.planning.search import Search


class Tree:
    def __init__(
        self,
        capacity: int,
        exploration: float = mcts.EXPLORATION,
        rollout: int = mcts.INFORMED,
        policy_steps: int = 0,
    ) -> None:
        self.nodes = np.zeros(capacity, mcts.NODE)
        self.headers = np.zeros(1, mcts.TREE)
        self.header = self.headers[0]
        self.header["capacity"], self.header["exploration"] = capacity, exploration
        self.header["rollout"], self.header["policy_steps"] = rollout, policy_steps
        self.clear()

    def clear(self) -> None:
        self.nodes[0] = 0
        self.header["root"], self.header["used"] = 0, 1
        self.header["low"], self.header["high"] = math.inf, -math.inf

    def grow(self, search: Search, iterations: int) -> None:
        mcts.grow(search.searches, self.headers, self.nodes, iterations)

    def shift_scores(self, change: float) -> None:
        """The same plans now score this much more, since the root or the deadline has moved."""
        self.header["offset"] += change

    def advance(self, item: int) -> None:
        """Keep only what follows an item, unless the tree has run out of room."""
        root = int(self.header["root"])
        items = self.children(root)
        if item in items and self.header["used"] + ITEMS <= self.header["capacity"]:
            self.header["root"] = self.nodes["first_child"][root] + items.index(item)
        else:
            self.clear()

    def children(self, node: int) -> list[int]:
        """Their items."""
        return self._below(node)["action"].tolist()

    def favourite(self) -> int | None:
        """The root's item with the best mean score."""
        tried = [child for child in self._below(self.header["root"]) if child["visits"]]
        best = max(tried, key=lambda child: child["total"] / child["visits"], default=None)
        return None if best is None else int(best["action"])

    def mean_score(self) -> float:
        root = self.nodes[self.header["root"]]
        return float(root["total"] / root["visits"])

    def shared(self, workers: int) -> list["Tree"]:
        """One tree for all, in which each worker adds nodes to a stretch of its own."""
        views, stretch = [copy.copy(self) for _ in range(workers)], len(self.nodes) // workers
        for worker, view in enumerate(views):
            view.headers = self.headers.copy()
            view.header = view.headers[0]
            view.header["used"] = max(worker * stretch, 1)
            view.header["capacity"] = (worker + 1) * stretch
        return views

    def last_parent(self) -> int:
        """The node from which the last iteration took its last step."""
        return int(self.nodes["parent"][self.header["leaf"]])

    def path_to(self, node: int) -> list[int]:
        return self.nodes["action"][self._ancestry(node)[-2::-1]].tolist()

    def report(self, node: int, child: int, mean: float, visits: int) -> None:
        """Back up rollouts that were made elsewhere from one of a node's children."""
        path = self._ancestry(int(self.nodes["first_child"][node]) + child)
        self.nodes["visits"][path] += visits
        self.nodes["total"][path] += mean * visits

    def _below(self, node: int) -> np.ndarray:
        return self.nodes[self.nodes["first_child"][node] :][: self.nodes["children"][node]]

    def _ancestry(self, node: int) -> list[int]:
        """From the node up to the root."""
        path = [node]
        while path[-1] != self.header["root"]:
            path.append(int(self.nodes["parent"][path[-1]]))
        return path
