"""A whole battle, as a chain of short windows in which each unit walks or shoots.

Both sides attack the nearest enemy. A ground unit shoots only from a cell that has room for it, and
otherwise works its way round the target. That one rule limits melee surrounds, makes a deep army
fan out, and packs units for splash.
"""

from bot.combat.blows import (
    SPLASH_SEARCH,
    damage_to,
    ground_under,
    mend,
    splash,
    splash_room,
    wound,
)
from bot.combat.roster import (
    DEAD,
    HEAL_RANGE,
    MELEE,
    NEVER,
    NOBODY,
    Roster,
    apart,
    apart_squared,
    foes,
    friends,
)
from bot.kernels import Floats, Record, helper
from bot.rules.damage import splash_share

FLOOR_SIDE = 64  # cells; the floor repeats, which is harmless at a battle's size

_WINDOW = 8.0  # loops
_LONGEST = 2700.0
_LOOK_EVERY = 4  # windows between a unit's looks for a better target
_SCAN_RANGE = 7.0  # the least distance within which a unit weighs enemies against each other
_SHOT_DELAY = 0.5  # loops that the game adds to each period, on average
_INSIDE_RANGE = 0.2
_LONG_STEP = 0.7  # one that could jump a cell
# Fitted to sandbox fights.
_CELL_ROOM = 0.6
_SIDESTEP = 0.8  # the share of its speed at which a blocked unit gets round
_MELEE_REGROUP = 4.0  # loops lost after each kill
_SPLASH_FILL = 0.35  # walkers here may overlap, so splash is held to what a real crowd would offer


@helper
def fight_out(roster: Roster, floor: Floats, draw: int) -> float:
    """Play until nobody can hurt anybody, and return the loops taken.

    `draw`, 0 or 1, decides what the game leaves to chance: who acts first, and who turns left.
    """
    fighters, total = roster.fighters, roster.size[0].total
    now, turn, busy = 0.0, draw, True
    while busy and now < _LONGEST:
        busy, turn = False, turn + 1
        for place in range(total):
            # Alternating the order gives neither side the first move.
            index = place if turn & 1 else total - 1 - place
            fighter = fighters[index]
            if fighter.died < now:
                if fighter.ready < NEVER:
                    _fall(roster, floor, fighter, now)
            elif fighter.arrival > now:
                busy = True
            elif fighter.healing > 0.0:
                _tend(roster, fighter)
            elif roster.profiles[fighter.profile].range >= 0.0:
                look = (turn + index) % _LOOK_EVERY == 0
                busy = _act(roster, floor, fighter, now, look, (index + draw) % 2 == 0) or busy
        now += _WINDOW
    for index in range(total):
        if fighters[index].life <= DEAD and fighters[index].ready < NEVER:
            _fall(roster, floor, fighters[index], now)
    for index in range(total):
        _leave_cell(fighters[index], floor)
    return now


@helper
def _act(
    roster: Roster, floor: Floats, fighter: Record, now: float, look: bool, left: bool
) -> bool:
    """Whether the unit still has something to do."""
    spent, end = 0.0, now + _WINDOW
    while True:
        lost = fighter.target == NOBODY or roster.fighters[fighter.target].life <= DEAD
        if lost and fighter.ready >= end:
            return True
        if lost and fighter.firing and roster.profiles[fighter.profile].range <= MELEE:
            fighter.ready += _MELEE_REGROUP
        if lost or (look and not (fighter.firing and _is_answered(roster, fighter))):
            fighter.target, look = _nearest(roster, fighter, now), False
        if fighter.target == NOBODY:
            return False
        target = roster.fighters[fighter.target]
        blow = roster.blows[fighter.profile, target.profile]
        in_range = blow.least**2 <= apart_squared(fighter, target) <= blow.reach**2
        if not (fighter.firing and in_range):
            spent += _close_in(fighter, target, blow, floor, _WINDOW - spent, left)
            if not fighter.firing:
                return True
            fighter.ready = max(fighter.ready, now + spent + blow.windup)
        while fighter.ready < end and target.life > DEAD:
            fighter.ready = max(fighter.ready, now) + blow.period + _SHOT_DELAY
            _fire(roster, floor, fighter, now)
        if target.life > DEAD or fighter.ready >= end:
            return True


@helper
def _is_answered(roster: Roster, fighter: Record) -> bool:
    return roster.blows[roster.fighters[fighter.target].profile, fighter.profile].body > 0.0


@helper
def _nearest(roster: Roster, fighter: Record, now: float) -> int:
    """As in the game, an enemy that can hit back comes first among those that are close."""
    best, least = NOBODY, NEVER
    for index in foes(roster, fighter.side):
        other = roster.fighters[index]
        cost = apart_squared(fighter, other)
        if cost >= least or other.life <= DEAD or other.hidden or other.arrival > now:
            continue
        blow = roster.blows[fighter.profile, other.profile]
        if blow.body == 0.0 or cost < blow.least**2:
            continue
        if fighter.speed == 0.0 and cost > blow.reach**2:
            continue
        if roster.blows[other.profile, fighter.profile].body == 0.0:
            cost = max(cost, max(blow.reach + 0.5, _SCAN_RANGE + other.radius) ** 2 + cost * DEAD)
        if cost < least:
            best, least = index, cost
    return best


