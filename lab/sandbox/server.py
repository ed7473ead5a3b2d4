"""The sandbox's websocket server."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiohttp import WSMsgType, web
from s2clientprotocol import sc2api_pb2 as api

from bot.errors import InputError
from bot.kernels import MODE
from lab.sandbox.protocol.lobby import Computer, Lobby, Staging
from lab.sandbox.protocol.match import Summary
from lab.sandbox.protocol.session import Session

__all__ = ["Computer", "Server", "Staging", "Summary", "serve"]

LARGEST_REQUEST_BYTES = 1 << 24
FAREWELL_SECONDS = 2.0


class Server:
    def __init__(self, lobby: Lobby) -> None:
        self.port = 0
        self._lobby = lobby
        self._conversations: set[asyncio.Task[None]] = set()

    @property
    def url(self) -> str:
        return self._lobby.url

    def summary(self) -> Summary:
        """Of the present game, or the last one."""
        return self._lobby.match.summary() if self._lobby.match else Summary("", 0, {})

    async def see_off(self, patience_seconds: float) -> None:
        """Waits until every participant has left the game."""
        if self._lobby.match:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._lobby.match.vacated.wait(), patience_seconds)

    async def connect(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False, max_msg_size=LARGEST_REQUEST_BYTES)
        await socket.prepare(request)
        session, task = Session(self._lobby, request.query.get("seat", "")), asyncio.current_task()
        assert task
        self._conversations.add(task)
        try:
            with suppress(ConnectionError):
                async for message in socket:
                    data = message.data if message.type == WSMsgType.BINARY else b""
                    await socket.send_bytes(await session.respond(data))
                    if session.status == api.quit:
                        break
        finally:
            self._conversations.discard(task)
            session.close()
        return socket

    async def stop(self) -> None:
        """Computer players get a moment to see the result and finish."""
        self._lobby.abandon()
        if self._lobby.computers:
            await asyncio.wait(self._lobby.computers, timeout=FAREWELL_SECONDS)
        for tasks in (self._conversations, self._lobby.computers):
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


@asynccontextmanager
async def serve(
    host: str = "127.0.0.1",
    port: int = 0,
    computer: Computer | None = None,
    staging: Staging | None = None,
) -> AsyncIterator[Server]:
    """Serve in the caller's event loop. Port 0 takes any free one.

    For each Computer slot of a game, `computer(url, race, difficulty, build, seed)` is to connect
    and play it. Without one, the slot's units stand idle.
    """
    if MODE != "jit":
        raise InputError("The sandbox needs compiled kernels: unset HOLDFAST_KERNELS")
    lobby = Lobby(computer, staging or Staging())
    server, application = Server(lobby), web.Application()
    application.router.add_get("/sc2api", server.connect)
    runner = web.AppRunner(
        application, access_log=None, handler_cancellation=True, shutdown_timeout=FAREWELL_SECONDS
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise InputError(f"The sandbox cannot listen on {host} port {port}: {cause}") from None
        server.port = runner.addresses[0][1]
        lobby.url = f"ws://{f'[{host}]' if ':' in host else host}:{server.port}/sc2api"
        yield server
    finally:
        await server.stop()
        await runner.cleanup()
