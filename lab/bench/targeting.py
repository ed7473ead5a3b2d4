"""The genetic search: how often it finds the best genome, and how fast it runs."""

import time
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

import numpy as np
from sc2.data import Race

from bot.army.squad import Squad, Stance
from bot.combat import CombatConfig, CombatManager
from bot.combat.targeting import breed
from bot.journal import Journal
from bot.rules.catalogue import standard
from bot.world import World
from lab.bench import Figure
from lab.fights.armies import POOLS, random_army
from lab.fights.exhaustive import best_fitness, genome_count
from lab.fights.frames import SIDE, mid_fight
from lab.intervals import mean_interval

SEED = 51_000
_ENGINE = "battle model"
_EXHAUSTIBLE = range(1_000, 300_001)  # genomes
_TIE = 1e-6
_CHILDREN = 2000
_REPEATS = 10


def run(quick: bool) -> Iterator[Figure]:
    rng, frames = np.random.default_rng(SEED), 10 if quick else 100
    yield _optimality(rng, 50 if quick else 1000)
    rates = [_genome_rate(_frame(rng, 30, 30)) for _ in range(frames)]
    yield _mean("genomes a second at 30v30", rates, "", at_least=300_000)
    for size in 10, 30, 80:
        times = [_rerun_ms(_frame(rng, size, size)) for _ in range(frames)]
        name, most = f"a whole step with a rerun at {size}v{size}", 2.0 if size == 80 else None
        yield _mean(name, times, "ms", at_most=most)


def _mean(name: str, samples: list[float], unit: str, **bounds: float | None) -> Figure:
    note = f"{len(samples)} fights, from {min(samples):,.2f} to {max(samples):,.2f}"
    figure = Figure(name, fmean(samples), unit, _ENGINE, interval=mean_interval(samples), note=note)
    return replace(figure, **bounds)  # type: ignore[arg-type]


def _frame(rng: np.random.Generator, ours: int, theirs: int) -> World:
    race = list(POOLS)[rng.integers(len(POOLS))]
    return mid_fight(rng, random_army(rng, Race.Terran, ours), random_army(rng, race, theirs))


def _step(manager: CombatManager, world: World) -> CombatManager:
    goal = SIDE, SIDE / 2
    manager.step(world, [Squad("army", np.arange(len(world.own)), Stance.ATTACK, goal, goal)])
    return manager


def _manager(seed: int = 0) -> CombatManager:
    return CombatManager(standard(), CombatConfig(), seed, Journal())


def _optimality(rng: np.random.Generator, fights: int) -> Figure:
    found = tried = 0
    while tried < fights:
        world = _frame(rng, int(rng.integers(2, 6)), int(rng.integers(2, 6)))
        targeting = _step(_manager(tried), world).targeting
        if genome_count(targeting.battle) in _EXHAUSTIBLE:
            tried += 1
            found += targeting.fitness >= best_fitness(targeting.battle) - _TIE
    return Figure.rate("best genome found", found, tried, _ENGINE, at_least=99)


def _genome_rate(world: World) -> float:
    targeting = _step(_manager(), world).targeting
    started = time.process_time()
    breed(targeting.population, targeting.battle, _CHILDREN)
    return _CHILDREN / (time.process_time() - started)


def _rerun_ms(world: World) -> float:
    """Each step comes a whole window after the last, so each one searches."""
    manager, window = _step(_manager(), world), CombatConfig().window
    worlds = [replace(world, loop=world.loop + window * (turn + 1)) for turn in range(_REPEATS)]
    started = time.process_time()
    for later in worlds:
        _step(manager, later)
    return (time.process_time() - started) / _REPEATS * 1e3
