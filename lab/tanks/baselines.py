"""Other bots' rules for when to siege. Targets and the march are still the combat manager's."""

import math
from collections.abc import Sequence

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId

from bot.army.squad import Squad, Stance
from bot.orders import Order
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.rules.stats import GROUND
from bot.tanks.ground import Ground
from bot.tanks.morph import Morph
from bot.tanks.survey import MOBILE, SIEGED
from bot.world import Point, Units, World
from bot.world.terrain import cell
from bot.world.units import distances, of_kind, position, select


class NeverSiege:
    """Also the frame of the others, which override `wants_siege`."""

    def __init__(self) -> None:
        self.busy: set[int] = set()
        self._morphs: dict[int, Morph] = {}

    def wants_siege(self, world: World, squad: Squad, row: int, enemies: Units) -> bool:
        """`enemies` are those in sight on the ground."""
        return False

    def step(self, world: World, squads: Sequence[Squad]) -> list[Order]:
        own, orders, morphs = world.own, [], {}
        enemies = select(world.enemy, world.enemy["targetable"] & ~world.enemy["flying"])
        for squad in squads:
            for row in squad.rows[own["kind"][squad.rows] == MOBILE].tolist():
                tag, sieged = int(own["tag"][row]), _is_sieged(world, row)
                morph = self._morphs.get(tag)
                if morph and not morph.is_over(world.loop, sieged, int(own["order"][row])):
                    morphs[tag] = morph
                elif self.wants_siege(world, squad, row, enemies) != sieged:
                    morphs[tag] = Morph(not sieged, world.loop)
                    orders.append(Order(tag, morphs[tag].ability))
        self._morphs, self.busy = morphs, set(morphs)
        return orders

    def escorts(self, squads: Sequence[Squad]) -> list[Squad]:
        return list(squads)


class SiegeOnSight(NeverSiege):
    """One threshold in both directions: sieged exactly while a target is in range."""

    def wants_siege(self, world: World, squad: Squad, row: int, enemies: Units) -> bool:
        return _has_target(world, row, enemies, SIEGED)


class Ares(NeverSiege):
    """The rules of ares-sc2: no state, no timers, distances between centres."""

    NEAR = 15.0  # left to the caller there: this is a sieged tank's reach
    TOO_NEAR_TO_SIEGE, TOO_NEAR_TO_STAY = 6.5, 4.0
    STATIC_DEFENCE_WITHIN = 13.0
    LEAST_SUPPLY = 4.0
    HOLD_IN = 5.0
    GOAL_BEYOND = 14.1  # this takes in the 7 cells at which a hold point is left
    FRIENDS_AHEAD, LAST_STRETCH = 3, 20.0

    def wants_siege(self, world: World, squad: Squad, row: int, enemies: Units) -> bool:
        at = position(world.own, row)
        near = select(enemies, distances(enemies, at) < self.NEAR)
        apart, stats = distances(near, at), world.catalogue.stats.take(near["type"])
        armed = world.catalogue.weapons["attacks"][near["type"], GROUND] > 0
        defence = (near["structure"] & armed & (apart < self.STATIC_DEFENCE_WITHIN)).any()
        units, to_goal = int((~near["structure"]).sum()), math.dist(at, squad.destination)
        holding = squad.stance is Stance.GUARD
        if _is_sieged(world, row):
            if len(near) == 1 and apart[0] < self.TOO_NEAR_TO_STAY:
                return False
            stays = to_goal <= self.GOAL_BEYOND
            return bool(units or defence or stays or self._screened(world, at, squad.destination))
        if (apart < self.TOO_NEAR_TO_SIEGE).any():
            return False
        army = units > 1 and stats["supply"].sum() >= self.LEAST_SUPPLY
        tanks = (near["kind"] == MOBILE).any()
        return bool(defence or tanks or army or (holding and to_goal < self.HOLD_IN))

    def _screened(self, world: World, at: Point, goal: Point) -> bool:
        """As in ares, friends ahead count only on the last stretch to the goal."""
        if math.dist(at, goal) > self.LAST_STRETCH:
            return False
        return _friends_between(world, at, goal) >= self.FRIENDS_AHEAD


