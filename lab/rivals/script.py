"""A standard Terran build as other bots play one: a fixed opening, then rules."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.macro.plan import PlannedItem
from bot.rules import wishlist
from bot.rules.facts import Role
from bot.rules.tech import ADD_ONS, PRODUCERS, REACTORS, RECIPES, SUPPLY_LIMIT, TECH_LABS, Item
from bot.strategy.goal import ProductionGoal
from bot.world import World

# The professionals' one-barracks expansion into tanks, medivacs and three bases: supply, totals.
_BUILD = {
    14: "depot",
    16: "barracks, refinery",
    19: "command center x2",
    21: "2 depots",
    22: "barracks reactor, factory",
    25: "2 refineries",
    29: "factory tech lab",
    33: "3 command centers, starport",
    45: "3 barracks, barracks tech lab, starport reactor",
    58: "3 refineries, 2 barracks reactors, engineering bay",
    75: "5 barracks, 4 refineries",
    90: "3 barracks reactors, 2 barracks tech labs",
    110: "2 factories, 2 factory tech labs, 6 refineries, 4 command centers",
    125: "8 barracks, 6 barracks reactors",
    170: "5 command centers",
}
_STEPS = [(supply, wishlist.parse(totals)) for supply, totals in _BUILD.items()]
_MADE_BY = {recipe.ability.value: item for item, recipe in RECIPES.items()}
_RICH = 700  # minerals in the bank that call for another barracks
_GAS_TO_SPARE = 500
_SOON = 40  # loops; the executor sends builders ahead for what it can soon pay for


class ScriptedBuild:
    def __init__(self) -> None:
        self.gas_workers = 0

    def think(self, world: World, goal: ProductionGoal) -> Sequence[PlannedItem]:
        have = _holdings(world)
        wells = (world.own["role"] == Role.GAS) & (world.own["contents"] > 0)
        crew = 1 if world.gas > _GAS_TO_SPARE + world.minerals else 3
        self.gas_workers = min(crew * int(wells.sum()), world.supply_workers // 3)
        items = [*_supply(world, have), *_economy(world, goal, have)]
        ready = _ready(world)
        for item, total in _totals(world, goal).items():
            items += _next_towards(item, total, have, ready)
        army = [*_army(world, goal, have, ready)]
        urgent = [item for item in items if item in goal.urgent]
        items = [*urgent, *(item for item in items if item not in goal.urgent), *army]
        if world.minerals > _RICH and have[U.BARRACKS] < 4 * have[U.COMMANDCENTER]:
            items += [U.BARRACKS] * (have[U.BARRACKS] - ready[U.BARRACKS] < 2)
        return [PlannedItem(item, world.loop + _SOON) for item in items]

    def started(self, item: Item) -> None:
        """The next observation shows it."""


def _holdings(world: World) -> Counter[Item]:
    """Everything that stands, is under way, or has been ordered."""
    own, have = world.own, Counter[Item](world.upgrades)
    have.update(U(kind) for kind in own["kind"].tolist())
    have[U.COMMANDCENTER] = int((own["role"] == Role.TOWN_HALL).sum())
    have[U.SCV] = world.supply_workers
    sites = own["structure"] & (own["build_progress"] < 1)
    have.subtract(U(kind) for kind in own["kind"][sites].tolist())
    orders = (*own["order"].tolist(), *own["next_order"].tolist())
    have.update(_MADE_BY[order] for order in orders if order in _MADE_BY)
    return have


def _ready(world: World) -> Counter[Item]:
    ready = Counter[Item](world.upgrades)
    ready.update(U(kind) for kind in world.own["kind"][world.own["build_progress"] == 1].tolist())
    ready[U.COMMANDCENTER] += ready[U.ORBITALCOMMAND]
    return ready


def _supply(world: World, have: Counter[Item]) -> list[Item]:
    pace = _ready(world)
    spending = 2 * pace[U.COMMANDCENTER] + 2 * sum(pace[each] for each in (*PRODUCERS, *ADD_ONS))
    coming = 15 * pace[U.COMMANDCENTER] + 8 * have[U.SUPPLYDEPOT]
    short = have[U.SUPPLYDEPOT] and min(world.supply_used + spending, SUPPLY_LIMIT) - coming
    return [U.SUPPLYDEPOT] * -(-max(short, 0) // 8)


def _economy(world: World, goal: ProductionGoal, have: Counter[Item]) -> Iterator[Item]:
    can_morph = _ready(world)[U.BARRACKS] > 0
    for hall in world.halls:
        if hall.build_progress == 1 and (not hall.order_count or hall.order_progress > 0.8):
            if can_morph and hall.kind == U.COMMANDCENTER.value and hall.order != _ORBITAL:
                yield U.ORBITALCOMMAND
            elif have[U.SCV] < min(goal.max_workers, 22 * have[U.COMMANDCENTER] + 4):
                yield U.SCV


_ORBITAL = RECIPES[U.ORBITALCOMMAND].ability.value


def _totals(world: World, goal: ProductionGoal) -> Counter[Item]:
    totals: Counter[Item] = Counter()
    for supply, step in _STEPS:
        if world.supply_used >= supply:
            totals |= step
    late = world.supply_used >= max(_BUILD)
    totals[U.COMMANDCENTER] = (
        goal.max_bases if late else min(totals[U.COMMANDCENTER], goal.max_bases)
    )
    return totals | Counter(goal.wanted)


def _next_towards(item: Item, total: int, have: Counter[Item], ready: Counter[Item]) -> list[Item]:
    """The item, or the first thing that it lacks."""
    if have[item] >= total:
        return []
    recipe = RECIPES[item]
    lab = [TECH_LABS[recipe.maker]] if recipe.needs_tech_lab else []
    for need in (recipe.maker, *recipe.needs, *lab):
        if not ready[need]:
            return _next_towards(need, 1, have, ready)
    if item in ADD_ONS:
        fitted = have[TECH_LABS[recipe.maker]] + have[REACTORS[recipe.maker]]
        if fitted >= ready[recipe.maker]:
            return []
    if isinstance(item, UpgradeId) or recipe.maker == U.SCV:
        have[item] += 1
    return [item]


def _army(
    world: World, goal: ProductionGoal, have: Counter[Item], ready: Counter[Item]
) -> Iterator[Item]:
    """For each free slot, the unit furthest under its share."""
    own = world.own
    kind_of = dict(zip(own["tag"].tolist(), own["kind"].tolist(), strict=True))
    for maker in reversed(PRODUCERS):
        for building in own.compress((own["kind"] == maker.value) & (own["build_progress"] == 1)):
            add_on = kind_of.get(int(building.add_on_tag))
            slots = 2 if add_on == REACTORS[maker].value else 1
            options = [
                unit
                for unit in goal.mix
                if RECIPES[unit].maker == maker
                and (add_on == TECH_LABS[maker].value or not RECIPES[unit].needs_tech_lab)
                and all(ready[need] for need in RECIPES[unit].needs)
            ]
            for _ in range(
                slots - building.order_count + (building.order_progress > 0.9) if options else 0
            ):
                supply = {unit: have[unit] * world.catalogue.unit(unit).supply for unit in goal.mix}
                unit = min(options, key=lambda each: supply[each] / goal.mix[each])
                if (
                    maker == U.BARRACKS
                    or supply[unit] <= 1.5 * goal.mix[unit] * sum(supply.values()) + 3
                ):
                    have[unit] += 1
                    yield unit
