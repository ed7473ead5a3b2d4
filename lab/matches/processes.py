"""Child processes that cannot outlive their parent, however it ends."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

Process = subprocess.Popen[bytes]
_ROOT = str(Path(__file__).resolve().parents[2])
_POLL_SECONDS = 0.05
# Games are repeatable only if sets iterate alike, and a game should use one core.
_STEADY = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}


def module_command(module: str, *arguments: str | Path) -> list[str]:
    """Runs `module.main()` from this copy of the project, installed or not."""
    code = f"import sys; sys.path.insert(0, {_ROOT!a}); from {module} import main; main()"
    return [sys.executable, "-P", "-c", code, *map(str, arguments)]


@contextmanager
def child(
    command: Sequence[str],
    log: Path,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> Iterator[Process]:
    """On leaving, the child and its own children are killed. Ctrl-C reaches only the parent."""
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command,
            cwd=folder,
            env={**(os.environ if variables is None else variables), **_STEADY},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process,
    ):
        try:
            yield process
        finally:
            _kill_group(process.pid)


def tether() -> None:
    """For a `child` to call: if the parent is killed outright, its pipe closes and we follow."""

    def follow() -> None:
        os.read(0, 1)
        _kill_group(os.getpid())

    threading.Thread(target=follow, daemon=True).start()


async def exit_status(process: Process) -> int:
    while (status := process.poll()) is None:
        await asyncio.sleep(_POLL_SECONDS)
    return status


def last_line(log: Path) -> str:
    return log.read_text(errors="replace").strip().rpartition("\n")[2][:300]


def cpu_seconds() -> float:
    """Of this process and of the children that have ended."""
    return sum(os.times()[:4])


def _kill_group(leader: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)
