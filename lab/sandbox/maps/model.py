"""What the engine needs to know about a map."""

import enum
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sc2.ids.unit_typeid import UnitTypeId

Mask = NDArray[np.bool_]
Heights = NDArray[np.uint8]
Cells = tuple[NDArray[np.intp], NDArray[np.intp]]
Point = tuple[float, float]

LARGEST_SIDE = 256  # the game's own limit
FOOTPRINT_REACH = 7  # no neutral unit covers a cell farther than this from its centre


class Kind(enum.Enum):
    MINERALS = enum.auto()
    GEYSER = enum.auto()
    ROCKS = enum.auto()
    WATCHTOWER = enum.auto()
    PLATES = enum.auto()  # walked over, but not built on until destroyed
    SCENERY = enum.auto()  # critters, speed zones and anything unknown: no footprint


_KIND_BY_WORD = (
    ("MINERALFIELD", Kind.MINERALS),
    ("GEYSER", Kind.GEYSER),
    ("XELNAGATOWER", Kind.WATCHTOWER),
    ("UNBUILDABLE", Kind.PLATES),
    ("DESTRUCTIBLE", Kind.ROCKS),
    ("COLLAPSIBLE", Kind.ROCKS),
    ("NONCONJOINED", Kind.ROCKS),
)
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
        return next((kind for word, kind in _KIND_BY_WORD if word in self.name), Kind.SCENERY)

    def footprint(self, shape: tuple[int, ...]) -> Cells:
        """The cells it covers, as an index into a [y, x] grid of that shape."""
        around = np.arange(-FOOTPRINT_REACH, FOOTPRINT_REACH + 1)
        ys, xs = np.meshgrid(int(self.y) + around, int(self.x) + around, indexing="ij")
        covered = self._covers(xs + 0.5 - self.x, ys + 0.5 - self.y)
        covered &= (xs >= 0) & (ys >= 0) & (xs < shape[1]) & (ys < shape[0])
        return ys[covered], xs[covered]

    def _covers(self, dx: NDArray[np.float64], dy: NDArray[np.float64]) -> Mask:
        """The API gives no footprints: these are the shapes seen in real pathing grids."""
        name, kind = self.name, self.kind
        if "DIAGONAL" in name and "HUGE" in name:
            across, along = (dx + dy, dx - dy) if "ULBR" in name else (dx - dy, dx + dy)
            return (abs(across) <= 3) & (abs(along) <= 9)
        if "BLOCKER8" in name:
            across, along = (dx + dy, dx - dy) if name[-2:] in ("NE", "SW") else (dx - dy, dx + dy)
            return (abs(across) <= 2) & (abs(along) <= 7)
        side = 0 if kind is Kind.SCENERY else int(2 * self.radius)
        width, height = side, side
        if kind is Kind.MINERALS:
            width, height = 2, 1
        elif "HORIZONTALHUGE" in name:
            width, height = 12, 4
        elif "VERTICALHUGE" in name:
            width, height = 4, 12
        inside = (abs(dx) < width / 2) & (abs(dy) < height / 2)
        if width == height >= 5:  # large squares have their corners cut
            inside &= abs(dx) + abs(dy) < width - 1
        return inside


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
