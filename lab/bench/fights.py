"""Targeting and micro against scripts, in staged sandbox fights."""

from collections.abc import Callable, Iterator

import numpy as np
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId

from bot.combat import CombatConfig
from lab.bench import Figure
from lab.fights import arena
from lab.fights.armies import Army, random_army
from lab.fights.bouts import pitched
from lab.fights.controllers import PLAIN_MOVEMENT, managed, scripted

SEED = 53_000
_SIZES = (5, 10, 20, 40, 80)
_Armies = Callable[[np.random.Generator, int], tuple[Army, Army]]


def run(quick: bool) -> Iterator[Figure]:
    count = len(_SIZES) * (1 if quick else 30)
    for script, target in ("attack-move", 95), ("nok-av", 65):
        wins = _wins(_equal, count, PLAIN_MOVEMENT, script, engaged=True)
        name = f"targeting alone against {script}"
        yield _rate(f"{name}, starting in range", wins, target)
        for place, size in enumerate(_SIZES):
            yield _rate(f"  {size} a side", wins[place :: len(_SIZES)], 50)
        wins = _wins(_equal, len(_SIZES) * (1 if quick else 10), PLAIN_MOVEMENT, script)
        yield _rate(f"{name}, from a march", wins, target)
    count = len(_SIZES) * (1 if quick else 16)
    yield _rate("with micro against nok-av", _wins(_equal, count, CombatConfig(), "nok-av"), 90)
    for ours, theirs in (10, 11), (27, 30):
        wins = _wins(_marines(ours, theirs), 4 if quick else 50, CombatConfig(), "attack-move")
        yield _rate(f"{ours} marines against {theirs} on attack-move", wins, 90)


def _equal(rng: np.random.Generator, number: int) -> tuple[Army, Army]:
    army = random_army(rng, Race.Terran, _SIZES[number % len(_SIZES)])
    return army, army


def _marines(ours: int, theirs: int) -> _Armies:
    return lambda rng, number: (Army({UnitTypeId.MARINE: ours}), Army({UnitTypeId.MARINE: theirs}))


def _wins(
    armies: _Armies, count: int, config: CombatConfig, script: str, engaged: bool = False
) -> list[bool]:
    """A draw is not a win."""
    rng = np.random.default_rng(SEED)
    bouts = (
        pitched(rng, *armies(rng, number), (managed(config, number), scripted(script)), engaged)
        for number in range(count)
    )
    return [result.winner == 1 for result in arena.play(bouts, seed=SEED)]


def _rate(name: str, wins: list[bool], target: float) -> Figure:
    return Figure.rate(name, sum(wins), len(wins), at_least=target)