class MicroMachine(NeverSiege):
    """The rules of MicroMachine: never morph while the present mode has a target."""

    SETTLES_AFTER, UNSIEGES_AFTER, THREAT_WITHIN = loops(4), loops(2.5), loops(5)
    AT_SPOT = 5.0

    def __init__(self) -> None:
        super().__init__()
        self._arrived: dict[int, int] = {}
        self._last_occupied: dict[int, int] = {}  # when it last had a target or was morphing
        self._ground: Ground | None = None

    def step(self, world: World, squads: Sequence[Squad]) -> list[Order]:
        self._last_occupied |= dict.fromkeys(self.busy, world.loop)
        return super().step(world, squads)

    def wants_siege(self, world: World, squad: Squad, row: int, enemies: Units) -> bool:
        tag, at, sieged = (
            int(world.own["tag"][row]),
            position(world.own, row),
            _is_sieged(world, row),
        )
        if _has_target(world, row, enemies, SIEGED if sieged else MOBILE):
            self._last_occupied[tag] = world.loop
            return sieged
        if squad.stance is Stance.ATTACK or math.dist(at, squad.destination) > self.AT_SPOT:
            self._arrived[tag] = world.loop
        settled = world.loop - self._arrived.setdefault(tag, world.loop) >= self.SETTLES_AFTER
        if not sieged:
            wanted = settled or _has_target(world, row, enemies, SIEGED)
            return wanted and not self._vulnerable(world, at, enemies)
        idle = world.loop - self._last_occupied.get(tag, 0) >= self.UNSIEGES_AFTER
        return not ((idle and not settled) or self._displaced(world, row, enemies))

    def _displaced(self, world: World, row: int, enemies: Units) -> bool:
        ground = self._ground = self._ground or Ground(world)
        ground.refresh(world)
        guns = world.catalogue.weapons[:, GROUND]
        inside = _gaps(world, row, enemies) < guns["min_range"][SIEGED]
        return bool(
            (inside & (guns["attacks"][enemies["type"]] > 0)).any()
            or of_kind(enemies, [UnitTypeId.NYDUSCANAL]).any()
            or ground.on_site(position(world.own, row))
        )

    def _vulnerable(self, world: World, at: Point, enemies: Units) -> bool:
        if any(not e.ours and math.dist(at, (e.x, e.y)) < e.radius for e in world.effects):
            return True
        speeds, height = world.catalogue.stats["speed"], world.terrain.height
        speed = speeds[enemies["type"]]
        threats = (speed > speeds[MOBILE]) & (distances(enemies, at) < speed * self.THREAT_WITHIN)
        threats &= height[enemies["y"].astype(int), enemies["x"].astype(int)] >= height[cell(at)]
        return any(
            not _friends_between(world, at, position(enemies, threat))
            for threat in np.flatnonzero(threats)
        )


def _is_sieged(world: World, row: int) -> bool:
    return bool(world.own["type"][row] == SIEGED)


def _gaps(world: World, row: int, enemies: Units) -> np.ndarray:
    apart = distances(enemies, position(world.own, row))
    return np.asarray(apart - enemies["radius"] - world.own["radius"][row])


def _has_target(world: World, row: int, enemies: Units, mode: int) -> bool:
    gun, gaps = world.catalogue.weapons[mode, GROUND], _gaps(world, row, enemies)
    return bool(((gaps <= gun.range) & ((gaps >= gun.min_range) | (gun.min_range == 0))).any())


def _friends_between(world: World, at: Point, other: Point) -> int:
    """Ground army units inside the circle that has the two points as its diameter."""
    own, middle = world.own, ((at[0] + other[0]) / 2, (at[1] + other[1]) / 2)
    inside = (distances(own, middle) < math.dist(at, other) / 2) & (distances(own, at) > 0)
    return int((inside & (own["role"] == Role.ARMY) & ~own["flying"]).sum())
