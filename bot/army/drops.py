"""A medivac of marines for a mineral line that the enemy's army does not cover."""

import math
from enum import Enum

import numpy as np
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.army.groups import foes_near, worth
from bot.army.squad import Squad, Stance
from bot.journal import Journal
from bot.orders import Order
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.world import Point, World
from bot.world.paths import Field, Paths
from bot.world.terrain import cell
from bot.world.units import distances, position, select, towards

_MARINES, _MARINES_LEFT_HOME = 8, 10
_EVERY, _LOADING_TAKES, _PICK_UP_TAKES = loops(100), loops(15), loops(4)
_SIGHT = 11.0
_ARRIVED = 3.0
_OUTNUMBERED = 0.9
_ROUTE_FRESH_FOR = loops(3)
_SEEN_PENALTY = 2.0  # for flying over walkable ground, where armies and watchers are


class _Phase(Enum):
    LOADING = "loading"
    FLYING = "flying"
    RAIDING = "raiding"
    LEAVING = "leaving"
    RETURNING = "returning"


class Drops:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._phase: _Phase | None = None
        self._since = self._medivac = 0
        self._marines: list[int] = []
        self._target: Point = (0.0, 0.0)
        self._sky: Paths | None = None
        self._route: tuple[Field, Point, int] | None = None

    def step(
        self, world: World, free: np.ndarray, alarmed: bool
    ) -> tuple[list[Squad], list[Order]]:
        """Takes the drop's units out of `free`."""
        if self._phase is None and not alarmed and world.loop - self._since > _EVERY:
            self._gather(world, free)
        if self._phase and self._medivac not in world.row_of:
            self._enter(world, None, "the medivac was lost")
        if self._phase is None:
            return [], []
        row, outside = world.row_of[self._medivac], world.rows(self._marines)
        free[row] = free[outside] = False
        self._advance(world, row, outside)
        at, aboard = position(world.own, row), world.own["cargo"][row] > 0
        if self._phase in (_Phase.LOADING, _Phase.LEAVING):
            tags = world.own["tag"][outside].tolist()
            nearest = [tags[distances(world.own, at)[outside].argmin()]] if tags else []
            fetch = [Order(self._medivac, AbilityId.LOAD_MEDIVAC, tag) for tag in nearest]
            return [], fetch + [Order(tag, AbilityId.SMART, self._medivac) for tag in tags]
        goal = world.front if self._phase in (_Phase.RETURNING, None) else self._target
        if self._phase == _Phase.RAIDING:
            rows = outside if aboard else np.append(outside, row)
            squads = [Squad("drop", rows, Stance.ATTACK, goal, goal)] * (len(rows) > 0)
            return squads, [self._unload(world, at)] * int(aboard)
        if math.dist(at, goal) < _ARRIVED:
            return [], [self._unload(world, at)]
        return [], [Order(self._medivac, AbilityId.MOVE_MOVE, self._waypoint(world, at, goal))]

    def _gather(self, world: World, free: np.ndarray) -> None:
        own, known = world.own, world.known
        medivacs = np.flatnonzero(free & (own["kind"] == U.MEDIVAC.value) & (own["cargo"] == 0))
        marines = np.flatnonzero(free & (own["kind"] == U.MARINE.value))
        halls = select(known, known["role"] == Role.TOWN_HALL)
        enough = len(medivacs) > 1 and len(marines) >= _MARINES + _MARINES_LEFT_HOME
        if not (enough and len(halls) and UpgradeId.STIMPACK in world.upgrades):
            return
        row = medivacs[own["health"][medivacs].argmax()]
        if len(foes_near(world, own.take([row]), 2 * _SIGHT)):
            return
        nearest = np.argsort(distances(own, position(own, row))[marines], kind="stable")
        self._medivac, self._marines = (
            int(own["tag"][row]),
            own["tag"][marines[nearest[:_MARINES]]].tolist(),
        )
        # Armies wait at the base nearest to us, so the one furthest by foot is the least covered.
        walks = world.paths.to(world.layout.start).distances(halls["x"], halls["y"])
        base = world.layout.base_near(position(halls, walks.argmax()))
        self._target = world.paths.nearest_open(towards(base.position, base.mineral_line, 9.0))
        self._enter(world, _Phase.LOADING, "there are marines and a medivac to spare")

    def _advance(self, world: World, row: int, outside: np.ndarray) -> None:
        own, waited = world.own, world.loop - self._since
        at, aboard = position(own, row), int(own["cargo"][row])
        party = own.take(np.append(outside, row))
        foes = foes_near(world, party, _SIGHT)
        strength = (
            worth(world, party).sum() + aboard * world.catalogue.stats["value"][U.MARINE.value]
        )
        outnumbered = (
            worth(world, foes)[foes["role"] != Role.WORKER].sum() > _OUTNUMBERED * strength
        )
        if self._phase == _Phase.LOADING and (not len(outside) or waited > _LOADING_TAKES):
            self._marines = [tag for tag in self._marines if tag not in world.row_of]
            self._enter(world, _Phase.FLYING if aboard else None, "loaded")
        elif (
            self._phase == _Phase.FLYING
            and outnumbered
            and math.dist(at, self._target) < 2 * _SIGHT
        ):
            self._enter(world, _Phase.RETURNING, "the target is guarded")
        elif self._phase == _Phase.FLYING and math.dist(at, self._target) < _ARRIVED:
            self._enter(world, _Phase.RAIDING, "arrived")
        elif self._phase == _Phase.RAIDING:
            prey = (distances(world.enemy, at) < _SIGHT).any()
            if outnumbered or not prey or not (aboard or len(outside)):
                self._enter(world, _Phase.LEAVING, "defenders came" if prey else "nothing is left")
        elif self._phase == _Phase.LEAVING and (not len(outside) or waited > _PICK_UP_TAKES):
            self._enter(world, _Phase.RETURNING, "picked up")
        elif self._phase == _Phase.RETURNING and not aboard and math.dist(at, world.front) < _SIGHT:
            self._enter(world, None, "home")

    def _enter(self, world: World, phase: _Phase | None, reason: str) -> None:
        self._phase, self._since = phase, world.loop
        self._journal.note(world.loop, "drop", "drop", phase.value if phase else "over", reason)

    def _unload(self, world: World, at: Point) -> Order:
        place = at if world.paths.open[cell(at)] else world.paths.nearest_open(at)
        return Order(self._medivac, AbilityId.UNLOADALLAT_MEDIVAC, place)

    def _waypoint(self, world: World, at: Point, goal: Point) -> Point:
        if self._sky is None:
            x0, y0, x1, y1 = world.terrain.playable
            cells = np.zeros_like(world.paths.open)
            cells[y0:y1, x0:x1] = True
            self._sky = Paths(cells)
        if self._route is None or self._route[1] != goal or world.loop > self._route[2]:
            penalty = world.air_threat + _SEEN_PENALTY * world.paths.open
            self._route = self._sky.avoiding(goal, penalty), goal, world.loop + _ROUTE_FRESH_FOR
        return self._route[0].waypoint(at, 8)
