"""The professional medians that a game is plotted against.

`python -m lab.review.professionals REPLAY...` prints the table for a set of replays.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from bot.rules.clock import loops
from lab.review.replay import read_replay
from lab.review.timeline import Player, Timeline, losses

SERIES = ("supply", "workers", "income", "army_value", "bank", "losses")
_SPACING = loops(30)
_FEWEST_GAMES = 8  # a race's table ends where fewer games are still running


def series(player: Player, at: np.ndarray) -> dict[str, np.ndarray]:
    samples = player.sampled(at)
    return {name: losses(player, at) if name == "losses" else samples[name] for name in SERIES}


@cache
def medians(race: str) -> dict[str, list[int]]:
    """Columns by name: `loop`, `games` and each series. They are empty for an unknown race."""
    lines = (files("lab.review") / "professionals.csv").read_text().splitlines()
    rows = [row for row in csv.DictReader(lines) if row["race"] == race]
    return {name: [int(row[name]) for row in rows] for name in ("loop", "games", *SERIES)}


def measure(timelines: Iterable[Timeline]) -> list[list[object]]:
    seen = defaultdict(list)
    for timeline in timelines:
        at = np.arange(0, timeline.game_loops, _SPACING)
        for player in timeline.players:
            for loop, *values in zip(at.tolist(), *series(player, at).values(), strict=True):
                seen[player.race, loop].append(values)
    return [
        [race, loop, len(games), *np.median(games, axis=0).round().astype(int).tolist()]
        for (race, loop), games in sorted(seen.items())
        if len(games) >= _FEWEST_GAMES
    ]


if __name__ == "__main__":
    table = measure(read_replay(Path(name).read_bytes()) for name in sys.argv[1:])
    csv.writer(sys.stdout, lineterminator="\n").writerows(
        [["race", "loop", "games", *SERIES], *table]
    )
