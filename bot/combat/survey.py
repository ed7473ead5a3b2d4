"""The start of a step: carry each unit's memory forward, and find the separate fights."""

from bot.combat.blows import SPLASH_SEARCH
from bot.combat.config import Tuning
from bot.combat.minds import FREE, LONG_AGO, MARCH, NO_FIGHT, Duties, Minds
from bot.kernels import Ints, Record, helper, kernel
from bot.rules.facts import Role
from bot.rules.stats import Stats
from bot.world.units import Units

_DECOY = int(Role.DECOY)
_LULL = 100  # loops without contact, after which a fight is a new one


@kernel
def survey(
    minds: Minds,
    before: Minds,
    own: Units,
    enemy: Units,
    squad_of: Ints,
    duties: Duties,
    stats: Stats,
    tuning: Tuning,
    loop: int,
    enemy_fights: Ints,
) -> int:
    """Fill in `minds` and label each enemy with its fight. Returns the number of fights."""
    earlier = 0
    for row in range(len(own)):
        mind, unit = minds[row], own[row]
        while earlier < len(before) and before[earlier].tag < unit.tag:
            earlier += 1
        if earlier < len(before) and before[earlier].tag == unit.tag:
            minds[row] = before[earlier]
        else:
            mind.tag = unit.tag
            mind.hurt_at = mind.fought_at = mind.stimmed_at = mind.sent_at = LONG_AGO
        _notice(mind, unit, loop)
        mind.squad, mind.stance = squad_of[row], FREE
        if mind.squad >= 0 and mind.occupied_until <= loop:
            duty = duties[mind.squad]
            mind.stance, mind.way_x, mind.way_y = duty.stance, duty.x, duty.y
    return _find_fights(minds, own, enemy, stats, tuning[0].contact, enemy_fights)


@helper
def _notice(mind: Record, unit: Record, loop: int) -> None:
    if mind.fight != NO_FIGHT and mind.life > 0.0:
        mind.fought_at = loop
    elif loop - mind.fought_at > _LULL:
        mind.met_at = loop
    if unit.health + unit.shield < mind.life:
        mind.hurt_at = loop
    mind.fired = unit.cooldown > mind.cooldown
    if mind.fired:
        mind.missile_target = unit.order_tag if unit.order_tag else mind.aim
    mind.life, mind.cooldown, mind.aim = unit.health + unit.shield, unit.cooldown, unit.order_tag
    mind.fight, mind.action, mind.stim = NO_FIGHT, MARCH, False


@helper
def _find_fights(
    minds: Minds, own: Units, enemy: Units, stats: Stats, contact: float, fights: Ints
) -> int:
    """Enemies in contact with one commanded unit share a fight, found by merging labels."""
    for row in range(len(enemy)):
        fights[row] = NO_FIGHT
    for row in range(len(own)):
        mind, unit = minds[row], own[row]
        for other in range(0 if mind.stance == FREE else len(enemy)):
            foe = enemy[other]
            if _within(unit, foe, contact + foe.radius) and _matters(foe, stats):
                if mind.fight == NO_FIGHT:
                    mind.fight = row if fights[other] == NO_FIGHT else fights[other]
                if fights[other] == NO_FIGHT:
                    fights[other] = mind.fight
                elif fights[other] != mind.fight:
                    _relabel(minds, fights, fights[other], mind.fight)
    count = 0
    for row in range(len(own)):
        if minds[row].fight == row:  # each label is the row of one of its own members
            _relabel(minds, fights, row, len(own) + count)
            count += 1
    for number in range(count):
        _relabel(minds, fights, len(own) + number, number)
    _add_bystanders(minds, own, enemy, fights)
    return count


@helper
def _add_bystanders(minds: Minds, own: Units, enemy: Units, fights: Ints) -> None:
    """Other units of ours, such as workers, that stand where splash could catch them."""
    for row in range(len(own)):
        if minds[row].stance == FREE and not own[row].structure:
            for other in range(len(enemy)):
                if fights[other] != NO_FIGHT and _within(own[row], enemy[other], SPLASH_SEARCH):
                    minds[row].fight = fights[other]


@helper
def _relabel(minds: Minds, fights: Ints, old: int, new: int) -> None:
    for row in range(len(minds)):
        if minds[row].fight == old:
            minds[row].fight = new
    for row in range(len(fights)):
        if fights[row] == old:
            fights[row] = new


@helper
def _within(one: Record, other: Record, length: float) -> bool:
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2 < length * length


@helper
def _matters(foe: Record, stats: Stats) -> bool:
    """One that cannot be aimed at still has to be kept away from, if it is armed."""
    return foe.targetable or (stats[foe.type].armed and foe.role != _DECOY)
