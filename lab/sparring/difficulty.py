"""What each of the built-in AI's levels means for a sparring bot.

The cheat levels play as Very Hard: their vision and income are the engine's to give.
"""

from dataclasses import dataclass, replace

import numpy as np
from sc2.data import Difficulty

from bot.rules.clock import LOOPS_PER_NORMAL_SECOND, loops
from bot.rules.tech import SUPPLY_LIMIT
from lab.sparring.build import Build

_COLUMN = {"rush": 0, "timing": 1, "power": 2, "macro": 2, "air": 3}
# The built-in AI's first army, as (supply, normal seconds) for each column above.
_FIRST_ARMY = {
    Difficulty.VeryEasy: ((2, 383), (3, 484), (4, 548), (4, 664)),
    Difficulty.Easy: ((5, 362), (7, 431), (10, 572), (6, 611)),
    Difficulty.Medium: ((8, 366), (12, 426), (18, 558), (10, 570)),
    Difficulty.MediumHard: ((11, 342), (17, 409), (23, 531), (13, 535)),
    Difficulty.Hard: ((13, 344), (19, 400), (25, 494), (16, 531)),
}
# Its largest army, and the workers that we allow to pay for one.
_CEILING = {
    Difficulty.VeryEasy: (17, 16),
    Difficulty.Easy: (32, 24),
    Difficulty.Medium: (52, 36),
    Difficulty.MediumHard: (64, 44),
    Difficulty.Hard: (71, 54),
}
_GROWTH_LOOPS = loops(10 * 60)


@dataclass(frozen=True)
class Quota:
    """The lower levels fill an army of a set size by a set time, and then a larger one."""

    first_army: int
    first_attack: int  # loop
    last_army: int
    workers: int

    def army_at(self, loop: int) -> float:
        times = (self.first_attack, self.first_attack + _GROWTH_LOOPS)
        return float(np.interp(loop, times, (self.first_army, self.last_army)))


@dataclass(frozen=True)
class Skill:
    quota: Quota | None = None
    casts: bool = True
    focuses: bool = True
    retreats: bool = True
    kites: bool = True
    adapts: bool = True  # scouts, and answers what it sees
    fight_step: int = 4  # loops between decisions while its army is in contact

    def army_limit(self, loop: int) -> float:
        return self.quota.army_at(loop) if self.quota else SUPPLY_LIMIT


def skill_at(difficulty: Difficulty, build: Build) -> Skill:
    level = difficulty.value
    skill = Skill(
        casts=level >= Difficulty.Medium.value,
        focuses=level >= Difficulty.MediumHard.value,
        retreats=level >= Difficulty.Hard.value,
        adapts=level >= Difficulty.Hard.value,
        kites=level >= Difficulty.Harder.value,
        fight_step=4 if level >= Difficulty.VeryHard.value else 8,
    )
    if difficulty not in _FIRST_ARMY or build.style not in _COLUMN:
        return skill
    supply, seconds = _FIRST_ARMY[difficulty][_COLUMN[build.style]]
    first_attack = round(seconds * LOOPS_PER_NORMAL_SECOND)
    return replace(skill, quota=Quota(supply, first_attack, *_CEILING[difficulty]))
