"""Fights: deaths that lie close together in time and space."""

import math
from collections import Counter
from dataclasses import dataclass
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
    forecast: Forecast | None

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
    for dead in _clusters(list(owners)):
        values = [life.value for life in dead]
        if sum(values) < SMALLEST_FIGHT:
            continue
        deaths = _deaths(dead)
        x, y, _ = np.average(deaths, axis=0, weights=values).tolist()
        start, end = int(deaths[:, 2].min()), int(deaths[:, 2].max())
        tolls = {
            player.id: Toll(tuple(life for life in dead if owners[life] == player.id))
            for player in timeline.players
        }
        forecast = _forecast(timeline.forecasts, deaths[deaths[:, 2].argmin()], end)
        fights.append(Fight(start, end, (x, y), gazetteer.describe((x, y), end), tolls, forecast))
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


def _forecast(forecasts: list[Forecast], first_death: np.ndarray, end: int) -> Forecast | None:
    """The last estimate made there before the first death, or else the first one after it."""
    *place, start = first_death
    near = [
        forecast
        for forecast in forecasts
        if start - _FORECAST_LOOPS <= forecast.loop <= end
        and math.dist(forecast.place, place) <= _FORECAST_CELLS
    ]
    before = [forecast for forecast in near if forecast.loop <= start]
    return before[-1] if before else next(iter(near), None)
