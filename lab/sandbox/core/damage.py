"""What a shot does when it lands."""

import math

from bot.kernels import Record, helper
from bot.rules.damage import NO_SPLASH_FROM_RADIUS, absorb, raw_damage, splash_share
from bot.rules.facts import SplashShape
from bot.rules.stats import AIR, ARMORED, GROUND, MASSIVE
from lab.sandbox.core.buffs import Buff, add_buff, has_buff
from lab.sandbox.core.neighbours import find_owned
from lab.sandbox.core.orders import report
from lab.sandbox.core.space import length
from lab.sandbox.core.state import NOBODY, Event

BARRIER_STRENGTH = 100.0
BARRIER_COOLDOWN = 720
MELEE_RANGE = 1.0
LINE_OVERSHOOT = 1.5
SWEEP_HALF_LENGTH = 1.25
CONE_COSINE = math.cos(math.radians(50))
BOUNCES = 2
SHROUD_SHARE = 0.5
GOD_DAMAGE = 10.0


@helper
def is_on_plane(game: Record, unit: Record, plane: int) -> bool:
    kind = game.kinds[unit.kind]
    airborne = kind.flying or unit.lifted
    return (airborne or kind.tall) if plane == AIR else not airborne


@helper
def kill(game: Record, unit: Record, by: int) -> None:
    if unit.alive:
        unit.alive = False
        game.roster_changed = True
        report(game, Event.DIED, unit.slot, by)


@helper
def hurt(game: Record, unit: Record, damage: float, pierces: bool, by: int) -> None:
    """One hit from a player. A piercing one, such as a spell's, ignores armour."""
    kind, victim = game.kinds[unit.kind], game.players[unit.owner]
    if not unit.alive or kind.invulnerable or unit.sheltered or victim.god or damage <= 0.0:
        return
    if kind.barrier and game.loop >= unit.ready_loop:
        unit.barrier, unit.ready_loop = BARRIER_STRENGTH, game.loop + BARRIER_COOLDOWN
        add_buff(game, unit, Buff.TAKENDAMAGE.value)
    elif kind.barrier and has_buff(unit, Buff.TAKENDAMAGE.value):
        blocked = min(unit.barrier, damage)
        unit.barrier -= blocked
        damage -= blocked
        if damage <= 0.0:
            return
    if unit.hallucination:
        damage *= 2.0
    armor = kind.armor + unit.extra_armor if unit.progress >= 1.0 and not pierces else 0.0
    shield_armor = 0.0 if pierces else kind.shield_armor + unit.extra_armor
    if pierces:
        shields = min(unit.shields, damage)
        life = damage - shields
    else:
        shields, life = absorb(damage, unit.shields, shield_armor, armor)
    life = min(life, unit.health)
    unit.shields -= shields
    unit.health -= life
    unit.hurt_loop = game.loop
    victim.life_taken += life
    victim.shields_taken += shields
    if by != unit.owner:
        game.players[by].life_dealt += life
        game.players[by].shields_dealt += shields
    if unit.health <= 0.0:
        kill(game, unit, by)


@helper
def _hit(game: Record, shot: Record, victim: Record, share: float) -> None:
    kind, victim_kind = game.kinds[shot.kind], game.kinds[victim.kind]
    weapon, source = kind.weapons[shot.plane], game.units[shot.source]
    damage = raw_damage(weapon, kind.attack_level, victim_kind.attributes)
    if victim_kind.structure:
        damage += weapon.structure_bonus
    if victim_kind.attributes & ARMORED:
        damage += source.armored_bonus
    shield_bonus = weapon.shield_bonus if victim.slot == shot.target else weapon.splash_shield_bonus
    damage = damage * share + min(shield_bonus, victim.shields)
    if weapon.range > MELEE_RANGE:
        damage = max(damage - victim.ranged_armor, min(damage, 0.5))
    if victim.shrouded and kind.flying:
        damage *= SHROUD_SHARE
    if game.players[shot.owner].god:
        damage *= GOD_DAMAGE
    for _ in range(weapon.attacks):
        hurt(game, victim, damage, weapon.pierces, shot.owner)
    if victim.owner != shot.owner:
        victim.provoker = shot.source
    if weapon.buff and not (victim_kind.structure or victim_kind.attributes & MASSIVE):
        add_buff(game, victim, weapon.buff)


@helper
def _to_segment(x: float, y: float, dx: float, dy: float, start: float, end: float) -> float:
    """From a point to the stretch between two distances along a unit vector."""
    along = min(max(x * dx + y * dy, start), end)
    return length(x - dx * along, y - dy * along)


