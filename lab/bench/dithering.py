"""Flip-flops of tanks and reversals of squads in whole games, for each rule for the tanks."""

from collections.abc import Iterator

from lab.bench import Figure
from lab.tanks import games
from lab.tanks.rules import OURS, RULES

_OPPONENTS = ("terran-power", "zerg-power", "protoss-power")
_FIRST_SEED = 1000  # tuning uses lower ones
_MINUTES, _QUICK_MINUTES = 15.0, 9.0


def run(quick: bool) -> Iterator[Figure]:
    """A game takes as long as fifty scenes, so the other rules play only the first."""
    for name, rule in RULES.items():
        ours = name == OURS
        if quick and not ours:
            continue
        players = [
            games.play(rule, opponent, seed, _QUICK_MINUTES if quick else _MINUTES)
            for seed, opponent in enumerate(
                _OPPONENTS[: None if ours and not quick else 1], _FIRST_SEED
            )
        ]
        flip_flops = sum(player.morphs.flip_flops for player in players)
        unsieges = sum(player.morphs.unsieges for player in players)
        yield Figure.rate(f"{name}: flip-flops", flip_flops, unsieges, at_most=2 if ours else None)
        hasty = sum(player.reversals.hasty for player in players)
        yield Figure(
            f"{name}: reversals with no new enemy, in the worst game",
            max(player.reversals.unprompted for player in players),
            at_most=1 if ours else None,
            note=f"{hasty} with or without, in {len(players)} games",
        )
