"""Choosing a target, winding up and firing."""

from bot.kernels import Record, helper
from bot.kernels.chance import uniform
from bot.rules.facts import SplashShape
from bot.rules.stats import AIR, GROUND
from lab.sandbox.core.buffs import Buff, add_buff
from lab.sandbox.core.damage import is_on_plane, kill, land
from lab.sandbox.core.movement import close_in, turn_to
from lab.sandbox.core.neighbours import find_owned
from lab.sandbox.core.space import gap, length
from lab.sandbox.core.state import MAX_MISSILES, NOBODY
from lab.sandbox.core.vision import sees

LEAST_SCAN_RANGE = 5.0
SCAN_LOOPS = 4
RECONSIDER_LOOPS = 12
# A target may step this far out of range during the wind-up.
RANGE_SLOP = 1.0
SHORTEST_DELAY, LONGEST_DELAY = -1.0, 2.0
BUNKER_RANGE = 1.0
BLINDED_RANGE = 0.1
ZONE_RADIUS = 5.0
CHARGE_RANGE = 4.0
CHARGE_COOLDOWN = 160
# What makes one target better than another, in cells of distance.
PRIORITY_WORTH, THREAT_WORTH, IN_RANGE_WORTH, LOYALTY_WORTH = 100.0, 50.0, 20.0, 1.0


@helper
def plane_against(game: Record, unit: Record, other: Record) -> int:
    """Which of the unit's weapons can hit the other, or -1."""
    kind = game.kinds[unit.kind]
    if kind.spares_structures and game.kinds[other.kind].structure:
        return -1
    if kind.weapons[GROUND].attacks and is_on_plane(game, other, GROUND):
        return GROUND
    return AIR if kind.weapons[AIR].attacks and is_on_plane(game, other, AIR) else -1


@helper
def can_fire(game: Record, unit: Record) -> bool:
    kind = game.kinds[unit.kind]
    switched_off = kind.needs_beam and not unit.beaming
    return kind.armed and not (unit.disarmed or unit.unpowered or switched_off)


@helper
def can_target(game: Record, unit: Record, other: Record) -> bool:
    if not sees(game, unit.owner, other) or game.kinds[other.kind].invulnerable or other.sheltered:
        return False
    return plane_against(game, unit, other) >= 0


@helper
def range_of(game: Record, unit: Record, plane: int) -> float:
    reach = game.kinds[unit.kind].weapons[plane].range
    if unit.inside != NOBODY:
        reach += BUNKER_RANGE + game.units[unit.inside].radius - unit.radius
    return min(reach, BLINDED_RANGE) if unit.blinded else reach


@helper
def in_range(game: Record, unit: Record, other: Record, plane: int, slop: float) -> bool:
    kind = game.kinds[unit.kind]
    if kind.zoned:
        return length(other.x - unit.aim_x, other.y - unit.aim_y) <= ZONE_RADIUS + other.radius
    between, nearest = gap(game, unit, other), kind.weapons[plane].min_range
    return between <= range_of(game, unit, plane) + slop and (nearest == 0.0 or between >= nearest)


@helper
def aim(unit: Record, other: Record) -> None:
    """Changing target loses the wind-up."""
    if unit.target != other.slot or unit.target_tag != other.tag:
        unit.target, unit.target_tag, unit.winding = other.slot, other.tag, False
        unit.on_target = False


@helper
def cease_fire(unit: Record) -> None:
    unit.target, unit.winding = NOBODY, False


@helper
def _choose_target(game: Record, unit: Record, may_move: bool) -> None:
    kind = game.kinds[unit.kind]
    reach = max(kind.reach + 0.5, LEAST_SCAN_RANGE) + unit.radius
    if unit.inside != NOBODY:
        reach += BUNKER_RANGE + game.units[unit.inside].radius
    # A unit that cannot get at its target settles for what it can reach, such as the wall.
    chases = may_move and (unit.stalled == 0 or unit.target == NOBODY)
    best, best_worth = NOBODY, 0.0
    for index in range(find_owned(game, 3 - unit.owner, unit.x, unit.y, reach, 0)):
        other = game.units[game.found[index]]
        other_kind = game.kinds[other.kind]
        worth = other_kind.priority * PRIORITY_WORTH - length(other.x - unit.x, other.y - unit.y)
        if other_kind.armed and (not other_kind.worker or other.target != NOBODY):
            worth += THREAT_WORTH if plane_against(game, other, unit) >= 0 else 0.0
        if other.slot == unit.target:
            worth += IN_RANGE_WORTH if unit.engaged else LOYALTY_WORTH
        if worth + IN_RANGE_WORTH <= best_worth or other_kind.decoy:
            continue
        if can_target(game, unit, other):
            if in_range(game, unit, other, plane_against(game, unit, other), 0.0):
                worth += IN_RANGE_WORTH
            elif not chases:
                continue
            if worth > best_worth:
                best, best_worth = other.slot, worth
    if best != NOBODY:
        aim(unit, game.units[best])
    elif not may_move:
        cease_fire(unit)


