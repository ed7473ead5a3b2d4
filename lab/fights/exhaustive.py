"""Tries every genome of a small fight, to check the genetic algorithm against."""

import math

from bot.combat.battle import Battle
from bot.combat.roster import NEVER
from bot.combat.window import fitness
from bot.kernels import kernel


def genome_count(battle: Battle) -> int:
    options = battle.roster.fighters["options"][: battle.roster.size["ours"][0]].tolist()
    return int(math.prod(filter(None, options)) ** battle.queues.shape[1])


def best_fitness(battle: Battle) -> float:
    """The battle must have been searched already, so that its window is prepared."""
    return _best_of(battle, genome_count(battle))


@kernel
def _best_of(battle: Battle, genomes: int) -> float:
    best = -NEVER
    for number in range(genomes):
        digits = number
        for index in range(battle.roster.size[0].ours):
            options = battle.roster.fighters[index].options
            for slot in range(battle.queues.shape[1] if options else 0):
                battle.queues[index, slot] = battle.options[index, digits % options]
                digits //= options
        best = max(best, fitness(battle))
    return best
