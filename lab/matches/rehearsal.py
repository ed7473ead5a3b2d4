"""Plays a ladder zip in the sandbox, launched and joined as the ladder does it."""

import asyncio
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import portpicker

from bot.rules.clock import clock, loops
from lab.matches import outsiders, processes, relay, rivals
from lab.matches.checking import checked
from lab.matches.host import FAREWELL_SECONDS, TICK_SECONDS, Rival, Seat, Setup, create_game
from lab.matches.proxy import SILENCE_SECONDS, Conduct, Proxy, passes
from lab.matches.spec import GameSpec
from lab.matches.warming import warm_sandbox
from lab.sandbox.server import serve
from ladder import environments, logs
from ladder.arguments import Invitation
from ladder.client import connect, ports_after
from ladder.errors import RunError

OPPONENT_ID = "00000000-0000-4000-8000-000000000000"
PLAIN_TAG = "kernels_plain"
_LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Rehearsal:
    opponent: str
    conduct: Conduct
    exit_status: int | None
    folder: Path  # the bot's output, and its logs/ and data/

    def problems(self, expect_plain: bool = False) -> list[str]:
        """What would go wrong on the ladder. A defeat is not a problem."""
        found = [f"tagged {tag}" for tag in self.conduct.tags if tag.startswith("error_")]
        if self.conduct.verdict not in ("victory", "defeat", "tie"):
            found.append(f"the ladder would record {self.conduct.verdict}")
        if self.exit_status != 0:
            last = processes.last_line(self.folder / "output.log")
            found.append(f"exit status {self.exit_status}: {last}")
        if PLAIN_TAG in self.conduct.tags and not expect_plain:
            found.append("the compiled kernels did not load")
        return found


def rehearse(
    source: Path,
    python: Path,
    spec: GameSpec,
    out: Path,
    plain: bool = False,
    report: Callable[[str], None] = lambda line: None,
) -> Rehearsal:
    """`source` is a zip or a folder. With `plain`, its compiled kernels are deleted first."""
    spec = checked(replace(spec, engine="sandbox"))
    out.mkdir(parents=True, exist_ok=True)
    rival = rivals.create(spec, out / "opponent.log")
    if rival.play:  # The ladder has no computer slots, and orders show later between two bots.
        rival = replace(rival, slot=None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = outsiders.unpack(source, Path(scratch) / "bot")
        for extension in folder.glob("*.so") if plain else ():
            extension.unlink()
        warm_sandbox(report)
        with logs.to_file(out / "sandbox.log"):
            conduct, status = asyncio.run(_play(folder, python, spec, rival, out, report))
        for kept in "logs", "data":
            if (folder / kept).is_dir():
                shutil.copytree(folder / kept, out / kept, dirs_exist_ok=True)
    return Rehearsal(rival.name, conduct, status, out)


async def _play(
    folder: Path,
    python: Path,
    spec: GameSpec,
    rival: Rival,
    out: Path,
    report: Callable[[str], None],
) -> tuple[Conduct, int | None]:
    async with serve() as server, connect(server.url) as engine:
        await create_game(engine, Setup(str(spec.map), spec.seed), rival)
        seat = Seat(server.url, server.port, realtime=False)
        other = asyncio.create_task(rival.play(seat) if rival.play else asyncio.sleep(0))
        port = _start_port()
        proxy = Proxy(engine, port, loops(spec.minutes * 60))
        arguments = Invitation(_LOOPBACK, port, port, OPPONENT_ID).arguments()
        command, variables = [str(python), "run.py", *arguments], environments.isolated()
        try:
            async with relay.listen(_LOOPBACK, port, proxy.serve):
                with processes.child(command, out / "output.log", folder, variables) as bot:
                    await _follow(proxy, bot, other, report)
                    await asyncio.wait(
                        [asyncio.create_task(processes.exit_status(bot))], timeout=FAREWELL_SECONDS
                    )
                    return proxy.conduct, bot.poll()
        finally:
            other.cancel()
            await asyncio.gather(other, return_exceptions=True)


def _start_port() -> int:
    """Like the ladder's own, one whose following ports are in the same ten, as its check needs."""
    ports = iter(portpicker.pick_unused_port, None)
    return next(port for port in ports if passes(ports_after(port).players[0][1], port))


async def _follow(
    proxy: Proxy, bot: processes.Process, rival: asyncio.Task[None], report: Callable[[str], None]
) -> None:
    waited = 0.0
    while not proxy.finished and bot.poll() is None:
        if rival.done() and (error := rival.exception()):
            raise RunError(f"the opponent failed: {error!r}") from error
        if proxy.conduct.connect_seconds is None and waited > SILENCE_SECONDS:
            return
        report(f"Rehearsing: {clock(proxy.conduct.game_loops)}")
        await asyncio.sleep(TICK_SECONDS)
        waited += TICK_SECONDS
