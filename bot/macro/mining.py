"""Which resource each worker gathers from."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.facts import Role
from bot.world import Point, World
from bot.world.terrain import cell
from bot.world.threat import SCOUT_THREAT
from bot.world.units import CARRYING, distances, position, select

FULL_PATCH, CROWDED_PATCH, FULL_REFINERY = 2, 3, 3
_REVIEW_EVERY = 22  # loops
_NEARLY_BUILT = 0.93  # workers set out for a new base this early, to arrive as it finishes
_HALL_REACH = 10.5
_SAFE_DISTANCE, _LATELY = 22.0, 700  # cells and loops, for mining away from our bases
_STRIDE, _LONGEST_WALK = 8, 120  # cells
_PLACED_UNDER_SIEGE = 6  # in one step, since each has its ways weighed
_DEADLY_FOR = 450  # loops; a refinery that was refilled at once would feed a raider
_MISSING_FOR = 150  # loops; longer than any stay inside a refinery
# A worker that is taken away wastes its trip or its mining time, which is worth a longer walk.
_CARRYING_COST, _AT_PATCH_COST, _GAS_COST = 6.0, 4.0, 40.0


@dataclass(frozen=True)
class Source:
    place: Point
    hall: Point
    hall_tag: int
    refinery_tag: int = 0
    remote: bool = False  # at a base that we do not hold


class Miners:
    def __init__(self) -> None:
        self.source_of: dict[int, Source] = {}
        self._last_seen: dict[int, int] = {}
        self._sources: list[Source] = []
        self._jobless: list[int] = []
        self._deadly_until: dict[Source, int] = {}
        self._review_due = 0

    def take(self, world: World, near: Point) -> int | None:
        """Give up the worker that is least missed for a job at this place."""
        if self._jobless:
            return self._jobless.pop()
        tags = [tag for tag in self.source_of if tag in world.row_of]
        if not tags:
            return None
        workers = world.own.take([world.row_of[tag] for tag in tags])
        sources = [self.source_of[tag] for tag in tags]
        places = np.array([source.place for source in sources])
        cost = distances(workers, near) + _CARRYING_COST * (workers["buffs"] & CARRYING > 0)
        cost += _AT_PATCH_COST * (np.hypot(*(places.T - [workers["x"], workers["y"]])) < 2)
        cost += _GAS_COST * np.array([source.refinery_tag > 0 for source in sources])
        tag = tags[int(cost.argmin())]
        del self.source_of[tag]
        return tag

    def nearest_place(self, point: Point) -> Point:
        places = {source.place for source in self.source_of.values()}
        return min(places, key=lambda place: math.dist(place, point), default=point)

    def assign(self, world: World, busy: set[int], on_gas: int, unsafe: list[Point]) -> None:
        """`busy` workers have other jobs, and bases near an `unsafe` hall are left."""
        workers = world.own["tag"][world.own["kind"] == U.SCV.value].tolist()
        for tag in world.dead & self.source_of.keys():
            if self.source_of[tag].refinery_tag:
                self._deadly_until[self.source_of[tag]] = world.loop + _DEADLY_FOR
        for tag in busy | world.dead:
            self.source_of.pop(tag, None)
        due = world.loop >= self._review_due
        if due:
            self._review_due = world.loop + _REVIEW_EVERY
            self._review(world, workers, unsafe)
        idle = [tag for tag in workers if tag not in self.source_of and tag not in busy]
        self._jobless = [] if self._sources else idle
        if not self._sources or not (idle or due):
            return
        load = Counter(self.source_of.values())
        idle += self._balance_gas(world, load, on_gas, idle)
        idle += [] if world.besieged else self._surplus(world, load)
        self._place(world, load, idle)
        self._jobless = [tag for tag in idle if tag not in self.source_of]

    def _review(self, world: World, workers: list[int], unsafe: list[Point]) -> None:
        found = _sources(world, unsafe) or _sources(world, [])
        self._sources = [each for each in found if self._deadly_until.get(each, 0) <= world.loop]
        self._last_seen |= dict.fromkeys(workers, world.loop)
        self._last_seen = {
            tag: seen for tag, seen in self._last_seen.items() if world.loop - seen < _MISSING_FOR
        }
        sources = set(self._sources)
        self.source_of = {
            tag: source
            for tag, source in self.source_of.items()
            if source in sources and tag in self._last_seen
        }

    def _balance_gas(
        self, world: World, load: Counter[Source], wanted: int, idle: list[int]
    ) -> list[int]:
        """Fill or thin the refineries. Returns the workers that were let go."""
        refineries = [source for source in self._sources if source.refinery_tag]
        surplus = sum(load[source] for source in refineries) - wanted
        for tag, source in list(self.source_of.items()):
            row = world.row_of.get(tag)
            spare = surplus > 0 and source.refinery_tag and row is not None
            if spare and not world.own["buffs"][row] & CARRYING:
                load[self.source_of.pop(tag)] -= 1
                return [tag]
        for source in sorted(refineries, key=lambda each: -load[each]):
            while surplus < 0 and load[source] < FULL_REFINERY:
                worker = self._for_gas(world, source, idle)
                if worker is None:
                    return []
                if worker in self.source_of:
                    load[self.source_of[worker]] -= 1
                self.source_of[worker] = source
                load[source] += 1
                surplus += 1
        return []

    def _for_gas(self, world: World, refinery: Source, idle: list[int]) -> int | None:
        miners = [tag for tag, source in self.source_of.items() if not source.refinery_tag]
        tags = [tag for tag in (*idle, *miners) if tag in world.row_of]
        if not tags:
            return None
        workers = world.own.take([world.row_of[tag] for tag in tags])
        cost = distances(workers, refinery.place)
        tag = tags[int((cost + _CARRYING_COST * (workers["buffs"] & CARRYING > 0)).argmin())]
        if tag in idle:
            idle.remove(tag)
        return tag

    def _surplus(self, world: World, load: Counter[Source]) -> list[int]:
        """Third workers and remote miners, as far as there is better room for them."""
        held = [each for each in self._sources if not each.refinery_tag and not each.remote]
        room = sum(max(FULL_PATCH - load[source], 0) for source in held)
        freed: list[int] = []
        for tag, source in list(self.source_of.items()) if room else ():
            crowded = source.remote or (load[source] > FULL_PATCH and not source.refinery_tag)
            if crowded and len(freed) < room and tag in world.row_of:
                load[self.source_of.pop(tag)] -= 1
                freed.append(tag)
        return freed

    def _place(self, world: World, load: Counter[Source], idle: list[int]) -> None:
        patches = [source for source in self._sources if not source.refinery_tag]
        if not patches:
            return
        for tag in idle[:_PLACED_UNDER_SIEGE] if world.besieged else idle:
            at = position(world.own, world.row_of[tag])
            reachable = _by_safest_way(world, at, patches) if world.besieged else patches
            source = min(reachable, key=lambda patch: _cost(patch, load[patch], at))
            self.source_of[tag] = source
            load[source] += 1


def _cost(patch: Source, workers: int, at: Point) -> tuple[int, float]:
    """Two to a patch, close patches first; then a third on far ones; then another base's."""
    walk, trip = math.dist(at, patch.place), math.dist(patch.place, patch.hall)
    if patch.remote:
        return 2, workers
    if workers < FULL_PATCH:
        return 0, walk + 4 * trip + workers
    return (1, walk - 4 * trip) if workers < CROWDED_PATCH else (workers, walk)


