"""The fast-forward simulator. There is no waiting: a state jumps to when an item can start."""

import math

from bot.kernels import Record, helper
from bot.macro.planning.items import (
    ANYWHERE,
    CREW,
    DEPOT,
    GAS_ON,
    GAS_SITES,
    MULES,
    NONE,
    NOWHERE,
    PATCHES,
    REFINERIES,
    REFINERY,
    RESTING,
    RESTING_CREWS,
    SUPPLY,
    WORKERS,
    WORKING_CREWS,
)
from bot.macro.planning.records import CHANGES, EVENTS, MAKERS, NEEDS, NEVER, OPENS, SLOTS
from bot.rules.tech import SUPPLY_LIMIT

# An event is one integer that sorts by time: loop, then change in amount, then stock.
LOOP_SHIFT, _AMOUNT_SHIFT, _STOCK_MASK, _AMOUNT_MASK, _AMOUNT_ZERO = 12, 3, 7, 511, 256
IMPOSSIBLE = -1


def event(loop: float, stock: int, amount: int) -> int:
    return round(loop) << LOOP_SHIFT | (amount + _AMOUNT_ZERO) << _AMOUNT_SHIFT | stock


@helper
def start(rules: Record, state: Record, item: int, until: int) -> bool:
    """Start an item as soon as possible. If that is not before `until`, only time passes."""
    recipe = rules.recipes[item]
    ready = ready_loop(recipe, state)
    while True:
        upcoming = state.events[state.pending] >> LOOP_SHIFT
        loop = max(ready, affordable_loop(recipe, state))
        if loop < upcoming or upcoming >= until:
            break
        _pass_event(rules, state)
    if loop >= until:
        _collect(state, max(state.loop, min(until, upcoming)))
        return False
    _collect(state, loop)
    _begin(recipe, state, item)
    return True


@helper
def ready_loop(recipe: Record, state: Record) -> int:
    """When tech, a slot and supply are there for it. NEVER if something has to be added first."""
    loop = max(state.loop, _slot_loop(recipe, state))
    for index in range(NEEDS):
        loop = max(loop, state.first_done[recipe.needs[index]])
    if recipe.supply:
        loop = max(loop, supply_loop(state, state.supply_used + recipe.supply))
    return loop


@helper
def supply_loop(state: Record, supply: int) -> int:
    """When there is room for `supply` in all."""
    lost = state.loop
    if supply > SUPPLY_LIMIT:
        lost = min(state.losses_from + (supply - SUPPLY_LIMIT) * state.loops_per_loss, NEVER)
        supply = SUPPLY_LIMIT
    if supply > state.supply_planned:
        return NEVER
    cap, loop, index = state.stocks[SUPPLY], state.loop, state.pending
    while cap < supply and index >= 0:
        change = state.events[index]
        if change & _STOCK_MASK == SUPPLY:
            cap += _amount(change)
        loop, index = change >> LOOP_SHIFT, index - 1
    return max(loop, lost)


@helper
def obstacle(rules: Record, state: Record, item: int) -> int:
    """What has to be started before an item can be: NONE, another item, or IMPOSSIBLE."""
    recipe = rules.recipes[item]
    for index in range(NEEDS):
        if state.first_done[recipe.needs[index]] == NEVER:
            return recipe.needs[index]
    if _slot_loop(recipe, state) == NEVER:
        return recipe.maker_source
    if recipe.gas > state.gas and state.free[WORKING_CREWS, 0] == NEVER:
        return GAS_ON if state.free[RESTING_CREWS, 0] < NEVER else REFINERY
    supply = state.supply_used + recipe.supply if recipe.supply else 0
    if supply > SUPPLY_LIMIT and state.losses_from == NEVER:
        return IMPOSSIBLE
    return DEPOT if min(supply, SUPPLY_LIMIT) > state.supply_planned else NONE


@helper
def pass_time(rules: Record, state: Record, until: int) -> None:
    while state.events[state.pending] >> LOOP_SHIFT < until:
        _pass_event(rules, state)
    _collect(state, until)


