"""Plays scenes with one rule for the tanks, and keeps count of what they do."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from sc2.ids.ability_id import AbilityId

from bot.army.squad import Squad, Stance
from bot.combat import CombatConfig, CombatManager
from bot.journal import Journal
from bot.orders import Order
from bot.rules.catalogue import standard
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.rules.stats import GROUND
from bot.tanks.morph import MORPH_ORDERS
from bot.tanks.survey import MOBILE, SIEGED
from bot.world import Point, Units
from bot.world.units import centre, distances, gaps, position, select
from lab.fights import arena
from lab.fights.bouts import MIDDLE, Bout, View
from lab.tanks.baselines import MicroMachine
from lab.tanks.counts import Morphs
from lab.tanks.rules import Rule
from lab.tanks.scenes import PICKET, THEM, Conduct, Scene

_PATIENCE = loops(35)  # with nobody hurt
_ARRIVED = 5.0  # cells from the army's middle to its destination
_ORDERS_EVERY = 16  # loops, for the enemy
_TO_APPEAR = 8  # loops


@dataclass
class Tally:
    loops: int = 0
    value: float = 0.0  # the enemy's
    destroyed: float = 0.0
    lost: float = 0.0
    tanks_lost: int = 0
    morphs: Morphs = field(default_factory=Morphs)
    set_in_time: dict[int, bool] = field(default_factory=dict)  # when an enemy was first in range
    unsieges_in_battle: int = 0  # from the first enemy in range to the last one's death
    step_seconds: list[float] = field(default_factory=list)  # of the rule alone


def play(scenes: Sequence[Scene], rule: Rule, seed: int = 0) -> list[Tally]:
    trials = [Trial(scene, rule, seed) for scene in scenes]
    for name, group in groupby(sorted(trials, key=_map_of), _map_of):
        batch = list(group)
        results = arena.play([trial.bout() for trial in batch], map=name, seed=seed)
        for trial, result in zip(batch, results, strict=True):
            trial.tally.loops, trial.tally.value = result.loops, result.value[THEM]
            trial.tally.lost, trial.tally.destroyed = result.value_lost
    return [trial.tally for trial in trials]


class Trial:
    """Our side is the bot's combat manager with the rule. Theirs attack-moves."""

    def __init__(self, scene: Scene, rule: Rule, seed: int) -> None:
        self.scene, self.tally, self.journal = scene, Tally(), Journal()
        self._tanks = rule(self.journal)
        self._combat = CombatManager(standard(), CombatConfig(), seed, self.journal)
        self._their_tanks = MicroMachine()
        self._provoked = scene.conduct is Conduct.CHARGE
        self._we_are_at: Point = MIDDLE
        self._orders_due, self._their_life = 0, 0.0
        self._last_spawn = max(spawn.after for spawn in scene.spawns) + _TO_APPEAR

    def bout(self) -> Bout:
        patience = None if self.scene.ends_on_arrival else _PATIENCE
        sides = self._ours, self._theirs
        return Bout(self.scene.spawns, sides, self.scene.longest, self._watch, patience)

    def _ours(self, view: View) -> list[Order]:
        scene, world = self.scene, view.world
        goal = view.enemy_at if scene.conduct is Conduct.STAND else scene.destination
        squads = [Squad("main", view.rows[_soldiers(view.units)], scene.stance, goal, scene.facing)]
        began = time.process_time()
        orders = self._tanks.step(world, squads)
        squads = self._tanks.escorts(squads)
        self.tally.step_seconds.append(time.process_time() - began)
        return _overriding(orders, self._combat.step(world, squads, self._tanks.busy))

    def _theirs(self, view: View) -> list[Order]:
        units, orders = view.units, []
        life = (units["health"] + units["shield"]).sum()
        self._provoked, self._their_life = self._provoked or life < self._their_life, life
        if self.scene.conduct is Conduct.CHARGE:
            squad = Squad("theirs", view.rows, Stance.ATTACK, self._we_are_at, self._we_are_at)
            orders = self._their_tanks.step(view.world, [squad])
        if self._provoked and view.loop >= self._orders_due:
            self._orders_due = view.loop + _ORDERS_EVERY
            free = (standard().stats["speed"][units["type"]] > 0) & (units["cooldown"] <= 0)
            x, y = self._we_are_at
            astray = np.hypot(units["order_x"] - x, units["order_y"] - y)
            for tag in units["tag"][free & (astray > _ARRIVED)].tolist():
                if tag not in self._their_tanks.busy:
                    orders.append(Order(tag, AbilityId.ATTACK, self._we_are_at))
        return orders

    def _watch(self, ours: View, theirs: View) -> bool:
        """Keeps the tally, and says whether the scene is over."""
        army = select(ours.units, _soldiers(ours.units) & ~ours.units["flying"])
        self.tally.tanks_lost += len(ours.world.dead & self.tally.morphs.sieged.keys())
        if not len(army):
            return True
        self._we_are_at = position(army, distances(army, centre(army)).argmin())
        tanks = select(army, army["kind"] == MOBILE)
        self._count_morphs(tanks, ours.loop)
        self._note_readiness(tanks, theirs.units)
        if self.scene.ends_on_arrival:
            return math.dist(centre(tanks), self.scene.destination) < _ARRIVED
        return not len(theirs.units) and ours.loop > self._last_spawn

    def _count_morphs(self, tanks: Units, loop: int) -> None:
        tally, before = self.tally, self.tally.morphs.unsieges
        tally.morphs.watch(tanks, loop)
        if tally.set_in_time:
            tally.unsieges_in_battle += tally.morphs.unsieges - before

    def _note_readiness(self, tanks: Units, enemies: Units) -> None:
        if len(self.tally.set_in_time) >= len(self.tally.morphs.sieged):
            return
        apart = gaps(tanks, enemies) - tanks["radius"][:, None] - enemies["radius"]
        for tank in tanks[(apart <= standard().weapons[SIEGED, GROUND].range).any(axis=1)]:
            is_set = tank.type == SIEGED and tank.order not in MORPH_ORDERS
            self.tally.set_in_time.setdefault(int(tank.tag), bool(is_set))


def _soldiers(units: Units) -> np.ndarray:
    return np.asarray((units["role"] == Role.ARMY) & (units["kind"] != PICKET.value))


def _overriding(first: list[Order], second: list[Order]) -> list[Order]:
    taken = {order.tag for order in first}
    return first + [order for order in second if order.tag not in taken]


def _map_of(trial: Trial) -> str:
    return trial.scene.map
