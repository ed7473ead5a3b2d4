"""A sieged tank shoots further than it sees. A spotter or a scan makes up the difference."""

import math
from typing import NamedTuple

import numpy as np
from sc2.ids.ability_id import AbilityId

from bot import sweeps
from bot.army.squad import Squad
from bot.journal import Journal
from bot.orders import Order
from bot.rules.stats import AIR, GROUND
from bot.tanks.config import TankConfig
from bot.tanks.decision import Goal
from bot.tanks.morph import LATENCY
from bot.tanks.spots import is_above
from bot.tanks.survey import MOBILE
from bot.tanks.tank import Tank
from bot.world import Point, World
from bot.world.terrain import cell
from bot.world.units import distances, position, towards

_SCAN_PAST = 4.0  # cells beyond the target, to show what stands behind it
_SIGHT_SLACK = 1.2  # vision goes by whole cells
_SAFETY = 0.5  # cells that a spotter keeps beyond any weapon's reach
_SPOTTER_WITHIN = 25.0
_SPOTTER_PATIENCE = 70  # loops, after which a scan is tried as well
_SAME_TARGET = 1.5  # cells; a building's tag changes as it comes into sight


class _Errand(NamedTuple):
    order: Order
    target: Point
    since: int


class Scanner:
    """Shared by all squads, so that two never scan for the same thing."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._shows_by = 0

    def is_ready(self, world: World) -> bool:
        return bool(sweeps.under_way(world) or sweeps.affordable(world))

    def scan(self, world: World, tank: Point, target: Point) -> list[Order]:
        covered = any(math.dist(target, at) < sweeps.RADIUS for at in sweeps.under_way(world))
        if not sweeps.affordable(world) or covered or world.loop < self._shows_by:
            return []
        self._shows_by = world.loop + LATENCY
        x, y = world.terrain.inside(towards(target, tank, -_SCAN_PAST))
        order = sweeps.sweep(world, (x, y))
        self._journal.note(world.loop, "scan", order.tag, "scan", "targets for tanks", x=x, y=y)
        return [order]


class Vision:
    """For the tanks of one squad."""

    def __init__(self, config: TankConfig, scanner: Scanner) -> None:
        self._config, self._scanner = config, scanner
        self._errand: _Errand | None = None

    def can_see_far(self, world: World, squad: Squad) -> bool:
        return bool(world.own["flying"][squad.rows].any()) or self._scanner.is_ready(world)

    def orders(self, world: World, squad: Squad, tanks: list[Tank]) -> list[Order]:
        ready = [tank for tank in tanks if tank.is_set]
        blind = [tank for tank in ready if tank.around.hidden >= 0 and not tank.around.targets]
        if not (ready and self._errand and _still_serves(world, self._errand)):
            self._errand = None
        # The first shell brings the enemy out, so it waits for the guns still setting up.
        if blind and not any(tank.post and not tank.is_set for tank in tanks):
            tank = min(blind, key=lambda each: each.around.hidden_gap)
            target = position(world.known, tank.around.hidden)
            if not self._errand or world.sees(self._errand.target):
                self._errand = _send_spotter(world, squad, tank.at, target) or self._errand
            if self._needs_scan(world, blind) and (
                scan := self._scanner.scan(world, tank.at, target)
            ):
                return scan
        return [self._errand.order] if self._errand else []

    def _needs_scan(self, world: World, blind: list[Tank]) -> bool:
        if self._errand and world.loop - self._errand.since <= _SPOTTER_PATIENCE:
            return False
        # A siege that would otherwise come to nothing is worth a scan for any target.
        waited = world.loop - self._config.patience // 2
        stuck = all(
            tank.post and tank.post.goal is Goal.OUTRANGE and tank.last_useful < waited
            for tank in blind
        )
        return stuck or max(tank.around.hidden_value for tank in blind) >= self._config.scan_worth


def _send_spotter(world: World, squad: Squad, tank: Point, target: Point) -> _Errand | None:
    """A flyer if there is one, else the unit that sees furthest, wherever it is safe."""
    own = world.own
    rows = squad.rows[own["kind"][squad.rows] != MOBILE]
    stats, walks = world.catalogue.stats.take(own["type"][rows]), distances(own, target)[rows]
    order = np.lexsort((walks, -stats["sight"], ~own["flying"][rows]))
    order = order[((stats["speed"] > 0) & (walks < _SPOTTER_WITHIN))[order]]
    _, nearest_of_each_kind = np.unique(stats["kind"][order], return_index=True)
    for index in order[np.sort(nearest_of_each_kind)].tolist():
        row, sight = int(rows[index]), float(stats["sight"][index])
        place = world.terrain.inside(towards(target, tank, sight - _SIGHT_SLACK))
        on_foot = world.paths.open[cell(place)] and not is_above(world, target, place)
        if (own["flying"][row] or on_foot) and _is_safe(world, row, place):
            move = Order(int(own["tag"][row]), AbilityId.MOVE_MOVE, place)
            return _Errand(move, target, world.loop)
    return None


def _still_serves(world: World, errand: _Errand) -> bool:
    row, known = world.row_of.get(errand.order.tag), world.known
    there = (known["located"] & (distances(known, errand.target) < _SAME_TARGET)).any()
    assert isinstance(errand.order.target, tuple)
    return row is not None and bool(there) and _is_safe(world, row, errand.order.target)


def _is_safe(world: World, row: int, place: Point) -> bool:
    known = world.known
    guns = world.catalogue.weapons[:, AIR if world.own["flying"][row] else GROUND]
    reach = guns["range"][known["type"]] + known["radius"] + world.own["radius"][row] + _SAFETY
    armed = (guns["attacks"][known["type"]] > 0) & known["located"]
    return not (armed & (distances(known, place) <= reach)).any()
