"""The battle estimate, as this game stands."""

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.combat import Outcome, estimate, presumed_upgrades
from bot.rules.tech import SPELL_ENERGY
from bot.world import Units, World


def forecast(world: World, ours: Units, theirs: Units, positions: bool = True) -> Outcome:
    """With both sides' upgrades. Without `positions`, half of our tanks are taken to be set."""
    if not positions:
        ours = ours.copy()
        tanks = np.flatnonzero(ours["kind"] == U.SIEGETANK.value)
        ours["type"][tanks] = U.SIEGETANK.value
        ours["type"][tanks[::2]] = U.SIEGETANKSIEGED.value
    orbitals = world.own["type"] == U.ORBITALCOMMAND.value
    return estimate(
        world.catalogue,
        ours,
        theirs,
        positions=positions,
        our_upgrades=world.upgrades,
        their_upgrades=presumed_upgrades(world.loop),
        scan=bool((world.own["energy"][orbitals] >= SPELL_ENERGY).any()),
    )
