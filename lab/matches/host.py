"""Creates a game on an engine, seats both sides, and sees it through to the end."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from loguru import logger
from sc2.client import Client
from sc2.controller import Controller
from sc2.data import CreateGameError, Race, Result
from sc2.player import Bot, Computer
from sc2.protocol import ProtocolError

from bot.errors import InputError
from ladder.client import Socket, connect, leave, ports_after, take_seat
from ladder.errors import RunError

TICK_SECONDS = 0.25
# The ladder allows a bot 30 s of silence. Loading a map or compiling may take much longer.
STALL_SECONDS = 60
LOADING_SECONDS = 240
FAREWELL_SECONDS = 10


@dataclass(frozen=True)
class Setup:
    map_path: str
    seed: int = 0
    seconds: float | None = None
    realtime: bool = False
    replay: Path | None = None


@dataclass(frozen=True)
class Seat:
    url: str
    start_port: int
    realtime: bool


Play = Callable[[Seat], Coroutine[Any, Any, None]]


@dataclass(frozen=True)
class Rival:
    """The other side. It has a `slot` if the engine should treat it as its own computer player."""

    name: str
    play: Play | None = None
    slot: Computer | None = None


@dataclass(frozen=True)
class Venue:
    """A running engine."""

    socket: Socket
    rival_url: str
    start_port: int
    summary: Callable[[], dict[str, Any]] = dict


# An engine is told who plays, and is given a function that fills a computer slot at a URL.
Engine = Callable[[Rival, Callable[..., Awaitable[None]]], AbstractAsyncContextManager[Venue]]


@dataclass(frozen=True)
class Outcome:
    """From the first player's side."""

    result: Result
    game_loops: int
    rival_error: BaseException | None = None
    digest: str | None = None
    unsupported: dict[str, int] = field(default_factory=dict)


async def create_game(socket: Socket, setup: Setup, rival: Rival) -> None:
    participant = Bot(Race.Random, None)  # type: ignore[arg-type]
    # burnysc2's own Map would need an installed game.
    game_map = SimpleNamespace(name=setup.map_path, relative_path=setup.map_path)
    controller = Controller(socket, None)  # type: ignore[arg-type]
    players = [participant, rival.slot or participant]
    answer = (
        await controller.create_game(game_map, players, setup.realtime, setup.seed)
    ).create_game
    if answer.HasField("error"):
        kind = CreateGameError(answer.error).name
        raise InputError(answer.error_details or f"{kind}: {setup.map_path}")


def seated(bot: Bot) -> Play:
    """Plays a bot of this process as the rival."""

    async def play(seat: Seat) -> None:
        async with connect(seat.url) as socket:
            await take_seat(Client(socket), bot, seat.realtime, ports_after(seat.start_port))

    return play


class Host:
    def __init__(self, setup: Setup, bot: Bot, rival: Rival) -> None:
        self._setup, self._bot, self._rival = setup, bot, rival
        self._rival_task: asyncio.Task[None] | None = None

    @property
    def loop(self) -> int:
        return self._bot.ai.state.game_loop if hasattr(self._bot.ai, "state") else 0

    async def play(
        self, engine: Engine, tick: Callable[[int], None] = lambda loop: None
    ) -> Outcome:
        """`tick` is given the game loop a few times a second."""
        async with engine(self._rival, self._fill_slot) as venue:
            await create_game(venue.socket, self._setup, self._rival)
            client = Client(venue.socket)
            ours = asyncio.create_task(self._play_ours(client, venue))
            if not self._rival.slot:
                self._seat_rival(venue.rival_url, venue.start_port)
            try:
                await self._watch(ours, client, tick)
                return await self._conclude(ours.result(), client, venue)
            except (ProtocolError, ConnectionError) as error:
                raise RunError(f"the engine failed at loop {self.loop}: {error}") from error
            finally:
                tasks = [task for task in (ours, self._rival_task) if task]
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    async def _play_ours(self, client: Client, venue: Venue) -> Result:
        ports = None if self._rival.slot else ports_after(venue.start_port)
        return await take_seat(client, self._bot, self._setup.realtime, ports, self._setup.seconds)

    def _seat_rival(self, url: str, start_port: int = 0) -> None:
        if self._rival.play:
            seat = Seat(url, start_port, self._setup.realtime)
            self._rival_task = asyncio.create_task(self._rival.play(seat))

    async def _fill_slot(self, url: str, *_: object) -> None:
        self._seat_rival(url)
        if self._rival_task:
            await asyncio.wait([self._rival_task])

    async def _watch(
        self, ours: asyncio.Task[Result], client: Client, tick: Callable[[int], None]
    ) -> None:
        # Counting ticks, not the clock, leaves out the time when this process itself was busy.
        seen, still = 0, 0.0
        while not (await asyncio.wait([ours], timeout=TICK_SECONDS))[0]:
            seen, still = self.loop, still + TICK_SECONDS if self.loop == seen else 0.0
            tick(seen)
            paused = seen and self._setup.realtime  # A person may do that.
            if not paused and still > (STALL_SECONDS if seen else LOADING_SECONDS):
                raise RunError(f"the game hung at loop {seen} for {still:.0f} s")
            if client._player_id is None and self._rival_task and self._rival_task.done():
                raise self._rival_error() or RunError(f"{self._rival.name} ended without joining")

    async def _conclude(self, result: Result, client: Client, venue: Venue) -> Outcome:
        # At our own time limit the rival is still playing, and nothing it does now is an error.
        stopped, summary, error = not client._game_result, venue.summary(), self._rival_error()
        if self._setup.replay:
            try:
                await client.save_replay(str(self._setup.replay))
            except ProtocolError as refusal:
                logger.warning(f"The game gave no replay: {refusal}")
        await leave(client)
        if self._rival_task:
            await asyncio.wait([self._rival_task], timeout=FAREWELL_SECONDS)
        loops = summary.pop("loops", self.loop)
        return Outcome(result, loops, error if stopped else self._rival_error(), **summary)

    def _rival_error(self) -> BaseException | None:
        task = self._rival_task
        return task.exception() if task and task.done() else None