@helper
def acquire(game: Record, unit: Record, may_move: bool) -> bool:
    """Keep or find a target without being told. Tells whether there is one."""
    if unit.holds_fire or not can_fire(game, unit):
        cease_fire(unit)
        return False
    if unit.target != NOBODY:
        target = game.units[unit.target]
        lost = target.tag != unit.target_tag or not can_target(game, unit, target)
        if lost or target.owner != 3 - unit.owner:
            cease_fire(unit)
            unit.scan_loop = 0
    if game.loop >= unit.scan_loop and not unit.winding:
        _choose_target(game, unit, may_move)
        unit.scan_loop = game.loop + (RECONSIDER_LOOPS if unit.engaged else SCAN_LOOPS)
    if unit.provoker != NOBODY:
        provoker = game.units[unit.provoker]
        unit.provoker = NOBODY
        if may_move and unit.target == NOBODY and can_target(game, unit, provoker):
            aim(unit, provoker)
    return unit.target != NOBODY


@helper
def launch(game: Record, unit: Record, target: Record, plane: int) -> int:
    """Fill in the next missile, without counting it yet."""
    index = min(game.missile_count, MAX_MISSILES - 1)
    shot = game.missiles[index]
    shot.kind, shot.plane, shot.owner, shot.source = unit.kind, plane, unit.owner, unit.slot
    shot.target, shot.tag, shot.x, shot.y = target.slot, target.tag, unit.x, unit.y
    return index


@helper
def _fire(game: Record, unit: Record, target: Record, plane: int) -> None:
    weapon = game.kinds[unit.kind].weapons[plane]
    delay = SHORTEST_DELAY + (LONGEST_DELAY - SHORTEST_DELAY) * uniform(game.rng)
    unit.cooldown = unit.windup + weapon.period - weapon.windup + delay
    unit.winding, unit.fired_loop = False, game.loop
    if weapon.launches or unit.hallucination:
        return
    index = launch(game, unit, target, plane)
    if weapon.missile_speed > 0.0 and index < MAX_MISSILES - 1:
        game.missile_count += 1
        return
    land(game, game.missiles[index])
    if weapon.splash_shape == SplashShape.SELF:
        kill(game, unit, -1)


@helper
def engage(game: Record, unit: Record, may_move: bool) -> None:
    """One loop of attacking `unit.target`, which must be one that it can target."""
    kind, target = game.kinds[unit.kind], game.units[unit.target]
    plane = plane_against(game, unit, target)
    unit.engaged = in_range(game, unit, target, plane, RANGE_SLOP if unit.winding else 0.0)
    if not unit.engaged:
        unit.winding = False
        if not may_move:
            unit.scan_loop = min(unit.scan_loop, game.loop + SCAN_LOOPS)
            return
        near = kind.charges and gap(game, unit, target) < CHARGE_RANGE
        if near and game.loop >= unit.ready_loop:
            unit.ready_loop = game.loop + CHARGE_COOLDOWN
            add_buff(game, unit, Buff.CHARGING.value)
        close_in(game, unit, target, range_of(game, unit, plane))
        return
    unit.planted |= not (kind.flying or unit.walking)
    unit.stalled = 0
    ready = unit.cooldown <= 0.0 and not unit.winding
    if ready or unit.turned_by_walking or not unit.on_target:
        unit.on_target = kind.turret or turn_to(game, unit, target.x, target.y)
    if unit.winding:
        unit.windup -= unit.haste
    elif ready and unit.on_target:
        unit.winding, unit.windup = True, unit.cooldown + kind.weapons[plane].windup
    if unit.winding and unit.windup <= 0.0:
        _fire(game, unit, target, plane)
