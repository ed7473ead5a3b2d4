"""What one attack or one spell of healing does. Both simulations use this."""

import math

from bot.combat.roster import DEAD, HEAL_RATE, Blows, apart
from bot.kernels import Record, helper
from bot.rules.damage import splash_share
from bot.rules.facts import SplashShape
from bot.rules.stats import SPLASH_RINGS

SPLASH_SEARCH = 3.0  # nothing further than this from a target is looked at

_TARGET, _SELF = int(SplashShape.TARGET), int(SplashShape.SELF)
_LINE, _CONE, _SWEEP = int(SplashShape.LINE), int(SplashShape.CONE), int(SplashShape.SWEEP)
_SWEEP_HALF_LENGTH = 1.25
_BOUNCE = int(SplashShape.BOUNCE)
_BOUNCES = 2.0
_SMALL_BODY = 0.4
_MISSED = 1e3


@helper
def damage_to(blow: Record, target: Record) -> float:
    return blow.shield if target.life - blow.shield >= target.hull else blow.body


@helper
def wound(target: Record, damage: float, now: float) -> None:
    target.life -= damage
    if target.life <= DEAD:
        target.died = min(target.died, now)


@helper
def splash(blows: Blows, shooter: Record, target: Record, other: Record, now: float) -> float:
    """Wound a bystander of a shot. Returns how much of the shot's `splash_room` that uses."""
    blow = blows[shooter.profile, target.profile]
    if other.flying != target.flying or (other.side == shooter.side and not blow.friendly_fire):
        return 0.0
    share = share_of(blow, shooter, target, other)
    if share > 0.0:
        wound(other, share * damage_to(blows[shooter.profile, other.profile], other), now)
    return 1.0 if blow.splash_shape == _BOUNCE else share * ground_under(other)


@helper
def splash_room(blow: Record, fill: float) -> float:
    """The area of bodies that a shot can catch at full damage, where they cover this share of the
    ground. For a bouncing shot it is the number of bounces."""
    if blow.splash_shape == _BOUNCE:
        return _BOUNCES
    room = inner = 0.0
    for ring in range(SPLASH_RINGS):
        radius = blow.splash_radius[ring] + _SMALL_BODY
        area = math.pi * radius**2
        if blow.splash_shape == _LINE or blow.splash_shape == _SWEEP:
            area += 4 * radius * _SWEEP_HALF_LENGTH
        room, inner = room + blow.splash_share[ring] * (area - inner), area
    return room * fill


@helper
def ground_under(fighter: Record) -> float:
    """With its share of the gaps, when packed tight."""
    return 2 * math.sqrt(3.0) * fighter.radius**2


@helper
def share_of(blow: Record, shooter: Record, target: Record, other: Record) -> float:
    shape = blow.splash_shape
    if shape == _TARGET:
        return splash_share(blow, apart(target, other) - other.radius)
    distance = max(apart(shooter, target), 1e-3)
    ux, uy = (target.x - shooter.x) / distance, (target.y - shooter.y) / distance
    beyond = (other.x - target.x) * ux + (other.y - target.y) * uy
    aside = abs((other.x - target.x) * uy - (other.y - target.y) * ux)
    if shape == _SELF:
        gap = math.sqrt((beyond + blow.reach) ** 2 + aside**2)
    elif shape == _LINE:
        gap = aside if 0.0 < distance + beyond < blow.reach + 1.0 else _MISSED
    elif shape == _SWEEP:
        gap = abs(beyond) if aside < _SWEEP_HALF_LENGTH + other.radius else _MISSED
    elif shape == _CONE:
        ahead = min(distance, blow.reach) + beyond
        gap = math.sqrt(ahead**2 + aside**2) - shooter.radius if aside < ahead else _MISSED
    else:
        return blow.splash_share[0] * (1.0 + blow.splash_share[0]) / _BOUNCES  # the two's mean
    return splash_share(blow, gap - other.radius)


@helper
def mend(patient: Record, loops: float, most: float) -> float:
    """Heal for this long, and return the health given."""
    given = max(min(HEAL_RATE * loops, patient.full - patient.life, most), 0.0)
    patient.life += given
    return given
