"""Changes of mind, counted from what units and squads do and not from what the bot says."""

import math
from collections.abc import Iterable

from bot.army.squad import Squad, Stance
from bot.rules.clock import loops
from bot.tanks.survey import MOBILE, SIEGED
from bot.world import Units
from lab.review.tanks import FLIP_FLOP_LOOPS

_HASTY = loops(10)


class Morphs:
    """A flip-flop is a tank that stands sieged again within 112 loops of finishing an unsiege."""

    def __init__(self) -> None:
        self.sieges = self.unsieges = self.flip_flops = 0
        self.sieged: dict[int, bool] = {}  # every tank seen so far
        self._unsieged_at: dict[int, int] = {}

    def watch(self, units: Units, loop: int) -> None:
        tanks = units["kind"] == MOBILE
        for tag, kind in zip(units["tag"][tanks].tolist(), units["type"][tanks], strict=True):
            was, sieged = self.sieged.get(tag, False), bool(kind == SIEGED)
            self.sieged[tag] = sieged
            if sieged and not was:
                self.sieges += 1
                self.flip_flops += loop - self._unsieged_at.get(tag, -math.inf) <= FLIP_FLOP_LOOPS
            elif was and not sieged:
                self.unsieges += 1
                self._unsieged_at[tag] = loop


class Reversals:
    """A squad turns between attack and retreat within ten seconds of its last such turn."""

    def __init__(self) -> None:
        self.hasty = 0
        self.unprompted = 0  # those with no new enemy seen in between
        self._seen: set[int] = set()
        self._turns: dict[str, tuple[Stance, int, int]] = {}  # and its loop, and the enemies seen

    def watch(self, squads: Iterable[Squad], enemies: Units, loop: int) -> None:
        # A building's tag changes as it goes in and out of the fog.
        self._seen.update(enemies["tag"][~enemies["structure"]].tolist())
        for squad in squads:
            last = self._turns.get(squad.name)
            if squad.stance not in (Stance.ATTACK, Stance.RETREAT):
                continue
            if last and last[0] is squad.stance:
                continue
            if last and loop - last[1] <= _HASTY:
                self.hasty += 1
                self.unprompted += len(self._seen) == last[2]
            self._turns[squad.name] = squad.stance, loop, len(self._seen)
