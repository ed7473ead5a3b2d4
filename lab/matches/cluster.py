"""Plays a match's games on Dask workers, which need no disk in common with us."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from bot.errors import InputError
from bot.files import write_atomically
from lab.matches import outsiders, store, worker
from lab.matches.series import Finished, Pool
from lab.matches.spec import GameFiles, GameResult
from lab.matches.warming import Report
from lab.matches.worker import Job
from ladder.errors import RunError

_CONNECT_SECONDS = 10
_INPUT_FIELDS = ("map", "config", "opponent")


def dask_pool(address: str, report: Report = lambda line: None) -> Pool:
    def play(jobs: Sequence[Job]) -> Finished:
        if not jobs:
            return
        with _client(address) as client:
            from distributed import as_completed

            report("Playing" if client.nthreads() else "Waiting for a worker to join the cluster")
            fingerprint = store.code_fingerprint()
            # As tasks, not scattered data, so that a file outlives the worker that held it.
            paths = {path for job in jobs for path in _inputs(job).values()}
            contents = {path: client.submit(bytes, _contents(path)) for path in paths}
            games = {}
            for index, job in enumerate(jobs):
                inputs = {field: contents[path] for field, path in _inputs(job).items()}
                games[client.submit(_play_there, job, inputs, fingerprint, pure=False)] = index
            for game in as_completed(list(games), loop=client.loop):
                index = games.pop(game)
                yield index, _bring_back(jobs[index], game)

    return play


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('--scheduler needs Dask: pip install ".[cluster]"') from error
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error


def _inputs(job: Job) -> dict[str, Path]:
    """The files and folders that travel. A FILE.py:Class is not a path, and stays where it is."""
    paths = {field: Path(getattr(job.spec, field) or "") for field in _INPUT_FIELDS}
    return {field: path for field, path in paths.items() if path.is_absolute() and path.exists()}


def _contents(path: Path) -> bytes:
    if path.is_file():
        return path.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        copy = outsiders.unpack(path, Path(scratch) / "bot")
        return Path(shutil.make_archive(str(copy), "zip", copy)).read_bytes()


def _play_there(job: Job, inputs: dict[str, bytes], fingerprint: str) -> dict[str, bytes]:
    """Runs on a worker, and returns the game's files by suffix."""
    if store.code_fingerprint() != fingerprint:
        raise InputError("a worker has another version of Holdfast: install this one on it")
    with tempfile.TemporaryDirectory() as scratch:
        copies: dict[str, Any] = {}
        for field, content in inputs.items():
            copies[field] = str(Path(scratch, field, Path(getattr(job.spec, field)).name))
            write_atomically(Path(copies[field]), content)
        files = GameFiles(Path(scratch, "out"), job.files.name)
        worker.run(replace(job, spec=replace(job.spec, **copies), files=files))
        return {file.name.removeprefix(files.name): file.read_bytes() for file in files.existing()}


def _bring_back(job: Job, game: Any) -> GameResult:
    from distributed import CancelledError, KilledWorker

    try:
        contents = game.result()
    except KilledWorker:
        return worker.failed(job, "every worker that tried this game died")
    except CancelledError as error:
        raise RunError("the scheduler has gone: run the same command to resume") from error
    for suffix, content in contents.items():
        if suffix != ".json":
            write_atomically(job.files[suffix], content)
    # The result goes last, since it marks the game as done.
    write_atomically(job.files[".json"], contents[".json"])
    result = store.load(job.files)
    assert result
    result = replace(result, config=job.spec.config)
    store.save(job.files, result)
    return result
