"""The bot against itself with one search replaced by an ordinary rule."""

from collections.abc import Iterator

from lab.bench import Figure, strength
from lab.matches.spec import GameSpec
from lab.rivals import players

_RIVALS = {
    "a scripted build in place of MCTS": players.ScriptedMacro,
    "NOK-AV in place of the genetic algorithm": players.ScriptedTargets,
    "siege on sight in place of the tank controller": players.ScriptedTanks,
}


def run(quick: bool) -> Iterator[Figure]:
    for name, rival in _RIVALS.items():
        spec = GameSpec(opponent=f"{players.__file__}:{rival.__name__}", race="Terran")
        results = strength.play([spec], rounds=8 if quick else 60)
        yield strength.wins(f"wins over {name}", results, at_least=65)
