"""A match: many games, played side by side, each saved as it ends."""

import os
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from pathlib import Path

from lab.matches import store, worker
from lab.matches.game import describe
from lab.matches.spec import GameResult, GameSpec
from lab.matches.warming import Report, fill_cache
from lab.matches.worker import Job

Finished = Generator[tuple[int, GameResult], None, None]
# Plays jobs, and yields each one's index and result as it ends.
Pool = Callable[[Sequence[Job]], Finished]


def jobs_for(specs: Sequence[GameSpec], out: Path, timeout: float) -> list[Job]:
    """For specs that have been checked. One that is given twice is played once."""
    headings = {spec: describe(spec) for spec in specs}
    return [
        Job(spec, heading, store.files_for(spec, out, heading), timeout)
        for spec, heading in headings.items()
    ]


def saved(job: Job) -> GameResult | None:
    """A game that never ended is played again."""
    result = store.load(job.files)
    return result if result and result.result != "error" else None


def play_all(
    jobs: Sequence[Job],
    pool: Pool,
    fresh: bool = False,
    tell: Callable[[GameResult, bool], None] = lambda result, is_new: None,
) -> list[GameResult]:
    """The results, in the order of the jobs."""
    results = {index: old for index, job in enumerate(jobs) if not fresh and (old := saved(job))}
    for result in results.values():
        tell(result, False)
    left = [index for index in range(len(jobs)) if index not in results]
    with closing(pool([jobs[index] for index in left])) as finished:
        for position, result in finished:
            results[left[position]] = result
            tell(result, True)
    return [results[index] for index in range(len(jobs))]


def local_pool(workers: int | None = None, report: Report = lambda line: None) -> Pool:
    def play(jobs: Sequence[Job]) -> Finished:
        # Otherwise each game's process would compile the same kernels.
        for engine in {job.spec.engine for job in jobs}:
            fill_cache(engine, report)
        report("Playing")
        stop, threads = threading.Event(), ThreadPoolExecutor(workers or cores())
        try:
            games = {threads.submit(worker.run, job, stop): index for index, job in enumerate(jobs)}
            yield from ((games[game], game.result()) for game in as_completed(games))
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)

    return play


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1
