"""The objective in a game: army, safety and wanted items now, and the economy after the horizon."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.kernels import Record
from bot.macro.planning import items as ids
from bot.macro.planning import objectives
from bot.macro.planning.config import PlannerConfig
from bot.macro.planning.items import ACTIONS, INDEX
from bot.macro.planning.records import MOST, STATE
from bot.macro.planning.rules import GAME, LOOPS_PER_MINUTE
from bot.rules.clock import loops
from bot.rules.tech import RECIPES, Item
from bot.strategy.goal import ProductionGoal

ARMY = np.array([objectives.is_army(action) for action in ACTIONS])
_LABS = (U.ENGINEERINGBAY, U.ARMORY, U.GHOSTACADEMY, U.FUSIONCORE)
_NOTHING = np.zeros(1, STATE)[0]


def army_prices(rules: Record) -> np.ndarray:
    """Minerals plus gas by item, and 0 for all but army."""
    return ARMY * (rules["recipes"]["minerals"] + rules["recipes"]["gas"])


def outlook(rules: Record, goal: ProductionGoal, config: PlannerConfig) -> Record:
    """All of the objective that does not depend on the state."""
    mix = {unit: share for unit, share in goal.mix.items() if share > 0 and unit in INDEX}
    wanted = {item: min(count, MOST - 1) for item, count in goal.wanted.items() if item in INDEX}
    objective = objectives.base(GAME, rules, _NOTHING, wanted, mix)
    recipes = rules["recipes"]
    prices = recipes["minerals"] + recipes["gas"]
    objective["urgency"] = prices * config.wanted_per_minute / LOOPS_PER_MINUTE
    for item in wanted:
        if item in goal.urgent or isinstance(item, UpgradeId):
            rate = config.urgent_per_minute if item in goal.urgent else config.upgrade_per_minute
            objective["urgency"][INDEX[item]] *= rate / config.wanted_per_minute
    objective["need"][ids.SCV] = objective["limit"][ids.SCV] = min(goal.max_workers, MOST - 1)
    objective["urgency"][ids.SCV] = 0.0
    objective["limit"][ids.HALL] = max(goal.max_bases, wanted.get(U.COMMANDCENTER, 0))
    for lab, lines in _research_lines(wanted).items():
        objective["limit"][INDEX[lab]] = max(len(lines), wanted.get(lab, 0))
    units = objective["share"] / np.maximum(recipes["supply"], 1)
    per_supply = max(units @ prices, 1.0)
    objective["gas_share"] = units @ recipes["gas"] / per_supply
    objective["spend_share"] = np.where(recipes["gas"], units * prices / per_supply, 1.0)
    by_supply = (objective["worth"] > 0) * recipes["supply"] * per_supply
    objective["worth"] += config.by_supply * (by_supply - objective["worth"])
    objective["gas_order_cost"] = config.gas_order_cost
    objective["goes_on"] = True
    objective["supply_spare"] = config.spare_supply
    objective["supply_lead"] += loops(config.supply_margin_seconds)
    objective["earliness"] = config.earliness_per_minute / LOOPS_PER_MINUTE
    objective["surplus_worth"], objective["bank_worth"] = config.surplus_worth, config.bank_worth
    objective["income_worth"] = config.income_minutes * LOOPS_PER_MINUTE
    objective["capacity_worth"] = config.capacity_minutes * LOOPS_PER_MINUTE
    objective["threat_urgency"] = config.threat_per_minute / LOOPS_PER_MINUTE
    objective["promise_urgency"] = config.promise_per_minute / LOOPS_PER_MINUTE
    return objective


def _research_lines(wanted: Iterable[Item]) -> dict[U, set[str]]:
    """The levels of one upgrade follow each other, so one building for each line is enough."""
    lines = defaultdict(set)
    for item in wanted:
        if RECIPES[item].maker in _LABS:
            lines[RECIPES[item].maker].add(item.name.partition("LEVEL")[0])
    return lines
