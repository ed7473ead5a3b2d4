"""How right and how fast `holdfast review` is, on real replays and an hour's recording."""

import json
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sc2.data import Result
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.clock import clock, loops
from lab.bench import Figure, real_data
from lab.bench._stage import AWAY, HOME, SIZE, Stage

_OPENING = loops(360)  # the known openings end here
_HOUR = loops(3600)
_STEP = 8
_ARMIES = {"own": {U.SCV: 70, U.MARINE: 100, U.SIEGETANK: 10}, "enemy": {U.ZERGLING: 160}}
_STRUCTURES = {"own": (U.SUPPLYDEPOT, HOME), "enemy": (U.SPINECRAWLER, AWAY)}
_MEGABYTE = 1e6


def run(quick: bool) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        yield from _recording(Path(folder), quick)
        yield from _replays(Path(folder), quick)


def _review(out: Path, *arguments: object) -> tuple[dict[str, Any], float, float]:
    """The command as a user runs it: its JSON, and its CPU and wall seconds with the start-up."""
    command = [sys.executable, "-c", "from lab.cli.main import main; main()", "review", "--json"]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(
        [*command, "--out", str(out), *map(str, arguments)], capture_output=True, check=True
    )
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - started
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads(done.stdout), cpu, wall


def _warm_seconds(out: Path, file: Path, quick: bool) -> float:
    _review(out, file)
    return median(_review(out, file)[1] for _ in range(1 if quick else 5))


def _recording(out: Path, quick: bool) -> Iterator[Figure]:
    path, engine = out / "hour.holdfast", "scripted game"
    step_seconds = _record_an_hour(path)
    yield Figure("recorder, a step with 440 units", 1e3 * step_seconds, "ms", engine)
    yield Figure("60-minute recording, file", path.stat().st_size / _MEGABYTE, "MB", engine)
    seconds = _warm_seconds(out, path, quick)
    yield Figure("60-minute recording, review", seconds, "CPU s", engine, at_most=10)
    size = (out / "hour.html").stat().st_size / _MEGABYTE
    yield Figure("60-minute recording, page", size, "MB", engine, at_most=20)


def _record_an_hour(path: Path) -> float:
    """Worse than any real game: two full armies, always in sight, moving and dying."""
    stage, chance, spent = Stage(path), np.random.default_rng(0), 0.0
    for side, army in _ARMIES.items():
        structure, home = _STRUCTURES[side]
        stage.add(side, structure, 50, home)
        for kind, count in army.items():
            stage.add(side, kind, count, home)
    for step in range(_HOUR // _STEP):
        for side in _ARMIES:
            units = getattr(stage, side)
            for axis in "xy":
                moves = chance.normal(0, 0.7, len(units)) * ~units["structure"]
                units[axis] = (units[axis] + moves).clip(1, SIZE - 1)
            if step % 4 == 0:
                victim = units[chance.choice(np.flatnonzero(~units["structure"]))]
                stage.kill([int(victim["tag"])])
                stage.add(side, U(victim["type"]), at=(victim["x"], victim["y"]))
        stage.journal.note(stage.loop, "stance", "main", "attack", f"margin {chance.random():.2f}")
        started = time.process_time()
        stage.play(_STEP, _STEP)
        spent += time.process_time() - started
    stage.finish(Result.Tie)
    return spent / (_HOUR // _STEP)


def _replays(out: Path, quick: bool) -> Iterator[Figure]:
    folder = real_data() / "replays"
    total = len(list(folder.glob("*.SC2Replay")))
    document, cpu, wall = _review(out, folder)
    reviews = {Path(review["files"][0]): review for review in document["reviews"]}
    untracked = sum("no tracker events" in each["reason"] for each in document["skipped"])
    note = f"{len(reviews)} reviewed, {untracked} with no tracker events, of {total}"
    yield Figure("replays answered", len(reviews) + untracked, "", "sc2", total, note=note)
    yield Figure("the whole folder", cpu, "CPU s", "sc2", note=f"{wall:.1f} s by the clock")
    yield from _start_loops({file.name: review for file, review in reviews.items()})
    long = [file for file in reviews if reviews[file]["game_loops"] >= _HOUR / 3]
    for file in sorted(long, key=lambda file: -file.stat().st_size)[: 1 if quick else 2]:
        name = f"replay of {clock(reviews[file]['game_loops'])}"
        seconds = _warm_seconds(out, file, quick)
        yield Figure(name, seconds, "CPU s", "sc2", at_most=2, note=file.name)


def _start_loops(reviews: dict[str, Any]) -> Iterator[Figure]:
    """An item that only one side lists counts as wrong by the whole length of the opening."""
    errors: dict[bool, list[int]] = {True: [], False: []}
    for opening in json.loads((real_data() / "openings.json").read_text())["openings"]:
        starts: dict[tuple[str, bool], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        player = reviews[opening["file"]]["players"][opening["player_id"] - 1]
        ours = [(each["item"], each["kind"], each["start_loop"]) for each in player["build_order"]]
        known = [(each["name"].upper(), each["kind"], each["start"]) for each in opening["items"]]
        for source, items in enumerate((ours, known)):
            for name, kind, loop in items:
                if loop <= _OPENING:
                    starts[name, kind in ("structure", "addon")][source].append(loop)
        for (_, is_structure), (found, expected) in starts.items():
            errors[is_structure] += [abs(a - b) for a, b in zip(found, expected, strict=False)]
            errors[is_structure] += [_OPENING] * abs(len(found) - len(expected))
    for is_structure, name, bound in (True, "structure", 0), (False, "other", loops(1)):
        worst, note = max(errors[is_structure]), f"{len(errors[is_structure]):,} items"
        yield Figure(f"worst {name} start error", worst, "loops", "sc2", at_most=bound, note=note)
