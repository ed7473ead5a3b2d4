"""Finds a building that is free to train, research, morph or add on."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.facts import Role
from bot.rules.tech import ADD_ON_OFFSET, ADD_ONS, HALL_MORPHS, REACTORS, RECIPES, TECH_LABS, Item
from bot.world import World
from bot.world.units import position, select

SPENDING_STEP = 4  # loops; fights step faster, but spending gains nothing by it

_TECH_LABS = {U.TECHLAB.value, *(lab.value for lab in TECH_LABS.values())}
_REACTORS = {U.REACTOR.value, *(reactor.value for reactor in REACTORS.values())}
_TRAINS = {
    recipe.ability.value: item
    for item, recipe in RECIPES.items()
    if isinstance(item, U) and recipe.maker != U.SCV and item not in ADD_ONS | HALL_MORPHS
}
_COLUMNS = ("tag", "kind", "add_on_tag", "order_count", "order", "order_progress")


class Makers:
    """Our buildings' free slots in one step."""

    def __init__(self, world: World, just_ordered: dict[int, int], barred: set[int]) -> None:
        """`just_ordered` gives the order count of buildings whose new order may not show yet."""
        self._world, self._just_ordered, self._barred = world, just_ordered, barred
        own = world.own
        self._ready = ready = select(own, own["structure"] & (own["build_progress"] == 1))
        self._kind_of = dict(zip(ready["tag"].tolist(), ready["kind"].tolist(), strict=True))
        self._kinds = set(self._kind_of.values())
        if len(ready) and (ready["role"] == Role.TOWN_HALL).any():
            self._kinds.add(U.COMMANDCENTER.value)

    def has(self, need: Item) -> bool:
        return (
            need in self._world.upgrades
            if isinstance(need, UpgradeId)
            else need.value in self._kinds
        )

    def find(self, item: Item) -> int | None:
        """The building that can start this now and is least wanted for something else."""
        recipe = RECIPES[item]
        kinds = [recipe.maker]
        if item == U.SCV:
            kinds += HALL_MORPHS
        whole = item in ADD_ONS or item in HALL_MORPHS or isinstance(item, UpgradeId)
        best: tuple[int, int] | None = None
        for kind in kinds:
            for tag, _, add_on, count, order, progress in self._by_kind[kind.value]:
                attached = self._kind_of.get(add_on)
                slots = 2 if attached in _REACTORS else 1
                if count == slots and not whole and self._ends_now(order, progress):
                    count -= 1
                count = max(count, self._just_ordered.get(tag, 0))
                if count >= slots or (count and (whole or (order and order not in _TRAINS))):
                    continue
                if recipe.needs_tech_lab and attached not in _TECH_LABS:
                    continue
                if item in ADD_ONS and (add_on or tag in self._barred or self._crowded(tag)):
                    continue
                # Keep tech labs, bare buildings and plain Command Centers for what needs them.
                rank = 0 if slots == 2 or kind in HALL_MORPHS else 2 if add_on else 1
                best = min(best or (rank, tag), (rank, tag))
        return best[1] if best else None

    def occupy(self, tag: int, item: Item) -> int:
        """Returns the building's order count with this item."""
        shown = int(self._world.own["order_count"][self._world.row_of[tag]])
        count = max(shown, self._just_ordered.get(tag, 0)) + 1
        self._just_ordered[tag] = count + (item in ADD_ONS)
        return count

    @cached_property
    def _by_kind(self) -> dict[int, list[tuple[int, int, int, int, int, float]]]:
        grounded = select(self._ready, ~self._ready["flying"])
        rows = defaultdict(list)
        for row in zip(*(grounded[name].tolist() for name in _COLUMNS), strict=True):
            rows[row[1]].append(row)
        return rows

    def _ends_now(self, order: int, progress: float) -> bool:
        """Queueing the next unit just before this one is done leaves no gap."""
        if order not in _TRAINS:
            return False
        left = (1 - progress) * self._world.catalogue.unit(_TRAINS[order]).build_loops
        return left <= max(self._world.step, SPENDING_STEP) + 2

    def _crowded(self, tag: int) -> bool:
        own = self._world.own
        x, y = position(own, self._world.row_of[tag])
        apart = np.maximum(
            abs(own["x"] - x - ADD_ON_OFFSET[0]), abs(own["y"] - y - ADD_ON_OFFSET[1])
        )
        return bool(((own["type"] == U.SIEGETANKSIEGED.value) & (apart < 2)).any())
