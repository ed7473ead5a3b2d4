"""Gives every order for the units in squads."""

import itertools
from collections.abc import Collection, Sequence

import numpy as np
from sc2.ids.ability_id import AbilityId

from bot.army.squad import Squad, Stance
from bot.combat import minds as states
from bot.combat.battle import Scene
from bot.combat.config import CombatConfig
from bot.combat.escapes import Escapes
from bot.combat.hazards import HazardWatch
from bot.combat.march import march
from bot.combat.medivacs import Medivacs
from bot.combat.micro import manoeuvre
from bot.combat.minds import DUTY, FREE, HOLD, KEEP, MIND, MOVE, NO_FIGHT, SHOOT, Duties, Minds
from bot.combat.modes import Modes
from bot.combat.perks import presumed_upgrades, rulebook
from bot.combat.scans import Scans
from bot.combat.situation import Situation
from bot.combat.spells import Spells
from bot.combat.survey import survey
from bot.combat.targeting import Targeting
from bot.journal import Journal
from bot.kernels import Ints
from bot.orders import Order
from bot.rules.catalogue import Catalogue
from bot.world import World

_STANCES = {stance: getattr(states, stance.name) for stance in Stance}
_ABILITIES_EVERY, _ABILITIES_AT_PEACE_EVERY = 6, 16  # loops
_LONGEST_STEP = 8


class CombatManager:
    def __init__(
        self, catalogue: Catalogue, config: CombatConfig, seed: int, journal: Journal
    ) -> None:
        self._catalogue = catalogue
        self._config = config
        self._tuning = config.tuning()
        self._minds = np.zeros(0, MIND)
        self._hazards = HazardWatch()
        self._escapes = Escapes()
        self._abilities = Modes(journal), Spells(), Medivacs(), Scans(journal)
        self._abilities_at = -_ABILITIES_AT_PEACE_EVERY
        self._turns = itertools.count()
        self.targeting = Targeting(config, seed)
        self.fights = 0  # in the last step

    def step(
        self, world: World, squads: Sequence[Squad], busy: Collection[int] = ()
    ) -> list[Order]:
        """`busy` holds the tags of units that are not to be ordered in this step."""
        if not squads:
            self.fights = 0
            return []
        duties = _duties(squads)
        minds, enemy_fights = self._survey(world, squads, duties, busy)
        for squad in squads:
            if squad.stance in (Stance.RETREAT, Stance.SCOUT):
                self._escapes.steer(world, squad, minds)
        orders = self._use_abilities(world, minds)
        self._fight(world, minds, enemy_fights)
        hazards = self._hazards.present(world)
        stats, ground = self._catalogue.stats, world.paths.open
        march(minds, world.own, duties, stats, ground, hazards, self._tuning, world.loop)
        return orders + _orders(minds)

    def _survey(
        self, world: World, squads: Sequence[Squad], duties: Duties, busy: Collection[int]
    ) -> tuple[Minds, Ints]:
        own, enemy = world.own, world.enemy
        squad_of = np.full(len(own), FREE)
        for number, squad in enumerate(squads):
            squad_of[squad.rows] = number
        for tag in busy:
            if tag in world.row_of:
                squad_of[world.row_of[tag]] = FREE
        before, self._minds = self._minds, np.zeros(len(own), MIND)
        fights, stats = np.empty(len(enemy), np.int64), self._catalogue.stats
        self.fights = survey(
            self._minds,
            before,
            own,
            enemy,
            squad_of,
            duties,
            stats,
            self._tuning,
            world.loop,
            fights,
        )
        return self._minds, fights

    def _use_abilities(self, world: World, minds: Minds) -> list[Order]:
        pause = _ABILITIES_EVERY if self.fights else _ABILITIES_AT_PEACE_EVERY
        if not self._config.micro or world.loop - self._abilities_at < pause:
            return []
        self._abilities_at = world.loop
        situation = Situation(world, minds, self._config, next(self._turns))
        return [order for part in self._abilities for order in part.orders(situation)]

    def _fight(self, world: World, minds: Minds, enemy_fights: Ints) -> None:
        if not self.fights:
            return
        rules = rulebook(self._catalogue, world.upgrades, presumed_upgrades(world.loop))
        horizon = float(min(world.step, _LONGEST_STEP) + self._config.latency)
        scene = Scene(rules, world.own, world.enemy, minds, enemy_fights, world.loop, horizon)
        self.targeting.begin(scene, world.dead)
        sizes = np.bincount(minds["fight"] - NO_FIGHT)[1:].tolist()
        for fight, size in enumerate(sizes):
            self.direct(world, scene, fight, size / sum(sizes))

    def direct(self, world: World, scene: Scene, fight: int, share: float) -> None:
        """Decide for the units of one fight, with this share of the step's search."""
        self.targeting.update(scene, fight, share, world.deadline)
        manoeuvre(self.targeting.battle, scene, world.paths.open)


def _duties(squads: Sequence[Squad]) -> Duties:
    rows = [(_STANCES[each.stance], *each.destination, *each.facing, 0, 0, 0, 0) for each in squads]
    return np.array(rows, DUTY)


def _orders(minds: Minds) -> list[Order]:
    orders = [Order(tag, AbilityId.EFFECT_STIM) for tag in minds["tag"][minds["stim"]].tolist()]
    rows = np.flatnonzero(minds["action"] != KEEP)
    if not len(rows):
        return orders
    columns = (minds[name][rows].tolist() for name in ("tag", "action", "target", "x", "y"))
    for tag, action, target, x, y in zip(*columns, strict=True):
        if action == SHOOT:
            orders.append(Order(tag, AbilityId.ATTACK, target))
        elif action == HOLD:
            orders.append(Order(tag, AbilityId.HOLDPOSITION))
        else:
            orders.append(
                Order(tag, AbilityId.MOVE if action == MOVE else AbilityId.ATTACK, (x, y))
            )
    return orders
