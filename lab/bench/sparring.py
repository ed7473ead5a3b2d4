"""The sparring bots: their macro against professionals', their unit control, their defence."""

import time
from collections.abc import Iterator
from dataclasses import replace
from statistics import mean, median

from sc2.data import AIBuild, Difficulty, Race
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.player import Bot

from bot.rules.clock import clock, loops
from lab import sparring
from lab.bench import Figure
from lab.bench._duels import ATTACK_MOVE, margin
from lab.intervals import mean_interval
from lab.matches.embedded import play_bots
from lab.sandbox.maps.library import SHIPPED
from lab.sparring.difficulty import Skill, skill_at

# Medians of 61 professional replays, as (supply, workers) by loop.
PROFESSIONAL = {
    Race.Terran: {loops(360): (78, 45), loops(480): (115, 57)},
    Race.Protoss: {loops(360): (76, 50), loops(480): (116, 62)},
    Race.Zerg: {loops(360): (90, 60), loops(480): (139, 75)},
}
_LAYOUTS = sorted(SHIPPED.glob("*.toml"))
Fight = tuple[U, int, U, int]
_KITING: list[Fight] = [
    (U.MARINE, 10, U.ZEALOT, 6),
    (U.MARINE, 12, U.ZEALOT, 5),
    (U.STALKER, 5, U.ZEALOT, 7),
    (U.HYDRALISK, 6, U.ZEALOT, 7),
]
_MIRRORS: list[Fight] = [
    (kind, 10, kind, 10) for kind in (U.MARINE, U.MARAUDER, U.STALKER, U.ROACH)
]
_POINTS = "points of margin"
_SIEGE_SECONDS = 420


class Measured(sparring.SparringBot):
    """Notes its supply and workers at every step, and the CPU time that it spends deciding."""

    def __init__(self, name: str, seed: int) -> None:
        build = sparring.load(name)
        super().__init__(build, skill_at(Difficulty.VeryHard, build), seed)
        self.history: dict[int, tuple[float, float]] = {}
        self.cpu_seconds = 0.0

    async def on_step(self, iteration: int) -> None:
        self.history[self.state.game_loop] = self.supply_used, self.supply_workers
        started = time.process_time()
        await super().on_step(iteration)
        self.cpu_seconds += time.process_time() - started

    def at(self, loop: int) -> tuple[float, float]:
        return self.history[max(seen for seen in self.history if seen <= loop)]

    def seated(self) -> Bot:
        return Bot(self.plan.race, self)


def run(quick: bool) -> Iterator[Figure]:
    for race in PROFESSIONAL:
        yield from _macro(race, games=1 if quick else 2 * len(_LAYOUTS))
    seeds = range(2 if quick else 12)
    yield from _control("Kiting", replace(ATTACK_MOVE, kites=True), _KITING, seeds[:6])
    yield from _control("Focus fire", replace(ATTACK_MOVE, focuses=True), _MIRRORS, seeds)
    cheeses = [name for name in sparring.names() if sparring.load(name).style == "cheese"]
    for race in PROFESSIONAL:
        yield _defence(race, cheeses[-1:] if quick else cheeses)


def _macro(race: Race, games: int) -> Iterator[Figure]:
    marks, players = PROFESSIONAL[race], []
    for seed in range(games):
        players.append(player := Measured(sparring.choose(race, AIBuild.Macro, seed), seed))
        play_bots(player.seated(), map=_LAYOUTS[seed % len(_LAYOUTS)], seed=seed, seconds=481)
    for loop, professional in marks.items():
        for column, what in enumerate(("supply", "workers")):
            values = [player.at(loop)[column] for player in players]
            yield Figure(
                f"{race.name} macro, {what} at {clock(loop)}",
                100 * median(values) / professional[column],
                "% of professional",
                at_least=90,
                note=f"median {median(values):g}, least {min(values):g}, of {games}",
            )
    step = mean(1000 * player.cpu_seconds / len(player.history) for player in players)
    yield Figure(f"{race.name} macro, CPU time of a step", step, "ms")


def _control(name: str, skill: Skill, fights: list[Fight], seeds: range) -> Iterator[Figure]:
    """What one skill adds to the margin of a fight against attack-move, on the same seeds."""
    pooled = []
    for ours, count, theirs, their_count in fights:
        skilled, plain = (ours, count, skill), (ours, count, ATTACK_MOVE)
        enemy = (theirs, their_count, ATTACK_MOVE)
        gains = [100 * (margin(skilled, enemy, s) - margin(plain, enemy, s)) for s in seeds]
        pooled += gains
        title = f"{name}, {count} {ours.name.lower()} against {their_count} {theirs.name.lower()}"
        yield Figure(title, mean(gains), _POINTS, interval=mean_interval(gains))
    yield Figure(
        f"{name}, all fights", mean(pooled), _POINTS, at_least=5, interval=mean_interval(pooled)
    )


def _defence(race: Race, cheeses: list[str]) -> Figure:
    """A cheese is held if the defender has won, or leads in supply, at 7:00."""
    lost = []
    for seed, cheese in enumerate(cheeses):
        defender = Measured(sparring.choose(race, AIBuild.Macro, seed), seed)
        attacker = Measured(cheese, seed)
        outcome = play_bots(defender.seated(), attacker.seated(), seed=seed, seconds=_SIEGE_SECONDS)
        if defender.at(outcome.game_loops)[0] <= attacker.at(outcome.game_loops)[0]:
            lost.append(cheese)
    return Figure(
        f"{race.name} macro, cheeses held",
        len(cheeses) - len(lost),
        f"of {len(cheeses)}",
        note=f"lost to {', '.join(lost)}" if lost else "",
    )
