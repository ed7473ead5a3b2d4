"""The types that kernels declare."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

import numpy as np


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
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))
