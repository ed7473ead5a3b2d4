"""Draws a layout as grids and neutral units, with cliffs, ramps and bases shaped as in the game."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sc2.ids.unit_typeid import UnitTypeId
from scipy import ndimage

from bot.errors import InputError
from lab.sandbox.maps import layout
from lab.sandbox.maps.layout import MARGIN, Base, Layout, Ramp
from lab.sandbox.maps.model import GameMap, Mask, Neutral, Point, full_contents

_Grid = NDArray[np.float64]

_CHASM_HEIGHT = 175
_LEVEL_HEIGHT = 16
_CLIFF_THICKNESS = 2
# Distances around a ramp count diagonal rows of cells.
_RAMP_LENGTH = 8
_RAMP_WALL = 4
_TOP_LANDING = 7
_BOTTOM_LANDING = 12
_HALL_REACH = 2

# Offsets from the town hall, with the minerals to the north, the east or the north-east.
# These are arrangements that ladder maps use: (large patches, small patches, geysers).
_RESOURCES: dict[tuple[int, int], tuple[list[Point], list[Point], list[Point]]] = {
    (0, 1): (
        [(-6.5, 4), (-2.5, 6), (2.5, 6), (6.5, 4)],
        [(-5.5, 5), (-1.5, 7), (1.5, 7), (5.5, 5)],
        [(-7, 1), (7, 1)],
    ),
    (1, 0): (
        [(5.5, -5), (6.5, -2), (6.5, 2), (5.5, 5)],
        [(6.5, -4), (7.5, -1), (7.5, 1), (6.5, 4)],
        [(2, -7), (2, 7)],
    ),
    (1, 1): (
        [(-0.5, 6), (2.5, 6), (6.5, 2), (6.5, 0)],
        [(0.5, 7), (5.5, 5), (6.5, 4), (7.5, 1)],
        [(-4, 7), (7, -3)],
    ),
}
_MINERAL_RADIUS, _GEYSER_RADIUS, _ROCKS_RADIUS, _WATCHTOWER_RADIUS = 1.125, 1.5, 3.1875, 1.125


def load(path: Path) -> GameMap:
    plan = layout.read(path)
    try:
        game_map = _draw(plan)
        _check(plan, game_map)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return game_map


def _draw(plan: Layout) -> GameMap:
    width, height = plan.size
    ys, xs = np.mgrid[:height, :width] + 0.5
    level = np.zeros((height, width), int)
    for ground in plan.ground:
        level[_inside(ground.corners, xs, ys)] = ground.level
    tops = [_level_landings(ramp, level, xs, ys) for ramp in plan.ramps]
    under_cliff = ndimage.maximum_filter(level, 2 * _CLIFF_THICKNESS + 1) > level
    buildable = (level > 0) & ~under_cliff
    pathable = buildable.copy()
    heights = _CHASM_HEIGHT + _LEVEL_HEIGHT * level
    for ramp, top in zip(plan.ramps, tops, strict=True):
        down, aside = _ramp_axes(ramp, xs, ys)
        walls = (down >= 1) & (down < _RAMP_LENGTH) & (aside < ramp.width + _RAMP_WALL)
        slope = (down >= 0) & (down <= _RAMP_LENGTH) & (aside < ramp.width + (down == 1))
        buildable &= ~(walls | slope)
        pathable = pathable & ~walls | slope
        drop = np.minimum((down[slope] + 1) * _LEVEL_HEIGHT / _RAMP_LENGTH, _LEVEL_HEIGHT)
        heights[slope] = _CHASM_HEIGHT + _LEVEL_HEIGHT * top - drop
    return GameMap(
        name=plan.name,
        pathable=pathable,
        buildable=buildable,
        height=heights.astype(np.uint8),
        playable=(MARGIN, MARGIN, width - MARGIN, height - MARGIN),
        starts=tuple(base.at for base in plan.bases if base.start),
        neutrals=_neutrals(plan),
    )


def _inside(corners: tuple[Point, ...], xs: _Grid, ys: _Grid) -> Mask:
    """Even-odd rule. Cells on an edge count as inside, so that every player's copy is alike."""
    inside, on_edge = np.zeros(xs.shape, bool), np.zeros(xs.shape, bool)
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        side = (x1 - x0) * (ys - y0) - (y1 - y0) * (xs - x0)
        inside ^= ((y0 > ys) != (y1 > ys)) & (side * (y1 - y0) > 0)
        on_edge |= (side == 0) & ((xs - x0) * (xs - x1) + (ys - y0) * (ys - y1) <= 0)
    return inside | on_edge


