"""Workers who fight, and no more of them than the fight needs."""

import math

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.army.groups import worth
from bot.army.intrusions import Intrusion
from bot.rules.facts import Role
from bot.rules.stats import GROUND
from bot.world import Point, Units, World
from bot.world.terrain import cell
from bot.world.units import distances, gaps, of_kind, select

_WORTH_OF_AN_SCV = 22.0  # in a fight, a little under an enemy worker's
_ALARM, _LEASH, _CALL_UP_RANGE = 8.5, 13.0, 30.0  # cells from a hall: to start, and to go on
_PROXY_LEASH = 24.0
_WOUNDED = 12.0  # health at which an SCV goes back to the minerals, through the crowd
_SCVS_AGAINST = {U.PHOTONCANNON: 4, U.SPINECRAWLER: 4, U.BUNKER: 3, U.PYLON: 2}
_HOPELESS = 1.6  # intruders' worth against all that could answer them
_AN_ARMY = 700.0
_SLOW_ENOUGH = 0.15  # cells a loop; faster ranged units are never caught


def call_up(
    world: World, intrusion: Intrusion, free: np.ndarray, serving: set[int]
) -> tuple[np.ndarray, Point]:
    """Rows of the SCVs to send out of the `free` ones, and where."""
    own = world.own
    wanted, place = _need(world, intrusion, _LEASH if serving else _ALARM)
    if wanted <= 0:
        return np.zeros(0, int), place
    apart = distances(own, place)
    fit = (own["kind"] == U.SCV.value) & (own["health"] > _WOUNDED) & (apart < _CALL_UP_RANGE)
    rows = np.flatnonzero(free & fit)
    unarmed = not world.army_value
    if wanted > len(rows) and unarmed:
        rows = np.flatnonzero(fit & (apart < _LEASH))  # builders too
    if wanted > _HOPELESS * len(rows) + 2 and not unarmed:
        return np.zeros(0, int), place
    veterans = np.array([tag in serving for tag in own["tag"][rows].tolist()], bool)
    cost = apart[rows] - own["health"][rows] / 5 - _CALL_UP_RANGE * veterans
    return rows[np.argsort(cost, kind="stable")[:wanted]], place


def _need(world: World, intrusion: Intrusion, leash: float) -> tuple[int, Point]:
    foes = select(intrusion.units, ~intrusion.units["flying"] & ~intrusion.units["undetected"])
    halls = select(world.halls, world.halls["build_progress"] == 1)
    if not len(foes) or not len(halls):
        return 0, intrusion.place
    from_hall = gaps(foes, halls).min(axis=1)
    soldiers = select(world.own, world.own["role"] == Role.ARMY)
    help_at_hand = worth(world, soldiers)[
        distances(soldiers, intrusion.place) < _CALL_UP_RANGE
    ].sum()
    if intrusion.value > _AN_ARMY and not world.layout.main[cell(intrusion.place)]:
        return 0, intrusion.place  # they are better off running
    mobile = select(foes, ~foes["structure"] & _catchable(world, foes))
    at_home = ~foes["structure"] & (from_hall < leash)
    rising = select(foes, foes["structure"] & (from_hall < _PROXY_LEASH))
    if (foes["structure"] & (worth(world, foes) > 0)).any() and not at_home.any():
        return 0, intrusion.place  # a finished cannon is for the army
    wanted = sum(crew * int(of_kind(rising, [kind]).sum()) for kind, crew in _SCVS_AGAINST.items())
    if wanted:
        danger = np.argmax(~of_kind(rising, [U.PYLON]))
        place = float(rising["x"][danger]), float(rising["y"][danger])
        return min(wanted + len(mobile), 12) - int(help_at_hand / _WORTH_OF_AN_SCV / 2), place
    if not at_home.any() or not len(mobile) or intrusion.behind_wall:
        return 0, intrusion.place
    if len(mobile) == 1 and mobile["role"][0] == Role.WORKER and not _is_harassing(world, mobile):
        return 0, intrusion.place
    shortfall = worth(world, select(foes, ~foes["structure"])).sum() * 1.2 - help_at_hand
    nearest = int(np.where(at_home, from_hall, np.inf).argmin())
    return math.ceil(shortfall / _WORTH_OF_AN_SCV), (
        float(foes["x"][nearest]),
        float(foes["y"][nearest]),
    )


def _catchable(world: World, foes: Units) -> np.ndarray:
    weapons = world.catalogue.weapons[foes["type"], GROUND]
    slow = world.catalogue.stats["speed"][foes["type"]] < _SLOW_ENOUGH
    return (weapons["splash_shape"] == 0) & ((weapons["range"] < 1) | slow)


def _is_harassing(world: World, worker: Units) -> bool:
    hurt = select(
        world.own,
        (world.own["role"] == Role.WORKER) & (world.own["health"] < world.own["health_max"]),
    )
    return bool((gaps(hurt, worker) < 3).any())
