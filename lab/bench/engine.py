"""The sandbox's speed: loops a CPU second in battles of growing size, and the cost of a step."""

import math
import time
from collections.abc import Iterator
from contextlib import closing
from statistics import median

from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.kernels import warm_up
from lab.bench import Figure
from lab.sandbox import maps
from lab.sandbox.stage import Point, Stage, open_field

Army = dict[U, int]

STRIDE = 32  # loops between looks at whether a battle is over; the looks are not timed
LONGEST_BATTLE = 1600
MAXED: Army = {U.MARINE: 70, U.MARAUDER: 15, U.SIEGETANK: 6, U.MEDIVAC: 6}
MAXED_WORKERS = 70
BATTLE_COUNTS = (4, 12, 36)
CROWDS = (250, 2000)
STEPS = 300


def _deploy(stage: Stage, armies: tuple[Army, Army], middle: Point) -> list[list[int]]:
    """On either side of a point, out of each other's range."""
    half_gap = 6 + 0.5 * math.sqrt(sum(armies[0].values()))
    places = [(middle[0] + side * half_gap, middle[1]) for side in (-1, 1)]
    return [
        [tag for unit, n in army.items() for tag in stage.create_many(unit, place, n, owner)]
        for owner, army, place in zip((1, 2), armies, places, strict=True)
    ]


def _charge(stage: Stage, tags: list[list[int]], middle: Point) -> list[list[int]]:
    for owner in (1, 2):
        stage.order(tags[owner - 1], AbilityId.ATTACK, middle, by=owner)
    return tags


def _fight(stage: Stage, tags: list[list[int]], until_left: float) -> float:
    """Loops a CPU second, until either army is down to a share of its units."""
    start, seconds = stage.loop, 0.0
    while stage.loop - start < LONGEST_BATTLE:
        began = time.process_time()
        stage.simulation.run_to(stage.loop + STRIDE)
        seconds += time.process_time() - began
        stage.catch_up()
        alive = [{unit.tag for unit in stage.units(by=owner)} for owner in (1, 2)]
        if any(len(alive[side] & {*tags[side]}) <= until_left * len(tags[side]) for side in (0, 1)):
            break
    return (stage.loop - start) / seconds


def battles(count: int, seed: int) -> float:
    """So many battles of 27 marines against 30, side by side."""
    with closing(Stage(open_field(256), seed=seed)) as stage:
        places = [(28 + 40 * (index % 6), 28 + 40 * (index // 6)) for index in range(count)]
        fights = [_deploy(stage, ({U.MARINE: 27}, {U.MARINE: 30}), place) for place in places]
        for place, tags in zip(places, fights, strict=True):
            _charge(stage, tags, place)
        return _fight(
            stage, [[tag for tags in fights for tag in tags[side]] for side in (0, 1)], 0.25
        )


def crowd(size: int, seed: int) -> float:
    """One battle of two equal balls of marines."""
    with closing(Stage(open_field(160), seed=seed)) as stage:
        tags = _deploy(stage, ({U.MARINE: size // 2}, {U.MARINE: size // 2}), (80, 80))
        return _fight(stage, _charge(stage, tags, (80, 80)), 0.75)


def _maxed_game(stage: Stage) -> list[list[int]]:
    game_map = maps.load(maps.DEFAULT)
    for owner in (1, 2):
        hall = stage.units(U.COMMANDCENTER, by=owner, owner=owner)[0]
        workers = stage.create_many(U.SCV, (hall.pos.x, hall.pos.y), MAXED_WORKERS - 12, owner)
        stage.order(workers, AbilityId.SMART, hall.rally_targets[0].tag, by=owner)
    left, bottom, right, top = game_map.playable
    middle = ((left + right) / 2, (bottom + top) / 2)
    return _charge(stage, _deploy(stage, (MAXED, MAXED), middle), middle)


def maxed(seed: int) -> float:
    with closing(Stage(maps.load(maps.DEFAULT), seed=seed)) as stage:
        return _fight(stage, _maxed_game(stage), 0.5)


def step_cost() -> float:
    """Milliseconds to serve and parse an observation and the game info, at 200 supply a side."""
    with closing(Stage(maps.load(maps.DEFAULT))) as stage:
        _maxed_game(stage)
        stage.step(STRIDE)
        began = time.process_time()
        for _ in range(STEPS):
            stage.ask(observation={})
            stage.ask(game_info={})
        return 1000 * (time.process_time() - began) / STEPS


def _unit_cost(name: str, units: int, speed: float) -> Figure:
    return Figure(name, 1e9 / speed / units, "ns a unit a loop", note=f"{speed:,.0f} loops/s")


def run(quick: bool) -> Iterator[Figure]:
    warm_up("lab.sandbox")
    seeds = range(3 if quick else 11)
    speed = median(battles(1, seed) for seed in seeds)
    yield Figure("27 marines against 30", speed, "loops/s", at_least=50_000)
    yield Figure("200 supply against 200", median(map(maxed, seeds)), "loops/s", at_least=5000)
    costs = [
        _unit_cost(
            f"{57 * n} units in {n} battles", 57 * n, median(battles(n, s) for s in seeds[:3])
        )
        for n in BATTLE_COUNTS
    ]
    yield from costs
    yield Figure(
        "a unit's cost, most battles over fewest",
        costs[-1].value / costs[0].value,
        "x",
        at_most=1.5,
    )
    for size in CROWDS:
        yield _unit_cost(
            f"{size} units in one battle", size, median(crowd(size, s) for s in seeds[:3])
        )
    yield Figure("an observation and the game info", step_cost(), "ms", at_most=1)
