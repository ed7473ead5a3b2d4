"""What is installed here, and how to mend what is not."""

import importlib.util
import os
import platform
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from sc2 import paths

from bot.errors import InputError
from bot.files import cache_folder
from lab.matches import install
from ladder import environments

OK, NOTE, PROBLEM = "ok", "note", "problem"
_LINUX_DOWNLOADS = "https://github.com/Blizzard/s2client-proto#downloads"
_MAP_DOWNLOADS = "https://aiarena.net/wiki/maps/"


@dataclass(frozen=True)
class Finding:
    """A note is about something that Holdfast can do without."""

    topic: str
    status: str
    found: str
    advice: str = ""


def examine() -> list[Finding]:
    return [_libraries(), _bindings(), _cache(), *_game(), _packing(), _cluster()]


def _libraries() -> Finding:
    versions = (f"{name} {metadata.version(name)}" for name in ("burnysc2", "numba", "numpy"))
    return Finding("Python", OK, ", ".join([platform.python_version(), *versions]))


def _bindings() -> Finding:
    """Two distributions install into the one folder, and the older fails on a new protobuf."""
    names = ("s2clientprotocol", "pys2clientprotocol")
    present = [name for name in names if any(metadata.distributions(name=name))]
    advice = f"pip uninstall {' '.join(names)}, then pip install pys2clientprotocol"
    if len(present) > 1:
        return Finding("Protocol", PROBLEM, f"{' and '.join(present)} overwrite each other", advice)
    try:
        importlib.import_module("s2clientprotocol.sc2api_pb2")
    except Exception as error:
        return Finding("Protocol", PROBLEM, str(error).partition("\n")[0], advice)
    return Finding("Protocol", OK, f"{', '.join(present)}, protobuf {metadata.version('protobuf')}")


def _cache() -> Finding:
    folder = cache_folder()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return Finding("Kernel cache", OK, str(folder))
    return Finding("Kernel cache", PROBLEM, f"cannot write to {folder}", "Set XDG_CACHE_HOME.")


def _game() -> Iterator[Finding]:
    game = install.find()
    if not game:
        status = PROBLEM if os.environ.get("SC2PATH") else NOTE
        found = f"not in {install.expected_base()}, so games are played in the sandbox"
        yield Finding("StarCraft II", status, found, _how_to_install())
        return
    kind = "the sandbox's stand-in" if game.is_stand_in else game.executable.parent.name
    if os.access(game.executable, os.X_OK):
        yield Finding("StarCraft II", OK, f"{kind} in {game.base}")
    else:
        mend = f"chmod +x {shlex.quote(str(game.executable))}"
        yield Finding("StarCraft II", PROBLEM, f"{game.executable} may not be run", mend)
    yield from _maps(game)


def _how_to_install() -> str:
    elsewhere = "If it is somewhere else, set SC2PATH to the folder that holds Versions."
    if paths.PF != "Linux":
        return f"Install it with Battle.net, and start it once. {elsewhere}"
    return (
        f"Get the Linux 4.10 package from {_LINUX_DOWNLOADS} and unzip it in your home folder. "
        "Typing the zip's password accepts Blizzard's AI and Machine Learning License, so that "
        f"step is yours. {elsewhere}"
    )


def _maps(game: install.Install) -> Iterator[Finding]:
    upper, lower = game.base / "Maps", game.base / "maps"
    if maps := game.maps():
        yield Finding("Maps", OK, f"{len(maps)}; the default is {game.find_map(None).stem}")
    else:
        advice = f"Put .SC2Map files in {upper} or ./maps. The ladder's are at {_MAP_DOWNLOADS}"
        yield Finding("Maps", PROBLEM, "none", advice)
    if paths.PF == "Linux" and upper.is_dir() and not lower.exists() and not game.is_stand_in:
        found = "the game looks in `maps`, not `Maps`: Holdfast copes, but other bots may not"
        yield Finding("Map folder", NOTE, found, f"ln -s Maps {shlex.quote(str(lower))}")


def _packing() -> Finding:
    try:
        python: Path = environments.find_python()
    except InputError as error:
        return Finding("Ladder zip", NOTE, "cannot be packed here", str(error))
    if not shutil.which("gcc"):
        return Finding("Ladder zip", NOTE, "cannot be packed here", "Install gcc.")
    return Finding("Ladder zip", OK, f"packed with {python}")


def _cluster() -> Finding:
    if importlib.util.find_spec("distributed"):
        return Finding("Dask", OK, metadata.version("distributed"))
    return Finding("Dask", NOTE, "only --scheduler needs it", 'pip install ".[cluster]"')
