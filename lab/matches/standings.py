"""Win rates from a match's games. A game with an error counts as played and not won."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

from lab.intervals import rate_interval
from lab.matches.spec import GameResult, GameSpec

HEADERS = ("Against", "Games", "Won", "Lost", "Tied", "Errors", "Win rate", "95% interval")


@dataclass(frozen=True)
class Standing:
    name: str
    games: int
    wins: int
    defeats: int
    ties: int
    errors: int
    win_rate: float
    interval: tuple[float, float]

    @classmethod
    def of(cls, name: str, games: Sequence[GameResult]) -> "Standing":
        ends = ["error" if game.failure else game.result for game in games]
        wins, defeats, ties, errors = map(ends.count, ("victory", "defeat", "tie", "error"))
        interval = rate_interval(wins, len(games))
        return cls(name, len(games), wins, defeats, ties, errors, wins / len(games), interval)

    def cells(self) -> list[str]:
        counts = self.games, self.wins, self.defeats, self.ties, self.errors
        low, high = self.interval
        return [self.name, *map(str, counts), f"{self.win_rate:.0%}", f"{low:.0%} to {high:.0%}"]


@dataclass(frozen=True)
class Comparison:
    """Two configs on the same games. Only games that one won and the other did not tell."""

    baseline: str
    config: str
    pairs: int
    gained: int
    lost: int
    p_value: float

    def __str__(self) -> str:
        return (
            f"{self.config} against {self.baseline}, on the same {self.pairs} games: "
            f"{self.gained} won by it alone, {self.lost} by {self.baseline} alone "
            f"(sign test, p = {self.p_value:.2g})"
        )


@dataclass(frozen=True)
class Standings:
    engine: str
    total: Standing
    rows: list[Standing]
    comparisons: list[Comparison]


def standings(specs: Sequence[GameSpec], games: Sequence[GameResult]) -> Standings:
    groups: dict[str, list[GameResult]] = defaultdict(list)
    for name, game in zip(row_names(specs, games), games, strict=True):
        groups[name].append(game)
    rows = [Standing.of(name, group) for name, group in groups.items()]
    engine = "+".join(sorted({game.engine for game in games}))
    return Standings(engine, Standing.of("All", games), rows, _comparisons(specs, games))


def row_names(specs: Sequence[GameSpec], games: Sequence[GameResult]) -> list[str]:
    """The opponent and the map, and whatever else is not the same in every game."""
    labels = _config_labels(specs)
    extras = [
        (game.engine, labels[spec.config], f"{spec.minutes:g} min")
        for spec, game in zip(specs, games, strict=True)
    ]
    varies = [len(set(column)) > 1 for column in zip(*extras, strict=True)]
    return [
        ", ".join([opponent, game.map, *compress(extra, varies)])
        for opponent, game, extra in zip(_opponent_labels(specs, games), games, extras, strict=True)
    ]


def _opponent_labels(specs: Sequence[GameSpec], games: Sequence[GameResult]) -> list[str]:
    """Their names, unless two share one, as last month's zip and today's may."""
    full = [f"{spec.opponent} {spec.race or ''}".strip() if spec.opponent else "" for spec in specs]
    pairs = list(zip((game.opponent for game in games), full, strict=True))
    uses = Counter(name for name, whole in set(pairs) if whole)
    return [whole if uses[name] > 1 else name for name, whole in pairs]


def _config_labels(specs: Sequence[GameSpec]) -> dict[str | None, str]:
    """File names, unless two configs share one."""
    names = {spec.config: Path(spec.config or "default").name for spec in specs}
    if len(set(names.values())) == len(names):
        return names
    return {config: config or "default" for config in names}


def _comparisons(specs: Sequence[GameSpec], games: Sequence[GameResult]) -> list[Comparison]:
    from scipy.stats import binomtest

    won = {spec: game.won for spec, game in zip(specs, games, strict=True)}
    labels = _config_labels(specs)
    baseline, *others = labels
    comparisons = []
    for config in others:
        ours = (spec for spec in won if spec.config == config)
        changes = [won[spec] - won[replace(spec, config=baseline)] for spec in ours]
        gained, lost = changes.count(1), changes.count(-1)
        p_value = float(binomtest(gained, gained + lost).pvalue) if gained + lost else 1.0
        names = labels[baseline], labels[config]
        comparisons.append(Comparison(*names, len(changes), gained, lost, p_value))
    return comparisons
