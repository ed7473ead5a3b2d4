"""The damage formula."""

from bot.kernels import Record, helper
from bot.rules.stats import SPLASH_RINGS

LEAST_DAMAGE = 0.5
NO_SPLASH_FROM_RADIUS = 1.25  # a siege shell that hits anything this large does not burst


@helper
def raw_damage(weapon: Record, attack_level: int, target_attributes: int) -> float:
    """One hit, before armour."""
    damage = weapon.damage + weapon.per_level * attack_level
    if weapon.bonus_against & target_attributes:
        damage += weapon.bonus + weapon.bonus_per_level * attack_level
    return damage


@helper
def after_armor(damage: float, armor: float) -> float:
    return max(damage - armor, LEAST_DAMAGE)


@helper
def absorb(damage: float, shield: float, shield_armor: float, armor: float) -> tuple[float, float]:
    """What one hit takes from (shield, health). Damage that breaks a shield meets both armours."""
    if shield <= 0.0:
        return 0.0, after_armor(damage, armor)
    damage = after_armor(damage, shield_armor)
    if damage <= shield:
        return damage, 0.0
    return shield, max(damage - shield - armor, 0.0)


@helper
def splash_share(weapon: Record, gap: float) -> float:
    """The share of a hit taken by a unit whose edge is `gap` from the impact."""
    for ring in range(SPLASH_RINGS):
        if gap <= weapon.splash_radius[ring]:
            return weapon.splash_share[ring]
    return 0.0
