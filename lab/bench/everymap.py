"""Five minutes from each spawn of every real map: the bot must expand, with no error."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from bot.player import Holdfast
from bot.world.units import distances
from lab.bench import Figure, real_data
from lab.matches import series, warming
from lab.matches.embedded import play_bots
from lab.sandbox import maps
from lab.sandbox.server import Staging

SECONDS = 300
_QUICK_STRIDE = 20


def run(quick: bool) -> Iterator[Figure]:
    files = sorted(real_data().glob("maps*/*.xz"))[:: _QUICK_STRIDE if quick else 1]
    starts = [(file, spawn) for file in files for spawn in range(len(maps.load(file).starts))]
    warming.warm("sandbox", lambda line: None)
    with ProcessPoolExecutor(1 if quick else series.cores(), get_context("spawn")) as pool:
        faults = list(filter(None, pool.map(fault_from, *zip(*starts, strict=True))))
    yield Figure("starts played", len(starts), note=f"on {len(files)} maps")
    yield Figure(
        "starts with an error or no expansion", len(faults), at_most=0, note="; ".join(faults)
    )


def fault_from(file: Path, spawn: int) -> str | None:
    """Against an idle opponent. The spawn is the seed too, so that the sandbox's variants vary."""
    player, place = Holdfast(seed=spawn), f"{file.stem} spawn {spawn}"
    staging = Staging(spawns=(spawn, 0 if spawn else 1))
    play_bots(player, map=file, seed=spawn, seconds=SECONDS, staging=staging)
    if player.errors or not player.world:
        return f"{place}: errors in {', '.join(player.faults)}"
    world = player.world
    expanded = any(
        (distances(world.halls, base.position) < 1).any() for base in world.layout.bases[1:]
    )
    return None if expanded else f"{place}: no expansion"
