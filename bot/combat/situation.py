"""A step as the code for abilities sees it. That code runs a few times a second, in Python."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId

from bot.combat.config import CombatConfig
from bot.combat.minds import FREE, Minds
from bot.orders import Order
from bot.rules.facts import Role
from bot.rules.stats import AIR, GROUND
from bot.world import Point, World
from bot.world.units import Units, select


@dataclass(frozen=True, eq=False)
class Situation:
    world: World
    minds: Minds
    config: CombatConfig
    turn: int  # how many situations there have been

    def commanded(self, kind: UnitTypeId) -> list[int]:
        """The rows of the squads' units of one kind, in any mode."""
        return self._rows_by_kind.get(kind.value, [])

    def in_turn(self, rows: list[int], most: int) -> list[int]:
        """A few of the rows, and the next few next time, so that a step's cost has a bound."""
        start = self.turn * most % max(len(rows), 1)
        return (rows[start:] + rows[:start])[:most]

    def order(
        self, row: int, ability: AbilityId, target: int | Point | None = None, takes: int = 0
    ) -> Order:
        """An order after which the unit is left alone for `takes` loops."""
        if takes:
            self.minds["occupied_until"][row] = self.world.loop + takes
            self.minds["stance"][row] = FREE
        return Order(int(self.minds["tag"][row]), ability, target)

    @cached_property
    def targets(self) -> Units:
        """The enemy's visible fighting units and workers."""
        enemy = self.world.enemy
        fighting = (enemy["role"] == Role.ARMY) | (enemy["role"] == Role.WORKER)
        return select(enemy, fighting & enemy["targetable"] & ~enemy["hallucination"])

    def value(self, units: Units) -> np.ndarray:
        return self.world.catalogue.stats["value"][units["type"]]

    def threat(self, row: int, flying: bool, margin: float = 1.0) -> float:
        """Damage a loop that could reach one of our units' place, on the ground or in the air."""
        own, enemy = self.world.own, self.world.enemy
        weapons = self.world.catalogue.weapons[:, AIR if flying else GROUND].take(enemy["type"])
        distance = np.hypot(enemy["x"] - own["x"][row], enemy["y"] - own["y"][row])
        reach = weapons["range"] + enemy["radius"] + own["radius"][row] + margin
        rates = weapons["damage"] * weapons["attacks"] / np.maximum(weapons["period"], 1.0)
        return float(rates[(distance < reach) & (enemy["role"] != Role.DECOY)].sum())

    @cached_property
    def _rows_by_kind(self) -> dict[int, list[int]]:
        rows = np.flatnonzero(self.minds["stance"] != FREE)
        by_kind: dict[int, list[int]] = {}
        for row, kind in zip(rows.tolist(), self.world.own["kind"][rows].tolist(), strict=True):
            by_kind.setdefault(kind, []).append(row)
        return by_kind
