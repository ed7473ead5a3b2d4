"""Has the bot play a build order in the sandbox, to see how far the model is from a game."""

from collections import Counter
from pathlib import Path

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.harness import Harness
from bot.macro.config import MacroConfig
from bot.macro.manager import MacroManager
from bot.macro.planning import FixedPlan
from bot.macro.planning.rules import BUILD_MARINES
from bot.macro.planning.search import Step
from bot.rules.clock import LOOPS_PER_SECOND
from bot.rules.facts import Role
from bot.rules.tech import RECIPES
from bot.strategy.goal import ProductionGoal
from bot.world import World
from lab.matches.embedded import play_bots
from lab.plans.build_order import BuildOrder, Played
from lab.sandbox import maps
from lab.sandbox.protocol.lobby import Staging

_STEP = 2  # loops
_PATIENCE, _GRACE_SECONDS = 1.5, 60  # how long a plan may take before it is given up
_MINIGAME_MAP = Path(__file__).with_name("buildmarines.toml")
_MAKING = [recipe.ability.value for recipe in RECIPES.values()]


class _Player(Harness):
    def __init__(self, order: BuildOrder, deadline: int | None) -> None:
        super().__init__()
        self.plan = FixedPlan(Step(entry.item, entry.start_loop) for entry in order.entries)
        self._config = MacroConfig(speed_mining=order.setting.speed_mining, wall=False)
        self._deadline = deadline
        self.finish_loop: int | None = None
        self.army: Counter[str] = Counter()

    async def on_start(self) -> None:
        self.client.game_step = _STEP
        self._macro = MacroManager(self.observe(), self.plan, self._config, self.journal)

    async def on_step(self, iteration: int) -> None:
        world = self.observe()
        if self._deadline is None or world.loop <= self._deadline:
            kinds = world.own["kind"][world.own["role"] == Role.ARMY]
            self.army = Counter(U(kind).name for kind in kinds.tolist())
        if self.plan.finished and _is_idle(world):
            self.finish_loop = world.loop
            return await self.client.leave()
        await self.send(world, self._macro.step(world, ProductionGoal({})))


def play(
    order: BuildOrder, deadline: int | None = None, seed: int = 0, map_name: str | Path = ""
) -> Played:
    is_minigame = order.setting.rule_set == BUILD_MARINES
    player = _Player(order, deadline)
    play_bots(
        player,
        map=map_name or (_MINIGAME_MAP if is_minigame else maps.DEFAULT),
        seed=seed,
        staging=Staging(variants={"starting_workers": order.setting.workers}),
        seconds=_PATIENCE * order.makespan_loops / LOOPS_PER_SECOND + _GRACE_SECONDS,
    )
    return Played(tuple(player.plan.starts), player.finish_loop, dict(player.army))


def _is_idle(world: World) -> bool:
    own = world.own
    return bool((own["build_progress"] >= 1).all() and not np.isin(own["order"], _MAKING).any())
