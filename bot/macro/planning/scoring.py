"""What a finished playout is worth under each objective, and keeping the best."""

from bot.kernels import Record, helper
from bot.macro.planning.items import GAS_OFF, ITEMS, NONE, SCV
from bot.macro.planning.playout import MIX_SLACK
from bot.macro.planning.records import MOST, NEVER, SLOTS
from bot.macro.planning.simulator import pass_time

FAILED = -1e9
_MEAN_FINISH_WEIGHT = 0.1
_SETTLING = 1800  # loops after the deadline, by which all that was started is earning
_FAILURE_LOOPS = 2700  # how late an item that is never started counts as, past the deadline
_GAS_ALLOWANCE = 1.15  # gas income is useful up to this multiple of what the mix spends
_USEFUL_GAS_BANK = 300.0
_SPARE_CAPACITY = 1.15  # slots never run without a gap


@helper
def judge(search: Record) -> None:
    """Score `search.trial`, and keep it if it is the best so far."""
    trial, best = search.trial, search.best
    search.rollouts += 1
    if search.objective.deadline == NEVER:
        _score_makespan(search)
    else:
        _score_value(search)
    if trial.merit > best.merit or (trial.merit == best.merit and trial.score > best.score):
        search.best = trial
        copy_agenda(search.objective, search.trial_agenda, search.best_agenda)


@helper
def copy_agenda(objective: Record, source: Record, target: Record) -> None:
    for item in objective.choices:
        if item == NONE:
            break
        for count in range(min(objective.limit[item] + 1, MOST)):
            target.due[item, count] = source.due[item, count]


@helper
def _score_makespan(search: Record) -> None:
    """Among equal makespans, a plan whose goal items finish earlier has more room to improve."""
    trial = search.trial
    if trial.missing:
        trial.merit = trial.score = FAILED * trial.missing
        return
    total, count = 0, 0
    for step in range(trial.length):
        item = trial.items[step]
        if search.objective.need[item] > 0 and item != SCV:
            total += trial.starts[step] + search.rules.recipes[item].loops
            count += 1
    trial.merit = -search.state.finish
    trial.score = trial.merit - _MEAN_FINISH_WEIGHT * total / max(count, 1)


@helper
def _score_value(search: Record) -> None:
    objective, trial = search.objective, search.trial
    if objective.goes_on:
        trial.merit = _army_value(search) - _lateness(search) + _prospects(search)
        trial.score = trial.merit
        return
    trial.merit = trial.score = 0.0
    for step in range(trial.length):
        item = trial.items[step]
        spare = objective.deadline - trial.starts[step] - search.rules.recipes[item].loops
        if spare >= 0:
            trial.merit += objective.worth[item]
            trial.score += objective.worth[item] * (1.0 + objective.earliness * spare)
    pass_time(search.rules, search.state, objective.deadline)
    trial.score += objective.bank_worth * search.state.minerals


@helper
def _army_value(search: Record) -> float:
    """Earlier units are worth more, and so are those that keep to the mix."""
    objective, trial, count = search.objective, search.trial, search.checkpoint.count
    for item in range(ITEMS):
        count[item] = search.root.count[item]
    army = search.root.supply_used - count[SCV] + MIX_SLACK
    value = 0.0
    for step in range(trial.length):
        item = trial.items[step]
        if objective.worth[item] > 0.0:
            recipe = search.rules.recipes[item]
            spare = objective.deadline - trial.starts[step] - recipe.loops
            fits = count[item] * recipe.supply <= objective.share[item] * army
            worth = objective.worth[item] * (1.0 if fits else objective.surplus_worth)
            value += worth * (1.0 + objective.earliness * spare)
            army += recipe.supply
            count[item] += 1
    return value


@helper
def _lateness(search: Record) -> float:
    """The cost of every loop without a wanted item, a safe army, or a promised structure."""
    objective, trial, count = search.objective, search.trial, search.checkpoint.count
    given_up = objective.deadline + _FAILURE_LOOPS
    for item in range(ITEMS):
        count[item] = search.root.count[item]
    cost, gap = 0.0, objective.threat_gap
    for step in range(trial.length):
        item = trial.items[step]
        if count[item] < objective.need[item]:
            cost += objective.urgency[item] * (trial.starts[step] - search.root.loop)
        count[item] += 1
        if gap > 0.0 and objective.worth[item] > 0.0:
            recipe = search.rules.recipes[item]
            late = trial.starts[step] + recipe.loops - objective.threat_loop
            cost += objective.threat_urgency * min(gap, recipe.minerals + recipe.gas) * max(late, 0)
            gap -= recipe.minerals + recipe.gas
    for item in range(ITEMS):
        missing = max(0, objective.need[item] - count[item])
        cost += objective.urgency[item] * missing * (given_up - search.root.loop)
    cost += objective.threat_urgency * max(gap, 0.0) * max(given_up - objective.threat_loop, 0)
    cost += objective.gas_order_cost * (count[GAS_OFF] - search.root.count[GAS_OFF])
    return cost + _broken_promises(search)


@helper
def _broken_promises(search: Record) -> float:
    objective, trial = search.objective, search.trial
    cost = 0.0
    for promise in range(objective.promises):
        loop = objective.deadline
        for step in range(trial.length):
            if trial.items[step] == objective.promised_item[promise]:
                loop = trial.starts[step]
                break
        late = min(loop - objective.promised_loop[promise], objective.supply_lead)
        cost += objective.promise_urgency * max(late, 0)
    return cost


@helper
def _prospects(search: Record) -> float:
    """What the position at the deadline will go on to make."""
    objective, state = search.objective, search.state
    pass_time(search.rules, state, objective.deadline)
    bank = state.minerals + min(state.gas, _USEFUL_GAS_BANK * (objective.gas_share > 0.0))
    pass_time(search.rules, state, objective.deadline + _SETTLING)
    gas_per_mineral = _GAS_ALLOWANCE * objective.gas_share / (1.0 - objective.gas_share)
    income = state.mineral_rate + min(state.gas_rate, gas_per_mineral * state.mineral_rate)
    usable = min(_capacity(search, income), income)
    worth = objective.income_worth * income + objective.capacity_worth * usable
    return worth + objective.bank_worth * bank


@helper
def _capacity(search: Record, income: float) -> float:
    """What the buildings can spend in a loop, with no type far beyond its share of the mix."""
    objective, state = search.objective, search.state
    total, product, room = 0.0, NONE, 0.0
    for index in range(objective.busy_pool_count):
        pool, slots = objective.busy_pools[index], 0
        if objective.pool_product[pool] != product:
            product = objective.pool_product[pool]
            room = objective.spend_share[product] * income
        while slots < SLOTS and state.free[pool, slots] < NEVER:
            slots += 1
        spend = min(slots * objective.pool_spend[pool] / _SPARE_CAPACITY, room)
        total, room = total + spend, room - spend
    return total