@helper
def _splash_gap(weapon: Record, source: Record, target: Record, other: Record) -> float:
    """From the splash's core to the edge of a bystander."""
    x, y = other.x - target.x, other.y - target.y
    if weapon.splash_shape == SplashShape.TARGET:
        return length(x, y) - other.radius
    span = max(length(target.x - source.x, target.y - source.y), 1e-6)
    dx, dy = (target.x - source.x) / span, (target.y - source.y) / span
    if weapon.splash_shape == SplashShape.SWEEP:
        return _to_segment(x, y, -dy, dx, -SWEEP_HALF_LENGTH, SWEEP_HALF_LENGTH) - other.radius
    x, y = other.x - source.x, other.y - source.y
    if weapon.splash_shape == SplashShape.LINE:
        return _to_segment(x, y, dx, dy, 0.0, weapon.range + LINE_OVERSHOOT) - other.radius
    if weapon.splash_shape == SplashShape.CONE:
        ahead = x * dx + y * dy >= CONE_COSINE * length(x, y)
        return length(x, y) - other.radius - source.radius if ahead else math.inf
    return length(x, y) - other.radius


@helper
def _splash(game: Record, shot: Record, target: Record) -> None:
    weapon, source = game.kinds[shot.kind].weapons[shot.plane], game.units[shot.source]
    reach = max(weapon.splash_radius[0], weapon.splash_radius[1], weapon.splash_radius[2])
    if weapon.splash_shape != SplashShape.TARGET:
        reach += weapon.range + 2.0 * LINE_OVERSHOOT
    count = find_owned(game, 3 - shot.owner, target.x, target.y, reach, 0)
    if weapon.friendly_fire:
        count = find_owned(game, shot.owner, target.x, target.y, reach, count)
    for index in range(count):
        other = game.units[game.found[index]]
        spared = game.kinds[shot.kind].spares_structures and game.kinds[other.kind].structure
        bystander = other.slot != target.slot and other.slot != shot.source and not spared
        if bystander and is_on_plane(game, other, shot.plane):
            share = splash_share(weapon, _splash_gap(weapon, source, target, other))
            if share > 0.0:
                _hit(game, shot, other, share)


@helper
def _bounce(game: Record, shot: Record, first: Record) -> None:
    weapon = game.kinds[shot.kind].weapons[shot.plane]
    last, share = first.slot, 1.0
    for _ in range(BOUNCES):
        origin, nearest, least = game.units[last], NOBODY, math.inf
        count = find_owned(game, 3 - shot.owner, origin.x, origin.y, weapon.splash_radius[0], 0)
        for index in range(count):
            other = game.units[game.found[index]]
            distance = length(other.x - origin.x, other.y - origin.y)
            if other.slot != last and other.slot != first.slot and distance < least:
                nearest, least = other.slot, distance
        if nearest == NOBODY:
            return
        last, share = nearest, share * weapon.splash_share[0]
        _hit(game, shot, game.units[last], share)


@helper
def _bursts(game: Record, shot: Record, target: Record) -> bool:
    """A siege shell does not burst on a large structure, unless it is a lowered depot."""
    weapon, kind = game.kinds[shot.kind].weapons[shot.plane], game.kinds[target.kind]
    return weapon.min_range == 0.0 or target.radius < NO_SPLASH_FROM_RADIUS or kind.burrowed


@helper
def land(game: Record, shot: Record) -> None:
    """A unit that is its own target explodes."""
    weapon, target = game.kinds[shot.kind].weapons[shot.plane], game.units[shot.target]
    if shot.target != shot.source:
        _hit(game, shot, target, 1.0)
    if weapon.splash_shape == SplashShape.BOUNCE:
        _bounce(game, shot, target)
    elif weapon.splash_shape != SplashShape.NONE and _bursts(game, shot, target):
        _splash(game, shot, target)
    if weapon.spawns:
        report(game, Event.STRUCK, shot.target, shot.source)


@helper
def fly_missiles(game: Record) -> None:
    """A missile follows its target, and is lost if the target dies or boards a transport."""
    kept = 0
    for index in range(game.missile_count):
        shot = game.missiles[index]
        target = game.units[shot.target]
        weapon = game.kinds[shot.kind].weapons[shot.plane]
        exploding = shot.source == shot.target and shot.plane == GROUND
        if not exploding and not (target.alive and target.tag == shot.tag and target.inside < 0):
            continue
        distance = length(target.x - shot.x, target.y - shot.y)
        if weapon.missile_speed == 0.0 or distance - target.radius <= weapon.missile_speed:
            land(game, shot)
        else:
            shot.x += (target.x - shot.x) * weapon.missile_speed / distance
            shot.y += (target.y - shot.y) * weapon.missile_speed / distance
            game.missiles[kept] = shot
            kept += 1
    game.missile_count = kept
