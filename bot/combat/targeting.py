"""Keeps each fight's queues up to date, searching again only when it must."""

import time
from collections import Counter

import numpy as np

from bot.combat.battle import Battle, Scene, assemble, new_battle
from bot.combat.config import CombatConfig
from bot.combat.genetic import Population, evolve, found, new_population
from bot.combat.reruns import NO_PLAN, Plan, Rerun, plan_of, resume
from bot.combat.window import prepare
from bot.kernels import MODE, Ints, kernel
from bot.kernels.chance import generator

NO_TAGS = np.zeros(0, np.int64)

_PLAIN_SLOWDOWN = 200
_SLICES = 4  # a search under a deadline looks at the clock this often
_FIRST_CAPACITY = 64


class Targeting:
    """`battle` holds the fight that was last updated, with our queues in place."""

    def __init__(self, config: CombatConfig, seed: int) -> None:
        self._config = config
        self._rng = generator(seed)
        self._plans: dict[int, Plan] = {}  # by the tag of each of our units
        self._earlier: dict[int, Plan] = {}
        self._dead_tags = NO_TAGS
        self.reruns: Counter[Rerun] = Counter()
        self.genomes = 0
        self.fitness = 0.0
        self._allocate(_FIRST_CAPACITY)

    def begin(self, scene: Scene, dead: frozenset[int]) -> None:
        """Once a step, before its fights."""
        self._earlier, self._plans = self._plans, {}
        self._dead_tags = np.array(list(dead), np.int64)
        needed = len(scene.own) + len(scene.enemy)
        if needed > len(self.battle.queues):
            self._allocate(1 << needed.bit_length())

    def update(self, scene: Scene, fight: int, share: float, deadline: float | None) -> Rerun:
        """`share` is this fight's part of the step's effort."""
        tags = scene.own["tag"][scene.minds["fight"] == fight].tolist()
        plan = next(filter(None, map(self._earlier.get, tags)), NO_PLAN)
        reason = Rerun(review(self.battle, scene, fight, plan, self._dead_tags))
        if reason:
            self.reruns[reason] += 1
            self._search(scene, share, deadline)
            plan = plan_of(self.battle, scene.loop + self._config.window)
        self._plans.update(dict.fromkeys(tags, plan))
        return reason

    def _search(self, scene: Scene, share: float, deadline: float | None) -> None:
        choices = _found(self.population, self.battle, scene)
        work = int(self.battle.roster.size["work"][0])
        effort = self._config.effort * share / (_PLAIN_SLOWDOWN if MODE == "plain" else 1)
        children = min(int(effort / work), choices * self._config.genomes_per_choice)
        for _ in range(_SLICES if deadline else 1):
            late = deadline is not None and time.perf_counter() >= deadline
            batch = 0 if late else children // (_SLICES if deadline else 1)
            self.fitness = breed(self.population, self.battle, batch)
            self.genomes += batch

    def _allocate(self, capacity: int) -> None:
        self.battle = new_battle(capacity, self._config)
        self.population = new_population(capacity, self._config, self._rng)


@kernel
def review(battle: Battle, scene: Scene, fight: int, plan: Plan, dead: Ints) -> int:
    assemble(battle, scene, fight)
    return resume(battle, plan, dead, scene.loop)


@kernel
def _found(population: Population, battle: Battle, scene: Scene) -> int:
    """Returns how many choices there are to make, as a measure of the search space."""
    prepare(battle, scene)
    found(population, battle)
    choices = 0
    for index in range(battle.roster.size[0].ours):
        choices += max(battle.roster.fighters[index].options - 1, 0)
    return choices


@kernel
def breed(population: Population, battle: Battle, children: int) -> float:
    return evolve(population, battle, children)
