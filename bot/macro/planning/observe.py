"""Reads the simulator's state, work in progress included, from an observed world."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.kernels import Record
from bot.macro.planning import items as ids
from bot.macro.planning.items import ACTIONS, INDEX, POOL
from bot.macro.planning.outlook import ARMY
from bot.macro.planning.position import Position
from bot.macro.planning.rules import (
    BASE_GEYSERS,
    BASE_PATCHES,
    ENERGY_PER_LOOP,
    GEYSER_GAS,
    MULE_DELAY,
    MULE_ENERGY,
    MULE_PERIOD,
    RuleSet,
    geyser_life,
)
from bot.rules.facts import Role
from bot.rules.tech import ADD_ON_OFFSET, ADD_ONS, HALL_MORPHS, PRODUCERS, REACTORS, RECIPES
from bot.world.bases import Base
from bot.world.units import Point, distances, select
from bot.world.units import position as position_of
from bot.world.world import World

_MINING_REACH, _AT_BASE = 10.0, 4.0
_ITEM_OF_KIND = {action.value: INDEX[action] for action in ACTIONS if isinstance(action, U)}
_ITEM_OF_KIND[U.REFINERYRICH.value] = ids.REFINERY
_ITEM_OF_ORDER = {recipe.ability.value: INDEX[item] for item, recipe in RECIPES.items()}
_ARMY_KINDS = [(item, ACTIONS[item].value) for item in np.flatnonzero(ARMY).tolist()]
_AWAY_ORDERS = frozenset(
    ability.value for ability in (A.ATTACK_ATTACK, A.EFFECT_REPAIR_SCV, A.MOVE_MOVE)
)
_STRUCTURE_FIELDS = (
    *("kind", "x", "y", "build_progress", "flying", "energy", "contents"),
    *("order", "order_progress", "next_order", "next_progress"),
)


class _Structure(NamedTuple):
    kind: int
    x: float
    y: float
    progress: float
    flying: bool
    energy: float
    contents: int
    order: int
    order_progress: float
    next_order: int
    next_progress: float


class Reader:
    """It remembers what no observation shows: how old each MULE is."""

    def __init__(self, rule_set: RuleSet, rules: Record) -> None:
        self._rule_set = rule_set
        self._loops = rules["recipes"]["loops"].tolist()
        self._mule_births: dict[int, int] = {}

    def read(self, world: World, resting: int) -> Position:
        """`resting` is the number of gas crews that have been taken off."""
        position = Position(world.loop, world.minerals, world.gas, world.supply_used)
        position.change(0, ids.SUPPLY, world.supply_cap)
        rows = select(world.own, world.own["structure"])
        columns = (rows[field].tolist() for field in _STRUCTURE_FIELDS)
        structures = {(row[1], row[2]): _Structure(*row) for row in zip(*columns, strict=True)}
        for structure in structures.values():
            if structure.kind in _ITEM_OF_KIND:
                self._add_structure(position, world, structure, structures)
        self._add_workers(position, world, structures)
        self._add_bases(position, world, structures, resting)
        self._add_mules(position, world)
        kinds = Counter(world.own["kind"].tolist())
        # Passengers are not listed. Nearly all of them are marines.
        kinds[U.MARINE.value] += int(world.own["cargo"].sum())
        for item, kind in _ARMY_KINDS:
            position.count[item] += kinds[kind]
        for upgrade in world.upgrades & INDEX.keys():
            position.have(INDEX[upgrade], 0)
        return position

    def _done(self, world: World, item: int, progress: float) -> int:
        return world.loop + round((1.0 - progress) * self._loops[item])

    def _add_structure(
        self,
        position: Position,
        world: World,
        structure: _Structure,
        structures: dict[Point, _Structure],
    ) -> None:
        item = _ITEM_OF_KIND[structure.kind]
        done = self._done(world, item, structure.progress)
        if ACTIONS[item] in HALL_MORPHS:
            position.have(ids.HALL, 0)
        self._found(position, world, item, done)
        if item == ids.ORBITAL and not structure.flying:
            _add_energy(position, structure.energy)
        building = ACTIONS[item]
        if not isinstance(building, U) or (building, None) not in POOL or structure.flying:
            return
        add_on, attached = None, None
        if building in PRODUCERS:
            spot = (structure.x + ADD_ON_OFFSET[0], structure.y + ADD_ON_OFFSET[1])
            attached = structures.get(spot)
        if attached and (building, U(attached.kind)) in POOL:
            add_on = U(attached.kind)
            done = self._done(world, INDEX[add_on], attached.progress)
        self._add_slots(position, world, structure, (building, add_on), done)

    def _add_slots(
        self,
        position: Position,
        world: World,
        structure: _Structure,
        place: tuple[U, U | None],
        done: int,
    ) -> None:
        building, add_on = place
        ordered = _ITEM_OF_ORDER.get(structure.order, ids.NONE)
        becoming = ACTIONS[ordered] if ordered != ids.NONE else None
        if isinstance(becoming, U) and becoming in ADD_ONS | HALL_MORPHS:
            if add_on is None:
                done = self._done(world, ordered, structure.order_progress)
                position.have(ordered, done)
                building, add_on = (building, becoming) if becoming in ADD_ONS else (becoming, None)
            if becoming == U.ORBITALCOMMAND:
                position.change(done + MULE_DELAY, ids.MULES, 1)
            orders = []
        else:
            orders = [
                (ordered, structure.order_progress),
                (_ITEM_OF_ORDER.get(structure.next_order, ids.NONE), structure.next_progress),
            ]
        slots = [done] * (2 if add_on in REACTORS.values() else 1)
        for index, (item, progress) in enumerate(orders):
            if item != ids.NONE:
                slot = index % len(slots)
                slots[slot] += self._done(world, item, progress) - world.loop
                position.have(item, slots[slot])
                if item == ids.SCV:
                    position.change(slots[slot] + self._rule_set.first_load, ids.WORKERS, 1)
        position.slots[POOL.get((building, add_on), POOL[place])].extend(slots)

    def _found(self, position: Position, world: World, item: int, done: int) -> None:
        position.have(item, done)
        if done > world.loop and item in (ids.DEPOT, ids.HALL):
            provides = world.catalogue.unit(ACTIONS[item].value).provides
            position.change(done, ids.SUPPLY, round(provides))

    def _add_workers(
        self, position: Position, world: World, structures: dict[Point, _Structure]
    ) -> None:
        """Also adds structures that are paid for but not yet placed."""
        scvs = select(world.own, world.own["kind"] == U.SCV.value)
        fields = ("order", "next_order", "order_x", "order_y", "order_tag")
        away, walk = 0, self._rule_set.walk // 2
        for order, queued, x, y, tag in zip(*(scvs[name].tolist() for name in fields), strict=True):
            item = _ITEM_OF_ORDER.get(order)
            if item is None and (order not in _AWAY_ORDERS or queued):
                continue
            back = world.loop + walk
            if item is not None:
                site = structures.get(_place_of(world, tag) if tag else (x, y))
                back = self._done(world, item, site.progress if site else 0.0)
                if site is None:
                    self._add_unplaced(position, world, item, back)
            away += 1
            position.change(back + walk, ids.WORKERS, 1)
        position.have(ids.SCV, 0, world.supply_workers)
        position.change(self._rule_set.first_load, ids.WORKERS, world.supply_workers - away)

    def _add_unplaced(self, position: Position, world: World, item: int, done: int) -> None:
        self._found(position, world, item, done)
        building = ACTIONS[item]
        if isinstance(building, U) and (building, None) in POOL:
            position.slots[POOL[building, None]].append(done)
        if item == ids.HALL:
            position.add_patches(self._rule_set, done, BASE_PATCHES)
            position.slots[ids.GEYSERS].extend([done] * BASE_GEYSERS)
            position.change(done, ids.GAS_SITES, BASE_GEYSERS)
        elif item == ids.REFINERY:
            self._add_crew(position, done, GEYSER_GAS)

    def _add_bases(
        self, position: Position, world: World, structures: dict[Point, _Structure], resting: int
    ) -> None:
        unplaced_refineries = len(position.slots[ids.WORKING_CREWS])
        minerals = world.neutrals.minerals
        for base, progress in _bases_held(world).items():
            done = self._done(world, ids.HALL, progress)
            contents = minerals["contents"][distances(minerals, base.position) <= _MINING_REACH]
            unseen = max(BASE_PATCHES)
            position.add_patches(self._rule_set, done, [n or unseen for n in contents.tolist()])
            position.change(done, ids.GAS_SITES, len(base.geysers))
            for refinery in map(structures.get, base.geysers):
                if refinery is None:
                    position.slots[ids.GEYSERS].append(done)
                elif refinery.contents or refinery.progress < 1.0:
                    built = self._done(world, ids.REFINERY, refinery.progress)
                    self._add_crew(position, max(done, built), refinery.contents or GEYSER_GAS)
        position.slots[ids.GEYSERS] = sorted(position.slots[ids.GEYSERS])[unplaced_refineries:]
        crews = sorted(position.slots[ids.WORKING_CREWS])
        position.slots[ids.RESTING_CREWS] = crews[:resting]
        position.slots[ids.WORKING_CREWS] = crews[resting:]
        position.change(0, ids.RESTING, len(crews[:resting]))

    def _add_crew(self, position: Position, done: int, gas: float) -> None:
        position.slots[ids.WORKING_CREWS].append(done)
        manned = done + self._rule_set.first_load * (done > position.loop)
        position.change(manned, ids.REFINERIES, 1)
        position.change(manned + 1 + geyser_life(self._rule_set, gas), ids.REFINERIES, -1)

    def _add_mules(self, position: Position, world: World) -> None:
        tags = world.own["tag"][world.own["kind"] == U.MULE.value].tolist()
        self._mule_births = {tag: self._mule_births.get(tag, world.loop) for tag in tags}
        for birth in self._mule_births.values():
            _add_mule(position, birth)


def _bases_held(world: World) -> dict[Base, float]:
    """With the build progress of each one's town hall."""
    halls = select(world.own, (world.own["role"] == Role.TOWN_HALL) & ~world.own["flying"])
    held = {}
    for row, progress in enumerate(halls["build_progress"].tolist()):
        spot = position_of(halls, row)
        base = world.layout.base_near(spot) if world.layout.bases else None
        if base and math.dist(base.position, spot) < _AT_BASE:
            held[base] = progress
    return held


def _add_energy(position: Position, energy: float) -> None:
    """Spare energy is spent at once, and from then on one MULE follows another."""
    spare, rest = divmod(energy, MULE_ENERGY)
    for _ in range(int(spare)):
        _add_mule(position, position.loop)
    next_call = position.loop + (MULE_ENERGY - rest) / ENERGY_PER_LOOP
    position.change(next_call + MULE_DELAY, ids.MULES, 1)


def _add_mule(position: Position, birth: int) -> None:
    position.change(birth + MULE_DELAY, ids.MULES, 1)
    position.change(birth + MULE_DELAY + MULE_PERIOD, ids.MULES, -1)


def _place_of(world: World, tag: int) -> Point:
    """Of a geyser or one of our structures."""
    for units in (world.own, world.neutrals.geysers):
        for row in np.flatnonzero(units["tag"] == tag):
            return position_of(units, row)
    return (0.0, 0.0)
