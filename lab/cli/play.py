"""`holdfast play`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from bot.rules.clock import clock
from lab.cli import output, progress
from lab.cli.options import option
from lab.matches import game
from lab.matches.spec import GameResult, GameSpec
from ladder.errors import RunError

app = output.new_app()
_COLOURS = {"victory": "green", "defeat": "red", "tie": "yellow"}
_ENGINES = {"sandbox": "the sandbox", "sc2": "StarCraft II"}


@app.command()
def play(
    engine: Annotated[str, option("engine")] = "auto",
    map: Annotated[str | None, option("map")] = None,
    race: Annotated[str | None, option("race")] = None,
    difficulty: Annotated[str, option("difficulty")] = GameSpec.difficulty,
    build: Annotated[str | None, option("build")] = None,
    opponent: Annotated[str | None, option("opponent")] = None,
    seed: Annotated[int, option("seed")] = GameSpec.seed,
    minutes: Annotated[float, option("minutes")] = GameSpec.minutes,
    realtime: Annotated[bool, option("realtime")] = False,
    config: Annotated[str | None, option("config")] = None,
    out: Annotated[Path, option("out")] = Path("games"),
    as_json: output.Json = False,
) -> None:
    """Play one game, and write its log, recording and report."""
    spec = GameSpec(engine, map, race, difficulty, build, opponent, seed, minutes, realtime, config)
    with progress.line() as report:
        result = game.play(spec, out.expanduser(), report=report)
        report("Writing the report")
        page = _write_report(result)
    _summarise(result, page)
    if as_json:
        output.print_json({**asdict(result), "report": page})
    if result.failure:
        raise RunError(f"{result.failure} (see {result.log})")


def _write_report(result: GameResult) -> Path:
    from lab.review.report import write_report  # The game should not wait for these imports.

    return write_report(Path(str(result.recording)))


def _summarise(result: GameResult, page: Path) -> None:
    output.say(
        f"{result.result.capitalize()} at {clock(result.game_loops)} against {result.opponent} "
        f"on {result.map}, in {_ENGINES[result.engine]} (seed {result.seed})",
        f"bold {_COLOURS.get(result.result, '')}",
    )
    output.say(
        f"{result.errors} errors; a step took {result.step_ms['mean']:.1f} ms on average and "
        f"{result.step_ms['max']:.0f} ms at most; {result.cpu_seconds:.0f} s of CPU in all"
    )
    if result.unsupported:
        output.say(f"Abilities that the sandbox refused: {', '.join(result.unsupported)}", "yellow")
    for label, path in ("Log", result.log), ("Replay", result.replay), ("Report", page):
        if path:
            output.say(f"{label}: {path}")
