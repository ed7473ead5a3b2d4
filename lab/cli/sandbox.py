"""`holdfast sandbox`"""

import asyncio
import shlex
from pathlib import Path
from typing import Annotated

import typer

from lab.cli import output, progress
from lab.matches import rivals, standin, warming
from lab.sandbox import server

app = output.new_app(no_args_is_help=True, help="Run the sandbox for anyone's bot.")


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 5000,
    host: Annotated[str, typer.Option(help="The protocol has no passwords.")] = "127.0.0.1",
    as_json: output.Json = False,
) -> None:
    """Serve the StarCraft II protocol until Ctrl-C. Sparring bots take the computer's slots."""
    asyncio.run(_serve(host, port, as_json))


async def _serve(host: str, port: int, as_json: bool) -> None:
    async with server.serve(host, port, rivals.spar) as sandbox:
        with progress.line() as report:
            warming.warm_sandbox(report)
        output.say(f"The sandbox is at {sandbox.url}. Ctrl-C stops it.")
        if as_json:
            output.print_json({"url": sandbox.url, "port": sandbox.port})
        await asyncio.Event().wait()


@app.command()
def install(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    maps: Annotated[
        list[str] | None,
        typer.Option(
            "--map",
            metavar="NAME|FILE|NAME=MAP",
            help="A name that your script asks for, a capture or layout, or both. Repeatable.",
        ),
    ] = None,
    as_json: output.Json = False,
) -> None:
    """Write a stand-in for the game, so that a bot's own run_game script plays in the sandbox."""
    folder = folder.expanduser().absolute()
    played = standin.install(folder, maps or [])
    names = (
        name if name == file.stem else f"{name} (as {file.stem})" for name, file in played.items()
    )
    output.say(f"Maps: {', '.join(names)}")
    output.say(f"Now run: SC2PATH={shlex.quote(str(folder))} python your_bot.py")
    if as_json:
        output.print_json({"sc2path": folder, "maps": played})
