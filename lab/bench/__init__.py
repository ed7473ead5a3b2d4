"""Benchmarks. Each module here is a topic of `holdfast bench`, unless its name starts with `_`.

A topic has a one-line docstring and `def run(quick: bool) -> Iterator[Figure]`.
"""

import os
import pkgutil
from dataclasses import dataclass
from pathlib import Path

from lab.intervals import rate_interval

REAL_DATA = "HOLDFAST_REAL_DATA"


class Skipped(Exception):
    """The rest of a topic cannot be measured on this machine. The message says why."""


@dataclass(frozen=True)
class Figure:
    """One measured value. `engine` is what it ran on: sandbox, sc2, or one of our models."""

    name: str
    value: float
    unit: str = ""
    engine: str = "sandbox"
    at_least: float | None = None
    at_most: float | None = None
    interval: tuple[float, float] | None = None
    note: str = ""

    @classmethod
    def rate(
        cls,
        name: str,
        successes: int,
        trials: int,
        engine: str = "sandbox",
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> "Figure":
        """A percentage with its 95% interval. The bounds are percentages too."""
        low, high = rate_interval(successes, trials)
        value, interval = 100 * successes / max(trials, 1), (100 * low, 100 * high)
        return cls(
            name, value, "%", engine, at_least, at_most, interval, f"{successes} of {trials}"
        )

    @property
    def met(self) -> bool | None:
        """Whether the value is within its bounds, or None if it has none."""
        if self.at_least is None and self.at_most is None:
            return None
        above = self.at_least is None or self.value >= self.at_least
        return bool(above and (self.at_most is None or self.value <= self.at_most))


def topics() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]


def real_data() -> Path:
    """The folder of captures and replays from the real game."""
    folder = os.environ.get(REAL_DATA)
    if not folder:
        raise Skipped(f"{REAL_DATA} does not name a folder of data from the real game")
    return Path(folder)
