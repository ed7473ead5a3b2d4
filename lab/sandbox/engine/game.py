"""One game's state, and the few ways of changing it that every rule is written in."""

import ctypes
import heapq
import itertools
import math
import random
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId

from bot.kernels import chance
from lab.sandbox.core import census
from lab.sandbox.core.loop import settle
from lab.sandbox.core.space import cell_at, shift
from lab.sandbox.core.state import GAME, MAX_UNITS, NEUTRAL, NOBODY, SIDE
from lab.sandbox.engine import kinds
from lab.sandbox.engine.side import Side
from lab.sandbox.engine.terrain import Terrain, neutral_cells, square
from lab.sandbox.engine.variants import LADDER_BUILD, Variants
from lab.sandbox.maps import GameMap, Neutral

Unit: TypeAlias = Any  # a ctypes view of `core.state.UNIT`; likewise the others
Kind: TypeAlias = Any
Order: TypeAlias = Any

FIRST_TAG = 1 << 32
SLOT_SHIFT = 18
_CORE = np.ctypeslib.as_ctypes_type(GAME)
_LINKS = (
    *("inside", "target", "provoker", "patch", "miner", "mule_miner"),
    *("waiter", "link", "parent", "add_on"),
)
_SHOVE_STEP = 0.25
_LONG_AGO = -100_000
# A slot rests for a while before it is used again, so that stale links to it have gone.
_RESTING_SLOTS = 48


class TooManyUnits(Exception):
    pass


@dataclass(eq=False)
class Effect:
    """Something that observations show at a place. The API lists a few of them as units."""

    effect_id: int
    owner: int
    x: float
    y: float
    radius: float
    until: float
    unit_type: int = 0


