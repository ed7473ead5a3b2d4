"""One game in a process of its own, where a crash or a hang can harm no other game."""

import json
import sys
import threading
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from bot.errors import InputError
from bot.recording import SUFFIX
from lab.matches import processes, store
from lab.matches.game import play
from lab.matches.spec import GameFiles, GameResult, GameSpec
from ladder.errors import RunError

_BAD_INPUT = 2
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Job:
    spec: GameSpec
    heading: GameResult
    files: GameFiles
    timeout: float


def run(job: Job, stop: threading.Event | None = None) -> GameResult:
    """The result is saved too. Setting `stop` abandons the game."""
    files, stop = job.files, stop or threading.Event()
    files.folder.mkdir(parents=True, exist_ok=True)
    for earlier in files.existing():
        earlier.unlink()
    output, spec = files[".output.log"], json.dumps(asdict(job.spec))
    command = processes.module_command(__name__, spec, files.folder, files.name)
    deadline = time.monotonic() + job.timeout
    with processes.child(command, output) as game:
        while (status := game.poll()) is None and time.monotonic() < deadline:
            if stop.wait(_POLL_SECONDS):
                return job.heading
    if status == _BAD_INPUT:
        raise InputError(processes.last_line(output))
    if result := store.load(files):
        if not output.stat().st_size:
            output.unlink()
        return result
    if status is None:
        return failed(job, f"timed out after {job.timeout:g} s")
    return failed(job, processes.last_line(output) or f"its process ended with status {status}")


def failed(job: Job, why: str) -> GameResult:
    recording = job.files[SUFFIX]
    result = replace(
        job.heading, failure=why, recording=str(recording) if recording.exists() else None
    )
    store.save(job.files, result)
    return result


def main() -> None:
    processes.tether()
    spec, folder, name = sys.argv[1:]
    try:
        result = play(GameSpec(**json.loads(spec)), Path(folder), name)
    except (InputError, RunError) as error:
        print(error)
        sys.exit(_BAD_INPUT if isinstance(error, InputError) else 1)
    store.save(GameFiles(Path(folder), name), result)
