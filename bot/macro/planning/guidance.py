"""Whole plans straight from the network's policy, as starting points for polishing."""

import math

from bot.kernels import Record, helper, kernel
from bot.kernels.chance import uniform
from bot.macro.planning.items import NONE
from bot.macro.planning.network import infer
from bot.macro.planning.playout import is_over, legal_items, play, restart
from bot.macro.planning.records import NEVER, Searches


@kernel
def propose(searches: Searches, noise: float) -> None:
    """Play the policy into `search.trial`. With `noise` 0 it is greedy, and with 1 it samples."""
    search = searches[0]
    hopeless = -search.best.merit if search.objective.deadline == NEVER else math.inf
    restart(search)
    while not is_over(search) and search.state.loop < hopeless:
        if not policy_step(search, noise):
            break


@helper
def policy_step(search: Record, noise: float) -> bool:
    """Play the policy's choice. False if nothing is legal."""
    infer(search)
    choice, highest = NONE, -math.inf
    for place in range(legal_items(search)):
        item = search.order[place]
        logit = search.outputs[item] - noise * math.log(-math.log(uniform(search.rng)))
        if logit > highest:
            choice, highest = item, logit
    if choice != NONE:
        play(search, choice)
    return choice != NONE
