"""Scanner sweeps, for enemies that our army could hit if only it saw them."""

import math
from collections.abc import Iterator

import numpy as np

from bot import sweeps
from bot.combat.minds import ATTACK, GUARD
from bot.combat.situation import Situation
from bot.journal import Journal
from bot.orders import Order
from bot.rules.facts import Role
from bot.rules.stats import AIR, GROUND
from bot.world import Point
from bot.world.units import Units, distances, gaps, position, select

_COVERS = sweeps.RADIUS - 2.0  # a unit this near a sweep's middle needs no other
_CLOSING = 3.0  # cells that our units may have to walk to get in range
_BACKED_OFF = 3.0  # and more, from a cloaked enemy
_KILL_WITHIN = 130.0  # loops, of a sweep's 196
_WORTH_HIGH_GROUND = 150.0  # in minerals and gas


class Scans:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._last: tuple[float, Point] = (-math.inf, (0.0, 0.0))

    def orders(self, situation: Situation) -> Iterator[Order]:
        world = situation.world
        if not sweeps.affordable(world):
            return
        unseen = self._unseen(situation)
        if not len(unseen):
            return
        unseen = select(unseen, _killable(situation, unseen))
        cloaked = bool((unseen["undetected"] | unseen["burrowed"]).any())
        if cloaked or situation.value(unseen).sum() >= _WORTH_HIGH_GROUND:
            covered = (gaps(unseen, unseen) < _COVERS) @ situation.value(unseen)
            place = position(unseen, covered.argmax())
            self._last = world.loop, place
            reason = "a cloaked or burrowed enemy" if cloaked else "enemies on high ground"
            order, (x, y) = sweeps.sweep(world, place), place
            self._journal.note(world.loop, "scan", order.tag, "scan", reason, x=x, y=y)
            yield order

    def _unseen(self, situation: Situation) -> Units:
        """Armed enemies that are listed but cannot be aimed at, or that we saw burrow."""
        world, known = situation.world, situation.world.known
        listed = known["seen"] == world.loop
        hidden = np.where(listed, ~known["targetable"], known["burrowed"] & known["located"])
        hidden &= world.catalogue.stats["armed"][known["type"]] & (known["role"] != Role.DECOY)
        if not hidden.any():
            return known[:0]
        swept = sweeps.under_way(world)
        if world.loop - self._last[0] < situation.config.scan_pause:
            swept.append(self._last[1])
        for sweep in swept:
            hidden &= distances(known, sweep) > _COVERS
        return select(known, hidden)


def _killable(situation: Situation, unseen: Units) -> np.ndarray:
    """Whether the units of ours that are near each one could kill it while a sweep lasts."""
    world, stances = situation.world, situation.minds["stance"]
    army = select(world.own, (stances == ATTACK) | (stances == GUARD))
    planes = np.where(unseen["flying"], AIR, GROUND)[:, None]
    weapons = world.catalogue.weapons
    ranges, damage, attacks, period = (
        weapons[name][army["type"], planes] for name in ("range", "damage", "attacks", "period")
    )
    # A structure in the fog shows itself to units that walk up to it, unless it is above them.
    heights = world.terrain.height
    above = _heights(heights, unseen)[:, None] > _heights(heights, army)
    needed = above | (unseen["undetected"] | unseen["burrowed"])[:, None]
    walk = unseen["radius"] + _CLOSING + _BACKED_OFF * unseen["undetected"]
    near = needed & (gaps(unseen, army) < ranges + walk[:, None])
    rates = (near * damage * attacks / np.maximum(period, 1.0)).sum(axis=1)
    return rates * _KILL_WITHIN >= unseen["health"] + unseen["shield"]


def _heights(heights: np.ndarray, units: Units) -> np.ndarray:
    return heights[units["y"].astype(int), units["x"].astype(int)]
