"""The tanks of one squad together: who takes which post, and who covers whom."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bot.army.squad import Squad, Stance
from bot.commitment import Commitment, Resolve
from bot.rules.stats import GROUND
from bot.tanks import spots
from bot.tanks.config import TankConfig
from bot.tanks.decision import Goal
from bot.tanks.ground import Ground
from bot.tanks.survey import LOOKOUT, SIEGED
from bot.tanks.tank import Post, Tank
from bot.world import Point, World
from bot.world.units import position, towards

_REVIEW_EVERY = 8  # loops
_RETRY_AFTER = 45  # loops, when no spot was to be had
_STALLED_AFTER = 45  # loops without coming nearer
_PROGRESS = 0.25  # cells
_NEAR_ENOUGH = 4.0  # to its post, for a tank that cannot get nearer
_SAME_ORDER = 4.0  # cells that the point held may move before posts are chosen anew
_STILL_COVERS = 10.0  # a sieged tank this near the new point need not move
_TAKES_POST_WITHIN = 25.0  # further off, a tank marches with its squad
_SHUNNED_FOR = 900  # loops
_RAID = Resolve(enter=1.0, leave=0.0, enter_delay=45, leave_delay=112)
_WARY_FOR = 45  # loops after the enemy's army has gone
_SCREEN = 2.5  # cells in front of the tanks at which the rest of the squad waits
_ESCORT_SHARE = 0.15  # of a squad's hit points: with less in tanks set, it does not wait for them


class Battery:
    def __init__(self, config: TankConfig, ground: Ground) -> None:
        self._config, self._ground = config, ground
        self._wary = self._raided = Commitment()
        self._held: Point | None = None
        self._review_due = self._search_due = 0
        self._shunned: dict[Point, int] = {}

    def review(
        self, world: World, squad: Squad, tanks: list[Tank], can_see_far: Callable[[], bool]
    ) -> None:
        """Give posts to tanks that need one, and take away those whose goal has ended."""
        if world.loop < self._review_due:
            return
        self._review_due = world.loop + _REVIEW_EVERY
        self._weigh_enemy(world.loop, tanks)
        for tank in tanks:
            self._check_progress(world, tank)
        target = self._target(world, squad, tanks, can_see_far)
        if target is not None:
            self._push(world, squad, tanks, target)
        elif squad.stance is Stance.GUARD and self._config.follow_orders:
            self._guard(world, squad, tanks)
        else:
            for tank in tanks:
                tank.post = None

    def covering(self, world: World, squad: Squad, tanks: list[Tank]) -> set[int]:
        """The tags that must stay sieged for now, so that half are set while the others move."""
        threatened = any(tank.around.near_life > tank.around.volley for tank in tanks)
        falling_back = squad.stance is Stance.RETREAT
        if not (threatened if falling_back else self._wary.on):
            return set()
        near = [tank for tank in tanks if tank.around.foe >= 0]
        if falling_back and not self._rearguard_needed(near):
            return set()
        # Those furthest from where the squad is going move first.
        ready = sorted(
            (tank for tank in near if tank.is_set),
            key=lambda tank: math.dist(tank.at, squad.destination),
        )
        if all(tank.last_useful < world.loop - self._config.patience for tank in near):
            return set()
        return {tank.tag for tank in ready[: len(near) // 2]}

    def escort(self, world: World, squad: Squad, tanks: list[Tank]) -> Squad:
        """The squad as the rest of it should act: it waits by tanks that are at work."""
        if squad.stance is not Stance.ATTACK:
            return squad
        working = [
            tank
            for tank in tanks
            if tank.post or (tank.sieged and (tank.around.foe >= 0 or tank.around.fort >= 0))
        ]
        weight = len(working) * world.catalogue.stats[SIEGED].health
        if not working or weight < _ESCORT_SHARE * world.own["health"][squad.rows].sum():
            return squad
        front = min(working, key=lambda tank: min(tank.around.foe_gap, tank.around.fort_gap))
        around = front.around
        row = around.foe if around.foe_gap < around.fort_gap else around.fort
        if row < 0 or (around.fort < 0 and around.near_life <= around.volley):
            return squad
        enemy = position(world.known, row)
        line = towards(front.place, enemy, -_SCREEN if row == around.fort else _SCREEN)
        line = world.paths.nearest_open(line)
        return replace(squad, stance=Stance.GUARD, destination=line, facing=enemy)

    @staticmethod
    def _rearguard_needed(near: list[Tank]) -> bool:
        """Until every tank that has got up is behind those that have not."""
        rear = max((tank.around.foe_gap for tank in near if tank.is_set), default=0.0)
        moving = [tank for tank in near if not tank.is_set]
        return not moving or any(tank.around.foe_gap < rear or tank.morph for tank in moving)

    def _weigh_enemy(self, loop: int, tanks: list[Tank]) -> None:
        odds = raid = 0.0
        for tank in tanks:
            around = tank.around
            if around.near_life > around.volley:
                odds = max(odds, around.near_life / max(around.army_life, 1.0))
            raid = max(raid, around.raid_life / max(around.volley, 1.0))
        enter = self._config.wary_odds
        self._wary = self._wary.after(odds, loop, Resolve(enter, enter / 2, leave_delay=_WARY_FOR))
        self._raided = self._raided.after(raid, loop, _RAID)

    def _check_progress(self, world: World, tank: Tank) -> None:
        post = tank.post
        if post is None or tank.sieged:
            return
        left = math.dist(tank.at, post.at)
        if abs(left - post.nearest) > _PROGRESS or tank.morph or tank.at_post:
            post.nearest, post.progressed = left, world.loop
        elif world.loop - post.progressed > _STALLED_AFTER:
            if left < _NEAR_ENOUGH and not self._ground.barred(tank.at):
                post.at = tank.at
            else:
                self._shunned[post.at] = world.loop + _SHUNNED_FOR
                tank.post = None
        if self._ground.on_site(post.at):
            tank.post = None

    def _target(
        self, world: World, squad: Squad, tanks: list[Tank], can_see_far: Callable[[], bool]
    ) -> int | None:
        """The row in `world.known` of what the tanks should bring under their guns."""
        if not self._config.two_purposes:
            return None
        arounds = [tank.around for tank in tanks]
        options = []
        if squad.stance is Stance.ATTACK:
            options = [(around.fort_gap, around.fort) for around in arounds]
            if self._wary.on:
                options += [(around.foe_gap, around.foe) for around in arounds]
        elif squad.stance is Stance.GUARD and self._raided.on:
            options = [(around.raider_gap, around.raider) for around in arounds]
        ranges = world.catalogue.weapons["range"][:, GROUND]
        for _, row in sorted(options):
            if row < 0 or self._shunned.get(position(world.known, row), 0) > world.loop:
                continue
            if ranges[world.known["type"][row]] < ranges[SIEGED] or can_see_far():
                return row
        return None

    def _guard(self, world: World, squad: Squad, tanks: list[Tank]) -> None:
        moved = self._held is None or math.dist(self._held, squad.destination) > _SAME_ORDER
        if moved:
            self._held = squad.destination
        for tank in tanks:
            if tank.post and (moved or tank.post.goal is not Goal.GUARD):
                tank.post = None
            covers = math.dist(tank.at, squad.destination) < _STILL_COVERS
            if tank.sieged and covers and tank.post is None:
                tank.post = Post(tank.at, Goal.GUARD)
        near = [t for t in tanks if math.dist(t.at, squad.destination) < _TAKES_POST_WITHIN]
        self._assign(
            world,
            tanks,
            [tank for tank in near if tank.post is None and not tank.sieged],
            Goal.GUARD,
            lambda fit: spots.guarding(world, fit, squad.destination, squad.facing, self._config),
        )

    def _push(self, world: World, squad: Squad, tanks: list[Tank], row: int) -> None:
        target, config = position(world.known, row), self._config
        self._end_posts(world, tanks, row)
        near = [tank for tank in tanks if math.dist(tank.at, target) < LOOKOUT + config.hop]
        wanting = [t for t in near if t.post is None and not t.sieged and not t.around.pressed]
        if not wanting:
            return
        front = min([t for t in near if t.sieged] or near, key=lambda t: math.dist(t.at, target))
        short = math.dist(front.at, target) - spots.reach_on(world, row)
        if self._wary.on and squad.stance is Stance.ATTACK and len(near) > 1 and short > config.hop:
            stop = world.paths.to(target).waypoint(front.at, round(config.hop))
            self._assign(
                world, tanks, wanting, Goal.COVER, lambda f: spots.covering(world, f, stop, config)
            )
        else:
            self._assign(
                world,
                tanks,
                wanting,
                Goal.OUTRANGE,
                lambda fit: spots.outranging(world, fit, row, front.at, config),
            )

    def _end_posts(self, world: World, tanks: list[Tank], row: int) -> None:
        target, reach = position(world.known, row), spots.reach_on(world, row)
        gun_range = world.catalogue.weapons[SIEGED, GROUND].range
        dug_in, waited = spots.forts(world), world.loop - self._config.patience
        places = np.array([tank.place for tank in tanks])
        unsafe = spots.exposed(world, dug_in, places[:, 0], places[:, 1]).tolist()
        for tank, is_unsafe in zip(tanks, unsafe, strict=True):
            reaches = math.dist(tank.place, target) <= reach
            if tank.is_set:
                in_range = reaches or tank.around.fort_gap <= gun_range
                if reaches and all(other.last_useful < waited for other in tanks):
                    self._shunned[target] = world.loop + _SHUNNED_FOR
                tank.post = Post(tank.at, Goal.OUTRANGE) if in_range else None
            elif tank.post and not tank.sieged:
                serves = reaches or tank.post.goal is Goal.COVER
                tank.post = tank.post if serves and not is_unsafe else None

    def _assign(
        self,
        world: World,
        tanks: list[Tank],
        wanting: list[Tank],
        goal: Goal,
        search: Callable[[np.ndarray], spots.Spots],
    ) -> None:
        if not wanting or world.loop < self._search_due:
            return
        found = search(self._ground.fit_for_posts(world))
        self._shunned = {at: until for at, until in self._shunned.items() if until > world.loop}
        taken = [tank.place for tank in tanks if tank.post or tank.sieged] + list(self._shunned)
        for tank in wanting:
            at = found.take(tank.at, taken, self._config.spacing)
            if at is None:
                self._search_due = world.loop + _RETRY_AFTER
                return
            tank.post = Post(at, goal, progressed=world.loop)
            taken.append(at)
