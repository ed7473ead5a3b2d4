"""What the strategy asks of the planner."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sc2.ids.unit_typeid import UnitTypeId

from bot.rules.tech import Item


@dataclass(frozen=True)
class ProductionGoal:
    """It changes every few seconds at most, so a goal that differs is worth a replan."""

    mix: Mapping[UnitTypeId, float]  # shares of army supply, adding up to 1
    wanted: Mapping[Item, int] = field(default_factory=dict)  # totals to have as soon as sensible
    urgent: frozenset[Item] = frozenset()  # those of `wanted` that come before all else
    max_workers: int = 72
    max_bases: int = 3  # town halls in all, mined-out ones included
    threat_loop: int = 0  # when the enemy can arrive
    threat_value: float = 0.0  # the army, in minerals plus gas, that we must have by then
