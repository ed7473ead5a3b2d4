"""Decides what to buy, most urgent first."""

import math

from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.catalogue import standard
from bot.rules.tech import ADD_ONS, HALL_MORPHS, REACTORS, SUPPLY_LIMIT, TECH_LABS, Item
from lab.sparring.build import Build, Step
from lab.sparring.difficulty import Skill
from lab.sparring.intel import Intel
from lab.sparring.production import Production, prerequisites
from lab.sparring.profiles import profile, strength
from lab.sparring.recipes import RECIPES, is_morph
from lab.sparring.sites import Sites
from lab.sparring.turn import Turn

_OPENING_SUPPLY = 17  # up to here the build file says when to add supply
_WORKERS_A_SPARE_SUPPLY = 3.3
_HALL_COUNTS_FROM = 0.65  # progress from which its supply comes sooner than a new depot's
_WORKERS_A_BASE = 22
_MINERS_A_BASE = 16
_SURPLUS = 400
_PRODUCERS_A_BASE = 4
_SHARE_SLACK = 1.3
_FEW_UNITS = 6
_TECH_GAS = 100
_OUTNUMBERED = 1.2
_NOTABLE_ARMY = 150  # minerals and gas
_RUSH_STARTS, _RUSH_GROWTH = 45, 5.5  # seconds, and the army value that it adds in each
_AIR_ANSWER = 1.2  # anti-air value for each unit of enemy air value


