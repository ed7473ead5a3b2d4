"""The memory that the simulator and the searches work in. Times are game loops."""

from typing import Annotated

import numpy as np

from bot.kernels import Array, record
from bot.macro.planning.items import ITEMS, POOLS, STOCKS

NEVER = 1 << 28
SLOTS = 32  # in a pool
EVENTS = 160
STEPS = 640  # in a plan
MOST = 208  # of one item
MAKERS, NEEDS, OPENS, CHANGES = 3, 2, 3, 7
PROMISES = 4
GENERAL_FEATURES, ITEM_FEATURES, HIDDEN, OUTPUTS = 16, 4, 64, ITEMS + 1
FEATURES = GENERAL_FEATURES + ITEMS * ITEM_FEATURES

_INT, _FLOAT = np.int64, np.float64

RECIPE = record(
    minerals=_FLOAT,
    gas=_FLOAT,
    supply=_INT,
    loops=_INT,
    needs=(_INT, (NEEDS,)),  # items that must be finished
    makers=(_INT, (MAKERS,)),  # pools that can make it, the best first
    maker_source=_INT,  # the item to start when they are all empty
    opens=(_INT, (OPENS,)),  # pools that gain a slot when it is finished
    changes=(_INT, (CHANGES,)),  # events, timed from its start; 0 ends the list
    keeps_slot=np.bool_,
    needs_builder=np.bool_,
)
RULES = record(
    recipes=(RECIPE, (ITEMS,)),
    near_rate=_FLOAT,  # minerals a loop, for the first two workers on a patch
    far_rate=_FLOAT,  # for the third
    gas_rate=_FLOAT,
    mule_rate=_FLOAT,
)
STATE = record(
    loop=_INT,
    minerals=_FLOAT,
    gas=_FLOAT,
    mineral_rate=_FLOAT,
    gas_rate=_FLOAT,
    supply_used=_INT,
    supply_planned=_INT,  # the cap once everything started is finished
    losses_from=_INT,  # from this loop, fighting is expected to free supply beyond the limit
    loops_per_loss=_INT,  # one supply each time
    finish=_INT,  # when the last item of this plan is
    stocks=(_INT, (STOCKS,)),
    pending=_INT,
    events=(_INT, (EVENTS,)),  # the latest first; `events[pending]` is the next
    count=(np.int16, (ITEMS,)),  # finished or started
    first_done=(np.int32, (ITEMS + 1,)),
    free=(np.int32, (POOLS, SLOTS)),  # each row rises, and ends in NEVER
)
OBJECTIVE = record(
    deadline=_INT,  # NEVER asks for the shortest makespan
    need=(_INT, (ITEMS,)),
    limit=(_INT, (ITEMS,)),
    share=(_FLOAT, (ITEMS,)),  # of army supply
    worth=(_FLOAT, (ITEMS,)),
    urgency=(_FLOAT, (ITEMS,)),  # what each loop without a needed item costs
    choices=(_INT, (ITEMS + 1,)),  # what may be started, by priority; NONE ends the list
    levers=(_INT, (ITEMS,)),  # the choices whose number and timing are open
    lever_count=_INT,
    busy_pools=(_INT, (POOLS,)),  # those that make workers or army
    busy_pool_count=_INT,
    pool_supply=(_FLOAT, (POOLS,)),  # what a slot's usual product takes
    pool_pace=(_FLOAT, (POOLS,)),  # and how many of it a slot makes in a loop
    pool_product=(_INT, (POOLS,)),  # pools with the same one are neighbours in `busy_pools`
    spend_share=(_FLOAT, (ITEMS,)),  # the most of the income that should go on it
    pool_spend=(_FLOAT, (POOLS,)),  # minerals plus gas a loop
    most_supply=_INT,  # that the plan can use
    supply_spare=_INT,
    supply_lead=_INT,  # how long before it is needed a depot is started
    earliness=_FLOAT,  # the share by which a unit is worth more for each loop that it is earlier
    surplus_worth=_FLOAT,  # the share of its worth that a unit beyond its share of the mix keeps
    # The rest matter only where the game goes on after the deadline.
    goes_on=np.bool_,
    bank_worth=_FLOAT,
    income_worth=_FLOAT,  # of a mineral a loop
    capacity_worth=_FLOAT,  # of being able to spend it
    gas_share=_FLOAT,  # of what the army costs
    gas_order_cost=_FLOAT,
    threat_loop=_INT,
    threat_gap=_FLOAT,  # the army value still missing
    threat_urgency=_FLOAT,
    promised_item=(_INT, (PROMISES,)),
    promised_loop=(_INT, (PROMISES,)),
    promises=_INT,
    promise_urgency=_FLOAT,
    settled_until=_INT,  # polishing moves nothing to before this loop
)
PLAN = record(
    merit=_FLOAT,  # by the objective; more is better
    score=_FLOAT,  # merit, with a slope across its plateaus for the search to climb
    length=_INT,
    head=_INT,  # this many items were given as an order, and the rest came from the agenda
    missing=_INT,  # needed items that it has not started
    items=(np.int16, (STEPS,)),
    starts=(np.int32, (STEPS,)),
)
AGENDA = record(due=(np.int32, (ITEMS, MOST)))
"""`due[item, n]`: the loop from which one more is wanted while there are n."""

NETWORK = record(
    layer1=(np.float32, (FEATURES, HIDDEN)),
    bias1=(np.float32, (HIDDEN,)),
    layer2=(np.float32, (HIDDEN, HIDDEN)),
    bias2=(np.float32, (HIDDEN,)),
    layer3=(np.float32, (HIDDEN, OUTPUTS)),
    bias3=(np.float32, (OUTPUTS,)),
)
SEARCH = record(
    rules=RULES,
    objective=OBJECTIVE,
    root=STATE,
    state=STATE,
    checkpoint=STATE,
    trial=PLAN,
    current=PLAN,
    best=PLAN,
    trial_agenda=AGENDA,
    current_agenda=AGENDA,
    best_agenda=AGENDA,
    order=(_INT, (STEPS,)),  # scratch
    given=(_INT, (STEPS,)),  # items that come before the tree's root
    given_length=_INT,
    network=NETWORK,
    features=(np.float32, (FEATURES,)),
    first=(np.float32, (HIDDEN,)),
    second=(np.float32, (HIDDEN,)),
    outputs=(np.float32, (OUTPUTS,)),
    rng=(_INT, (1,)),
    simulated=_INT,
    rollouts=_INT,
    guided=np.bool_,
)
Searches = Annotated[np.ndarray, Array(SEARCH)]
"""An array of one, since kernels take no bare record."""
