"""Gets an SCV to each planned building's site as the money arrives, and sees the job through."""

import math
from dataclasses import dataclass

import numpy as np
from s2clientprotocol import error_pb2
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.macro.config import MacroConfig
from bot.macro.mining import Miners
from bot.macro.placement import Claim, Placement
from bot.orders import Order
from bot.rules.tech import ADD_ONS, RECIPES
from bot.world import Point, World
from bot.world.terrain import cell
from bot.world.threat import SCOUT_THREAT
from bot.world.units import ABILITY_LIMIT, distances, of_kind, position, select, towards

BUILD_ABILITIES = np.zeros(ABILITY_LIMIT, bool)
BUILD_ABILITIES[[each.ability.value for each in RECIPES.values() if each.maker == U.SCV]] = True

_ARRIVED = 3.0  # cells beyond the footprint's edge
_HEAD_START = 24  # loops, for turning and for the money arriving early
_ORDER_SHOWS_WITHIN = 16
_PLACED_WITHIN = 200
_UNPLANNED_FOR = 45  # loops that a builder waits for its building to come back into the plan
_SITE_FRESH_FOR = 130
_BUNKER_THREAT = 3 * SCOUT_THREAT
_MOURNING = 670  # loops after a builder is killed, in which none leaves the main base
_CANCEL_BELOW = 0.25  # of the health that its progress should have given a building
_NOT_THE_SITES_FAULT = (
    error_pb2.NotEnoughMinerals,
    error_pb2.NotEnoughVespene,
    error_pb2.NotSupported,
)


@dataclass
class _Job:
    kind: U
    site: Point | None
    sited: int
    wanted: int  # the last loop at which the plan asked for it
    travel: float | None = None
    builder: int | None = None
    give_up: int = 0
    ordered: int | None = None


