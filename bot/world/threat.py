"""Where the enemy's weapons reach."""

import math

import numpy as np

from bot.kernels import Floats2, kernel
from bot.rules.catalogue import Catalogue
from bot.rules.clock import LOOPS_PER_SECOND
from bot.rules.stats import Weapons
from bot.world.units import Units

SCOUT_THREAT = 12.0  # no more than two workers or a reaper: no reason to stop work
_MARGIN = 2.0  # cells beyond a weapon's range that count as threatened


def threat_grid(catalogue: Catalogue, known: Units, plane: int, shape: tuple[int, ...]) -> Floats2:
    """Damage a second that a unit on this plane would meet in each cell."""
    cells = np.zeros(shape)
    _stamp(cells, known, catalogue.weapons, plane)
    return cells


@kernel
def _stamp(cells: Floats2, known: Units, weapons: Weapons, plane: int) -> None:
    for row in range(len(known)):
        unit = known[row]
        weapon = weapons[unit.type, plane]
        if not unit.located or weapon.attacks == 0 or unit.build_progress < 1.0:
            continue
        rate = weapon.damage * weapon.attacks * LOOPS_PER_SECOND / weapon.period
        reach = weapon.range + unit.radius + _MARGIN
        for y in range(max(int(unit.y - reach), 0), min(int(unit.y + reach) + 1, cells.shape[0])):
            half = math.sqrt(max(reach * reach - (y + 0.5 - unit.y) ** 2, 0.0))
            for x in range(max(int(unit.x - half), 0), min(int(unit.x + half) + 1, cells.shape[1])):
                cells[y, x] += rate
