"""Plays bouts in the sandbox, through burnysc2 and the protocol like any other game."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

from s2clientprotocol import sc2api_pb2
from sc2.ids.upgrade_id import UpgradeId

from bot.harness import Harness
from lab.fights.bouts import Bout, BoutResult
from lab.fights.referee import SIDES, Referee
from lab.matches.embedded import play_bots
from lab.sandbox.server import Staging

PLAIN = Path(__file__).with_name("Plain.toml")
STEP = 2  # loops
_BOUTS_A_GAME = 25
_NONE: frozenset[UpgradeId] = frozenset()


def play(
    bouts: Iterable[Bout],
    *,
    map: str | Path = PLAIN,
    seed: int = 0,
    upgrades: tuple[frozenset[UpgradeId], frozenset[UpgradeId]] = (_NONE, _NONE),
) -> Iterator[BoutResult]:
    """One result for each bout. Side 0 starts at the map's first spawn, and side 1 at its second.

    Each side keeps its town hall and one worker, which belong to no bout. Successive games take
    successive seeds, and so meet the sandbox's variants.
    """
    remaining = iter(bouts)
    for number in itertools.count(seed):
        batch = list(itertools.islice(remaining, _BOUTS_A_GAME))
        if not batch:
            return
        referee = Referee(batch, upgrades)
        first, second = (_Corner(referee, side) for side in SIDES)
        play_bots(first, second, map=map, seed=number, staging=Staging(spawns=SIDES))
        if referee.failure:
            raise referee.failure
        if len(referee.results) < len(batch):
            raise RuntimeError("the game ended during a bout: keep fights away from the bases")
        yield from referee.results


class _Corner(Harness):
    def __init__(self, referee: Referee, side: int) -> None:
        super().__init__()
        self._referee, self._side = referee, side

    async def on_start(self) -> None:
        self.client.game_step = STEP

    async def on_step(self, iteration: int) -> None:
        world = self.observe()
        await self._referee.report(self._side, world)
        orders, commands = self._referee.collect(self._side)
        await self.send(world, orders)
        if commands:
            await self.client._execute(debug=sc2api_pb2.RequestDebug(debug=commands))
