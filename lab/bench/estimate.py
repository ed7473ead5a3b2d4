"""The outcome estimate beside sc2-helper's: errors on sandbox fights, and time."""

import time
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from statistics import fmean
from types import SimpleNamespace
from typing import Any

import numpy as np
from sc2.game_data import GameData, UnitTypeData
from sc2.unit import Unit

from bot.combat import estimate
from bot.rules.catalogue import standard
from lab.bench import Figure, Skipped
from lab.fights import arena
from lab.fights.armies import POOLS, Army, matched_pair, random_army
from lab.fights.bouts import Bout, BoutResult, View, face_to_face, pitched
from lab.fights.controllers import scripted
from lab.intervals import mean_interval
from lab.sandbox.stage import Stage, open_field

SEED = 54_000
_COST_TOLERANCE = 0.3
_REPEATS = 20


def run(quick: bool) -> Iterator[Figure]:
    rng = np.random.default_rng(SEED)
    bouts = (_bout(rng) for _ in range(20 if quick else 500))
    results = [result for result in arena.play(bouts, seed=SEED) if result.winner]
    wrong = np.array([_predict(result)().winner != result.winner for result in results])
    yield Figure.rate("winners named", int((~wrong).sum()), len(wrong), at_least=90)
    blind = sum(_predict(result, False)().winner == result.winner for result in results)
    yield Figure.rate("winners named without positions", blind, len(results))
    peer = _Peer()
    missed = np.array([peer.predict(each)()[0] != (each.winner == 1) for each in results])
    yield Figure.rate("winners named by sc2-helper", int((~missed).sum()), len(missed))
    yield _error_ratio(rng, wrong, missed)
    for size in 10, 30, 80:
        yield _time_ratio(rng, peer, size, 5 if quick else 50)


def _bout(rng: np.random.Generator) -> Bout:
    scripts = scripted("attack-move"), scripted("attack-move")
    return pitched(rng, *matched_pair(rng, _COST_TOLERANCE), scripts)


def _predict(result: BoutResult, positions: bool = True) -> Callable[[], Any]:
    ours, theirs = (view.units for view in result.first)
    return partial(estimate, standard(), ours, theirs, positions=positions)


def _error_ratio(rng: np.random.Generator, ours: np.ndarray, theirs: np.ndarray) -> Figure:
    from scipy.stats import bootstrap

    def ratio(first: np.ndarray, second: np.ndarray) -> float:
        return float(first.sum() / max(second.sum(), 1))

    spread = bootstrap((ours, theirs), ratio, paired=True, method="percentile", rng=rng)
    low, high = map(float, spread.confidence_interval)
    note, value = f"{ours.sum()} against {theirs.sum()}", ratio(ours, theirs)
    return Figure("errors over sc2-helper's", value, at_most=0.5, interval=(low, high), note=note)


def _time_ratio(rng: np.random.Generator, peer: "_Peer", size: int, fights: int) -> Figure:
    def army() -> Army:
        return random_army(rng, list(POOLS)[rng.integers(len(POOLS))], size)

    idle = (lambda view: ()), (lambda view: ())
    bouts = (Bout(face_to_face(rng, army(), army()), idle, longest=0) for _ in range(fights))
    times = [(_micros(_predict(each)), _micros(peer.predict(each))) for each in arena.play(bouts)]
    ours, theirs = map(fmean, zip(*times, strict=True))
    interval = mean_interval([own / theirs for own, _ in times])
    name, note = f"time over sc2-helper's at {size}v{size}", f"{ours:.0f} against {theirs:.0f} µs"
    return Figure(name, ours / theirs, "", "battle model", None, 0.5, interval, note)


def _micros(call: Callable[[], Any]) -> float:
    call()
    started = time.process_time()
    for _ in range(_REPEATS):
        call()
    return (time.process_time() - started) / _REPEATS * 1e6


class _PlainAttributes(UnitTypeData):
    """sc2-helper wants integers where burnysc2 7.3.0 gives enums."""

    @cached_property
    def attributes(self) -> list[Any]:
        return list(self._proto.attributes)


class _Peer:
    """sc2-helper with its default settings, given burnysc2's units ready made."""

    def __init__(self) -> None:
        try:
            from sc2_helper.combat_simulator import CombatSimulator
        except ImportError:
            raise Skipped(
                "sc2-helper is not installed: pip install 'holdfast-sc2[bench]'"
            ) from None
        self._simulator = CombatSimulator()
        stage = Stage(open_field())
        data = GameData(stage.ask(data={"unit_type_id": True, "ability_id": True}).data)
        stage.close()
        data.units = {key: _PlainAttributes(data, unit._proto) for key, unit in data.units.items()}
        self._bot: Any = SimpleNamespace(game_data=data, state=SimpleNamespace(game_loop=0))

    def predict(self, result: BoutResult) -> Callable[[], Any]:
        return partial(self._simulator.predict_engage, *map(self._units, result.first))

    def _units(self, view: View) -> list[Unit]:
        tags = set(view.units["tag"].tolist())
        protos = view.world.observation.observation.raw_data.units
        return [Unit(proto, self._bot) for proto in protos if proto.tag in tags]
