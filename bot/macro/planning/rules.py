"""The three rule sets, which are parameters of one simulator."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.kernels import Record
from bot.macro.planning import items as ids
from bot.macro.planning.items import ACTIONS, INDEX, POOL, Action, GasOrder
from bot.macro.planning.records import CHANGES, MAKERS, NEEDS, NEVER, OPENS, RULES
from bot.macro.planning.simulator import IMPOSSIBLE, event
from bot.rules.catalogue import Catalogue
from bot.rules.clock import LOOPS_PER_SECOND
from bot.rules.tech import (
    ADD_ONS,
    HALL_MORPHS,
    PRODUCERS,
    REACTORS,
    RECIPES,
    TECH_LABS,
    Item,
    price,
)

LOOPS_PER_MINUTE = 60 * LOOPS_PER_SECOND
BASE_PATCHES = (900,) * 4 + (1800,) * 4
BASE_GEYSERS, GEYSER_GAS = 2, 2250
MULE_ENERGY, MULE_MINERALS, ENERGY_PER_LOOP = 50, 225, 0.5625 / 16
MULE_PERIOD = MULE_ENERGY / ENERGY_PER_LOOP
MULE_DELAY = 130  # the drop, and half of the first trip
BUILD_MARINES_LOOPS = 14_400
SPEED_MINING_RATE = 64.0  # in place of `near_rate`, for workers that never slow down


@dataclass(frozen=True)
class RuleSet:
    name: str
    actions: frozenset[Action]
    near_rate: float  # minerals a minute, for each of the first two workers on a patch
    far_rate: float  # for the third
    gas_rate: float
    first_load: int = 0  # loops that a worker spends before it earns at that rate
    order_delay: int = 0  # loops from paying for a structure to its foundation
    walk: int = 0  # loops of mining lost on the way to a site and back
    expansion_walk: int = 0
    depletes: bool = False
    counts_geysers: bool = True  # otherwise a refinery can be built anywhere, and may stand idle

    def mining_at(self, near_rate: float) -> "RuleSet":
        """Faster workers leave less for a third: a patch is mined by one at a time."""
        far_rate = max(self.far_rate + 2 * (self.near_rate - near_rate), 0.0)
        return replace(self, near_rate=near_rate, far_rate=far_rate)


GAME = RuleSet(
    "game",
    frozenset(ACTIONS),
    near_rate=57.2,
    far_rate=18.0,
    gas_rate=54.2,
    first_load=85,
    order_delay=8,
    walk=180,
    expansion_walk=400,
    depletes=True,
)
SIMPLE = RuleSet(
    "simple",
    frozenset(
        [U.SCV, U.MARINE, U.SIEGETANK, U.MEDIVAC, U.SUPPLYDEPOT, U.REFINERY, U.COMMANDCENTER]
    ).union(PRODUCERS, [U.FACTORYTECHLAB]),
    near_rate=0.9333 * 60,
    far_rate=0.5133 * 60,
    gas_rate=0.8867 * 60,
    counts_geysers=False,
)
BUILD_MARINES = replace(
    GAME,
    name="buildmarines",
    actions=frozenset([U.SCV, U.MARINE, U.SUPPLYDEPOT, U.BARRACKS]),
    depletes=False,
)
RULE_SETS = {rules.name: rules for rules in (GAME, SIMPLE, BUILD_MARINES)}


def compile_rules(rule_set: RuleSet, catalogue: Catalogue) -> Record:
    """The rules as the simulator reads them, with the catalogue's prices."""
    rules = np.zeros(1, RULES)[0]
    rules["near_rate"] = rule_set.near_rate / LOOPS_PER_MINUTE
    rules["far_rate"] = rule_set.far_rate / LOOPS_PER_MINUTE
    rules["gas_rate"] = rule_set.gas_rate / LOOPS_PER_MINUTE
    rules["mule_rate"] = MULE_MINERALS / MULE_PERIOD
    for action, recipe in zip(ACTIONS, rules["recipes"], strict=True):
        if not isinstance(action, GasOrder):
            _price(recipe, action, rule_set, catalogue)
        makers, recipe["maker_source"] = _makers(action, rule_set)
        changes = list(_changes(action, recipe, rule_set, catalogue))
        needs = [] if isinstance(action, GasOrder) else RECIPES[action].needs
        recipe["needs"] = _padded([INDEX[need] for need in needs], NEEDS, ids.NONE)
        recipe["makers"] = _padded(makers, MAKERS, ids.NOWHERE)
        recipe["opens"] = _padded(_opens(action), OPENS, ids.NOWHERE)
        recipe["changes"] = _padded(changes, CHANGES, 0)
        recipe["keeps_slot"] = action in {*ADD_ONS, *HALL_MORPHS, *GasOrder, U.REFINERY}
    return rules


