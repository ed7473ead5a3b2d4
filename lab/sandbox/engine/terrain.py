"""The ground, and the footprints on it."""

from functools import lru_cache

import numpy as np
from scipy import ndimage

from lab.sandbox.core.state import CELLS, CLIFF, FOOTPRINT, NOBODY, SIDE, TERRAIN
from lab.sandbox.core.walls import rewall
from lab.sandbox.maps import GameMap, Neutral

CLIFF_LEVEL = 16
# A reaper clears one level, where the ground on both sides is within this square of the edge.
JUMP_WINDOW = 5


@lru_cache(maxsize=4096)
def square(x: float, y: float, half: float, rounded: bool = False) -> np.ndarray:
    """The cells of a structure. For walking, a town hall's corners are cut."""
    side = round(2 * half)
    rows, columns = np.mgrid[:side, :side]
    cells = (rows + round(y - half)) * SIDE + columns + round(x - half)
    if rounded and side >= 5:
        cells = cells[(rows % (side - 1) > 0) | (columns % (side - 1) > 0)]
    return np.clip(cells.ravel(), 0, CELLS - 1)


@lru_cache(maxsize=4096)
def neutral_cells(neutral: Neutral) -> np.ndarray:
    rows, columns = neutral.footprint((SIDE, SIDE))
    return rows * SIDE + columns


def padded(grid: np.ndarray) -> np.ndarray:
    return np.pad(grid, [(0, SIDE - size) for size in grid.shape])


class Terrain:
    def __init__(self, memory: np.ndarray, game_map: GameMap) -> None:
        self._memory = memory
        self.solid = memory["solid"][0]
        self.creep = memory["creep"][0]
        self.height = memory["height"][0]
        self.height[:] = padded(game_map.height).ravel()
        self.pathable = padded(game_map.pathable).ravel()
        self.buildable = padded(game_map.buildable).ravel()
        self.occupant = np.full(CELLS, NOBODY)
        self.solid[:] = np.where(self.pathable, 0, np.where(self._cliffs(), CLIFF, TERRAIN))
        self._blockers = np.zeros(CELLS, np.int16)
        self._changed = [np.array([0, CELLS - 1])]

    def _cliffs(self) -> np.ndarray:
        ground = self.pathable.reshape(SIDE, SIDE)
        height = self.height.reshape(SIDE, SIDE).astype(np.int16)
        highest = ndimage.maximum_filter(np.where(ground, height, 0), JUMP_WINDOW)
        lowest = ndimage.minimum_filter(np.where(ground, height, 255), JUMP_WINDOW)
        return (abs(highest - lowest - CLIFF_LEVEL) < CLIFF_LEVEL // 2).ravel()

    def block(self, cells: np.ndarray, change: int) -> None:
        """Add or remove something that cannot be walked through."""
        if len(cells):
            self._blockers[cells] += change
            rest = self.solid[cells] & (TERRAIN | CLIFF)
            self.solid[cells] = np.where(self._blockers[cells] > 0, rest | FOOTPRINT, rest)
            self._changed.append(cells)

    def refresh(self) -> None:
        """Bring the path finder up to date."""
        if self._changed:
            rows, columns = np.divmod(np.concatenate(self._changed), SIDE)
            self._changed.clear()
            rewall(self._memory, columns.min(), rows.min(), columns.max(), rows.max())
