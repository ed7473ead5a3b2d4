"""Build-order planning: one simulator, and the searches over it. See docs/planner.md."""

from bot.macro.planning.config import PlannerConfig
from bot.macro.planning.fixed import FixedPlan
from bot.macro.planning.planner import Planner

__all__ = ["FixedPlan", "Planner", "PlannerConfig"]
