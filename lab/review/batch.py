"""Reviews many games, on all cores."""

import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.errors import InputError
from lab.review import sources
from lab.review.index import INDEX_PAGE, Index, index_of, write_index
from lab.review.report import Game, Refusal, Report, report_on

_FEWEST_FOR_A_POOL = 4  # starting a process takes as long as reviewing two games


@dataclass(frozen=True)
class Batch:
    reports: list[Report]
    refusals: list[Refusal]
    index: Index | None  # for a folder, or several games


def review_all(
    paths: list[Path],
    out: Path,
    player: str | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Batch:
    files = sources.files_in(paths)
    if not files:
        raise InputError(f"no .SC2Replay or .holdfast file is in {', '.join(map(str, paths))}")
    outcomes: list[Report | Refusal] = []
    with _mapper(len(files), workers) as mapper:
        games = _with_pages(sources.pair(files, mapper), out)
        progress(0, len(games))
        for outcome in mapper(report_on, games):
            outcomes.append(outcome)
            progress(len(outcomes), len(games))
    reports = [each for each in outcomes if isinstance(each, Report)]
    refusals = [each for each in outcomes if isinstance(each, Refusal)]
    index = None
    if reports and (len(reports) > 1 or any(path.is_dir() for path in paths)):
        index = index_of(reports, player)
        write_index(index, refusals, out / INDEX_PAGE)
    return Batch(reports, refusals, index)


def _with_pages(games: list[tuple[Path, ...]], out: Path) -> list[Game]:
    """Files of one name get pages of different names, also where case makes no difference."""
    taken, named = {INDEX_PAGE}, []
    for files in games:
        name, copy = f"{files[-1].stem}.html", 1
        while name.casefold() in taken:
            copy += 1
            name = f"{files[-1].stem}-{copy}.html"
        taken.add(name.casefold())
        named.append(Game(files, out / name))
    return named


@contextmanager
def _mapper(jobs: int, workers: int | None) -> Iterator[Callable[..., Iterable[Any]]]:
    if workers == 1 or jobs < _FEWEST_FOR_A_POOL:
        yield map
        return
    pool = ProcessPoolExecutor(
        workers,
        multiprocessing.get_context("spawn"),
        initializer=signal.signal,  # Ctrl-C is for this process to handle
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
