"""A table-top game: tanks morph and drive in straight lines, and nothing shoots."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from sc2.data import Race
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId

from bot.army.squad import Squad, Stance
from bot.journal import Journal
from bot.rules.catalogue import standard
from bot.rules.facts import Role
from bot.tanks import TankConfig, TankController
from bot.tanks.morph import SIEGE, UNSIEGE
from bot.world import UNIT, World
from bot.world.bases import Base
from bot.world.paths import Paths
from bot.world.terrain import Terrain
from bot.world.units import imagined, joined, position, towards

SIZE, STEP = 96, 2
HOME = Base((10.5, 90.5), (), ())
MORPHS = {SIEGE: (UnitTypeId.SIEGETANKSIEGED, 70), UNSIEGE: (UnitTypeId.SIEGETANK, 62)}


def terrain():
    """Flat, but for a plateau above y = 70 with a ramp at x = 46 to 50."""
    height = np.full((SIZE, SIZE), 100, np.uint8)
    height[70:] = 116
    height[66:70] = np.array([103, 106, 110, 113])[:, None]
    buildable = np.ones((SIZE, SIZE), bool)
    buildable[66:70] = False
    walkable = buildable.copy()
    walkable[66:70, 46:50] = True
    return Terrain("table", walkable, buildable, height, (0, 0, SIZE, SIZE))


class Table:
    def __init__(self):
        self.catalogue, self.terrain, self.journal = standard(), terrain(), Journal()
        self.controller = TankController(self.catalogue, TankConfig(), self.journal)
        self.paths = Paths(self.terrain.walkable)
        self.own = self.enemy = np.zeros(0, UNIT)
        self.loop, self.effects, self.sent = 0, (), []
        self.stance, self.destination, self.facing = Stance.ATTACK, (90.0, 30.0), (95.0, 30.0)
        self.flips_early, self.shows_order, self.deaf_until = False, True, 0
        self._morphs, self._tags = {}, 0

    def add(self, side, unit, at, count=1, **fields):
        units = imagined(self.catalogue, {UnitTypeId[unit]: count}, at)
        units["y"] += 2 * (np.arange(count) % 5) - min(count - 1, 4)
        units["tag"] += self._tags
        self._tags += count
        for name, value in fields.items():
            units[name] = value
        setattr(self, side, joined(getattr(self, side), units))
        return units["tag"].tolist()

    def squad(self):
        rows = np.flatnonzero(self.own["role"] == Role.ARMY)
        return Squad("main", rows, self.stance, self.destination, self.facing)

    def world(self):
        self.enemy["seen"] = self.loop
        layout = SimpleNamespace(bases=(HOME,), wall=None, base_near=lambda point: HOME)
        return World(
            **dict.fromkeys(["minerals", "gas", "supply_used", "supply_cap", "supply_workers"], 0),
            **dict.fromkeys(["deadline", "neutrals", "observation"]),
            loop=self.loop,
            step=STEP,
            upgrades=frozenset(),
            enemy_race=Race.Random,
            own=self.own,
            enemy=self.enemy,
            known=self.enemy,
            dead=frozenset(),
            effects=self.effects,
            failures=(),
            visibility=np.full((SIZE, SIZE), 2, np.uint8),
            catalogue=self.catalogue,
            terrain=self.terrain,
            layout=layout,
            paths=self.paths,
        )

    def run(self, loops):
        for _ in range(loops // STEP):
            for order in self.controller.step(self.world(), [self.squad()]):
                self.sent.append((self.loop, order))
                self._obey(order)
            self.loop += STEP
            self._advance()

    def ordered(self, ability):
        return [(loop, order.tag) for loop, order in self.sent if order.ability is ability]

    def sieged(self):
        rows = np.flatnonzero(self.own["type"] == UnitTypeId.SIEGETANKSIEGED.value)
        return [position(self.own, row) for row in rows]

    def _obey(self, order):
        unit = self.own[self.own["tag"].tolist().index(order.tag)]
        if order.tag in self._morphs or self.loop < self.deaf_until:
            return
        if order.ability in MORPHS:
            becomes, loops = MORPHS[order.ability]
            self._morphs[order.tag] = becomes.value, self.loop + loops
            unit.order = order.ability.value if self.shows_order else 0
            unit.type = becomes.value if self.flips_early else unit.type
        elif order.ability is AbilityId.MOVE_MOVE:
            unit.order, (unit.order_x, unit.order_y) = order.ability.value, order.target

    def _advance(self):
        self.enemy["x"] += STEP * self.enemy["vx"]
        for unit in self.own:
            if unit.tag in self._morphs and self.loop >= self._morphs[unit.tag][1]:
                unit.type, unit.order = self._morphs.pop(unit.tag)[0], 0
            elif unit.order == AbilityId.MOVE_MOVE.value:
                at, goal = (unit.x, unit.y), (unit.order_x, unit.order_y)
                stride = STEP * self.catalogue.stats[unit.type].speed
                unit.x, unit.y = towards(at, goal, min(stride, math.dist(at, goal)))


@pytest.fixture
def table():
    return Table()
