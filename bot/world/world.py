"""Everything that the managers know in one step."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

import numpy as np
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.catalogue import Catalogue
from bot.rules.facts import Role
from bot.rules.stats import AIR, GROUND
from bot.world.layout import Layout
from bot.world.neutrals import Neutrals
from bot.world.paths import Paths
from bot.world.terrain import VISIBLE, Cells, Terrain, cell, grid
from bot.world.threat import threat_grid
from bot.world.units import Point, Units, near_any, position, select, towards

_BEHIND_WALL, _BEFORE_HALL = 5, 7  # cells
_HOLDS_A_NATURAL, _A_FEW_SCOUTS = 1000.0, 250.0  # army values
_LATELY, _AT_OUR_GATES = 450, 32.0  # loops, and cells from a hall
_OFF_THE_ROAD = 15.0  # cells of detour
_A_SIEGE = 0.15  # of our army's value
_WORTH_GUARDING = 0.8  # a hall less built than this is cheaper to cancel


class Effect(NamedTuple):
    id: int  # an EffectId's value, or one that the library does not know
    x: float
    y: float
    radius: float
    ours: bool


class Failure(NamedTuple):
    """An order that the game refused, at once or late."""

    tag: int
    ability: int
    result: int


@dataclass(frozen=True, eq=False)
class World:
    loop: int
    step: int  # loops since the observation before
    deadline: float | None  # in real time and on the ladder: stop searching at this perf_counter
    minerals: int
    gas: int
    supply_used: int
    supply_cap: int
    supply_workers: int  # unlike `own`, this counts workers inside refineries
    upgrades: frozenset[UpgradeId]
    enemy_race: Race
    own: Units  # sorted by tag; no placeholders, passengers or workers inside refineries
    enemy: Units  # what the game lists now, snapshots and undetected units too; see `targetable`
    known: Units  # `enemy`, then what we remember; see `located`
    dead: frozenset[int]
    effects: tuple[Effect, ...]
    failures: tuple[Failure, ...]
    neutrals: Neutrals
    visibility: Cells
    observation: Any  # the protocol's own, for what is seldom read: score, chat, creep
    catalogue: Catalogue
    terrain: Terrain
    layout: Layout
    paths: Paths

    @cached_property
    def row_of(self) -> dict[int, int]:
        """The row in `own` of each tag."""
        return {tag: row for row, tag in enumerate(self.own["tag"].tolist())}

    def rows(self, tags: Iterable[int]) -> np.ndarray:
        """The rows in `own` of those that are there."""
        return np.array([self.row_of[tag] for tag in tags if tag in self.row_of], int)

    @cached_property
    def creep(self) -> Cells:
        return grid(self.observation.observation.raw_data.map_state.creep)

    @cached_property
    def ground_threat(self) -> np.ndarray:
        return threat_grid(self.catalogue, self.known, GROUND, self.visibility.shape)

    @cached_property
    def air_threat(self) -> np.ndarray:
        return threat_grid(self.catalogue, self.known, AIR, self.visibility.shape)

    @cached_property
    def halls(self) -> Units:
        """Our town halls on the ground, finished or not."""
        return select(self.own, (self.own["role"] == Role.TOWN_HALL) & ~self.own["flying"])

    @cached_property
    def army_value(self) -> float:
        """Minerals plus gas. Passengers are not listed, so they count as marines."""
        values = self.catalogue.stats["value"]
        soldiers = self.own["type"][self.own["role"] == Role.ARMY]
        return float(values[soldiers].sum() + self.own["cargo"].sum() * values[U.MARINE.value])

    @cached_property
    def walled_in(self) -> bool:
        """Whether the main base is all that we can hold."""
        built = (self.halls["build_progress"] > _WORTH_GUARDING).sum()
        theirs = self.catalogue.stats["value"][self.known["type"][self.known["role"] == Role.ARMY]]
        outnumbered = theirs.sum() > max(2 * self.army_value, _A_FEW_SCOUTS)
        return bool((built < 2 or outnumbered) and self.army_value < _HOLDS_A_NATURAL)

    @cached_property
    def besieged(self) -> bool:
        """Whether an army has lately been at our bases, so that no worker should leave them."""
        known = self.known
        army = select(known, (known["role"] == Role.ARMY) & (known["seen"] > self.loop - _LATELY))
        near = army["type"][near_any(army, self.halls, _AT_OUR_GATES) & ~army["flying"]]
        least = max(_A_FEW_SCOUTS, _A_SIEGE * self.army_value)
        return bool(self.catalogue.stats["value"][near].sum() >= least)

    @cached_property
    def front(self) -> Point:
        """Where attacks on our bases arrive: behind the wall, or before the most exposed base."""
        layout, outward = self.layout, self.paths.to(self.layout.enemy_starts[-1])
        if self.walled_in and layout.wall:
            return towards(layout.wall.top, layout.start, _BEHIND_WALL)
        halls = select(self.halls, self.halls["build_progress"] > _WORTH_GUARDING)
        held = [position(halls, row) for row in range(len(halls))]
        held += [base.position for base in layout.bases[: 1 if self.walled_in else 2]]
        exposed = outward.waypoint(min(held, key=outward.distance), _BEFORE_HALL)
        if len(halls) <= 2 or len(layout.bases) < 2:
            return exposed
        # If attackers can walk past it to the natural, the army waits between the two.
        inward = self.paths.to(outward.waypoint(layout.bases[1].position, _BEFORE_HALL))
        apart = inward.distance(exposed)
        detour = outward.distance(exposed) + apart - inward.distance(layout.enemy_starts[-1])
        return inward.waypoint(exposed, int(apart / 2)) if _OFF_THE_ROAD < detour < inf else exposed

    def sees(self, point: Point) -> bool:
        return bool(self.visibility[cell(self.terrain.inside(point))] == VISIBLE)
