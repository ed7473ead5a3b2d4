"""The types that kernels declare."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Annotated, Any, TypeAlias

import numpy as np

from bot.kernels.decorators import MODE


@dataclass(frozen=True)
class Array:
    """Marks an annotation as a C-contiguous array of this dtype and rank."""

    dtype: Any
    ndim: int = 1


Record: TypeAlias = Any
Floats: TypeAlias = Annotated[np.ndarray, Array(np.float64)]
Floats2: TypeAlias = Annotated[np.ndarray, Array(np.float64, 2)]
Ints: TypeAlias = Annotated[np.ndarray, Array(np.int64)]
Ints2: TypeAlias = Annotated[np.ndarray, Array(np.int64, 2)]
Bools: TypeAlias = Annotated[np.ndarray, Array(np.bool_)]


def record(**fields: Any) -> np.dtype:
    """A structured dtype whose rows have attribute access, compiled or not."""
    shadowed = [name for name in fields if hasattr(np.record, name)]
    if shadowed:
        raise ValueError(f"plain Python would read NumPy's own attribute for {shadowed}")
    row = _plain_row(fields) if MODE == "plain" else np.record
    return np.dtype((row, np.dtype(list(fields.items()), align=True)))


class _PlainRow(np.void):  # type: ignore[misc]
    """Its properties read a field six times as fast as `np.record` does."""


def _plain_row(names: Iterable[str]) -> type:
    for name in names:
        setattr(_PlainRow, name, property(itemgetter(name), partial(_write, name)))
    return _PlainRow


def _write(name: str, row: np.void, value: Any) -> None:
    row[name] = value
