"""How long `holdfast play` takes to start, cold and warm, and how much memory a game needs."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lab.bench import Figure, Skipped
from lab.matches import processes
from ladder.errors import RunError

_ONE_STEP = ("--minutes", "0.001")
_WARM_STARTS = 5


@dataclass(frozen=True)
class _Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(quick: bool) -> Iterator[Figure]:
    """Each time is of the whole command, for a game of one step, so it includes the report."""
    if sys.platform != "linux":
        raise Skipped("peak memory is read as Linux reports it")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        variables = {**os.environ} if quick else {**os.environ, "XDG_CACHE_HOME": scratch}
        first = _play(out, variables, *_ONE_STEP)
        if not quick:
            note = f"{first.cpu_seconds:.0f} s of CPU in two processes"
            yield Figure("first start, by the clock", first.seconds, "s", at_most=60, note=note)
            yield Figure("memory while compiling", first.megabytes, "MB", note="largest process")
        warm = [_play(out, variables, *_ONE_STEP) for _ in range(1 if quick else _WARM_STARTS)]
        seconds = statistics.median(cost.seconds for cost in warm)
        note = f"{statistics.median(cost.cpu_seconds for cost in warm):.2f} s of CPU"
        yield Figure("warm start, by the clock", seconds, "s", at_most=3, note=note)
        game = _play(out, variables, *(("--minutes", "5") if quick else ()))
        yield Figure("memory of the default game", game.megabytes, "MB", at_most=1000)


def _play(out: Path, variables: dict[str, str], *options: str) -> _Cost:
    command = processes.module_command("lab.cli.main", "play", "--engine", "sandbox", *options)
    began = time.monotonic()
    with (out / "output").open("wb") as output:
        game = subprocess.Popen(command, cwd=out, env=variables, stdout=output, stderr=output)
        _, status, usage = os.wait4(game.pid, 0)
        game.returncode = os.waitstatus_to_exitcode(status)
    if game.returncode:
        raise RunError(processes.last_line(out / "output"))
    megabytes = usage.ru_maxrss * 1024 / 1e6
    return _Cost(time.monotonic() - began, usage.ru_utime + usage.ru_stime, megabytes)