def _ramp_axes(ramp: Ramp, xs: _Grid, ys: _Grid) -> tuple[_Grid, _Grid]:
    """Each cell's distance down the ramp from its top edge, and aside from its middle."""
    dx, dy = (xs - ramp.top[0]) * ramp.down[0], (ys - ramp.top[1]) * ramp.down[1]
    return dx + dy, abs(dx - dy)


def _level_landings(ramp: Ramp, level: NDArray[np.int_], xs: _Grid, ys: _Grid) -> int:
    """Squares off the ground at both ends of a ramp, and returns the level at its top."""
    down, aside = _ramp_axes(ramp, xs, ys)
    lane = aside < ramp.width + _RAMP_WALL
    upper = lane & (down <= 0) & (down >= -_TOP_LANDING)
    top = int(level[upper].max())
    if top < 2:
        raise InputError(f"the ramp at {list(ramp.top)} has no ground of level 2 or 3 at its top")
    level[upper] = top
    level[lane & (down >= 1) & (down <= _BOTTOM_LANDING)] = top - 1
    return top


def _neutrals(plan: Layout) -> tuple[Neutral, ...]:
    return (
        *(resource for base in plan.bases for resource in _resources(base)),
        *(
            Neutral(UnitTypeId.DESTRUCTIBLEROCKEX16X6.value, *at, _ROCKS_RADIUS)
            for at in plan.rocks
        ),
        *(
            Neutral(UnitTypeId.XELNAGATOWER.value, *at, _WATCHTOWER_RADIUS)
            for at in plan.watchtowers
        ),
    )


def _resources(base: Base) -> list[Neutral]:
    east, north = base.minerals
    large, small, geysers = _RESOURCES[abs(east), abs(north)]
    prefix = "RICH" if base.rich else ""
    suffix = "" if base.full else "750"
    groups = (
        (f"{prefix}MINERALFIELD", large, _MINERAL_RADIUS),
        # A rich base has six patches.
        (f"{prefix}MINERALFIELD{suffix}", small[1:3] if base.rich else small, _MINERAL_RADIUS),
        ("VESPENEGEYSER", geysers, _GEYSER_RADIUS),
    )
    x, y = base.at
    units = [
        Neutral(UnitTypeId[name].value, x + dx * (east or 1), y + dy * (north or 1), radius)
        for name, offsets, radius in groups
        for dx, dy in offsets
    ]
    return [replace(unit, contents=full_contents(unit)) for unit in units]


def _check(plan: Layout, game_map: GameMap) -> None:
    """Refuses a map on which no game could be played."""
    if len(game_map.starts) < 2:
        raise InputError("no base has start = true, or it lies on the line of symmetry")
    free = game_map.buildable.copy()
    for base in plan.bases:
        x, y = int(base.at[0]), int(base.at[1])
        hall = np.s_[y - _HALL_REACH : y + _HALL_REACH + 1, x - _HALL_REACH : x + _HALL_REACH + 1]
        footprints: list[Any] = [hall, *(unit.footprint(free.shape) for unit in _resources(base))]
        for cells in footprints:
            if not free[cells].all():
                raise InputError(f"the base at {list(base.at)} does not fit on free, flat ground")
            free[cells] = False
    regions, _ = ndimage.label(game_map.pathable)
    if len({regions[int(y), int(x)] for x, y in game_map.starts}) > 1:
        raise InputError("no ground path joins the starts; add ramps")