class Spending:
    def __init__(
        self, build: Build, skill: Skill, intel: Intel, production: Production, sites: Sites
    ) -> None:
        self._build, self._skill, self._intel, self._production = build, skill, intel, production
        self._workers = min(build.workers, skill.quota.workers if skill.quota else build.workers)
        self._sites = sites
        self._peak_supply = 0.0

    def spend(self, turn: Turn) -> None:
        self._peak_supply = max(self._peak_supply, turn.bot.supply_used)
        due = [step for step in self._build.order if step.supply <= self._peak_supply]
        self._add_supply(turn)
        if self._sites.unpowered:
            self._add_one(turn, U.PYLON)
        if self._skill.adapts and not self._build.all_in:
            self._answer_enemy(turn)
        if self._in_danger(turn):
            self._add_army(turn)
            if len(turn.army) <= _FEW_UNITS:
                due = [step for step in due if not self._can_wait(turn, step.item)]
        self._follow(turn, [step for step in due if step.item in HALL_MORPHS])
        # A drone costs a larva and a zerg building costs a drone, so Zerg builds first.
        if turn.bot.race != Race.Zerg:
            self._add_workers(turn)
        self._follow(turn, [step for step in due if step.item not in HALL_MORPHS])
        self._add_workers(turn)
        self._replace_mined_out_bases(turn)
        self._add_army(turn)
        if turn.minerals > _SURPLUS:
            self._use_surplus(turn)

    def _follow(self, turn: Turn, steps: list[Step]) -> None:
        for item, count in [(s.item, s.count) for s in steps if turn.total[s.item] < s.count]:
            if item == turn.basics.hall and self._skill.quota:
                count = min(count, math.ceil(self._workers / _MINERS_A_BASE))
            self._keep(turn, item, count)

    def _keep(self, turn: Turn, item: Item, count: int) -> None:
        """Works towards that many of the item, building first whatever it needs."""
        if turn.total[item] >= count or self._over_quota(turn, item):
            return
        needs = prerequisites(item)
        if turn.cost(item).gas > turn.bot.vespene:
            needs.append(turn.basics.gas)
        for need in needs:
            self._keep(turn, need, 1)
        while turn.total[item] < count and self._production.make(turn, item):
            pass
        if turn.total[item] < count:
            self._production.hold_hall_for(turn, item)

    def _over_quota(self, turn: Turn, item: Item) -> bool:
        if not self._skill.quota or not isinstance(item, U) or not profile(item).soldier:
            return False
        bot = turn.bot
        used = bot.supply_cap - turn.supply - turn.total[turn.basics.worker]
        queens = min(turn.total[U.QUEEN], len(turn.halls)) * profile(U.QUEEN).supply
        return used - queens >= self._skill.army_limit(turn.loop)

    def _add_supply(self, turn: Turn) -> None:
        bot, kind = turn.bot, turn.basics.supply
        if self._peak_supply < _OPENING_SUPPLY and bot.supply_left > 0:
            return
        each = standard().unit(kind).provides
        coming = (turn.total[kind] - len(turn.ready[kind])) * each + sum(
            standard().unit(hall.type_id).provides
            for hall in bot.townhalls
            if _HALL_COUNTS_FROM < hall.build_progress < 1
        )
        spare = max(bot.supply_workers / _WORKERS_A_SPARE_SUPPLY - 1.5, 1)
        spare += each * min(bot.minerals / (2 * _SURPLUS), 1)
        if bot.supply_cap + coming < min(bot.supply_used + spare, SUPPLY_LIMIT):
            self._production.make(turn, kind)

    def _in_danger(self, turn: Turn) -> bool:
        ours = strength(turn.army)
        seen = self._intel.enemy_army / _OUTNUMBERED if self._skill.adapts else 0
        if self._skill.adapts and self._intel.rush_expected:
            seen = max(seen, (turn.bot.time - _RUSH_STARTS) * _RUSH_GROWTH)
        return max(strength(self._intel.intruders), seen) > max(ours, _NOTABLE_ARMY)

    def _can_wait(self, turn: Turn, item: Item) -> bool:
        """Whether it would take money or production time from a defence that has too few units."""
        if self._build.all_in or not isinstance(item, U) or item in HALL_MORPHS:
            return False
        return item in ADD_ONS or item == turn.basics.hall or turn.cost(item).gas >= _TECH_GAS

    def _answer_enemy(self, turn: Turn) -> None:
        basics, intel = turn.basics, self._intel
        if intel.rush_expected:
            self._keep(turn, basics.guard, _FEW_UNITS)
            self._keep(turn, basics.fort, 1 + (len(turn.army) >= _FEW_UNITS))
            self._keep(turn, RECIPES[basics.guard].maker, 2)
        if intel.cloak_seen or intel.enemy_air > 2 * _NOTABLE_ARMY:
            self._keep(turn, basics.turret, len(turn.halls))
        if intel.cloak_seen:
            self._keep(turn, basics.detector, 1)
        guns = strength([unit for unit in turn.army if profile(unit.type_id).volleys[1]])
        if guns < intel.enemy_air * _AIR_ANSWER and intel.enemy_air > 2 * _NOTABLE_ARMY:
            self._keep(turn, basics.anti_air, turn.total[basics.anti_air] + 1)

    def _add_workers(self, turn: Turn) -> None:
        worker = turn.basics.worker
        room = _WORKERS_A_BASE * turn.total[turn.basics.hall] + _MINERS_A_BASE // 4
        while turn.total[worker] < min(self._workers, room) and self._production.make(turn, worker):
            pass

    def _replace_mined_out_bases(self, turn: Turn) -> None:
        bot, hall = turn.bot, turn.basics.hall
        if turn.total[hall] > len(turn.halls):
            return
        places = sum(site.ideal_harvesters for site in (*turn.halls, *bot.gas_buildings))
        mined_out = any(site.ideal_harvesters < _MINERS_A_BASE * 3 / 4 for site in turn.halls)
        if not turn.halls or (mined_out and places < bot.supply_workers):
            self._keep(turn, hall, turn.total[hall] + 1)

    def _add_army(self, turn: Turn) -> None:
        shares = self._build.army
        # Flying buildings are the last to fall, and only some armies can reach them.
        if turn.bot.enemy_structures and all(s.is_flying for s in turn.bot.enemy_structures):
            self._keep(turn, turn.basics.anti_air, 2)
        choices = list(shares)
        while choices:
            kind = min(choices, key=lambda choice: (turn.total[choice] + 1 / 2) / shares[choice])
            enough = self._over_quota(turn, kind) or self._has_too_many(turn, kind)
            if enough or not self._production.make(turn, kind):
                choices.remove(kind)

    def _has_too_many(self, turn: Turn, kind: U) -> bool:
        """Units that cost only minerals soak up what is left; the others keep to their share."""
        shares = self._build.army
        if not turn.cost(kind).gas or (turn.gas > _SURPLUS and profile(kind).armed):
            return False
        share = shares[kind] / sum(shares.values())
        return turn.total[kind] > _SHARE_SLACK * share * sum(turn.total[each] for each in shares)

    def _use_surplus(self, turn: Turn) -> None:
        basics = turn.basics
        for kind in self._build.army:
            for need in prerequisites(kind):
                self._keep(turn, need, 1)
        if self._skill.quota or not self._build.army:
            return
        if turn.gas < _SURPLUS / 4 and any(turn.cost(kind).gas for kind in self._build.army):
            self._add_one(turn, basics.gas)
        producer = self._bottleneck(turn)
        if producer is None or turn.bot.supply_used > SUPPLY_LIMIT - 10:
            self._add_one(turn, basics.hall)
        else:
            self._add_one(turn, producer, at_once=3)

    def _bottleneck(self, turn: Turn) -> U | None:
        """A building whose units we could pay for, if only there were more of it."""
        for kind in self._build.army:
            recipe = RECIPES[kind]
            payable = turn.cost(kind).gas <= max(turn.gas, 0) / 2
            if not payable or is_morph(kind) or recipe.maker in (U.LARVA, U.HATCHERY):
                continue
            if recipe.maker in REACTORS:
                add_ons = TECH_LABS if recipe.needs_tech_lab else REACTORS
                if self._production.make(turn, add_ons[recipe.maker], save=False):
                    continue
            if turn.total[recipe.maker] < _PRODUCERS_A_BASE * len(turn.halls) + 1:
                return recipe.maker
        return None

    def _add_one(self, turn: Turn, kind: U, at_once: int = 1) -> None:
        if turn.total[kind] - len(turn.ready[kind]) < at_once:
            self._production.make(turn, kind)
