"""Three ways to play a state forward: by an order, by an agenda, and at random.

Each appends what it starts to `search.trial`, so any playout is a plain order afterwards.
"""

from bot.kernels import Record, helper
from bot.kernels.chance import below
from bot.macro.planning.items import CREW, DEPOT, ITEMS, NONE, ORBITAL, SCV, SUPPLY, WORKING_CREWS
from bot.macro.planning.records import NEVER, STEPS
from bot.macro.planning.simulator import (
    IMPOSSIBLE,
    affordable_loop,
    obstacle,
    ready_loop,
    start,
    supply_loop,
)

MIX_SLACK = 6.0  # army supply; lets a type be made a little ahead of its share
_HESITATION = 64  # loops, at the most
_MINERALS_PER_SUPPLY = 50.0  # at the least
_SUPPLY_PATIENCE = 60  # loops; a town hall that is this late is still not worth a depot


@helper
def restart(search: Record) -> None:
    search.state = search.root
    search.trial.length = search.trial.head = 0
    search.trial.missing = 0
    for item in range(ITEMS):
        search.trial.missing += max(0, search.objective.need[item] - search.root.count[item])


@helper
def is_over(search: Record) -> bool:
    state, deadline = search.state, search.objective.deadline
    reached = deadline == NEVER and search.trial.missing == 0
    return reached or state.loop >= deadline or search.trial.length == STEPS


@helper
def play(search: Record, item: int) -> None:
    state, trial = search.state, search.trial
    search.simulated += 1
    if start(search.rules, state, item, search.objective.deadline):
        trial.items[trial.length], trial.starts[trial.length] = item, state.loop
        trial.length += 1
        trial.missing -= state.count[item] <= search.objective.need[item]


@helper
def first_step(search: Record, item: int) -> int:
    """The item, or else the first thing that it lacks, or IMPOSSIBLE."""
    while item != IMPOSSIBLE and search.state.count[item] < search.objective.limit[item]:
        lacking = obstacle(search.rules, search.state, item)
        if lacking == NONE:
            return item
        item = lacking
    return IMPOSSIBLE


@helper
def follow(search: Record, end: int) -> None:
    """Play on to `search.order[end]`, adding what an item lacks and passing over the impossible."""
    first = search.trial.length
    while first < end and not is_over(search):
        item = search.order[first]
        step = first_step(search, item)
        if step != IMPOSSIBLE:
            play(search, step)
        first += step in (item, IMPOSSIBLE)
    search.trial.head = search.trial.length


@helper
def legal_items(search: Record) -> int:
    """Write to `search.order` the choices that lack nothing, and return how many there are."""
    found = 0
    for item in search.objective.choices:
        if item == NONE:
            break
        if first_step(search, item) == item:
            search.order[found] = item
            found += 1
    return found


@helper
def wander(search: Record) -> None:
    """The paper's rollout: a random one of the items that can start next, to the end.

    The paper draws among no-op and the legal actions three times a second. Here each item draws a
    short hesitation instead, and the first to be ready goes.
    """
    while not is_over(search):
        choice, soonest = NONE, 2 * NEVER
        for place in range(legal_items(search)):
            item = search.order[place]
            loop = _plain_start(search, item) + below(search.rng, _HESITATION)
            if loop < soonest:
                choice, soonest = item, loop
        if choice == NONE:
            break
        play(search, choice)
    search.trial.head = search.trial.length


@helper
def _plain_start(search: Record, item: int) -> int:
    """The paper's state has one timer for each structure, so it builds one of a kind at a time."""
    recipe, trial = search.rules.recipes[item], search.trial
    loop = max(ready_loop(recipe, search.state), affordable_loop(recipe, search.state))
    if recipe.needs_builder:
        for step in range(trial.length - 1, -1, -1):
            if trial.items[step] == item:
                return max(loop, trial.starts[step] + recipe.loops)
    return loop


