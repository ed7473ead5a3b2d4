"""Reads a layout file: one player's share of a map, and the symmetry that gives the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from bot.tables import Table, read_table
from lab.sandbox.maps.model import LARGEST_SIDE, Point

VERSION = 1
SMALLEST_SIDE = 48
MARGIN = 8  # cells between the map's edge and the playable area
HIGHEST_LEVEL = 3
MOST_CORNERS = 64
COMPASS = {
    "n": (0, 1),
    "ne": (1, 1),
    "e": (1, 0),
    "se": (1, -1),
    "s": (0, -1),
    "sw": (-1, -1),
    "w": (-1, 0),
    "nw": (-1, 1),
}
_DIAGONALS = {name: step for name, step in COMPASS.items() if all(step)}

T = TypeVar("T")
Direction = tuple[int, int]
Matrix = tuple[int, int, int, int]
_SAME, _HALF_TURN = (1, 0, 0, 1), (-1, 0, 0, -1)
_SYMMETRIES: dict[str, tuple[Matrix, ...]] = {
    "half turn": (_SAME, _HALF_TURN),
    "mirror": (_SAME, (-1, 0, 0, 1)),
    "quarter turn": (_SAME, _HALF_TURN, (0, -1, 1, 0), (0, 1, -1, 0)),
}


@dataclass(frozen=True)
class Ground:
    level: int  # 0 is a chasm
    corners: tuple[Point, ...]


@dataclass(frozen=True)
class Ramp:
    top: Point
    down: Direction
    width: int  # cells along its top edge; a main's ramp has 2


@dataclass(frozen=True)
class Base:
    at: Point
    minerals: Direction
    start: bool
    rich: bool
    full: bool  # every patch is a large one


@dataclass(frozen=True)
class Layout:
    """The whole map: every feature is here once for each player."""

    name: str
    size: tuple[int, int]
    ground: tuple[Ground, ...]
    ramps: tuple[Ramp, ...]
    bases: tuple[Base, ...]
    rocks: tuple[Point, ...]
    watchtowers: tuple[Point, ...]


@dataclass(frozen=True)
class _Copy:
    """Turns the features as written into those of one player."""

    matrix: Matrix
    size: tuple[int, int]

    def direction(self, step: Direction) -> Direction:
        a, b, c, d = self.matrix
        return a * step[0] + b * step[1], c * step[0] + d * step[1]

    def point(self, point: Point) -> Point:
        a, b, c, d = self.matrix
        centre_x, centre_y = self.size[0] / 2, self.size[1] / 2
        x, y = point[0] - centre_x, point[1] - centre_y
        return centre_x + a * x + b * y, centre_y + c * x + d * y


def read(path: Path) -> Layout:
    file = read_table(path, VERSION)
    file.allow("version name size symmetry ground ramps bases rocks watchtowers")
    size = _size(file)
    matrices = file.choice("symmetry", _SYMMETRIES)
    if len(matrices) == 4 and size[0] != size[1]:
        raise file.error("a quarter turn needs a square map")
    copies = [_Copy(matrix, size) for matrix in matrices]

    def every(key: str, parse: Callable[[Table, _Copy], T]) -> tuple[T, ...]:
        # A feature on the centre or the mirror line is its own copy.
        return tuple(dict.fromkeys(parse(row, c) for row in file.rows(key) for c in copies))

    return Layout(
        name=file.get("name", str, path.stem),
        size=size,
        ground=every("ground", _ground),
        ramps=every("ramps", _ramp),
        bases=every("bases", _base),
        rocks=every("rocks", _spot),
        watchtowers=every("watchtowers", _spot),
    )


def _size(file: Table) -> tuple[int, int]:
    size = file.get("size", list)
    sides = range(SMALLEST_SIDE, LARGEST_SIDE + 1, 8)
    if len(size) != 2 or not all(isinstance(side, int) and side in sides for side in size):
        raise file.error(f"size must be two multiples of 8 from {SMALLEST_SIDE} to {LARGEST_SIDE}")
    return size[0], size[1]


def _point(row: Table, value: object, copy: _Copy, fraction: float | None = None) -> Point:
    match value:
        case [int() | float() as x, int() | float() as y]:
            width, height = copy.size
            if not (MARGIN <= x <= width - MARGIN and MARGIN <= y <= height - MARGIN):
                raise row.error(f"{value} is not at least {MARGIN} cells inside the map")
            if fraction is not None and (x % 1, y % 1) != (fraction, fraction):
                raise row.error(f"{value} must be {'halves' if fraction else 'whole numbers'}")
            return copy.point((x, y))
    raise row.error(f"{value!r} is not a point such as [30, 42]")


def _ground(row: Table, copy: _Copy) -> Ground:
    row.allow("level corners")
    corners = row.get("corners", list)
    if not 3 <= len(corners) <= MOST_CORNERS:
        raise row.error(f"ground needs 3 to {MOST_CORNERS} corners")
    level = row.whole("level", 0, HIGHEST_LEVEL)
    return Ground(level, tuple(_point(row, corner, copy) for corner in corners))


def _ramp(row: Table, copy: _Copy) -> Ramp:
    row.allow("top down width")
    width = row.whole("width", 2, 16, default=2)
    if width % 2:
        raise row.error("width must be even")
    top = _point(row, row.get("top", list), copy, fraction=0)
    return Ramp(top, copy.direction(row.choice("down", _DIAGONALS)), width)


def _base(row: Table, copy: _Copy) -> Base:
    row.allow("at minerals start rich full")
    return Base(
        at=_point(row, row.get("at", list), copy, fraction=0.5),
        minerals=copy.direction(row.choice("minerals", COMPASS)),
        start=row.get("start", bool, False),
        rich=row.get("rich", bool, False),
        full=row.get("full", bool, False),
    )


def _spot(row: Table, copy: _Copy) -> Point:
    row.allow("at")
    return _point(row, row.get("at", list), copy, fraction=0)
