"""A guard that stays where flyers have raided, since they come back once it has gone."""

import math
from dataclasses import dataclass

import numpy as np

from bot.army.groups import detach, worth
from bot.army.intrusions import Intrusion
from bot.army.squad import Squad, Stance
from bot.rules.clock import loops
from bot.rules.stats import GROUND
from bot.world import Point, World
from bot.world.units import distances, position, select, towards

_WATCH_KEPT = loops(60)
_NEAR_THE_ARMY = 16.0  # cells from the front; such a base needs no guard of its own
_FROM_THE_HALL = 5.0
_LARGEST_SHARE = 0.5  # of the free army's value


@dataclass(frozen=True)
class _Raid:
    intrusion: Intrusion
    until: int


class Sentries:
    def __init__(self) -> None:
        self._raids: dict[Point, _Raid] = {}  # by the hall
        self._serving: set[int] = set()

    def step(self, world: World, intrusions: list[Intrusion], free: np.ndarray) -> list[Squad]:
        """Takes its soldiers out of `free`."""
        raided = {
            hall: _Raid(intrusion, world.loop + _WATCH_KEPT)
            for intrusion in intrusions
            if (hall := _raided_hall(world, intrusion))
        }
        self._raids = {at: raid for at, raid in self._raids.items() if world.loop < raid.until}
        self._raids |= raided
        squads = []
        for number, (hall, raid) in enumerate(self._raids.items(), start=1):
            if hall in raided or not free.any():
                continue
            raiders, place = raid.intrusion.units, raid.intrusion.place
            value = min(raid.intrusion.value, _LARGEST_SHARE * worth(world, world.own)[free].sum())
            post = world.paths.nearest_open(towards(hall, place, _FROM_THE_HALL))
            rows = detach(world, free, raiders, post, value, self._serving)
            free[rows] = False
            if len(rows):
                squads.append(Squad(f"sentries {number}", rows, Stance.GUARD, post, place))
        self._serving = {tag for squad in squads for tag in world.own["tag"][squad.rows].tolist()}
        return squads


def _raided_hall(world: World, intrusion: Intrusion) -> Point | None:
    units = intrusion.units
    armed = select(units, world.catalogue.weapons["attacks"][units["type"], GROUND] > 0)
    if not len(armed) or not armed["flying"].all() or not len(world.halls):
        return None
    hall = position(world.halls, distances(world.halls, intrusion.place).argmin())
    return hall if math.dist(hall, world.front) > _NEAR_THE_ARMY else None
