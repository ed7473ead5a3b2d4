"""What the neutral units are and which cells they cover, by the name of their type in any case."""

import enum
from functools import cache

import numpy as np
from numpy.typing import NDArray

Cells = tuple[NDArray[np.intp], NDArray[np.intp]]

_REACH = 7  # no neutral unit covers a cell farther than this from its centre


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


@cache
def kind_of(name: str) -> Kind:
    return next((kind for word, kind in _KIND_BY_WORD if word in name.upper()), Kind.SCENERY)


def footprint(name: str, x: float, y: float, radius: float, shape: tuple[int, ...]) -> Cells:
    """The cells that a unit covers, as an index into a [y, x] grid of that shape."""
    around = np.arange(-_REACH, _REACH + 1)
    ys, xs = np.meshgrid(int(y) + around, int(x) + around, indexing="ij")
    covered = _covers(name.upper(), radius, xs + 0.5 - x, ys + 0.5 - y)
    covered &= (xs >= 0) & (ys >= 0) & (xs < shape[1]) & (ys < shape[0])
    return ys[covered], xs[covered]


def _covers(
    name: str, radius: float, dx: NDArray[np.float64], dy: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """The API gives no footprints: these are the shapes seen in real pathing grids."""
    kind = kind_of(name)
    if "DIAGONAL" in name and "HUGE" in name:
        across, along = (dx + dy, dx - dy) if "ULBR" in name else (dx - dy, dx + dy)
        return (abs(across) <= 3) & (abs(along) <= 9)
    if "BLOCKER8" in name:
        across, along = (dx + dy, dx - dy) if name[-2:] in ("NE", "SW") else (dx - dy, dx + dy)
        return (abs(across) <= 2) & (abs(along) <= 7)
    side = 0 if kind is Kind.SCENERY else int(2 * radius)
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
