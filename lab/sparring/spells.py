"""Abilities in a fight. Each rule says whether it gave the unit an order."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up
from sc2.position import Point2
from sc2.unit import Unit
from scipy.spatial.distance import cdist

from bot.rules.clock import loops
from lab.sparring.micro import CONTACT, Floats, Foes, Goal
from lab.sparring.profiles import condition, profile
from lab.sparring.turn import Turn, within

_STIMS = {
    U.MARINE: (A.EFFECT_STIM_MARINE, BuffId.STIMPACK),
    U.MARAUDER: (A.EFFECT_STIM_MARAUDER, BuffId.STIMPACKMARAUDER),
}
_STIM_HEALTH = 0.6
# Mobile form: (order to set up, gap at which it does, set-up form, order to pack, gap it covers)
_DEPLOYMENTS = {
    U.SIEGETANK: (A.SIEGEMODE_SIEGEMODE, 13.0, U.SIEGETANKSIEGED, A.UNSIEGE_UNSIEGE, 13.0),
    U.LURKERMP: (A.BURROWDOWN_LURKER, 7.5, U.LURKERMPBURROWED, A.BURROWUP_LURKER, 8.0),
    U.WIDOWMINE: (A.BURROWDOWN_WIDOWMINE, 8.0, U.WIDOWMINEBURROWED, A.BURROWUP_WIDOWMINE, 10.0),
}
_PACKING = {form: (order, gap) for _, _, form, order, gap in _DEPLOYMENTS.values()}
_TOO_CLOSE_TO_DEPLOY = 3.0
_MORPH_LOOPS = 60  # about the time that it takes to set up or to pack
_LINGER = loops(4)
_CAST_LOOPS = 12  # a new order within this time would cancel the cast
_BLINK_REACH, _BLINK_COOLDOWN = 8.0, 160
_BILE_RANGE, _BILE_COOLDOWN = 9.0, 160
_STORM_RANGE, _STORM_ENERGY, _STORM_LOOPS, _STORM_CROWD = 9.0, 75, 64, 4
_BLAST = 1.5
_SHIELD_ENERGY = 75
_CLOAK_ENERGY = 35  # 25 to cloak, and some to stay so
_TRANSFUSE_RANGE, _TRANSFUSE_ENERGY, _TRANSFUSE_HEAL = 7.0, 50, 125


@dataclass(frozen=True)
class Moment:
    turn: Turn
    foes: Foes
    unit: Unit
    goal: Goal
    gaps: Floats

    def sees(self, gap: float) -> bool:
        """Whether an enemy that matters is that close."""
        return bool((self.foes.matters & (self.gaps <= gap)).any())


class Spells:
    def __init__(self) -> None:
        self._cast_at: dict[int, int] = {}
        self._needed_at: dict[int, int] = {}
        self._next_storm = 0
        self._rules: dict[U, Callable[[Moment], bool]] = {
            **dict.fromkeys(_STIMS, self._stim),
            **dict.fromkeys(_DEPLOYMENTS, self._deploy),
            **dict.fromkeys(_PACKING, self._pack),
            U.BANSHEE: self._cloak,
            U.STALKER: self._blink,
            U.SENTRY: self._guardian_shield,
            U.HIGHTEMPLAR: self._storm,
            U.RAVAGER: self._bile,
            U.QUEEN: self._transfuse,
        }

    def cast(self, moment: Moment) -> bool:
        rule = self._rules.get(moment.unit.type_id)
        if rule is None:
            return False
        return self._since_cast(moment) < _CAST_LOOPS or rule(moment)

    def _since_cast(self, moment: Moment) -> float:
        return moment.turn.loop - self._cast_at.get(moment.unit.tag, -np.inf)

    def _order(self, moment: Moment, ability: A, target: Unit | Point2 | None = None) -> bool:
        moment.turn.order(moment.unit, ability, target)
        self._cast_at[moment.unit.tag] = moment.turn.loop
        return True

    def _stim(self, m: Moment) -> bool:
        ability, buff = _STIMS[m.unit.type_id]
        fit = m.turn.has(Up.STIMPACK) and condition(m.unit) > _STIM_HEALTH
        if fit and m.sees(profile(m.unit.type_id).ranges[0] + 1) and not m.unit.has_buff(buff):
            m.turn.order(m.unit, ability)
        return False  # instant, so the unit fights on

    def _deploy(self, m: Moment) -> bool:
        ability, gap = _DEPLOYMENTS[m.unit.type_id][:2]
        if self._since_cast(m) < _MORPH_LOOPS:
            return True
        ground = m.gaps[m.foes.matters & ~m.foes.flying & ~m.foes.worker]
        engaged = ground.size and _TOO_CLOSE_TO_DEPLOY < ground.min() <= gap
        if m.goal.fleeing or not (engaged or self._on_guard(m)):
            return False
        self._needed_at[m.unit.tag] = m.turn.loop + _LINGER
        return self._order(m, ability)

    def _pack(self, m: Moment) -> bool:
        ability, gap = _PACKING[m.unit.type_id]
        if (~m.foes.flying & (m.gaps <= gap)).any() or self._on_guard(m, margin=_BLAST * 2):
            self._needed_at[m.unit.tag] = m.turn.loop
        elif m.turn.loop > self._needed_at.get(m.unit.tag, 0) + _LINGER:
            return self._since_cast(m) < _MORPH_LOOPS or self._order(m, ability)
        return True

    def _on_guard(self, m: Moment, margin: float = 0.0) -> bool:
        return m.goal.guarding and m.unit.distance_to(m.goal.point) <= m.goal.slack + margin

    def _cloak(self, m: Moment) -> bool:
        able = m.turn.has(Up.BANSHEECLOAK) and m.unit.energy >= _CLOAK_ENERGY
        hunted = (m.gaps < m.foes.ranges[:, 1] + 2 * _BLAST).any()
        if able and hunted and not m.unit.is_cloaked:
            m.turn.order(m.unit, A.BEHAVIOR_CLOAKON_BANSHEE)
        elif m.unit.is_cloaked and not m.sees(CONTACT):
            m.turn.order(m.unit, A.BEHAVIOR_CLOAKOFF_BANSHEE)
        return False

    def _blink(self, m: Moment) -> bool:
        shot_at = m.gaps <= m.foes.ranges[:, 0]
        able = m.turn.has(Up.BLINKTECH) and self._since_cast(m) > _BLINK_COOLDOWN
        if not able or m.unit.shield > 0 or not shot_at.any():
            return False
        spot = m.unit.position.towards(
            Point2(m.foes.xy[shot_at].mean(axis=0).tolist()), -_BLINK_REACH
        )
        bot = m.turn.bot
        if bot.in_map_bounds(spot) and bot.in_pathing_grid(spot) and bot.is_visible(spot):
            return self._order(m, A.EFFECT_BLINK_STALKER, spot)
        return False

    def _guardian_shield(self, m: Moment) -> bool:
        able = m.unit.energy >= _SHIELD_ENERGY and not m.unit.has_buff(BuffId.GUARDIANSHIELD)
        shooters = (m.gaps <= m.foes.ranges[:, 0] + _BLAST).sum()
        return able and shooters > 2 and self._order(m, A.GUARDIANSHIELD_GUARDIANSHIELD)

    def _storm(self, m: Moment) -> bool:
        able = m.turn.has(Up.PSISTORMTECH) and m.unit.energy >= _STORM_ENERGY
        crowd = m.foes.xy[~m.foes.building & (m.gaps <= _STORM_RANGE)]
        if not able or len(crowd) < _STORM_CROWD or m.turn.loop < self._next_storm:
            return False
        caught = (cdist(crowd, crowd) <= _BLAST).sum(axis=1)
        spot = Point2(crowd[caught.argmax()].tolist())
        if caught.max() < _STORM_CROWD + len(within(m.turn.army, _BLAST, spot)):
            return False
        self._next_storm = m.turn.loop + _STORM_LOOPS // 2  # storms do not stack
        return self._order(m, A.PSISTORM_PSISTORM, spot)

    def _bile(self, m: Moment) -> bool:
        rows = np.flatnonzero(m.gaps <= _BILE_RANGE - 1)
        if not rows.size or self._since_cast(m) <= _BILE_COOLDOWN + _CAST_LOOPS:
            return False
        # What cannot step aside is the surest hit.
        foes = [m.foes.units[row] for row in rows]
        target = max(foes, key=lambda foe: profile(foe.type_id).value / (1 + foe.movement_speed))
        if within(m.turn.army, _BLAST, target.position):
            return False
        return self._order(m, A.EFFECT_CORROSIVEBILE, target.position)

    def _transfuse(self, m: Moment) -> bool:
        if m.unit.energy < _TRANSFUSE_ENERGY or not m.turn.bot.has_creep(m.unit):
            return False
        for friend in within(m.turn.army, _TRANSFUSE_RANGE, m.unit.position):
            hurt = friend.health_max - friend.health >= _TRANSFUSE_HEAL * 0.8
            if hurt and friend.tag != m.unit.tag and not friend.has_buff(BuffId.TRANSFUSION):
                return self._order(m, A.TRANSFUSION_TRANSFUSION, friend)
        return False
