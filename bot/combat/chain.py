"""A whole battle, as a chain of short windows in which each unit walks or shoots.

Both sides attack the nearest enemy. A ground unit shoots only from a cell that has room for it, and
otherwise works its way round the target. That one rule limits melee surrounds, makes a deep army
fan out, and packs units for splash.
"""

import math

from bot.combat.blows import SPLASH_SEARCH, damage_to, mend, splash, wound
from bot.combat.roster import (
    DEAD,
    HEAL_RANGE,
    NEVER,
    NOBODY,
    Roster,
    apart,
    apart_squared,
    foes,
    friends,
)
from bot.kernels import Floats, Record, helper

FLOOR_SIDE = 64  # cells; the floor repeats, which is harmless at a battle's size

_WINDOW = 8.0  # loops
_LONGEST = 2700.0
_CELL_ROOM = 0.6
_PACKED_AREA = 2 * math.sqrt(3)  # of a circle of radius 1
_SIDESTEP = 0.7  # the share of its speed at which a blocked unit gets round
_UNARMED_DETOUR = 100.0  # squared cells: an armed enemy this much further off is shot first
_LOOK_EVERY = 3  # windows between a walking unit's looks for a nearer target
_SHOT_DELAY = 0.5  # loops that the game adds to each period, on average


@helper
def fight_out(roster: Roster, floor: Floats) -> float:
    """Play until nobody can hurt anybody, and return the loops taken."""
    fighters, total = roster.fighters, roster.size[0].total
    now, turn, busy = 0.0, 0, True
    while busy and now < _LONGEST:
        busy, turn = False, turn + 1
        for place in range(total):
            # Alternating the order gives neither side the first move.
            index = place if turn & 1 else total - 1 - place
            fighter = fighters[index]
            if fighter.died < now:
                _leave_cell(fighter, floor)
            elif fighter.arrival > now:
                busy = True
            elif fighter.healing > 0.0:
                _tend(roster, fighter)
            elif roster.profiles[fighter.profile].range >= 0.0:
                look = (turn + index) % _LOOK_EVERY == 0
                busy = _act(roster, floor, index, now, look) or busy
        now += _WINDOW
    for index in range(total):
        _leave_cell(fighters[index], floor)
    return now


@helper
def _act(roster: Roster, floor: Floats, index: int, now: float, look: bool) -> bool:
    """Whether the unit still has something to do."""
    fighter, spent = roster.fighters[index], 0.0
    while True:
        lost = fighter.target == NOBODY or roster.fighters[fighter.target].life <= DEAD
        if lost and fighter.ready >= now + _WINDOW:
            return True
        if lost or (look and not fighter.firing):
            fighter.target, look = _nearest(roster, fighter, now), False
        if fighter.target == NOBODY:
            return False
        target = roster.fighters[fighter.target]
        blow = roster.blows[fighter.profile, target.profile]
        if (
            not fighter.firing
            or not blow.least**2 <= apart_squared(fighter, target) <= blow.reach**2
        ):
            spent += _close_in(fighter, target, blow, floor, _WINDOW - spent, index)
            if not fighter.firing:
                return True
            fighter.ready = max(fighter.ready, now + spent + blow.windup)
        while fighter.ready < now + _WINDOW and target.life > DEAD:
            if blow.suicide and fighter.life <= DEAD:
                return True
            fighter.ready = max(fighter.ready, now) + blow.period + _SHOT_DELAY
            _fire(roster, fighter, fighter.target, now)
        if target.life > DEAD or fighter.ready >= now + _WINDOW:
            return True


@helper
def _nearest(roster: Roster, fighter: Record, now: float) -> int:
    best, least = NOBODY, NEVER
    for index in foes(roster, fighter.side):
        other = roster.fighters[index]
        if other.life <= DEAD:
            continue
        cost = apart_squared(fighter, other)
        if cost >= least or other.hidden or other.arrival > now:
            continue
        blow = roster.blows[fighter.profile, other.profile]
        if blow.body == 0.0 or cost < blow.least**2:
            continue
        if fighter.speed == 0.0 and cost > blow.reach**2:
            continue
        if roster.profiles[other.profile].range < 0.0 and other.healing == 0.0:
            cost += _UNARMED_DETOUR
        if cost < least:
            best, least = index, cost
    return best