def patch_life(rule_set: RuleSet, minerals: float) -> float:
    """Loops until a patch is gone, with two workers and its share of a MULE."""
    rate = 2 * rule_set.near_rate / LOOPS_PER_MINUTE
    rate += MULE_MINERALS / MULE_PERIOD / len(BASE_PATCHES)
    return minerals / rate if rule_set.depletes else NEVER


def geyser_life(rule_set: RuleSet, gas: float) -> float:
    return gas / (ids.CREW * rule_set.gas_rate / LOOPS_PER_MINUTE) if rule_set.depletes else NEVER


def _price(recipe: Record, item: Item, rule_set: RuleSet, catalogue: Catalogue) -> None:
    cost = price(catalogue, item)
    recipe["minerals"], recipe["gas"], recipe["supply"] = cost.minerals, cost.gas, cost.supply
    recipe["needs_builder"] = RECIPES[item].maker == U.SCV
    recipe["loops"] = round(cost.loops) + recipe["needs_builder"] * rule_set.order_delay


def _makers(action: Action, rule_set: RuleSet) -> tuple[list[int], int]:
    """The pools that can make it, and the item that supplies one."""
    if isinstance(action, GasOrder):
        return [ids.WORKING_CREWS if action == GasOrder.GAS_OFF else ids.RESTING_CREWS], IMPOSSIBLE
    maker = RECIPES[action].maker
    if action == U.REFINERY and rule_set.counts_geysers:
        return [ids.GEYSERS], ids.HALL
    if maker == U.SCV:
        return [ids.ANYWHERE], IMPOSSIBLE
    if action == U.SCV:
        return [POOL[hall, None] for hall in ids.HALLS], ids.HALL
    if RECIPES[action].needs_tech_lab:
        return [POOL[maker, TECH_LABS[maker]]], INDEX[TECH_LABS[maker]]
    if maker in PRODUCERS and action not in ADD_ONS:
        add_ons = (REACTORS[maker], None, TECH_LABS[maker])
        return [POOL[maker, add_on] for add_on in add_ons], INDEX[maker]
    return [POOL[maker, None]], INDEX[maker]


def _opens(action: Action) -> list[int]:
    if action in (U.REFINERY, GasOrder.GAS_ON):
        return [ids.WORKING_CREWS]
    if action == GasOrder.GAS_OFF:
        return [ids.RESTING_CREWS]
    if not isinstance(action, U):
        return []
    pools = [POOL[action, None]] if (action, None) in POOL else []
    if action in ADD_ONS:
        slots = 2 if action in REACTORS.values() else 1
        pools += [POOL[RECIPES[action].maker, action]] * slots
    return pools + [ids.GEYSERS] * BASE_GEYSERS * (action == U.COMMANDCENTER)


def _changes(
    action: Action, recipe: Record, rule_set: RuleSet, catalogue: Catalogue
) -> Iterator[int]:
    done = int(recipe["loops"])
    if recipe["needs_builder"]:
        # The walk there is charged with the walk back, since the past cannot be changed.
        walk = rule_set.expansion_walk if action == U.COMMANDCENTER else rule_set.walk
        yield event(0, ids.WORKERS, -1)
        yield event(done + (0 if action == U.REFINERY else walk), ids.WORKERS, 1)
    if action in (U.SUPPLYDEPOT, U.COMMANDCENTER):
        yield event(done, ids.SUPPLY, round(catalogue.unit(action).provides))
    if action == U.SCV:
        yield event(done + rule_set.first_load, ids.WORKERS, 1)
    elif action == U.ORBITALCOMMAND:
        yield event(done + MULE_DELAY, ids.MULES, 1)
    elif action == U.REFINERY:
        yield event(done + rule_set.first_load, ids.REFINERIES, 1)
        if rule_set.depletes:
            yield event(
                done + rule_set.first_load + geyser_life(rule_set, GEYSER_GAS), ids.REFINERIES, -1
            )
    elif action == U.COMMANDCENTER:
        yield event(done, ids.PATCHES, len(BASE_PATCHES))
        yield event(done, ids.GAS_SITES, BASE_GEYSERS)
        for size in sorted(set(BASE_PATCHES)) if rule_set.depletes else ():
            yield event(done + patch_life(rule_set, size), ids.PATCHES, -BASE_PATCHES.count(size))
    elif isinstance(action, GasOrder):
        yield event(0, ids.RESTING, 1 if action == GasOrder.GAS_OFF else -1)
        yield event(0, ids.WORKERS, -ids.CREW)
        yield event(rule_set.first_load, ids.WORKERS, ids.CREW)


def _padded(values: list[int], length: int, filler: int) -> list[int]:
    return values + [filler] * (length - len(values))
