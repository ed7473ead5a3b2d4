"""Depth-first branch and bound for the shortest makespan, after Churchill and Buro."""

import math
from collections.abc import Callable
from typing import Annotated

import numpy as np

from bot.kernels import Array, Record, helper, kernel, record
from bot.macro.planning.budget import Budget
from bot.macro.planning.items import (
    ANYWHERE,
    CREW,
    DEPOT,
    GAS_OFF,
    GAS_ON,
    HALL,
    ITEMS,
    NONE,
    NOWHERE,
    ORBITAL,
    REFINERY,
    SCV,
)
from bot.macro.planning.playout import first_step, play, restart
from bot.macro.planning.records import MAKERS, NEEDS, NEVER, STATE, STEPS, Searches
from bot.macro.planning.rules import BASE_GEYSERS
from bot.macro.planning.scoring import judge
from bot.macro.planning.search import Search
from bot.macro.planning.simulator import IMPOSSIBLE

_NODES_A_TURN = 4000
_REPEATS = (8, 4, 2, 1)  # only the last tries every order
_SHARES = (0.2, 0.4, 0.6, 1.0)  # of the budget, by which each of them ends
_LONGEST_CHAIN = 8  # of requirements in the tech tree

FRAME = record(
    required=(np.int64, (ITEMS,)),
    state=STATE,
    length=np.int64,
    missing=np.int64,
    extras=np.int64,
    choice=np.int64,
)
WALK = record(
    depth=np.int64,
    repeats=np.int64,  # workers and units are started this many at a time
    allowance=np.int64,  # how many branches may start something that the goal does not require
    cut_short=np.bool_,  # whether the allowance has kept a branch from being tried
    new_slot=(np.int64, (ITEMS,)),  # the fewest loops in which an item can gain a maker
    earliest=(np.int64, (ITEMS + 1,)),  # scratch
    owed=(np.int64, (ITEMS + 1,)),
)
Frames = Annotated[np.ndarray, Array(FRAME)]
Walks = Annotated[np.ndarray, Array(WALK)]


def branch_and_bound(search: Search, budget: Budget) -> bool:
    """Improve `search.best` until the budget is spent. Returns whether it is proved optimal."""
    spent = budget.meter(search)
    frames, walks = np.zeros(STEPS + 1, FRAME), np.zeros(1, WALK)
    walks["new_slot"] = _new_slot_loops(search)
    proved = False
    for repeats, share in zip(_REPEATS, _SHARES, strict=True):
        walks["repeats"] = repeats
        proved = _widen(search, frames, walks, spent, share)
    return proved


def _widen(
    search: Search, frames: Frames, walks: Walks, spent: Callable[[], float], share: float
) -> bool:
    """Walk again with a growing allowance, so that lean plans set the bound for richer ones."""
    allowance = 0
    while True:
        walks["depth"], walks["allowance"], walks["cut_short"] = -1, allowance, False
        while not descend(search.searches, frames, walks, _NODES_A_TURN):
            if spent() >= share:
                return False
        if not walks["cut_short"][0]:
            return True
        allowance += 1 + allowance // 3


def _new_slot_loops(search: Search) -> list[int]:
    recipes = search.memory["rules"]["recipes"]
    usable = recipes[search.objective["limit"] > 0]
    return [
        usable["loops"][np.isin(usable["opens"], makers[makers != NOWHERE]).any(axis=1)].min(
            initial=NEVER
        )
        for makers in recipes["makers"]
    ]


@kernel
def descend(searches: Searches, frames: Frames, walks: Walks, nodes: int) -> bool:
    """Go on with the walk for some nodes. Returns whether it has come to its end."""
    search, walk = searches[0], walks[0]
    if walk.depth < 0:
        restart(search)
        lower_bound(search, walk)
        _push(search, frames, walk)
        frames[0].extras = 0
    for _ in range(nodes):
        frame = frames[walk.depth]
        item = search.objective.choices[frame.choice]
        frame.choice += 1
        if item == NONE:
            walk.depth -= 1
            if walk.depth < 0:
                return True
            continue
        search.state = frame.state
        search.trial.length, search.trial.missing = frame.length, frame.missing
        extras = frame.extras + (not frame.required[item])
        if not _branch(search, item, walk.repeats):
            continue
        if search.trial.missing == 0:
            judge(search)
        elif lower_bound(search, walk) < -search.best.merit:
            walk.cut_short |= extras > walk.allowance
            if extras <= walk.allowance:
                _push(search, frames, walk)
                frames[walk.depth].extras = extras
    return False


@helper
def _push(search: Record, frames: Frames, walk: Record) -> None:
    walk.depth += 1
    frame = frames[walk.depth]
    frame.state, frame.choice = search.state, 0
    frame.length, frame.missing = search.trial.length, search.trial.missing
    for item in range(ITEMS):
        frame.required[item] = walk.owed[item] > 0


