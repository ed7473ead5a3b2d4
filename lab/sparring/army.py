"""Where the army goes: it waits, defends, attacks in waves, falls back, and hunts what is left."""

import math
import random

import numpy as np
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.position import Point2
from sc2.unit import Unit

from bot.rules.clock import loops
from bot.rules.tech import SUPPLY_LIMIT
from lab.sparring.build import Build
from lab.sparring.difficulty import Skill
from lab.sparring.intel import BASE_REACH, Intel
from lab.sparring.micro import Goal
from lab.sparring.profiles import profile, strength
from lab.sparring.turn import Turn, nearest, within

_MAXED = SUPPLY_LIMIT - 10
_BATTLE_REACH = 16.0
_LOSING = 1.3  # enemy strength against ours from which a wave turns back
_HOPELESS = 1.8  # the same for an all-in, which has no later chance
_SPENT = 0.25  # share of a wave's strength at which it has failed
_RECALL = 0.5  # intruders this strong against the wave bring it home
_RETREAT = loops(10)
_REST = loops(20)
_NEXT_WAVE = 1.25
_HUDDLE = 7.0
_TOGETHER = 0.7
_REGROUP, _REGROUP_EVERY = loops(4), loops(12)
_LONGEST_WAIT = loops(4 * 60)  # for `attack_with`, once the army is large enough
_SEARCH = loops(30)
_BEHIND_HALL = 5.0
_PLANTS = (U.BARRACKS, U.GATEWAY, U.FACTORY, U.STARPORT, U.STARGATE, U.ROBOTICSFACILITY)


def core(units: list[Unit]) -> Point2:
    """The unit in the thick of a group: unlike a mean, it stands where units can walk."""
    walkers = [unit for unit in units if not unit.is_flying] or units
    return nearest(walkers, Point2(np.median([u.position for u in walkers], axis=0))).position


