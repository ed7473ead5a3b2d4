"""Creep grows outwards from its sources, and recedes from its edge when they are gone."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from lab.sandbox.core.state import CELLS, SIDE
from lab.sandbox.core.vision import HALF_A_CLIFF
from lab.sandbox.engine.game import Game, Unit

GROWTH_LOOPS = 48  # for each cell of radius
RECEDING_LOOPS = 96
FIRST_RADIUS = 2.0


@dataclass
class Source:
    x: float
    y: float
    radius: float


def _covered(game: Game, source: Source) -> np.ndarray:
    """Creep runs down a cliff but does not climb one."""
    around = np.arange(-int(source.radius) - 1, int(source.radius) + 2)
    columns = np.clip(int(source.x) + around, 0, SIDE - 1)
    rows = np.clip(int(source.y) + around, 0, SIDE - 1)[:, None]
    inside = np.hypot(columns + 0.5 - source.x, rows + 0.5 - source.y) <= source.radius
    cells = (rows * SIDE + columns)[inside]
    low = game.terrain.height[cells] <= game.height_at(source.x, source.y) + HALF_A_CLIFF
    return cells[low & game.terrain.pathable[cells]]


def spread(game: Game, unit: Unit, radius: float, at_once: bool = False) -> None:
    source = Source(unit.x, unit.y, radius if at_once else unit.radius + FIRST_RADIUS)
    game.creep_sources[unit.tag] = source
    tag = unit.tag

    def grow() -> bool:
        if game.creep_sources.get(tag) is not source:
            return False
        source.radius = min(source.radius + 1, radius)
        game.terrain.creep[_covered(game, source)] = True
        return source.radius < radius

    if grow():
        game.every(GROWTH_LOOPS, grow, unit)


def withdraw(game: Game, unit: Unit) -> None:
    source = game.creep_sources.pop(unit.tag, None)
    if source is None:
        return
    former = _covered(game, source)

    def recede() -> bool:
        fed = np.zeros(CELLS, bool)
        for other in game.creep_sources.values():
            if (
                max(abs(other.x - source.x), abs(other.y - source.y))
                <= other.radius + source.radius
            ):
                fed[_covered(game, other)] = True
        creep = game.terrain.creep
        starved = former[~fed[former] & (creep[former] > 0)]
        inner = ndimage.binary_erosion(creep.reshape(SIDE, SIDE)).ravel()[starved]
        creep[starved if inner.all() else starved[~inner]] = False
        return len(starved) > 0

    game.every(RECEDING_LOOPS, recede)
