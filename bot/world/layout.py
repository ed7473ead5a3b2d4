"""The map as seen from our start."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bot.world.bases import Base, find_bases
from bot.world.neutrals import Neutrals
from bot.world.paths import Paths
from bot.world.terrain import VISIBLE, Cells, Terrain, cell
from bot.world.units import Point, Units, distances, select
from bot.world.wall import Wall, find_wall

_MAIN_RADIUS = 28.0


@dataclass(frozen=True, eq=False)
class Layout:
    start: Point
    enemy_starts: tuple[Point, ...]  # those still possible, the nearest first; never empty
    bases: tuple[Base, ...]  # ours first, then by walking distance; islands last
    main: np.ndarray  # the cells of our main base
    wall: Wall | None
    enemy_found: bool = False  # whether we have seen the place where the enemy started

    def narrowed(self, enemy: Units, visibility: Cells) -> "Layout":
        """Without the starts that this step's sight rules out."""
        if self.enemy_found:
            return self
        seen = [start for start in self.enemy_starts if visibility[cell(start)] == VISIBLE]
        if len(self.enemy_starts) == 1:
            return replace(self, enemy_found=True) if seen else self
        buildings = select(enemy, enemy["structure"])
        for start in self.enemy_starts:
            if (distances(buildings, start) < _MAIN_RADIUS).any():
                return replace(self, enemy_starts=(start,))
        unseen = tuple(start for start in self.enemy_starts if start not in seen)
        return replace(self, enemy_starts=unseen or self.enemy_starts[:1]) if seen else self

    def natural_of(self, start: Point, paths: Paths) -> Point:
        others = [base.position for base in self.bases if base.position != start]
        return min(others, key=paths.to(start).distance, default=start)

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
