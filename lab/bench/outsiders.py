"""Whole games against python-sc2's attacking example bots, unmodified."""

from collections.abc import Iterator

from lab.bench import Figure, strength
from lab.bench.examples import EXAMPLES, examples_folder
from lab.matches.spec import GameSpec


def run(quick: bool) -> Iterator[Figure]:
    specs = [
        GameSpec(opponent=str(examples_folder() / example.target), race=example.race)
        for example in EXAMPLES
        if example.peaceful_minutes is None
    ]
    results = strength.play(specs, rounds=1 if quick else 6)
    yield strength.wins("wins over the example bots", results, at_least=98)
    yield from strength.soundness(results)
