"""What the engine needs to know about a map."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sc2.ids.unit_typeid import UnitTypeId

from bot.rules.neutrals import Cells, Kind, footprint, kind_of

Mask = NDArray[np.bool_]
Heights = NDArray[np.uint8]
Point = tuple[float, float]

LARGEST_SIDE = 256  # the game's own limit


_NAMES = {unit.value: unit.name for unit in UnitTypeId}


@dataclass(frozen=True)
class Neutral:
    type_id: int
    x: float
    y: float
    radius: float
    contents: int = 0  # minerals or gas

    @property
    def name(self) -> str:
        return _NAMES.get(self.type_id, "")

    @property
    def kind(self) -> Kind:
        return kind_of(self.name)

    def footprint(self, shape: tuple[int, ...]) -> Cells:
        """The cells it covers, as an index into a [y, x] grid of that shape."""
        return footprint(self.name, self.x, self.y, self.radius, shape)


def full_contents(unit: Neutral) -> int:
    """What a resource of this type holds at the start. The number in a type's name is outdated."""
    if unit.kind is Kind.GEYSER:
        return 2250
    if unit.kind is not Kind.MINERALS:
        return 0
    if unit.name.endswith("450"):  # the patches of a mineral wall: one trip each
        return 5
    return 900 if unit.name.endswith("750") else 1800


@dataclass(frozen=True, eq=False)
class GameMap:
    """Grids are indexed [y, x], read-only, and show terrain alone: no unit is stamped on them."""

    name: str
    pathable: Mask
    buildable: Mask
    height: Heights  # the API's bytes: 16 to a cliff level, 8 to a unit of z
    playable: tuple[int, int, int, int]  # x0, y0, x1, y1
    starts: tuple[Point, ...]  # a capture's own spawn comes first
    neutrals: tuple[Neutral, ...]

    def __post_init__(self) -> None:
        for grid in (self.pathable, self.buildable, self.height):
            grid.setflags(write=False)
