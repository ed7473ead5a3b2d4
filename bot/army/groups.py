"""Clusters of units, and what they are worth."""

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.rules.stats import AIR, GROUND
from bot.world import Point, Units, World
from bot.world.units import distances, gaps, near_any, of_kind, position, select

_STATIC_DEFENCE_WORTH = 2.0  # it is far tougher than its price
_LURKS_FOR, _LURKS_WITHIN = loops(20), 25.0
_CLOAKERS = (U.BANSHEE, U.DARKTEMPLAR, U.GHOST, U.WIDOWMINE, U.LURKERMP)
_KEEP_BONUS = 12.0  # cells, so that a defender is not swapped for one slightly nearer


def worth(world: World, units: Units) -> np.ndarray:
    """Each unit's fighting value, in minerals plus gas."""
    stats, types = world.catalogue.stats, units["type"]
    values = np.minimum(stats["value"][types], 700)
    defences = stats["armed"][types] & (units["build_progress"] == 1)
    values = np.where(
        units["structure"], np.minimum(values, 300) * _STATIC_DEFENCE_WORTH * defences, values
    )
    return np.where(
        units["role"] == Role.WORKER, values / 2, values * (units["role"] != Role.SUPPLY)
    )


def clusters(units: Units, link: float) -> list[np.ndarray]:
    """Rows of each group that steps of at most `link` connect."""
    near = gaps(units, units) <= link
    free, groups = np.ones(len(units), bool), []
    while free.any():
        group = near[free.argmax()]
        while (grown := near[group].any(axis=0)).sum() > group.sum():
            group = grown
        groups.append(np.flatnonzero(group))
        free &= ~group
    return groups


def heart(units: Units, weights: np.ndarray) -> Point:
    """The position of the unit nearest the weighted centre, so never inside a cliff."""
    weights = weights + 1.0
    centre = (
        float(units["x"] @ weights / weights.sum()),
        float(units["y"] @ weights / weights.sum()),
    )
    return position(units, distances(units, centre).argmin())


def detach(
    world: World, free: np.ndarray, foes: Units, place: Point, value: float, serving: set[int]
) -> np.ndarray:
    """Rows of the nearest free units that can hit these foes, and a raven if those can hide."""
    own, attacks = world.own, world.catalogue.weapons["attacks"][world.own["type"]] > 0
    able = attacks[:, AIR] & foes["flying"].any() | attacks[:, GROUND] & (~foes["flying"]).any()
    rows = np.flatnonzero(free & able & (world.catalogue.stats["speed"][own["type"]] > 0))
    kept = np.array([tag in serving for tag in own["tag"][rows].tolist()], bool)
    rows = rows[np.argsort(distances(own, place)[rows] - _KEEP_BONUS * kept, kind="stable")]
    rows = rows[: np.searchsorted(worth(world, own)[rows].cumsum(), value) + 1]
    eyes = free & (own["kind"] == U.RAVEN.value) & of_kind(foes, _CLOAKERS).any()
    return np.union1d(rows, np.flatnonzero(eyes)[:1])


def foes_near(world: World, units: Units, reach: float) -> Units:
    """Armed enemies, seen or remembered, within reach of any of these."""
    known = world.known
    armed = world.catalogue.stats["armed"][known["type"]] | (known["role"] == Role.ARMY)
    armed &= known["located"] & (known["build_progress"] == 1) & ~known["hallucination"]
    foes = select(known, armed & (known["role"] != Role.DECOY))
    return select(foes, near_any(foes, units, reach))


def lurking(world: World, place: Point) -> Units:
    """Soldiers that were near here a moment ago, and have most likely only stepped out of sight."""
    known = world.known
    lately = ~known["located"] & (known["seen"] > world.loop - _LURKS_FOR)
    near = distances(known, place) < _LURKS_WITHIN
    return select(known, lately & near & (known["role"] == Role.ARMY))
