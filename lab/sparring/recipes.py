"""How all three races make things, and what they pay."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from sc2.data import Race
from sc2.dicts.unit_research_abilities import RESEARCH_INFO
from sc2.dicts.unit_train_build_abilities import TRAIN_INFO
from sc2.game_data import GameData
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules import tech
from bot.rules.catalogue import standard
from bot.rules.facts import Role
from bot.rules.tech import Item, Recipe

WORKERS = (U.SCV, U.PROBE, U.DRONE)
COCOONS = {
    U.BANELINGCOCOON: U.BANELING,
    U.RAVAGERCOCOON: U.RAVAGER,
    U.LURKERMPEGG: U.LURKERMP,
    U.BROODLORDCOCOON: U.BROODLORD,
    U.OVERLORDCOCOON: U.OVERSEER,
}
_MORPHS = {*COCOONS.values(), *tech.HALL_MORPHS, U.LAIR, U.HIVE, U.GREATERSPIRE}
_TRAINERS = (
    *(U.PROBE, U.NEXUS, U.GATEWAY, U.ROBOTICSFACILITY, U.STARGATE),
    *(U.DRONE, U.LARVA, U.HATCHERY, U.LAIR, U.SPIRE),
    *(U.ZERGLING, U.ROACH, U.HYDRALISK, U.CORRUPTOR, U.OVERLORD),
)


@dataclass(frozen=True)
class Basics:
    """What plays each part for a race."""

    worker: U
    hall: U
    supply: U
    gas: U
    detector: U
    anti_air: U
    turret: U  # detects, and shoots air
    guard: U  # what holds a rush
    fort: U


BASICS = {
    Race.Terran: Basics(
        worker=U.SCV,
        hall=U.COMMANDCENTER,
        supply=U.SUPPLYDEPOT,
        gas=U.REFINERY,
        detector=U.RAVEN,
        anti_air=U.VIKINGFIGHTER,
        turret=U.MISSILETURRET,
        guard=U.MARINE,
        fort=U.BUNKER,
    ),
    Race.Protoss: Basics(
        worker=U.PROBE,
        hall=U.NEXUS,
        supply=U.PYLON,
        gas=U.ASSIMILATOR,
        detector=U.OBSERVER,
        anti_air=U.STALKER,
        turret=U.PHOTONCANNON,
        guard=U.ZEALOT,
        fort=U.SHIELDBATTERY,
    ),
    Race.Zerg: Basics(
        worker=U.DRONE,
        hall=U.HATCHERY,
        supply=U.OVERLORD,
        gas=U.EXTRACTOR,
        detector=U.OVERSEER,
        anti_air=U.HYDRALISK,
        turret=U.SPORECRAWLER,
        guard=U.QUEEN,
        fort=U.SPINECRAWLER,
    ),
}


@dataclass(frozen=True)
class Cost:
    minerals: int
    gas: int
    supply: float = 0


def _recipes() -> dict[Item, Recipe]:
    recipes = dict(tech.RECIPES)
    sources: list[tuple[U, Any]] = [(maker, TRAIN_INFO[maker]) for maker in _TRAINERS]
    for maker, table in [*sources, *RESEARCH_INFO.items()]:
        for item, info in table.items():
            if maker not in (U.GREATERSPIRE, U.HIVE):  # these count as what they grew from
                recipes.setdefault(item, tech.recipe_from(maker, info))
    return recipes


RECIPES = _recipes()
ITEM_BY_ABILITY = {recipe.ability.value: item for item, recipe in RECIPES.items()}
WARP_INS: dict[Item, Any] = {item: info["ability"] for item, info in TRAIN_INFO[U.WARPGATE].items()}


def race_of(item: Item) -> Race:
    return standard().unit(RECIPES[item].maker).race


def batch(item: Item) -> int:
    return 2 if item == U.ZERGLING else 1


def is_morph(item: Item) -> bool:
    return item in _MORPHS


@cache
def counts_as(unit_type: U) -> tuple[U, ...]:
    """A type and all that it stands for: a lowered depot is a depot, and a hive is a lair."""
    facts = standard().unit(COCOONS.get(unit_type, unit_type))
    same = [facts.id, facts.unit_alias, *(facts.tech_alias if facts.is_structure else ())]
    if facts.role == Role.GAS:
        same.append(BASICS[facts.race].gas.value)
    return tuple(U(type_id) for type_id in dict.fromkeys(same) if type_id)


def cost(data: GameData, item: Item) -> Cost:
    """The game lists what a unit is worth, which includes whatever turned into it."""
    if isinstance(item, UpgradeId):
        price = data.upgrades[item.value].cost
        return Cost(price.minerals, price.vespene)
    made, maker = data.units[item.value]._proto, RECIPES[item].maker
    if maker != U.DRONE and not is_morph(item):
        count = batch(item)
        return Cost(
            made.mineral_cost * count, made.vespene_cost * count, made.food_required * count
        )
    used = data.units[maker.value]._proto
    return Cost(
        made.mineral_cost - used.mineral_cost,
        made.vespene_cost - used.vespene_cost,
        max(made.food_required - used.food_required, 0),
    )
