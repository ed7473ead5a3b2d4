"""The main base's ramp, and the buildings that close it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sc2.game_info import Ramp
from sc2.position import Point2
from scipy import ndimage

from bot.world.terrain import Terrain, footprint
from bot.world.units import Point

_LEAST_RAMP_CELLS = 8
_FURTHEST_RAMP = 35.0
_STANDARD_TOPS = (2, 5)  # cells in the top row of a ramp that two depots and a barracks close


@dataclass(frozen=True)
class Wall:
    top: Point
    bottom: Point
    depots: tuple[Point, ...] = ()  # none where the ramp is not of the standard kind
    barracks: Point | None = None


def find_wall(terrain: Terrain, game_info: Any, start: Point, outside: Any) -> Wall | None:
    """`outside` is the field of walking distances to the enemy, which tells front from back."""
    labels, _ = ndimage.label(terrain.ramps, np.ones((3, 3)))
    rim = ndimage.binary_dilation(terrain.plateau(start), iterations=2)
    ramps = []
    for label in np.unique(labels[rim & terrain.ramps]):
        cells = np.argwhere(labels == label).tolist()
        if len(cells) >= _LEAST_RAMP_CELLS:
            ramps.append(Ramp(frozenset(Point2((x, y)) for y, x in cells), game_info))
    ramps = [ramp for ramp in ramps if ramp.top_center.distance_to(start) < _FURTHEST_RAMP]
    if not ramps:
        return None
    ramp = min(ramps, key=lambda each: outside.distance(each.top_center))
    top, bottom = _plain(ramp.top_center + Point2((0.5, 0.5))), _plain(ramp.bottom_center)
    if len(ramp.upper) not in _STANDARD_TOPS or not ramp.corner_depots:
        return Wall(top, bottom)
    depots = tuple(sorted(map(_plain, ramp.corner_depots)))
    # Where a barracks in the middle has no room for its add-on, a third depot takes its place.
    barracks = _plain(ramp.barracks_in_middle) if ramp.barracks_can_fit_addon else None
    if barracks is None:
        depots += (_plain(ramp.depot_in_middle),)
    sites = [footprint(depot, 2) for depot in depots]
    sites += [footprint(barracks, 3)] if barracks else []
    if not all(terrain.buildable[site].all() for site in sites):
        return Wall(top, bottom)
    return Wall(top, bottom, depots, barracks)


def _plain(point: Any) -> Point:
    return round(point.x * 2) / 2, round(point.y * 2) / 2
