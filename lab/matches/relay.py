"""A websocket front for an engine, for programs that stand between a bot and the game."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from aiohttp import WSMessageTypeError, web
from s2clientprotocol import sc2api_pb2 as api

from ladder.client import Socket

Caller = web.WebSocketResponse


@asynccontextmanager
async def listen(
    host: str, port: int, serve: Callable[[Caller], Awaitable[None]]
) -> AsyncIterator[int]:
    """Give each connection to `serve`, and close it when that returns. Yields the port."""

    async def accept(request: web.Request) -> Caller:
        caller = Caller(max_msg_size=0, timeout=1)
        await caller.prepare(request)
        with suppress(ConnectionError, WSMessageTypeError):
            await serve(caller)
        await caller.close()
        return caller

    app = web.Application()
    app.router.add_get("/sc2api", accept)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


async def next_request(caller: Caller) -> api.Request:
    return api.Request.FromString(await caller.receive_bytes())


async def ask(engine: Socket, request: api.Request) -> bytes:
    await engine.send_bytes(request.SerializeToString())
    return await engine.receive_bytes()
