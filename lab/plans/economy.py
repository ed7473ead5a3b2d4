"""Measures the whole bot's macro in the sandbox, held at home against an idle opponent."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bot.config import Config
from bot.macro.plan import PlannedItem, Plans
from bot.macro.planning import Planner
from bot.player import Holdfast
from bot.rules.clock import LOOPS_PER_SECOND, loops
from bot.rules.tech import SUPPLY_LIMIT
from bot.strategy.goal import ProductionGoal
from bot.world import World
from lab.matches.embedded import play_bots
from lab.sandbox.protocol.lobby import Staging

NEARLY_FULL = 195
_LONGEST_SECONDS = 660


@dataclass(frozen=True)
class Macro:
    """Shares and means are over the time until supply is nearly full."""

    supply_at_six: int
    workers_at_six: int
    full_seconds: float  # the game's length if it never was
    blocked: float  # the share of the time with no free supply
    bank: float  # minerals plus gas
    think_seconds: list[float]  # of CPU, for each call of the planner
    errors: int


class _TimedPlanner(Planner):
    seconds: list[float]

    def think(self, world: World, goal: ProductionGoal) -> Sequence[PlannedItem]:
        began = time.thread_time()
        plan = super().think(world, goal)
        self.seconds.append(time.thread_time() - began)
        return plan


class Watched(Holdfast):
    def __init__(self, config: Config, seed: int) -> None:
        super().__init__(config, seed)
        self.samples: list[tuple[int, ...]] = []
        self.think_seconds: list[float] = []

    def make_planner(self, world: World) -> Plans:
        planner = _TimedPlanner(world.catalogue, self.config.planner, self.seed)
        planner.seconds = self.think_seconds
        return planner

    async def on_step(self, iteration: int) -> None:
        await super().on_step(iteration)
        if now := self.world:
            bank = now.minerals + now.gas
            self.samples.append(
                (now.loop, now.supply_used, now.supply_cap, now.supply_workers, bank)
            )
            if now.supply_used >= NEARLY_FULL:
                await self.client.leave()


def held_back(config: Config) -> Config:
    return replace(config, army=replace(config.army, attack=False, scout=False))


def measure(player: Watched, map_name: str | Path, workers: int = 12) -> Macro:
    staging = Staging(variants={"starting_workers": workers})
    play_bots(player, map=map_name, seed=player.seed, seconds=_LONGEST_SECONDS, staging=staging)
    loop, used, cap, scvs, bank = np.array(player.samples).T
    six, steps = loop.searchsorted(loops(360)), np.diff(loop, prepend=loop[0])
    return Macro(
        supply_at_six=int(used[six]),
        workers_at_six=int(scvs[six]),
        full_seconds=float(loop[-1] / LOOPS_PER_SECOND),
        blocked=float(np.average((used >= cap) & (cap < SUPPLY_LIMIT), weights=steps)),
        bank=float(np.average(bank, weights=steps)),
        think_seconds=player.think_seconds,
        errors=player.errors,
    )
