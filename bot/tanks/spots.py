"""Choosing positions: spread out, on high ground, behind the line and out of the enemy's reach."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bot.rules.stats import GROUND
from bot.tanks.config import TankConfig
from bot.tanks.survey import LOOKOUT, SIEGED
from bot.world import Point, Units, World
from bot.world.terrain import cell
from bot.world.units import distances, near_any, position, select, towards

_CLIFF = 16  # height bytes
_UPHILL = _CLIFF // 2  # a ground unit does not see what is this far above it
_GUARD_RADIUS = 11  # cells from the point held, so that every post covers it
_HOP_RADIUS = 6
_SAFETY = 0.6  # cells kept beyond a fort's reach
_RANGE_SLACK = 0.4  # a tank stops only about where it is sent
_SIGHT_SLACK = 0.9
_WALK_COST = 0.15  # of a cell walked, in cells from the ideal spot
_AHEAD_COST = 1.5  # of a cell in front of the line
_CROWDING_COST = 4.0  # of each cell by which two posts are nearer than the spacing
_OVERLAP = 1.9  # two hulls
_OWN_SIGHT_WORTH = 8.0
_SPOTS_WITHIN = 10.0
_LONGEST_DETOUR = 30.0


@dataclass
class Spots:
    """Candidate positions, and how good each is."""

    xs: np.ndarray
    ys: np.ndarray
    scores: np.ndarray

    def take(self, tank: Point, taken: Iterable[Point], spacing: float) -> Point | None:
        """The best for one tank, given where the others stand or are going."""
        scores = self.scores - _WALK_COST * self.distances(tank)
        for other in taken:
            apart = self.distances(other)
            scores -= _CROWDING_COST * np.maximum(spacing - apart, 0.0)
            scores[apart < _OVERLAP] = -np.inf
        if not len(scores) or scores.max() == -np.inf:
            return None
        best = scores.argmax()
        return float(self.xs[best]), float(self.ys[best])

    def distances(self, point: Point) -> np.ndarray:
        return np.hypot(self.xs - point[0], self.ys - point[1])


def guarding(
    world: World, fit: np.ndarray, held: Point, facing: Point, config: TankConfig
) -> Spots:
    spots = _round(world, fit, held, _GUARD_RADIUS, held, config)
    ux, uy = towards((0.0, 0.0), (facing[0] - held[0], facing[1] - held[1]), 1.0)
    ahead = (spots.xs - held[0]) * ux + (spots.ys - held[1]) * uy
    spots.scores -= spots.distances(towards(held, facing, -config.setback))
    spots.scores -= _AHEAD_COST * np.maximum(ahead, 0.0)
    return spots


def covering(world: World, fit: np.ndarray, near: Point, config: TankConfig) -> Spots:
    spots = _round(world, fit, near, _HOP_RADIUS, near, config)
    spots.scores -= spots.distances(near)
    return spots


def outranging(world: World, fit: np.ndarray, row: int, start: Point, config: TankConfig) -> Spots:
    """From where to shell one of `world.known`, coming from `start`."""
    target = position(world.known, row)
    reach = reach_on(world, row) - _RANGE_SLACK
    spots = _round(world, fit, target, int(reach) + 1, start, config)
    apart = spots.distances(target)
    spots.scores -= spots.distances(towards(target, start, reach)) / 2
    spots.scores[apart > reach] = -np.inf
    spots.scores -= (reach - apart) / 2
    return spots


def in_sight(world: World, spots: Spots, row: int) -> Spots:
    """The same spots, favouring those from which a tank sees a fort with its own eyes."""
    if world.catalogue.stats["speed"][world.known["type"][row]] > 0:
        return spots
    target, height = position(world.known, row), world.terrain.height
    level = height[spots.ys.astype(int), spots.xs.astype(int)] > int(height[cell(target)]) - _UPHILL
    near = spots.distances(target) <= world.catalogue.stats[SIEGED].sight - _SIGHT_SLACK
    return Spots(spots.xs, spots.ys, spots.scores + _OWN_SIGHT_WORTH * (near & level))


def sees(world: World, tank: Point, row: int) -> bool:
    target = position(world.known, row)
    near = math.dist(tank, target) <= world.catalogue.stats[SIEGED].sight - _SIGHT_SLACK
    return bool(near) and not is_above(world, target, tank)


def is_above(world: World, place: Point, other: Point) -> bool:
    height = world.terrain.height
    return int(height[cell(place)]) - int(height[cell(other)]) >= _UPHILL


def reach_on(world: World, row: int) -> float:
    """A sieged tank's range against one of `world.known`, from centre to centre."""
    gun, tank = world.catalogue.weapons[SIEGED, GROUND], world.catalogue.stats[SIEGED]
    return float(gun.range + tank.radius + world.known["radius"][row])


def forts(world: World) -> Units:
    """What shoots at the ground and cannot move: static defence, sieged tanks, lurkers."""
    known, catalogue = world.known, world.catalogue
    armed = catalogue.weapons["attacks"][known["type"], GROUND] > 0
    still = catalogue.stats["speed"][known["type"]] == 0
    return select(known, armed & still & known["located"] & (known["build_progress"] >= 1))


def has_spotter(world: World, dug_in: Units) -> np.ndarray:
    """Whether each has a flyer with it, which can hover ahead and see for it."""
    known = world.known
    flyers = select(known, known["flying"] & known["located"] & ~known["structure"])
    return near_any(dug_in, flyers, _SPOTS_WITHIN)


def exposed(world: World, dug_in: Units, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Whether a fort reaches each place. One that we cannot out-range must also see it."""
    stats, ranges = world.catalogue.stats, world.catalogue.weapons["range"][:, GROUND]
    types, hull = dug_in["type"], stats[SIEGED].radius
    short_sighted = (ranges[types] >= ranges[SIEGED]) & ~has_spotter(world, dug_in)
    reach = np.where(short_sighted, stats["sight"][types], ranges[types] + dug_in["radius"])
    apart = np.hypot(xs[:, None] - dug_in["x"], ys[:, None] - dug_in["y"])
    return np.asarray((apart < reach + hull + _SAFETY).any(axis=1))


def _round(
    world: World, fit: np.ndarray, centre: Point, radius: int, start: Point, config: TankConfig
) -> Spots:
    """The fit and safe cells round a point, scored by height and by the walk from `start`."""
    row, column = cell(centre)
    bottom, left = max(row - radius, 0), max(column - radius, 0)
    rows, columns = np.nonzero(fit[bottom : row + radius + 1, left : column + radius + 1])
    xs, ys = columns + left + 0.5, rows + bottom + 0.5
    walks = world.paths.to(start).distances(xs, ys)
    detours = walks - np.hypot(xs - start[0], ys - start[1])
    dug_in = forts(world)
    dug_in = select(dug_in, distances(dug_in, centre) < radius + LOOKOUT)
    good = (np.hypot(xs - centre[0], ys - centre[1]) <= radius) & (detours < _LONGEST_DETOUR)
    good &= ~exposed(world, dug_in, xs, ys)
    xs, ys, height = xs[good], ys[good], world.terrain.height
    above = height[ys.astype(int), xs.astype(int)] - float(
        height[cell(world.terrain.inside(centre))]
    )
    levels = np.clip(np.round(above / _CLIFF), -1, 1)
    return Spots(xs, ys, config.high_ground_worth * levels - _WALK_COST * detours[good])
