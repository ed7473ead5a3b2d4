"""Where buildings go: with add-on room, two-cell lanes for tanks, and clear mineral lines."""

import math
from collections.abc import Iterable

import numpy as np
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U
from scipy import ndimage

from bot.macro.config import MacroConfig
from bot.rules.facts import Role
from bot.rules.tech import ADD_ON_OFFSET, PRODUCERS
from bot.world import Point, World
from bot.world.bases import HALL_SIZE, Base
from bot.world.terrain import cell, footprint
from bot.world.threat import SCOUT_THREAT
from bot.world.units import distances, position, select, towards

LANE = 2
_PRODUCER_WIDTH, _PRODUCER_HEIGHT = 5, 3  # with its add-on
_OUTSIDE_MAIN = 25.0  # as bad as this many cells further from home
_STACKING_BONUS = 8.0
_IN_THE_WAY = 7.0  # for a depot on ground that a larger building could use
_ROAD_HALF_WIDTH = 3
_DANGER_RADIUS = 12.0
_AMONG_WORKERS = 4.5  # from a hall; behind the minerals a turret would be out-ranged
_TURRET_COVERS = 7.0
_ENEMY_DISTANCE_WEIGHT = 0.4

Claim = tuple[U, Point]  # a site that a builder is on the way to


class Placement:
    def __init__(self, world: World, config: MacroConfig) -> None:
        self._config = config
        self._failed: dict[Point, tuple[int, int]] = {}  # until when, and the size
        terrain, layout = world.terrain, world.layout
        xs, ys = np.meshgrid(*map(np.arange, reversed(terrain.buildable.shape)))
        self._xs, self._ys = xs, ys
        self._cost = world.paths.to(layout.start).distances(xs, ys)
        outward = world.paths.to(layout.enemy_starts[-1])
        natural = outward.distance(layout.natural_of(layout.start, world.paths))
        self._outskirts = ~layout.main & (outward.distances(xs, ys) < natural)
        self._cost += _OUTSIDE_MAIN * ~layout.main + _OUTSIDE_MAIN * self._outskirts
        self._terrain = ~world.paths.open
        self._skirts: dict[tuple[int, int], np.ndarray] = {}
        self._mining = _mining_areas(world)
        self._reserved = self._mining | _road(world)
        self._reserved |= ndimage.binary_dilation(terrain.ramps, iterations=_ROAD_HALF_WIDTH)
        for kind, site in self._wall(world):
            _stamp(self._reserved, world, kind, site)

    def failed(self, world: World, kind: U, site: Point) -> None:
        size = world.catalogue.unit(kind).footprint
        self._failed[site] = world.loop + self._config.blacklist_loops, size

    def site(self, world: World, kind: U, claims: Iterable[Claim]) -> Point | None:
        self._failed = {at: entry for at, entry in self._failed.items() if entry[0] > world.loop}
        standing = [*_standing(world), *claims]
        if kind == U.REFINERY:
            return self._geyser(world, standing)
        free, solid = self._ground(world, standing)
        size = world.catalogue.unit(kind).footprint
        if kind == U.COMMANDCENTER:
            return self._expansion(world, free)
        for wall_kind, site in self._wall(world):
            if wall_kind == kind and free[footprint(site, size)].all():
                return site
        if kind in (U.BUNKER, U.MISSILETURRET):
            x, y = _post(world, kind, standing)
            # The army must get past the front, and the workers round a turret among them.
            among_workers = (x, y) != world.front and self._mining[cell((x, y))]
            fits = _clear(~free | (self._mining & (not among_workers)), size, size)
            fits &= _clear(solid, size, size, 0 if among_workers else LANE)
            return _best(fits, np.hypot(self._xs + size / 2 - x, self._ys + size / 2 - y), size)
        barred = ~free | self._reserved
        # A raider bars the ground round it, and what is left must not be the open road.
        if world.besieged or (world.ground_threat[world.layout.main] > SCOUT_THREAT).any():
            barred |= self._outskirts
        if kind == U.SUPPLYDEPOT:
            # Lowered depots can be walked over, so they take the edges and the lanes.
            roomy = _clear(solid, size, size, margin=1)
            return _best(_clear(barred, size, size), self._cost + _IN_THE_WAY * roomy, size)
        width = _PRODUCER_WIDTH if kind in PRODUCERS else size
        fits = _clear(barred, width, size)
        stacked = fits & _stackable(solid, standing, width)
        fits &= _clear(solid & ~self._terrain, width, size, LANE) & self._skirted(width, size)
        return _best(fits | stacked, self._cost - _STACKING_BONUS * stacked, size)

    def _skirted(self, width: int, height: int) -> np.ndarray:
        """Corners with a lane on three sides or more: the fourth may lie against a cliff."""
        if (width, height) not in self._skirts:
            tall = _clear(self._terrain, width + LANE, height + 2 * LANE)
            wide = _clear(self._terrain, width + 2 * LANE, height + LANE)
            shifts = (tall, LANE, 0), (tall, LANE, LANE), (wide, 0, LANE), (wide, LANE, LANE)
            self._skirts[width, height] = np.any(
                [np.roll(clear, (up, right), (0, 1)) for clear, up, right in shifts], axis=0
            )
        return self._skirts[width, height]

    def _wall(self, world: World) -> list[Claim]:
        wall = world.layout.wall
        if not (self._config.wall and wall):
            return []
        depots = sorted(wall.depots, key=lambda at: math.dist(at, world.layout.start))
        middle = [(U.BARRACKS, wall.barracks)] if wall.barracks else []
        return [*middle, *((U.SUPPLYDEPOT, at) for at in depots)]

    def _ground(self, world: World, standing: list[Claim]) -> tuple[np.ndarray, np.ndarray]:
        """The cells that can be built on, and those that units cannot cross."""
        shape = world.terrain.buildable.shape
        taken, solid = world.neutrals.covered(shape, plates=True), ~world.paths.open
        for kind, site in standing:
            _stamp(taken, world, kind, site)
            if kind != U.SUPPLYDEPOT:
                _stamp(solid, world, kind, site)
        for site, (_, size) in self._failed.items():
            taken[footprint(site, size)] = True
        blockers = world.known["located"] & ~world.known["flying"] & world.known["structure"]
        rooted = world.own["type"] == U.SIEGETANKSIEGED.value
        for units in (select(world.known, blockers), select(world.own, rooted)):
            for row, radius in enumerate(units["radius"].tolist()):
                taken[footprint(position(units, row), 2 * math.ceil(radius))] = True
        taken |= (world.creep > 0) | (world.ground_threat > SCOUT_THREAT)
        return world.terrain.buildable & ~taken, solid

    def _geyser(self, world: World, standing: list[Claim]) -> Point | None:
        halls = select(world.own, world.own["role"] == Role.TOWN_HALL)
        used = {site for _, site in standing} | set(self._failed)
        used |= set(zip(world.known["x"].tolist(), world.known["y"].tolist(), strict=True))
        for row in np.argsort(-halls["build_progress"], kind="stable"):
            base = world.layout.base_near(position(halls, row))
            for geyser in base.geysers:
                safe = world.ground_threat[cell(geyser)] <= SCOUT_THREAT
                if safe and geyser not in used and geyser in world.neutrals.tag_at:
                    return geyser
        return None

    def _expansion(self, world: World, free: np.ndarray) -> Point | None:
        layout = world.layout
        home, away = world.paths.to(layout.start), world.paths.to(layout.enemy_starts[-1])
        enemies = select(world.known, world.known["structure"])

        def usable(base: Base) -> bool:
            return (
                bool(free[footprint(base.position, HALL_SIZE)].all())
                and math.isfinite(home.distance(base.position))
                and any(patch in world.neutrals.tag_at for patch in base.minerals)
                and not (distances(enemies, base.position) < _DANGER_RADIUS).any()
            )

        def remoteness(base: Base) -> float:
            from_enemy = min(away.distance(base.position), self._cost.size)
            return home.distance(base.position) - _ENEMY_DISTANCE_WEIGHT * from_enemy

        best = min(filter(usable, layout.bases), key=remoteness, default=None)
        return best.position if best else None


