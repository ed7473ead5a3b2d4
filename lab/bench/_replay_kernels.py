"""Runs recorded kernel calls again, with the bot of the working directory and nothing of `lab`.

Arguments: the pickled calls, and a JSON file for each kernel's CPU seconds and answers.
"""

import json
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

REPEATS = 5


def main() -> None:
    sys.path[0] = str(Path.cwd())
    import bot.player  # noqa: F401
    from bot.kernels import KERNELS, MODE

    recorded = pickle.loads(Path(sys.argv[1]).read_bytes())
    seconds, answers = {}, {}
    for entry in (entry for entry in KERNELS if entry.name in recorded):
        runs = [_replayed(entry.load(), call) for call in recorded[entry.name]]
        seconds[entry.name] = sum(least for least, _ in runs)
        answers[entry.name] = [answer for _, answer in runs]
    Path(sys.argv[2]).write_text(json.dumps({"mode": MODE, "seconds": seconds, "answers": answers}))


def _replayed(run: Callable[..., Any], call: bytes) -> tuple[float, str]:
    """The arrays are refilled, not made anew: the JIT is slow on a dtype that it has not seen."""
    arguments, original, times = pickle.loads(call), pickle.loads(call), []
    for _ in range(REPEATS):
        for array, contents in zip(_arrays(arguments), _arrays(original), strict=True):
            if array.flags.writeable:
                array[...] = contents
        began = time.process_time()
        answer = run(*arguments)
        times.append(time.process_time() - began)
    return min(times), repr(answer)


def _arrays(arguments: tuple[Any, ...]) -> Iterator[np.ndarray]:
    for argument in arguments:
        if isinstance(argument, tuple):
            yield from _arrays(argument)
        elif isinstance(argument, np.ndarray):
            yield argument


if __name__ == "__main__":
    main()
