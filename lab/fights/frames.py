"""Worlds with no game behind them, for trying the combat manager on a single frame."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from sc2.data import Race
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId

from bot.rules.catalogue import standard
from bot.world import Point, World
from bot.world.paths import Paths
from bot.world.terrain import VISIBLE, Terrain
from bot.world.units import Units, imagined, joined
from lab.fights.armies import Army

SIDE = 96
ENEMY_TAGS = 10_000  # the first enemy's tag is one more, and our first unit's is 1


def placed(units: Iterable[tuple[UnitTypeId, Point]]) -> Units:
    return joined(*(imagined(standard(), {unit: 1}, at) for unit, at in units))


def frame(own: Units, enemy: Units, loop: int = 100, **fields: Any) -> World:
    """Two armies on an open plain. Units are tagged in order."""
    own["tag"] = np.arange(len(own)) + 1
    enemy["tag"] = np.arange(len(enemy)) + 1 + ENEMY_TAGS
    own["seen"] = enemy["seen"] = loop
    return replace(_plain(), loop=loop, own=own, enemy=enemy, known=enemy, **fields)


def mid_fight(rng: np.random.Generator, ours: Army, theirs: Army) -> World:
    """Two hurt armies in two wide arcs, their front ranks in range and their weapons reloading."""
    sides = ours.units(), theirs.units()
    for units, facing in zip(sides, (-1, 1), strict=True):
        width = 1.5 * np.sqrt(len(units))
        depth = width / 3
        units["x"] = SIDE / 2 + facing * (1.5 + rng.uniform(0, depth, len(units)))
        units["y"] = SIDE / 2 + rng.uniform(-width / 2, width / 2, len(units))
        units["health"] = np.ceil(
            units["health"] * np.minimum(rng.uniform(0.1, 1.5, len(units)), 1)
        )
    sides[0]["cooldown"] = np.maximum(rng.uniform(-4, 14, len(sides[0])), 0)
    sides[0]["order"] = AbilityId.MOVE_MOVE.value
    return frame(*sides)


@cache
def _plain() -> World:
    everywhere, nobody = np.ones((SIDE, SIDE), bool), placed([])
    level = np.zeros((SIDE, SIDE), np.uint8)
    unread: Any = None
    return World(
        loop=0,
        step=2,
        deadline=None,
        minerals=0,
        gas=0,
        supply_used=0,
        supply_cap=0,
        supply_workers=0,
        upgrades=frozenset(),
        enemy_race=Race.Random,
        own=nobody,
        enemy=nobody,
        known=nobody,
        dead=frozenset(),
        effects=(),
        failures=(),
        neutrals=unread,
        visibility=level + VISIBLE,
        observation=unread,
        catalogue=standard(),
        terrain=Terrain("Plain", everywhere, everywhere, level, (0, 0, SIDE, SIDE)),
        layout=unread,
        paths=Paths(everywhere),
    )
