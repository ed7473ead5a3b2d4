"""Notices items that the executor cannot start, so that the plan stops counting on them."""

from collections.abc import Iterable

from bot.macro.planning import items as ids
from bot.macro.planning.items import INDEX
from bot.rules.clock import loops
from bot.rules.tech import ADD_ONS, HALL_MORPHS, RECIPES

# How long each may be overdue. A builder has to walk, while an add-on keeps its building idle.
_PATIENCE = {
    INDEX[item]: loops(20) for item, recipe in RECIPES.items() if INDEX[recipe.maker] == ids.SCV
}
_PATIENCE |= {INDEX[item]: loops(6) for item in (*ADD_ONS, *HALL_MORPHS)}
_PATIENCE[ids.HALL] = loops(40)
del _PATIENCE[ids.DEPOT]  # there is no plan without depots
_LEFT_OUT_FOR = loops(30)


class Blocks:
    def __init__(self) -> None:
        self._due_since: dict[int, int] = {}
        self._left_out_until: dict[int, int] = {}

    def started(self, item: int) -> None:
        self._due_since.pop(item, None)

    def update(self, loop: int, due: Iterable[int]) -> list[int]:
        """`due` should have started by now. Returns the items to plan without."""
        self._due_since = {
            item: self._due_since.get(item, loop) for item in due if item in _PATIENCE
        }
        for item, since in self._due_since.items():
            if loop - since > _PATIENCE[item]:
                self._left_out_until[item] = loop + _LEFT_OUT_FOR
        return [item for item, until in self._left_out_until.items() if loop < until]
