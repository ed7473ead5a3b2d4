"""What a point of each fighter's life is worth. Everything is counted in damage to us.

Enemies are best killed in order of threat for the time that each takes. Time spent on one is then
paid for by the fire of that one and of all that come after it, which prices its life.
"""

from bot.combat.battle import Battle, Scene
from bot.combat.perks import OURS
from bot.combat.roster import DEAD, HEAL_RATE, foes
from bot.kernels import Record, helper
from bot.rules.facts import Role
from bot.rules.stats import AIR, GROUND

_WORKER, _ARMY = int(Role.WORKER), int(Role.ARMY)
# In damage a loop; a marine's is 0.44.
_THREAT_OF_VALUE = 0.0003  # for each mineral or gas
_THREAT_OF_SPELLS = 1.0
_THREAT_OF_STRUCTURE = 0.002
_ENERGY_FOR_A_SPELL = 50.0


@helper
def appraise(battle: Battle, scene: Scene) -> None:
    """Set each fighter's `menace` and `worth`. Both are negative for our own."""
    roster, tuning = battle.roster, battle.tuning[0]
    regard = 1.0 if _risks_friendly_fire(battle, scene) else tuning.self_regard
    for index in range(roster.size[0].total):
        fighter = roster.fighters[index]
        fighter.menace = _menace(battle, scene, fighter)
        if fighter.side == OURS:
            fighter.menace *= -regard
            fighter.worth = -regard
        else:
            fighter.toll = 1.0 / _our_rate(battle, fighter)
            fighter.urgency = fighter.menace / (max(fighter.start, DEAD) * fighter.toll)
    everything = 0.0
    for index in foes(roster, OURS):
        everything += roster.fighters[index].menace
    for index in foes(roster, OURS):
        foe, waiting = roster.fighters[index], 0.0
        for other in foes(roster, OURS):
            later = roster.fighters[other]
            if later.urgency < foe.urgency or (later.urgency == foe.urgency and other >= index):
                waiting += later.menace
        foe.worth = everything * (waiting / everything) ** tuning.focus * foe.toll


@helper
def _risks_friendly_fire(battle: Battle, scene: Scene) -> bool:
    risk = False
    for index in range(battle.roster.size[0].ours):
        fighter = battle.roster.fighters[index]
        weapon = scene.rules.weapons[battle.roster.profiles[fighter.profile].type, GROUND]
        risk = risk or (weapon.friendly_fire and fighter.options > 0)
    return risk


@helper
def splashes(scene: Scene, unit_type: int) -> bool:
    weapons = scene.rules.weapons
    return weapons[unit_type, GROUND].splash_shape + weapons[unit_type, AIR].splash_shape > 0


@helper
def _menace(battle: Battle, scene: Scene, fighter: Record) -> float:
    tuning, profile = battle.tuning[0], battle.roster.profiles[fighter.profile]
    facts = scene.rules.stats[profile.type]
    unit = scene.own[fighter.row] if fighter.side == OURS else scene.enemy[fighter.row]
    threat = profile.threat * (tuning.splash_worth if splashes(scene, profile.type) else 1.0)
    if facts.role == _WORKER and fighter.side != OURS:
        threat *= tuning.worker_worth
    if fighter.healing > 0.0:
        threat += HEAL_RATE
    elif facts.role == _ARMY and unit.energy >= _ENERGY_FOR_A_SPELL and threat < HEAL_RATE / 2:
        threat += _THREAT_OF_SPELLS
    worthless = facts.structure or unit.hallucination
    return threat + (
        _THREAT_OF_STRUCTURE if worthless else _THREAT_OF_VALUE * max(facts.value, 1.0)
    )


@helper
def _our_rate(battle: Battle, foe: Record) -> float:
    """Damage a loop, if all of ours shot at it; those that cannot count at their usual rate."""
    roster, rate = battle.roster, DEAD
    for index in range(roster.size[0].profiles):
        profile, blow = roster.profiles[index], roster.blows[index, foe.profile]
        if profile.side == OURS:
            rate += profile.members * (blow.body * blow.rate if blow.body > 0.0 else profile.threat)
    return rate
