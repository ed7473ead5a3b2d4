"""Creates games, seats clients and starts the players of Computer slots."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from loguru import logger
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import AIBuild, Difficulty, Race

from bot.errors import InputError
from lab.sandbox import maps
from lab.sandbox.protocol.match import Match, Seat

Computer: TypeAlias = Callable[[str, Race, Difficulty, AIBuild, int], Awaitable[Any]]

# A guest may ask to join before the host has created the game.
CREATION_WAIT_SECONDS = 60.0


@dataclass(frozen=True)
class Staging:
    """What a caller may decide that the protocol has no field for."""

    variants: Mapping[str, Any] = field(default_factory=dict)  # fields of Variants, fixed
    spawns: Sequence[int] | None = None  # each player's index into the map's starts
    load_map: Callable[[str], maps.GameMap] = maps.load


class Lobby:
    def __init__(self, computer: Computer | None, staging: Staging) -> None:
        self.url = ""
        self.match: Match | None = None
        self.computers: set[asyncio.Task[None]] = set()
        self._computer, self._staging = computer, staging
        self._created = asyncio.Event()

    def create(self, request: api.RequestCreateGame) -> api.ResponseCreateGame:
        errors, kinds = api.ResponseCreateGame, [setup.type for setup in request.player_setup]
        if self.match and self.match.simulation and not self.match.is_over:
            details = "This sandbox is already running a game"
            return errors(error=errors.InvalidPlayerSetup, error_details=details)
        if api.Participant not in kinds or api.Observer in kinds or len(kinds) > 2:
            details = "The sandbox takes one or two players, one of them a participant"
            return errors(error=errors.InvalidPlayerSetup, error_details=details)
        name = request.local_map.map_path or request.battlenet_map_name
        if not name:
            return errors(error=errors.MissingMap, error_details="No map was named")
        try:
            game_map = self._staging.load_map(name)
        except (InputError, OSError) as error:
            return errors(error=errors.InvalidMapPath, error_details=str(error))
        self.abandon()
        staging, plays_computers = self._staging, self._computer is not None
        self.match = Match(request, game_map, plays_computers, staging.variants, staging.spawns)
        for seat in self.match.seats:
            if seat.is_computer and seat.awaited:
                task = asyncio.create_task(self._play_computer(self.match, seat))
                self.computers.add(task)
                task.add_done_callback(self.computers.discard)
        self._created.set()
        self._created = asyncio.Event()
        return api.ResponseCreateGame()

    def abandon(self) -> None:
        """End the present game, so that nobody is left waiting in it."""
        if self.match and any(seat.joined for seat in self.match.seats):
            for seat in self.match.seats:
                self.match.leave(seat)

    async def _play_computer(self, match: Match, seat: Seat) -> None:
        assert self._computer
        setup, url = seat.setup, f"{self.url}?seat={seat.key}"
        race = Race(setup.race or Race.Random.value)
        try:
            await self._computer(
                url, race, Difficulty(setup.difficulty), AIBuild(setup.ai_build), match.seed
            )
        except Exception:
            logger.exception("The computer player failed")
        finally:
            match.leave(seat)

    async def find_seat(self, key: str) -> tuple[Match, Seat] | None:
        while True:
            match = self.match
            if match and not match.started.is_set():
                seat = match.free_seat(key)
                return (match, seat) if seat else None
            if key or (match and not match.is_over):
                return None
            try:
                await asyncio.wait_for(self._created.wait(), CREATION_WAIT_SECONDS)
            except TimeoutError:
                return None
