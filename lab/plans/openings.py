"""Professional openings, as tests of the simulator and as goals for the planner."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.errors import InputError
from bot.kernels import Record
from bot.macro.planning.items import POOL
from bot.macro.planning.records import NEVER
from bot.rules import wishlist
from bot.rules.clock import loops
from bot.rules.tech import ADD_ONS, PRODUCERS, REACTORS, RECIPES, TECH_LABS, Item
from lab.plans.build_order import Timer
from lab.plans.setting import Setting

CHECKPOINT = "4:00"
CHECKPOINT_LOOP = loops(240)
_SWAP_LOOPS = 130  # to lift, cross over and land


class Made(NamedTuple):
    item: Item
    start: int
    done: int | None


@dataclass(frozen=True)
class Opening:
    name: str
    setting: Setting
    made: tuple[Made, ...]  # by start
    swaps: tuple[tuple[int, U], ...]  # when a building landed by an add-on, and what that became

    def goal(self) -> dict[Item, int]:
        """All that was finished by the checkpoint, losses included."""
        totals = Counter(
            item for item, _, done in self.made if done is not None and done <= CHECKPOINT_LOOP
        )
        return dict(totals + Counter({U.SCV: self.setting.workers, U.COMMANDCENTER: 1}))

    def start_errors(self) -> Iterator[int]:
        """Simulated less real start, in loops. An item that cannot start counts as NEVER."""
        timer = Timer(self.setting)
        swaps = [(loop - _SWAP_LOOPS, True, add_on) for loop, add_on in self.swaps]
        starts = [(start, False, item) for item, start, _ in self.made]
        for loop, is_swap, item in sorted([*swaps, *starts], key=lambda step: step[0]):
            if loop > CHECKPOINT_LOOP:
                break
            if is_swap:
                _swap(timer.state, U(item.value))
            else:
                yield NEVER if timer.lacks(item) else timer.add(item).start_loop - loop


def intact_professionals(folder: Path) -> list[Opening]:
    games = json.loads((folder / "openings.json").read_text())["openings"]
    return [
        _opening(game)
        for game in games
        if game["player_kind"] == "pro"
        and game["checkpoints"].get(CHECKPOINT, {}).get("economy_intact")
    ]


def _opening(game: Any) -> Opening:
    made = []
    for entry in sorted(game["items"], key=lambda entry: entry["start"]):
        with suppress(InputError):  # an upgrade of an older patch
            if (item := wishlist.item(entry["name"])) in RECIPES:
                made.append(Made(item, entry["start"], entry["done"]))
    changes = [(loop, U[name.upper()]) for loop, name in game["addon_changes"]]
    swaps = tuple((loop, add_on) for loop, add_on in changes if add_on in ADD_ONS)
    setting = Setting(workers=game["start_workers"])
    return Opening(f"{game['file']} {game['player_id']}", setting, tuple(made), swaps)


def _swap(state: Record, add_on: U) -> None:
    """Hand an add-on to another building. The planner never does, but professionals do."""
    taker = RECIPES[add_on].maker
    kinds, slots = (REACTORS, 2) if add_on in REACTORS.values() else (TECH_LABS, 1)
    free = state["free"]
    givers = [maker for maker in PRODUCERS if maker != taker]
    giver = min(givers, key=lambda maker: free[POOL[maker, kinds[maker]], 0])
    taken = [POOL[taker, None], *[POOL[giver, kinds[giver]]] * slots]
    if free[taken, 0].max() == NEVER:
        return
    loop = state["loop"]
    for pool in taken:
        loop = max(loop, free[pool, 0])
        free[pool, :-1] = free[pool, 1:]
    labs = [POOL[add_on, None]] if kinds is TECH_LABS else []
    for pool in [POOL[giver, None], *[POOL[taker, add_on]] * slots, *labs]:
        free[pool, -2] = loop + _SWAP_LOOPS
        free[pool].sort()
