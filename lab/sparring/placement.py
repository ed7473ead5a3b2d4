"""Finds room for a structure on the bot's own grids, with no query to the game."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.position import Point2
from sc2.units import Units
from scipy import ndimage

from bot.rules.catalogue import standard
from bot.rules.tech import PRODUCERS

Mask = NDArray[np.bool_]
Plot = tuple[U, Point2]

_LANE = 2  # cells that a tank or an immortal needs
_ADD_ON_WIDTH = 2
_HALL_SIZE = 5
_RAMP_CLEARANCE = 3
_POWER_MARGIN = 0.3
_DETOUR = 8.0  # how much farther a builder will walk to a better spot
_SAME_LEVEL = 8  # height bytes; a cliff is 16
_DEFENCES = (U.MISSILETURRET, U.PHOTONCANNON, U.SPORECRAWLER, U.SPINECRAWLER, U.SHIELDBATTERY)
_WALKED_OVER = (U.SUPPLYDEPOT, U.SUPPLYDEPOTLOWERED, U.CREEPTUMORBURROWED)


def powered(bot: BotAI, xs: np.ndarray, ys: np.ndarray) -> Mask:
    covered = np.zeros(xs.shape, bool)
    for source in bot.state.psionic_matrix.sources:
        x, y = source.position
        covered |= np.hypot(xs - x, ys - y) < source.radius - _POWER_MARGIN
    return covered


def _box(centre: Point2, width: int, height: int, extra_right: int = 0) -> tuple[slice, slice]:
    left, bottom = round(centre.x - width / 2), round(centre.y - height / 2)
    return np.s_[max(bottom, 0) : bottom + height, max(left, 0) : left + width + extra_right]


def _plot(kind: U, centre: Point2) -> tuple[slice, slice]:
    side = standard().unit(kind).footprint
    return _box(centre, side, side, _ADD_ON_WIDTH * (kind in PRODUCERS))


def _fits(free: Mask, width: int, height: int, margin: int = 0) -> Mask:
    """Where a box can have its lower left cell, with a free margin around it."""
    size = (height + 2 * margin, width + 2 * margin)
    origin = [margin - side // 2 for side in size]
    return ndimage.minimum_filter(free, size, origin=origin, mode="constant")


class Placement:
    def __init__(self, bot: BotAI) -> None:
        self._bot = bot
        self._land = bot.game_info.placement_grid.data_numpy > 0
        walkable = bot.game_info.pathing_grid.data_numpy > 0
        self._land &= ~ndimage.binary_dilation(walkable & ~self._land, iterations=_RAMP_CLEARANCE)
        self._fixed = np.zeros_like(self._land)  # resources, rocks and the sites of town halls
        self._mining = np.zeros_like(self._land)
        bases: dict[Point2, Units] = bot.expansion_locations_dict
        for base, resources in bases.items():
            self._fixed[_box(base, _HALL_SIZE, _HALL_SIZE)] = True
            for resource in resources:
                for share in (0.4, 0.6, 0.8):
                    self._mining[_box(base + (resource.position - base) * share, 3, 3)] = True
        for unit in (*bot.resources, *bot.destructables, *bot.watchtowers):
            side = int(2 * unit.radius)
            self._fixed[_box(unit.position, side, 1 if unit.is_mineral_field else side)] = True

    def find(self, kind: U, near: Point2, reach: float, planned: Iterable[Plot]) -> Point2 | None:
        """The best spot within reach of a point, on the same level as that point."""
        bot, side = self._bot, standard().unit(kind).footprint
        standing = [(s.type_id, s.position) for s in (*bot.structures, *bot.enemy_structures)]
        rows, columns = np.nonzero(self._room(kind, [*standing, *planned]))
        xs, ys = columns + side / 2, rows + side / 2
        walk = np.hypot(xs - near.x, ys - near.y)
        heights = bot.game_info.terrain_height
        allowed = (walk <= reach) & (
            abs(heights.data_numpy[rows, columns] - float(heights[near.rounded])) < _SAME_LEVEL
        )
        if kind == U.PYLON:
            walk = walk + _DETOUR * powered(bot, xs, ys)
        elif bot.race == Race.Protoss:
            allowed &= powered(bot, xs, ys)
        elif kind == U.SUPPLYDEPOT:
            # Depots take the edges, which leaves the middle to larger buildings.
            walk += _DETOUR * _fits(self._land & ~self._fixed, side, side, _LANE)[rows, columns]
        if not allowed.any():
            return None
        best = np.where(allowed, walk, np.inf).argmin()
        return Point2((float(xs[best]), float(ys[best])))

    def _room(self, kind: U, plots: list[Plot]) -> Mask:
        solid, flat = self._fixed.copy(), np.zeros_like(self._fixed)
        for other, centre in plots:
            (flat if other in _WALKED_OVER else solid)[_plot(other, centre)] = True
        creep = self._bot.state.creep.data_numpy > 0
        zerg = self._bot.race == Race.Zerg
        free = self._land & ~solid & ~flat & (creep if zerg else ~creep)
        side = standard().unit(kind).footprint
        width = side + _ADD_ON_WIDTH * (kind in PRODUCERS)
        if kind in _DEFENCES:
            return _fits(free, width, side)
        room = _fits(free & ~self._mining, width, side)
        if kind in _WALKED_OVER:
            return room
        lane = 1 if zerg else _LANE  # creep is scarce
        return room & _fits(~solid, width, side, lane) & _fits(self._land, width, side, 1)