class Game:
    def __init__(self, game_map: GameMap, seed: int, variants: Variants) -> None:
        self.map, self.variants = game_map, variants
        self.rules = kinds.catalogue_for(variants.starting_workers)
        self.random = random.Random(seed)
        self.mishaps = random.Random(f"mishaps {seed}")
        self.memory = np.zeros(1, GAME)
        self.core: Any = _CORE.from_buffer(self.memory)
        self.players = list(self.core.players)
        self.sides = [Side() for _ in self.players]
        self.terrain = Terrain(self.memory, game_map)
        self.units: list[Unit] = []
        self.neutral_cells: dict[int, np.ndarray] = {}
        self.effects: list[Effect] = []
        self.cooldowns: dict[tuple[int, int], int] = {}  # (tag, ability) to the loop it is ready
        self.unsupported: Counter[int] = Counter()
        self.timers: list[tuple[int, int, Callable[[], None]]] = []
        self.creep_sources: dict[int, Any] = {}
        self.power_sources: list[tuple[Unit, float]] = []
        self.lost_structure = False
        self._kinds: list[Kind] = []
        self._kind_rows: dict[tuple[int, int], int] = {}
        self._free: deque[Unit] = deque()
        self._sequence = itertools.count()
        self._prepare_core(seed)

    def _prepare_core(self, seed: int) -> None:
        memory, core = self.memory, self.core
        memory["rng"] = chance.generator(seed)
        memory["buffs"] = kinds.buff_table()
        memory["body_buckets"] = memory["target_buckets"] = NOBODY
        memory["players"]["income"] = 1.0
        core.lists_covered_geysers = self.variants.lists_covered_geysers
        core.tags_unfinished_add_ons = self.variants.tags_unfinished_add_ons
        core.flashes_are_visible = self.variants.base_build == LADDER_BUILD
        core.shows_refinery_wait = self.variants.base_build != LADDER_BUILD
        core.left, core.bottom, core.right, core.top = np.clip(self.map.playable, 1, SIDE - 1)

    @property
    def loop(self) -> int:
        return self.core.loop

    @property
    def table(self) -> np.ndarray:
        """The units as a NumPy array, dead ones included."""
        return self.memory["units"][0, : len(self.units)]

    def kind(self, unit: Unit) -> Kind:
        return self._kinds[unit.kind]

    def type_of(self, unit: Unit) -> int:
        return self._kinds[unit.kind].type_id

    def kind_at(self, row: int) -> Kind:
        return self._kinds[row]

    def kind_row(self, owner: int, type_id: int) -> int:
        if (owner, type_id) not in self._kind_rows:
            self._kind_rows[owner, type_id] = len(self._kinds)
            self._kinds.append(self.core.kinds[len(self._kinds)])
            self._write_kind(owner, type_id)
        return self._kind_rows[owner, type_id]

    def _write_kind(self, owner: int, type_id: int) -> None:
        row = kinds.build(self.rules, type_id, self.sides[owner].upgrades)
        self.memory["kinds"][0, self._kind_rows[owner, type_id]] = row

    def grant(self, owner: int, upgrade: int) -> None:
        before = [(unit, self.kind(unit).health) for unit in self.owned(owner)]
        self.sides[owner].upgrades.add(upgrade)
        for row_owner, type_id in self._kind_rows:
            if row_owner == owner:
                self._write_kind(owner, type_id)
        for unit, health in before:
            unit.health += self.kind(unit).health - health

    def by_tag(self, tag: int) -> Unit | None:
        slot = (tag - FIRST_TAG) >> SLOT_SHIFT
        if 0 <= slot < len(self.units) and self.units[slot].tag == tag:
            return self.units[slot]
        return None

    def select(self, mask: np.ndarray) -> list[Unit]:
        return [self.units[slot] for slot in np.flatnonzero(mask & self.table["alive"]).tolist()]

    def owned(self, owner: int, *types: UnitTypeId) -> list[Unit]:
        units = self.select(self.table["owner"] == owner)
        wanted = {type_id.value for type_id in types}
        return [unit for unit in units if self.type_of(unit) in wanted] if types else units

    def near(self, x: float, y: float, reach: float) -> list[Unit]:
        """The units in the open whose edge is within reach of a point."""
        table = self.table
        close = np.hypot(table["x"] - x, table["y"] - y) <= reach + table["radius"]
        return self.select(close & (table["inside"] == NOBODY))

    def contents_of(self, holder: Unit) -> list[Unit]:
        return self.select(self.table["inside"] == holder.slot)

    def counted(self, owner: int) -> Any:
        """The player, with supply and the counts of finished types up to date."""
        census.count(self.memory)
        return self.players[owner]

    def later(self, loops: float, action: Callable[[], None], unit: Unit | None = None) -> None:
        """Schedule an action. Given a unit, it lapses if that unit dies."""
        tag = unit.tag if unit else 0

        def guarded() -> None:
            if unit is None or (unit.alive and unit.tag == tag):
                action()

        due = self.loop + max(math.ceil(loops), 1)
        heapq.heappush(self.timers, (due, next(self._sequence), guarded))

    def every(self, loops: int, action: Callable[[], bool], unit: Unit | None = None) -> None:
        """Repeat an action for as long as it returns True."""
        self.later(loops, lambda: self.every(loops, action, unit) if action() else None, unit)

    def _blank_unit(self) -> Unit:
        for _ in range(len(self._free) - (_RESTING_SLOTS if len(self.units) < MAX_UNITS else 0)):
            unit = self._free.popleft()
            if not any(memory.known for memory in unit.memory):
                slot, tag = unit.slot, unit.tag + 1
                ctypes.memset(ctypes.addressof(unit), 0, ctypes.sizeof(unit))
                unit.slot, unit.tag = slot, tag
                return unit
            self._free.append(unit)
        if len(self.units) == MAX_UNITS:
            raise TooManyUnits
        unit = self.core.units[len(self.units)]
        unit.slot, unit.tag = len(self.units), FIRST_TAG + (len(self.units) << SLOT_SHIFT) + 1
        self.units.append(unit)
        self.core.slot_count = len(self.units)
        return unit

    def spawn(self, owner: int, type_id: int, x: float, y: float, progress: float = 1.0) -> Unit:
        """A bare unit. `lifecycle.create` also starts whatever its type does by itself."""
        unit = self._blank_unit()
        unit.kind, unit.owner, unit.progress = self.kind_row(owner, type_id), owner, progress
        kind = self.kind(unit)
        unit.alive = unit.jostled = self.core.roster_changed = True
        unit.x, unit.y = self.clamp(x, y) if owner != NEUTRAL else (x, y)
        unit.radius, unit.facing, unit.side = kind.radius, 1.5 * math.pi, 1.0
        unit.health, unit.shields = kind.health, kind.shields
        unit.energy = self.rules.unit(type_id).start_energy
        unit.autocasts = kind.heal_rate > 0
        unit.born_loop, unit.hurt_loop, unit.fired_loop = self.loop, _LONG_AGO, _LONG_AGO
        unit.rest_x = unit.tended_loop = _LONG_AGO
        for link in _LINKS:
            setattr(unit, link, NOBODY)
        self._set_down(unit)
        return unit

    def spawn_neutral(self, neutral: Neutral, cells: np.ndarray | None = None) -> Unit:
        unit = self.spawn(NEUTRAL, neutral.type_id, neutral.x, neutral.y)
        unit.radius, unit.contents = neutral.radius, neutral.contents
        unit.x, unit.y = neutral.x, neutral.y
        self.neutral_cells[unit.slot] = neutral_cells(neutral) if cells is None else cells
        self._stamp(unit, 1)
        return unit

    def morph(self, unit: Unit, type_id: int, owner: int | None = None) -> None:
        old = self.kind(unit)
        self._stamp(unit, -1)
        unit.owner = unit.owner if owner is None else owner
        unit.kind = self.kind_row(unit.owner, type_id)
        new = self.kind(unit)
        unit.radius = max(new.radius, unit.radius) if new.structure and new.flying else new.radius
        unit.health *= new.health / old.health
        unit.shields = min(unit.shields, new.shields)
        if not old.energy:
            unit.energy = self.rules.unit(type_id).start_energy
        unit.target, unit.winding, unit.jostled = NOBODY, False, True
        self._set_down(unit)

    def release(self, unit: Unit) -> None:
        """Free a dead unit's ground, sight and slot."""
        unit.alive, self.core.roster_changed = False, True
        self.lost_structure |= self.kind(unit).vital
        self._stamp(unit, -1)
        settle(self.memory, unit.slot)
        self._free.append(unit)

    def put(self, unit: Unit, x: float, y: float) -> None:
        """Move a unit at once, to the nearest ground that holds it."""
        unit.x, unit.y = self.clamp(x, y)
        unit.replan_loop, unit.jostled = 0, True
        self.settle(unit)

    def shove(self, unit: Unit, angle: float, distance: float) -> None:
        """Knock a unit back, as far as the walls allow."""
        for _ in range(round(distance / _SHOVE_STEP)):
            shift(self.core, unit, _SHOVE_STEP * math.cos(angle), _SHOVE_STEP * math.sin(angle))
        unit.winding = False
        self.put(unit, unit.x, unit.y)

    def settle(self, unit: Unit) -> None:
        if self.kind(unit).collides:
            self.terrain.refresh()
        settle(self.memory, unit.slot)

    def clamp(self, x: float, y: float) -> tuple[float, float]:
        core = self.core
        return min(max(x, core.left), core.right - 0.01), min(max(y, core.bottom), core.top - 0.01)

    def _set_down(self, unit: Unit) -> None:
        if unit.owner != NEUTRAL:
            self._stamp(unit, 1)
        self.settle(unit)

    def _stamp(self, unit: Unit, change: int) -> None:
        kind, terrain = self.kind(unit), self.terrain
        if unit.owner == NEUTRAL:
            ground = walls = self.neutral_cells.get(unit.slot, np.empty(0, int))
        elif kind.half_width and not kind.refinery:
            ground = square(unit.x, unit.y, kind.half_width)
            walls = square(unit.x, unit.y, kind.half_width, True)
        else:
            return
        terrain.occupant[ground] = unit.slot if change > 0 else NOBODY
        if not kind.walkable:
            terrain.block(walls, change)
            if change > 0 and (self.loop or unit.owner != NEUTRAL):
                self._push_out(unit)

    def _push_out(self, structure: Unit) -> None:
        self.terrain.refresh()
        for unit in self.near(structure.x, structure.y, 1.5 * structure.radius):
            self.settle(unit)

    def doorstep(self, holder: Unit, radius: float, rally_index: int = 0) -> tuple[float, float]:
        """Where a unit comes out: on the side of the rally point, or else at the south."""
        rally, half = holder.rallies[rally_index], self.kind(holder).half_width
        dx, dy = (rally.x - holder.x, rally.y - holder.y) if rally.placed else (-0.3, -1.0)
        scale = (half + radius + 0.05) / max(abs(dx), abs(dy), 1e-6) if half else 0.0
        return holder.x + dx * scale, holder.y + dy * scale

    def height_at(self, x: float, y: float) -> int:
        return int(self.terrain.height[cell_at(x, y)])
