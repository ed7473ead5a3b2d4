"""Hot loops, written once and run three ways: JIT-compiled, compiled ahead of time, or plain.

    POINT = record(x=np.float64, y=np.float64)
    Points = Annotated[np.ndarray, Array(POINT)]

    @helper
    def length(point: Record) -> float:
        return math.hypot(point.x, point.y)

    @kernel
    def longest(points: Points) -> float: ...

Python calls a `kernel`, and a kernel calls `helper`s. A kernel's annotations are its compiled
signature: scalars, C-contiguous arrays, and NamedTuples of those. It returns a scalar or None.
Kernels allocate nothing, so callers pass in scratch and output arrays. That lets them run without
reference counting, which would cost more than most of their loops.
"""

from bot.kernels.decorators import KERNELS, MODE, Kernel, helper, kernel, warm_up
from bot.kernels.types import Array, Bools, Floats, Floats2, Ints, Ints2, Record, record

__all__ = [
    "KERNELS",
    "MODE",
    "Array",
    "Bools",
    "Floats",
    "Floats2",
    "Ints",
    "Ints2",
    "Kernel",
    "Record",
    "helper",
    "kernel",
    "record",
    "warm_up",
]
