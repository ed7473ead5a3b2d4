"""What each tank has round it, measured in one pass over both armies."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId

from bot.kernels import Array, Ints, Record, helper, kernel, record
from bot.rules.damage import after_armor, raw_damage
from bot.rules.facts import Role
from bot.rules.stats import GROUND, Stats, Weapons
from bot.tanks.decision import Fight
from bot.world import Units, World

MOBILE, SIEGED = UnitTypeId.SIEGETANK.value, UnitTypeId.SIEGETANKSIEGED.value
LOOKOUT = 24.0  # cells within which a tank minds an army or a fort
_HORIZON = 48.0  # nothing further off can arrive during a morph
_ARMY_RADIUS = 10.0  # friends this near fight the same fight
_ALMOST = 1.5  # cells short of a weapon's range that count as in it
_FRESH = 68  # loops for which a unit that can move is taken to be where it was last seen
_CLOSING = 0.5  # the share of its speed at which a unit must near a tank to be coming at it
_SLOWEST = 0.1  # cells a loop: if they do not come to us, we go to them
_MELEE_RANGE = 2.0
_FIRING_SHARE = 0.6  # of an army's weapons, over a fight
_SPLASH_AREA = 0.2  # a shell into a crowd hits this over the radius squared in extra units
_WORKER, _ARMY, _SUMMON = int(Role.WORKER), int(Role.ARMY), int(Role.SUMMON)
_AT_ARMY, _AT_BASE = 1, 2


class Surroundings(NamedTuple):
    """The first fields are those of `Fight`. Units are rows of `world.known`, or -1."""

    life: float
    volley: float
    lasts: float
    in_range_in: float
    contact_in: float
    sieged_rate: float
    mobile_rate: float
    melee: float
    overrun_in: float
    joined: bool
    army_life: float  # of the friends round the tank
    army_rate: float  # their damage a loop
    escort_rate: float  # of which from units other than tanks
    crowd: float  # how many units make up `life`
    first_in: float  # loops until the first of them is in range
    near_life: float  # of the enemy's army within the lookout
    raid_life: float  # of those attacking our buildings or workers
    inside_life: float  # of attackers inside the minimum range
    targets: int  # units and forts that it could shell now
    shelling: bool  # any building that it could
    pressed: bool  # an enemy unit is as near as the mobile gun reaches
    stalked: bool  # by something undetected
    fort: int  # the nearest thing that shoots at the ground and cannot move
    fort_gap: float
    foe: int  # the nearest unit of the enemy's army
    foe_gap: float
    raider: int
    raider_gap: float
    hidden: int  # the nearest target that is in range but out of sight
    hidden_gap: float
    hidden_value: float

    @property
    def fight(self) -> Fight:
        return Fight._make(self[: len(Fight._fields)])


_ROW = record(**{name: np.dtype(kind) for name, kind in Surroundings.__annotations__.items()})
_Rows = Annotated[np.ndarray, Array(_ROW)]


def survey(world: World, rows: list[int], foresight: int) -> list[Surroundings]:
    """`foresight` is how many loops ahead an approaching army counts."""
    found = np.zeros(len(rows), _ROW)
    stats, weapons = world.catalogue.stats, world.catalogue.weapons
    _survey(found, np.array(rows), world.own, world.known, stats, weapons, world.loop, foresight)
    return list(map(Surroundings._make, found.tolist()))


@kernel
def _survey(
    found: _Rows,
    rows: Ints,
    own: Units,
    known: Units,
    stats: Stats,
    weapons: Weapons,
    loop: int,
    foresight: int,
) -> None:
    for index in range(len(rows)):
        around = found[index]
        around.fort = around.foe = around.raider = around.hidden = -1
        around.fort_gap = around.foe_gap = around.raider_gap = around.hidden_gap = LOOKOUT
    for row in range(len(known)):
        enemy = known[row]
        if enemy.flying or enemy.hallucination or not enemy.located:
            continue
        facts, gun, age = stats[enemy.type], weapons[enemy.type, GROUND], loop - enemy.seen
        attacking = -1
        for index in range(len(rows)):
            tank, around = own[rows[index]], found[index]
            gap = _gap(tank, enemy)
            if gap > _HORIZON:
                continue
            if attacking < 0:
                attacking = _attacking(enemy, gun, own) if age == 0 else 0
            _note_target(around, row, enemy, facts, weapons, gap, age)
            if gun.attacks > 0 and enemy.build_progress >= 1.0:
                _note_threat(around, row, enemy, facts, weapons, gap, attacking)
            if _is_fighter(enemy) and not enemy.undetected:
                _note_fighter(around, tank, enemy, facts, weapons, gap, age, attacking)
    for index in range(len(rows)):
        # An army is due when its vanguard is, however far behind the rest may be.
        if found[index].first_in > foresight:
            found[index].life = 0.0
        _add_friends(found[index], own[rows[index]], own, weapons)
        _conclude(found[index])


@helper
def _gap(one: Record, other: Record) -> float:
    return math.sqrt((one.x - other.x) ** 2 + (one.y - other.y) ** 2) - one.radius - other.radius


@helper
def _is_fighter(unit: Record) -> bool:
    return unit.role == _ARMY or unit.role == _WORKER or unit.role == _SUMMON


@helper
def _attacking(enemy: Record, gun: Record, own: Units) -> int:
    """What of ours an enemy can reach, since the game does not show an enemy's target."""
    reached = 0
    if gun.attacks > 0 and enemy.role != _WORKER:
        for row in range(len(own)):
            ours = own[row]
            reach = gun.range + _ALMOST + ours.radius + enemy.radius
            if abs(ours.x - enemy.x) < reach and _gap(ours, enemy) < gun.range + _ALMOST:
                if ours.structure or ours.role == _WORKER:
                    return _AT_BASE
                reached = _AT_ARMY
    return reached


