"""Fights: deaths that lie close together in time and space."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from bot.rules.clock import loops
from bot.rules.facts import Role
from lab.review.builds import label
from lab.review.places import Gazetteer
from lab.review.timeline import Forecast, Life, Point, Timeline

SMALLEST_FIGHT = 200  # value lost by both sides together
_LINK_CELLS = 16  # two deaths this close, and no further apart in time, are one fight
_LINK_LOOPS = loops(8)
_LONGEST_FIGHT, _SHORTEST_ROUND = loops(60), loops(15)
_FORECAST_CELLS = 25
_FORECAST_LOOPS = loops(10)


@dataclass(frozen=True)
class Toll:
    """What one side lost."""

    lives: tuple[Life, ...]

    @property
    def value(self) -> int:
        return sum(life.value for life in self.lives)

    @property
    def army_value(self) -> int:
        return sum(life.value for life in self.lives if life.kind.role == Role.ARMY)

    def counts(self) -> list[tuple[str, int]]:
        """Each type with its number, the greatest loss first."""
        values: Counter[str] = Counter()
        for life in self.lives:
            values[label(life.kind)] += life.value
        numbers = Counter(label(life.kind) for life in self.lives)
        return [(name, numbers[name]) for name, _ in values.most_common()]


@dataclass(frozen=True, eq=False)
class Fight:
    start: int
    end: int
    place: Point
    where: str
    tolls: dict[int, Toll]  # by player id
    estimates: list[Forecast]

    @property
    def forecast(self) -> Forecast | None:
        return next(iter(self.estimates), None)

    @property
    def reversal(self) -> Forecast | None:
        """The first estimate during the fight that picked the other winner."""
        return next((each for each in self.estimates if each.wins != self.estimates[0].wins), None)

    @property
    def largest_toll(self) -> int:
        return max(toll.value for toll in self.tolls.values())


def fights_of(timeline: Timeline) -> list[Fight]:
    owners = {
        life: player.id
        for player in timeline.players
        for life in player.lives
        if life.killed_at and life.value
    }
    gazetteer = Gazetteer(timeline)
    fights = []
    for dead in chain.from_iterable(map(_rounds, _clusters(list(owners)))):
        values = [life.value for life in dead]
        if sum(values) < SMALLEST_FIGHT:
            continue
        deaths = _deaths(dead)
        x, y, _ = np.average(deaths, axis=0, weights=values).tolist()
        start, end = int(deaths[0, 2]), int(deaths[-1, 2])
        tolls = {
            player.id: Toll(tuple(life for life in dead if owners[life] == player.id))
            for player in timeline.players
        }
        estimates = _estimates(timeline.forecasts, deaths)
        fights.append(Fight(start, end, (x, y), gazetteer.describe((x, y), end), tolls, estimates))
    return sorted(fights, key=lambda fight: fight.start)


def _deaths(dead: list[Any]) -> np.ndarray:
    return np.array([(*life.killed_at, life.ended) for life in dead], float)


def _clusters(dead: list[Life]) -> list[list[Life]]:
    if not dead:
        return []
    scaled = _deaths(dead) / (_LINK_CELLS, _LINK_CELLS, _LINK_LOOPS)
    pairs = KDTree(scaled).query_pairs(1, p=math.inf, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(dead), len(dead)))
    count, groups = connected_components(links, directed=False)
    clusters: list[list[Life]] = [[] for _ in range(count)]
    for life, group in zip(dead, groups, strict=True):
        clusters[group].append(life)
    return clusters


def _rounds(dead: list[Life]) -> list[list[Life]]:
    """A long siege is cut at its longest lulls, so that each turn of it has its own result."""
    dead = sorted(dead, key=lambda life: life.ended or 0)
    times = _deaths(dead)[:, 2]
    if times[-1] - times[0] <= _LONGEST_FIGHT:
        return [dead]
    inner = (times[1:] > times[0] + _SHORTEST_ROUND) & (times[:-1] < times[-1] - _SHORTEST_ROUND)
    cut = int((np.diff(times) * inner).argmax()) + 1
    return _rounds(dead[:cut]) + _rounds(dead[cut:])


def _estimates(forecasts: list[Forecast], deaths: np.ndarray) -> list[Forecast]:
    """Those made at a fight, from the last one before its first death."""
    *place, start = deaths[0]
    near = [
        forecast
        for forecast in forecasts
        if start - _FORECAST_LOOPS <= forecast.loop <= deaths[-1, 2]
        and math.dist(forecast.place, place) <= _FORECAST_CELLS
    ]
    return near[max(sum(forecast.loop <= start for forecast in near) - 1, 0) :]
