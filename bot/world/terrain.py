"""The map's grids. All are indexed [y, x]."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from scipy import ndimage

from bot.kernels import Array
from bot.world.units import Point

Cells = Annotated[np.ndarray, Array(np.uint8, 2)]
VISIBLE = 2  # in the visibility grid
_CLIFF = 16  # height bytes between levels


def grid(image: Any) -> Cells:
    """One of the protocol's images."""
    cells = np.frombuffer(bytearray(image.data), np.uint8)
    if image.bits_per_pixel == 1:
        cells = np.unpackbits(cells)
    return cells.reshape(image.size.y, image.size.x)


def cell(point: Point) -> tuple[int, int]:
    return int(point[1]), int(point[0])


def footprint(at: Point, width: float, height: float | None = None) -> tuple[slice, slice]:
    """The cells under a rectangle."""
    height = height or width
    left, bottom = round(at[0] - width / 2), round(at[1] - height / 2)
    return slice(max(bottom, 0), bottom + int(height)), slice(max(left, 0), left + int(width))


@dataclass(frozen=True, eq=False)
class Terrain:
    name: str
    walkable: np.ndarray  # with no resources, rocks or buildings on it
    buildable: np.ndarray  # likewise
    height: Cells
    playable: tuple[int, int, int, int]  # x0, y0, x1, y1

    @classmethod
    def from_game_info(cls, info: Any) -> "Terrain":
        raw, area = info.start_raw, info.start_raw.playable_area
        buildable = grid(raw.placement_grid) > 0
        return cls(
            name=info.map_name,
            walkable=(grid(raw.pathing_grid) > 0) | buildable,
            buildable=buildable,
            height=grid(raw.terrain_height),
            playable=(area.p0.x, area.p0.y, area.p1.x, area.p1.y),
        )

    def uncovered(self, covered: np.ndarray) -> "Terrain":
        """With the ground under rocks, which the game's grid hides where it is not buildable."""
        return replace(self, walkable=self.walkable | (covered & (self._relief < _CLIFF)))

    @cached_property
    def ramps(self) -> np.ndarray:
        return self.walkable & ~self.buildable & (self._relief > 0)

    @cached_property
    def _relief(self) -> np.ndarray:
        return ndimage.maximum_filter(self.height, 3) - ndimage.minimum_filter(self.height, 3)

    @property
    def middle(self) -> Point:
        x0, y0, x1, y1 = self.playable
        return (x0 + x1) / 2, (y0 + y1) / 2

    def inside(self, point: Point) -> Point:
        x0, y0, x1, y1 = self.playable
        return min(max(point[0], x0 + 0.5), x1 - 0.5), min(max(point[1], y0 + 0.5), y1 - 0.5)

    def plateau(self, point: Point) -> np.ndarray:
        """The level, buildable ground joined to a point."""
        labels, _ = ndimage.label(self.buildable)
        return (labels == labels[cell(point)]) & self.buildable
