"""A small policy and value network over the state and the objective: features and inference."""

import math

import numpy as np

from bot.kernels import Record, helper
from bot.macro.planning.items import ITEMS, NONE, PATCHES, SUPPLY, WORKERS
from bot.macro.planning.records import (
    FEATURES,
    GENERAL_FEATURES,
    ITEM_FEATURES,
    NEVER,
)
from bot.macro.planning.simulator import ready_loop

VALUE = ITEMS  # the output after the items' logits
VALUE_SCALE = 2000.0  # loops still to go, or army value still to come
_MINUTE = 1344.0
_FAR = 2.0  # minutes; any longer wait looks the same


@helper
def infer(search: Record) -> None:
    """Fill `search.outputs` for `search.state`."""
    network = search.network
    describe(search)
    _layer(search.features, network.layer1, network.bias1, search.first)
    _rectify(search.first)
    _layer(search.first, network.layer2, network.bias2, search.second)
    _rectify(search.second)
    _layer(search.second, network.layer3, network.bias3, search.outputs)


@helper
def _layer(inputs: np.ndarray, weights: np.ndarray, bias: np.ndarray, outputs: np.ndarray) -> None:
    """Most inputs are zero, so this adds whole rows, and only for the rest."""
    for unit in range(len(outputs)):
        outputs[unit] = bias[unit]
    for source in range(len(inputs)):
        level = inputs[source]
        if level != 0:
            for unit in range(len(outputs)):
                outputs[unit] += level * weights[source, unit]


@helper
def _rectify(levels: np.ndarray) -> None:
    for unit in range(len(levels)):
        levels[unit] *= levels[unit] > 0


@helper
def estimated_merit(search: Record) -> float:
    """What the plan will come to from here, by the last inference."""
    to_come = max(search.outputs[VALUE], 0.0) * VALUE_SCALE
    if search.objective.deadline == NEVER:
        return -max(search.state.loop + to_come, search.state.finish)
    for step in range(search.trial.length):
        to_come += search.objective.worth[search.trial.items[step]]
    return to_come


@helper
def describe(search: Record) -> None:
    """Fill `search.features`, each at about the scale of 1."""
    state, objective, features = search.state, search.objective, search.features
    for feature in range(FEATURES):
        features[feature] = 0.0
    minerals, gas, supply = 0.0, 0.0, 0.0
    for item in objective.choices:
        if item == NONE:
            break
        recipe, at = search.rules.recipes[item], GENERAL_FEATURES + item * ITEM_FEATURES
        owed = max(0, objective.need[item] - state.count[item])
        minerals += owed * recipe.minerals
        gas += owed * recipe.gas
        supply += owed * recipe.supply
        features[at] = 0.5 * math.sqrt(state.count[item])
        features[at + 1] = 0.5 * math.sqrt(owed) + objective.share[item]
        features[at + 2] = _nearness(ready_loop(recipe, state) - state.loop)
        features[at + 3] = _nearness(state.first_done[item] - state.loop)
    _describe_economy(search)
    features[12], features[13] = math.sqrt(minerals) / 40, math.sqrt(gas) / 20
    features[14] = math.sqrt(supply) / 5
    features[15] = min(max(state.supply_used + supply - state.supply_planned, -8), 16) / 8


@helper
def _nearness(loops: int) -> float:
    """1 for now, falling fastest at first, and 0 for never."""
    return 0.0 if loops > NEVER // 2 else 1.0 - 0.6 * math.sqrt(min(max(loops, 0) / _MINUTE, _FAR))


@helper
def _describe_economy(search: Record) -> None:
    state, objective, features = search.state, search.objective, search.features
    features[0] = math.sqrt(min(max(state.minerals, 0.0), 2000.0)) / 10
    features[1] = math.sqrt(min(max(state.gas, 0.0), 1000.0)) / 10
    features[2], features[3] = state.mineral_rate, 4 * state.gas_rate
    features[4] = min(max(state.stocks[SUPPLY] - state.supply_used, 0), 24) / 8
    features[5] = min(max(state.supply_planned - state.supply_used, 0), 32) / 8
    features[6] = min(state.stocks[WORKERS] / max(state.stocks[PATCHES], 1), 4.0) - 2.0
    features[7] = max(state.finish - state.loop, 0) / _MINUTE
    if objective.deadline < NEVER:
        left = (objective.deadline - state.loop) / _MINUTE
        features[8], features[9] = left / 4, min(left, 1.0)
    features[10] = objective.goes_on
    capacity = 0.0
    for index in range(objective.busy_pool_count):
        pool = objective.busy_pools[index]
        for free in state.free[pool]:
            if free == NEVER:
                break
            capacity += objective.pool_supply[pool] * objective.pool_pace[pool]
    features[11] = 50 * capacity
