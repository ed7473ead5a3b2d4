"""The genetic algorithm. A genome is a queue of targets for each of our units.

It is a steady-state algorithm: each child replaces the worst of the population if it is fitter. So
the best genome is never lost, and the search can be stopped after any child.
"""

from typing import Annotated, NamedTuple

import numpy as np

from bot.combat.battle import Battle
from bot.combat.config import CombatConfig
from bot.combat.drafts import BEST_RETURN, RULES, draft, place_in_queue
from bot.combat.roster import DEAD, NEVER, NOBODY
from bot.combat.window import fitness
from bot.kernels import Array, Floats, Ints, Ints2, helper
from bot.kernels.chance import below, uniform

_ANOTHER_MUTATION = 0.4
_MOST_RALLIED = 8


class Population(NamedTuple):
    genomes: Annotated[np.ndarray, Array(np.int64, 3)]  # by member, unit, place in the queue
    scores: Floats
    choosers: Ints  # the units that have more than one target to choose from
    rng: Ints


def new_population(capacity: int, config: CombatConfig, rng: Ints) -> Population:
    genomes = np.zeros((config.population, capacity, config.queue_length), np.int64)
    return Population(genomes, np.zeros(config.population), np.zeros(capacity, np.int64), rng)


@helper
def found(population: Population, battle: Battle) -> None:
    """The first generation: what is left of the last answer, then one genome for each rule."""
    ours = battle.roster.size[0].ours
    for member in range(len(population.scores)):
        population.scores[member] = -NEVER
    for rule in range(-1, RULES):
        for index in range(ours if rule >= 0 else 0):
            for slot in range(battle.queues.shape[1]):
                battle.queues[index, slot] = NOBODY
        draft(battle, max(rule, BEST_RETURN))
        _admit(population, battle)


@helper
def evolve(population: Population, battle: Battle, children: int) -> float:
    """Breed, then leave the best genome in `battle.queues`. Returns its fitness."""
    ours, rng, choosers = battle.roster.size[0].ours, population.rng, 0
    for index in range(ours):
        if battle.roster.fighters[index].options > 1:
            population.choosers[choosers] = index
            choosers += 1
    for _ in range(children if choosers else 0):
        _copy(population.genomes[_select(population)], battle.queues, ours)
        if uniform(rng) < battle.tuning[0].crossover:
            _cross(population.genomes[_select(population)], battle.queues, ours, rng)
        mutating = True
        while mutating:
            _mutate(battle, population.choosers[:choosers], rng)
            mutating = uniform(rng) < _ANOTHER_MUTATION
        _admit(population, battle)
    best = 0
    for member in range(len(population.scores)):
        if population.scores[member] > population.scores[best] + DEAD:
            best = member
    _copy(population.genomes[best], battle.queues, ours)
    return population.scores[best]


@helper
def _admit(population: Population, battle: Battle) -> None:
    """A child as fit as a member is nearly always its twin, and would crowd out the others."""
    score, scores, worst = fitness(battle), population.scores, 0
    for member in range(len(scores)):
        if abs(scores[member] - score) <= DEAD:
            return
        if scores[member] < scores[worst]:
            worst = member
    if score > scores[worst]:
        scores[worst] = score
        _copy(battle.queues, population.genomes[worst], battle.roster.size[0].ours)


@helper
def _select(population: Population) -> int:
    """The fittest of three, by tournament. Member 0 stands in for places that are still empty."""
    winner, most = 0, -NEVER
    for _ in range(3):
        rival = below(population.rng, len(population.scores))
        if population.scores[rival] > most:
            winner, most = rival, population.scores[rival]
    return winner


@helper
def _copy(source: Ints2, copy: Ints2, units: int) -> None:
    for index in range(units):
        for slot in range(source.shape[1]):
            copy[index, slot] = source[index, slot]


@helper
def _cross(mate: Ints2, child: Ints2, units: int, rng: Ints) -> None:
    """Two-point crossover between whole queues."""
    one, other = below(rng, units + 1), below(rng, units + 1)
    first = min(one, other)
    _copy(mate[first:], child[first:], max(one, other) - first)


@helper
def _mutate(battle: Battle, choosers: Ints, rng: Ints) -> None:
    """Move a target into the queue of one unit, of a few, or of a whole firing party."""
    queues, length = battle.queues, battle.queues.shape[1]
    start = below(rng, len(choosers))
    index = choosers[start]
    slot = min(below(rng, length), below(rng, length))  # the early places matter most
    old = queues[index, slot]
    new = battle.options[index, below(rng, battle.roster.fighters[index].options)]
    way = uniform(rng)
    if way < 0.4:
        _put(battle, index, slot, new)
        return
    wanted = 2 + below(rng, _MOST_RALLIED - 1)
    for step in range(len(choosers)):
        other = choosers[(start + step) % len(choosers)]
        if way < 0.6:  # trade targets with one unit
            if step == 0:
                _put(battle, index, slot, new)
            elif queues[other, slot] == new and battle.reach[other, old]:
                _put(battle, other, slot, old)
                return
        elif not battle.reach[other, new]:
            continue
        elif way < 0.8:  # everyone on the old target takes the new one
            place = place_in_queue(battle, other, old)
            if place != NOBODY:
                _put(battle, other, place, new)
        elif wanted:  # a few rally on the new one
            _put(battle, other, slot, new)
            wanted -= 1


@helper
def _put(battle: Battle, index: int, slot: int, target: int) -> None:
    """The target that was in this place goes where the new one came from, or else comes next."""
    queue, before = battle.queues[index], place_in_queue(battle, index, target)
    if before == NOBODY:
        for place in range(len(queue) - 1, slot, -1):
            queue[place] = queue[place - 1]
    else:
        queue[before] = queue[slot]
    queue[slot] = target
