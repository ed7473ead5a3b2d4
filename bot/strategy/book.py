"""What was played against each ladder opponent and how it went, kept between games."""

import json
import math
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from loguru import logger

from bot.files import write_atomically

VERSION = 1
FILE_NAME = "opponents.json"
SCORES = {"victory": 1.0, "tie": 0.5, "defeat": 0.0}
# Opponents are updated often, so old games say little.
GAMES_KEPT = 40
OPPONENTS_KEPT = 2000
ID_LENGTH = 100
# Well under UCB1's sqrt(2): a pair of bots meets few times, and a winning strategy should be kept.
EXPLORATION = 0.2
# What an untried strategy is presumed to score.
PRIOR = 0.6


@dataclass(frozen=True)
class Game:
    strategy: str
    result: str


class Book:
    """One opponent's page. A disk that fails is logged, and never stops a game."""

    def __init__(self, folder: Path, opponent_id: str) -> None:
        self._path = folder / FILE_NAME
        self._opponent = opponent_id[:ID_LENGTH]
        self._writable = True
        self._pages = self._read()
        self._earlier = self._pages.pop(self._opponent, [])
        self._present: Game | None = None

    @property
    def games(self) -> list[Game]:
        """The games before this one, oldest first."""
        return list(self._earlier)

    def choose(self, strategies: Sequence[str], seed: int) -> str:
        """The strategy with the highest upper confidence bound, which is also `begin`-ed.

        A new opponent meets the first one. After that the seed breaks ties.
        """
        candidates = list(strategies)
        if self._earlier:
            random.Random(seed).shuffle(candidates)
        strategy = max(candidates, key=self._upper_bound)
        self.begin(strategy)
        return strategy

    def begin(self, strategy: str) -> None:
        """Write this game down as a tie, which is true if the ladder just closes the socket."""
        self._present = Game(strategy, "tie")
        self._write()

    def finish(self, result: str) -> None:
        """Correct the entry of this game. `result` is a name of `sc2.data.Result`."""
        if self._present and result.lower() in SCORES:
            self._present = replace(self._present, result=result.lower())
            self._write()

    def _upper_bound(self, strategy: str) -> float:
        scores = [SCORES[game.result] for game in self._earlier if game.strategy == strategy]
        tries = len(scores) + 1
        bonus = EXPLORATION * math.sqrt(math.log(len(self._earlier) + 1) / tries)
        return (sum(scores) + PRIOR) / tries + bonus

    def _read(self) -> dict[str, list[Game]]:
        try:
            return _parse(json.loads(self._path.read_bytes()))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            self._set_aside(error)
            return {}

    def _set_aside(self, cause: Exception) -> None:
        names = (self._path.with_suffix(f".damaged-{number}.json") for number in count(1))
        try:
            kept = self._path.rename(next(name for name in names if not name.exists()))
            logger.warning(f"The opponent book cannot be read ({cause!r}): kept as {kept.name}")
        except OSError as error:
            logger.warning(f"The opponent book can be neither read nor set aside: {error}")
            self._writable = False

    def _write(self) -> None:
        if not (self._writable and self._present):
            return
        pages = {**self._pages, self._opponent: [*self._earlier, self._present]}
        opponents = {
            opponent: [asdict(game) for game in games[-GAMES_KEPT:]]
            for opponent, games in list(pages.items())[-OPPONENTS_KEPT:]
        }
        try:
            write_atomically(self._path, json.dumps({"version": VERSION, "opponents": opponents}))
        except OSError as error:
            logger.warning(f"The opponent book was not saved: {error}")


def _parse(document: Any) -> dict[str, list[Game]]:
    if document["version"] != VERSION:
        raise ValueError(f"version {document['version']}, not {VERSION}")
    pages = {key: [Game(**game) for game in games] for key, games in document["opponents"].items()}
    if any(game.result not in SCORES for games in pages.values() for game in games):
        raise ValueError("an unknown result")
    return pages
