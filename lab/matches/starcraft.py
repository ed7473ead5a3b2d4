"""The real game as an engine: one StarCraft II process for each bot."""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import portpicker
from sc2 import paths, wsl
from sc2.sc2process import SC2Process

from lab.matches.host import Rival, Venue
from ladder.client import RETRY_SECONDS, Socket, connect, ports_after
from ladder.errors import RunError

LAUNCH_SECONDS = 180
QUIT_SECONDS = 3


@asynccontextmanager
async def starcraft(rival: Rival, _fill_slot: object) -> AsyncIterator[Venue]:
    async with AsyncExitStack() as stack:
        games = [stack.enter_context(_launched()) for _ in range(1 if rival.slot else 2)]
        for game in games:
            await _listening(game)
        socket: Socket = await stack.enter_async_context(connect(games[0].ws_url))
        yield Venue(socket, games[-1].ws_url, _free_start_port())


def map_path(file: Path) -> str:
    """What to ask the game for."""
    # On Linux the game looks for a relative path in `maps`, though its own folder is `Maps`.
    if paths.PF != "Linux" and file.is_relative_to(paths.Paths.MAPS):
        return str(file.relative_to(paths.Paths.MAPS))
    return str(file)


@contextmanager
def _launched() -> Iterator[SC2Process]:
    """SC2Process's own context would take over Ctrl-C, and end every Wine program on leaving."""
    game = SC2Process()
    try:
        with _output_to_standard_error():
            game._process = game._launch()
        yield game
    finally:
        if game._process:
            _stop(game)
        shutil.rmtree(game._tmp_dir, ignore_errors=True)


def _stop(game: SC2Process) -> None:
    process = game._process
    assert process
    if paths.PF == "WineLinux":
        game._clean(verbose=False)
    elif paths.PF.startswith("WSL"):
        wsl.kill(process)
    else:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(QUIT_SECONDS)
        process.kill()
        process.wait()


async def _listening(game: SC2Process) -> None:
    assert game._process
    for _ in range(round(LAUNCH_SECONDS / RETRY_SECONDS)):
        with suppress(OSError):
            _, writer = await asyncio.open_connection(game._host, game._port)
            writer.close()
            return
        # Under Wine the launcher exits with 0 while the game goes on.
        if status := game._process.poll():
            raise RunError(f"StarCraft II exited with status {status}: see `holdfast doctor`")
        await asyncio.sleep(RETRY_SECONDS)
    raise RunError(f"StarCraft II did not start within {LAUNCH_SECONDS} s")


def _free_start_port() -> int:
    while True:
        ports = ports_after(start := portpicker.pick_unused_port())
        if all(map(portpicker.is_port_free, [*ports.server, *ports.players[0]])):
            return start


@contextmanager
def _output_to_standard_error() -> Iterator[None]:
    """A process started in here cannot write into our JSON."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)
