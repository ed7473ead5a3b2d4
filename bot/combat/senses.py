"""What one unit needs to know of its surroundings to choose a step."""

from typing import NamedTuple

from bot.combat.battle import Battle
from bot.combat.perks import OURS
from bot.combat.roster import DEAD, NEVER, NOBODY, apart, apart_squared, foes
from bot.kernels import Record, helper

_OUTRANGED_BY = 0.4  # less of a difference in range than this is none
_LOOKAHEAD = 8.0  # loops of an enemy's walk that count as already taken
_SPLASH_ALARM = 3.0  # cells beyond a splash weapon's range
_HARMLESS_DETOUR = 6.0


class Senses(NamedTuple):
    prey: int  # the nearest enemy that it can attack, armed ones first
    gap: float  # how far out of range that is
    away_x: float  # away from the threats, each weighed by its damage rate
    away_y: float
    chasers: float  # damage a loop from threats that it outranges or cannot answer
    shooters: float  # from the other threats
    clearance: float  # how far it is outside the nearest threat's range
    leeway: float  # how far it can walk before something that stands still can hit it
    outrun: bool  # a threat is faster than it
    splashed: bool


@helper
def sense(battle: Battle, fighter: Record) -> Senses:
    roster, margin = battle.roster, battle.tuning[0].kite_margin
    prey = NOBODY
    gap = least = closest = leeway = NEVER
    away_x = away_y = chasers = shooters = 0.0
    outrun = splashed = False
    for index in foes(roster, OURS):
        foe = roster.fighters[index]
        given = roster.blows[fighter.profile, foe.profile]
        taken = roster.blows[foe.profile, fighter.profile]
        distance = max(apart(fighter, foe), DEAD)
        answerable = given.body > 0.0 and not foe.hidden
        if answerable and foe.start > DEAD:
            harmless = roster.profiles[foe.profile].range < 0.0
            cost = distance - given.reach + (_HARMLESS_DETOUR if harmless else 0.0)
            if cost < least:
                prey, gap, least = index, distance - given.reach, cost
        if taken.body == 0.0 or foe.start <= DEAD:
            continue
        clearance = distance - taken.reach - foe.speed * _LOOKAHEAD
        closest = min(closest, clearance)
        leeway = min(leeway, clearance) if foe.speed == 0.0 else leeway
        splashed = splashed or (taken.splash_shape != 0 and clearance < _SPLASH_ALARM)
        if clearance < margin:
            rate = taken.body * taken.rate
            away_x += rate * (fighter.x - foe.x) / distance
            away_y += rate * (fighter.y - foe.y) / distance
            outrun = outrun or foe.speed > fighter.speed
            untouchable = given.body == 0.0 or (foe.hidden and not foe.fogged)
            if untouchable or (answerable and given.reach > taken.reach + _OUTRANGED_BY):
                chasers += rate
            else:
                shooters += rate
    return Senses(prey, gap, away_x, away_y, chasers, shooters, closest, leeway, outrun, splashed)


@helper
def elbow_room(battle: Battle, fighter: Record) -> tuple[float, float]:
    """A push away from the friends that one splash would catch with it."""
    x = y = 0.0
    for index in range(battle.roster.size[0].ours):
        friend = battle.roster.fighters[index]
        room = battle.tuning[0].spread_distance + fighter.radius + friend.radius
        if friend.flying == fighter.flying and DEAD < apart_squared(fighter, friend) < room * room:
            distance = apart(fighter, friend)
            x += (fighter.x - friend.x) / distance * (1.0 - distance / room)
            y += (fighter.y - friend.y) / distance * (1.0 - distance / room)
    return x, y