@helper
def dispatch(search: Record) -> None:
    """The informed rollout: keep slots busy with the mix, and start the agenda as it falls due."""
    while not is_over(search):
        item, loop = _next_choice(search)
        if item == NONE:
            break
        play(search, DEPOT if item != DEPOT and _supply_runs_out(search, loop) else item)


@helper
def _next_choice(search: Record) -> tuple[int, int]:
    """What is wanted and ready first. Minerals go by priority, and gas is saved up by priority."""
    state, objective = search.state, search.objective
    choice, soonest, gas = NONE, objective.deadline, state.gas
    worker_loop = NEVER
    for item in objective.choices:
        if item == NONE or (soonest == state.loop and objective.share[item] > 0.0):
            break
        loop = search.trial_agenda.due[item, state.count[item]]
        step = item
        if loop < soonest or (item == SCV and loop < NEVER):
            step = first_step(search, item)
        elif objective.share[item] > 0.0 and _fits_mix(search, item):
            loop = state.loop
        else:
            continue
        if step == IMPOSSIBLE:
            continue
        recipe = search.rules.recipes[step]
        loop = max(loop, ready_loop(recipe, state))
        if recipe.gas > 0.0 and loop < soonest:
            gas_loop = _gas_loop(search, recipe.gas - gas)
            if loop <= gas_loop:
                loop, gas = gas_loop, gas - recipe.gas
        if step == SCV:
            worker_loop = loop
        if loop < soonest:
            choice, soonest = step, loop
    return _yield_to_worker(search, choice, worker_loop), soonest


@helper
def _gas_loop(search: Record, lacking: float) -> int:
    """Roughly when that much more gas will have come in."""
    state = search.state
    if lacking <= 0.0:
        return -1
    if state.gas_rate > 0.0:
        return state.loop + int(lacking / state.gas_rate)
    first_crew = max(state.loop, state.free[WORKING_CREWS, 0])
    return first_crew + int(lacking / (CREW * search.rules.gas_rate))


@helper
def _yield_to_worker(search: Record, choice: int, worker_loop: int) -> int:
    """A worker that can start while the choice is still being saved for goes first."""
    if choice in (NONE, DEPOT, ORBITAL) or worker_loop >= search.objective.deadline:
        return choice
    recipe, state = search.rules.recipes[choice], search.state
    by_then = state.minerals + state.mineral_rate * (worker_loop - state.loop)
    return SCV if by_then < recipe.minerals else choice


@helper
def _fits_mix(search: Record, item: int) -> bool:
    """Units that cost no gas may exceed their share: they use up spare minerals."""
    state, recipe = search.state, search.rules.recipes[item]
    if state.count[item] >= search.objective.limit[item]:
        return False
    army = state.supply_used - state.count[SCV] + MIX_SLACK
    fair = search.objective.share[item] * army
    return recipe.gas == 0.0 or state.count[item] * recipe.supply <= fair


@helper
def _supply_runs_out(search: Record, loop: int) -> bool:
    """Whether production would stall if no depot were started before the item at `loop`."""
    state, objective = search.state, search.objective
    # In a game, even the last supply must not wait for a town hall that is far from finished.
    cap = state.stocks[SUPPLY] if objective.goes_on else state.supply_planned
    if cap >= objective.most_supply or state.count[SCV] == 0:
        return False
    end = loop + objective.supply_lead
    if end >= objective.deadline and not objective.goes_on:
        return False
    money = state.minerals + state.mineral_rate * (end - state.loop)
    used = state.supply_used + objective.supply_spare
    if money < _MINERALS_PER_SUPPLY * (state.stocks[SUPPLY] - used):
        return False
    demand = 0.0
    for index in range(objective.busy_pool_count):
        pool = objective.busy_pools[index]
        for free in state.free[pool]:
            if free >= end:
                break
            starts = 1 + int((end - max(free, state.loop)) * objective.pool_pace[pool])
            demand += starts * objective.pool_supply[pool]
    supply = used + int(min(demand, money / _MINERALS_PER_SUPPLY))
    return supply_loop(state, min(supply, objective.most_supply)) > end + _SUPPLY_PATIENCE
