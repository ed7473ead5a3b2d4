"""What upgrades other than the numbered levels do in a fight."""

from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up

from bot.kernels import Array, record
from bot.rules.catalogue import Catalogue
from bot.rules.clock import loops
from bot.rules.stats import TYPE_LIMIT, Stats, Weapons

OURS, THEIRS = 0, 1

# `pace` and `haste` are shares added to the speed and the rate of fire.
PERK = record(
    pace=np.float64,
    haste=np.float64,
    range=np.float64,
    armor=np.float64,
    bonus=np.float64,
    stim_cost=np.float64,
)
_PERKS: tuple[tuple[Up, U, str, float], ...] = (
    (Up.STIMPACK, U.MARINE, "stim_cost", 10),
    (Up.STIMPACK, U.MARAUDER, "stim_cost", 20),
    (Up.HIGHCAPACITYBARRELS, U.HELLION, "bonus", 5),
    (Up.HISECAUTOTRACKING, U.MISSILETURRET, "range", 1),
    (Up.HISECAUTOTRACKING, U.PLANETARYFORTRESS, "range", 1),
    (Up.LIBERATORAGRANGEUPGRADE, U.LIBERATORAG, "range", 2),
    (Up.ZERGLINGMOVEMENTSPEED, U.ZERGLING, "pace", 0.6),
    (Up.ZERGLINGATTACKSPEED, U.ZERGLING, "haste", 0.4),
    (Up.CENTRIFICALHOOKS, U.BANELING, "pace", 0.18),
    (Up.GLIALRECONSTITUTION, U.ROACH, "pace", 0.33),
    (Up.EVOLVEGROOVEDSPINES, U.HYDRALISK, "range", 1),
    (Up.EVOLVEMUSCULARAUGMENTS, U.HYDRALISK, "pace", 0.25),
    (Up.LURKERRANGE, U.LURKERMPBURROWED, "range", 2),
    (Up.CHITINOUSPLATING, U.ULTRALISK, "armor", 2),
    (Up.CHARGE, U.ZEALOT, "pace", 1.0),  # between its walk and its charge
    (Up.ADEPTPIERCINGATTACK, U.ADEPT, "haste", 0.45),
    (Up.EXTENDEDTHERMALLANCE, U.COLOSSUS, "range", 2),
    (Up.PHOENIXRANGEUPGRADE, U.PHOENIX, "range", 2),
)
# The API hides these, so an enemy is credited with each from the time when it is usual.
_USUAL_BY = {
    Up.ZERGLINGMOVEMENTSPEED: loops(240),
    Up.STIMPACK: loops(390),
    Up.GLIALRECONSTITUTION: loops(420),
    Up.CENTRIFICALHOOKS: loops(450),
    Up.CHARGE: loops(480),
    Up.EVOLVEGROOVEDSPINES: loops(480),
    Up.EXTENDEDTHERMALLANCE: loops(480),
}


class Rulebook(NamedTuple):
    stats: Stats
    weapons: Weapons
    perks: Annotated[np.ndarray, Array(PERK, 2)]  # by side, then type id


@lru_cache(16)
def rulebook(catalogue: Catalogue, ours: frozenset[Up], theirs: frozenset[Up]) -> Rulebook:
    perks = np.zeros((2, TYPE_LIMIT), PERK)
    for side, upgrades in (OURS, ours), (THEIRS, theirs):
        for upgrade, unit, field, amount in _PERKS:
            if upgrade in upgrades:
                perks[field][side, unit.value] += amount
    return Rulebook(catalogue.stats, catalogue.weapons, perks)


def presumed_upgrades(loop: int) -> frozenset[Up]:
    """The hidden upgrades that an enemy probably has by now."""
    return frozenset(upgrade for upgrade, usual in _USUAL_BY.items() if loop >= usual)
