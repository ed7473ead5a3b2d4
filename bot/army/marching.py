"""Moving an army in one piece, bringing up reinforcements, and hunting what is left."""

import math

import numpy as np

from bot.army.config import ArmyConfig
from bot.army.groups import foes_near, heart, worth
from bot.army.search import Search
from bot.army.squad import Squad, Stance
from bot.rules.clock import loops
from bot.rules.stats import AIR
from bot.world import Point, World
from bot.world.units import distances, position, select

_LEAD, _LEAD_RENEWED_AT = 18, 12.0  # cells ahead of the army's heart
_ANCHOR_SLACK = 10.0
_STALLED = loops(6)
_MUSTER_RADIUS = 12.0
_LONGEST_MUSTER = loops(25)
_WAVE_SIGHT = 13.0
_PARTIES = 8
_SEARCH_PATIENCE = loops(40)


class March:
    """Aims a short way ahead, so that fast units wait for slow ones instead of arriving alone."""

    def __init__(self) -> None:
        self._stop: Point = (0.0, 0.0)
        self._target: Point = (0.0, 0.0)
        self._anchor: Point = (0.0, 0.0)
        self._since = 0

    def anchor(self, at: Point) -> Point:
        """Roughly `at`, but steady, so that walking distances from it can be reused."""
        if math.dist(at, self._anchor) > _ANCHOR_SLACK:
            self._anchor = at
        return self._anchor

    def next_stop(self, world: World, at: Point, target: Point) -> Point:
        way = world.paths.to(target)
        lead = way.distance(at) - way.distance(self._stop)
        if way.distance(at) <= _LEAD or not math.isfinite(lead):
            return target
        if target != self._target or not _LEAD_RENEWED_AT < lead < 2 * _LEAD:
            self._stop, self._target, self._since = way.waypoint(at, _LEAD), target, world.loop
        # Something that our map does not show is in the way, and the game's own paths know better.
        return target if world.loop - self._since > _STALLED else self._stop


class Waves:
    """New units wait at the front and cross the map together."""

    def __init__(self, config: ArmyConfig) -> None:
        self._config = config
        self._waves: dict[str, list[int]] = {}
        self._last_left = 0

    def step(self, world: World, free: np.ndarray, army: Point) -> list[Squad]:
        own, front, squads = world.own, world.front, []
        for name, tags in list(self._waves.items()):
            rows = world.rows(tags)
            rows = rows[free[rows]]
            units = own.take(rows)
            if (
                not len(rows)
                or worth(world, foes_near(world, units, _WAVE_SIGHT)).sum()
                > worth(world, units).sum()
            ):
                del self._waves[name]
                continue
            free[rows] = False
            squads.append(Squad(name, rows, Stance.ATTACK, army, army))
        rows = np.flatnonzero(free)
        if not len(rows):
            return squads
        from_front = distances(own, front)[rows]
        mustered = (from_front < _MUSTER_RADIUS) | (distances(own, army)[rows] < from_front)
        overdue = world.loop - self._last_left > _LONGEST_MUSTER and mustered.any()
        if overdue or worth(world, own)[rows[mustered]].sum() >= self._config.wave_value:
            self._waves[f"wave {world.loop}"] = own["tag"][rows[mustered]].tolist()
            self._last_left = world.loop
        return [*squads, Squad("reserve", rows, Stance.GUARD, front, army)]


class Hunt:
    """With no building known, the army splits up and looks where we have not looked for longest."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._goals: dict[int, tuple[Point, int]] = {}

    @property
    def under_way(self) -> bool:
        return bool(self._goals)

    def stop(self) -> None:
        self._goals.clear()

    def step(self, world: World, rows: np.ndarray) -> list[Squad]:
        own, squads = world.own, []
        flying = own["flying"][rows]
        # A tag's low bits repeat, so its index decides the party; fliers make up the last two.
        parties = np.where(flying, _PARTIES, 0) + (own["tag"][rows] >> 18) % np.where(
            flying, 2, _PARTIES
        )
        lifted = select(world.enemy, world.enemy["structure"] & world.enemy["flying"])
        for party in np.unique(parties).tolist():
            members = rows[parties == party]
            at = heart(own.take(members), np.ones(len(members)))
            goal, since = self._goals.get(party, (at, 0))
            if len(lifted) and world.catalogue.weapons["attacks"][own["type"][members], AIR].any():
                goal = position(lifted, distances(lifted, at).argmin())
            elif world.sees(goal) or world.loop - since > _SEARCH_PATIENCE:
                taken = [place for place, _ in self._goals.values()]
                goal, since = (
                    self._search.next_place(world, at, taken, party >= _PARTIES),
                    world.loop,
                )
            self._goals[party] = goal, since
            squads.append(Squad(f"hunt {party + 1}", members, Stance.ATTACK, goal, goal))
        return squads
