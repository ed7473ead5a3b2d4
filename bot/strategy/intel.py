"""What the things that we have seen say about the things that we have not."""

import math
from dataclasses import dataclass

import numpy as np
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.strategy.rushes import RushWatch
from bot.world import Units, World
from bot.world.units import imagined, joined, of_kind, select

# The army value of a professional who is left alone, by the minute: a little over the medians.
_MINUTES = (0, 2, 3, 4, 6, 8, 10, 12, 15)
_USUAL_ARMY = (0, 50, 250, 600, 1800, 3500, 5600, 7000, 8000)
_ALL_IN_ARMY = (0, 200, 650, 1150, 2300, 3700, 5600, 7000, 8000)
_LOSSES_REPLACED_IN = loops(150)
_SHOWS_PACE_FROM = 500.0  # the usual army value, below which one unit would skew the pace
_RUSHED_PACE, _FASTEST_PACE = 1.6, 2.0
_A_UNIT_OR_TWO = 75.0
_LEAST_UNSEEN = 0.4  # of the usual army, however much we have killed
_USUAL_MIX = {
    Race.Terran: {U.MARINE: 0.55, U.MARAUDER: 0.2, U.SIEGETANK: 0.25},
    Race.Protoss: {U.ZEALOT: 0.3, U.STALKER: 0.5, U.IMMORTAL: 0.2},
    Race.Zerg: {U.ZERGLING: 0.25, U.ROACH: 0.45, U.HYDRALISK: 0.3},
}
_CLOAK_SIGNS = (
    *(U.DARKSHRINE, U.DARKTEMPLAR, U.BANSHEE, U.STARPORTTECHLAB, U.GHOST, U.MOTHERSHIP),
    *(U.LURKERDENMP, U.LURKERMP, U.WIDOWMINE),
)
_AIR_SIGNS = (U.SPIRE, U.MUTALISK, U.STARGATE, U.ORACLE, U.VOIDRAY, U.BANSHEE, U.FUSIONCORE)
WARNING = loops(40)  # about the time that an army takes to cross a map


@dataclass(frozen=True)
class Reading:
    army: Units  # what we have seen, and a guess at the rest by the time that the armies meet
    army_value: float
    army_now: float  # that value without what is yet to be built
    army_seen: float  # and without any guess
    rush: str  # what gave an early attack away; empty if nothing has
    cloak: bool
    air: bool
    strangers: int  # enemy army units ever seen, which only grows


class Intel:
    def __init__(self) -> None:
        self._values: dict[int, float] = {}
        self._losses, self._loop = 0.0, 0
        self._watch = RushWatch()
        self._cloak = self._air = False
        self._strangers = 0
        self._pace = 1.0  # how much faster than usual this enemy has shown it can build

    def count_losses(self, world: World) -> None:
        """Deaths are reported once, so this runs in every step."""
        for tag in world.dead:
            self._losses += self._values.pop(tag, 0.0)

    def read(self, world: World) -> Reading:
        known, stats = world.known, world.catalogue.stats
        seen = select(known, (known["role"] == Role.ARMY) & ~known["hallucination"])
        values = dict(zip(seen["tag"].tolist(), stats["value"][seen["type"]].tolist(), strict=True))
        self._strangers += len(values.keys() - self._values.keys())
        self._values = values
        self._losses *= math.exp((self._loop - world.loop) * self._pace / _LOSSES_REPLACED_IN)
        self._loop = world.loop
        minute = world.loop / loops(60)
        in_sight, usual = sum(values.values()), float(np.interp(minute, _MINUTES, _USUAL_ARMY))
        rush = self._watch.sign(world, in_sight > _RUSHED_PACE * usual + _A_UNIT_OR_TWO)
        armed = stats["armed"][known["type"]]
        self._cloak |= bool((of_kind(known, _CLOAK_SIGNS) | (known["undetected"] & armed)).any())
        self._air |= bool(of_kind(known, _AIR_SIGNS).any())

        curve = _ALL_IN_ARMY if rush else _USUAL_ARMY
        now, soon = np.interp([minute, minute + WARNING / loops(60)], _MINUTES, curve).tolist()
        if now > _SHOWS_PACE_FROM:
            self._pace = min(max(self._pace, (in_sight + self._losses) / now), _FASTEST_PACE)
        hidden = max(self._pace * now - self._losses - in_sight, 0.0)
        unseen = hidden + self._pace * (soon - now)
        if not rush:
            unseen = max(unseen, _LEAST_UNSEEN * self._pace * now - in_sight)
        army = joined(seen, _guess(world, seen, unseen))
        worths = in_sight + unseen, in_sight + hidden, in_sight
        return Reading(army, *worths, rush, self._cloak, self._air, self._strangers)


def _guess(world: World, seen: Units, value: float) -> Units:
    """More of what we have seen, blended with what the race usually fields."""
    prices = world.catalogue.stats["value"]
    usual = _USUAL_MIX.get(world.enemy_race, _USUAL_MIX[Race.Terran])
    spent = {unit: share * value for unit, share in usual.items()}
    for kind in seen["kind"].tolist():
        if kind in world.catalogue.units and kind in U._value2member_map_:
            spent[U(kind)] = spent.get(U(kind), 0.0) + prices[kind]
    scale = value / (sum(spent.values()) or 1.0)
    counts = {
        unit: round(worth * scale / max(prices[unit.value], 25)) for unit, worth in spent.items()
    }
    return imagined(world.catalogue, counts)
