"""Searches random problems, and turns the plans found into examples."""

from typing import Annotated, NamedTuple

import numpy as np

from bot.kernels import Array, Record, kernel
from bot.macro.planning.budget import Budget
from bot.macro.planning.items import ITEMS
from bot.macro.planning.network import VALUE_SCALE, describe
from bot.macro.planning.playout import legal_items, play, restart
from bot.macro.planning.records import FEATURES, NEVER, Searches
from bot.macro.planning.scoring import FAILED
from bot.macro.planning.search import Problem, Search
from bot.macro.planning.solve import solve

Rows = Annotated[np.ndarray, Array(np.float32, 2)]
Masks = Annotated[np.ndarray, Array(np.bool_, 2)]


class Examples(NamedTuple):
    """One row for each decision."""

    features: np.ndarray
    legal: np.ndarray
    choice: np.ndarray
    value: np.ndarray  # NaN where the objective has none to learn


def joined(parts: list[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def episode(problem: Problem, seed: int, network: Record | None, actions: int) -> Examples:
    search = Search(problem, seed, network)
    solve(search, Budget(actions=actions))
    order = np.array(search.order() if search.best["merit"] > FAILED else [], np.int32)
    features = np.zeros((len(order), FEATURES), np.float32)
    legal = np.zeros((len(order), ITEMS), bool)
    retrace(search.searches, features, legal)
    value = _to_come(search, order) / VALUE_SCALE
    return Examples(features.astype(np.float16), legal, order, value.astype(np.float32))


@kernel
def retrace(searches: Searches, features: Rows, legal: Masks) -> None:
    """The features and the legal items before each step of the best plan."""
    search = searches[0]
    restart(search)
    for step in range(len(features)):
        describe(search)
        for feature in range(FEATURES):
            features[step, feature] = search.features[feature]
        for place in range(legal_items(search)):
            legal[step, search.order[place]] = True
        search.order[0] = search.best.items[step]
        play(search, search.order[0])


def _to_come(search: Search, order: np.ndarray) -> np.ndarray:
    objective, starts = search.objective, search.best["starts"][: len(order)]
    if objective["goes_on"]:
        return np.full(len(order), np.nan)
    if objective["deadline"] == NEVER:
        return -search.best["merit"] - np.concatenate([[search.root["loop"]], starts])[:-1]
    worth = objective["worth"][order]
    return search.best["merit"] - (worth.cumsum() - worth)
