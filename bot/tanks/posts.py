"""Who stands where: posts for a guard, for a leapfrogging push, and for shelling a position."""

import math
from collections.abc import Callable

import numpy as np

from bot.army.squad import Squad
from bot.rules.stats import GROUND
from bot.tanks import spots
from bot.tanks.config import TankConfig
from bot.tanks.decision import Goal
from bot.tanks.ground import Ground
from bot.tanks.survey import LOOKOUT, SIEGED
from bot.tanks.tank import Post, Tank
from bot.world import Point, World
from bot.world.units import position

_RETRY_AFTER = 45  # loops, when no spot was to be had
_STALLED_AFTER = 45  # loops without moving
_PROGRESS = 0.25  # cells
_NEAR_ENOUGH = 4.0  # to its post, for a tank that cannot get nearer
_SAME_ORDER = 4.0  # cells that the point held may move before posts are chosen anew
_STILL_COVERS = 10.0  # a sieged tank this near the new point need not move
_TAKES_POST_WITHIN = 25.0  # further off, a tank marches with its squad
_SHUNNED_FOR = 900  # loops


class Posts:
    """For the tanks of one squad."""

    def __init__(self, config: TankConfig, ground: Ground) -> None:
        self._config, self._ground = config, ground
        self._held: Point | None = None
        self._search_due = 0
        self._shunned: dict[Point, int] = {}  # posts not reached and targets not hit, until when

    def shuns(self, world: World, target: Point) -> bool:
        return self._shunned.get(target, 0) > world.loop

    def check_progress(self, world: World, tank: Tank) -> None:
        """A tank that cannot get to its post makes do with where it is, or is given another."""
        post = tank.post
        if post is None or tank.sieged:
            return
        left = math.dist(tank.at, post.at)
        if abs(left - post.left) > _PROGRESS or tank.morph or tank.at_post or tank.around.pressed:
            post.left, post.progressed = left, world.loop
        elif world.loop - post.progressed > _STALLED_AFTER:
            if left < _NEAR_ENOUGH and not self._ground.barred(tank.at):
                post.at = tank.at
            else:
                self._shunned[post.at] = world.loop + _SHUNNED_FOR
                tank.post = None
        if self._ground.on_site(post.at):
            tank.post = None

    def guard(self, world: World, squad: Squad, tanks: list[Tank]) -> None:
        held, facing = squad.destination, squad.facing
        moved = self._held is None or math.dist(self._held, held) > _SAME_ORDER
        if moved:
            self._held = held
        wanting = []
        for tank in tanks:
            if tank.post and (moved or tank.post.goal is not Goal.GUARD):
                tank.post = None
            if tank.post is None:
                away = math.dist(tank.at, held)
                if tank.sieged and away < _STILL_COVERS:
                    tank.post = Post(tank.at, Goal.GUARD)
                elif not tank.sieged and away < _TAKES_POST_WITHIN:
                    wanting.append(tank)
        if self._may_search(world, wanting):
            fit = self._ground.fit_for_posts(world)
            found = spots.guarding(world, fit, held, facing, self._config)
            self._assign(world, tanks, wanting, Goal.GUARD, lambda: found)

    def push(self, world: World, tanks: list[Tank], row: int, in_hops: bool) -> None:
        """Bring one of `world.known` under the guns."""
        target, config = position(world.known, row), self._config
        self._end_posts(world, tanks, row)
        near = [tank for tank in tanks if math.dist(tank.at, target) < LOOKOUT + config.hop]
        wanting = [tank for tank in near if not (tank.post or tank.sieged or tank.engaged)]
        if not self._may_search(world, wanting):
            return
        front = min([t for t in near if t.sieged] or near, key=lambda t: math.dist(t.at, target))
        short = math.dist(front.at, target) - spots.reach_on(world, row)
        fit = self._ground.fit_for_posts(world)
        if in_hops and len(near) > 1 and short > config.hop:
            stop = world.paths.to(target).waypoint(front.at, round(config.hop))
            found = spots.covering(world, fit, stop, config)
            self._assign(world, tanks, wanting, Goal.COVER, lambda: found)
            return
        found = spots.outranging(world, fit, row, front.at, config)
        # One tank stands near enough to see for all; the others use their whole range.
        sighted = spots.in_sight(world, found, row)
        wanting.sort(key=lambda tank: math.dist(tank.at, target))

        def choices() -> spots.Spots:
            seen = any(spots.sees(world, t.place, row) for t in near if t.post or t.sieged)
            return found if seen else sighted

        self._assign(world, tanks, wanting, Goal.OUTRANGE, choices)

    def _end_posts(self, world: World, tanks: list[Tank], row: int) -> None:
        target, reach = position(world.known, row), spots.reach_on(world, row)
        gun_range = world.catalogue.weapons[SIEGED, GROUND].range
        idle = all(tank.last_useful < world.loop - self._config.patience for tank in tanks)
        places = np.array([tank.place for tank in tanks])
        unsafe = spots.exposed(world, spots.forts(world), places[:, 0], places[:, 1]).tolist()
        for tank, is_unsafe in zip(tanks, unsafe, strict=True):
            reaches = math.dist(tank.place, target) <= reach
            if tank.is_set:
                if reaches and idle:
                    self._shunned[target] = world.loop + _SHUNNED_FOR
                in_range = reaches or tank.around.fort_gap <= gun_range
                tank.post = Post(tank.at, Goal.OUTRANGE) if in_range else None
            elif tank.post and not tank.sieged:
                serves = reaches or tank.post.goal is Goal.COVER
                tank.post = tank.post if serves and not is_unsafe else None

    def _may_search(self, world: World, wanting: list[Tank]) -> bool:
        return bool(wanting) and world.loop >= self._search_due

    def _assign(
        self,
        world: World,
        tanks: list[Tank],
        wanting: list[Tank],
        goal: Goal,
        choices: Callable[[], spots.Spots],
    ) -> None:
        self._shunned = {at: until for at, until in self._shunned.items() if until > world.loop}
        taken = [tank.place for tank in tanks if tank.post or tank.sieged] + list(self._shunned)
        for tank in wanting:
            at = choices().take(tank.at, taken, self._config.spacing)
            if at is None:
                self._search_due = world.loop + _RETRY_AFTER
                return
            tank.post = Post(at, goal, progressed=world.loop)
            taken.append(at)
