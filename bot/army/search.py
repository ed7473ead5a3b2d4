"""Which parts of the map we have not looked at for longest."""

import math

import numpy as np

from bot.world import Point, World
from bot.world.terrain import VISIBLE

_SPACING = 7  # cells between the places watched; under any unit's sight
_BASE_INTEREST = 2000  # loops of staleness that a base site is given extra
_LOOPS_A_CELL = 25.0  # what walking costs, against staleness
_APART = 18.0


class Search:
    def __init__(self, world: World) -> None:
        x0, y0, x1, y1 = world.terrain.playable
        xs, ys = np.meshgrid(np.arange(x0 + 3, x1, _SPACING), np.arange(y0 + 3, y1, _SPACING))
        bases = [base.position for base in world.layout.bases]
        self._places = np.concatenate([bases, np.column_stack([xs.ravel(), ys.ravel()]) + 0.5])
        self._xs, self._ys = self._places.T
        self._is_base = np.arange(len(self._places)) < len(bases)
        self._seen = np.zeros(len(self._places))
        self._cells = self._ys.astype(int), self._xs.astype(int)

    def look(self, world: World) -> None:
        self._seen[world.visibility[self._cells] == VISIBLE] = world.loop

    def next_place(
        self, world: World, start: Point, taken: list[Point], flying: bool, bases_only: bool = False
    ) -> Point:
        """Somewhere stale and near, away from where others are going."""
        interest = _BASE_INTEREST * self._is_base - self._seen
        interest -= _LOOPS_A_CELL * np.hypot(self._xs - start[0], self._ys - start[1])
        useless = (self._seen == self._seen.max()) | (bases_only & ~self._is_base)
        if not flying:
            walks = world.paths.to(world.layout.start).distances(self._xs, self._ys)
            useless |= ~np.isfinite(walks) | ~world.paths.open[self._cells]
        for x, y in taken:
            useless |= np.hypot(self._xs - x, self._ys - y) < _APART
        x, y = self._places[np.where(useless, -math.inf, interest).argmax()].tolist()
        return x, y