@helper
def _close_in(
    fighter: Record, target: Record, blow: Record, floor: Floats, loops: float, index: int
) -> float:
    """Walk into range and try for a place to stand. Returns the loops taken."""
    _leave_cell(fighter, floor)
    distance = max(apart(fighter, target), 1e-3)
    if fighter.speed == 0.0:
        fighter.firing = blow.least <= distance <= blow.reach
        if not fighter.firing:
            fighter.target = NOBODY
        return 0.0
    ux, uy = (target.x - fighter.x) / distance, (target.y - fighter.y) / distance
    gap, stride = distance - blow.reach + 0.05, fighter.speed * loops
    walk = min(max(gap, 0.0), stride)
    fighter.x += ux * walk
    fighter.y += uy * walk
    if gap > stride:
        return loops
    if fighter.flying or _take_cell(fighter, floor):
        fighter.firing = True
        return walk / fighter.speed
    aside = min((stride - walk) * _SIDESTEP, blow.reach) * (1.0 if index & 1 else -1.0)
    fighter.x += uy * aside
    fighter.y -= ux * aside
    return loops


@helper
def _take_cell(fighter: Record, floor: Floats) -> bool:
    cell = int(fighter.y + NEVER) % FLOOR_SIDE * FLOOR_SIDE + int(fighter.x + NEVER) % FLOOR_SIDE
    if floor[cell] >= _CELL_ROOM:
        return False
    floor[cell] += _PACKED_AREA * fighter.radius**2
    fighter.slot = cell
    return True


@helper
def _leave_cell(fighter: Record, floor: Floats) -> None:
    if fighter.slot != NOBODY:
        left = floor[fighter.slot] - _PACKED_AREA * fighter.radius**2
        floor[fighter.slot] = left if left > DEAD else 0.0
    fighter.slot, fighter.firing = NOBODY, False


@helper
def _fire(roster: Roster, shooter: Record, aim: int, now: float) -> None:
    target = roster.fighters[aim]
    blow = roster.blows[shooter.profile, target.profile]
    wound(target, damage_to(blow, target), now)
    if blow.splash_shape:
        crowd = range(roster.size[0].total) if blow.friendly_fire else foes(roster, shooter.side)
        for index in crowd:
            other = roster.fighters[index]
            near = apart_squared(target, other) < SPLASH_SEARCH**2
            if near and index != aim and other.life > DEAD and other.arrival <= now:
                splash(roster.blows, shooter, target, other, now)
    if blow.suicide:
        wound(shooter, shooter.life, now)


@helper
def _tend(roster: Roster, medivac: Record) -> None:
    patient = roster.fighters[medivac.target]
    if medivac.target == NOBODY or not DEAD < patient.life < patient.full:
        medivac.target, least = NOBODY, NEVER
        for index in friends(roster, medivac.side):
            other = roster.fighters[index]
            hurt = other.mendable and DEAD < other.life < other.full
            if hurt and apart_squared(medivac, other) < least:
                medivac.target, least = index, apart_squared(medivac, other)
        if medivac.target == NOBODY:
            return
        patient = roster.fighters[medivac.target]
    distance = max(apart(medivac, patient), 1e-3)
    gap = distance - HEAL_RANGE - medivac.radius - patient.radius
    walk = min(max(gap, 0.0), medivac.speed * _WINDOW)
    medivac.x += (patient.x - medivac.x) * walk / distance
    medivac.y += (patient.y - medivac.y) * walk / distance
    if gap <= walk:
        medivac.healing -= mend(patient, _WINDOW, medivac.healing)
