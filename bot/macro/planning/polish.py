"""Simulated annealing on the best plan: coarsely by its agenda, finely by its order."""

import math

from bot.kernels import Record, helper, kernel
from bot.kernels.chance import below, uniform
from bot.macro.planning.items import DEPOT, NONE
from bot.macro.planning.playout import dispatch, follow, restart
from bot.macro.planning.records import MOST, NEVER, STEPS, Searches
from bot.macro.planning.scoring import copy_agenda, judge

_ADD, _DROP, _SWAP = 0.25, 0.4, 0.5  # cumulative odds; the rest are moves in time
_ANOTHER_CHANGE = 0.35
_DRAWS_FROM_PLAN = 4
_LEAST_SHIFT, _SHIFT_DOUBLINGS = 40.0, 6.0
TRIES_PER_PLACE = 4


@kernel
def evaluate(searches: Searches, head: int) -> None:
    """Play and judge `search.order[:head]` followed by the trial agenda."""
    restart(searches[0])
    _play_on(searches[0], head)


@kernel
def retime(searches: Searches, iterations: int, temperature: float) -> None:
    """Change how many of each investment there are, and when they fall due."""
    search = searches[0]
    for _ in range(iterations):
        copy_agenda(search.objective, search.current_agenda, search.trial_agenda)
        vary_agenda(search, search.current)
        head = search.current.head if uniform(search.rng) < 0.5 else 0
        for step in range(head):
            search.order[step] = search.current.items[step]
        restart(search)
        _play_on(search, head)
        if _accepts(search, temperature):
            search.current = search.trial
            copy_agenda(search.objective, search.trial_agenda, search.current_agenda)


@kernel
def reorder(searches: Searches, iterations: int, temperature: float) -> None:
    """Move, add and drop single items. It sweeps the plan, so that no prefix is played twice."""
    search = searches[0]
    place = STEPS
    for iteration in range(iterations):
        if place >= search.current.length:
            place = 0
            restart(search)
            search.checkpoint = search.state
            missing = search.trial.missing
        elif iteration % TRIES_PER_PLACE == 0:
            search.order[place] = search.current.items[place]
            follow(search, place + 1)
            place, missing = place + 1, search.trial.missing
            search.checkpoint = search.state
        _play_on(search, _vary_order(search, place))
        if _accepts(search, temperature):
            search.current = search.trial
        search.state = search.checkpoint
        search.trial.length, search.trial.missing = place, missing


@helper
def _play_on(search: Record, head: int) -> None:
    follow(search, head)
    dispatch(search)
    judge(search)


@helper
def vary_agenda(search: Record, plan: Record) -> None:
    """Make a small random change to the trial agenda, of which `plan` is the playout."""
    objective, rng = search.objective, search.rng
    end = min(objective.deadline, plan.starts[max(plan.length - 1, 0)] + 1)
    end = objective.deadline if objective.goes_on else end
    loop = objective.settled_until + below(rng, max(end - objective.settled_until, 1))
    while objective.lever_count:
        odds = uniform(rng)
        if odds >= _ADD:
            item, count, loop = _pick_entry(search, plan)
            if odds >= _SWAP:
                shift = _LEAST_SHIFT * 2.0 ** (_SHIFT_DOUBLINGS * uniform(rng))
                loop += int(shift * (2.0 * uniform(rng) - 1.0))
                search.trial_agenda.due[item, count] = max(loop, objective.settled_until)
            elif count >= objective.need[item]:
                _drop_entry(search, item, count)
        if odds < _ADD or _DROP <= odds < _SWAP:
            item = objective.levers[below(rng, objective.lever_count)]
            _add_entry(search, plan, item, max(loop, objective.settled_until))
        if uniform(rng) >= _ANOTHER_CHANGE:
            break


@helper
def _pick_lever(search: Record, plan: Record) -> int:
    """Mostly an investment that the plan has, and otherwise any."""
    for _ in range(min(_DRAWS_FROM_PLAN, plan.length)):
        item = plan.items[below(search.rng, plan.length)]
        if not search.rules.recipes[item].supply and item != DEPOT:
            return item
    return search.objective.levers[below(search.rng, search.objective.lever_count)]


@helper
def _pick_entry(search: Record, plan: Record) -> tuple[int, int, int]:
    """A lever, one of its entries (at most one past the plan's last), and when that starts."""
    item = _pick_lever(search, plan)
    count = seen = search.root.count[item]
    loop = NEVER
    for step in range(plan.length):
        if plan.items[step] == item:
            seen += 1
            if below(search.rng, seen - search.root.count[item]) == 0:
                count, loop = seen - 1, plan.starts[step]
    waiting = search.trial_agenda.due[item, seen] < NEVER
    if loop == NEVER or (waiting and below(search.rng, seen + 1 - search.root.count[item]) == 0):
        count, loop = seen, plan.starts[below(search.rng, max(plan.length, 1))]
    return item, count, loop


@helper
def _add_entry(search: Record, plan: Record, item: int, loop: int) -> None:
    due, count = search.trial_agenda.due, search.root.count[item]
    for step in range(plan.length):
        count += plan.items[step] == item and plan.starts[step] < loop
    for index in range(min(search.objective.limit[item], MOST) - 1, count, -1):
        due[item, index] = due[item, index - 1]
    due[item, count] = loop


@helper
def _drop_entry(search: Record, item: int, count: int) -> None:
    due, last = search.trial_agenda.due, max(search.objective.limit[item] - 1, count)
    for index in range(count, last):
        due[item, index] = due[item, index + 1]
    due[item, last] = NEVER


@helper
def _vary_order(search: Record, place: int) -> int:
    """Write the current order, changed at `place`, to `search.order`. Returns its length."""
    order, rng, length = search.order, search.rng, search.current.length
    for step in range(place, length):
        order[step] = search.current.items[step]
    at = place
    while True:
        odds = uniform(rng)
        if odds < 0.15 or at >= length:
            length = _insert(search, min(at, length), length, _random_choice(search))
        elif odds < 0.27:
            length = _remove(search, at, length)
        elif odds < 0.35:
            order[at] = _random_choice(search)
        else:
            other = at + 1 + int((length - at - 1) * uniform(rng) ** 3)
            source, target = (at, other) if odds < 0.675 else (other, at)
            if other < length:
                item = order[source]
                length = _insert(search, target, _remove(search, source, length), item)
        if uniform(rng) >= _ANOTHER_CHANGE:
            return length
        at = place + int((length - place) * uniform(rng) ** 2)


@helper
def _random_choice(search: Record) -> int:
    count = 0
    while search.objective.choices[count] != NONE:
        count += 1
    return search.objective.choices[below(search.rng, count)]


@helper
def _insert(search: Record, place: int, length: int, item: int) -> int:
    length = min(length, STEPS - 1)
    for step in range(length, place, -1):
        search.order[step] = search.order[step - 1]
    search.order[place] = item
    return length + 1


@helper
def _remove(search: Record, place: int, length: int) -> int:
    for step in range(place, length - 1):
        search.order[step] = search.order[step + 1]
    return length - 1


@helper
def _accepts(search: Record, temperature: float) -> bool:
    return search.trial.score >= search.current.score + temperature * math.log(uniform(search.rng))
