"""Stands between a bot and the sandbox under AI Arena's rules, and notes how the bot behaves."""

import asyncio
import time
from dataclasses import dataclass, field

from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Result

from lab.matches import relay
from ladder.client import Socket

SILENCE_SECONDS = 30.0
_TAG = "Tag:"


@dataclass
class Conduct:
    """`verdict` is victory, defeat or tie, or the ladder's name for what went wrong."""

    verdict: str = "InitializationError"
    connect_seconds: float | None = None
    longest_silence: float = 0.0
    busy_seconds: float = 0.0
    game_loops: int = 0
    tags: list[str] = field(default_factory=list)


def passes(base_port: int, start_port: int) -> bool:
    """The ladder takes the ports in a join request as a pass code."""
    return base_port // 10 == start_port // 10


class Proxy:
    """For one game, which `engine` has created. The bot is started when the proxy is made."""

    def __init__(self, engine: Socket, start_port: int, last_loop: int) -> None:
        self.conduct = Conduct()
        self.finished = False
        self._engine, self._start_port, self._last_loop = engine, start_port, last_loop
        self._launched = time.monotonic()
        self._player_id = 0

    async def serve(self, bot: relay.Caller) -> None:
        self.conduct.connect_seconds = time.monotonic() - self._launched
        try:
            while not (verdict := await self._exchange(bot)):
                pass
            self.conduct.verdict = verdict
        except TimeoutError:
            self.conduct.verdict = "TimeOut"
        finally:
            self.finished = True

    async def _exchange(self, bot: relay.Caller) -> str | None:
        request = await self._hear(bot)
        kind = str(request.WhichOneof("request"))
        if not self._player_id and kind not in ("ping", "join_game"):
            return "InitializationError"
        if kind == "join_game":
            ports = request.join_game.client_ports
            if not ports or not passes(ports[0].base_port, self._start_port):
                return "Error"
            request.join_game.options.raw_affects_selection = True
        if kind == "debug":
            request.debug.Clear()
        said = (action.action_chat.message for action in request.action.actions)
        self.conduct.tags += [text.removeprefix(_TAG) for text in said if text.startswith(_TAG)]
        answer = await relay.ask(self._engine, request)
        verdict = "defeat" if kind in ("leave_game", "quit") else self._judge(kind, answer)
        # At the time limit the ladder only closes the socket.
        if self.conduct.game_loops <= self._last_loop:
            await bot.send_bytes(answer)
        return verdict

    async def _hear(self, bot: relay.Caller) -> api.Request:
        began = time.monotonic()
        request = await asyncio.wait_for(relay.next_request(bot), SILENCE_SECONDS)
        silence = time.monotonic() - began
        self.conduct.busy_seconds += silence
        self.conduct.longest_silence = max(self.conduct.longest_silence, silence)
        return request

    def _judge(self, kind: str, answer: bytes) -> str | None:
        if kind == "join_game":
            self._player_id = api.Response.FromString(answer).join_game.player_id
            self.conduct.verdict = "Crash"  # until the game ends properly
        if kind != "observation":
            return None
        seen = api.Response.FromString(answer).observation
        self.conduct.game_loops = seen.observation.game_loop
        for player in seen.player_result:
            if player.player_id == self._player_id:
                return Result(player.result).name.lower()
        return "tie" if self.conduct.game_loops > self._last_loop else None
