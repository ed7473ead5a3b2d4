"""Minerals, geysers and rocks. In fog they have other tags and no contents, so go by position."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from bot.world.terrain import footprint
from bot.world.units import Point

_HUGE_ROCK_RADIUS = 5.0
_HUGE_ROCK_HALF_WIDTH = 2.5


class Sort(IntEnum):
    OTHER = 0
    MINERALS = 1
    GEYSER = 2
    ROCK = 3
    PLATE = 4  # stops building, not walking


@dataclass(frozen=True, eq=False)
class Neutrals:
    rows: np.ndarray
    names: Mapping[int, str]

    @cached_property
    def minerals(self) -> np.ndarray:
        return self.rows.compress(self._sorts == Sort.MINERALS)

    @cached_property
    def geysers(self) -> np.ndarray:
        return self.rows.compress(self._sorts == Sort.GEYSER)

    @cached_property
    def rocks(self) -> np.ndarray:
        return self.rows.compress(self._sorts == Sort.ROCK)

    @cached_property
    def tag_at(self) -> dict[Point, int]:
        places = zip(self.rows["x"].tolist(), self.rows["y"].tolist(), strict=True)
        return dict(zip(places, self.rows["tag"].tolist(), strict=True))

    def covered(self, shape: tuple[int, ...], plates: bool = False) -> np.ndarray:
        """The cells that they block, which the game's own grids leave open under fog."""
        cells = np.zeros(shape, bool)
        for sort, row in zip(self._sorts.tolist(), self.rows.tolist(), strict=True):
            _, type_id, x, y, radius, _ = row
            if sort == Sort.MINERALS:
                cells[footprint((x, y), 2, 1)] = True
            elif sort == Sort.ROCK and radius > _HUGE_ROCK_RADIUS:
                _stamp_bar(cells, (x, y), radius, self.names[type_id])
            elif sort in (Sort.GEYSER, Sort.ROCK) or (plates and sort == Sort.PLATE):
                cells[footprint((x, y), max(int(2 * radius), 1))] = True
        return cells

    @cached_property
    def _sorts(self) -> np.ndarray:
        types = self.rows["type"].tolist()
        sorts = {type_id: _sort(self.names.get(type_id, "")) for type_id in set(types)}
        return np.array([sorts[type_id] for type_id in types], int)


def type_names(data: Any) -> dict[int, str]:
    """Neutral units come in many ids, and their names tell them apart."""
    return {unit.unit_id: unit.name for unit in data.units}


def _sort(name: str) -> Sort:
    if "MineralField" in name:
        return Sort.MINERALS
    if "Geyser" in name:
        return Sort.GEYSER
    if "Unbuildable" in name:
        return Sort.PLATE
    if any(word in name for word in ("Destructible", "Rock", "Debris", "Tower")):
        return Sort.ROCK
    return Sort.OTHER


def _stamp_bar(cells: np.ndarray, at: Point, radius: float, name: str) -> None:
    half = np.sqrt(0.5)
    directions = {"BLUR": (half, half), "ULBR": (half, -half), "Vertical": (0.0, 1.0)}
    ux, uy = next((way for word, way in directions.items() if word in name), (1.0, 0.0))
    dx = np.arange(cells.shape[1]) + 0.5 - at[0]
    dy = np.arange(cells.shape[0])[:, None] + 0.5 - at[1]
    cells |= (abs(dx * ux + dy * uy) <= radius) & (abs(dy * ux - dx * uy) <= _HUGE_ROCK_HALF_WIDTH)
