from dataclasses import replace

import numpy as np
import pytest

from bot.army.squad import Squad, Stance
from bot.combat import CombatConfig, CombatManager
from bot.journal import Journal
from bot.rules.catalogue import standard
from bot.world.units import joined, select
from lab.fights.frames import frame, placed


class Stage:
    """A combat manager in front of frames that the test edits. Units are (type, (x, y))."""

    def __init__(self, own, enemy, stance=Stance.ATTACK, to=(80, 50), upgrades=(), **config):
        self.world = frame(placed(own), placed(enemy), upgrades=frozenset(upgrades))
        self.stance, self.to, self.journal = stance, to, Journal()
        self.manager = CombatManager(standard(), CombatConfig(**config), 0, self.journal)

    @property
    def own(self):
        return self.world.own

    @property
    def enemy(self):
        return self.world.enemy

    def change(self, **fields):
        if "enemy" in fields:
            fields["known"] = fields["enemy"]
        self.world = replace(self.world, **fields)

    def kill(self, *tags):
        own, enemy = (select(side, ~np.isin(side["tag"], tags)) for side in (self.own, self.enemy))
        self.change(own=own, enemy=enemy, dead=frozenset(tags))

    def add_enemy(self, unit, at):
        newcomer = placed([(unit, at)])
        newcomer["tag"] = self.enemy["tag"].max() + 1
        self.change(enemy=joined(self.enemy, newcomer))

    def step(self, busy=(), then=2):
        squad = Squad(
            "main", np.flatnonzero(~self.own["structure"]), self.stance, self.to, (90, 50)
        )
        orders = self.manager.step(self.world, [squad], busy)
        self.change(loop=self.world.loop + then, dead=frozenset())
        self.enemy["seen"] = self.world.loop
        return orders

    def order(self, tag=1):
        """The last order that one unit gets in a step, if any."""
        return next((order for order in reversed(self.step()) if order.tag == tag), None)

    def run(self, loops):
        return [order for _ in range(loops // 8) for order in self.step(then=8)]


@pytest.fixture
def stage():
    return Stage
