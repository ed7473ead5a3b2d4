"""Compiles kernels with numba, and caches them by their content."""

import enum
import hashlib
import inspect
import os
import typing
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import caching
from numba.extending import register_jitable

from bot import files

_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean, type(None): numba.void}
_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy"}
_registered: set[Callable[..., Any]] = set()


def register(function: Callable[..., Any]) -> None:
    _registered.add(function)
    register_jitable(error_model="numpy")(function)


def signature(function: Callable[..., Any]) -> Any:
    hints = typing.get_type_hints(function, include_extras=True)
    arguments = [_numba_type(hints[name]) for name in inspect.signature(function).parameters]
    return _numba_type(hints["return"])(*arguments)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    dispatcher: Any = numba.njit(**_OPTIONS)(function)
    with suppress(OSError):  # with a read-only home, every start compiles
        cache = _Cache(function)
        if not os.access(cache_folder(), os.W_OK) and not is_cached(function):
            cache._impl.locator.ensure_cache_path()
        dispatcher._cache = cache
    dispatcher.compile(signature(function))
    dispatcher.disable_compile()
    return dispatcher


def is_cached(function: Callable[..., Any]) -> bool:
    return any(cache_folder().glob(f"*-{fingerprint(function)}.*.nbi"))


def cache_folder() -> Path:
    return files.cache_folder() / "kernels"


def _numba_type(hint: Any) -> Any:
    if typing.get_origin(hint) is typing.Annotated:
        array = hint.__metadata__[0]
        return numba.types.Array(numba.from_dtype(np.dtype(array.dtype)), array.ndim, "C")
    if hint in _SCALARS:
        return _SCALARS[hint]
    members = typing.get_type_hints(hint, include_extras=True).values()
    return numba.types.BaseTuple.from_types([_numba_type(member) for member in members], hint)


def fingerprint(function: Callable[..., Any]) -> str:
    """Covers helpers and constants in other files too, whose edits numba's own cache misses."""
    parts = [numba.__version__, function.__module__, str(signature(function))]
    for hint in typing.get_type_hints(function).values():
        parts.append(str(getattr(hint, "_fields", "")))
    parts.extend(_describe(function, {function}))
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:20]


def _describe(function: Any, seen: set[Any]) -> Iterator[str]:
    yield repr(function.__defaults__)
    for code in _code_objects(function.__code__):
        constants = [value for value in code.co_consts if not isinstance(value, CodeType)]
        yield f"{code.co_code.hex()} {code.co_names} {constants}"
        values = [function.__globals__.get(name) for name in code.co_names]
        for module in [value for value in values if isinstance(value, ModuleType)]:
            values.extend(vars(module).get(name) for name in code.co_names)
        for value in values:
            if isinstance(value, FunctionType) and value in _registered and value not in seen:
                seen.add(value)
                yield from _describe(value, seen)
            elif isinstance(value, np.ndarray):
                yield value.tobytes().hex()
            elif isinstance(value, enum.EnumMeta):
                yield repr(value.__members__)
            elif isinstance(value, int | float | tuple | np.generic | enum.Enum):
                yield repr(value)


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._stamp = fingerprint(function)

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        return self._stamp

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "_Locator":
        return cls(py_func)


class _Results(caching.CompileResultCacheImpl):
    _locator_classes: Any = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _Results
