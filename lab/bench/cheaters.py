"""Whole games against every sparring build, which is given full vision and up to double income."""

from collections.abc import Iterator

from lab import sparring
from lab.bench import Figure, strength
from lab.matches.spec import GameSpec


def run(quick: bool) -> Iterator[Figure]:
    specs = [GameSpec(opponent=name, difficulty="CheatInsane") for name in sparring.names()]
    results = strength.play(specs, rounds=1 if quick else 4)
    yield strength.wins("wins over all sparring builds at CheatInsane", results, at_least=80)
    yield from strength.soundness(results)
