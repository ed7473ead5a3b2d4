"""burnysc2's own live-game tests, written against the real game, run unchanged in the sandbox."""

import importlib.util
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from loguru import logger
from sc2.data import Race
from sc2.player import Bot

from lab.bench import Figure, Skipped, real_data
from lab.bench.examples import CHECKOUT
from lab.matches.embedded import play_bots
from lab.sandbox.server import Staging
from lab.sandbox.stage import open_field

SUCCESS = "successful"  # the word that both scripts log for each case that passes
CASES = {"autotest_bot": 12, "queries_test_bot": 24}


def _load(name: str) -> ModuleType:
    path = Path(os.environ.get(CHECKOUT, ""), "test", f"{name}.py").expanduser()
    if CHECKOUT not in os.environ or not path.is_file():
        raise Skipped(f"{CHECKOUT} does not name a checkout of BurnySc2/python-sc2")
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module, search_path = importlib.util.module_from_spec(spec), list(sys.path)
    spec.loader.exec_module(module)
    sys.path[:] = search_path  # the script adds the checkout's own, older library
    return module


def _passed_cases(name: str, seed: int, **where: Any) -> tuple[int, str]:
    """A script ends by calling exit(0). Here that leaves the game instead."""
    module, passed, finished = _load(name), set(), []

    class Watched(module.TestBot):  # type: ignore[name-defined]
        async def on_step(self, iteration: int) -> None:
            try:
                await super().on_step(iteration)
            except SystemExit as end:
                finished.append(not end.code)
                await self.client.leave()

    def note(message: Any) -> None:
        if SUCCESS in message:
            passed.add(message.record["message"])

    sink = logger.add(note, filter=name)
    try:
        play_bots(Watched(), Bot(Race.Zerg, module.EmptyBot()), seed=seed, **where)
    except Exception as error:
        return len(passed), f"seed {seed}: {error!r}"
    finally:
        logger.remove(sink)
    return len(passed), "" if finished == [True] else f"seed {seed}: did not finish"


def run(quick: bool) -> Iterator[Figure]:
    places: dict[str, dict[str, Any]] = {
        "autotest_bot": {"map": real_data() / "maps" / "AcropolisLE.xz"},
        "queries_test_bot": {"staging": Staging(load_map=lambda name: open_field(128))},
    }
    seeds = range(1 if quick else 4)
    for name, cases in CASES.items():
        counts, problems = zip(
            *(_passed_cases(name, s, **places[name]) for s in seeds), strict=True
        )
        note = "; ".join(filter(None, problems))
        clean = sum(
            count == cases and not problem for count, problem in zip(counts, problems, strict=True)
        )
        yield Figure(
            f"{name}: cases passed, worst seed", min(counts), f"of {cases}", at_least=cases
        )
        yield Figure(
            f"{name}: runs that ended cleanly",
            clean,
            f"of {len(seeds)}",
            at_least=len(seeds),
            note=note,
        )
