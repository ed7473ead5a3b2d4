"""Gets every kernel ready before a game, on two cores if there is much to compile."""

import importlib
import tempfile
from collections.abc import Callable
from pathlib import Path

from bot.kernels import KERNELS, MODE, warm_up
from lab.matches import processes

Report = Callable[[str], None]
_BOT, _SANDBOX = "bot", "lab.sandbox"
_IMPORTS_EVERY_KERNEL = {_BOT: "bot.player", _SANDBOX: "lab.sandbox.server"}
_NOTICE = "First start, up to a minute: compiling {}"


def warm(engine: str, report: Report) -> None:
    if engine == "sandbox" and _is_cold(_BOT) and _is_cold(_SANDBOX):
        with (
            tempfile.TemporaryDirectory() as scratch,
            processes.child(processes.module_command(__name__), Path(scratch) / "log") as other,
        ):
            _load(_BOT, report)
            report(_NOTICE.format("the sandbox"))
            other.wait()
    _load(_BOT, report)
    if engine == "sandbox":
        warm_sandbox(report)


def fill_cache(engine: str, report: Report) -> None:
    """For a process that only starts games, and would wait to load kernels that it never runs."""
    if _is_cold(_BOT) or (engine == "sandbox" and _is_cold(_SANDBOX)):
        warm(engine, report)


def warm_sandbox(report: Report) -> None:
    _load(_SANDBOX, report)


def main() -> None:
    """Fills the cache. If this fails, the parent compiles the same kernels and shows why."""
    processes.tether()
    warm_sandbox(print)


def _load(package: str, report: Report) -> None:
    cold = _is_cold(package)
    warm_up(package, lambda name: report(_NOTICE.format(name) if cold else "Loading kernels"))


def _is_cold(package: str) -> bool:
    importlib.import_module(_IMPORTS_EVERY_KERNEL[package])
    if MODE != "jit":
        return False
    from bot.kernels.jit import is_cached

    return not all(is_cached(entry.function) for entry in KERNELS if entry.name.startswith(package))
