"""Keeping to a decision: two thresholds, a delay and a least stay."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)
_LONG_AGO = -(10**9)


@dataclass(frozen=True)
class Resolve:
    """How hard a decision is to change. Times are in loops."""

    enter: float  # commit when the need reaches this
    leave: float  # give up when it is at or below this
    enter_delay: int = 0  # how long the need must hold first
    leave_delay: int = 0
    least_stay: int = 0  # once committed
    least_rest: int = 0  # once given up


@dataclass(frozen=True)
class Commitment:
    on: bool = False
    since: int = _LONG_AGO
    wavering_since: int | None = None

    def after(self, need: float, loop: int, resolve: Resolve) -> "Commitment":
        """The commitment once this loop's need has been weighed."""
        if not (need <= resolve.leave if self.on else need >= resolve.enter):
            return self if self.wavering_since is None else Commitment(self.on, self.since)
        wavering_since = loop if self.wavering_since is None else self.wavering_since
        delay = resolve.leave_delay if self.on else resolve.enter_delay
        stay = resolve.least_stay if self.on else resolve.least_rest
        if loop - wavering_since >= delay and loop - self.since >= stay:
            return Commitment(not self.on, loop)
        return replace(self, wavering_since=wavering_since)


class Preference(Generic[T]):
    """One option out of many, kept until a rival has led it by `margin` for `delay` loops."""

    def __init__(self, margin: float, delay: int = 0, least_stay: int = 0) -> None:
        self._resolve = Resolve(0.0, -margin, leave_delay=delay, least_stay=least_stay)
        self._commitment = Commitment()
        self.choice: T | None = None

    def choose(self, scores: Mapping[T, float], loop: int) -> T:
        """A choice that is no longer among the options is dropped at once."""
        best = max(scores, key=scores.__getitem__)
        if self.choice is not None and self.choice in scores:
            lead = scores[self.choice] - scores[best]
            self._commitment = self._commitment.after(lead, loop, self._resolve)
            if self._commitment.on:
                return self.choice
        self.choice, self._commitment = best, Commitment(True, loop)
        return best
