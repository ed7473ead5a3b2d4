"""Fights on open ground between armies that a sparring bot's unit control commands."""

import random
from typing import Any

from sc2.bot_ai import BotAI
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.player import Bot
from sc2.position import Point2

from bot.rules.catalogue import standard
from lab.matches.embedded import play_bots
from lab.sandbox.server import Staging
from lab.sandbox.stage import open_field
from lab.sparring.difficulty import Skill
from lab.sparring.micro import Goal
from lab.sparring.player import command
from lab.sparring.profiles import strength
from lab.sparring.spells import Spells
from lab.sparring.turn import Turn, scatter

Side = tuple[U, int, Skill]

ATTACK_MOVE = Skill(casts=False, focuses=False, kites=False)
_FIELD = 64
_ENDS = (Point2((22, 32)), Point2((42, 32)))
_SPREAD = 3.0
_SPAWNED_BY = 16  # loops
_LONGEST_SECONDS = 90


class _Duellist(BotAI):
    def __init__(self, side: Side, home: Point2) -> None:
        self._kind, self._count, self._skill = side
        self.home, self._spells = home, Spells()
        self.rival = self
        self.first = self.left = 0.0

    async def on_start(self) -> None:
        owner: Any = self.player_id
        await self.client.debug_create_unit([(self._kind, self._count, self.home, owner)])

    async def on_step(self, iteration: int) -> None:
        turn = Turn(self)
        self.left = strength(turn.army)
        self.first = max(self.first, self.left)
        self.home = self.units.center if self.units else self.home
        command(
            turn, [(unit, Goal(self.rival.home)) for unit in turn.army], self._skill, self._spells
        )
        if turn.loop > _SPAWNED_BY and not self.units:
            await self.client.leave()


def margin(ours: Side, theirs: Side, seed: int) -> float:
    """Our share of strength left, less theirs: 1 is a win without a scratch."""
    rng = random.Random(seed)
    ends = rng.sample(_ENDS, 2)
    first, second = (
        _Duellist(side, scatter(end, _SPREAD, rng))
        for side, end in zip((ours, theirs), ends, strict=True)
    )
    first.rival, second.rival = second, first
    play_bots(
        Bot(standard().unit(ours[0]).race, first),
        Bot(standard().unit(theirs[0]).race, second),
        seed=seed,
        seconds=_LONGEST_SECONDS,
        staging=Staging(load_map=lambda name: open_field(_FIELD)),
    )
    return first.left / first.first - second.left / second.first
