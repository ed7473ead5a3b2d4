"""The `holdfast` command. Only the subcommand that was asked for is imported."""

import importlib
import signal
import sys
from contextlib import nullcontext
from importlib import metadata
from typing import Annotated

import typer

from bot.errors import InputError
from lab.cli import output
from ladder import logs
from ladder.errors import RunError

# Each name is a module of this package that has a Typer called `app`.
COMMANDS = {
    "play": "Play one game.",
    "match": "Play many games, and print win rates.",
    "plan": "Find the fastest build order to a goal, or time one of your own.",
    "fight": "Predict a fight between two armies, or play it in the sandbox.",
    "review": "Show why a game was won or lost, from a replay or a recording.",
    "train": "Train the planner's policy and value network by self-play.",
    "maps": "List and draw maps, or capture one from the installed game.",
    "bench": "Measure the figures that the documentation quotes.",
    "ladder": "Pack, rehearse and upload the AI Arena zip.",
    "sandbox": "Run the sandbox for anyone's bot.",
    "doctor": "Say what is installed, and how to mend what is missing.",
}
FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main(arguments: list[str] | None = None) -> None:
    # So that `kill` and `timeout` clean up as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.exit(run(sys.argv[1:] if arguments is None else arguments))


def run(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        with output.reserved() if "--json" in arguments else nullcontext():
            _dispatch(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    except InputError as error:
        output.complain(str(error))
        return BAD_INPUT
    except RunError as error:
        output.complain(str(error))
        return FAILED
    except OSError as error:
        if error.filename is None:
            raise
        output.complain(f"{error.filename}: {error.strerror}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _dispatch(arguments: list[str]) -> None:
    if arguments and arguments[0] in COMMANDS:
        name, *arguments = arguments
        app, title = importlib.import_module(f"lab.cli.{name}").app, f"holdfast {name}"
    else:
        app, title = _overview(), "holdfast"
    logs.to_terminal()
    app(arguments, prog_name=title)


def _overview() -> typer.Typer:
    """Lists the commands, and answers a mistyped one, without importing any."""
    app = output.new_app(no_args_is_help=True)

    @app.callback(invoke_without_command=True)
    def overview(
        version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    ) -> None:
        """A Terran StarCraft II bot that searches where others follow scripts."""
        if version:
            print(metadata.version("holdfast-sc2"))

    for name, summary in COMMANDS.items():
        app.command(name, help=summary)(lambda: None)
    return app
