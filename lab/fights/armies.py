"""Armies as users type them, and as the benchmarks draw them."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.errors import InputError
from bot.rules import wishlist
from bot.rules.catalogue import standard
from bot.rules.facts import Role
from bot.world.units import Units, imagined, of_kind

LARGEST_ARMY = 1000
_SHIELD_HEALTH = 10
_UNSEEN = (U.DARKTEMPLAR, U.OBSERVER)
_LEVELS = {
    "WEAPONSLEVEL": "attack_level",
    "ARMORSLEVEL": "armor_level",
    "SHIELDSLEVEL": "shield_level",
}

# What random armies are made of, and how common each is: units that fight with no spell or morph.
POOLS: dict[Race, dict[U, float]] = {
    Race.Terran: {
        U.MARINE: 6,
        U.MARAUDER: 3,
        U.REAPER: 0.5,
        U.GHOST: 1,
        U.HELLION: 1,
        U.SIEGETANK: 1,
        U.THOR: 0.3,
        U.MEDIVAC: 0.5,
        U.VIKINGFIGHTER: 0.5,
    },
    Race.Zerg: {
        U.ZERGLING: 8,
        U.BANELING: 2,
        U.ROACH: 4,
        U.RAVAGER: 1,
        U.HYDRALISK: 3,
        U.QUEEN: 0.5,
        U.MUTALISK: 1,
        U.ULTRALISK: 0.3,
    },
    Race.Protoss: {
        U.ZEALOT: 4,
        U.STALKER: 4,
        U.ADEPT: 2,
        U.IMMORTAL: 1,
        U.ARCHON: 0.7,
        U.COLOSSUS: 0.5,
        U.VOIDRAY: 0.7,
    },
}


@dataclass(frozen=True)
class Army:
    counts: Mapping[U, int]
    upgrades: frozenset[UpgradeId] = frozenset()

    @classmethod
    def parse(cls, text: str) -> "Army":
        items = wishlist.parse(text)
        counts = {item: count for item, count in items.items() if isinstance(item, U)}
        if sum(counts.values()) > LARGEST_ARMY:
            raise InputError(f"an army may have at most {LARGEST_ARMY:,} units")
        for unit in counts:
            facts = standard().unit(unit)
            if facts.role == Role.DECOY or (facts.is_structure and not facts.weapons):
                raise InputError(f"a {wishlist.label(unit)} takes no part in a fight")
        if not counts:
            raise InputError(f"{text[:60]!r} has upgrades but no units")
        return cls(counts, frozenset(item for item in items if isinstance(item, UpgradeId)))

    @property
    def cost(self) -> float:
        return sum(cost(unit) * count for unit, count in self.counts.items())

    def units(self) -> Units:
        """Fresh units, with the upgrades that the game would show on them."""
        units = imagined(standard(), self.counts)
        units["undetected"] = of_kind(units, _UNSEEN)
        for unit in self.counts:
            rows = units["type"] == unit.value
            units["undetected"][rows] |= "BURROWED" in unit.name
            for upgrade in self.upgrades:
                for word, field in _LEVELS.items():
                    line, _, level = upgrade.name.partition(word)
                    if level and line in _lines(unit):
                        units[field][rows] = np.maximum(units[field][rows], int(level))
        if UpgradeId.SHIELDWALL in self.upgrades:
            for field in ("health", "health_max"):
                units[field][of_kind(units, [U.MARINE])] += _SHIELD_HEALTH
        return units


def _lines(unit: U) -> tuple[str, ...]:
    """How the names of the numbered upgrades that apply to a unit begin."""
    facts = standard().unit(unit)
    if facts.is_structure:
        return ("PROTOSS",)
    if facts.race == Race.Protoss:
        return "PROTOSS", "PROTOSSAIR" if facts.flying else "PROTOSSGROUND"
    if facts.race == Race.Zerg:
        melee = all(weapon.range <= 1 for weapon in facts.weapons)
        return (
            ("ZERGFLYER",)
            if facts.flying
            else ("ZERGGROUND", "ZERGMELEE" if melee else "ZERGMISSILE")
        )
    if unit in (U.MARINE, U.MARAUDER, U.REAPER, U.GHOST, U.SCV):
        return ("TERRANINFANTRY",)
    ship = facts.flying or unit == U.VIKINGASSAULT
    return "TERRANVEHICLEANDSHIP", "TERRANSHIP" if ship else "TERRANVEHICLE"


def cost(unit: U) -> float:
    return float(standard().stats["value"][unit.value])


def random_army(rng: np.random.Generator, race: Race, size: int = 0, budget: float = 0) -> Army:
    """A mix of two to four types, of `size` units or costing about `budget`."""
    kinds, weights = list(POOLS[race]), np.array(list(POOLS[race].values()))
    chances = np.sqrt(weights) / np.sqrt(weights).sum()
    chosen = rng.choice(
        len(kinds), min(int(rng.integers(2, 5)), size or 4), replace=False, p=chances
    )
    shares = weights[chosen] * rng.uniform(0.5, 1.5, len(chosen))
    counts = Counter(kinds[place] for place in chosen)
    while counts.total() < size or Army(counts).cost < budget:
        counts[kinds[rng.choice(chosen, p=shares / shares.sum())]] += 1
    if not any(standard().weapons["attacks"][unit.value, 0] for unit in counts):
        return random_army(rng, race, size, budget)  # it could not even fight its own mirror
    return Army(dict(counts))


def matched_pair(rng: np.random.Generator, tolerance: float) -> tuple[Army, Army]:
    """Armies of any races, the dearer costing at most `tolerance` more."""
    races = list(POOLS)
    while True:
        budget = math.exp(rng.uniform(math.log(600), math.log(5000)))
        first, second = (
            random_army(rng, races[rng.integers(3)], budget=budget * scale)
            for scale in (1, (1 + tolerance) ** rng.uniform(-1, 1))
        )
        if max(first.cost, second.cost) <= (1 + tolerance) * min(first.cost, second.cost):
            return _dug_in(rng, first), _dug_in(rng, second)


def _dug_in(rng: np.random.Generator, army: Army) -> Army:
    """Half the time, its tanks are sieged."""
    tank = U.SIEGETANKSIEGED if rng.random() < 0.5 else U.SIEGETANK
    return Army({tank if unit == U.SIEGETANK else unit: n for unit, n in army.counts.items()})
