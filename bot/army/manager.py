"""The army manager: who is in which squad, and where each goes."""

import math
from dataclasses import replace

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.army.bunkers import Bunkers
from bot.army.config import ArmyConfig
from bot.army.defence import Defence
from bot.army.drops import Drops
from bot.army.errands import Clearing, Errands
from bot.army.groups import clusters, heart, worth
from bot.army.intrusions import Intrusion, find_intrusions
from bot.army.marching import Hunt, March, Waves
from bot.army.offence import Offence
from bot.army.scouts import Scouts
from bot.army.search import Search
from bot.army.sentries import Sentries
from bot.army.squad import Squad, Stance
from bot.journal import Journal
from bot.orders import Order
from bot.rules.facts import Role
from bot.strategy.intel import Reading
from bot.strategy.playbook import Strategy
from bot.world import Point, World
from bot.world.units import distances

_DECIDE_EVERY = 12  # loops
_BODY_LINK, _BODY_REACH = 9.0, 24.0
_HOME, _HEARTLAND = 18.0, 24.0
_WITHIN_CALL = 55.0  # units on the attack turn back for an intrusion this near
_ONE_SCOUT = 30.0  # its worth
_RECALL_FROM = 0.3  # intruders worth this share of the main army bring it home


class ArmyManager:
    def __init__(
        self, world: World, strategy: Strategy, config: ArmyConfig, journal: Journal
    ) -> None:
        self._config = config
        self._search = Search(world)
        self._offence = Offence(strategy.attack_supply, config, journal)
        self._defence = Defence(self._offence, config, journal)
        self._scouts, self._bunkers = Scouts(self._search), Bunkers()
        self._clearing, self._sentries = Clearing(), Sentries()
        self._drops = Drops(journal) if strategy.drops and config.attack else None
        self._march, self._waves, self._hunt = March(), Waves(config), Hunt(self._search)
        self._members: list[tuple[Squad, list[int]]] = []
        self._body: set[int] = set()
        self._decision_due = 0
        self.squads: list[Squad] = []
        self.drafted: set[int] = set()

    @property
    def overrun(self) -> list[Point]:
        return self._defence.overrun

    def step(self, world: World, reading: Reading, errands: Errands) -> list[Order]:
        """Updates `squads` and `drafted`. Returns orders for the few units in no squad."""
        orders: list[Order] = []
        if world.loop >= self._decision_due:
            self._decision_due = world.loop + _DECIDE_EVERY
            squads, orders = self._decide(world, reading, errands)
            self._members = [(squad, world.own["tag"][squad.rows].tolist()) for squad in squads]
        row_of, self.squads = world.row_of, []
        for squad, tags in self._members:
            if rows := [row_of[tag] for tag in tags if tag in row_of]:
                self.squads.append(replace(squad, rows=np.array(rows)))
        return orders

    def _decide(
        self, world: World, reading: Reading, errands: Errands
    ) -> tuple[list[Squad], list[Order]]:
        own = world.own
        self._search.look(world)
        free, workers = own["role"] == Role.ARMY, own["kind"] == U.SCV.value
        workers[world.rows([*errands.workers, self._scouts.worker or 0])] = False
        intrusions = find_intrusions(world)
        danger = intrusions[0].value if intrusions else 0.0
        alarmed = danger > max(worth(world, own)[free].sum() / 2, _ONE_SCOUT)
        orders = self._bunkers.step(world, free, intrusions, self._offence.attacking)
        squads = self._scouts.squads(world, free, alarmed) if self._config.scout else []
        if self._drops:
            dropped, flying = self._drops.step(world, free, alarmed)
            squads, orders = squads + dropped, orders + flying
        if not alarmed:
            party, scans = self._clearing.step(world, errands.haunted, free)
            squads, orders = squads + party, orders + scans
        squads += self._deploy(world, reading, intrusions, free, workers)
        if self._config.scout:
            orders += self._scouts.orders(world, workers, alarmed, reading.rush)
        self.drafted.add(self._scouts.worker or 0)
        return squads, orders

    def _deploy(
        self,
        world: World,
        reading: Reading,
        intrusions: list[Intrusion],
        free: np.ndarray,
        workers: np.ndarray,
    ) -> list[Squad]:
        """Shares the soldiers that have no errand between defence and attack."""
        body = self._main_body(world, free)
        if len(body):
            recalled = self._needed_at_home(world, intrusions, body, free)
            self._offence.decide(world, world.own.take(body), reading, recalled)
        away = body if self._offence.attacking else body[:0]
        for intrusion in intrusions:
            away = away[distances(world.own, intrusion.place)[away] > _WITHIN_CALL]
        free[away] = False
        answer = self._defence.answer(world, intrusions, free, workers)
        squads, self.drafted = answer.squads, set(answer.drafted)
        squads += self._sentries.step(world, intrusions, free)
        free[away] = True
        body = body[free[body]]
        if self._offence.attacking and len(body):
            free[body] = False
            squads += self._attack(world, body)
            squads += self._waves.step(world, free, self._heart(world, body))
        elif free.any():
            squads.append(self._go_home(world, np.flatnonzero(free)))
        return squads

    def _main_body(self, world: World, free: np.ndarray) -> np.ndarray:
        """The most valuable cluster, with those near it. On the attack it keeps its members."""
        rows = np.flatnonzero(free)
        if not len(rows):
            return rows
        units = world.own.take(rows)
        values = worth(world, units)
        weights = values.copy()
        if self._offence.attacking:
            weights[[tag not in self._body for tag in units["tag"].tolist()]] /= 3
        core = max(clusters(units, _BODY_LINK), key=lambda group: weights[group].sum())
        near = distances(units, heart(units.take(core), values[core])) < _BODY_REACH
        near[core] = True
        if self._hunt.under_way:
            near[:] = True
        self._body = set(units["tag"][near].tolist())
        return rows[near]

    def _needed_at_home(
        self, world: World, intrusions: list[Intrusion], body: np.ndarray, free: np.ndarray
    ) -> bool:
        if not intrusions or not len(body):
            return False
        values, intruders = worth(world, world.own), intrusions[0].value
        if not self._offence.attacking:
            return bool(intruders > _RECALL_FROM * values[body].sum() / 2)
        place, layout = intrusions[0].place, world.layout
        outlying = all(math.dist(place, base.position) > _HEARTLAND for base in layout.bases[:2])
        at, abroad = self._heart(world, body), world.paths.to(layout.enemy_starts[-1])
        if outlying and abroad.distance(at) < world.paths.to(layout.start).distance(at):
            return False  # the base would be gone before the army was back
        at_home = values[free].sum() - values[body].sum()
        return bool(intruders - at_home > _RECALL_FROM * values[body].sum())

    def _attack(self, world: World, body: np.ndarray) -> list[Squad]:
        at = self._heart(world, body)
        target = self._offence.target(world, self._march.anchor(at))
        if target is None:
            return self._hunt.step(world, body)
        self._hunt.stop()
        return [
            Squad("main", body, Stance.ATTACK, self._march.next_stop(world, at, target), target)
        ]

    def _go_home(self, world: World, rows: np.ndarray) -> Squad:
        self._hunt.stop()
        front, at = world.front, self._heart(world, rows)
        outward = world.paths.to(world.layout.enemy_starts[-1])
        away = math.dist(at, front) > _HOME and not (distances(world.halls, at) < _HOME).any()
        stance = Stance.RETREAT if away else Stance.GUARD
        return Squad("main", rows, stance, front, outward.waypoint(front, int(_HOME)))

    @staticmethod
    def _heart(world: World, rows: np.ndarray) -> Point:
        units = world.own.take(rows)
        return heart(units, worth(world, units) * ~units["flying"])
