"""Whole games on real maps against every sparring build at the hardest fair difficulty."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lab import sparring
from lab.bench import Figure, real_data
from lab.matches import series
from lab.matches.checking import checked
from lab.matches.spec import GameResult, GameSpec

OUT = Path("games/strength")  # kept, so that a run resumes and its defeats can be reviewed
FIRST_SEED = 9200  # tuning uses lower ones
_MINUTES, _TIMEOUT_SECONDS = 30.0, 1200.0


def run(quick: bool) -> Iterator[Figure]:
    specs = [GameSpec(opponent=name, difficulty="VeryHard") for name in sparring.names()]
    results = play(specs, rounds=1 if quick else 4)
    yield wins("wins over all sparring builds at VeryHard", results, at_least=95)
    by_build = defaultdict(list)
    for result in results:
        by_build[result.opponent].append(result)
    worst = min(by_build, key=lambda name: np.mean([result.won for result in by_build[name]]))
    yield wins(f"wins over the hardest, {worst}", by_build[worst], at_least=80)
    yield from soundness(results)


def play(specs: Sequence[GameSpec], rounds: int) -> list[GameResult]:
    """Each game has its own seed, and takes the next of the ladder's maps."""
    maps = sorted((real_data() / "maps").glob("*AIE.xz"))
    games = [
        checked(replace(spec, map=str(maps[seed % len(maps)]), seed=seed, minutes=_MINUTES))
        for seed, spec in enumerate([*specs] * rounds, start=FIRST_SEED)
    ]
    return series.play_all(series.jobs_for(games, OUT, _TIMEOUT_SECONDS), series.local_pool())


def wins(name: str, results: Sequence[GameResult], at_least: float) -> Figure:
    return Figure.rate(name, sum(result.won for result in results), len(results), at_least=at_least)


def soundness(results: Sequence[GameResult]) -> Iterator[Figure]:
    ended = [result for result in results if result.result != "error"]
    errors = sum(result.errors for result in ended) + len(results) - len(ended)
    yield Figure("errors", errors, at_most=0)
    ties = sum(result.result == "tie" for result in results)
    yield Figure.rate(f"ties at {_MINUTES:.0f} minutes", ties, len(results), at_most=2)
    loops = [result.game_loops for result in ended]
    mean = np.average([result.step_ms["mean"] for result in ended], weights=loops)
    yield Figure("step, mean", float(mean), "ms", at_most=2)
    for key, name, limit in (("p99", "99th percentile", 10), ("max", "longest", 40)):
        worst = max(result.step_ms[key] for result in ended)
        yield Figure(f"step, {name}, in the worst game", worst, "ms", at_most=limit)
    pace = sum(loops) / sum(result.cpu_seconds for result in ended)
    yield Figure("whole match", pace, "loops a CPU second", at_least=1000)
    unsieges, flips = (sum(each.tanks[key] for each in ended) for key in ("unsieges", "flip_flops"))
    yield Figure.rate("flip-flops among unsieges", flips, unsieges, at_most=2)
