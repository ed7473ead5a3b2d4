"""Games in a sandbox that lives in this process, served over the loopback websocket."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path

from sc2.bot_ai import BotAI
from sc2.data import Difficulty, Race
from sc2.player import Bot, Computer

from lab.matches.host import Host, Outcome, Rival, Setup, Venue, seated
from lab.sandbox import maps
from lab.sandbox.server import Staging, serve
from ladder.client import connect


@asynccontextmanager
async def sandbox(
    rival: Rival, fill_slot: Callable[..., Awaitable[None]], staging: Staging | None = None
) -> AsyncIterator[Venue]:
    async with (
        serve(computer=fill_slot if rival.play else None, staging=staging) as server,
        connect(server.url) as socket,
    ):
        yield Venue(socket, server.url, server.port, lambda: asdict(server.summary()))


def play_bots(
    first: BotAI | Bot,
    second: BotAI | Bot | Race = Race.Terran,
    *,
    map: str | Path = maps.DEFAULT,
    seed: int = 0,
    seconds: float | None = None,
    difficulty: Difficulty | None = None,
    realtime: bool = False,
    staging: Staging | None = None,
) -> Outcome:
    """Play until one side wins or leaves, or `seconds` pass on the game's clock (a tie).

    A bare BotAI plays Terran. A Race as `second` stands idle. With `difficulty`, `second` takes a
    computer slot, with that level's cheats. An exception in either bot is raised here.
    """
    if isinstance(second, Race):
        rival = Rival("idle", slot=Computer(second))
    else:
        bot = _as_player(second)
        rival = Rival(str(bot), seated(bot), Computer(bot.race, difficulty) if difficulty else None)
    random.seed(seed)  # burnysc2's helpers draw from the shared generator
    host = Host(Setup(str(map), seed, seconds, realtime), _as_player(first), rival)
    outcome = asyncio.run(host.play(partial(sandbox, staging=staging)))
    if outcome.rival_error:
        raise outcome.rival_error
    return outcome


def _as_player(bot: BotAI | Bot) -> Bot:
    return bot if isinstance(bot, Bot) else Bot(Race.Terran, bot)