@helper
def _close_in(
    fighter: Record, target: Record, blow: Record, floor: Floats, loops: float, left: bool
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
    gap, stride = distance - blow.reach + _INSIDE_RANGE, fighter.speed * loops
    walk = min(max(gap, 0.0), stride)
    x, y = fighter.x + ux * walk, fighter.y + uy * walk
    cell, midway = _cell(x, y), _cell((x + fighter.x) / 2, (y + fighter.y) / 2)
    if (
        max(floor[cell], floor[midway] if walk > _LONG_STEP else 0.0) >= _CELL_ROOM
        and not fighter.flying
    ):
        aside = min(stride * _SIDESTEP, blow.reach) * (-1.0 if left else 1.0)
        fighter.x, fighter.y = fighter.x + uy * aside, fighter.y - ux * aside
        return loops
    fighter.x, fighter.y, fighter.firing = x, y, gap <= stride
    if fighter.firing and not fighter.flying:
        floor[cell] += ground_under(fighter)
        fighter.slot = cell
    return walk / fighter.speed


@helper
def _cell(x: float, y: float) -> int:
    return int(y + NEVER) % FLOOR_SIDE * FLOOR_SIDE + int(x + NEVER) % FLOOR_SIDE


@helper
def _leave_cell(fighter: Record, floor: Floats) -> None:
    if fighter.slot != NOBODY:
        left = floor[fighter.slot] - ground_under(fighter)
        floor[fighter.slot] = left if left > DEAD else 0.0
    fighter.slot, fighter.firing = NOBODY, False


@helper
def _fire(roster: Roster, floor: Floats, shooter: Record, now: float) -> None:
    target = roster.fighters[shooter.target]
    blow = roster.blows[shooter.profile, target.profile]
    if blow.suicide:
        shooter.life, shooter.died = 0.0, now - 1.0
        _fall(roster, floor, shooter, now)
        return
    wound(target, damage_to(blow, target), now)
    if blow.splash_shape:
        room = splash_room(blow, _SPLASH_FILL)
        crowd = range(roster.size[0].total) if blow.friendly_fire else foes(roster, shooter.side)
        for index in crowd:
            other = roster.fighters[index]
            near = apart_squared(target, other) < SPLASH_SEARCH**2 and other.life > DEAD
            if near and index != shooter.target and other.arrival <= now:
                room -= splash(roster.blows, shooter, target, other, now)
                if room <= 0.0:
                    return


@helper
def _fall(roster: Roster, floor: Floats, fallen: Record, now: float) -> None:
    """Clear a dead unit away. A baneling explodes, however it died."""
    if fallen.target != NOBODY:
        blow = roster.blows[fallen.profile, roster.fighters[fallen.target].profile]
        if blow.suicide:
            _burst(roster, fallen, splash_room(blow, _SPLASH_FILL), now)
    _leave_cell(fallen, floor)
    fallen.ready = fallen.x = NEVER  # so far off that every search passes it by at once


@helper
def _burst(roster: Roster, fallen: Record, room: float, now: float) -> None:
    for index in foes(roster, fallen.side):
        other = roster.fighters[index]
        near = apart_squared(fallen, other) < (SPLASH_SEARCH + other.radius) ** 2
        if near and room > 0.0 and other.life > DEAD and other.arrival <= now:
            blow = roster.blows[fallen.profile, other.profile]
            share = splash_share(blow, apart(fallen, other) - other.radius)
            wound(other, share * damage_to(blow, other), now)
            room -= share * ground_under(other) * (blow.body > 0.0)


@helper
def _tend(roster: Roster, medivac: Record) -> None:
    patient = roster.fighters[medivac.target]
    if medivac.target == NOBODY or not DEAD < patient.life < patient.full:
        medivac.target, least = NOBODY, NEVER
        for index in friends(roster, medivac.side):
            other = roster.fighters[index]
            hurt = other.mendable and DEAD < other.life < other.full
            if apart_squared(medivac, other) < least and hurt:
                medivac.target, least = index, apart_squared(medivac, other)
        if medivac.target == NOBODY:
            _follow(roster, medivac)
            return
        patient = roster.fighters[medivac.target]
    distance = max(apart(medivac, patient), 1e-3)
    gap = distance - HEAL_RANGE - medivac.radius - patient.radius
    walk = min(max(gap, 0.0), medivac.speed * _WINDOW)
    medivac.x += (patient.x - medivac.x) * walk / distance
    medivac.y += (patient.y - medivac.y) * walk / distance
    if gap <= walk:
        medivac.healing -= mend(patient, _WINDOW, medivac.healing)


@helper
def _follow(roster: Roster, medivac: Record) -> None:
    """With nobody to heal, keep up with the army as it walks towards the enemy."""
    for index in friends(roster, medivac.side):
        friend = roster.fighters[index]
        if friend.life > DEAD and friend.mendable and friend.target != NOBODY:
            target = roster.fighters[friend.target]
            if target.life > DEAD and apart(medivac, target) > _SCAN_RANGE:
                share = medivac.speed * _WINDOW / apart(medivac, target)
                medivac.x += (target.x - medivac.x) * share
                medivac.y += (target.y - medivac.y) * share
            return
