"""Where town halls go."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from bot.world.neutrals import Neutrals
from bot.world.terrain import Terrain
from bot.world.units import Point, distances, gaps, position

HALL_SIZE = 5
_CLUSTER_LINK = 8.5
_SAME_LEVEL = 10  # height bytes; a cliff is 16
_MINERAL_CLEARANCE, _GEYSER_CLEARANCE = 6.0, 7.0
_MINING_REACH = 10.0
_LEAST_PATCHES, _MOST_PATCHES = 4, 9
_TOUCHING = 2.3


@dataclass(frozen=True)
class Base:
    position: Point
    minerals: tuple[Point, ...]
    geysers: tuple[Point, ...]

    @property
    def mineral_line(self) -> Point:
        x, y = np.mean(self.minerals or [self.position], axis=0).tolist()
        return x, y


def find_bases(terrain: Terrain, neutrals: Neutrals, starts: list[Point]) -> list[Base]:
    """One base for each start, and for each cluster of resources that has room for a hall."""
    minerals = neutrals.minerals.compress(~_in_walls(neutrals))
    resources = np.concatenate([minerals, neutrals.geysers])
    is_geyser = np.arange(len(resources)) >= len(minerals)
    levels = terrain.height[resources["y"].astype(int), resources["x"].astype(int)].astype(int)
    linked = gaps(resources, resources) <= _CLUSTER_LINK
    linked &= abs(levels[:, None] - levels) <= _SAME_LEVEL
    count, clusters = connected_components(linked)
    fits = ndimage.minimum_filter(terrain.buildable, HALL_SIZE, mode="constant")

    spots = list(starts)
    for cluster in range(count):
        members = resources.compress(clusters == cluster)
        if not any((distances(members, start) < _MINING_REACH).any() for start in starts):
            spots.extend(_hall_spot(terrain, fits, members, resources, is_geyser))
    bases = [Base(spot, _around(minerals, spot), _around(neutrals.geysers, spot)) for spot in spots]
    return [
        base for base in bases if base.position in starts or len(base.minerals) >= _LEAST_PATCHES
    ]


def _in_walls(neutrals: Neutrals) -> np.ndarray:
    """Patches that are there to block a path: the thin kind, or more touching than a base has."""
    patches = neutrals.minerals
    thin = [kind for kind, name in neutrals.names.items() if name == "MineralField450"]
    _, runs = connected_components(gaps(patches, patches) < _TOUCHING)
    return np.isin(patches["type"], thin) | (np.bincount(runs)[runs] > _MOST_PATCHES)


def _hall_spot(
    terrain: Terrain, fits: np.ndarray, members: np.ndarray, resources: np.ndarray, gas: np.ndarray
) -> list[Point]:
    """The legal spot closest to a cluster's resources, if there is one."""
    left = max(int(members["x"].min() - _MINING_REACH), 0)
    bottom = max(int(members["y"].min() - _MINING_REACH), 0)
    right, top = int(members["x"].max() + _MINING_REACH), int(members["y"].max() + _MINING_REACH)
    ys, xs = np.nonzero(fits[bottom:top, left:right])
    spots = np.rec.fromarrays(
        [xs + left + 0.5, ys + bottom + 0.5], dtype=[("x", float), ("y", float)]
    )
    level = np.median(terrain.height[members["y"].astype(int), members["x"].astype(int)])
    legal = abs(terrain.height[ys + bottom, xs + left] - level) <= _SAME_LEVEL
    legal &= (gaps(spots, resources) >= np.where(gas, _GEYSER_CLEARANCE, _MINERAL_CLEARANCE)).all(1)
    # Resources out of reach count as equally far, so a mineral wall nearby does not pull the hall.
    walks = np.minimum(gaps(spots, members), _MINING_REACH + 2).sum(axis=1)
    return [position(spots, np.where(legal, walks, np.inf).argmin())] if legal.any() else []


def _around(resources: np.ndarray, spot: Point) -> tuple[Point, ...]:
    apart = distances(resources, spot)
    near = [position(resources, row) for row in np.flatnonzero(apart <= _MINING_REACH)]
    return tuple(sorted(near, key=lambda at: (np.hypot(at[0] - spot[0], at[1] - spot[1]), at)))
