"""Fanning out before a fight between ranged armies, so that every unit shoots from the start."""

import math
from typing import NamedTuple

from bot.combat.battle import Battle, Scene
from bot.combat.minds import ATTACK, GUARD
from bot.combat.perks import OURS
from bot.combat.roster import MELEE, foes
from bot.kernels import Record, helper

_FEWEST = 4
_RANGED_SHARE = 0.6  # of the enemy's damage; against melee a ball is better
_OUT_OF_OUR_LEAGUE = 9.0  # nobody waits in front of a weapon with this range
_LONGEST_PULL = 2.0
_CAUTION, _EAGERNESS = 2.0, 0.5  # the weights of backing away and closing in, against going round


class Arc(NamedTuple):
    members: int  # 0 when there is to be no fanning out
    x: float  # the enemy's middle
    y: float
    ux: float  # from there towards ours
    uy: float
    span: float  # radians


@helper
def plan_arc(battle: Battle, scene: Scene) -> Arc:
    roster, tuning = battle.roster, battle.tuning[0]
    x = y = threat = ranged = 0.0
    calm = True
    for index in foes(roster, OURS):
        foe = roster.fighters[index]
        profile = roster.profiles[foe.profile]
        x, y = x + foe.x * profile.threat, y + foe.y * profile.threat
        threat += profile.threat
        ranged += profile.threat if profile.range > MELEE and foe.speed > 0.0 else 0.0
        calm = calm and not (profile.range > _OUT_OF_OUR_LEAGUE and foe.speed == 0.0)
    members, our_x, our_y, width = 0, 0.0, 0.0, 0.0
    for index in range(roster.size[0].ours):
        fighter = roster.fighters[index]
        mind = scene.minds[fighter.row]
        if fans_out(battle, scene, fighter):
            members, our_x, our_y = members + 1, our_x + fighter.x, our_y + fighter.y
            width += 2 * fighter.radius
            calm = calm and mind.hurt_at < mind.met_at > scene.loop - tuning.arc_time
    if not calm or members < _FEWEST or ranged <= _RANGED_SHARE * threat:
        return Arc(0, 0.0, 0.0, 0.0, 0.0, 0.0)
    x, y = x / threat, y / threat
    dx, dy = our_x / members - x, our_y / members - y
    radius = max(math.hypot(dx, dy), 1.0)
    return Arc(members, x, y, dx / radius, dy / radius, min(width / radius, tuning.arc_widest))


@helper
def fans_out(battle: Battle, scene: Scene, fighter: Record) -> bool:
    stance = scene.minds[fighter.row].stance
    ranged = battle.roster.profiles[fighter.profile].range > MELEE
    walks = fighter.speed > 0.0 and not fighter.flying
    return ranged and walks and stance in (ATTACK, GUARD)


@helper
def pull_to_arc(
    battle: Battle, scene: Scene, arc: Arc, fighter: Record, clearance: float
) -> tuple[float, float]:
    """Round to its place, keeping its order in the line, and to just outside the enemy's range."""
    roster, tuning = battle.roster, battle.tuning[0]
    dx, dy = fighter.x - arc.x, fighter.y - arc.y
    rank = 0
    for index in range(roster.size[0].ours):
        other = roster.fighters[index]
        if dx * (other.y - arc.y) - dy * (other.x - arc.x) < 0.0:
            rank += fans_out(battle, scene, other)
    radius = max(math.hypot(dx, dy), 1.0)
    bearing = math.atan2(arc.ux * dy - arc.uy * dx, arc.ux * dx + arc.uy * dy)
    turn = ((rank + 0.5) / arc.members - 0.5) * arc.span - bearing
    round_ = min(max(turn * radius, -_LONGEST_PULL), _LONGEST_PULL)
    out = min(max(tuning.arc_clearance - clearance, -_LONGEST_PULL), _LONGEST_PULL)
    out *= _CAUTION if out > 0.0 else _EAGERNESS
    return (dx * out - dy * round_) / radius, (dy * out + dx * round_) / radius
