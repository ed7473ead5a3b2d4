"""The objectives: the shortest makespan to a goal, and the most value by a deadline."""

from collections.abc import Iterable, Mapping

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.kernels import Record
from bot.macro.planning import items as ids
from bot.macro.planning.items import ACTIONS, INDEX, POOL, Action, GasOrder
from bot.macro.planning.records import MOST, NEVER, OBJECTIVE, SLOTS
from bot.macro.planning.rules import RuleSet
from bot.rules.tech import (
    ADD_ONS,
    HALL_MORPHS,
    PRODUCERS,
    REACTORS,
    RECIPES,
    SUPPLY_LIMIT,
    TECH_LABS,
    Item,
)

MOST_BUILDINGS = SLOTS - 1
MOST_HALLS = 15
_MOST_WORKERS = 90
_EARLINESS, _BANK_WORTH = 1e-6, 0.5  # these only break ties between equal armies


def makespan(rule_set: RuleSet, rules: Record, root: Record, goal: Mapping[Item, int]) -> Record:
    """`goal` holds totals."""
    objective = base(rule_set, rules, root, goal, {})
    objective["deadline"] = NEVER
    supply = rules["recipes"]["supply"] @ np.maximum(objective["need"] - root["count"], 0)
    objective["most_supply"] = min(root["supply_used"] + supply, SUPPLY_LIMIT)
    return objective


def most_value(
    rule_set: RuleSet, rules: Record, root: Record, most: Mapping[U, int], deadline: int
) -> Record:
    """The cost of the units that are finished by the deadline, up to `most` of each."""
    objective = base(rule_set, rules, root, {}, dict.fromkeys(most, 1.0))
    for unit, count in most.items():
        objective["limit"][INDEX[unit]] = min(count, MOST - 1)
    objective["deadline"] = deadline
    objective["earliness"], objective["bank_worth"] = _EARLINESS, _BANK_WORTH
    return objective


def base(
    rule_set: RuleSet,
    rules: Record,
    root: Record,
    goal: Mapping[Item, int],
    mix: Mapping[U, float],
) -> Record:
    """What every objective has: which items are of any use, how many, and in what priority."""
    objective, recipes = np.zeros(1, OBJECTIVE)[0], rules["recipes"]
    wanted = [item for item, count in goal.items() if count > root["count"][INDEX[item]]]
    investments = _investments([*wanted, *mix], recipes, rule_set)
    tech = _closure([*wanted, *mix, *investments]) - {U.COMMANDCENTER}
    for item in tech:
        objective["limit"][INDEX[item]] = max(1, goal.get(item, 0))
    for item, count in goal.items():
        objective["need"][INDEX[item]] = objective["limit"][INDEX[item]] = count
    for action in (*investments, *mix):
        objective["limit"][INDEX[action]] = max(_most(action), objective["need"][INDEX[action]])
    for unit, share in mix.items():
        objective["share"][INDEX[unit]] = share
    army = [INDEX[item] for item in (*wanted, *mix) if is_army(item)]
    objective["worth"][army] = recipes["minerals"][army] + recipes["gas"][army]
    choices = sorted(
        {INDEX[action] for action in (*tech, *wanted, *investments, *mix)},
        key=lambda index: _priority(index, objective, recipes),
    )
    set_choices(objective, root, np.array(choices, int))
    _describe_pools(objective, recipes, [ids.SCV, *army])
    objective["most_supply"] = SUPPLY_LIMIT
    objective["supply_lead"] = recipes["loops"][ids.DEPOT]
    objective["settled_until"] = root["loop"]
    return objective


def set_choices(objective: Record, root: Record, ranked: np.ndarray) -> None:
    """Those of `ranked` that are not at their limit."""
    choices = ranked.compress((root["count"] < objective["limit"]).take(ranked))
    is_open = (objective["share"] == 0) | (root["count"] < objective["need"])
    is_open[ids.DEPOT] &= not objective["goes_on"]  # in a game the forecast places them
    levers = choices.compress(is_open.take(choices))
    objective["choices"] = ids.NONE
    objective["choices"][: len(choices)] = choices
    objective["levers"][: len(levers)], objective["lever_count"] = levers, len(levers)


def is_army(action: Action) -> bool:
    return isinstance(action, U) and RECIPES[action].maker in PRODUCERS and action not in ADD_ONS


def _closure(actions: Iterable[Action]) -> set[Item]:
    """Items with everything that they require."""
    found: set[Item] = set()
    waiting = [action for action in actions if not isinstance(action, GasOrder)]
    while waiting:
        item = waiting.pop()
        if item not in found:
            found.add(item)
            recipe = RECIPES[item]
            waiting += [*recipe.needs, recipe.maker]
            waiting += [TECH_LABS[recipe.maker]] if recipe.needs_tech_lab else []
    return found


def _investments(products: list[Item], recipes: np.ndarray, rule_set: RuleSet) -> set[Action]:
    """What could make the products come sooner, in any number."""
    found: set[Action] = {U.SCV, U.SUPPLYDEPOT, U.COMMANDCENTER, U.ORBITALCOMMAND}
    for item in _closure(products):
        maker = RECIPES[item].maker
        if is_army(item):
            found |= {maker, (TECH_LABS if RECIPES[item].needs_tech_lab else REACTORS)[maker]}
        elif isinstance(item, UpgradeId) or item in ADD_ONS:
            found |= {maker, RECIPES[maker].maker}
    found &= rule_set.actions
    if any(recipes["gas"][INDEX[item]] for item in _closure([*products, *found])):
        found |= {U.REFINERY, *GasOrder}
    return found & rule_set.actions


def _most(action: Action) -> int:
    if action == U.SCV:
        return _MOST_WORKERS
    if is_army(action) or isinstance(action, GasOrder):
        return MOST - 1
    return MOST_HALLS if action in (U.COMMANDCENTER, *HALL_MORPHS) else MOST_BUILDINGS


def _priority(index: int, objective: Record, recipes: np.ndarray) -> tuple[float, ...]:
    """Morphs and add-ons come before what would fill their slot, and the mix comes last."""
    action = ACTIONS[index]
    ranks = (
        isinstance(action, GasOrder) or action == U.SUPPLYDEPOT,
        action in HALL_MORPHS,
        action == U.SCV,
        not is_army(action),
        not objective["share"][index],
        True,
    )
    return ranks.index(True), -recipes["gas"][index], index


def _describe_pools(objective: Record, recipes: np.ndarray, products: list[int]) -> None:
    """A pool's usual product is the one that the fewest other pools can make."""
    usual: dict[int, int] = {}
    spread = (recipes["makers"] != ids.NOWHERE).sum(axis=1)
    for item in sorted(products, key=lambda item: (spread[item], -objective["share"][item])):
        for pool in recipes["makers"][item][: spread[item]].tolist():
            usual.setdefault(pool, item)
    halls = [POOL[hall, None] for hall in ids.HALLS]
    for index, (pool, item) in enumerate(usual.items()):
        objective["busy_pools"][index] = pool
        objective["pool_product"][pool] = item
        objective["pool_supply"][pool] = recipes["supply"][item]
        objective["pool_pace"][pool] = 1 / recipes["loops"][item]
        if pool not in halls and objective["share"][item]:
            objective["pool_spend"][pool] = objective["worth"][item] / recipes["loops"][item]
    objective["busy_pool_count"] = len(usual)
