"""The bot's macro on real maps, held at home against an idle opponent."""

from collections.abc import Iterator
from statistics import mean

import numpy as np

from bot.config import Config
from bot.rules.clock import clock, loops
from lab.bench import Figure, real_data
from lab.matches.warming import warm
from lab.plans.economy import NEARLY_FULL, Macro, Watched, held_back, measure

_MAPS = (
    *("Equilibrium513AIE", "AbyssalReefLE", "2000AtmospheresAIE", "BerlingradAIE"),
    *("AncientCisternAIE", "AcropolisLE", "DragonScalesAIE", "EverDreamLE"),
)


def run(quick: bool) -> Iterator[Figure]:
    maps = [real_data() / "maps" / f"{name}.xz" for name in _MAPS[: 1 if quick else None]]
    warm("sandbox", lambda line: None)
    config = held_back(Config())
    games = [measure(Watched(config, seed), path) for seed, path in enumerate(maps)]
    yield from _figures(games, "", targets=True)
    thinking = 1000 * np.concatenate([game.think_seconds for game in games])
    yield Figure("planner's time a step, mean", float(thinking.mean()), "ms", at_most=0.5)
    yield Figure("planner's time a step, most", float(thinking.max()), "ms", at_most=8)
    games = [measure(Watched(config, seed), path, 8) for seed, path in enumerate(maps[:3])]
    yield from _figures(games, "8 workers: ", targets=False)


def _figures(games: list[Macro], prefix: str, targets: bool) -> Iterator[Figure]:
    full = [game.full_seconds for game in games]
    rows: list[tuple[str, list[float], str, float | None, float | None]] = [
        ("supply at 6:00", [game.supply_at_six for game in games], "", 91, None),
        ("workers at 6:00", [game.workers_at_six for game in games], "", None, None),
        (f"{NEARLY_FULL} supply ({clock(loops(mean(full)))})", full, "s", None, 525),
        ("time with no free supply", [100 * game.blocked for game in games], "%", None, 2),
        ("mean bank", [game.bank for game in games], "", None, 300),
        ("errors", [game.errors for game in games], "", None, 0),
    ]
    for name, values, unit, least, most in rows:
        yield Figure(
            prefix + name,
            mean(values),
            unit,
            at_least=least if targets else None,
            at_most=most if targets else None,
            note=f"mean of {len(values)} maps, from {min(values):.3g} to {max(values):.3g}",
        )
