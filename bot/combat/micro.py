"""What each unit in a fight does in this step: shoot, close in, kite, spread or fall back."""

import math

from bot.combat.battle import Battle, Scene, takes_targets
from bot.combat.blows import damage_to, wound
from bot.combat.concave import fans_out, plan_arc, pull_to_arc
from bot.combat.drafts import BEST_RETURN, choose
from bot.combat.minds import ADVANCE, ATTACK, FREE, GUARD, KEEP, MOVE, RETREAT, SCOUT, SHOOT
from bot.combat.roster import DEAD, MELEE, NOBODY, apart
from bot.combat.senses import Senses, elbow_room, sense
from bot.combat.steering import Ground, clear_line, step_along
from bot.combat.stim import consider_stim, will_last
from bot.kernels import Record, helper, kernel

_STRIDE = 2.0  # cells; longer than any step, so that the unit does not slow down
_QUICK_WINDUP = 2.0  # loops; a fleeing unit stops for no slower shot
_STILL_HUNTED = 24  # loops after a hit


@kernel
def manoeuvre(battle: Battle, scene: Scene, ground: Ground) -> None:
    """Decide in `scene.minds` for the units of this battle."""
    roster = battle.roster
    for index in range(roster.size[0].total):
        roster.fighters[index].life = roster.fighters[index].start
    lasting, arc = will_last(battle), plan_arc(battle, scene)
    fanning = battle.tuning[0].micro and lasting and arc.members > 0
    for index in range(roster.size[0].ours):
        fighter = roster.fighters[index]
        mind = scene.minds[fighter.row]
        if mind.stance == FREE:
            continue
        senses = sense(battle, fighter)
        if lasting:
            consider_stim(battle, scene, fighter, senses)
        if fighter.firing:
            mind.action = KEEP
        elif _shoots(battle, scene, fighter, senses):
            _aim(battle, mind, index)
        elif fanning and fans_out(battle, scene, fighter):
            dx, dy = pull_to_arc(battle, scene, arc, fighter, senses.clearance)
            step_along(mind, ground, fighter.x, fighter.y, fighter.flying, dx, dy)
        else:
            _walk(battle, scene, ground, fighter, senses)


@helper
def _shoots(battle: Battle, scene: Scene, fighter: Record, senses: Senses) -> bool:
    if fighter.options == 0 or fighter.cooldown >= scene.horizon:
        return False
    if scene.minds[fighter.row].stance != RETREAT or fighter.speed == 0.0:
        return True
    blow = battle.roster.blows[fighter.profile, battle.roster.fighters[senses.prey].profile]
    return senses.outrun and blow.windup <= _QUICK_WINDUP


@helper
def _aim(battle: Battle, mind: Record, index: int) -> None:
    """Take the first target in the queue that the shots ordered so far leave alive."""
    fighters, aim = battle.roster.fighters, NOBODY
    for slot in range(battle.queues.shape[1] - 1, -1, -1):
        queued = battle.queues[index, slot]
        if queued != NOBODY and fighters[queued].life > DEAD:
            aim = queued
    if aim == NOBODY:
        aim = choose(battle, index, BEST_RETURN)
    target = fighters[aim]
    blow = battle.roster.blows[fighters[index].profile, target.profile]
    wound(target, damage_to(blow, target), 0.0)
    mind.action, mind.target = SHOOT, target.tag


@helper
def _walk(battle: Battle, scene: Scene, ground: Ground, fighter: Record, senses: Senses) -> None:
    """A unit that is given nothing to do here goes on with its squad's march."""
    tuning, mind = battle.tuning[0], scene.minds[fighter.row]
    if fighter.speed == 0.0 or mind.stance == RETREAT:
        return
    threatened = senses.chasers + senses.shooters > 0.0
    if senses.prey == NOBODY or mind.stance == SCOUT or not takes_targets(scene, fighter):
        if threatened and tuning.micro and _is_shy(scene, fighter, senses):
            _back_off(battle, mind, ground, fighter, senses)
        return
    spare = fighter.cooldown - scene.horizon - max(senses.gap, 0.0) / fighter.speed
    if not tuning.micro or spare <= 0.0:
        _close_in(battle, mind, ground, fighter, senses)
    elif threatened and _should_back_off(battle, scene, fighter, senses):
        _back_off(battle, mind, ground, fighter, senses)
    else:
        _press(battle, mind, ground, fighter, senses)


