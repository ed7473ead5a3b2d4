"""Builds a simulator state from what stands and what is under way."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.kernels import Record
from bot.macro.planning import items as ids
from bot.macro.planning.items import ITEMS, POOL, STOCKS
from bot.macro.planning.records import EVENTS, NEVER, SLOTS, STATE
from bot.macro.planning.rules import BASE_GEYSERS, BASE_PATCHES, RuleSet, patch_life
from bot.macro.planning.simulator import LOOP_SHIFT, event, set_income

START_WORKERS, START_MINERALS, HALL_SUPPLY = 12, 50, 15
_START_SUPPLY = {8: 13}  # patch 5.0.16
_DEPLETION_GRAIN = 256  # loops; patches that run out this close together share an event


class Position:
    def __init__(self, loop: int, minerals: float, gas: float, supply_used: int) -> None:
        self.loop, self.minerals, self.gas, self.supply_used = loop, minerals, gas, supply_used
        self.count = [0] * ITEMS
        self.first_done = [NEVER] * ITEMS + [0]
        self.stocks = [0] * STOCKS
        self.slots: dict[int, list[int]] = defaultdict(list)
        self._changes: dict[tuple[int, int], int] = defaultdict(int)

    def have(self, item: int, done: int, count: int = 1) -> None:
        self.count[item] += count
        self.first_done[item] = min(self.first_done[item], done)

    def change(self, loop: float, stock: int, amount: int) -> None:
        if loop <= self.loop:
            self.stocks[stock] += amount
        elif loop < NEVER:
            self._changes[int(loop), stock] += amount

    def add_patches(self, rule_set: RuleSet, loop: int, contents: Iterable[float]) -> None:
        for minerals in contents:
            life = patch_life(rule_set, minerals)
            self.change(loop, ids.PATCHES, 1)
            self.change(loop + -(-life // _DEPLETION_GRAIN) * _DEPLETION_GRAIN, ids.PATCHES, -1)

    def state(self, rules: Record) -> Record:
        state = np.zeros(1, STATE)[0]
        changes = [event(*key, amount) for key, amount in self._changes.items() if amount]
        events = [NEVER << LOOP_SHIFT, *sorted(changes, reverse=True)[-EVENTS // 2 :]]
        coming = sum(n for (_, stock), n in self._changes.items() if stock == ids.SUPPLY)
        state["loop"] = state["finish"] = self.loop
        state["losses_from"] = NEVER
        state["minerals"], state["gas"] = self.minerals, self.gas
        state["supply_used"] = self.supply_used
        state["supply_planned"] = self.stocks[ids.SUPPLY] + coming
        state["stocks"], state["count"] = self.stocks, self.count
        state["first_done"] = self.first_done
        state["events"][: len(events)], state["pending"] = events, len(events) - 1
        free = state["free"]
        free[:] = NEVER
        free[ids.ANYWHERE, 0] = 0
        for pool, slots in self.slots.items():
            kept = sorted(slots)[: SLOTS - 1]
            free[pool, : len(kept)] = kept
        set_income(rules, state)
        return state


def opening(rule_set: RuleSet, workers: int = START_WORKERS) -> Position:
    """The first loop of a game."""
    position = Position(0, START_MINERALS, 0, workers)
    position.have(ids.SCV, 0, workers)
    position.have(ids.HALL, 0)
    position.slots[POOL[U.COMMANDCENTER, None]].append(0)
    position.slots[ids.GEYSERS].extend([0] * BASE_GEYSERS)
    position.change(rule_set.first_load, ids.WORKERS, workers)
    position.change(0, ids.SUPPLY, _START_SUPPLY.get(workers, HALL_SUPPLY))
    position.change(0, ids.GAS_SITES, BASE_GEYSERS)
    position.add_patches(rule_set, 0, BASE_PATCHES)
    return position
