"""The battle model: play the queues for a few seconds, and score what is left standing."""

from bot.combat.battle import MOST_NEIGHBOURS, Battle, Scene
from bot.combat.blows import SPLASH_SEARCH, damage_to, mend, splash, splash_room, wound
from bot.combat.perks import OURS, THEIRS
from bot.combat.prices import appraise, splashes
from bot.combat.roster import (
    DEAD,
    HEAL_RANGE,
    NEVER,
    Blows,
    Fighters,
    apart,
    apart_squared,
    friends,
)
from bot.kernels import Ints, Ints2, Record, helper

_HEAL_BEAT = 12.0  # loops
_BREEDING_WORK = 20


@helper
def prepare(battle: Battle, scene: Scene) -> None:
    """Work out all that no genome changes: worths, the enemy's queues, and when each shot falls."""
    roster, splashing = battle.roster, False
    appraise(battle, scene)
    for index in range(roster.size[0].total):
        fighter = roster.fighters[index]
        splashing = splashing or splashes(scene, roster.profiles[fighter.profile].type)
        fighter.ready, fighter.beat, fighter.neighbours = NEVER, _HEAL_BEAT, 0
        if fighter.healing > 0.0:
            _list_patients(battle, index)
        elif fighter.side == THEIRS:
            _expect(battle, index)
        elif fighter.options:
            blow = roster.blows[fighter.profile, roster.fighters[battle.options[index, 0]].profile]
            fighter.ready, fighter.beat = fighter.cooldown, blow.period
    if splashing:
        _find_neighbours(battle)
    _schedule(battle)


@helper
def _expect(battle: Battle, index: int) -> None:
    """An enemy is expected to attack the nearest of ours, as soon as it can get in range."""
    roster, queue = battle.roster, battle.queues[index]
    foe, found = roster.fighters[index], 0
    stride = foe.speed * battle.tuning[0].window
    for other in range(roster.size[0].ours):
        fighter = roster.fighters[other]
        blow, distance = roster.blows[foe.profile, fighter.profile], apart_squared(foe, fighter)
        if blow.body == 0.0 or not blow.least**2 <= distance <= (blow.reach + stride) ** 2:
            continue
        fighter.exposed, slot = True, found
        while slot > 0 and apart_squared(foe, roster.fighters[queue[slot - 1]]) > distance:
            if slot < len(queue):
                queue[slot] = queue[slot - 1]
            slot -= 1
        if slot < len(queue):
            queue[slot] = other
        found = min(found + 1, len(queue))
    if found and foe.start > DEAD:
        for slot in range(found, len(queue)):
            queue[slot] = queue[found - 1]
        first = roster.fighters[queue[0]]
        blow = roster.blows[foe.profile, first.profile]
        gap = apart(foe, first) - blow.reach
        # The game hides an enemy's cooldown, so one that is in range is taken to be halfway.
        foe.ready = gap / max(foe.speed, DEAD) if gap > 0.0 else min(blow.period / 2, _HEAL_BEAT)
        foe.beat = blow.period


@helper
def _list_patients(battle: Battle, index: int) -> None:
    """A medivac has no targets, so its row of `options` holds those that it can heal.

    The dearest come first, or the search would count on luring it to a cheap one.
    """
    medivac = battle.roster.fighters[index]
    medivac.ready, medivac.patients = _HEAL_BEAT / 2, 0
    for other in friends(battle.roster, medivac.side):
        patient = battle.roster.fighters[other]
        reach = HEAL_RANGE + medivac.radius + patient.radius
        if patient.mendable and apart_squared(medivac, patient) <= reach * reach:
            place, patients = medivac.patients, battle.options[index]
            while place and battle.roster.fighters[patients[place - 1]].worth < patient.worth:
                patients[place], place = patients[place - 1], place - 1
            patients[place] = other
            medivac.patients += 1