def _by_safest_way(world: World, at: Point, patches: list[Source]) -> list[Source]:
    """The patches of the bases that a worker reaches under the least fire."""
    fire = dict.fromkeys((patch.hall for patch in patches), 0.0)
    for hall in fire:
        way, step = world.paths.to(hall), at
        for _ in range(int(min(way.distance(at), _LONGEST_WALK)) // _STRIDE):
            step = way.waypoint(step, _STRIDE)
            fire[hall] += world.ground_threat[cell(step)]
    return [patch for patch in patches if fire[patch.hall] <= min(fire.values()) + SCOUT_THREAT]


def _sources(world: World, unsafe: list[Point]) -> list[Source]:
    halls = select(world.halls, world.halls["build_progress"] >= _NEARLY_BUILT)
    own, present = world.own, world.neutrals.tag_at
    wells = select(own, (own["role"] == Role.GAS) & (own["build_progress"] == 1))
    wells = select(wells, wells["contents"] > 0)
    sources, held = [], set()
    for row, tag in enumerate(halls["tag"].tolist()):
        at = position(halls, row)
        base = world.layout.base_near(at)
        if base in held or math.dist(base.position, at) > _HALL_REACH:
            continue
        held.add(base)
        if at not in unsafe:
            sources += [Source(patch, at, tag) for patch in base.minerals if patch in present]
            for well in np.flatnonzero(distances(wells, at) <= _HALL_REACH):
                sources.append(Source(position(wells, well), at, tag, int(wells["tag"][well])))
    enemies = select(world.known, _lately_seen(world))
    held_in = unsafe or (sources and world.besieged)
    for base in world.layout.bases if len(halls) and not held_in else ():
        patches = [patch for patch in base.minerals if patch in present]
        if (
            patches
            and base not in held
            and not (distances(enemies, base.position) < _SAFE_DISTANCE).any()
        ):
            row = int(distances(halls, base.position).argmin())
            at, tag = position(halls, row), int(halls["tag"][row])
            return sources + [Source(patch, at, tag, remote=True) for patch in patches]
    return sources


def _lately_seen(world: World) -> np.ndarray:
    return (world.known["seen"] > world.loop - _LATELY) & (world.known["role"] != Role.WORKER)