def _standing(world: World) -> list[Claim]:
    buildings = select(world.own, world.own["structure"] & ~world.own["flying"])
    return [(U(kind), position(buildings, row)) for row, kind in enumerate(buildings["kind"])]


def _stamp(cells: np.ndarray, world: World, kind: U, site: Point) -> None:
    cells[footprint(site, world.catalogue.unit(kind).footprint)] = True
    if kind in PRODUCERS:
        cells[footprint((site[0] + ADD_ON_OFFSET[0], site[1] + ADD_ON_OFFSET[1]), 2)] = True


def _clear(blocked: np.ndarray, width: int, height: int, margin: int = 0) -> np.ndarray:
    """Whether a rectangle and its margin are unblocked, by the cell of its lower left corner."""
    size = (height + 2 * margin, width + 2 * margin)
    origin = [margin - side // 2 for side in size]
    return ~ndimage.maximum_filter(blocked, size, origin=origin, mode="constant", cval=True)


def _stackable(solid: np.ndarray, standing: list[Claim], width: int) -> np.ndarray:
    """Corners straight above or below a producer: a column shares the lanes at its sides."""
    corners = np.zeros_like(solid)
    for kind, (x, y) in standing:
        if kind not in PRODUCERS:
            continue
        left, bottom = int(x) - 1, int(y) - 1
        lanes = slice(max(left - LANE, 0), left + width + LANE)
        above, below = bottom + _PRODUCER_HEIGHT, bottom - _PRODUCER_HEIGHT
        for corner, first_row in ((above, above), (below, below - LANE)):
            rows = slice(first_row, first_row + _PRODUCER_HEIGHT + LANE)
            if first_row >= 0 and rows.stop <= len(solid) and not solid[rows, lanes].any():
                corners[corner, left] = True
    return corners


def _best(fits: np.ndarray, cost: np.ndarray, size: int) -> Point | None:
    cost = np.where(fits, cost, np.inf)
    y, x = np.unravel_index(cost.argmin(), cost.shape)
    return (int(x) + size / 2, int(y) + size / 2) if np.isfinite(cost[y, x]) else None


def _post(world: World, kind: U, standing: list[Claim]) -> Point:
    """The front for bunkers. For turrets, that and each base, then whatever is least covered."""
    if kind == U.BUNKER:
        return world.front
    halls = [site for each, site in standing if world.catalogue.unit(each).role == Role.TOWN_HALL]
    bases = [world.layout.base_near(hall) for hall in halls]
    posts = [towards(base.position, base.mineral_line, _AMONG_WORKERS) for base in bases]
    # Only a dark templar walks in by the front.
    posts.insert(0 if world.enemy_race == Race.Protoss else len(posts), world.front)
    turrets = [site for each, site in standing if each == kind]

    def from_cover(place: Point) -> float:
        return min((math.dist(place, turret) for turret in turrets), default=math.inf)

    bare = [post for post in posts if from_cover(post) > _TURRET_COVERS]
    workplaces = [site for each, site in standing if each in (U.REFINERY, *PRODUCERS)]
    return bare[0] if bare else max([*posts, *workplaces], key=from_cover)


def _mining_areas(world: World) -> np.ndarray:
    cells = np.zeros_like(world.terrain.buildable)
    for base in world.layout.bases:
        cells[footprint(base.position, HALL_SIZE + 2)] = True
        for resource in (*base.minerals, *base.geysers):
            for point in np.linspace(base.position, resource, 8)[:-1]:
                cells[footprint(point, 3)] = True
    return cells


def _road(world: World) -> np.ndarray:
    """The army's way out of our bases."""
    cells = np.zeros_like(world.terrain.buildable)
    outward = world.paths.to(world.layout.enemy_starts[-1])
    at = world.layout.wall.top if world.layout.wall else world.layout.start
    while not cells[cell(at)]:
        cells[cell(at)] = True
        at = outward.waypoint(at, 1)
    return ndimage.binary_dilation(cells, iterations=_ROAD_HALF_WIDTH)
