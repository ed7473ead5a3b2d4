"""Professional openings played in the sandbox: do they collect what they did in the real game?"""

import json
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from sc2.bot_ai import BotAI
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.names import simplified
from bot.rules.clock import loops
from bot.rules.tech import RECIPES, Item
from lab.bench import Figure, real_data
from lab.matches.embedded import play_bots
from lab.plans.openings import CHECKPOINT, CHECKPOINT_LOOP, Made, Opening, intact_professionals
from lab.sandbox.server import Staging
from lab.sparring.construction import Construction
from lab.sparring.intel import Intel
from lab.sparring.mining import GAS_CREW, Mining
from lab.sparring.placement import Placement
from lab.sparring.player import STEP
from lab.sparring.production import Production
from lab.sparring.sites import Sites
from lab.sparring.turn import Turn
from lab.sparring.upkeep import call_mule, lower_depots

_QUICK_GAMES = 4
_LOOKAHEAD = loops(15)  # a builder may set out this long before its structure is due
_TOLERANCE = 5.0  # per cent


class Imitator(BotAI):
    """Starts each item when the professional did, or as soon after as it can.

    A replay does not say who mined gas, so the refineries are staffed until they have given what
    the professional's had by the next checkpoint. Nobody scouts, and no add-on changes hands.
    """

    def __init__(self, opening: Opening, record: dict[str, Any]) -> None:
        self._opening = opening
        self._mules = [item["start"] for item in record["items"] if item["kind"] == "mule"]
        self._gas = {
            mark["loop"]: mark["collected"]["gas"] for mark in record["checkpoints"].values()
        }
        self.collected = 0.0

    async def on_start(self) -> None:
        self.client.game_step = STEP
        intel = await Intel.survey(self)
        self._construction = Construction(Sites(Placement(self), intel, ()))
        self._production = Production(self._construction, intel, random.Random(0))
        self._mining = Mining()

    async def on_step(self, iteration: int) -> None:
        turn, score = Turn(self), self.state.score
        if turn.loop <= CHECKPOINT_LOOP:
            self.collected = score.collected_minerals
        # Money kept for a builder who is still on the way must not hold up a worker.
        self._follow(turn, [made for made in self._opening.made if made.item == U.SCV])
        await self._production.begin(turn)
        self._follow(turn, [made for made in self._opening.made if made.item != U.SCV])
        lower_depots(turn)
        for orbital in turn.ready[U.ORBITALCOMMAND]:
            if self._mules and self._mules[0] <= turn.loop and call_mule(turn, orbital):
                del self._mules[0]
        gas = next((amount for loop, amount in self._gas.items() if loop > turn.loop), 0)
        self._mining.manage(
            turn, GAS_CREW * len(self.gas_buildings) * (score.collected_vespene < gas)
        )

    def _follow(self, turn: Turn, timetable: list[Made]) -> None:
        due: Counter[Item] = Counter({U.SCV: self._opening.setting.workers, U.COMMANDCENTER: 1})
        for item, start, _ in timetable:
            due[item] += 1
            if turn.total[item] >= due[item]:
                continue
            if start <= turn.loop + STEP / 2:
                if not self._production.make(turn, item):
                    self._production.hold_hall_for(turn, item)
            elif (
                start < turn.loop + _LOOKAHEAD
                and isinstance(item, U)
                and RECIPES[item].maker == U.SCV
            ):
                self._construction.prepare(turn, item, start - turn.loop)


def run(quick: bool) -> Iterator[Figure]:
    folder = real_data()
    games = json.loads((folder / "openings.json").read_text())["openings"]
    records = {f"{game['file']} {game['player_id']}": game for game in games}
    errors = []
    for seed, opening in enumerate(intact_professionals(folder)[: _QUICK_GAMES if quick else None]):
        record = records[opening.name]
        bot = Imitator(opening, record)
        staging = Staging(variants={"starting_workers": opening.setting.workers})
        play_bots(
            bot, map=_map_for(record["map"], folder, seed), seed=seed, seconds=241, staging=staging
        )
        errors.append(
            100 * (bot.collected / record["checkpoints"][CHECKPOINT]["collected"]["minerals"] - 1)
        )
    low, _, high = quantiles(errors)
    yield Figure(
        f"Minerals at {CHECKPOINT} against the real game, median",
        median(errors),
        "%",
        at_least=-_TOLERANCE,
        at_most=_TOLERANCE,
        note=f"quartiles {low:+.1f} and {high:+.1f}, of {len(errors)} openings",
    )
    yield Figure(
        "The same, median size of the error", median(map(abs, errors)), "%", at_most=_TOLERANCE
    )
    yield Figure.rate("Openings within 5%", sum(abs(e) <= _TOLERANCE for e in errors), len(errors))


def _map_for(name: str, folder: Path, seed: int) -> Path:
    """The map that the game was played on if there is a capture of it, else another ladder map."""
    stem = simplified(name.removesuffix(" LE"))
    same = [
        path
        for path in sorted(folder.glob("maps*/*.xz"))
        if stem and simplified(path.stem).startswith(stem)
    ]
    others = sorted(folder.glob("maps/*AIE.xz"))
    return same[0] if same else others[seed % len(others)]
