"""python-sc2's example bots, unmodified, each in its own process against an idle opponent."""

import asyncio
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sc2.bot_ai import BotAI
from sc2.data import Race, Result
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.player import Bot

from bot.rules import wishlist
from bot.rules.clock import clock
from lab.bench import Figure, Skipped
from lab.matches import outsiders
from lab.matches.embedded import sandbox
from lab.matches.host import Host, Setup
from lab.sandbox import maps
from lab.sparring.recipes import counts_as

CHECKOUT = "HOLDFAST_PYTHON_SC2"
_WATCH_STEP = 32
_ATTACK_MINUTES = 18


@dataclass(frozen=True)
class Example:
    target: str
    race: str
    shows: str  # what it must have at one time, if it carries out its strategy
    peaceful_minutes: float | None = None  # how long to watch one that never attacks


# terran/ramp_wall.py is left out: it draws debug boxes over whole grids in every step.
EXAMPLES = (
    Example("worker_rush.py:WorkerRushBot", "Zerg", "12 drones"),
    Example("terran/proxy_rax.py:ProxyRaxBot", "Terran", "3 barracks, 15 marines"),
    Example("protoss/cannon_rush.py:CannonRushBot", "Protoss", "forge, 3 cannons"),
    Example("zerg/zerg_rush.py:ZergRushBot", "Zerg", "queen, 10 zerglings"),
    Example("terran/mass_reaper.py:MassReaperBot", "Terran", "orbital, 4 reapers"),
    # Fails: it builds no tech lab, which a cyclone needs in patch 5.0.14.
    Example("terran/cyclone_push.py:CyclonePush", "Terran", "3 cyclones"),
    Example("terran/onebase_battlecruiser.py:BCRushBot", "Terran", "fusion core, battlecruiser"),
    Example("protoss/warpgate_push.py:WarpGateBot", "Protoss", "3 warp gates, 4 stalkers"),
    Example("protoss/threebase_voidray.py:ThreebaseVoidrayBot", "Protoss", "3 nexus, 6 void rays"),
    Example("zerg/hydralisk_push.py:Hydralisk", "Zerg", "lair, 10 hydralisks"),
    Example("zerg/onebase_broodlord.py:BroodlordBot", "Zerg", "greater spire, 2 brood lords"),
    Example("zerg/expand_everywhere.py:ExpandEverywhere", "Zerg", "8 hatcheries", 9),
    Example("distributed_workers.py:TerranBot", "Terran", "2 command centers, 30 scvs", 7),
)
_QUICK_EXAMPLES = 4


class _Witness(BotAI):
    """Gives no order, and notes the most of each unit that the example had at once."""

    def __init__(self) -> None:
        self.most: Counter[U] = Counter()

    async def on_start(self) -> None:
        self.client.game_step = _WATCH_STEP
        await self.client.debug_show_map()

    async def on_step(self, iteration: int) -> None:
        finished = self.all_enemy_units.ready
        self.most |= Counter(kind for unit in finished for kind in counts_as(unit.type_id))


def examples_folder() -> Path:
    folder = Path(os.environ.get(CHECKOUT, "")).expanduser().absolute() / "examples"
    if not (folder / "worker_rush.py").is_file():
        raise Skipped(f"{CHECKOUT} does not name a checkout of BurnySc2/python-sc2")
    return folder


def run(quick: bool) -> Iterator[Figure]:
    folder = examples_folder()
    for example in EXAMPLES[: _QUICK_EXAMPLES if quick else None]:
        yield _try(example, folder)


def _try(example: Example, folder: Path) -> Figure:
    file, _, name = example.target.partition(":")
    witness = _Witness()
    setup = Setup(maps.DEFAULT, seconds=60 * (example.peaceful_minutes or _ATTACK_MINUTES))
    with tempfile.TemporaryDirectory() as scratch:
        rival = outsiders.from_class(folder / file, name, example.race, 0, Path(scratch) / "log")
        outcome = asyncio.run(Host(setup, Bot(Race.Terran, witness), rival).play(sandbox))
    faults = [
        f"had {witness.most[U(item.value)]} of {count} {wishlist.label(item)}"
        for item, count in wishlist.parse(example.shows).items()
        if witness.most[U(item.value)] < count
    ]
    won = outcome.result == Result.Defeat and not outcome.rival_error
    if outcome.rival_error:
        faults.append(str(outcome.rival_error))
    elif not (won or example.peaceful_minutes):
        faults.append("did not win")
    notes = faults or [f"{example.shows}", f"won at {clock(outcome.game_loops)}" if won else ""]
    notes += [f"{ability} is not modelled" for ability in outcome.unsupported]
    return Figure(
        file, float(not faults), "passed", at_least=1, note="; ".join(filter(None, notes))
    )
