"""How long a search outside a game may run."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event

from bot.macro.planning.search import Search


@dataclass(frozen=True)
class Budget:
    """In seconds, or in simulated actions, which gives the same plan on every machine."""

    seconds: float = 1.0
    actions: int | None = None
    clock: Callable[[], float] = time.perf_counter
    _stopped: Event = field(default_factory=Event, init=False, compare=False)

    def stop(self) -> None:
        self._stopped.set()

    def meter(self, search: Search) -> Callable[[], float]:
        """Starts the clock. The result tells the share of the budget that is spent."""
        actions, began, before = self.actions, self.clock(), search.simulated

        def spent() -> float:
            if self._stopped.is_set():
                return 1.0
            if actions is None:
                return (self.clock() - began) / self.seconds
            # A playout that starts nothing still counts, or the budget would never run out.
            return max(search.simulated - before, search.rollouts) / actions

        return spent