@helper
def gas_workers(state: Record) -> int:
    crews = min(state.stocks[REFINERIES], state.stocks[GAS_SITES]) - state.stocks[RESTING]
    return max(0, min(state.stocks[WORKERS] >> 1, CREW * crews))


@helper
def set_income(rules: Record, state: Record) -> None:
    on_gas, patches = gas_workers(state), state.stocks[PATCHES]
    miners = max(0, state.stocks[WORKERS] - on_gas)
    near = min(miners, 2 * patches)
    far = min(miners - near, patches)
    mules = min(state.stocks[MULES], patches)
    state.mineral_rate = near * rules.near_rate + far * rules.far_rate + mules * rules.mule_rate
    state.gas_rate = on_gas * rules.gas_rate


@helper
def _slot_loop(recipe: Record, state: Record) -> int:
    loop = NEVER
    for index in range(MAKERS):
        loop = min(loop, state.free[recipe.makers[index], 0])
    return loop


@helper
def affordable_loop(recipe: Record, state: Record) -> int:
    """At the present income. An income of zero makes the wait long, not undefined."""
    wait = 0.0
    if recipe.minerals > state.minerals:
        wait = (recipe.minerals - state.minerals) / max(state.mineral_rate, 1e-9)
    if recipe.gas > state.gas:
        wait = max(wait, (recipe.gas - state.gas) / max(state.gas_rate, 1e-9))
    if recipe.needs_builder and state.stocks[WORKERS] <= 0:
        return NEVER
    return state.loop + math.ceil(min(wait, NEVER))


@helper
def _amount(change: int) -> int:
    return ((change >> _AMOUNT_SHIFT) & _AMOUNT_MASK) - _AMOUNT_ZERO


@helper
def _pass_event(rules: Record, state: Record) -> None:
    change = state.events[state.pending]
    state.pending -= 1
    _collect(state, change >> LOOP_SHIFT)
    state.stocks[change & _STOCK_MASK] += _amount(change)
    set_income(rules, state)


@helper
def _collect(state: Record, until: int) -> None:
    state.minerals += (until - state.loop) * state.mineral_rate
    state.gas += (until - state.loop) * state.gas_rate
    state.loop = until


@helper
def _begin(recipe: Record, state: Record, item: int) -> None:
    done = state.loop + recipe.loops
    state.minerals -= recipe.minerals
    state.gas -= recipe.gas
    state.supply_used += recipe.supply
    state.count[item] += 1
    state.first_done[item] = min(state.first_done[item], done)
    state.finish = max(state.finish, done)
    maker = 0
    while state.free[recipe.makers[maker], 0] > state.loop:
        maker += 1
    if recipe.makers[maker] != ANYWHERE:
        _hold_slot(state, recipe.makers[maker], NEVER if recipe.keeps_slot else done)
    for index in range(OPENS):
        if recipe.opens[index] == NOWHERE:
            break
        _add_slot(state, recipe.opens[index], done)
    for index in range(CHANGES):
        if recipe.changes[index] == 0 or state.pending == EVENTS - 1:
            break
        change = recipe.changes[index] + (state.loop << LOOP_SHIFT)
        _schedule(state, change)
        if change & _STOCK_MASK == SUPPLY:
            state.supply_planned += _amount(change)


@helper
def _hold_slot(state: Record, pool: int, until: int) -> None:
    index = 0
    while state.free[pool, index + 1] < until:
        state.free[pool, index] = state.free[pool, index + 1]
        index += 1
    state.free[pool, index] = until


@helper
def _add_slot(state: Record, pool: int, loop: int) -> None:
    for index in range(SLOTS - 1):
        held = state.free[pool, index]
        if held > loop:
            state.free[pool, index], loop = loop, held
        if loop == NEVER:
            break


@helper
def _schedule(state: Record, change: int) -> None:
    index = state.pending
    while state.events[index] < change:
        state.events[index + 1] = state.events[index]
        index -= 1
    state.events[index + 1] = change
    state.pending += 1
