"""Gives a side its upgrades. The protocol has no cheat for just one, so they are researched."""

from sc2.data import Race
from sc2.dicts.unit_research_abilities import RESEARCH_INFO
from sc2.dicts.upgrade_researched_from import UPGRADE_RESEARCHED_FROM
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from bot.errors import InputError
from bot.orders import Order
from bot.rules.catalogue import standard
from bot.rules.wishlist import label
from bot.world import World
from lab.fights.bouts import MIDDLE, Spawn

CHEATS = ("free", "fast_build", "tech_tree")
PATIENCE = 600  # steps


def in_order(upgrades: frozenset[UpgradeId]) -> list[UpgradeId]:
    """With the lower levels that a higher one needs."""
    names = {upgrade.name for upgrade in upgrades}
    levels = [name for name in names if name[:-1].endswith("LEVEL")]
    names |= {f"{name[:-1]}{level}" for name in levels for level in range(1, int(name[-1]))}
    return [UpgradeId[name] for name in sorted(names)]


def buildings(side: int, upgrade: UpgradeId) -> list[Spawn]:
    if upgrade not in UPGRADE_RESEARCHED_FROM:
        raise InputError(f"no building researches {label(upgrade)}")
    lab = UPGRADE_RESEARCHED_FROM[upgrade]
    power = [UnitTypeId.PYLON] if standard().unit(lab).race == Race.Protoss else []
    return [Spawn(side, unit, MIDDLE) for unit in (*power, lab)]


def orders(world: World, upgrade: UpgradeId) -> list[Order]:
    lab = UPGRADE_RESEARCHED_FROM[upgrade]
    ability = RESEARCH_INFO[lab][upgrade]["ability"]
    tags = world.own["tag"][world.own["type"] == lab.value].tolist()
    return [Order(tag, ability) for tag in tags[:1]]  # type: ignore[arg-type]


def check(world: World, upgrade: UpgradeId) -> None:
    if upgrade not in world.upgrades:
        raise InputError(f"the sandbox cannot research {label(upgrade)}")
