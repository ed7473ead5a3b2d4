"""`holdfast match`: games an hour on two workers against one, and resuming after a kill."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lab.bench import Figure, Skipped
from lab.matches import processes, series, warming
from ladder.errors import RunError

_POLL_SECONDS = 0.1


def run(quick: bool) -> Iterator[Figure]:
    if series.cores() < 2:
        raise Skipped("this machine has one core")
    games, minutes = (4, 2) if quick else (12, 60)
    warming.warm("sandbox", lambda line: None)
    options = ["match", "--engine", "sandbox", "--games", games, "--minutes", minutes, "--json"]

    def command(workers: int, out: Path) -> list[str]:
        arguments = map(str, [*options, "--workers", workers, "--out", out])
        return processes.module_command("lab.cli.main", *arguments)

    with tempfile.TemporaryDirectory() as scratch:
        one, one_seconds = _timed(command(1, Path(scratch, "one")))
        two, two_seconds = _timed(command(2, Path(scratch, "two")))
        yield Figure("one worker", 3600 * games / one_seconds, "games an hour")
        yield Figure("two workers", 3600 * games / two_seconds, "games an hour")
        yield Figure("two workers against one", one_seconds / two_seconds, "times", at_least=1.8)
        yield Figure("games that differ on two workers", _differing(one, two), at_most=0)
        out = Path(scratch, "killed")
        with processes.child(command(2, out), Path(scratch, "log")) as match:
            while len(list(out.glob("*.json"))) < games // 2 and match.poll() is None:
                time.sleep(_POLL_SECONDS)
        note = f"killed after {len(list(out.glob('*.json')))} of {games} games"
        resumed, _ = _timed(command(2, out))
        yield Figure(
            "games that differ on resuming", _differing(one, resumed), at_most=0, note=note
        )


def _timed(command: list[str]) -> tuple[list[dict[str, Any]], float]:
    began = time.monotonic()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RunError(done.stderr.strip().rpartition("\n")[2])
    return json.loads(done.stdout)["games"], time.monotonic() - began


def _differing(first: list[dict[str, Any]], second: list[dict[str, Any]]) -> int:
    pairs = zip(first, second, strict=True)
    return sum((a["result"], a["digest"]) != (b["result"], b["digest"]) for a, b in pairs)
