"""The tank controller in staged scenes, beside four baselines and with each idea switched off."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bot.army.squad import Stance
from lab.bench import Figure
from lab.tanks import scenes, trials
from lab.tanks.rules import ABLATIONS, BASELINES, ON_SIGHT, OURS, RULES
from lab.tanks.trials import Tally

_FIRST_SEED = 2000  # tuning uses lower ones
_RESAMPLES = 2000


@dataclass(frozen=True)
class _Sample:
    """Seeds for each kind of scene."""

    drills: int
    battles: int
    ablated_battles: int


_FULL, _QUICK = _Sample(6, 16, 4), _Sample(1, 2, 1)


def run(quick: bool) -> Iterator[Figure]:
    sample = _QUICK if quick else _FULL
    drills: tuple[Callable[[str, int], Iterator[Figure]], ...] = _bait, _readiness, _static_defence
    for drill in drills:
        for name in RULES:
            yield from drill(name, sample.drills if name == OURS else (sample.drills + 2) // 3)
    yield from _battles(sample)
    yield _speed()


def _play(name: str, makers: Sequence[scenes.Maker], count: int) -> list[Tally]:
    seeds = range(_FIRST_SEED, _FIRST_SEED + count)
    staged = [scenes.staged(maker, seed) for seed in seeds for maker in makers]
    return trials.play(staged, RULES[name], _FIRST_SEED)


def _target(name: str, bound: float) -> float | None:
    return bound if name == OURS else None


def _bait(name: str, count: int) -> Iterator[Figure]:
    tallies = _play(name, [scenes.unopposed, scenes.bait], count)
    free, baited = tallies[::2], tallies[1::2]
    sieges = sum(tally.morphs.sieges for tally in baited)
    yield Figure(f"bait, {name}: sieges", sieges, at_most=_target(name, 0), note=f"{count} marches")
    slowed = sum(tally.loops for tally in baited) / sum(tally.loops for tally in free)
    yield Figure(f"bait, {name}: time over unopposed", slowed, "x", at_most=_target(name, 1.1))


def _readiness(name: str, count: int) -> Iterator[Figure]:
    tallies = _play(name, [scenes.seen_coming, scenes.waves], count)
    ready = [is_set for tally in tallies[::2] for is_set in tally.set_in_time.values()]
    title = f"seen coming, {name}: sieged before it is in range"
    yield Figure.rate(title, sum(ready), len(ready), at_least=_target(name, 90))
    unsieges = sum(tally.unsieges_in_battle for tally in tallies[1::2])
    note = f"{sum(tally.morphs.sieges for tally in tallies[1::2])} sieges"
    yield Figure(f"waves, {name}: unsieges", unsieges, at_most=_target(name, 0), note=note)


def _static_defence(name: str, count: int) -> Iterator[Figure]:
    tallies = _play(name, [scenes.fortified_line], count)
    razed = 100 * sum(t.destroyed for t in tallies) / sum(t.value for t in tallies)
    yield Figure(f"static defence, {name}: destroyed", razed, "%", at_least=_target(name, 100))
    lost = sum(tally.tanks_lost for tally in tallies)
    note = f"of {sum(len(tally.morphs.sieged) for tally in tallies)}"
    yield Figure(f"static defence, {name}: tanks lost", lost, at_most=_target(name, 0), note=note)


def _battles(sample: _Sample) -> Iterator[Figure]:
    played = {}
    for name in RULES:
        count = sample.ablated_battles if name in ABLATIONS else sample.battles
        played[name] = _play(name, scenes.BATTLES, count)
        yield _exchange(name, played[name])
        if name in ABLATIONS:
            yield _over(f"{name} over {OURS}", played[name], played[OURS])
    best = max(BASELINES, key=lambda name: _ratio(played[name]))
    yield _over(f"{OURS} over {ON_SIGHT}", played[OURS], played[ON_SIGHT], 2.0)
    yield _over(f"{OURS} over the best baseline, {best}", played[OURS], played[best], 1.25)


def _ratio(tallies: Sequence[Tally]) -> float:
    return sum(tally.destroyed for tally in tallies) / max(sum(t.lost for t in tallies), 1.0)


def _exchange(name: str, tallies: list[Tally]) -> Figure:
    kinds = scenes.BATTLES
    notes = [
        f"{kind.__name__} {_ratio(tallies[n :: len(kinds)]):.2f}" for n, kind in enumerate(kinds)
    ]
    share = sum(tally.destroyed for tally in tallies) / sum(tally.value for tally in tallies)
    flips = sum(tally.morphs.flip_flops for tally in tallies)
    unsieges = sum(tally.morphs.unsieges for tally in tallies)
    notes += [f"{share:.0%} of the enemy destroyed", f"{flips} flip-flops in {unsieges} unsieges"]
    return Figure(
        f"battles, {name}: destroyed for each lost", _ratio(tallies), note=", ".join(notes)
    )


def _over(
    name: str, these: list[Tally], those: list[Tally], at_least: float | None = None
) -> Figure:
    """On the scenes that both played, with a paired bootstrap interval."""
    from scipy.stats import bootstrap

    def quotient(*columns: np.ndarray, axis: int = -1) -> np.ndarray:
        won, lost, other_won, other_lost = (np.maximum(each.sum(axis), 1.0) for each in columns)
        return np.asarray(won / lost * other_lost / other_won)

    pairs = zip(these, those, strict=False)
    columns = np.array([(a.destroyed, a.lost, b.destroyed, b.lost) for a, b in pairs]).T
    low, high = bootstrap(
        columns, quotient, paired=True, n_resamples=_RESAMPLES, method="percentile", rng=0
    ).confidence_interval
    value, note = float(quotient(*columns)), f"{columns.shape[1]} scenes"
    interval = float(low), float(high)
    return Figure(f"battles, {name}", value, "x", at_least=at_least, interval=interval, note=note)


def _speed() -> Figure:
    stances = Stance.GUARD, Stance.ATTACK
    staged = [scenes.crowded(stance, _FIRST_SEED) for stance in stances]
    seconds = [s for tally in trials.play(staged, RULES[OURS]) for s in tally.step_seconds]
    note = f"99th percentile {1000 * np.percentile(seconds, 99):.2f} ms"
    mean = 1000 * float(np.mean(seconds))
    return Figure("a step with 15 tanks and 50 marines", mean, "ms", at_most=0.3, note=note)
