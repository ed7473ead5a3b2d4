"""What a staged fight is, and what comes of it."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId

from bot.combat.outcome import LEAST_VALUE, winner_by
from bot.orders import Order
from bot.rules.catalogue import standard
from bot.rules.clock import loops
from bot.world import Point, World
from bot.world.units import Units
from lab.fights.armies import Army

MIDDLE = (64.0, 64.0)  # of the Plain map
_LINES_APART = (13.0, 17.0)  # out of each other's sight
_ENGAGED_APART = (1.0, 2.0)
_LINE_DEPTH = 2.0
_ELBOW_ROOM = (0.1, 0.5)
_FRONTAGE = (0.9, 1.5)  # a block's width, over the side of a square that would hold it


@dataclass(frozen=True)
class Spawn:
    side: int  # 0 or 1
    unit: UnitTypeId
    at: Point
    count: int = 1
    after: int = 0  # loops into the bout
    energy: float | None = None


@dataclass(frozen=True, eq=False)
class View:
    """One side's step. The referee tells both sides where the other is, so that they meet."""

    world: World
    units: Units  # its own that belong to the bout
    rows: np.ndarray  # of those, in `world.own`
    enemy_at: Point
    loop: int  # since the bout began


Controller: TypeAlias = Callable[[View], Iterable[Order]]


@dataclass(frozen=True, eq=False)
class Bout:
    """It ends at its time limit, on `stop`, or after `patience` loops in which nobody is hurt.

    Without a `stop` it also ends once everything has spawned and either one side has no armed unit
    left, or neither can hit the other.
    """

    spawns: Sequence[Spawn]
    controllers: tuple[Controller, Controller]
    longest: int = loops(120)
    stop: Callable[[View, View], bool] | None = None
    patience: int | None = None


@dataclass(frozen=True, eq=False)
class BoutResult:
    """Pairs are by side. Values are minerals plus gas."""

    first: tuple[View, View]
    last: tuple[View, View]
    value: tuple[float, float]  # of everything spawned
    value_lost: tuple[float, float]

    @property
    def loops(self) -> int:
        return self.last[0].loop

    @property
    def margin(self) -> float:
        """As the estimate's: the first side's share of armed strength left, less the second's."""
        first, second = (
            strength(last.units) / max(strength(first.units), 1.0)
            for first, last in zip(self.first, self.last, strict=True)
        )
        return first - second

    @property
    def winner(self) -> int:
        """1 or 2, or 0 for a draw."""
        return winner_by(self.margin)


def strength(units: Units) -> float:
    stats = standard().stats.take(units["type"])
    health = (units["health"] + units["shield"]) / (units["health_max"] + stats["shields"])
    return float((np.maximum(stats["value"], LEAST_VALUE) * health)[stats["armed"]].sum())


def face_to_face(
    rng: np.random.Generator, first: Army, second: Army, engaged: bool = False
) -> list[Spawn]:
    """Two loose blocks in random order, at a random bearing. Equal armies get equal blocks.

    `engaged` armies start as shallow lines that are already well within a marine's range.
    """
    bearing = np.exp(1j * rng.uniform(0, 2 * math.pi))
    half_gap = rng.uniform(*_ENGAGED_APART if engaged else _LINES_APART) / 2
    block = _block(rng, first, engaged)
    blocks = block, block if first.counts == second.counts else _block(rng, second, engaged)
    spawns = []
    for side, facing in enumerate([bearing, -bearing]):
        for unit, place in blocks[side]:
            at = complex(*MIDDLE) - facing * (half_gap + place)
            spawns.append(Spawn(side, unit, (float(at.real), float(at.imag))))
    return spawns


def _block(rng: np.random.Generator, army: Army, shallow: bool) -> list[tuple[UnitTypeId, complex]]:
    """Each unit's depth (real) and distance aside (imaginary). Fixed weapons are at the back."""
    listed = [unit for unit, count in army.counts.items() for _ in range(count)]
    units = [listed[place] for place in rng.permutation(len(listed))]
    units.sort(key=lambda unit: standard().unit(unit).speed == 0)
    elbow = rng.uniform(*_ELBOW_ROOM)
    rooms = [2 * standard().unit(unit).radius + elbow for unit in units]
    area = sum(room**2 for room in rooms)
    width = max(rng.uniform(*_FRONTAGE) * math.sqrt(area), area / _LINE_DEPTH if shallow else 0)
    places, depth, filled, deepest = [], 0.0, 0.0, 0.0
    for room in rooms:
        jitter = complex(*rng.uniform(-elbow / 2, elbow / 2, 2))
        places.append(complex(depth + room / 2, filled + (room - width) / 2) + jitter)
        filled, deepest = filled + room, max(deepest, room)
        if filled >= width:
            depth, filled, deepest = depth + deepest, 0.0, 0.0
    return list(zip(units, places, strict=True))


def pitched(
    rng: np.random.Generator,
    first: Army,
    second: Army,
    controllers: tuple[Controller, Controller],
    engaged: bool = False,
) -> Bout:
    """A fight to the finish on the Plain map."""
    return Bout(face_to_face(rng, first, second, engaged), controllers, patience=loops(20))
