"""Where the real game's behaviour is unverified or differs by version, the seed picks."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

LADDER_BUILD = 75689
RETAIL_BUILD = 94137


@dataclass(frozen=True)
class Variants:
    order_delay: int = 0  # loops, on top of the one that every order takes
    base_build: int = RETAIL_BUILD
    type_flips_early: bool = False  # a tank's type changes as its morph starts
    defers_during_morph: bool = True  # or refuses orders given meanwhile
    parks_when_supply_blocked: bool = False  # or refuses an order on an empty queue
    lists_covered_geysers: bool = True
    tags_unfinished_add_ons: bool = False
    paths_into_structures: bool = False  # or a path query that ends inside one gives 0
    reports_deaths_in_fog: bool = False
    lists_patched_weapons: bool = False  # the battlecruiser's and the oracle's, as AIE maps do
    lost_refinery_orders: float = 0.0  # the share that are accepted and then do nothing
    starting_workers: int = 12  # never drawn: 8 is another patch, which a caller asks for


def draw(seed: int, fixed: Mapping[str, Any]) -> Variants:
    chance = random.Random(f"variants {seed}")

    def flip() -> bool:
        return chance.random() < 0.5

    drawn = Variants(
        order_delay=int(flip()),
        base_build=LADDER_BUILD if flip() else RETAIL_BUILD,
        type_flips_early=flip(),
        defers_during_morph=flip(),
        parks_when_supply_blocked=flip(),
        lists_covered_geysers=flip(),
        tags_unfinished_add_ons=flip(),
        paths_into_structures=flip(),
        reports_deaths_in_fog=flip(),
        lists_patched_weapons=flip(),
        lost_refinery_orders=0.05 * flip(),
    )
    return replace(drawn, **fixed)
