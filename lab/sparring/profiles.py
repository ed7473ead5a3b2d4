"""The few facts about a unit type that a sparring bot fights by."""

from dataclasses import dataclass
from functools import cache

from sc2.ids.unit_typeid import UnitTypeId
from sc2.unit import Unit

from bot.rules.catalogue import standard
from bot.rules.facts import Role

CANNOT_HIT = -100.0  # a range that no gap is within
_WORKER_SHARE = 0.5
_DEFENCE_FACTOR = 2.0  # static defence fights far above its price


@dataclass(frozen=True)
class Profile:
    role: Role
    ranges: tuple[float, float]  # against ground, against air
    volleys: tuple[float, float]
    damage_rate: float
    value: float  # its worth in a fight, in minerals and gas
    supply: float

    @property
    def armed(self) -> bool:
        return self.damage_rate > 0

    @property
    def soldier(self) -> bool:
        return self.role == Role.ARMY

    def hits(self, unit: Unit) -> bool:
        return self.ranges[unit.is_flying] > CANNOT_HIT


@cache
def profile(unit_type: UnitTypeId) -> Profile:
    facts = standard().unit(unit_type)
    ground, air = (
        next((weapon for weapon in facts.weapons if weapon.targets in (plane, "any")), None)
        for plane in ("ground", "air")
    )
    volleys = [weapon.damage * weapon.attacks if weapon else 0.0 for weapon in (ground, air)]
    value = float(facts.minerals + facts.gas)
    if facts.is_structure:
        value *= _DEFENCE_FACTOR if facts.weapons else 0
    elif facts.role != Role.ARMY:
        value *= _WORKER_SHARE if facts.role == Role.WORKER else 0
    return Profile(
        role=facts.role,
        ranges=(ground.range if ground else CANNOT_HIT, air.range if air else CANNOT_HIT),
        volleys=(volleys[0], volleys[1]),
        damage_rate=max((w.damage * w.attacks / w.period for w in facts.weapons), default=0.0),
        value=value,
        supply=facts.supply,
    )


def condition(unit: Unit) -> float:
    """Health and shields left, as a share. What is fogged or cloaked shows none, so is whole."""
    whole = unit.health_max + unit.shield_max
    return (unit.health + unit.shield) / whole if unit.health else 1.0


def strength(units: list[Unit]) -> float:
    return sum(profile(unit.type_id).value * (1 + condition(unit)) / 2 for unit in units)