@helper
def _note_target(
    around: Record, row: int, enemy: Record, facts: Record, weapons: Weapons, gap: float, age: int
) -> None:
    cannon = weapons[SIEGED, GROUND]
    if not cannon.min_range <= gap <= cannon.range:
        return
    matters = facts.armed or _is_fighter(enemy)
    if enemy.targetable:
        around.targets += matters
        around.shelling |= enemy.structure
    elif matters and not enemy.undetected and (facts.speed == 0.0 or age < _FRESH):
        around.hidden_value += facts.value
        if gap < around.hidden_gap:
            around.hidden, around.hidden_gap = row, gap


@helper
def _note_threat(
    around: Record,
    row: int,
    enemy: Record,
    facts: Record,
    weapons: Weapons,
    gap: float,
    attacking: int,
) -> None:
    life = enemy.health + enemy.shield
    if enemy.undetected:
        around.stalked |= gap < weapons[enemy.type, GROUND].range + _ALMOST
        return
    if attacking == _AT_BASE and gap < LOOKOUT:
        around.raid_life += life
        if gap < around.raider_gap:
            around.raider, around.raider_gap = row, gap
    if facts.speed == 0.0:
        if gap < around.fort_gap:
            around.fort, around.fort_gap = row, gap
        return
    if enemy.targetable and gap < weapons[SIEGED, GROUND].min_range:
        around.inside_life += life
    if enemy.role != _WORKER and gap < LOOKOUT:
        around.near_life += life
        around.pressed |= enemy.targetable and gap < weapons[MOBILE, GROUND].range
        if gap < around.foe_gap:
            around.foe, around.foe_gap = row, gap


@helper
def _note_fighter(
    around: Record,
    tank: Record,
    enemy: Record,
    facts: Record,
    weapons: Weapons,
    gap: float,
    age: int,
    attacking: int,
) -> None:
    """Add a unit to the fight. Means are summed here, weighted by life, and divided at the end."""
    cannon, gun = weapons[SIEGED, GROUND], weapons[MOBILE, GROUND]
    apart = max(gap + tank.radius + enemy.radius, 1.0)
    closing = (enemy.vx * (tank.x - enemy.x) + enemy.vy * (tank.y - enemy.y)) / apart
    coming = closing > _CLOSING * facts.speed > 0.0 and enemy.role != _WORKER
    if coming:
        # One that has gone into the fog is taken to have kept coming, until it is overdue.
        gap -= closing * age
        in_range_in = max(gap - cannon.range, 0.0) / closing
        if age > 0 and gap < gun.range:
            return
    elif gap > cannon.range or not enemy.targetable:
        return
    else:
        in_range_in = 0.0
    life = enemy.health + enemy.shield
    shell = after_armor(raw_damage(cannon, tank.attack_level, facts.attributes), facts.armor)
    shot = after_armor(raw_damage(gun, tank.attack_level, facts.attributes), facts.armor)
    splash = _SPLASH_AREA / max(enemy.radius * enemy.radius, _SPLASH_AREA / 2)
    speed = max(closing, facts.speed, _SLOWEST)
    around.life += life
    around.first_in = min(around.first_in, in_range_in) if around.crowd else in_range_in
    around.crowd += 1.0
    around.joined |= coming or attacking > 0
    around.in_range_in += life * in_range_in
    around.contact_in += life * max(gap - gun.range, 0.0) / speed
    around.sieged_rate += life * min(shell, life) * (1.0 + splash) / cannon.period
    around.mobile_rate += life * min(shot, life) / gun.period
    if weapons[enemy.type, GROUND].range < _MELEE_RANGE:
        around.melee += life
        around.overrun_in += life * (gap - cannon.min_range) / speed


@helper
def _add_friends(around: Record, tank: Record, own: Units, weapons: Weapons) -> None:
    if around.life + around.near_life + around.inside_life == 0.0 and around.fort < 0:
        return
    for row in range(len(own)):
        friend = own[row]
        if friend.role == _ARMY and _gap(tank, friend) < _ARMY_RADIUS:
            gun = weapons[MOBILE if friend.type == SIEGED else friend.type, GROUND]
            around.army_life += friend.health
            if gun.attacks > 0:
                damage = gun.damage * gun.attacks
                around.volley += damage
                around.army_rate += damage / gun.period
                around.escort_rate += damage / gun.period if friend.kind != MOBILE else 0.0


@helper
def _conclude(around: Record) -> None:
    if around.life == 0.0:
        return
    around.in_range_in /= around.life
    around.contact_in /= around.life
    around.mobile_rate /= around.life
    around.lasts = around.life / (around.army_rate * _FIRING_SHARE)
    around.overrun_in /= max(around.melee, 1.0)
    around.melee /= around.army_life
    # Splash needs a crowd.
    crowded = around.crowd / (around.crowd + 1.0)
    around.sieged_rate *= crowded / around.life
