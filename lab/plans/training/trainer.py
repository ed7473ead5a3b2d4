"""Search, fit to the search's choices and results, and search again."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot.kernels import Record, warm_up
from bot.macro.planning import weights
from bot.macro.planning.network import VALUE_SCALE
from lab.plans.setting import Setting
from lab.plans.training import fitting
from lab.plans.training.problems import random_problem
from lab.plans.training.selfplay import Examples, episode, joined

_REMEMBERED = 6  # generations of examples
_EPOCHS = 6


class Generation(NamedTuple):
    """The marks are of the fitted network, on problems that it was not fitted to."""

    examples: int
    agreement: float
    value_error: float  # in loops of makespan, or in army value


@dataclass(frozen=True)
class Course:
    problems: int = 400  # in a generation
    actions: int = 400_000  # of search for each
    workers: int = 2
    seed: int = 0


class Trainer:
    """The weights file is also the checkpoint: it holds the learning curve so far."""

    def __init__(self, path: Path, setting: Setting, course: Course) -> None:
        self._path, self._setting, self._course = path, setting, course
        self._memory: list[Examples] = []
        self.curve: list[Generation] = []
        self._layers = fitting.initial(np.random.default_rng(abs(course.seed)))
        if path.exists():
            saved = weights.read(path, setting.rule_set)
            self._layers = {layer: saved[layer].astype(np.float32) for layer in weights.LAYERS}
            self.curve = [Generation(int(n), *marks) for n, *marks in saved["curve"].tolist()]
        warm_up("bot.macro.planning")
        warm_up("lab.plans.training")

    def advance(self, on_problem: Callable[[], None]) -> Generation:
        """One more generation, which is saved before this returns."""
        network = weights.network(self._layers) if self.curve else None
        played = []
        pool = ThreadPoolExecutor(self._course.workers)
        try:
            for examples in pool.map(
                lambda n: self._play(n, network), range(self._course.problems)
            ):
                played.append(examples)
                on_problem()
        finally:
            pool.shutdown(cancel_futures=True)
        held_out = max(len(played) // 20, 1)
        self._memory = [*self._memory[1 - _REMEMBERED :], joined(played[held_out:])]
        rng = np.random.default_rng([abs(self._course.seed), len(self.curve)])
        self._layers = fitting.fit(self._layers, joined(self._memory), _EPOCHS, rng)
        marks = fitting.marks(self._layers, joined(played[:held_out]))
        seen = len(self._memory[-1].choice) + (self.curve[-1].examples if self.curve else 0)
        self.curve.append(Generation(seen, marks.agreement, marks.value_error * VALUE_SCALE))
        layers = {layer: values.astype(np.float16) for layer, values in self._layers.items()}
        weights.save(self._path, self._setting.rule_set, layers | {"curve": np.array(self.curve)})
        return self.curve[-1]

    def _play(self, number: int, network: Record | None) -> Examples:
        rng = np.random.default_rng([abs(self._course.seed), len(self.curve), number + 1])
        return episode(
            random_problem(self._setting, rng, network), number, network, self._course.actions
        )
