"""The battle estimate, as this game stands."""

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot import sweeps
from bot.combat import Outcome, estimate, presumed_upgrades
from bot.world import Units, World


def forecast(
    world: World, ours: Units, theirs: Units, positions: bool = True, dug_in: bool = False
) -> Outcome:
    """With both sides' upgrades. Without `positions`, half of each side's tanks are taken to be
    set, or all of theirs if they are `dug_in`."""
    if not positions:
        ours, theirs = _with_tanks_set(ours, 2), _with_tanks_set(theirs, 1 if dug_in else 2)
    return estimate(
        world.catalogue,
        ours,
        theirs,
        positions=positions,
        our_upgrades=world.upgrades,
        their_upgrades=presumed_upgrades(world.loop),
        scan=sweeps.affordable(world) > 0,
    )


def _with_tanks_set(units: Units, one_in: int) -> Units:
    units = units.copy()
    tanks = np.flatnonzero(units["kind"] == U.SIEGETANK.value)
    units["type"][tanks] = U.SIEGETANK.value
    units["type"][tanks[::one_in]] = U.SIEGETANKSIEGED.value
    return units
