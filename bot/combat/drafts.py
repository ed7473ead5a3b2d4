"""Simple targeting rules, played through the window to make the first generation."""

from bot.combat.battle import Battle
from bot.combat.blows import damage_to, share_of
from bot.combat.roster import DEAD, NEVER, NOBODY, apart_squared
from bot.combat.window import rewind, strike
from bot.kernels import helper

BEST_RETURN, MOST_DANGEROUS, BEST_PRICE, NEAREST = 0, 1, 2, 3
RULES = 4

_OVERKILL_COST = 0.5


@helper
def draft(battle: Battle, rule: int) -> None:
    """Fill every empty place in our queues with the rule's choice at the moment it is needed."""
    roster, queues = battle.roster, battle.queues
    size, length = roster.size[0], queues.shape[1]
    rewind(battle)
    for number in range(size.shots):
        index, loop = battle.shots[number].shooter, battle.shots[number].loop
        shooter = roster.fighters[index]
        while index < size.ours and shooter.options and shooter.slot < length:
            if queues[index, shooter.slot] == NOBODY:
                queues[index, shooter.slot] = choose(battle, index, rule)
            aim = queues[index, shooter.slot]
            if roster.fighters[aim].life > DEAD:
                strike(roster.fighters, roster.blows, battle.neighbours, shooter, aim, loop)
                break
            shooter.slot += 1
    for index in range(size.ours):
        for slot in range(length if roster.fighters[index].options else 0):
            if queues[index, slot] == NOBODY:
                queues[index, slot] = choose(battle, index, rule)


@helper
def choose(battle: Battle, index: int, rule: int) -> int:
    """The rule's favourite among the unit's options: a living one that is not yet in its queue."""
    roster = battle.roster
    shooter, best, most = roster.fighters[index], battle.options[index, 0], -NEVER
    for place in range(shooter.options):
        option = battle.options[index, place]
        target = roster.fighters[option]
        if target.life <= DEAD:
            continue
        if rule == BEST_RETURN:
            # The threat removed for each shot that it takes; then the least overkill.
            damage = damage_to(roster.blows[shooter.profile, target.profile], target)
            overkill = max(damage - target.life, 0.0) / damage
            merit = target.menace * min(damage / target.life, 1.0 - _OVERKILL_COST * overkill)
            merit += _splash_merit(battle, index, option)
        elif rule == MOST_DANGEROUS:
            merit = roster.profiles[target.profile].threat / target.life
        elif rule == BEST_PRICE:
            damage = damage_to(roster.blows[shooter.profile, target.profile], target)
            merit = target.worth * min(damage, target.life)
        else:
            merit = -apart_squared(shooter, target)
        if merit > most and place_in_queue(battle, index, option) == NOBODY:
            best, most = option, merit
    return best


@helper
def _splash_merit(battle: Battle, index: int, aim: int) -> float:
    """A shell that can hit friends is too grave to leave to a big fight's few children."""
    fighters, blows, merit = battle.roster.fighters, battle.roster.blows, 0.0
    shooter, target = fighters[index], fighters[aim]
    blow = blows[shooter.profile, target.profile]
    for place in range(target.neighbours if blow.friendly_fire and blow.splash_shape else 0):
        other = fighters[battle.neighbours[aim, place]]
        if other.life > DEAD:
            damage = damage_to(blows[shooter.profile, other.profile], other)
            harm = share_of(blow, shooter, target, other) * damage
            merit += other.menace * min(harm / other.life, 1.0)
    return merit


@helper
def place_in_queue(battle: Battle, index: int, target: int) -> int:
    for slot in range(battle.queues.shape[1]):
        if battle.queues[index, slot] == target:
            return slot
    return NOBODY
