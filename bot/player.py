"""Holdfast: wires the parts together."""

import gc

from sc2.data import Result

from bot.army.errands import Errands
from bot.army.manager import ArmyManager
from bot.combat import CombatManager
from bot.config import Config
from bot.harness import Harness
from bot.kernels import warm_up
from bot.macro.manager import MacroManager
from bot.macro.plan import Plans
from bot.macro.planning import Planner
from bot.recording import Recorder
from bot.strategy import playbook
from bot.strategy.book import Book
from bot.strategy.manager import Strategist
from bot.tanks import TankController
from bot.world import World


class Holdfast(Harness):
    def __init__(
        self,
        config: Config | None = None,
        seed: int = 0,
        recorder: Recorder | None = None,
        book: Book | None = None,
    ) -> None:
        super().__init__(seed)
        self.config, self._recorder, self._book = config or Config(), recorder, book
        self.world: World | None = None

    async def on_start(self) -> None:
        self.guarded("start", self._start)

    def _start(self) -> None:
        warm_up("bot")
        config, journal = self.config, self.journal
        if self.realtime:
            self.time_limit = config.play.time_limit
        world = self.observe()
        strategy = self._choose_strategy()
        self.strategist = Strategist(world, strategy, config.strategy, journal)
        self.army = ArmyManager(world, strategy, config.army, journal)
        self.macro = MacroManager(
            world, self.make_planner(world), config.macro, journal, self.latency
        )
        self.combat, self.tanks = self.make_combat(world), self.make_tanks(world)
        if self._recorder:
            self._recorder.start(world)
        self.world = world
        # A full collection of all that was loaded would stall a step for 50 ms.
        gc.freeze()

    async def on_step(self, iteration: int) -> None:
        if self.world is None:
            await self.on_start()
        world = self.world and self.guarded("world", self.observe)
        if world is None:
            return await self.speak()
        self.world, strategist, army = world, self.strategist, self.army
        self.guarded("strategy", strategist.step, world)
        errands = self.guarded("macro", self.macro.errands, world) or Errands(set(), None)
        marching = self.guarded("army", army.step, world, strategist.reading, errands)
        sieging = self.guarded("tanks", self.tanks.step, world, army.squads)
        squads = self.guarded("tanks", self.tanks.escorts, army.squads) or army.squads
        fighting = self.guarded("combat", self.combat.step, world, squads, self.tanks.busy)
        building = self.guarded(
            "macro", self.macro.step, world, strategist.goal, army.drafted, army.overrun
        )
        if self._recorder:
            self.guarded("recording", self._recorder.step, world, self.journal)
        else:
            self.journal.drain()
        play = self.config.play
        self.client.game_step = play.fight_step if self.combat.fights else play.calm_step
        await self.send(world, sieging, marching, fighting, building)

    async def on_end(self, game_result: Result) -> None:
        self.close(game_result)

    def close(self, result: Result | None) -> None:
        """Ends the recording. At the ladder's time limit `on_end` never runs, so call this too."""
        gc.unfreeze()
        recorder, self._recorder = self._recorder, None
        if recorder and self.world and result:
            self.guarded("recording", recorder.finish, self.world, result)

    # A subclass replaces one of these to measure what that part is worth.

    def make_planner(self, world: World) -> Plans:
        return Planner(world.catalogue, self.config.planner, self.seed)

    def make_combat(self, world: World) -> CombatManager:
        return CombatManager(world.catalogue, self.config.combat, self.seed, self.journal)

    def make_tanks(self, world: World) -> TankController:
        return TankController(world.catalogue, self.config.tanks, self.journal)

    def _choose_strategy(self) -> playbook.Strategy:
        name, reason = self.config.strategy.name, "set in the config"
        if not name and self._book:
            name, reason = (
                self._book.choose(list(playbook.available()), self.seed),
                "from the opponent book",
            )
        elif not name:
            name, reason = playbook.DEFAULT, "the default"
        elif self._book:
            self._book.begin(name)
        strategy = playbook.load(name)
        self.journal.note(0, "strategy", "game", strategy.name, reason)
        self.tag(strategy.name)
        return strategy