@helper
def _is_shy(scene: Scene, fighter: Record, senses: Senses) -> bool:
    """For units with nothing to shoot. A medivac stays to heal until it is hit itself."""
    mind = scene.minds[fighter.row]
    if fighter.healing > 0.0:
        return scene.loop - mind.hurt_at < _STILL_HUNTED
    if mind.stance == SCOUT:
        return fighter.life < fighter.full / 2 or fighter.options > 0
    return senses.prey == NOBODY and senses.chasers > 0.0


@helper
def _should_back_off(battle: Battle, scene: Scene, fighter: Record, senses: Senses) -> bool:
    tuning, mind = battle.tuning[0], scene.minds[fighter.row]
    under_fire = scene.loop - mind.hurt_at <= tuning.wounded_memory
    if under_fire and fighter.life < tuning.wounded_share * fighter.full:
        return True
    if battle.roster.profiles[fighter.profile].range <= MELEE:
        return False
    too_deep = senses.gap < -tuning.edge_depth and battle.roster.fighters[senses.prey].speed > 0.0
    return too_deep or senses.chasers > tuning.kite_ratio * senses.shooters


@helper
def _back_off(
    battle: Battle, mind: Record, ground: Ground, fighter: Record, senses: Senses
) -> None:
    _go(battle, mind, ground, fighter, senses.away_x, senses.away_y, senses.splashed)


@helper
def _press(battle: Battle, mind: Record, ground: Ground, fighter: Record, senses: Senses) -> None:
    """Between shots: make room for the ranks behind, and keep a fleeing target in range."""
    prey = battle.roster.fighters[senses.prey]
    ranged = battle.roster.profiles[fighter.profile].range > MELEE
    safe = senses.chasers == 0.0 and (senses.shooters == 0.0 or prey.speed == 0.0)
    closing = ranged and safe and senses.gap > -battle.tuning[0].press_depth
    if closing and _may_approach(battle, mind, ground, fighter, senses):
        _go(battle, mind, ground, fighter, prey.x - fighter.x, prey.y - fighter.y, senses.splashed)
    elif senses.splashed and ranged:
        _go(battle, mind, ground, fighter, 0.0, 0.0, senses.splashed)
    else:
        mind.action = KEEP


@helper
def _close_in(
    battle: Battle, mind: Record, ground: Ground, fighter: Record, senses: Senses
) -> None:
    """One that has only a wall to shoot at walks on between shots, to let the others up."""
    prey, tuning = battle.roster.fighters[senses.prey], battle.tuning[0]
    if fighter.options and not (tuning.micro and senses.gap > tuning.reach_slack):
        mind.action = KEEP
    elif _may_approach(battle, mind, ground, fighter, senses):
        mind.action, mind.x, mind.y = MOVE if fighter.options else ADVANCE, prey.x, prey.y


@helper
def _may_approach(
    battle: Battle, mind: Record, ground: Ground, fighter: Record, senses: Senses
) -> bool:
    """Not across a cliff or far off the march. A guard keeps its leash, and out of fixed guns."""
    tuning, prey = battle.tuning[0], battle.roster.fighters[senses.prey]
    share = (max(senses.gap, 0.0) + 0.5) / max(apart(fighter, prey), DEAD)
    dx, dy = (prey.x - fighter.x) * share, (prey.y - fighter.y) * share
    if mind.stance == GUARD:
        strayed = math.hypot(fighter.x + dx - mind.way_x, fighter.y + dy - mind.way_y)
        sheltered = not 0.0 < senses.leeway < max(senses.gap, 0.0) + _STRIDE
        allowed = strayed <= tuning.guard_leash and sheltered
    else:
        harmless = battle.roster.profiles[prey.profile].range < 0.0
        allowed = mind.stance == ATTACK and senses.gap <= (1.0 if harmless else tuning.engage_gap)
    return allowed and (fighter.flying or clear_line(ground, fighter.x, fighter.y, dx, dy))


@helper
def _go(
    battle: Battle,
    mind: Record,
    ground: Ground,
    fighter: Record,
    dx: float,
    dy: float,
    spreading: bool,
) -> None:
    length = max(math.hypot(dx, dy), DEAD)
    dx, dy = dx / length, dy / length
    if spreading:
        push_x, push_y = elbow_room(battle, fighter)
        dx += push_x * battle.tuning[0].spread_weight
        dy += push_y * battle.tuning[0].spread_weight
    length = math.hypot(dx, dy)
    if length < 0.1:
        mind.action = KEEP
    else:
        scale = _STRIDE / length
        step_along(mind, ground, fighter.x, fighter.y, fighter.flying, dx * scale, dy * scale)
