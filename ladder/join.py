"""Joins a game that a ladder has created, and plays it."""

import asyncio
import secrets
import sys
from pathlib import Path

from loguru import logger
from sc2.client import Client
from sc2.data import Race, Result
from sc2.player import Bot
from sc2.protocol import ConnectionAlreadyClosedError

from bot import config
from bot.kernels import MODE, warm_up
from bot.player import Holdfast
from bot.recording import SUFFIX, Recorder
from bot.strategy.book import Book
from ladder import logs
from ladder.arguments import Invitation
from ladder.client import address, connect, leave, ports_after, take_seat
from ladder.errors import RunError

CONFIG = Path("config.toml")
DATA = Path("data")  # the one folder that the ladder keeps between games
LOGS = Path("logs")
PATIENCE_SECONDS = 25


def main(arguments: list[str]) -> None:
    invitation = Invitation.parse(arguments)
    try:
        with logs.to_file(LOGS / "holdfast.log"):
            result = asyncio.run(_join(invitation))
    except RunError as error:
        sys.exit(f"error: {error}")
    print(f"{result.name} against {invitation.opponent_id!a}")


async def _join(invitation: Invitation) -> Result:
    book = Book(DATA, invitation.opponent_id)
    player = make_player(invitation, book)
    ports = ports_after(invitation.start_port) if invitation.start_port else None
    result = Result.Defeat
    async with connect(address(invitation.host, invitation.port), PATIENCE_SECONDS) as socket:
        client = Client(socket)
        try:
            bot = Bot(Race.Terran, player, "Holdfast")
            result = await take_seat(client, bot, invitation.realtime, ports)
        except (ConnectionAlreadyClosedError, ConnectionError) as error:
            if client._player_id is None:
                raise RunError("the ladder closed the socket instead of letting us join") from error
            logger.info("The socket was closed, which is how the ladder calls a tie")
            result = Result.Tie
        except Exception:
            logger.exception("Resigning, since the game cannot go on")
            await leave(client)
            raise
        finally:
            book.finish(result.name)
            player.close(result)
    return result


def make_player(invitation: Invitation, book: Book) -> Holdfast:
    warm_up("bot")
    settings = config.load(CONFIG) if CONFIG.exists() else config.Config()
    seed = secrets.randbits(31)
    logger.info(f"Kernels: {MODE}; seed {seed}; opponent {invitation.opponent_id!a}")
    about = {"engine": "ladder", "opponent": invitation.opponent_id, "seed": seed}
    player = Holdfast(settings, seed, Recorder(LOGS / f"game{SUFFIX}", about), book)
    player.time_limit = settings.play.time_limit
    if MODE == "plain":
        player.tag("kernels_plain")
    return player
