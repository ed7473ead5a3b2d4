"""The units of one battle, and a table of what each sort of them does to each other sort."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.combat.perks import OURS, Rulebook
from bot.kernels import Array, Record, helper, record
from bot.rules.damage import NO_SPLASH_FROM_RADIUS, after_armor, raw_damage
from bot.rules.facts import SplashShape
from bot.rules.stats import AIR, BIOLOGICAL, GROUND, SPLASH_RINGS
from bot.world.units import HELD, SLOWED, STIMMED

NOBODY = -1
NEVER = 1e9
DEAD = 1e-6  # life at or below this
MELEE = 1.0  # the longest range that counts as such
STIM_FACTOR = 1.5
HEAL_RATE = 9 / 16  # health a loop
HEAL_RANGE = 4.0
HEALTH_PER_ENERGY = 3.0
MOST_PROFILES = 96  # any more share the last row

_BUNKER_SLOTS = 4
_MEDIVAC, _COLOSSUS, _BUNKER = U.MEDIVAC.value, U.COLOSSUS.value, U.BUNKER.value
_SIEGED_TANK = U.SIEGETANKSIEGED.value
_SELF = int(SplashShape.SELF)

FIGHTER = record(
    tag=np.int64,
    row=np.int64,  # in the array that it came from
    side=np.int64,
    profile=np.int64,
    x=np.float64,
    y=np.float64,
    radius=np.float64,
    speed=np.float64,
    start=np.float64,  # life is health plus shields
    hull=np.float64,  # the part of `start` that is health
    full=np.float64,
    cooldown=np.float64,
    arrival=np.float64,  # the loop at which it joins
    healing=np.float64,  # the health that a medivac has energy for
    flying=np.bool_,
    mendable=np.bool_,
    hidden=np.bool_,  # cannot be aimed at
    # What a simulation changes.
    life=np.float64,
    ready=np.float64,  # the loop of its next shot
    died=np.float64,
    target=np.int64,
    slot=np.int64,  # in a window, its place in its queue; in an estimate, the cell it stands on
    # Targeting only.
    menace=np.float64,  # its threat, with splash, healing and spells counted in
    toll=np.float64,  # loops of our army's fire for each point of its life
    urgency=np.float64,
    worth=np.float64,  # of a point of its life
    beat=np.float64,  # loops between its shots in the window
    options=np.int64,  # how many targets it may choose from
    patients=np.int64,
    neighbours=np.int64,
    exposed=np.bool_,  # an enemy can reach it within the window
    fogged=np.bool_,  # hidden only until we come closer
    firing=np.bool_,  # its next shot can no longer be redirected
)
# Units of one side that are alike in every figure that a blow depends on.
PROFILE = record(
    key=np.int64,
    side=np.int64,
    type=np.int64,
    members=np.int64,
    attack_level=np.int64,
    armor=np.float64,
    shield_armor=np.float64,
    haste=np.float64,
    punch=np.float64,  # the share of its weapon that works
    radius=np.float64,
    range=np.float64,  # its longest against the other side; negative if it can hit none of them
    threat=np.float64,  # damage a loop against the other side's average unit
    flying=np.bool_,
)
BLOW = record(
    body=np.float64,  # one attack's damage to health; 0 where the target cannot be hit
    shield=np.float64,
    reach=np.float64,  # centre to centre
    least=np.float64,
    rate=np.float64,  # attacks a loop
    period=np.float64,
    windup=np.float64,
    splash_shape=np.int64,
    splash_radius=(np.float64, (SPLASH_RINGS,)),
    splash_share=(np.float64, (SPLASH_RINGS,)),
    friendly_fire=np.bool_,
    suicide=np.bool_,
)
# `work` is what it costs to try a genome, in shots without splash.
SIZE = record(ours=np.int64, total=np.int64, profiles=np.int64, shots=np.int64, work=np.int64)
Fighters = Annotated[np.ndarray, Array(FIGHTER)]
Blows = Annotated[np.ndarray, Array(BLOW, 2)]


class Roster(NamedTuple):
    size: Annotated[np.ndarray, Array(SIZE)]  # one row
    fighters: Fighters  # ours, then theirs
    profiles: Annotated[np.ndarray, Array(PROFILE)]
    blows: Blows  # by the attacker's profile, then the target's


def new_roster(capacity: int) -> Roster:
    blows = np.zeros((MOST_PROFILES, MOST_PROFILES), BLOW)
    return Roster(
        np.zeros(1, SIZE), np.zeros(capacity, FIGHTER), np.zeros(MOST_PROFILES, PROFILE), blows
    )


@helper
def enlist(
    roster: Roster, rules: Rulebook, unit: Record, row: int, side: int, will_stim: bool
) -> Record:
    """Add a unit, all of ours first. With `will_stim`, one that can stim is taken to have."""
    size, facts, perk = roster.size[0], rules.stats[unit.type], rules.perks[side, unit.type]
    fighter = roster.fighters[size.total]
    size.total += 1
    size.ours += side == OURS
    fighter.tag, fighter.row, fighter.side = unit.tag, row, side
    fighter.x, fighter.y, fighter.radius, fighter.flying = unit.x, unit.y, unit.radius, unit.flying
    fighter.hull, fighter.full = unit.health, max(unit.health_max + facts.shields, 1.0)
    stimmed = unit.buffs & STIMMED != 0
    if will_stim and not stimmed and 0.0 < 2 * perk.stim_cost < unit.health:
        stimmed = True
        fighter.hull -= perk.stim_cost
    boost = STIM_FACTOR if stimmed else 1.0
    fighter.start = fighter.life = fighter.hull + unit.shield
    fighter.speed = facts.speed * (1.0 + perk.pace) * (boost / 2 if unit.buffs & SLOWED else boost)
    fighter.cooldown = fighter.ready = max(unit.cooldown, 0.0)
    fighter.healing = unit.energy * HEALTH_PER_ENERGY if unit.type == _MEDIVAC else 0.0
    fighter.mendable = facts.attributes & BIOLOGICAL != 0 and not facts.structure
    fighter.hidden = fighter.firing = fighter.exposed = False
    fighter.died, fighter.target, fighter.slot = NEVER, NOBODY, NOBODY
    fighter.profile = _profile_of(roster, rules, unit, side, boost * (1.0 + perk.haste))
    return fighter


@helper
def _profile_of(roster: Roster, rules: Rulebook, unit: Record, side: int, haste: float) -> int:
    size, slots = roster.size[0], _BUNKER_SLOTS
    if unit.hallucination or unit.build_progress < 1.0 or unit.buffs & HELD:
        slots = 0
    elif unit.type == _BUNKER and side == OURS and unit.seen > 0:
        slots = min(unit.cargo, _BUNKER_SLOTS)
    key = ((int(unit.type) * 2 + side) * 2 + unit.flying) * 8 + slots
    key = key * 512 + int((unit.attack_level * 8 + unit.armor_level) * 8 + unit.shield_level)
    key = key * 64 + int(haste * 16)
    index = 0
    while index < size.profiles and roster.profiles[index].key != key:
        index += 1
    if index == size.profiles and index < MOST_PROFILES:
        size.profiles += 1
        profile = roster.profiles[index]
        profile.key, profile.side, profile.type, profile.members = key, side, unit.type, 0
        profile.attack_level, profile.shield_armor = unit.attack_level, unit.shield_level
        armor = rules.stats[unit.type].armor + rules.perks[side, unit.type].armor
        profile.armor, profile.haste, profile.punch = (
            armor + unit.armor_level,
            haste,
            slots / _BUNKER_SLOTS,
        )
        profile.radius, profile.flying = unit.radius, unit.flying
    index = min(index, MOST_PROFILES - 1)
    roster.profiles[index].members += 1
    return index


@helper
def tabulate(roster: Roster, rules: Rulebook) -> None:
    """Fill in the blows, once everyone is enlisted."""
    for striker in range(roster.size[0].profiles):
        profile = roster.profiles[striker]
        profile.range, damage, targets = -1.0, 0.0, 0
        for struck in range(roster.size[0].profiles):
            other, blow = roster.profiles[struck], roster.blows[striker, struck]
            _describe(blow, rules, profile, other)
            if other.side != profile.side and not rules.stats[other.type].structure:
                damage += other.members * blow.body * blow.rate
                targets += other.members
            if other.side != profile.side and blow.body > 0.0:
                profile.range = max(profile.range, blow.reach - profile.radius - other.radius)
        profile.threat = damage / max(targets, 1)


@helper
def _describe(blow: Record, rules: Rulebook, profile: Record, other: Record) -> None:
    plane = AIR if other.flying else GROUND
    if other.type == _COLOSSUS and rules.weapons[profile.type, GROUND].attacks == 0:
        plane = AIR
    weapon, perk = rules.weapons[profile.type, plane], rules.perks[profile.side, profile.type]
    attributes = rules.stats[other.type].attributes
    damage = raw_damage(weapon, profile.attack_level, attributes)
    if weapon.bonus_against & attributes:
        damage += perk.bonus
    blow.body = after_armor(damage, other.armor) * weapon.attacks * profile.punch
    blow.shield = after_armor(damage, other.shield_armor) * weapon.attacks * profile.punch
    radii = profile.radius + other.radius
    blow.reach = weapon.range + perk.range + radii
    blow.least = weapon.min_range + radii if weapon.min_range > 0.0 else 0.0
    blow.period = max(weapon.period / profile.haste, 1.0)
    blow.rate, blow.windup = 1.0 / blow.period, weapon.windup / profile.haste
    smothered = profile.type == _SIEGED_TANK and other.radius >= NO_SPLASH_FROM_RADIUS
    blow.splash_shape = 0 if smothered else weapon.splash_shape
    blow.friendly_fire, blow.suicide = weapon.friendly_fire, weapon.splash_shape == _SELF
    for ring in range(SPLASH_RINGS):
        blow.splash_radius[ring] = weapon.splash_radius[ring]
        blow.splash_share[ring] = weapon.splash_share[ring]


@helper
def foes(roster: Roster, side: int) -> range:
    size = roster.size[0]
    return range(size.ours, size.total) if side == OURS else range(size.ours)


@helper
def friends(roster: Roster, side: int) -> range:
    return foes(roster, 1 - side)


@helper
def apart_squared(one: Record, other: Record) -> float:
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2


@helper
def apart(one: Record, other: Record) -> float:
    return math.sqrt(apart_squared(one, other))