class Army:
    def __init__(self, build: Build, skill: Skill, intel: Intel, rng: random.Random) -> None:
        self._build, self._skill, self._intel, self._rng = build, skill, intel, rng
        self._wave: set[int] = set()
        self._wave_strength = 0.0
        self._waves = 0
        self._attack_at = float(build.attack_at)
        self._ready_since: int | None = None
        self._turned_back = -_REST
        self._regrouped = 0
        self._start_seen = False
        self._can_sally = True  # or the army stays put until the intruders reach a town hall
        self._searches: dict[int, tuple[Point2, int]] = {}
        self._conscripts: set[int] = set()

    def conscript(self, turn: Turn) -> list[Unit]:
        """Workers who joined the attack. Claims them, so that no other part takes them back."""
        workers = [worker for worker in turn.bot.workers if worker.tag in self._conscripts]
        turn.taken.update(self._conscripts)
        return workers

    def goals(self, turn: Turn, conscripts: list[Unit]) -> list[tuple[Unit, Goal]]:
        units = turn.free(turn.army) + conscripts
        raiders = [unit for unit in units if unit.type_id in self._build.raiders]
        home_guard = [unit for unit in units if unit.type_id == U.QUEEN]
        line = [unit for unit in units if unit.type_id not in (*self._build.raiders, U.QUEEN)]
        self._start_seen |= (
            turn.bot.is_visible(self._intel.enemy_start) and len(self._intel.spawns) == 1
        )
        self._can_sally = strength(units) > strength(self._intel.intruders)
        self._launch(turn, line)
        wave = [unit for unit in line if unit.tag in self._wave]
        if self._wave and self._should_turn_back(turn, wave):
            self._wave, wave, self._turned_back = set(), [], turn.loop
            self._attack_at = min(self._attack_at * _NEXT_WAVE, SUPPLY_LIMIT)
        front = self._rally(turn)
        line = self._man_bunkers(turn, line)
        goals = [(unit, self._at_home(turn, unit, front)) for unit in home_guard]
        goals += [(unit, self._raid(turn, unit, front)) for unit in raiders]
        if not wave:
            return goals + [(unit, self._at_home(turn, unit, front)) for unit in line]
        return goals + self._attack(turn, wave, line)

    def _rally(self, turn: Turn) -> Point2:
        proxies = [s for kind in self._build.proxy if kind in _PLANTS for s in turn.ready[kind]]
        if proxies:
            return proxies[0].position.towards(self._intel.enemy_start, _BEHIND_HALL)
        return self._intel.front(turn)

    def _launch(self, turn: Turn, line: list[Unit]) -> None:
        build, quota = self._build, self._skill.quota
        if self._wave or turn.loop < max(
            self._turned_back + _REST, quota.first_attack if quota else 0
        ):
            return
        supply = sum(profile(unit.type_id).supply for unit in line)
        # Queens and half-filled orders count against a quota, so it is never met exactly.
        needed = quota.army_at(turn.loop) * _TOGETHER if quota else self._attack_at
        if supply < needed and turn.bot.supply_used < _MAXED:
            return
        self._ready_since = self._ready_since or turn.loop
        waiting = not quota and not self._waves and turn.loop < self._ready_since + _LONGEST_WAIT
        if waiting and not all(map(turn.has, build.attack_with)):
            return
        if not build.all_in and strength(self._intel.intruders) > strength(line) * _SPENT:
            return
        if not self._waves:
            self._conscripts = {
                w.tag for w in turn.free(turn.bot.workers)[: build.attacking_workers]
            }
        self._wave = {unit.tag for unit in line} | self._conscripts
        self._wave_strength = strength(line)
        self._waves += 1

    def _man_bunkers(self, turn: Turn, line: list[Unit]) -> list[Unit]:
        """Marines sit in the bunkers while a rush is on. Returns the units that stay outside."""
        manned = (self._intel.rush_expected and not self._wave) or (
            bool(self._intel.intruders) and not self._waves
        )
        for bunker in turn.ready[U.BUNKER]:
            if manned:
                marines = [unit for unit in turn.free(line) if unit.type_id == U.MARINE]
                marines = sorted(within(marines, _HUDDLE, bunker.position), key=bunker.distance_to)
                for marine in marines[: int(bunker.cargo_left)]:
                    turn.order(marine, A.SMART, bunker)
            elif bunker.has_cargo:
                turn.order(bunker, A.UNLOADALL_BUNKER)
        return [unit for unit in line if unit.tag in self._conscripts or unit.tag not in turn.taken]

    def _should_turn_back(self, turn: Turn, wave: list[Unit]) -> bool:
        if not self._build.army:
            return False
        ours = strength(wave)
        if not wave or ours < self._wave_strength * _SPENT:
            return True
        if not self._skill.retreats:
            return False
        centre = core(wave)
        all_in = self._build.all_in
        at_their_door = within(turn.bot.enemy_structures, _BATTLE_REACH, centre)
        if strength(self._intel.intruders) > ours * _RECALL and not (at_their_door or all_in):
            return True
        theirs = strength(within(turn.bot.all_enemy_units, _BATTLE_REACH, centre))
        return theirs > ours * (_HOPELESS if all_in else _LOSING) and turn.bot.supply_used < _MAXED

    def _at_home(self, turn: Turn, unit: Unit, front: Point2) -> Goal:
        intruder = self._intruder_for(unit)
        if intruder:
            at_hall = not intruder.is_structure and within(
                turn.halls, BASE_REACH, intruder.position
            )
            if self._can_sally or at_hall:
                return Goal(intruder.position)
        far = unit.position.distance_to_point2(front) > _BATTLE_REACH
        if far and turn.loop < self._turned_back + _RETREAT:
            return Goal(front, fleeing=True)
        return Goal(front, slack=2 + math.sqrt(len(turn.army)) / 2, guarding=True)

    def _intruder_for(self, unit: Unit) -> Unit | None:
        facts = profile(unit.type_id)
        foes = [
            foe
            for foe in self._intel.intruders
            # A detector has to go to what the others cannot yet see.
            if not facts.armed or (facts.hits(foe) and (foe.can_be_attacked or foe.is_snapshot))
        ]
        return nearest(foes, unit.position) if foes else None

    def _raid(self, turn: Turn, unit: Unit, front: Point2) -> Goal:
        quota, bot = self._skill.quota, turn.bot
        if quota and turn.loop < quota.first_attack:
            return self._at_home(turn, unit, front)
        start = self._intel.enemy_start
        if self._start_seen and not within(bot.enemy_structures, _BEHIND_HALL, start):
            return Goal(self._target(turn, unit.position) or self._search(turn, unit))
        line = start.towards(bot.game_info.map_center, -_BEHIND_HALL)
        return Goal(line, raiding=True)

    def _attack(self, turn: Turn, wave: list[Unit], line: list[Unit]) -> list[tuple[Unit, Goal]]:
        centre = core(wave)
        target = self._target(turn, centre)
        if target is None:
            return [(unit, Goal(self._search(turn, unit))) for unit in line]
        if self._is_strung_out(turn, wave, centre):
            target = centre
        goals = []
        for unit in line:
            if unit.position.distance_to_point2(centre) < _BATTLE_REACH:
                self._wave.add(unit.tag)
            if unit.tag in self._wave:
                goal = target if profile(unit.type_id).armed else centre
            elif intruder := self._intruder_for(unit):
                goal = intruder.position
            else:
                goal = self._rally(turn) if self._skill.quota else centre
            goals.append((unit, Goal(goal)))
        return goals

    def _is_strung_out(self, turn: Turn, wave: list[Unit], centre: Point2) -> bool:
        if not self._build.army or within(turn.bot.all_enemy_units, _BATTLE_REACH, centre):
            return False
        close = within(wave, _HUDDLE + math.sqrt(len(wave)) / 2, centre)
        if turn.loop > self._regrouped + _REGROUP_EVERY and len(close) < _TOGETHER * len(wave):
            self._regrouped = turn.loop
        return turn.loop < self._regrouped + _REGROUP

    def _target(self, turn: Turn, origin: Point2) -> Point2 | None:
        known = [s for s in turn.bot.enemy_structures if not s.name.startswith("CreepTumor")]
        if known:
            return nearest([s for s in known if not s.is_flying] or known, origin).position
        return None if self._start_seen else self._intel.enemy_start

    def _search(self, turn: Turn, unit: Unit) -> Point2:
        """Each unit looks at bases and at the rest of the map by itself."""
        bot = turn.bot
        spot, until = self._searches.get(unit.tag, (unit.position, 0))
        if turn.loop >= until or bot.is_visible(spot):
            area = bot.game_info.playable_area
            spot = Point2(
                (
                    area.x + self._rng.random() * area.width,
                    area.y + self._rng.random() * area.height,
                )
            )
            if not unit.is_flying and not bot.in_pathing_grid(spot):
                spot = self._rng.choice(self._intel.bases)
            self._searches[unit.tag] = spot, turn.loop + _SEARCH
        return spot
