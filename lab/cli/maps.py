"""`holdfast maps`"""

import asyncio
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.color import Color
from rich.style import Style
from rich.text import Text

from bot.errors import InputError
from lab.cli import output
from lab.matches import install
from lab.sandbox import maps
from lab.sandbox.maps import capture, picture
from lab.sandbox.maps.library import USERS

app = output.new_app()
_UPPER_HALF = "\u2580"


@app.callback(invoke_without_command=True)
def overview(context: typer.Context, as_json: output.Json = False) -> None:
    """List the maps that each engine can play."""
    if context.invoked_subcommand:
        return
    rows = [_describe(name, path) for name, path in maps.available().items()]
    game = install.find()
    if game and not game.is_stand_in:
        rows += [{"name": n, "engine": "sc2", "file": file} for n, file in game.maps().items()]
    if as_json:
        output.print_json({"maps": rows})
        return
    table = output.table("Map", "Engine", "Spawns", "Playable", "File")
    table.columns[-1].overflow = "fold"
    for row in rows:
        size = "x".join(map(str, row.get("playable", ())))
        file = row.get("error") or str(row["file"])
        table.add_row(row["name"], row["engine"], str(row.get("spawns", "")), size, file)
    output.out.print(table)


@app.command()
def show(name: Annotated[str, typer.Argument(help="A layout or capture, or its file.")]) -> None:
    """Draw a map in the terminal."""
    game_map = maps.load(name)
    pixels = picture.pixels(game_map)
    every = -(-pixels.shape[1] // output.out.width)
    rows = pixels[::every, ::every].tolist()
    for upper, lower in zip(rows[::2], rows[1::2], strict=False):
        cells = (
            (_UPPER_HALF, Style(color=Color.from_rgb(*above), bgcolor=Color.from_rgb(*below)))
            for above, below in zip(upper, lower, strict=True)
        )
        if output.out.color_system:
            output.out.print(Text.assemble(*cells))
    output.say(
        f"{game_map.name}: {len(game_map.starts)} spawns, {len(game_map.neutrals)} neutral units"
    )
    if not output.out.color_system:
        output.say("The picture needs a terminal with colour.")


@app.command("capture")
def capture_map(
    name: Annotated[str, typer.Argument(help="A map of the installed game, or its .SC2Map file.")],
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = USERS,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier capture.")] = False,
    as_json: output.Json = False,
) -> None:
    """Start StarCraft II on a map, and save its first frame for the sandbox."""
    from lab.matches.capturing import first_frame  # slow to import, and listing has no need of it

    source = install.require().find_map(name)
    target = out / f"{source.stem}.xz"
    if target.exists() and not force:
        raise InputError(f"{target} exists; add --force to replace it")
    capture.write(asyncio.run(first_frame(source)), target)
    row = _describe(target.stem, target)
    if as_json:
        output.print_json(row)
    else:
        output.say(row.get("error") or f"Wrote {target}")


def _describe(name: str, path: Path) -> dict[str, Any]:
    row = {"name": name, "engine": "sandbox", "file": path}
    try:
        game_map = maps.load(path)
    except InputError as error:
        return {**row, "error": str(error)}
    x0, y0, x1, y1 = game_map.playable
    return {**row, "spawns": len(game_map.starts), "playable": [x1 - x0, y1 - y0]}
