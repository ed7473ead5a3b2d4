"""Clusters of units, and what they are worth."""

import numpy as np

from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.world import Point, Units, World
from bot.world.units import distances, gaps, near_any, position, select

_STATIC_DEFENCE_WORTH = 2.0  # it is far tougher than its price
_LURKS_FOR, _LURKS_WITHIN = loops(20), 25.0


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
