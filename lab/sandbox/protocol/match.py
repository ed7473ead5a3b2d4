"""One created game: its seats, and the lockstep between the clients in them."""

import asyncio
import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Race
from sc2.ids.ability_id import AbilityId

from bot.rules.clock import LOOPS_PER_NORMAL_SECOND, LOOPS_PER_SECOND
from lab.sandbox.engine import variants
from lab.sandbox.engine.side import Entrant
from lab.sandbox.engine.simulation import Simulation
from lab.sandbox.maps import GameMap
from lab.sandbox.protocol.view import View

REALTIME_DELAY = 3  # loops
_ABILITY_NAMES = {ability.value: ability.name for ability in AbilityId}
_FULL_CHEAT = round(1200 * LOOPS_PER_NORMAL_SECOND)
_INCOMES = {
    api.CheatMoney: ((round(120 * LOOPS_PER_NORMAL_SECOND), 1.0), (_FULL_CHEAT, 1.5)),
    api.CheatInsane: ((0, 1.2), (_FULL_CHEAT, 2.0)),
}


@dataclass(frozen=True)
class Summary:
    digest: str
    loops: int
    unsupported: dict[str, int]  # commands refused because the ability is not modelled


@dataclass(eq=False)
class Seat:
    owner: int
    setup: api.PlayerSetup
    awaited: bool  # whether the game waits for a client in it
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    joined: api.RequestJoinGame | None = None
    view: View | None = None
    wanted_loop: int = 0
    stepped: asyncio.Future[None] | None = None

    @property
    def is_computer(self) -> bool:
        return self.setup.type == api.Computer

    @property
    def race(self) -> Any:
        return self.setup.race if self.is_computer or not self.joined else self.joined.race


class Match:
    def __init__(
        self,
        request: api.RequestCreateGame,
        game_map: GameMap,
        plays_computers: bool,
        fixed_variants: Mapping[str, Any],
        spawns: Sequence[int] | None,
    ) -> None:
        self.request, self.map, self._spawns = request, game_map, spawns
        self.seed = request.random_seed if request.HasField("random_seed") else secrets.randbits(31)
        drawn = variants.draw(self.seed, fixed_variants)
        self.variants = replace(
            drawn, order_delay=drawn.order_delay + REALTIME_DELAY * request.realtime
        )
        self.seats = [
            Seat(owner, setup, plays_computers or setup.type != api.Computer)
            for owner, setup in enumerate(request.player_setup, 1)
        ]
        self.simulation: Simulation | None = None
        self.started, self.vacated = asyncio.Event(), asyncio.Event()
        self._start_time = 0.0
        self._quitter = 0

    @property
    def is_over(self) -> bool:
        return bool(self._quitter or (self.simulation and self.simulation.results))

    def summary(self) -> Summary:
        if self.simulation is None:
            return Summary("", 0, {})
        game = self.simulation.game
        refused = {
            _ABILITY_NAMES.get(key, str(key)): n for key, n in sorted(game.unsupported.items())
        }
        return Summary(self.simulation.digest(), game.loop, refused)

    def free_seat(self, key: str) -> Seat | None:
        """A computer's seat is taken with its key. The others go to whoever asks first."""
        free = [seat for seat in self.seats if seat.awaited and seat.joined is None]
        return next((s for s in free if (s.key == key if key else not s.is_computer)), None)

    def join(self, seat: Seat, request: api.RequestJoinGame) -> None:
        seat.joined = request
        self._start_if_full()

    def _start_if_full(self) -> None:
        if self.simulation or any(seat.awaited and seat.joined is None for seat in self.seats):
            return
        entrants = [self._entrant(seat) for seat in self.seats]
        self.simulation = Simulation(self.map, entrants, self.seed, self.variants, self._spawns)
        players = [self._introduce(seat) for seat in self.seats]
        for seat in self.seats:
            if seat.joined is not None:
                path = self.request.local_map.map_path
                seat.view = View(self.simulation, seat.owner, seat.joined.options, players, path)
        if self._quitter:
            self.simulation.end(3 - self._quitter)
        self._start_time = time.monotonic()
        self.started.set()

    def _entrant(self, seat: Seat) -> Entrant:
        difficulty = seat.setup.difficulty if seat.is_computer else api.VeryEasy
        all_seeing = self.request.disable_fog or difficulty >= api.CheatVision
        return Entrant(Race(seat.race), all_seeing, _INCOMES.get(difficulty, ()))

    def _introduce(self, seat: Seat) -> api.PlayerInfo:
        info = api.PlayerInfo(player_id=seat.owner, type=seat.setup.type, race_requested=seat.race)
        if seat.is_computer:
            info.difficulty, info.ai_build = seat.setup.difficulty, seat.setup.ai_build
        elif seat.joined and seat.joined.player_name:
            info.player_name = seat.joined.player_name
        return info

    def leave(self, seat: Seat) -> None:
        """Whoever leaves an unfinished game loses it."""
        seat.awaited = False
        self._quitter = self._quitter or seat.owner
        if not any(other.awaited and not other.is_computer for other in self.seats):
            self.vacated.set()
        if self.simulation:
            self.simulation.end(3 - seat.owner)
            self._release()
        else:
            self._start_if_full()

    async def step(self, seat: Seat, count: int) -> None:
        """The game runs only as far as every client has asked, so each may use its own step."""
        assert self.simulation
        if self.request.realtime or self.is_over:
            return
        seat.wanted_loop = self.simulation.game.loop + count
        seat.stepped = waiting = asyncio.get_running_loop().create_future()
        playing = [seat for seat in self.seats if seat.awaited]
        if all(seat.stepped for seat in playing):
            try:
                self.simulation.run_to(min(seat.wanted_loop for seat in playing))
            except Exception:
                self.simulation.end(0)  # so that a fault of ours leaves nobody waiting
                raise
            finally:
                self._release()
        await waiting

    def _release(self) -> None:
        assert self.simulation
        for seat in self.seats:
            if seat.stepped and (self.is_over or seat.wanted_loop <= self.simulation.game.loop):
                if not seat.stepped.done():
                    seat.stepped.set_result(None)
                seat.stepped = None

    async def keep_time(self, wanted_loop: int) -> None:
        """In real time: wait for a loop to come, and bring the game up to the clock."""
        while self.request.realtime and self.simulation and not self.is_over:
            now = (time.monotonic() - self._start_time) * LOOPS_PER_SECOND
            self.simulation.run_to(int(now))
            if now >= wanted_loop:
                return
            await asyncio.sleep(min((wanted_loop - now) / LOOPS_PER_SECOND, 0.25))
