"""An SCV into the enemy's main, reapers after it, marines on watch, and scans."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot import sweeps
from bot.army.search import Search
from bot.army.squad import Squad, Stance
from bot.orders import Order
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.strategy.rushes import HIDDEN_BUILDINGS
from bot.world import Point, World
from bot.world.paths import Paths
from bot.world.units import CARRYING, distances, position, select

_TOUR_RADIUS, _TOUR_STOPS = 11.0, 7
_STOP_REACHED = 4.0
_STOP_GIVEN_UP = loops(50)
_BEFORE_NATURAL = 6  # cells
_SCOUT_HURT = 20.0
_FIRST_PICKET, _PICKET_EVERY = loops(200), loops(40)
_PICKET_AT = 0.3  # of the way from them to us
_FIRST_PATROL, _PATROL_EVERY = loops(400), loops(75)
_FIRST_SCAN, _SCAN_EVERY = loops(255), loops(100)
_REAPERS_JOIN_ARMY = loops(270)


@dataclass
class _Post:
    """A job for one marine, who is replaced after a while if he is killed."""

    due: int
    every: int
    spare_marines: int
    marine: int = 0


class Scouts:
    def __init__(self, search: Search) -> None:
        self._search = search
        self.worker: int | None = None
        self._worker_sent = self._home_searched = False
        self._tours: dict[int, tuple[list[Point], int]] = {}  # stops left, and the next's deadline
        self._picket = _Post(_FIRST_PICKET, _PICKET_EVERY, spare_marines=5)
        self._patrol = _Post(_FIRST_PATROL, _PATROL_EVERY, spare_marines=16)
        self._base: Point | None = None
        self._scan_due = _FIRST_SCAN

    def squads(self, world: World, free: np.ndarray, alarmed: bool) -> list[Squad]:
        """Takes its soldiers out of `free`. When `alarmed`, they are needed at home."""
        own, squads = world.own, []
        if not alarmed and world.loop < _REAPERS_JOIN_ARMY:
            for row in np.flatnonzero(free & (own["kind"] == U.REAPER.value)).tolist():
                stop = self._next_stop(world, int(own["tag"][row]), endless=True)
                squads.append(self._squad(world, row, stop or world.front))
        if not alarmed:
            road = _watch_post(world.paths, world.layout.start, world.layout.enemy_starts[-1])
            squads += self._post(world, free, self._picket, road)
            squads += self._post(world, free, self._patrol, self._next_base(world))
        for squad in squads:
            free[squad.rows] = False
        return squads

    def orders(
        self, world: World, idle_workers: np.ndarray, alarmed: bool, rush: str
    ) -> list[Order]:
        if alarmed:
            self.worker = None
            return []
        if rush == HIDDEN_BUILDINGS and not self._home_searched:
            self._search_home(world, idle_workers)
        return self._walk_worker(world, idle_workers) + self._scan(world)

    def _post(self, world: World, free: np.ndarray, post: _Post, place: Point) -> list[Squad]:
        if post.marine not in world.row_of and world.loop >= post.due:
            posted = np.isin(world.own["tag"], (self._picket.marine, self._patrol.marine))
            marines = np.flatnonzero(free & ~posted & (world.own["kind"] == U.MARINE.value))
            if len(marines) >= post.spare_marines:
                post.marine = int(world.own["tag"][marines[-1]])
        if post.marine not in world.row_of:
            return []
        post.due = world.loop + post.every
        free[world.row_of[post.marine]] = False
        return [self._squad(world, world.row_of[post.marine], place)]

    def _next_base(self, world: World) -> Point:
        row = world.row_of.get(self._patrol.marine)
        if row is not None and (self._base is None or world.sees(self._base)):
            held = select(world.known, world.known["role"] == Role.TOWN_HALL)
            taken = [position(held, each) for each in range(len(held))]
            self._base = self._search.next_place(
                world, position(world.own, row), taken, False, True
            )
        return self._base or world.front

    def _search_home(self, world: World, idle: np.ndarray) -> None:
        """The worker abroad has seen enough, and a cannon may be rising in a corner of our base."""
        self.worker, self._home_searched = _spare_worker(world, idle), True
        if self.worker:
            stops = _tour(world, world.layout.start, world.layout.enemy_starts[-1])
            self._tours[self.worker] = stops, world.loop + _STOP_GIVEN_UP

    def _walk_worker(self, world: World, idle: np.ndarray) -> list[Order]:
        own = world.own
        if not self._worker_sent and (own["kind"] == U.BARRACKS.value).any():
            self.worker = _spare_worker(world, idle)
            self._worker_sent = self.worker is not None
        if self.worker is None:
            return []
        row = world.row_of.get(self.worker)
        fit = row is not None and own["health"][row] > _SCOUT_HURT
        stop = self._next_stop(world, self.worker, endless=False) if fit else None
        if stop is None:
            self.worker = None
            return []
        return [Order(self.worker, AbilityId.MOVE_MOVE, stop)]

    def _next_stop(self, world: World, tag: int, endless: bool) -> Point | None:
        starts = world.layout.enemy_starts
        if len(starts) > 1:
            return starts[0]
        if tag not in self._tours or (endless and not self._tours[tag][0]):
            stops = _tour(world, starts[-1], world.layout.start)
            self._tours[tag] = stops, world.loop + 2 * _STOP_GIVEN_UP
        stops, deadline = self._tours[tag]
        at = position(world.own, world.row_of[tag])
        if stops and (math.dist(at, stops[0]) < _STOP_REACHED or world.loop > deadline):
            stops = stops[1:] if world.loop <= deadline else []
            self._tours[tag] = stops, world.loop + _STOP_GIVEN_UP // 3
        return stops[0] if stops else None

    def _scan(self, world: World) -> list[Order]:
        """Where their army usually waits, when nothing else has shown it lately."""
        known = world.known
        if world.loop < self._scan_due or sweeps.affordable(world) < 2:  # one is kept for cloak
            return []
        if ((known["role"] == Role.ARMY) & (known["seen"] > world.loop - loops(30))).sum() > 8:
            self._scan_due = world.loop + _SCAN_EVERY // 2
            return []
        natural = world.layout.natural_of(world.layout.enemy_starts[-1], world.paths)
        self._scan_due = world.loop + _SCAN_EVERY
        road = world.paths.to(world.layout.start)
        return [sweeps.sweep(world, road.waypoint(natural, _BEFORE_NATURAL))]

    @staticmethod
    def _squad(world: World, row: int, place: Point) -> Squad:
        return Squad(f"scout {world.own['tag'][row]}", np.array([row]), Stance.SCOUT, place, place)


@lru_cache(1)
def _watch_post(paths: Paths, start: Point, enemy: Point) -> Point:
    """On the road, where their army will be seen setting out."""
    home = paths.to(start)
    return home.waypoint(enemy, int(_PICKET_AT * min(home.distance(enemy), paths.open.size)))


def _spare_worker(world: World, idle: np.ndarray) -> int | None:
    own = world.own
    rows = np.flatnonzero(idle & (own["buffs"] & CARRYING == 0))
    return int(own["tag"][rows[distances(own, world.front)[rows].argmin()]]) if len(rows) else None


def _tour(world: World, start: Point, other_start: Point) -> list[Point]:
    """Once round a main base from its entrance, then its natural."""
    x, y = start
    plateau = world.terrain.plateau(start)
    entry = world.paths.to(other_start).waypoint(start, int(_TOUR_RADIUS))
    angles = math.atan2(entry[1] - y, entry[0] - x) + np.linspace(0, math.tau, _TOUR_STOPS)
    ring = [
        (x + _TOUR_RADIUS * math.cos(each), y + _TOUR_RADIUS * math.sin(each)) for each in angles
    ]
    stops = [world.paths.nearest_open(stop) for stop in ring]
    return [
        *(stop for stop in stops if plateau[int(stop[1]), int(stop[0])]),
        world.layout.natural_of(start, world.paths),
    ]
