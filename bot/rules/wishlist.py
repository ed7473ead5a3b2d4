"""Lists such as "25 marines, 2 siege tanks, stimpack": a goal, an army, a strategy's wants."""

import re
from collections import Counter
from functools import cache

from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up

from bot.errors import InputError
from bot.names import lookup
from bot.rules.catalogue import standard
from bot.rules.tech import Item

LONGEST_TEXT = 10_000
LARGEST_COUNT = 10_000

# Where the catalogue's name is not what players call the thing.
_SPOKEN: dict[Item, str] = {
    U.VIKINGFIGHTER: "Viking",
    U.HELLIONTANK: "Hellbat",
    U.SIEGETANKSIEGED: "Sieged Tank",
    U.LURKERMP: "Lurker",
    U.LURKERMPBURROWED: "Lurker Burrowed",
    U.LURKERDENMP: "Lurker Den",
    U.SWARMHOSTMP: "Swarm Host",
    Up.SHIELDWALL: "Combat Shield",
    Up.PUNISHERGRENADES: "Concussive Shells",
    Up.HIGHCAPACITYBARRELS: "Infernal Pre-Igniter",
    Up.DRILLCLAWS: "Drilling Claws",
    Up.LIBERATORAGRANGEUPGRADE: "Advanced Ballistics",
    Up.ZERGLINGMOVEMENTSPEED: "Metabolic Boost",
}
_SHORT: dict[str, Item] = {
    "worker": U.SCV,
    "tank": U.SIEGETANK,
    "mine": U.WIDOWMINE,
    "bc": U.BATTLECRUISER,
    "depot": U.SUPPLYDEPOT,
    "rax": U.BARRACKS,
    "cc": U.COMMANDCENTER,
    "command centre": U.COMMANDCENTER,
    "orbital": U.ORBITALCOMMAND,
    "planetary": U.PLANETARYFORTRESS,
    "ebay": U.ENGINEERINGBAY,
    "turret": U.MISSILETURRET,
    "stim": Up.STIMPACK,
    "ling": U.ZERGLING,
    "bane": U.BANELING,
    "hydra": U.HYDRALISK,
    "muta": U.MUTALISK,
    "ultra": U.ULTRALISK,
    "spine": U.SPINECRAWLER,
    "spore": U.SPORECRAWLER,
    "cannon": U.PHOTONCANNON,
    "colossi": U.COLOSSUS,
}
_ENTRY = re.compile(r"(?:(-?\d+)\s*(?:[x*\u00d7]\s)?\s*)?(.*?)(?:\s+[x*\u00d7]\s*(\d+))?", re.I)


def parse(text: str) -> dict[Item, int]:
    """Items of any race with their counts, in the order typed. Repeats add up."""
    counts: Counter[Item] = Counter()
    for named, count in entries(text):
        counts[named] = 1 if isinstance(named, Up) else counts[named] + count
    if not counts:
        raise InputError('the list is empty; write one like "25 marines, stimpack"')
    return dict(counts)


def entries(text: str) -> list[tuple[Item, int]]:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the list is longer than {LONGEST_TEXT:,} characters")
    parts = (
        " ".join(part.split()) for part in re.split(r"[,;\n]|\band\b(?!\s+ship)", text, flags=re.I)
    )
    return [_entry(part) for part in parts if part]


def item(name: str) -> Item:
    return lookup(name, _items(), "unit or upgrade")


def label(named: Item) -> str:
    """The name that players use, such as Siege Tank."""
    if named in _SPOKEN:
        return _SPOKEN[named]
    facts = standard().upgrade(named) if isinstance(named, Up) else standard().unit(named)
    name = re.sub(r"^Terran|Level", "", facts.name).replace("Armors", "Armor")
    return re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name)


def _entry(part: str) -> tuple[Item, int]:
    before, name, after = _ENTRY.fullmatch(part).groups()  # type: ignore[union-attr]
    digits = before or after or "1"
    if len(digits) > len(str(LARGEST_COUNT)) or not 0 < int(digits) <= LARGEST_COUNT:
        raise InputError(f"{part[:60]!r}: a count must be from 1 to {LARGEST_COUNT:,}")
    if not name:
        raise InputError(f"{part!r}: a count needs a name after it, such as '{digits} marines'")
    return item(name), int(digits)


@cache
def _items() -> dict[str, Item]:
    known: list[Item] = [*map(U, standard().units), *map(Up, standard().upgrades)]
    return _SHORT | {each.name: each for each in known} | {label(each): each for each in known}