@helper
def _find_neighbours(battle: Battle) -> None:
    fighters = battle.roster.fighters
    for index in range(battle.roster.size[0].total):
        fighter = fighters[index]
        for other in range(battle.roster.size[0].total):
            reach = SPLASH_SEARCH / 2 + fighters[other].radius
            near = other != index and apart_squared(fighter, fighters[other]) < reach * reach
            if near and fighter.neighbours < MOST_NEIGHBOURS:
                battle.neighbours[index, fighter.neighbours] = other
                fighter.neighbours += 1


@helper
def _schedule(battle: Battle) -> None:
    size, tuning, count = battle.roster.size[0], battle.tuning[0], 0
    size.work = size.total + _BREEDING_WORK
    for loop in range(0, tuning.window, tuning.tick):
        for index in range(size.total):
            fighter = battle.roster.fighters[index]
            if fighter.ready < loop + tuning.tick:
                fighter.ready += fighter.beat
                battle.shots[count].shooter, battle.shots[count].loop = index, loop
                count += 1
                size.work += _work(battle, index)
    size.shots = count


@helper
def _work(battle: Battle, index: int) -> int:
    roster, fighter = battle.roster, battle.roster.fighters[index]
    if fighter.healing > 0.0:
        return 1 + fighter.patients // 4
    aim = battle.options[index, 0] if fighter.side == OURS else battle.queues[index, 0]
    target = roster.fighters[aim]
    return 1 + (
        target.neighbours if roster.blows[fighter.profile, target.profile].splash_shape else 0
    )


@helper
def fitness(battle: Battle) -> float:
    """Play `battle.queues` through the window."""
    fighters, blows, queues = battle.roster.fighters, battle.roster.blows, battle.queues
    length = queues.shape[1]
    rewind(battle)
    for number in range(battle.roster.size[0].shots):
        shot = battle.shots[number]
        shooter = fighters[shot.shooter]
        if shooter.died < shot.loop:
            continue
        if shooter.healing > 0.0:
            _heal(fighters, shooter, battle.options[shot.shooter])
            continue
        slot = shooter.slot
        while slot < length and fighters[queues[shot.shooter, slot]].life <= DEAD:
            slot += 1
        shooter.slot = slot
        if slot < length:
            aim = queues[shot.shooter, slot]
            strike(fighters, blows, battle.neighbours, shooter, aim, shot.loop)
    return _score(battle)


@helper
def rewind(battle: Battle) -> None:
    for index in range(battle.roster.size[0].total):
        fighter = battle.roster.fighters[index]
        fighter.life, fighter.died, fighter.slot = fighter.start, NEVER, 0


@helper
def strike(
    fighters: Fighters, blows: Blows, neighbours: Ints2, shooter: Record, aim: int, loop: float
) -> None:
    target = fighters[aim]
    blow = blows[shooter.profile, target.profile]
    # Where a unit has two weapons, the one that set its beat may not be the one that fires.
    wound(target, damage_to(blow, target) * shooter.beat * blow.rate, loop)
    if blow.splash_shape:
        room = splash_room(blow, 1.0)
        for place in range(target.neighbours):
            room -= splash(blows, shooter, target, fighters[neighbours[aim, place]], loop)
            if room <= 0.0:
                break
        if blow.suicide:
            wound(shooter, shooter.life, loop - 1.0)


@helper
def _heal(fighters: Fighters, medivac: Record, patients: Ints) -> None:
    for place in range(medivac.patients):
        patient = fighters[patients[place]]
        if DEAD < patient.life < patient.full:
            mend(patient, medivac.beat, medivac.healing)
            return


@helper
def _score(battle: Battle) -> float:
    """The life taken, at its price, and the fire that each casualty no longer gives."""
    tuning, score = battle.tuning[0], 0.0
    for index in range(battle.roster.size[0].total):
        fighter = battle.roster.fighters[index]
        silent = max(tuning.window - fighter.died, 0.0)
        taken = fighter.start - max(fighter.life, 0.0)
        score += fighter.worth * taken
        score += fighter.menace * silent * tuning.haste
    return score
