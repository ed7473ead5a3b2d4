"""A BotAI that thinks in Worlds and Orders, and survives what burnysc2 would raise on."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, TypeVar

from loguru import logger
from s2clientprotocol import error_pb2
from sc2.bot_ai import BotAI
from sc2.protocol import ProtocolError

from bot.journal import Journal
from bot.orders import Gate, Order, request
from bot.world import World
from bot.world.observer import Observer
from bot.world.strangers import KNOWN, unknown_kinds
from bot.world.world import Failure

T = TypeVar("T")

_LATENCY, _REALTIME_LATENCY = 2, 12  # loops before an order shows on its unit
_TRACEBACKS_LOGGED = 3  # for each part, so that one fault cannot fill the disk
_IDS_CHECKED_EVERY = 50  # loops


class Harness(BotAI):
    """Subclasses call `observe` and `send` in `on_step`.

    burnysc2's `Unit` collections and event hooks are switched off: building them costs more than
    the rest of a step, and raises on ids that the library does not know.
    """

    def __init__(self, seed: int = 0) -> None:
        super().__init__()
        self.seed = seed
        self.journal = Journal()
        self.faults: Counter[str] = Counter()
        self.step_seconds: list[float] = []
        self.time_limit: float | None = None  # seconds of search a step, where the clock matters
        self._chat: list[str] = []
        self._refusals: list[Failure] = []
        self._tags: set[str] = set()
        self._observed_at = self._id_check_due = 0.0

    @property
    def errors(self) -> int:
        return self.faults.total()

    @property
    def latency(self) -> int:
        return _REALTIME_LATENCY if self.realtime else _LATENCY

    def observe(self) -> World:
        response, skipped = self.state.response_observation, self.state.previous_observation
        if skipped:
            response.observation.raw_data.event.MergeFrom(skipped.observation.raw_data.event)
            response.action_errors.extend(skipped.action_errors)
        deadline = self._observed_at + self.time_limit if self.time_limit else None
        refusals, self._refusals = self._refusals, []
        return self._observer.observe(response, refusals, deadline)

    def guarded(self, part: str, work: Callable[..., T], *arguments: Any) -> T | None:
        """A part that raises is logged, counted, tagged in chat and skipped for this step."""
        try:
            return work(*arguments)
        except Exception as error:
            self.faults[part] += 1
            if self.faults[part] <= _TRACEBACKS_LOGGED:
                logger.exception(f"{part} failed at loop {self.state.game_loop}")
                self.journal.note(self.state.game_loop, "error", part, "skipped", repr(error))
                self.tag(f"error_{part}_{type(error).__name__}")
            return None

    def tag(self, name: str) -> None:
        """The ladder files a match under the tags said in chat."""
        if name not in self._tags:
            self._tags.add(name)
            self._chat.append(f"Tag:{name}")

    async def send(self, world: World, *batches: Iterable[Order] | None) -> None:
        """One batch for each manager; the first to order a unit owns it."""
        message = self.guarded(
            "orders", lambda: request(self._gate.admit(world, filter(None, batches)))
        )
        self.step_seconds.append(time.perf_counter() - self._observed_at)
        # In real time the game can end between an observation and its orders.
        with suppress(ProtocolError):
            if message and message.actions:
                results = (await self.client._execute(action=message)).action.result
                for action, result in zip(message.actions, results, strict=False):
                    if result != error_pb2.Success:
                        sent = action.action_raw.unit_command
                        self._refusals.append(Failure(sent.unit_tags[0], sent.ability_id, result))
        await self.speak()

    async def speak(self) -> None:
        with suppress(ProtocolError):
            while self._chat:
                await self.client.chat_send(self._chat.pop(0), team_only=False)

    def _prepare_start(self, client: Any, *arguments: Any, **options: Any) -> None:  # type: ignore[misc]
        super()._prepare_start(client, *arguments, **options)
        data = SimpleNamespace(
            units=[unit._proto for unit in self.game_data.units.values()],
            upgrades=[upgrade._proto for upgrade in self.game_data.upgrades.values()],
        )
        self._observer = Observer(self.game_info, data, self.player_id)
        self._gate = Gate(self.latency)
        self._execute, client._execute = client._execute, self._filtered

    async def _filtered(self, **message: Any) -> Any:
        # The library asks again each step only for the pathing grid, which we keep ourselves.
        if "game_info" in message:
            return SimpleNamespace(game_info=self.game_info._proto)
        response = await self._execute(**message)
        if "observation" in message:
            self._observed_at = time.perf_counter()
            self._screen(response.observation.observation)
        return response

    def _screen(self, observation: Any) -> None:
        if observation.game_loop >= self._id_check_due:
            self._id_check_due = observation.game_loop + _IDS_CHECKED_EVERY
            for kind in unknown_kinds(observation.raw_data):
                self.tag(f"unknown_{kind}")
        # These alone would raise in the library, before `on_step` is reached.
        upgrades = observation.raw_data.player.upgrade_ids
        for unknown in set(upgrades) - KNOWN["upgrade"]:
            upgrades.remove(unknown)

    def _prepare_step(self, state: Any, proto_game_info: Any) -> None:  # type: ignore[misc]
        self.state = state

    def _prepare_first_step(self) -> None:  # type: ignore[misc]
        pass

    async def issue_events(self) -> None:  # type: ignore[misc]
        pass
