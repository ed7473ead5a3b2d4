"""The end of a step: march those that no fight has claimed, dodge, and drop repeated orders."""

import math

from sc2.ids.unit_typeid import UnitTypeId

from bot.combat.config import Tuning
from bot.combat.hazards import Hazards, dodge
from bot.combat.minds import (
    ADVANCE,
    ATTACK,
    ATTACKING,
    FREE,
    GUARD,
    HEALING,
    HOLD,
    HOLDING,
    KEEP,
    MARCH,
    MOVE,
    MOVING,
    NO_FIGHT,
    SCAN_MOVING,
    SHOOT,
    Duties,
    Minds,
)
from bot.combat.steering import Ground, clear_line
from bot.kernels import Record, helper, kernel
from bot.rules.stats import Stats
from bot.world.units import Units

_MEDIVAC, _MINE = UnitTypeId.MEDIVAC.value, UnitTypeId.WIDOWMINE.value
_SPACING = 1.3  # between guards
_ARRIVED = 1.5
_RETRY = 48  # loops before a unit that stopped short is sent again
_SAME_STEP, _SAME_MARCH = 0.7, 2.0  # cells by which a goal may drift without a new order
_ESCORT_LEAD = 2.0  # flyers go this far ahead of the walkers, and so see up cliffs
_ESCORT_LAG = 2.5  # in a fight, they keep this far behind
_HEALS_WITHIN = 6.0


@kernel
def march(
    minds: Minds,
    own: Units,
    duties: Duties,
    stats: Stats,
    ground: Ground,
    hazards: Hazards,
    tuning: Tuning,
    loop: int,
) -> None:
    """Afterwards, every unit whose action is not KEEP needs an order."""
    _find_centres(minds, own, duties)
    for row in range(len(own)):
        mind, unit = minds[row], own[row]
        mobile = stats[unit.type].speed > 0.0
        if mind.stance == FREE or (mind.action == MARCH and not mobile):
            mind.action = KEEP
            continue
        marching = mind.action == MARCH
        if marching:
            _follow_duty(mind, unit, duties[mind.squad], stats, ground, tuning[0])
        elif not unit.flying:
            duties[mind.squad].placed += 1
        if mobile and dodge(mind, unit, hazards, ground, tuning[0].dodge_margin):
            marching = False
        if _already_doing(mind, unit, marching, loop):
            mind.action = KEEP
        else:
            mind.sent_at = loop


@helper
def _find_centres(minds: Minds, own: Units, duties: Duties) -> None:
    """The middle of each squad's walkers; of those in a fight, if there are any."""
    for squad in range(len(duties)):
        duty, weights = duties[squad], 0.0
        for row in range(len(own)):
            if minds[row].squad == squad and not own[row].flying:
                weight = 1.0 if minds[row].fight == NO_FIGHT else 1e3
                duty.walkers, weights = duty.walkers + 1, weights + weight
                duty.centre_x += (own[row].x - duty.centre_x) * weight / weights
                duty.centre_y += (own[row].y - duty.centre_y) * weight / weights


@helper
def _follow_duty(
    mind: Record, unit: Record, duty: Record, stats: Stats, ground: Ground, tuning: Record
) -> None:
    willing = mind.stance == ATTACK or mind.stance == GUARD
    mind.x, mind.y = mind.way_x, mind.way_y
    if unit.flying and duty.walkers and willing:
        dx, dy = _heading(duty.centre_x, duty.centre_y, duty)
        fighting = mind.fight != NO_FIGHT and unit.health < unit.health_max
        lead = -_ESCORT_LAG if fighting or mind.stance == GUARD else _ESCORT_LEAD
        mind.x, mind.y = duty.centre_x + dx * lead, duty.centre_y + dy * lead
    elif mind.stance == GUARD:
        _take_post(mind, duty, ground)
        strayed = math.hypot(unit.x - duty.x, unit.y - duty.y) > tuning.guard_leash
        chasing = unit.order == ATTACKING and unit.order_tag != 0
        willing = not (strayed and (chasing or unit.order == MOVING) and mind.fight != NO_FIGHT)
    # A medivac heals on the way only if it attack-moves.
    fights = unit.type == _MEDIVAC or (stats[unit.type].armed and unit.type != _MINE)
    mind.action = ADVANCE if willing and fights else MOVE


@helper
def _heading(x: float, y: float, duty: Record) -> tuple[float, float]:
    length = max(math.hypot(duty.facing_x - x, duty.facing_y - y), 1e-3)
    return (duty.facing_x - x) / length, (duty.facing_y - y) / length


@helper
def _take_post(mind: Record, duty: Record, ground: Ground) -> None:
    """Guards stand in a wide, shallow block that faces the enemy."""
    width = int(1.7 * math.sqrt(duty.walkers)) | 1
    back, file = duty.placed // width * _SPACING, duty.placed % width
    duty.placed += 1
    aside = (file + 1) // 2 * (_SPACING if file & 1 else -_SPACING)
    ahead_x, ahead_y = _heading(duty.x, duty.y, duty)
    dx, dy = ahead_y * aside - ahead_x * back, -ahead_x * aside - ahead_y * back
    for _ in range(3):
        if clear_line(ground, duty.x, duty.y, dx, dy):
            mind.x, mind.y = duty.x + dx, duty.y + dy
            return
        dx, dy = dx / 2, dy / 2


@helper
def _already_doing(mind: Record, unit: Record, marching: bool, loop: int) -> bool:
    if mind.action == KEEP or mind.action == HOLD:
        return mind.action == KEEP or unit.order == HOLDING
    if mind.action == SHOOT:
        return unit.order == ATTACKING and unit.order_tag == mind.target
    distance = math.hypot(mind.x - unit.x, mind.y - unit.y)
    if marching and unit.order == 0:
        return distance < _ARRIVED or (distance < 4 * _ARRIVED and loop - mind.sent_at < _RETRY)
    if mind.action == ADVANCE and unit.order == HEALING:
        return distance < _HEALS_WITHIN
    attacking = unit.order == ATTACKING or unit.order == SCAN_MOVING
    same = unit.order_tag == 0 and (attacking if mind.action == ADVANCE else unit.order == MOVING)
    drift = math.hypot(mind.x - unit.order_x, mind.y - unit.order_y)
    return same and drift < (_SAME_MARCH if marching or mind.action == ADVANCE else _SAME_STEP)
