"""`holdfast ladder`"""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.errors import InputError
from bot.names import resolve
from bot.rules.clock import clock
from lab.cli import output, progress
from lab.cli.options import option
from lab.matches.checking import checked
from lab.matches.rehearsal import Rehearsal, rehearse
from lab.matches.spec import GameSpec
from ladder import environments, pack, upload
from ladder.errors import RunError

app = output.new_app(no_args_is_help=True, help="Pack, rehearse and upload the AI Arena zip.")
DIST = Path("dist")

Out = Annotated[Path, option("out")]
Python = Annotated[Path | None, typer.Option(help="A CPython 3.12, if none is found.")]


@app.command("pack")
def pack_zip(
    out: Out = DIST,
    config: Annotated[Path | None, option("config")] = None,
    python: Python = None,
    as_json: output.Json = False,
) -> None:
    """Build the zip, with every kernel compiled ahead of time."""
    with progress.line() as report:
        archive = _pack(out, python, config, report)
    output.say(f"Packed {archive} ({archive.stat().st_size / upload.MIB:.1f} MiB)")
    _finish(archive, as_json)


@app.command()
def check(
    archive: Annotated[
        Path | None, typer.Argument(metavar="[ZIP]", help="By default a new one is packed.")
    ] = None,
    out: Out = DIST,
    image: Annotated[
        list[str] | None, typer.Option(help=f"{' or '.join(environments.IMAGES)}; both by default.")
    ] = None,
    plain: Annotated[bool, typer.Option("--plain", help="Delete the compiled kernels.")] = False,
    map: Annotated[str | None, option("map")] = None,
    race: Annotated[str | None, option("race")] = None,
    difficulty: Annotated[str, option("difficulty")] = GameSpec.difficulty,
    build: Annotated[str | None, option("build")] = None,
    opponent: Annotated[str | None, option("opponent")] = None,
    seed: Annotated[int, option("seed")] = GameSpec.seed,
    minutes: Annotated[float, option("minutes")] = GameSpec.minutes,
    python: Python = None,
    as_json: output.Json = False,
) -> None:
    """Play the zip in the sandbox as the ladder would, with only the ladder's packages."""
    spec = checked(GameSpec("sandbox", map, race, difficulty, build, opponent, seed, minutes))
    images = [resolve(name, environments.IMAGES, "image") for name in image or environments.IMAGES]
    interpreter, games = environments.find_python(python), []
    with progress.line() as report:
        archive = archive or _pack(out, python, None, report)
        upload.inspect(archive)
        for name in images:
            report(f"Preparing the packages of image {name}")
            clean = environments.prepare(interpreter, environments.IMAGES[name])
            game = rehearse(archive, clean, spec, out / f"check-{name}", plain, report)
            games.append(_describe(name, game, plain))
    _finish(archive, as_json, engine="sandbox", rehearsals=games)
    if any(game["problems"] for game in games):
        raise RunError("the zip is not ready for the ladder")


@app.command("upload")
def upload_zip(
    archive: Annotated[
        Path | None, typer.Argument(metavar="[ZIP]", help="By default the one packed in --out.")
    ] = None,
    bot_id: Annotated[
        int | None, typer.Option(envvar="AIARENA_BOT_ID", min=1, help="The number in its address.")
    ] = None,
    out: Out = DIST,
    url: Annotated[str, typer.Option(envvar="AIARENA_URL", help="The site.")] = upload.SITE,
    limit_mib: Annotated[int, typer.Option(help="Your account's limit.")] = upload.LIMIT_MIB,
    as_json: output.Json = False,
) -> None:
    """Send the zip to AI Arena. The token is read from AIARENA_TOKEN."""
    archive = archive or out / pack.ZIP_NAME
    if bot_id is None:
        raise InputError("give --bot-id, or set AIARENA_BOT_ID: the number in your bot's address")
    if not archive.is_file():
        raise InputError(f"there is no {archive}: run `holdfast ladder pack` first")
    with progress.line() as report:
        report(f"Uploading {archive}")
        upload.upload(archive, bot_id, url, limit_mib)
    output.say(f"Uploaded {archive} as bot {bot_id}")
    _finish(archive, as_json)


def _pack(
    out: Path, python: Path | None, config: Path | None, report: Callable[[str], None]
) -> Path:
    report(f"Compiling kernels for Python {environments.PYTHON} (a minute or two, if they changed)")
    return pack.pack(out, python, config)


def _describe(image: str, game: Rehearsal, plain: bool) -> dict[str, Any]:
    conduct, problems = game.conduct, game.problems(plain)
    line = f"Image {image}: {conduct.verdict} at {clock(conduct.game_loops)}"
    line += f" against {game.opponent}, in the sandbox"
    if conduct.connect_seconds is not None:
        line += f"; connected in {conduct.connect_seconds:.1f} s"
        line += f", longest silence {conduct.longest_silence:.2f} s"
    output.say(line, "red" if problems else "green")
    for problem in problems:
        output.say(f"  {problem} (see {game.folder})", "red")
    return {"image": image, "opponent": game.opponent, **asdict(conduct), "problems": problems}


def _finish(archive: Path, as_json: bool, **more: Any) -> None:
    if as_json:
        output.print_json({"zip": archive, "bytes": archive.stat().st_size, **more})