@helper
def _branch(search: Record, item: int, repeats: int) -> bool:
    before = search.trial.length
    if before and item + search.trial.items[before - 1] == GAS_OFF + GAS_ON:
        return False  # it would undo the last item
    for _ in range(repeats if search.rules.recipes[item].supply else 1):
        if search.trial.length == STEPS or first_step(search, item) != item:
            break
        play(search, item)
        if search.trial.missing == 0:
            break
    return search.trial.length > before


@helper
def lower_bound(search: Record, walk: Record) -> float:
    """No plan from this state ends sooner."""
    landmark = _landmark_bound(search, walk)
    return max(search.state.finish, landmark, _resource_bound(search, walk))


@helper
def _landmark_bound(search: Record, walk: Record) -> int:
    """The longest chain of requirements. Also counts, in `walk.owed`, what must still be paid."""
    state, objective = search.state, search.objective
    for item in objective.choices:
        if item == NONE:
            break
        walk.owed[item] = max(0, objective.need[item] - state.count[item])
        walk.earliest[item] = state.loop
    bound, changed = state.loop, True
    for _ in range(_LONGEST_CHAIN):
        if not changed:
            break
        changed = False
        for item in objective.choices:
            if item == NONE:
                break
            if walk.owed[item]:
                loop = _earliest_start(search, walk, item)
                changed |= loop > walk.earliest[item]
                walk.earliest[item] = loop
                loop = max(loop, _last_start(search, walk, item))
                bound = max(bound, loop + search.rules.recipes[item].loops)
    return bound


@helper
def _earliest_start(search: Record, walk: Record, item: int) -> int:
    state, recipe = search.state, search.rules.recipes[item]
    slot = NEVER
    for index in range(MAKERS):
        slot = min(slot, state.free[recipe.makers[index], 0])
    source = recipe.maker_source
    if slot == NEVER and source != IMPOSSIBLE:
        slot = _first_finish(search, walk, source)
    elif source != IMPOSSIBLE:  # a new maker may be ready before any of the busy ones
        slot = min(slot, state.loop + search.rules.recipes[source].loops)
    loop = max(state.loop, slot)
    for index in range(NEEDS):
        need = recipe.needs[index]
        done = state.first_done[need]
        loop = max(loop, _first_finish(search, walk, need) if done == NEVER else done)
    if recipe.gas > state.gas and state.count[REFINERY] == 0:
        loop = max(loop, _first_finish(search, walk, REFINERY))
    return loop


@helper
def _last_start(search: Record, walk: Record, item: int) -> int:
    """Many of one item take several rounds of the slots that there are, or else a new maker."""
    state, recipe = search.state, search.rules.recipes[item]
    if walk.owed[item] == 1 or recipe.makers[0] == ANYWHERE:
        return state.loop
    with_new_maker = state.loop + walk.new_slot[item]
    slots, first = 0, NEVER
    for index in range(MAKERS):
        for free in state.free[recipe.makers[index]]:
            if free == NEVER:
                break
            slots, first = slots + 1, min(first, max(free, state.loop))
    if slots == 0:
        return state.loop
    return min(with_new_maker, first + (walk.owed[item] - 1) // slots * recipe.loops)


@helper
def _first_finish(search: Record, walk: Record, item: int) -> int:
    walk.owed[item] = max(walk.owed[item], 1)
    return walk.earliest[item] + search.rules.recipes[item].loops


@helper
def _resource_bound(search: Record, walk: Record) -> float:
    """The time to gather what is owed if income grew as fast as it possibly can."""
    state, rules = search.state, search.rules
    minerals, gas, supply, shortest = -state.minerals, -state.gas, state.supply_used, NEVER
    for item in search.objective.choices:
        if item == NONE:
            break
        if walk.owed[item]:
            recipe = rules.recipes[item]
            minerals += walk.owed[item] * recipe.minerals
            gas += walk.owed[item] * recipe.gas
            supply += walk.owed[item] * recipe.supply
            shortest = min(shortest, recipe.loops)
    if supply > state.supply_planned and walk.owed[DEPOT] + walk.owed[HALL] == 0:
        walk.owed[DEPOT] = 1  # or a town hall, which costs more
        minerals += rules.recipes[DEPOT].minerals
    halls = state.count[HALL]
    income = state.count[SCV] * rules.near_rate + state.count[ORBITAL] * rules.mule_rate
    income = max(income, state.mineral_rate)
    growth = rules.near_rate / rules.recipes[SCV].loops
    if search.objective.limit[ORBITAL]:
        growth = max(growth, rules.mule_rate / rules.recipes[ORBITAL].loops)
    growth *= max(halls, 1)
    wait = (math.sqrt(income**2 + 2 * growth * max(minerals, 0.0)) - income) / growth
    wait = max(wait, gas / (max(halls, 1) * BASE_GEYSERS * CREW * rules.gas_rate))
    # Once a new town hall could be standing, these rates are no longer the most possible.
    return state.loop + min(wait, rules.recipes[HALL].loops) + shortest
