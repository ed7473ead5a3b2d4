"""One cheap unit ahead of the tanks, which by themselves see an army too late to be set for it."""

import math

import numpy as np
from sc2.ids.ability_id import AbilityId

from bot.army.squad import Squad, Stance
from bot.orders import Order
from bot.rules.facts import Role
from bot.tanks.config import TankConfig
from bot.tanks.tank import Tank
from bot.world import Point, World
from bot.world.units import distances, position

_LEAST_TANKS, _LEAST_OTHERS = 2, 4
_DEAREST = 100.0  # minerals plus gas
_LONG_WAY = 30.0  # cells: a shorter march is not held up for a lookout
_SLACK = 2.0  # cells short of its lead that are good enough
_LONGEST_WAIT, _WAITS_APART = 100, 1000  # loops
_REPLACED_AFTER = 220  # loops


class Lookout:
    def __init__(self, config: TankConfig) -> None:
        self._config = config
        self._tag = self._vacant_until = 0
        self._waited_from = -_WAITS_APART
        self._halt: Point | None = None
        self._at: Point = (0.0, 0.0)
        self.lost_at: Point | None = None  # in this step, to something that we did not see
        self.getting_ahead = False  # it is no faster than the march, which has to wait for it

    def order(self, world: World, squad: Squad, tanks: list[Tank]) -> Order | None:
        self.getting_ahead, self.lost_at = False, None
        if self._tag and self._tag not in world.row_of and all(t.around.foe < 0 for t in tanks):
            self.lost_at = self._at
        row = self._row(world, squad) if self._is_wanted(squad, tanks) else None
        if row is None:
            self._tag, self._halt = 0, None
            if any(tank.opposed for tank in tanks):
                self._waited_from = -_WAITS_APART
            return None
        at, marching = position(world.own, row), squad.stance is Stance.ATTACK
        self._at = at
        lead = min(math.dist(at, tank.place) for tank in tanks)
        wanted = self._lead(squad)
        ahead = math.dist(at, squad.facing) < math.dist(tanks[0].at, squad.facing)
        if marching and lead < wanted - _SLACK and math.dist(at, squad.facing) > _LONG_WAY:
            if world.loop - self._waited_from >= _WAITS_APART:
                self._waited_from = world.loop
            self.getting_ahead = world.loop - self._waited_from < _LONGEST_WAIT
        if ahead and lead >= wanted - (_SLACK if self._halt else 0.0):
            self._halt = self._halt or at
        else:
            self._halt = None
        return Order(self._tag, AbilityId.ATTACK, self._halt or squad.facing)

    def _lead(self, squad: Squad) -> float:
        leads = {Stance.ATTACK: self._config.lookout_lead, Stance.GUARD: self._config.picket_lead}
        return leads.get(squad.stance, 0.0)

    def _is_wanted(self, squad: Squad, tanks: list[Tank]) -> bool:
        if not self._lead(squad):
            return False
        if len(tanks) < _LEAST_TANKS or len(squad.rows) < len(tanks) + _LEAST_OTHERS:
            return False
        return not any(t.opposed or t.around.fort >= 0 or t.around.raid_life for t in tanks)

    def _row(self, world: World, squad: Squad) -> int | None:
        row = world.row_of.get(self._tag)
        if row is not None and row in squad.rows:
            return row
        if self._tag:
            self._vacant_until = world.loop + _REPLACED_AFTER
        if world.loop < self._vacant_until:
            return None
        units = world.own.take(squad.rows)
        stats = world.catalogue.stats.take(units["type"])
        able = (stats["role"] == Role.ARMY) & (stats["speed"] > 0) & (stats["value"] <= _DEAREST)
        if not able.any():
            return None
        best = np.where(able, distances(units, squad.facing), np.inf).argmin()
        self._tag = int(units["tag"][best])
        return int(squad.rows[best])
