from sc2.position import Point2

from bot.macro.planning import FixedPlan
from bot.macro.planning.search import Step
from bot.player import Holdfast


class Watched(Holdfast):
    """`meddle` sees every step, and ends the game by returning true."""

    def __init__(self, meddle=None, plan=None):
        super().__init__()
        self.meddle, self.plan, self.kinds_seen = meddle, plan, set()

    def make_planner(self, world):
        if self.plan is None:
            return super().make_planner(world)
        return FixedPlan(Step(item, 0) for item in self.plan)

    async def on_step(self, iteration):
        await super().on_step(iteration)
        self.kinds_seen.update(self.world.own["type"].tolist())
        if self.meddle and await self.meddle(self, iteration):
            await self.client.leave()

    async def create(self, kind, count, at, ours=True):
        owner = self.player_id if ours else 3 - self.player_id
        await self.client.debug_create_unit([(kind, count, Point2(at), owner)])
