"""The Terran tech tree: what makes each item, what it needs, and what it really costs."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from sc2.dicts.unit_research_abilities import RESEARCH_INFO
from sc2.dicts.unit_train_build_abilities import TRAIN_INFO
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.catalogue import Catalogue

Item: TypeAlias = U | UpgradeId

PRODUCERS = (U.BARRACKS, U.FACTORY, U.STARPORT)
TECH_LABS = {producer: U[f"{producer.name}TECHLAB"] for producer in PRODUCERS}
REACTORS = {producer: U[f"{producer.name}REACTOR"] for producer in PRODUCERS}
ADD_ONS = frozenset([*TECH_LABS.values(), *REACTORS.values()])
HALL_MORPHS = frozenset([U.ORBITALCOMMAND, U.PLANETARYFORTRESS])
ADD_ON_OFFSET = (2.5, -0.5)
SUPPLY_LIMIT = 200
SPELL_ENERGY = 50  # for a MULE or a scan


@dataclass(frozen=True)
class Recipe:
    maker: U
    ability: AbilityId  # the specific id, and for armory plating the one that works
    needs: tuple[Item, ...] = ()
    needs_tech_lab: bool = False


@dataclass(frozen=True)
class Price:
    minerals: int
    gas: int
    supply: float
    loops: float


def price(catalogue: Catalogue, item: Item) -> Price:
    """What is paid to start an item. The API's own figure for a morph includes the building."""
    if isinstance(item, UpgradeId):
        upgrade = catalogue.upgrade(item)
        return Price(upgrade.minerals, upgrade.gas, 0, upgrade.research_loops)
    unit = catalogue.unit(item)
    paid = catalogue.unit(U.COMMANDCENTER).minerals if item in HALL_MORPHS else 0
    return Price(unit.minerals - paid, unit.gas, unit.supply, unit.build_loops)


def recipe_from(maker: U, info: Any) -> Recipe:
    needs = tuple(info[key] for key in ("required_building", "required_upgrade") if key in info)
    return Recipe(maker, info["ability"], needs, info.get("requires_techlab", False))


def _recipes() -> dict[Item, Recipe]:
    recipes: dict[Item, Recipe] = {}
    for maker in (U.SCV, U.COMMANDCENTER, *PRODUCERS):
        recipes |= {item: recipe_from(maker, info) for item, info in TRAIN_INFO[maker].items()}
    for maker in PRODUCERS:
        recipes[TECH_LABS[maker]] = Recipe(maker, AbilityId[f"BUILD_TECHLAB_{maker.name}"])
        recipes[REACTORS[maker]] = Recipe(maker, AbilityId[f"BUILD_REACTOR_{maker.name}"])
    for lab in (U.ENGINEERINGBAY, U.ARMORY, U.GHOSTACADEMY, U.FUSIONCORE, *TECH_LABS.values()):
        recipes |= {item: recipe_from(lab, info) for item, info in RESEARCH_INFO[lab].items()}
    return recipes


RECIPES = _recipes()
