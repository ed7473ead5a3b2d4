"""Predicts a whole battle."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.combat.chain import FLOOR_SIDE, fight_out
from bot.combat.perks import OURS, THEIRS, Rulebook, rulebook
from bot.combat.roster import DEAD, NEVER, Roster, enlist, friends, new_roster, tabulate
from bot.kernels import Floats, helper, kernel
from bot.rules.catalogue import Catalogue
from bot.rules.facts import Role
from bot.world.units import Units

LEAST_VALUE = 10.0  # a free unit still counts towards the margin

_NO_UPGRADES: frozenset[UpgradeId] = frozenset()
_AT_ONCE = np.zeros(0)
_DECOY, _INTERCEPTOR = int(Role.DECOY), U.INTERCEPTOR.value  # a carrier is rated for its own
_IMMORTAL, _BARRIER = U.IMMORTAL.value, 110.0  # with the hit that sets it off
_CLOSE = 0.3  # a margin below this is the mean of two draws
_LUCK_EVENS_OUT = 100  # units
_LINES_APART = 14.0
_ELBOW_ROOM = 0.2
_FRONTAGE = 1.3  # a drawn-up army's width, over the side of a square that would hold it
_VALUE, _VALUE_LEFT, _SHARE_LEFT, _LOOPS, _TOTALS = 0, 2, 4, 6, 7  # places in the kernel's result


class Outcome(NamedTuple):
    """Pairs are (ours, theirs). Values are minerals plus gas, unarmed structures left out."""

    margin: float
    """The share of our armed strength left, less the share of theirs: from -1 to 1."""
    value: tuple[float, float]
    value_left: tuple[float, float]
    loops: float
    life_left: tuple[Floats, Floats]  # health plus shields, by row

    @property
    def winner(self) -> int:
        """1 for ours, 2 for theirs, 0 for a draw."""
        return winner_by(self.margin)

    @property
    def survivors(self) -> tuple[np.ndarray, np.ndarray]:
        """A mask for each side's rows."""
        return self.life_left[OURS] > 0, self.life_left[THEIRS] > 0


def winner_by(margin: float) -> int:
    return 0 if abs(margin) < DEAD else 1 if margin > 0 else 2


def estimate(
    catalogue: Catalogue,
    ours: Units,
    theirs: Units,
    *,
    positions: bool = True,
    our_upgrades: frozenset[UpgradeId] = _NO_UPGRADES,
    their_upgrades: frozenset[UpgradeId] = _NO_UPGRADES,
    our_arrivals: Floats = _AT_ONCE,
    their_arrivals: Floats = _AT_ONCE,
    scan: bool = False,
) -> Outcome:
    """What happens if both armies attack-move into each other and fight to the end.

    Without `positions` they are drawn up face to face, short ranges in front. Arrivals give the
    loops until each row joins. Undetected enemies cannot be hit without a detector or a `scan`.
    """
    count, total = len(ours), len(ours) + len(theirs)
    roster, floor = _scratch(total.bit_length())
    rules = rulebook(catalogue, our_upgrades, their_upgrades)
    outcomes: list[Outcome] = []
    for draw in 0, 1:
        result = np.zeros(_TOTALS + total)
        life = result[_TOTALS : _TOTALS + count], result[_TOTALS + count :]
        if len(our_arrivals):
            life[OURS][:] = our_arrivals
        if len(their_arrivals):
            life[THEIRS][:] = their_arrivals
        _predict(roster, floor, rules, ours, theirs, positions, scan, draw, result)
        cost, their_cost, left, their_left, won, lost, loops = result[:_TOTALS].tolist()
        outcomes.append(Outcome(won - lost, (cost, their_cost), (left, their_left), loops, life))
        if draw == 0 and (abs(won - lost) >= _CLOSE or total > _LUCK_EVENS_OUT):
            return outcomes[0]
    clearer = max(outcomes, key=lambda outcome: abs(outcome.margin))
    return clearer._replace(margin=(outcomes[0].margin + outcomes[1].margin) / 2)


@lru_cache
def _scratch(size_class: int) -> tuple[Roster, Floats]:
    return new_roster(1 << size_class), np.zeros(FLOOR_SIDE**2)


@kernel
def _predict(
    roster: Roster,
    floor: Floats,
    rules: Rulebook,
    ours: Units,
    theirs: Units,
    positions: bool,
    scan: bool,
    draw: int,
    result: Floats,
) -> None:
    """After its totals, `result` brings each unit's arrival and takes away its life."""
    size = roster.size[0]
    size.ours = size.total = size.profiles = 0
    for side in range(2):
        units, rivals = (ours, theirs) if side == OURS else (theirs, ours)
        revealed = (scan and side == THEIRS) or _has_detector(rivals, rules)
        for row in range(len(units)):
            unit, place = units[row], _TOTALS + side * len(ours) + row
            facts = rules.stats[unit.type]
            arrival, result[place] = result[place], unit.health + unit.shield
            bystander = facts.structure and not facts.armed
            if not (bystander or facts.role == _DECOY or unit.type == _INTERCEPTOR):
                fighter = enlist(roster, rules, unit, place, side, True)
                fighter.arrival, fighter.hidden = arrival, unit.undetected and not revealed
                if unit.type == _IMMORTAL and unit.shield > 0.0:
                    fighter.life += _BARRIER
    tabulate(roster, rules)
    for side in range(0 if positions else 2):
        _draw_up(roster, side)
    result[_LOOPS] = fight_out(roster, floor, draw)
    for side in range(2):
        _tally(roster, rules, side, result)


@helper
def _has_detector(units: Units, rules: Rulebook) -> bool:
    found = False
    for row in range(len(units)):
        found = found or rules.stats[units[row].type].detection > 0.0
    return found


@helper
def _draw_up(roster: Roster, side: int) -> None:
    area = 0.0
    for index in friends(roster, side):
        area += (2 * roster.fighters[index].radius + _ELBOW_ROOM) ** 2
    width, facing = _FRONTAGE * math.sqrt(area), 1.0 - 2 * side
    depth, filled, done = _LINES_APART / 2, 0.0, -NEVER
    while done < NEVER:
        following = NEVER
        for index in friends(roster, side):
            fighter = roster.fighters[index]
            rank = roster.profiles[fighter.profile].range
            rank = rank if rank >= 0.0 else _LINES_APART  # the unarmed keep to the back
            if rank == done:
                room = 2 * fighter.radius + _ELBOW_ROOM
                fighter.x, fighter.y = -facing * depth, facing * (filled + (room - width) / 2)
                filled += room
                if filled >= width:
                    depth, filled = depth + room, 0.0
            elif rank > done:
                following = min(following, rank)
        done = following


@helper
def _tally(roster: Roster, rules: Rulebook, side: int, result: Floats) -> None:
    before, after = 0.0, 0.0
    for index in friends(roster, side):
        fighter = roster.fighters[index]
        profile = roster.profiles[fighter.profile]
        facts, life = (
            rules.stats[profile.type],
            min(fighter.life, fighter.full) * (fighter.life > DEAD),
        )
        result[fighter.row] = life
        result[_VALUE + side] += facts.value
        result[_VALUE_LEFT + side] += facts.value if life > 0.0 else 0.0
        if facts.armed and profile.punch > 0.0:
            weight = max(facts.value, LEAST_VALUE) / fighter.full
            before += weight * fighter.start
            after += weight * life
    result[_SHARE_LEFT + side] = min(after / before, 1.0) if before > 0.0 else 0.0
