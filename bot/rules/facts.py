"""What is true of one unit type, weapon or upgrade. Units are the API's own."""

from dataclasses import dataclass
from enum import IntEnum

from sc2.data import Attribute, Race


class Role(IntEnum):
    UNKNOWN = 0
    ARMY = 1
    WORKER = 2
    SUPPLY = 3  # overlords
    SUMMON = 4  # free and short-lived
    DECOY = 5  # listed as a unit but not worth a shot: larvae, eggs, shades, changelings
    BUILDING = 6
    TOWN_HALL = 7
    GAS = 8


class SplashShape(IntEnum):
    NONE = 0
    TARGET = 1  # circles round the target
    SELF = 2  # circles round the attacker, which dies
    LINE = 3  # from the attacker through the target
    CONE = 4
    SWEEP = 5  # a line across the target
    BOUNCE = 6


@dataclass(frozen=True)
class Weapon:
    source: str
    """`api`: the game lists it. `omitted`: a real weapon that the game does not list. `rating`: no
    weapon at all, but how hard the unit hits by other means (cargo, interceptors, a spell)."""
    targets: str  # ground, air or any
    damage: float
    attacks: int
    range: float
    period: float  # normal seconds
    bonus_against: Attribute | None = None
    bonus: float = 0.0
    per_level: float = 0.0
    bonus_per_level: float = 0.0
    min_range: float = 0.0
    windup: float = 0.167  # normal seconds
    splash_shape: SplashShape = SplashShape.NONE
    splash: tuple[tuple[float, float], ...] = ()  # (radius, share of the damage), innermost first
    friendly_fire: bool = False


@dataclass(frozen=True)
class UnitType:
    id: int
    name: str
    race: Race = Race.NoRace
    role: Role = Role.UNKNOWN
    minerals: int = 0  # cumulative for morphs, as the API gives it
    gas: int = 0
    supply: float = 0.0
    provides: float = 0.0
    build_loops: float = 0.0
    ability: int = 0
    requires: int = 0
    requires_attached: bool = False
    unit_alias: int = 0
    tech_alias: tuple[int, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    armor: float = 0.0
    speed: float = 0.0  # cells a normal second
    sight: float = 0.0
    cargo_size: int = 0
    weapons: tuple[Weapon, ...] = ()
    # The API omits the rest.
    health: float = 0.0
    shields: float = 0.0
    energy: float = 0.0
    start_energy: float = 0.0
    radius: float = 0.0
    footprint: int = 0  # the side of a structure's square
    acceleration: float = 0.0
    turn_rate: float = 0.0  # degrees a normal second
    regeneration: float = 0.0
    creep_speed: float = 0.0  # a multiplier; 0 where creep makes no difference
    priority: float = 0.0  # what the game's own auto-attack prefers
    flying: bool = False
    detection: float = 0.0

    @property
    def is_structure(self) -> bool:
        return Attribute.Structure in self.attributes


@dataclass(frozen=True)
class Upgrade:
    id: int
    name: str
    minerals: int
    gas: int
    research_loops: float
    ability: int  # as the API lists it; `tech.recipe` has the one that works
