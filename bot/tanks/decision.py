"""Whether one tank should be sieged: a pure function of its situation and its state of mind."""

import math
import sys
from enum import Enum
from typing import NamedTuple

from bot.army.squad import Stance
from bot.commitment import Commitment, Resolve
from bot.tanks.config import TankConfig
from bot.tanks.morph import RANDOM_DELAY, SIEGE_LOOPS, UNSIEGE_LOOPS

_SIEGING = SIEGE_LOOPS + RANDOM_DELAY // 2
_UNSIEGING = UNSIEGE_LOOPS + RANDOM_DELAY // 2
_FOR_EVER = sys.maxsize
_LIFE_PER_NEED = 150.0  # without cost and benefit, the need is just the enemy's hit points
_FIRST_SHELLS = 24  # loops for a battery that has just sieged to thin out a charge
_HELD_FOR = 22  # loops that a reason to get up must last: a scan or an escort may deal with it


class Goal(Enum):
    """What a tank may want its range for."""

    GUARD = "holding an approach"
    OUTRANGE = "out-ranging a position"
    COVER = "covering the advance"


class Fight(NamedTuple):
    """The enemy ground units that are in a tank's sieged range, or will be once it has sieged."""

    life: float = 0.0  # hit points and shields
    volley: float = 0.0  # what the army round the tank deals with one shot each, unsieged
    lasts: float = 0.0  # loops that the army needs to destroy them
    in_range_in: float = 0.0  # loops until the sieged gun reaches them
    contact_in: float = 0.0  # and until the mobile gun does
    sieged_rate: float = 0.0  # damage a loop, with splash
    mobile_rate: float = 0.0
    melee: float = 0.0  # the life of those that fight at arm's length, over that of our army
    overrun_in: float = 0.0  # loops until they are inside the minimum range
    joined: bool = False  # they are fighting us, or coming at us


class Situation(NamedTuple):
    loop: int
    stance: Stance
    fight: Fight = Fight()
    goal: Goal | None = None  # set while the tank stands where a goal needs it
    shelling: bool = False  # it has a building in range
    barred: bool = False  # it is on a ramp or a site
    evicted: str = ""  # why it cannot stay sieged here
    covering: bool = False  # too few others are set for it to get up now
    embroiled: bool = False  # it has lately had an army within the mobile gun's range


class Mind(NamedTuple):
    sieged: Commitment = Commitment()
    stay: int = 0  # the least, from the order to siege
    fought: bool = False  # it has had an army to shell since then
    uneasy_since: int | None = None
    reason: str = ""  # for the last change


def decide(mind: Mind, situation: Situation, config: TankConfig) -> Mind:
    """The state of mind after this step. The tank morphs when `sieged.on` changes."""
    if mind.sieged.on:
        return _while_sieged(mind, situation, config)
    return _while_mobile(mind, situation, config)


def _while_mobile(mind: Mind, situation: Situation, config: TankConfig) -> Mind:
    if situation.barred or situation.evicted:
        return mind
    for_damage = damage_need(situation, False, config)
    need = max(for_damage, config.siege_need if situation.goal else 0.0)
    if need < config.siege_need:
        return mind
    rest = config.urgent_rest if need >= config.urgent_need else config.least_rest
    rest = UNSIEGE_LOOPS + RANDOM_DELAY + rest if config.cost_of_change else 0
    resolve = Resolve(config.siege_need, config.unsiege_need, least_rest=rest)
    sieged = mind.sieged.after(need, situation.loop, resolve)
    if not sieged.on:
        return mind
    if situation.goal:
        return Mind(sieged, reason=f"for range: {situation.goal.value}")
    fight = situation.fight
    enemy = "an army is coming" if fight.in_range_in > 0 else "battle is joined"
    stay = _SIEGING + repayment(fight, config) if config.two_purposes else 0
    return Mind(sieged, stay, True, reason=f"for damage: {enemy} (need {for_damage:.1f})")


def _while_sieged(mind: Mind, situation: Situation, config: TankConfig) -> Mind:
    loop = situation.loop
    if situation.evicted:
        since = loop if mind.uneasy_since is None else mind.uneasy_since
        if loop - since >= _HELD_FOR:
            return Mind(Commitment(False, loop), reason=situation.evicted)
        return mind._replace(uneasy_since=since)
    for_damage = damage_need(situation, True, config)
    need = config.siege_need if situation.goal else for_damage
    # A guard's earlier battles say nothing about what is coming when its order changes.
    fought = for_damage > 0.0 or (mind.fought and situation.goal is not Goal.GUARD)
    delay = config.lull if fought else config.unsiege_delay
    if situation.shelling and situation.stance is Stance.ATTACK:
        # Either mode razes a building as fast, so it is a reason to stay but not to siege.
        need = max(need, (config.siege_need + config.unsiege_need) / 2)
    retreating = config.follow_orders and situation.stance is Stance.RETREAT
    resolve = Resolve(
        config.siege_need,
        config.unsiege_need if config.two_thresholds else math.nextafter(config.siege_need, 0),
        leave_delay=delay if config.delayed_unsiege and not retreating else 0,
        least_stay=_FOR_EVER if situation.covering else 0 if retreating else mind.stay,
    )
    sieged = mind.sieged.after(need, loop, resolve)
    if sieged.on:
        return Mind(sieged, mind.stay, fought, None, mind.reason)
    reason = "the battle is over" if fought else "what it sieged for has ended"
    return Mind(sieged, reason="falling back" if retreating else reason)


def damage_need(situation: Situation, sieged: bool, config: TankConfig) -> float:
    """How much more the tank deals sieged than mobile, as a multiple of the cost of a change."""
    fight = situation.fight
    if fight.life <= (fight.volley if config.one_volley else 0.0):
        return 0.0
    if config.follow_orders and not sieged:
        marching_on = situation.stance is not Stance.GUARD and not fight.joined
        if marching_on or situation.stance is Stance.RETREAT:
            return 0.0
    if not config.cost_of_change:
        return fight.life / _LIFE_PER_NEED
    # Of an army that is still some way off, most is in the fog, and ranged units will stop at our
    # front line, where not every mobile tank gets to them.
    afar = not situation.embroiled
    ends = fight.contact_in + fight.lasts * (1 + config.unseen * afar)
    # A morph silences the gun, which is where the shots lost come in.
    set_in = 0 if sieged else _SIEGING
    first_shell = max(fight.in_range_in, set_in)
    first_shot = max(fight.contact_in, _UNSIEGING if sieged else 0)
    if_sieged = fight.sieged_rate * max(ends - first_shell, 0.0) * (1 - config.risk)
    if fight.overrun_in < set_in + _FIRST_SHELLS:
        if_sieged *= max(1 - fight.melee / config.overrun_odds, 0.0)
    if_mobile = fight.mobile_rate * max(ends - first_shot, 0.0) * (1 - config.blocked * afar)
    immobility = fight.mobile_rate * (_SIEGING + _UNSIEGING) * config.immobility_cost
    need = (if_sieged - if_mobile) / max(immobility, 1.0)
    # To get up in the middle of a fight never pays: the tank would be silent when it matters most.
    return max(need, (config.siege_need + config.unsiege_need) / 2) if sieged else need


def repayment(fight: Fight, config: TankConfig) -> int:
    """Loops of sieged fire that make up for the shots lost while sieging."""
    lost = fight.mobile_rate * max(_SIEGING - fight.contact_in, 0.0)
    gain = fight.sieged_rate - fight.mobile_rate
    if gain <= 0.0:
        return config.longest_repayment
    return min(math.ceil(lost / gain), config.longest_repayment)
