"""The memory of the bot, its opponent and the sandbox over an hour of fighting."""

import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from sc2.data import Difficulty

from bot.army.config import ArmyConfig
from bot.config import Config
from bot.player import Holdfast
from lab import sparring
from lab.bench import Figure, Skipped
from lab.matches.embedded import play_bots
from lab.matches.warming import warm

_FLAT = 5  # per cent


class _Defender(Holdfast):
    """It never attacks, so that the game goes on."""

    def __init__(self) -> None:
        super().__init__(Config(army=ArmyConfig(attack=False)))
        self.peak_by_minute: dict[int, int] = {}

    async def on_step(self, iteration: int) -> None:
        import resource  # Windows has none, and `bench --list` imports this file

        await super().on_step(iteration)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        self.peak_by_minute[int(self.time // 60) + 1] = peak


def run(quick: bool) -> Iterator[Figure]:
    if sys.platform == "win32":
        raise Skipped("peak memory is not measured on Windows")
    minutes = 8 if quick else 60
    warm("sandbox", lambda line: None)
    # A new process, whose peak owes nothing to compiling or to other benchmarks.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        peaks = pool.submit(_peaks, minutes).result()
    played, settled = min(max(peaks), minutes), min(max(peaks), minutes // 4)
    yield Figure("played", played, "minutes", at_least=minutes)
    growth = 100 * (peaks[played] / peaks[settled] - 1)
    yield Figure(f"growth of peak memory after minute {settled}", growth, "%", at_most=_FLAT)


def _peaks(minutes: int) -> dict[int, int]:
    bot, level = _Defender(), Difficulty.Hard
    play_bots(bot, sparring.create("zerg-macro", level, 0), seconds=60 * minutes, difficulty=level)
    return bot.peak_by_minute
