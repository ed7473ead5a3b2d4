"""Enemies in or at our bases."""

from dataclasses import dataclass

import numpy as np

from bot.army.groups import clusters, heart, worth
from bot.rules.facts import Role
from bot.rules.stats import GROUND
from bot.world import Point, Units, World
from bot.world.units import near_any, select

BUILDING_RADIUS = 4.0  # with a margin
_AT_A_BUILDING, _AT_A_HALL, _PROXY_REACH = 11.0, 17.0, 28.0
_LINK = 10.0


@dataclass(frozen=True, eq=False)
class Intrusion:
    units: Units  # with those that follow them from further out
    place: Point
    value: float
    behind_wall: bool  # all of them are kept out by our wall


def find_intrusions(world: World) -> list[Intrusion]:
    """The largest first."""
    known = world.known
    foes = select(known, known["located"] & (known["role"] != Role.DECOY) & ~known["hallucination"])
    buildings = select(world.own, world.own["structure"])
    if not len(foes) or not len(buildings):
        return []
    reach = np.where(buildings["role"] == Role.TOWN_HALL, _AT_A_HALL, _AT_A_BUILDING)
    ranges = world.catalogue.weapons["range"][foes["type"], GROUND]
    slack = np.where(foes["structure"], _PROXY_REACH - _AT_A_HALL, np.maximum(ranges - 7, 0))
    inside = near_any(foes, buildings, reach + slack[:, None])
    if not inside.any():
        return []
    in_main = world.layout.main[foes["y"].astype(int), foes["x"].astype(int)] | foes["flying"]
    walled = world.layout.wall is not None and world.walled_in
    intrusions = []
    for rows in clusters(foes, _LINK):
        if inside[rows].any():
            units, entered = foes.take(rows), foes.take(rows[inside[rows]])
            place = heart(entered, worth(world, entered))
            kept_out = walled and not in_main[rows].any()
            intrusions.append(Intrusion(units, place, float(worth(world, units).sum()), kept_out))
    return sorted(intrusions, key=lambda intrusion: -intrusion.value)
