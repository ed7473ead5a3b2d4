"""`holdfast match`"""

import math
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import progress as bars

from bot.errors import InputError
from bot.files import write_atomically
from bot.rules.clock import clock
from lab.cli import output, progress
from lab.cli.options import option
from lab.matches import cluster, reports, series, standings
from lab.matches.checking import checked
from lab.matches.spec import GameResult, GameSpec
from lab.matches.standings import Standings
from lab.matches.worker import Job
from ladder.errors import RunError

app = output.new_app()
GAMES_LIMIT = 20_000
DEFAULT_GAMES = 4
DEFAULT_CONFIG = "default"
Words = list[str] | None


@app.command()
def match(
    engine: Annotated[Words, option("engine")] = None,
    map: Annotated[Words, option("map")] = None,
    race: Annotated[Words, option("race")] = None,
    difficulty: Annotated[Words, option("difficulty")] = None,
    build: Annotated[Words, option("build")] = None,
    opponent: Annotated[Words, option("opponent")] = None,
    seed: Annotated[list[int] | None, option("seed")] = None,
    minutes: Annotated[list[float] | None, option("minutes")] = None,
    realtime: Annotated[bool, option("realtime")] = False,
    config: Annotated[Words, option("config")] = None,
    out: Annotated[Path, option("out")] = Path("games/match"),
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=GAMES_LIMIT,
            metavar="N",
            help=f"Seeds played, from each --seed up. 1 with --seed, else {DEFAULT_GAMES}.",
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="One for each core by default.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = None,
    timeout: Annotated[float, typer.Option(min=1, metavar="SECONDS", help="For one game.")] = 7200,
    fresh: Annotated[bool, typer.Option("--fresh", help="Play saved games again.")] = False,
    min_win_rate: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="RATE", help="Exit 1 below this, such as 0.9."),
    ] = None,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write JUnit XML here.")
    ] = None,
    as_json: output.Json = False,
) -> None:
    """Play opponents x maps x seeds, and print win rates. A stopped match resumes.

    Repeat an option to play each of its values. `--config default --config FILE` compares two.
    """
    seeds = _seeds(seed, games)
    configs = [None if name == DEFAULT_CONFIG else name for name in config or []]
    specs = _combine(
        seeds,
        engine=engine or ["auto"],
        opponent=opponent,
        race=race,
        difficulty=difficulty,
        build=build,
        map=map,
        minutes=minutes,
        realtime=[realtime],
        config=configs,
    )
    out = out.expanduser()
    out.mkdir(parents=True, exist_ok=True)
    jobs = series.jobs_for(specs, out, timeout)
    results = _play(jobs, workers, scheduler, fresh)
    table = _publish([job.spec for job in jobs], results, out, junit, min_win_rate, as_json)
    if table.total.errors:
        raise RunError(f"{table.total.errors} of {len(results)} games had an error")
    if min_win_rate is not None and table.total.win_rate < min_win_rate:
        raise RunError(f"the win rate of {table.total.win_rate:.1%} is under {min_win_rate:.1%}")


def _seeds(firsts: list[int] | None, games: int | None) -> list[int]:
    games = games or (1 if firsts else DEFAULT_GAMES)
    return sorted({first + offset for first in firsts or [0] for offset in range(games)})


def _combine(seeds: list[int], **options: Sequence[Any] | None) -> list[GameSpec]:
    given = {name: values for name, values in options.items() if values}
    if (total := len(seeds) * math.prod(map(len, given.values()))) > GAMES_LIMIT:
        raise InputError(f"that is {total} games, and a match has at most {GAMES_LIMIT}")
    pairings = (dict(zip(given, values, strict=True)) for values in product(*given.values()))
    specs = [checked(GameSpec(**pairing, seed=seeds[-1])) for pairing in pairings]
    checked(replace(specs[0], seed=seeds[0]))
    return [replace(spec, seed=seed) for spec in specs for seed in seeds]


def _play(
    jobs: list[Job], workers: int | None, scheduler: str | None, fresh: bool
) -> list[GameResult]:
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        *(bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn()),
    )
    live = output.err.is_terminal
    with bars.Progress(*columns, console=output.err, transient=True, disable=not live) as bar:
        task, log = bar.add_task("Starting", total=len(jobs)), progress.occasionally()

        def report(text: str) -> None:
            bar.update(task, description=text) if live else log(text)

        def tell(game: GameResult, is_new: bool) -> None:
            bar.advance(task)
            ending = game.failure or f"{game.result} at {clock(game.game_loops)}"
            output.err.print(
                f"{bar.tasks[0].completed:.0f}/{len(jobs)} {game.opponent}, {game.map}, "
                f"seed {game.seed}: {ending}{'' if is_new else ' (saved earlier)'}",
                soft_wrap=True,
            )

        pool = (
            cluster.dask_pool(scheduler, report)
            if scheduler
            else series.local_pool(workers, report)
        )
        return series.play_all(jobs, pool, fresh, tell)


def _publish(
    specs: list[GameSpec],
    results: list[GameResult],
    out: Path,
    junit: Path | None,
    min_win_rate: float | None,
    as_json: bool,
) -> Standings:
    table, names = standings.standings(specs, results), standings.row_names(specs, results)
    _print(table, reports.failures(names, results))
    write_atomically(out / "summary.md", reports.markdown(names, results, table))
    if junit:
        write_atomically(junit, reports.junit(names, results, table, min_win_rate))
    output.say(f"Summary: {out / 'summary.md'}")
    output.say(f"Reports: holdfast review {shlex.quote(str(out))}")
    if as_json:
        output.print_json(
            {
                "engine": table.engine,
                "games": [asdict(game) for game in results],
                "win_rate": table.total.win_rate,
                "interval": table.total.interval,
                "errors": table.total.errors,
                "rows": [asdict(row) for row in table.rows],
                "comparisons": [asdict(comparison) for comparison in table.comparisons],
            }
        )
    return table


def _print(table: Standings, failures: Iterable[str]) -> None:
    grid = output.table(*standings.HEADERS, title=f"Engine: {table.engine}")
    for column in grid.columns[1:]:
        column.justify, column.no_wrap = "right", True
    for row in table.rows:
        grid.add_row(*row.cells())
    if len(table.rows) > 1:
        grid.add_row(*table.total.cells(), style="bold")
    output.out.print(grid)
    for comparison in table.comparisons:
        output.say(str(comparison))
    for failure in failures:
        output.say(failure, "red")
