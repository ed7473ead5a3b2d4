"""The process in which someone else's bot plays, with none of our names in its way."""

import asyncio
import importlib.util
import random
import runpy
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from lab.matches.processes import tether

CANNOT_LOAD = 2
# Bots commonly have modules of their own by these names.
_OUR_PACKAGES = ("bot", "ladder", "lab", "maps")


def main() -> None:
    """Arguments: SEED FILE:CLASS RACE URL START_PORT REALTIME, or SEED run.py ARGUMENTS..."""
    tether()
    seed, target, *arguments = sys.argv[1:]
    random.seed(int(seed))
    if target.endswith(".py"):
        _make_room(Path.cwd())
        sys.argv = [target, *arguments]
        runpy.run_path(target, run_name="__main__")
    else:
        _play_class(target, *arguments)


def _play_class(target: str, race: str, url: str, start_port: str, realtime: str) -> None:
    # Imported late, since a ladder bot brings its own copy of sc2.
    from loguru import logger
    from sc2.client import Client
    from sc2.data import Race
    from sc2.player import Bot

    from ladder.client import connect, ports_after, take_seat

    async def play(bot: Bot) -> None:
        async with connect(url) as socket:
            await take_seat(Client(socket), bot, realtime == "True", ports_after(int(start_port)))

    logger.remove()
    logger.add(sys.stderr, level="INFO", diagnose=False)
    try:
        bot = Bot(Race[race], _create(target))
    except Exception as error:
        logger.exception("Loading the bot failed")
        print(f"{type(error).__name__}: {error}".replace("\n", " "), file=sys.stderr)
        sys.exit(CANNOT_LOAD)
    asyncio.run(play(bot))


def _create(target: str) -> Any:
    from sc2.bot_ai import BotAI

    file, _, name = target.rpartition(":")
    module = _import(Path(file))
    bots = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, BotAI) and value is not BotAI
    }
    if name not in bots:
        raise LookupError(f"it has no BotAI called {name!r}, only: {', '.join(bots) or 'none'}")
    return bots[name]()


def _import(file: Path) -> Any:
    """As a member of its package if it is in one, so that its relative imports work."""
    root = file.parent
    while (root / "__init__.py").exists():
        root = root.parent
    _make_room(root, file.parent, Path.cwd())
    name = ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    if root != file.parent:
        return importlib.import_module(name)
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def _make_room(*folders: Path) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] in _OUR_PACKAGES]:
        del sys.modules[name]
    sys.path[:1] = map(str, folders)  # in place of the project's root
    # A folder with no __init__.py would lose to our installed package of the same name.
    for name in _OUR_PACKAGES:
        own = next((folder / name for folder in folders if any(folder.glob(f"{name}/*.py"))), None)
        if own and not (own / "__init__.py").exists():
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(own)]
            sys.modules[name] = importlib.util.module_from_spec(spec)
