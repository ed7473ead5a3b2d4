"""How each unit fights on the way to its goal: it kites, and it focuses fire without overkill."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.position import Point2
from sc2.unit import Unit

from bot.rules.clock import LOOPS_PER_NORMAL_SECOND
from bot.rules.facts import Role
from lab.sparring.difficulty import Skill
from lab.sparring.profiles import CANNOT_HIT, condition, profile
from lab.sparring.turn import Turn

Floats = NDArray[np.float64]

CONTACT = 14.0
_NOTICE = 8.0  # a unit turns aside for enemies this close
_MELEE = 2.0
_RANGE_EDGE = 1.0  # kiting pays against weapons at least this much shorter
_KITE_MARGIN = 2.5
_LONGEST_STRIDE = 2.0
_KITE_STEP = 3.0
_KITE_TURNS = (0.0, 0.7, -0.7, 1.4, -1.4)  # radians off straight away, tried in turn
_HURT = 0.3
_LOYALTY = 1.2  # turning to another target takes time
_OVERKILL = 1e-6  # the worth of a shot at what will die anyway
_UNARMED_THREAT, _BUILDING_THREAT = 4.0, 0.01  # as damage rates
_ROOTED = (U.SIEGETANKSIEGED, U.LURKERMPBURROWED, U.WIDOWMINEBURROWED, U.LIBERATORAG)


@dataclass(frozen=True)
class Goal:
    point: Point2
    slack: float = 2.0  # this near counts as there
    guarding: bool = False
    fleeing: bool = False
    raiding: bool = False  # passes everything by, except workers


class Foes:
    """The enemies that can be shot now, as arrays."""

    def __init__(self, turn: Turn) -> None:
        self.units = [
            unit
            for unit in turn.bot.all_enemy_units
            if unit.is_visible and unit.can_be_attacked and profile(unit.type_id).role != Role.DECOY
        ]
        self.rows: dict[object, int] = {unit.tag: row for row, unit in enumerate(self.units)}
        facts = [profile(unit.type_id) for unit in self.units]
        self.xy = np.array([unit.position_tuple for unit in self.units]).reshape(-1, 2)
        self.radius = np.array([unit.radius for unit in self.units])
        self.flying = np.array([unit.is_flying for unit in self.units], bool)
        self.building = np.array([unit.is_structure for unit in self.units], bool)
        self.worker = np.array([each.role == Role.WORKER for each in facts], bool)
        self.life = np.array([unit.health + unit.shield for unit in self.units])
        self.ranges = np.array([each.ranges for each in facts]).reshape(-1, 2)
        harmless = np.where(self.building, _BUILDING_THREAT, _UNARMED_THREAT)
        self.threat = np.maximum([each.damage_rate for each in facts], harmless)
        self.matters = self.threat > _BUILDING_THREAT

    def gaps(self, unit: Unit) -> Floats:
        return np.hypot(*(self.xy - unit.position_tuple).T) - self.radius - unit.radius


class Micro:
    def __init__(self, turn: Turn, foes: Foes, skill: Skill) -> None:
        self._turn, self._foes, self._skill = turn, foes, skill
        self._doomed = np.zeros(len(foes.units))  # damage already aimed at each foe

    def steer(self, unit: Unit, goal: Goal, gaps: Floats) -> None:
        turn = self._turn
        if unit.type_id in _ROOTED:
            return
        if goal.fleeing:
            turn.send(unit, A.MOVE, goal.point)
        elif not (gaps.size and gaps.min() < CONTACT and self._fight(unit, goal, gaps)):
            self._travel(unit, goal)

    def _travel(self, unit: Unit, goal: Goal) -> None:
        distance = unit.position.distance_to_point2(goal.point)
        if unit.is_idle and distance <= goal.slack:
            return
        shoots = profile(unit.type_id).armed or unit.type_id == U.MEDIVAC
        passing = goal.raiding and distance > _NOTICE and (unit.is_flying or unit.is_moving)
        self._turn.send(unit, A.ATTACK if shoots and not passing else A.MOVE, goal.point)

    def _fight(self, unit: Unit, goal: Goal, gaps: Floats) -> bool:
        foes, facts = self._foes, profile(unit.type_id)
        reach = np.where(foes.flying, facts.ranges[1], facts.ranges[0])
        if self._skill.kites and self._kite(unit, gaps, reach):
            return True
        noticed = (reach > CANNOT_HIT) & foes.matters & (gaps < np.maximum(reach + 1, _NOTICE))
        if goal.raiding:
            if (noticed & foes.worker).any():
                return self._shoot(
                    unit,
                    noticed
                    & foes.worker
                    & (gaps <= max(gaps[noticed & foes.worker].min(), reach.max())),
                )
            if unit.is_flying:
                return False
        in_range = noticed & (gaps <= reach)
        if self._skill.focuses and reach.max() > _MELEE and in_range.any():
            # While it reloads it has time to walk to a better target.
            stride = unit.weapon_cooldown * unit.movement_speed / LOOPS_PER_NORMAL_SECOND
            return self._shoot(unit, noticed & (gaps <= reach + min(stride, _LONGEST_STRIDE)))
        if noticed.any():
            closest = foes.units[int(np.where(noticed, gaps, np.inf).argmin())]
            # A lone worker is a scout, which would lead the army round the map.
            lure = noticed.sum() == 1 and profile(closest.type_id).role == Role.WORKER
            if (self._on_level(unit, closest) and not lure) or in_range.any():
                self._turn.send(unit, A.ATTACK, closest.position)
                return True
        return False

    def _on_level(self, unit: Unit, foe: Unit) -> bool:
        """A foe beyond a cliff may be a long walk away, however near it looks."""
        return unit.is_flying or foe.is_flying or abs(unit.position3d.z - foe.position3d.z) < 1

    def _shoot(self, unit: Unit, candidates: NDArray[np.bool_]) -> bool:
        """Picks the target whose death removes the most damage for the least work."""
        foes = self._foes
        current = foes.rows.get(unit.engaged_target_tag or unit.order_target)
        about_to_fire = unit.weapon_cooldown <= self._skill.fight_step
        if about_to_fire and current is not None and candidates[current] and not unit.is_moving:
            best = current  # a change now would restart the wind-up
        else:
            left = foes.life - self._doomed
            worth = np.where(left > 0, foes.threat / np.maximum(left, 1), foes.threat * _OVERKILL)
            if current is not None:
                worth[current] *= _LOYALTY
            best = int(np.where(candidates, worth, -1).argmax())
            if foes.units[best].tag != unit.order_target:
                self._turn.order(unit, A.ATTACK, foes.units[best])
        target = foes.units[best]
        self._doomed[best] += max(profile(unit.type_id).volleys[target.is_flying] - target.armor, 0)
        return True

    def _kite(self, unit: Unit, gaps: Floats, reach: Floats) -> bool:
        """Between shots, steps back from what it outranges, or from everything when hurt."""
        foes = self._foes
        if unit.weapon_cooldown <= self._skill.fight_step or reach.max() <= _MELEE:
            return False
        their_reach = foes.ranges[:, int(unit.is_flying)]
        threats = (gaps < their_reach + _KITE_MARGIN) & ~foes.building
        if condition(unit) > _HURT:
            threats &= their_reach + _RANGE_EDGE <= reach
        if not threats.any():
            return False
        dx, dy = unit.position_tuple - foes.xy[threats].mean(axis=0)
        bot = self._turn.bot
        for angle in np.arctan2(dy, dx) + np.array(_KITE_TURNS):
            spot = unit.position.offset(
                (_KITE_STEP * float(np.cos(angle)), _KITE_STEP * float(np.sin(angle)))
            )
            if bot.in_map_bounds(spot) and (unit.is_flying or bot.in_pathing_grid(spot)):
                self._turn.send(unit, A.MOVE, spot)
                return True
        return False
