"""The map as seen from our start."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bot.world.bases import Base, find_bases
from bot.world.neutrals import Neutrals
from bot.world.paths import Paths
from bot.world.terrain import Terrain
from bot.world.units import Point
from bot.world.wall import Wall, find_wall


@dataclass(frozen=True, eq=False)
class Layout:
    start: Point
    enemy_starts: tuple[Point, ...]
    bases: tuple[Base, ...]  # ours first, then by walking distance; islands last
    main: np.ndarray  # the cells of our main base
    wall: Wall | None

    def base_near(self, point: Point) -> Base:
        return min(self.bases, key=lambda base: math.dist(base.position, point))


def survey(
    terrain: Terrain, neutrals: Neutrals, paths: Paths, game_info: Any, start: Point
) -> Layout:
    from_home = paths.to(start)
    enemy_starts = sorted(
        ((at.x, at.y) for at in game_info.start_locations), key=from_home.distance
    ) or [terrain.middle]
    bases = find_bases(terrain, neutrals, [start, *enemy_starts])
    bases.sort(key=lambda base: from_home.distance(base.position))
    wall = find_wall(terrain, game_info, start, paths.to(enemy_starts[-1]))
    return Layout(start, tuple(enemy_starts), tuple(bases), terrain.plateau(start), wall)
