"""The sandbox's mining against figures measured in professional replays."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from statistics import mean
from typing import Any

from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId

from bot.rules.clock import loops
from lab.bench import Figure, real_data
from lab.sandbox import maps
from lab.sandbox.stage import Stage

TOLERANCE = 0.03
SETTLING_LOOPS, MINUTES = loops(30), 2
MULE_LOOPS = 1600
QUICK_MAPS = 6
# What the real game gives. The rows above 14 workers read low, since scouts count as miners.
MINERALS = {12: 686, 14: 800}
CROWDED_MINERALS = {16: 841, 20: 932, 24: 994}
GAS, MULE = 162.5, 219


def _hall(stage: Stage) -> Any:
    return stage.units(UnitTypeId.COMMANDCENTER, owner=1)[0]


def _resources(stage: Stage, field: str) -> list[Any]:
    hall = (_hall(stage).pos.x, _hall(stage).pos.y)
    near = [u for u in stage.units() if math.dist((u.pos.x, u.pos.y), hall) < 10]
    return [unit for unit in near if getattr(unit, field) > 100]


def _rate(stage: Stage, bank: str) -> float:
    stage.step(SETTLING_LOOPS)
    before = getattr(stage.player(), bank)
    stage.step(loops(60 * MINUTES))
    return (getattr(stage.player(), bank) - before) / MINUTES


def minerals(stage: Stage, workers: int) -> float:
    """Workers beyond the first twelve go to the hall's rally point, as trained ones do."""
    hall = _hall(stage)
    for _ in range(workers - len(stage.units(UnitTypeId.SCV, owner=1))):
        worker = stage.create(UnitTypeId.SCV, (hall.pos.x, hall.pos.y))
        stage.order(worker, AbilityId.SMART, hall.rally_targets[0].tag)
        stage.step(loops(12))
    return _rate(stage, "minerals")


def gas(stage: Stage) -> float:
    geyser = _resources(stage, "vespene_contents")[0]
    refinery = stage.create(UnitTypeId.REFINERY, (geyser.pos.x, geyser.pos.y))
    stage.order(
        [u.tag for u in stage.units(UnitTypeId.SCV, owner=1)[:3]], AbilityId.SMART, refinery
    )
    return _rate(stage, "vespene")


def mule(stage: Stage) -> float:
    """The mean of one MULE on each patch."""
    hall, patches = _hall(stage), _resources(stage, "mineral_contents")
    stage.debug(kill_unit={"tag": [unit.tag for unit in stage.units(UnitTypeId.SCV, owner=1)]})
    stage.debug(game_state="free")
    away = (
        2 * hall.pos.x - mean(p.pos.x for p in patches),
        2 * hall.pos.y - mean(p.pos.y for p in patches),
    )
    orbital = stage.create(UnitTypeId.ORBITALCOMMAND, away)
    for patch in patches:
        stage.order(orbital, AbilityId.CALLDOWNMULE_CALLDOWNMULE, patch.tag)
    before = stage.player().minerals
    stage.step(MULE_LOOPS)
    return (stage.player().minerals - before) / len(patches)


def _collected(stage: Stage, loop: int) -> float:
    stage.step(loop)
    return stage.observe().observation.score.score_details.collected_minerals


def run(quick: bool) -> Iterator[Figure]:
    paths = sorted((real_data() / "maps").glob("*.xz"))[: QUICK_MAPS if quick else None]
    game_maps = [maps.load(path) for path in paths]

    def figure(name: str, measure: Callable[[Stage], float], real: float, bound: bool) -> Figure:
        values = []
        for seed, game_map in enumerate(game_maps):
            with closing(Stage(game_map, seed=seed)) as stage:
                values.append(measure(stage))
        low, high = (real * (1 - TOLERANCE), real * (1 + TOLERANCE)) if bound else (None, None)
        note = f"real {real:g}; {min(values):.0f} to {max(values):.0f} over {len(values)} maps"
        return Figure(name, mean(values), at_least=low, at_most=high, note=note)

    for workers, real in (MINERALS | CROWDED_MINERALS).items():
        name = f"minerals a minute, {workers} workers"
        yield figure(name, partial(minerals, workers=workers), real, workers in MINERALS)
    yield figure("gas a minute, 3 workers", gas, GAS, True)
    yield figure("minerals from a MULE", mule, MULE, True)
    for loop, real in ((160, 35), (320, 118)):
        yield figure(
            f"minerals collected by loop {loop}", partial(_collected, loop=loop), real, False
        )
