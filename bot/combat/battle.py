"""One fight as it stands in this step: who is in it, and who can target whom."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.combat.blows import damage_to
from bot.combat.config import CombatConfig, Tuning
from bot.combat.minds import ATTACKING, FREE, HOLDING, SCOUT, Minds
from bot.combat.perks import OURS, THEIRS, Rulebook
from bot.combat.roster import (
    DEAD,
    NOBODY,
    Roster,
    apart,
    apart_squared,
    enlist,
    foes,
    new_roster,
    tabulate,
)
from bot.kernels import Array, Ints, Ints2, Record, helper, record
from bot.rules.facts import Role
from bot.world.units import Units

MOST_NEIGHBOURS = 24
SHOT = record(shooter=np.int64, loop=np.float64)
Reach = Annotated[np.ndarray, Array(np.bool_, 2)]

_WORKER = int(Role.WORKER)
_SELF_AIMING = (U.WIDOWMINE.value, U.WIDOWMINEBURROWED.value, U.LIBERATORAG.value)
_MISSILE_THROWERS = (U.MARAUDER.value, U.VIKINGFIGHTER.value, U.LIBERATOR.value)
_MISSILE_SPEED = 1.25  # cells a loop, at the fastest
_LONGEST_TURN = 10.0  # loops that an ordered shot may take beyond its wind-up
_EASY_KILL_SHOTS = 2


class Battle(NamedTuple):
    """Rows are the roster's fighters."""

    roster: Roster
    tuning: Tuning
    reach: Reach  # whether one of ours can target a fighter
    options: Ints2  # the same as a list, without targets that are as good as dead
    queues: Ints2  # ours are the genome being tried; theirs are what we expect of them
    neighbours: Ints2  # those that splash on a fighter might catch
    shots: Annotated[np.ndarray, Array(SHOT)]  # every attack of the window, in order


class Scene(NamedTuple):
    """This step, as the kernels need it."""

    rules: Rulebook
    own: Units
    enemy: Units
    minds: Minds
    enemy_fights: Ints
    loop: int
    horizon: float  # a weapon that is ready within this many loops needs its order now


def new_battle(capacity: int, config: CombatConfig) -> Battle:
    return Battle(
        new_roster(capacity),
        config.tuning(),
        np.zeros((capacity, capacity), bool),
        np.zeros((capacity, capacity), np.int64),
        np.zeros((capacity, config.queue_length), np.int64),
        np.zeros((capacity, MOST_NEIGHBOURS), np.int64),
        np.zeros(capacity * math.ceil(config.window / config.tick), SHOT),
    )


@helper
def assemble(battle: Battle, scene: Scene, fight: int) -> None:
    roster = battle.roster
    size = roster.size[0]
    size.ours = size.total = size.profiles = 0
    for side in range(2):
        units = scene.own if side == OURS else scene.enemy
        for row in range(len(units)):
            if fight == (scene.minds[row].fight if side == OURS else scene.enemy_fights[row]):
                unit = units[row]
                fighter = enlist(roster, scene.rules, unit, row, side, False)
                fighter.hidden = side == THEIRS and not unit.targetable
                fighter.fogged = fighter.hidden and not unit.undetected
                fighter.options = fighter.neighbours = 0
    tabulate(roster, scene.rules)
    for index in range(size.ours):
        _count_committed_shots(battle, scene, roster.fighters[index])
    for index in range(size.ours):
        _list_options(battle, scene, index)


@helper
def takes_targets(scene: Scene, fighter: Record) -> bool:
    commanded = scene.minds[fighter.row].stance != FREE
    return commanded and scene.own[fighter.row].type not in _SELF_AIMING


@helper
def _count_committed_shots(battle: Battle, scene: Scene, fighter: Record) -> None:
    """Take missiles in the air, and shots being wound up, off their targets' lives."""
    roster, mind, unit = battle.roster, scene.minds[fighter.row], scene.own[fighter.row]
    attacking = unit.order == ATTACKING or unit.order == HOLDING or unit.order == 0
    aim, windup, period = NOBODY, 0.0, 0.0
    for index in foes(roster, OURS):
        foe = roster.fighters[index]
        blow = roster.blows[fighter.profile, foe.profile]
        if foe.tag == mind.missile_target and unit.type in _MISSILE_THROWERS:
            if mind.fired:
                flight = (apart(fighter, foe) - fighter.radius - foe.radius) / _MISSILE_SPEED
                mind.missile_lands = scene.loop + flight - (blow.period - fighter.cooldown)
            if scene.loop < mind.missile_lands:
                foe.start = foe.life = foe.life - damage_to(blow, foe)
        meant = attacking and (unit.order_tag == 0 or unit.order_tag == foe.tag)
        if meant and not foe.hidden and _in_range(blow, fighter, foe, 0.0):
            aim, windup, period = index, blow.windup, blow.period
    if aim == NOBODY or fighter.cooldown > battle.tuning[0].latency:
        mind.poised_at = scene.loop
        return
    patience = windup + (_LONGEST_TURN if unit.order_tag else scene.horizon / 2)
    fighter.firing = scene.loop - mind.poised_at <= patience + scene.horizon / 2
    if fighter.firing:
        fighter.cooldown += period
        if unit.order_tag:
            foe = roster.fighters[aim]
            blow = roster.blows[fighter.profile, foe.profile]
            foe.start = foe.life = foe.life - damage_to(blow, foe)


@helper
def _list_options(battle: Battle, scene: Scene, index: int) -> None:
    roster = battle.roster
    fighter = roster.fighters[index]
    slack = battle.tuning[0].reach_slack if fighter.speed > 0.0 else 0.0
    aiming, scouting = takes_targets(scene, fighter), scene.minds[fighter.row].stance == SCOUT
    for other in foes(roster, OURS):
        foe = roster.fighters[other]
        blow = roster.blows[fighter.profile, foe.profile]
        reached = aiming and not foe.hidden and _in_range(blow, fighter, foe, slack)
        if reached and scouting:
            easy = foe.life <= _EASY_KILL_SHOTS * blow.body
            reached = easy or scene.enemy[foe.row].role == _WORKER
        battle.reach[index, other] = reached
        if reached and foe.start > DEAD:
            battle.options[index, fighter.options] = other
            fighter.options += 1


@helper
def _in_range(blow: Record, fighter: Record, foe: Record, slack: float) -> bool:
    distance = apart_squared(fighter, foe)
    return blow.body > 0.0 and blow.least**2 <= distance <= (blow.reach + slack) ** 2
