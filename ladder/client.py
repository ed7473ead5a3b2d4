"""Seats any burnysc2 bot at a game that is already being served. Imports nothing of our bot."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import aiohttp
from sc2.client import Client
from sc2.data import Result
from sc2.main import _play_game
from sc2.player import Bot
from sc2.portconfig import Portconfig
from sc2.protocol import ProtocolError

from ladder import logs
from ladder.errors import RunError

logs.to_terminal()  # Undoes what importing sc2.main has just done.

Socket = aiohttp.ClientWebSocketResponse
RETRY_SECONDS = 0.1
CLOSE_SECONDS = 1.0


def address(host: str, port: int) -> str:
    return f"ws://{host}:{port}/sc2api"


def ports_after(start: int) -> Portconfig:
    """The ladder's convention, which its proxy checks as a pass code."""
    return Portconfig(server_ports=[start + 2, start + 3], player_ports=[[start + 4, start + 5]])


@asynccontextmanager
async def connect(url: str, patience: float = 0.0) -> AsyncIterator[Socket]:
    """Open the game's socket, trying for `patience` seconds while nothing listens there."""
    deadline = time.monotonic() + patience
    timeout = aiohttp.ClientWSTimeout(ws_close=CLOSE_SECONDS)
    async with aiohttp.ClientSession() as session:
        while True:
            try:
                socket = await session.ws_connect(url, timeout=timeout, max_msg_size=0)
                break
            except aiohttp.ClientError as error:
                if time.monotonic() >= deadline:
                    raise RunError(f"no game answers at {url}: {error}") from error
                await asyncio.sleep(RETRY_SECONDS)
        async with socket:
            yield socket


async def take_seat(
    client: Client,
    bot: Bot,
    realtime: bool = False,
    ports: Portconfig | None = None,
    seconds: float | None = None,
) -> Result:
    """Join and play to the end, or to a tie after `seconds` on the game's clock."""
    client.raw_affects_selection = bool(getattr(bot.ai, "raw_affects_selection", False))
    game = asyncio.create_task(_play_game(bot, client, realtime, ports, seconds))  # type: ignore[arg-type]
    try:
        result = await asyncio.shield(game)
    except asyncio.CancelledError:
        # burnysc2 answers a cancellation by waiting for the reply, which may never come.
        await client._ws.close()
        game.cancel()
        await asyncio.gather(game, return_exceptions=True)
        raise
    except ProtocolError as error:
        if not error.is_game_over_error:
            raise
        await client.observation()
        result = client._game_result[client._player_id]
        await bot.ai.on_end(result)
    if result == Result.Defeat and not client._game_result:
        # burnysc2 logs an exception in on_start and calls it a defeat.
        raise RunError(f"{type(bot.ai).__name__} failed in on_start")
    return result


async def leave(client: Client) -> None:
    """Resign if the game is still on. The other end may have gone already."""
    with suppress(ProtocolError, ConnectionError):
        await client.leave()
