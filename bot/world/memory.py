"""Enemy units that have gone back into the fog."""

import numpy as np

from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.world.terrain import VISIBLE, Cells
from bot.world.units import UNIT, Units, joined, select

# Deaths and morphs in the fog go unreported, so even a unit's existence is forgotten in the end.
_EXISTS_FOR = loops(240)
_STAYS_PUT_FOR = loops(12)
_ENTRENCHED_STAYS_FOR = loops(60)


class Memory:
    def __init__(self, speeds: np.ndarray) -> None:
        self._speeds = speeds
        self._known = np.zeros(0, UNIT)

    def update(self, listed: Units, dead: frozenset[int], visibility: Cells, loop: int) -> Units:
        """Everything listed now, then the workers and army units seen before."""
        known = self._known
        if not len(known):
            self._known = listed
            return listed
        accounted = dead.union(listed["tag"].tolist())
        keep = np.array([tag not in accounted for tag in known["tag"].tolist()], bool)
        keep &= (known["role"] == Role.ARMY) | (known["role"] == Role.WORKER)
        keep &= (loop - known["seen"] < _EXISTS_FOR) & ~known["hallucination"]
        fogged = select(known, keep)
        entrenched = self._speeds[fogged["type"]] == 0
        patience = np.where(entrenched, _ENTRENCHED_STAYS_FOR, _STAYS_PUT_FOR)
        in_sight = visibility[fogged["y"].astype(int), fogged["x"].astype(int)] == VISIBLE
        fogged["located"] &= (loop - fogged["seen"] < patience) & (~in_sight | fogged["burrowed"])
        fogged["targetable"] = False
        self._known = joined(listed, fogged)
        return self._known
