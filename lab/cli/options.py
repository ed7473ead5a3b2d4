"""The options that describe a game, for every command that plays one."""

from typing import Any

import typer

_HELP = {
    "engine": ("auto|sc2|sandbox", "auto is StarCraft II where it is installed."),
    "map": ("NAME|FILE", "`holdfast maps` lists them."),
    "race": ("RACE", "The opponent's: terran (the default), zerg, protoss or random."),
    "difficulty": (
        "LEVEL",
        "The opponent's: veryeasy to veryhard, or a cheat such as cheatinsane.",
    ),
    "build": ("BUILD", "The opponent's: rush, timing, power (the default), macro, air or random."),
    "opponent": (
        "WHO",
        "A sparring build, idle, self, FILE.py:Class (with --race), or a ladder bot (folder, zip).",
    ),
    "seed": ("N", "In the sandbox, the same seed gives the same game."),
    "minutes": ("N", "Call a tie at this time on the game's clock."),
    "realtime": (None, "Play at the speed that people do."),
    "config": ("FILE", "A TOML file that overrides the bot's settings."),
    "out": ("DIR", "Where the files go."),
}


def option(name: str) -> Any:
    metavar, text = _HELP[name]
    return typer.Option(f"--{name}", metavar=metavar, help=text)
