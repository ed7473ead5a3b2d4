"""One game of Holdfast, on either engine."""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
from loguru import logger
from sc2.data import Race
from sc2.player import Bot

from bot import config
from bot.player import Holdfast
from bot.recording import SUFFIX, Recorder
from bot.rules.clock import clock
from lab.matches import install, processes, rivals, starcraft
from lab.matches.checking import checked
from lab.matches.embedded import sandbox
from lab.matches.host import Host, Outcome, Rival, Setup
from lab.matches.spec import GameFiles, GameResult, GameSpec, file_name
from lab.matches.warming import warm
from lab.review.summary import marks_and_tanks
from ladder import logs

Report = Callable[[str], None]


def play(
    spec: GameSpec, out: Path, name: str | None = None, report: Report = lambda line: None
) -> GameResult:
    """Play, and leave the game's files in `out`. `report` is given a line of progress at times."""
    spec = checked(spec)
    started = processes.cpu_seconds()
    out.mkdir(parents=True, exist_ok=True)
    warm(spec.engine, report)
    heading = describe(spec)
    files = GameFiles(out, name) if name else _unused_files(out, heading)
    rival = rivals.create(spec, files[".opponent.log"])
    with logs.to_file(files[".log"]):
        player = _player(spec, heading, files)
        outcome = _host(spec, player, rival, files, report)
    return replace(
        heading,
        result=outcome.result.name.lower(),
        game_loops=outcome.game_loops,
        errors=player.errors,
        opponent_errors=int(outcome.rival_error is not None),
        step_ms=_step_ms(player.step_seconds),
        digest=outcome.digest,
        unsupported=dict(outcome.unsupported),
        failure=_failure(player, outcome),
        recording=str(files[SUFFIX]),
        replay=str(files[".SC2Replay"]) if files[".SC2Replay"].exists() else None,
        log=str(files[".log"]),
        **marks_and_tanks(files[SUFFIX]),
        cpu_seconds=round(processes.cpu_seconds() - started, 2),
    )


def describe(spec: GameSpec) -> GameResult:
    """What is known of a checked game before it is played."""
    engine, opponent = spec.engine, rivals.create(spec, Path()).name
    if engine == "sc2" and install.require().is_stand_in:
        engine, opponent = "sandbox", opponent.replace("built-in", "sparring")
    map_name = Path(spec.map or "").stem
    return GameResult(engine, map_name, opponent, spec.seed, "error", config=spec.config)


def _unused_files(out: Path, heading: GameResult) -> GameFiles:
    """Claims a name by creating its log, so that games started together keep apart."""
    stem = file_name(time.strftime("%Y%m%d-%H%M%S"), heading.map, heading.opponent)
    for number in count(1):
        files = GameFiles(out, stem if number == 1 else f"{stem}_{number}")
        with suppress(FileExistsError):
            files[".log"].touch(exist_ok=False)
            break
    return files


def _player(spec: GameSpec, heading: GameResult, files: GameFiles) -> Holdfast:
    settings = config.load(Path(spec.config)) if spec.config else config.Config()
    about = {key: getattr(heading, key) for key in ("engine", "map", "opponent", "seed")}
    return Holdfast(settings, spec.seed, Recorder(files[SUFFIX], about))


def _host(
    spec: GameSpec, player: Holdfast, rival: Rival, files: GameFiles, report: Report
) -> Outcome:
    def tick(loop: int) -> None:
        if loop:
            now = player.state.common
            supply = f"supply {now.food_used}/{now.food_cap}, {now.food_workers} workers"
            report(f"{clock(loop)} against {rival.name}: {supply}")

    assert spec.map
    setup = Setup(spec.map, spec.seed, spec.minutes * 60, spec.realtime)
    if spec.engine == "sc2":
        setup = replace(
            setup, map_path=starcraft.map_path(Path(spec.map)), replay=files[".SC2Replay"]
        )
    report("Starting StarCraft II" if spec.engine == "sc2" else "Starting the sandbox")
    random.seed(spec.seed)
    host = Host(setup, Bot(Race.Terran, player, "Holdfast"), rival)
    outcome = asyncio.run(host.play(starcraft.starcraft if spec.engine == "sc2" else sandbox, tick))
    if outcome.rival_error:
        logger.opt(exception=outcome.rival_error).error("The opponent failed")
    return outcome


def _failure(player: Holdfast, outcome: Outcome) -> str | None:
    if player.errors:
        return f"our bot survived {player.errors} errors, in {', '.join(player.faults)}"
    return f"the opponent failed: {outcome.rival_error!r}" if outcome.rival_error else None


def _step_ms(seconds: list[float]) -> dict[str, float]:
    times = 1000 * np.array(seconds or [0.0])
    figures = {"mean": times.mean(), "p99": np.percentile(times, 99), "max": times.max()}
    return {key: round(float(value), 3) for key, value in figures.items()}
