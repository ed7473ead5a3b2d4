"""The numbers by which kernels know items, pools and stocks."""

from enum import Enum
from typing import TypeAlias

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.tech import PRODUCERS, REACTORS, RECIPES, TECH_LABS, Item


class GasOrder(Enum):
    """Moves one refinery's crew. A new refinery is manned without being told."""

    GAS_OFF = "Three off gas"
    GAS_ON = "Three back on gas"


Action: TypeAlias = Item | GasOrder

ACTIONS: tuple[Action, ...] = (*RECIPES, *GasOrder)
INDEX = {action: index for index, action in enumerate(ACTIONS)}
ITEMS = len(ACTIONS)
NONE = ITEMS  # as a requirement, it is always met
SCV, DEPOT, REFINERY = INDEX[U.SCV], INDEX[U.SUPPLYDEPOT], INDEX[U.REFINERY]
HALL, ORBITAL = INDEX[U.COMMANDCENTER], INDEX[U.ORBITALCOMMAND]
GAS_OFF, GAS_ON = INDEX[GasOrder.GAS_OFF], INDEX[GasOrder.GAS_ON]
CREW = 3  # workers to a refinery

# A pool holds interchangeable slots, each free from some loop on. An item borrows or keeps one.
ANYWHERE, NOWHERE, GEYSERS, WORKING_CREWS, RESTING_CREWS = range(5)
HALLS = (U.ORBITALCOMMAND, U.PLANETARYFORTRESS, U.COMMANDCENTER)
_LABS = (U.ENGINEERINGBAY, U.ARMORY, U.GHOSTACADEMY, U.FUSIONCORE, *TECH_LABS.values())
_PLACES = [
    *[(building, None) for building in (*HALLS, *PRODUCERS, *_LABS)],
    *[(maker, add_ons[maker]) for add_ons in (REACTORS, TECH_LABS) for maker in PRODUCERS],
]
POOL: dict[tuple[U, U | None], int] = {
    place: index for index, place in enumerate(_PLACES, RESTING_CREWS + 1)
}
"""By building and the add-on attached to it."""
POOLS = RESTING_CREWS + 1 + len(POOL)

# Stocks are the quantities that change at known loops and set income and supply.
WORKERS, SUPPLY, PATCHES, REFINERIES, GAS_SITES, MULES, RESTING = range(7)
STOCKS = 7
