"""Runs recorded kernel calls again, with the bot of the working directory and nothing of `lab`.

Arguments: the pickled calls, and a JSON file for each kernel's CPU seconds and answers.
"""

import json
import pickle
import sys
import time
from pathlib import Path

REPEATS = 5


def main() -> None:
    sys.path[0] = str(Path.cwd())
    import bot.player  # noqa: F401
    from bot.kernels import KERNELS, MODE

    recorded = pickle.loads(Path(sys.argv[1]).read_bytes())
    seconds, answers = {}, {}
    for entry in (entry for entry in KERNELS if entry.name in recorded):
        run, times = entry.load(), []
        for _ in range(REPEATS):
            calls = [pickle.loads(arguments) for arguments in recorded[entry.name]]
            began = time.process_time()
            answers[entry.name] = [repr(run(*arguments)) for arguments in calls]
            times.append(time.process_time() - began)
        seconds[entry.name] = min(times)
    Path(sys.argv[2]).write_text(json.dumps({"mode": MODE, "seconds": seconds, "answers": answers}))


if __name__ == "__main__":
    main()
