"""One search's memory, and the plans that come out of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.kernels import Record
from bot.kernels.chance import bits, generator
from bot.macro.planning import polish
from bot.macro.planning.items import ACTIONS, Action
from bot.macro.planning.records import MOST, NEVER, SEARCH

_COUNTS = np.arange(MOST)


class Step(NamedTuple):
    item: Action
    start_loop: int


@dataclass(frozen=True)
class Problem:
    rules: Record
    root: Record
    objective: Record


class Search:
    def __init__(self, problem: Problem, seed: int, network: Record | None = None) -> None:
        self.searches = np.zeros(1, SEARCH)
        self.memory = self.searches[0]
        self.root, self.objective = self.memory["root"], self.memory["objective"]
        self.best = self.memory["best"]
        self.agenda = self.memory["best_agenda"]["due"]
        self.memory["rules"], self.memory["root"] = problem.rules, problem.root
        self.memory["objective"], self.memory["rng"] = problem.objective, generator(seed)
        self.guided = self.memory["guided"] = network is not None
        if network is not None:
            self.memory["network"] = network
        self.agenda[:] = NEVER
        self.want(np.asarray(problem.root["loop"]))
        self.begin_with([])

    @property
    def simulated(self) -> int:
        return int(self.memory["simulated"])

    @property
    def rollouts(self) -> int:
        return int(self.memory["rollouts"])

    def standing(self) -> tuple[float, float]:
        return float(self.best["merit"]), float(self.best["score"])

    def colleague(self) -> "Search":
        """A search of the same problem, seeded by this one."""
        problem = Problem(self.memory["rules"], self.root, self.objective)
        network = self.memory["network"] if self.guided else None
        return Search(problem, int(bits(self.memory["rng"])), network)

    def adopt(self, other: "Search") -> None:
        self.memory["best"], self.agenda[:] = other.best, other.agenda

    def give(self, items: Sequence[int]) -> None:
        """Have the tree search go on from these items."""
        self.memory["given"][: len(items)], self.memory["given_length"] = items, len(items)

    def order(self) -> list[int]:
        """The best plan's items."""
        return self.best["items"][: self.best["length"]].tolist()

    def due_by(self, loop: int) -> list[int]:
        """The best plan's items that start no later."""
        due = self.best["starts"][: self.best["length"]].searchsorted(loop, "right")
        return self.best["items"][:due].tolist()

    def plan(self, most: int | None = None) -> list[Step]:
        steps = zip(self.order()[:most], self.best["starts"][:most].tolist(), strict=False)
        return [Step(ACTIONS[item], loop) for item, loop in steps]

    def want(self, loops: np.ndarray) -> None:
        """Put needed items that are not yet on the agenda there, due at `loops`."""
        unplanned = (self.objective["need"][:, None] > _COUNTS) & (self.agenda == NEVER)
        np.copyto(self.agenda, loops, where=unplanned)

    def begin_with(self, head: Sequence[int]) -> None:
        """Forget all scores, and go on from `head` followed by the best agenda."""
        self.forget_best()
        self.memory["trial_agenda"]["due"] = self.agenda
        self.consider(head)
        self.return_to_best()

    def forget_best(self) -> None:
        self.best["merit"] = self.best["score"] = -math.inf

    def consider(self, head: Sequence[int]) -> None:
        self.memory["order"][: len(head)] = head
        polish.evaluate(self.searches, len(head))

    def return_to_best(self) -> None:
        self.memory["current"] = self.best
        self.memory["current_agenda"]["due"] = self.agenda

    def wander_from(self, agenda: np.ndarray) -> None:
        """Restart annealing from another agenda. The best plan is kept."""
        self.memory["trial_agenda"]["due"] = self.memory["current_agenda"]["due"] = agenda
        self.consider([])
        self.memory["current"] = self.memory["trial"]

    def drop_agenda(self) -> None:
        """From here on the order says everything, and the agenda only adds what it leaves out."""
        self.agenda[:] = NEVER
        self.want(np.asarray(self.root["loop"]))
        self.memory["trial_agenda"]["due"] = self.agenda
        self.return_to_best()