class Construction:
    def __init__(self, world: World, config: MacroConfig) -> None:
        self._placement = Placement(world, config)
        self._jobs: list[_Job] = []
        self._resuming: dict[int, int] = {}  # building: builder
        self._review_due = 0
        self._sited_at, self._builder_lost_at = -1, -_MOURNING
        self._at_work: set[int] = set()
        self.kept: list[Claim] = []  # sites that buildings in the air will come back to
        self.haunted: Point | None = None  # the last base site that something unseen blocked

    def builders(self, world: World) -> set[int]:
        building = world.own["tag"][BUILD_ABILITIES[world.own["order"]]].tolist()
        sent = [job.builder for job in self._jobs if job.builder]
        return {*building, *sent, *self._resuming.values()}

    def supervise(self, world: World, miners: Miners) -> list[Order]:
        if not world.dead.isdisjoint(self._at_work) and world.besieged:
            self._builder_lost_at = world.loop
        self._at_work = self.builders(world)
        self._jobs = [job for job in self._jobs if self._goes_on(world, job)]
        if world.loop < self._review_due:
            return []
        self._review_due = world.loop + _ORDER_SHOWS_WITHIN
        return self._rescue_unfinished(world, miners)

    def advance(
        self, world: World, miners: Miners, kind: U, wait: float, orders: list[Order]
    ) -> bool:
        """Work towards a building that can be paid for in `wait` loops. True once it is ordered."""
        job = self._job(world, kind)
        if job.site is None:
            return False
        if job.builder is None:
            if not self._is_safe(world, kind, job.site):
                return False
            if job.travel is None:
                job.travel = self._travel(world, miners.nearest_place(job.site), job.site)
            if wait > job.travel + _HEAD_START:
                return False
            job.builder = miners.take(world, job.site)
            job.give_up = world.loop + int(wait + 2 * job.travel) + _PLACED_WITHIN
        if job.builder not in world.row_of:
            return False
        at = position(world.own, world.row_of[job.builder])
        half = world.catalogue.unit(kind).footprint / 2
        arrived = math.dist(at, job.site) <= half + _ARRIVED
        if wait > 0 or not arrived:
            if arrived:
                job.give_up = world.loop + _PLACED_WITHIN
            else:
                orders.append(Order(job.builder, AbilityId.MOVE_MOVE, self._stand(world, job.site)))
            return False
        target = world.neutrals.tag_at.get(job.site) if kind == U.REFINERY else job.site
        orders.append(Order(job.builder, RECIPES[kind].ability, target))
        job.ordered = world.loop
        return True

    def _job(self, world: World, kind: U) -> _Job:
        waiting = (job for job in self._jobs if job.ordered is None and job.wanted < world.loop)
        job = next((job for job in waiting if job.kind == kind), None)
        if job is None:
            job = _Job(kind, None, sited=-_SITE_FRESH_FOR, wanted=world.loop)
            self._jobs.append(job)
        job.wanted = world.loop
        stale = job.builder is None and world.loop - job.sited >= _SITE_FRESH_FOR
        if stale and self._sited_at < world.loop:  # one search a step keeps steps short
            claims = [
                (each.kind, each.site) for each in self._jobs if each.site and each is not job
            ]
            job.site, job.travel = self._placement.site(world, kind, claims + self.kept), None
            job.sited = self._sited_at = world.loop
        return job

    def _goes_on(self, world: World, job: _Job) -> bool:
        if job.builder is None or job.site is None:
            return world.loop - job.wanted < _UNPLANNED_FOR
        if job.ordered is None:
            if not self._is_safe(world, job.kind, job.site):
                return False
            if job.builder not in world.dead and world.loop < job.give_up:
                return world.loop - job.wanted < _UNPLANNED_FOR
        elif (world.own["structure"] & (distances(world.own, job.site) < 1)).any():
            return False
        else:
            ability = RECIPES[job.kind].ability.value
            results = [each.result for each in world.failures if each[:2] == (job.builder, ability)]
            if any(result in _NOT_THE_SITES_FAULT for result in results):
                return False
            row = world.row_of.get(job.builder)
            obeys = row is not None and world.own["order"][row] == ability
            patience = _PLACED_WITHIN if obeys else _ORDER_SHOWS_WITHIN
            if not results and world.loop - job.ordered <= patience:
                return True
            if results and job.kind == U.COMMANDCENTER:
                self.haunted = job.site
        self._placement.failed(world, job.kind, job.site)
        return False

    def _rescue_unfinished(self, world: World, miners: Miners) -> list[Order]:
        """Cancel a building that is about to die, and send a new SCV to one that is abandoned."""
        own = world.own
        sites = select(own, own["structure"] & (own["build_progress"] < 1))
        sites = select(sites, ~of_kind(sites, [*ADD_ONS, U.TECHLAB, U.REACTOR]))
        builders = select(own, BUILD_ABILITIES[own["order"]])
        aims = set(zip(builders["order_x"].tolist(), builders["order_y"].tolist(), strict=True))
        orders, resuming = [], {}
        for row, site in enumerate(sites):
            tag, at = int(site.tag), position(sites, row)
            exposed = world.ground_threat[cell(at)] > SCOUT_THREAT
            if exposed and site.health < _CANCEL_BELOW * site.build_progress * site.health_max:
                orders.append(Order(tag, AbilityId.CANCEL_BUILDINPROGRESS))
                self._placement.failed(world, U(site.kind), at)
            elif at in aims or (distances(builders, at) < site.radius + 1).any():
                continue
            elif self._still_coming(world, tag):
                resuming[tag] = self._resuming[tag]
            elif self._is_safe(world, U(site.kind), at) and (builder := miners.take(world, at)):
                resuming[tag] = builder
                orders.append(Order(builder, AbilityId.SMART, tag))
        self._resuming = resuming
        return orders

    def _is_safe(self, world: World, kind: U, site: Point) -> bool:
        """For a builder. A bunker is worth some risk, and a base site lies beyond a siege."""
        if not world.layout.main[cell(site)]:
            in_mourning = world.loop < self._builder_lost_at + _MOURNING
            if in_mourning or (kind == U.COMMANDCENTER and world.besieged):
                return False
        bearable = _BUNKER_THREAT if kind == U.BUNKER else SCOUT_THREAT
        return bool(world.ground_threat[cell(site)] <= bearable)

    def _still_coming(self, world: World, building: int) -> bool:
        row = world.row_of.get(self._resuming.get(building, 0))
        return row is not None and bool(BUILD_ABILITIES[world.own["order"][row]])

    @staticmethod
    def _travel(world: World, start: Point, site: Point) -> float:
        home = world.paths.to(world.layout.start)
        length = max(math.dist(start, site), abs(home.distance(site) - home.distance(start)))
        return length / world.catalogue.stats["speed"][U.SCV.value] if math.isfinite(length) else 0

    @staticmethod
    def _stand(world: World, site: Point) -> Point:
        """On the home side, so that the builder of a wall ends up behind it."""
        if site in world.neutrals.tag_at:
            return towards(site, world.layout.base_near(site).position, 2.5)
        return towards(site, world.layout.start, 1.0)
