"""Chooses how kernels run in this process."""

import importlib
import importlib.util
import os
from collections.abc import Callable
from types import ModuleType
from typing import Any, Generic, ParamSpec, TypeVar

from loguru import logger

EXTENSION = "holdfast_kernels"

P = ParamSpec("P")
R = TypeVar("R")


def _choose_mode() -> tuple[str, ModuleType | None]:
    # A packed extension wins, so that a ladder that gains numba does not compile in every game.
    can_jit = importlib.util.find_spec("numba") and not importlib.util.find_spec(EXTENSION)
    wanted = os.environ.get("HOLDFAST_KERNELS") or ("jit" if can_jit else "aot")
    if wanted in ("jit", "plain"):
        return wanted, None
    try:
        return "aot", importlib.import_module(EXTENSION)
    except ImportError as error:
        logger.warning(f"No compiled kernels ({error}): playing on plain Python, small budgets")
        return "plain", None


MODE, _extension = _choose_mode()
if MODE == "jit":
    from bot.kernels import jit


class Kernel(Generic[P, R]):
    """An entry point. It is compiled, or loaded from the cache, when first needed."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        self.name = f"{function.__module__}.{function.__name__}"
        self.export_name = self.name.replace(".", "_")
        self.__doc__ = function.__doc__
        self._run: Callable[..., R] | None = None

    def load(self) -> Callable[..., R]:
        if self._run is None:
            if MODE == "jit":
                self._run = jit.compiled(self.function)
            else:
                self._run = getattr(_extension, self.export_name) if _extension else self.function
        return self._run

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if kwargs:
            raise TypeError("kernels compiled ahead of time take positional arguments only")
        return (self._run or self.load())(*args, **kwargs)


KERNELS: list[Kernel[..., Any]] = []


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    entry = Kernel(function)
    KERNELS.append(entry)
    return entry


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """A function that kernels may call. Python callers get the plain function."""
    if MODE == "jit":
        jit.register(function)
    return function


def warm_up(package: str, announce: Callable[[str], None] = lambda name: None) -> None:
    """Load every imported kernel of a package now, so that no step of a game waits for one."""
    for entry in KERNELS:
        if entry.name.startswith(package):
            announce(entry.name)
            entry.load()
