"""Strategies: short files of goals for the planner."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sc2.ids.unit_typeid import UnitTypeId

from bot.errors import InputError
from bot.names import lookup
from bot.rules import wishlist
from bot.rules.catalogue import standard
from bot.rules.facts import Role
from bot.rules.tech import RECIPES, SUPPLY_LIMIT, Item
from bot.tables import Table, read_table

VERSION = 1
DEFAULT = "standard"
FOLDERS = (Path(__file__).with_name("plays"), Path("strategies"))
_MOST_BASES = 20


@dataclass(frozen=True)
class Stage:
    supply: int
    bases: int
    wanted: Mapping[Item, int]


@dataclass(frozen=True)
class Strategy:
    name: str
    mix: Mapping[UnitTypeId, float]
    attack_supply: int
    drops: bool
    stages: tuple[Stage, ...]


def available() -> dict[str, Path]:
    """Ours and those in ./strategies, by name, the default first."""
    files = [path for folder in FOLDERS for path in sorted(folder.glob("*.[tT][oO][mM][lL]"))]
    return dict(sorted(((path.stem, path) for path in files), key=lambda each: each[0] != DEFAULT))


def load(name: str) -> Strategy:
    """By its name, or by the path of its file."""
    path = Path(name) if name.lower().endswith(".toml") else lookup(name, available(), "strategy")
    table = read_table(path, VERSION)
    table = table.spelled(["version", "about", "mix", "attack_supply", "drops", "stage"])
    return Strategy(
        name=path.stem,
        mix=table.parsed(table.get("mix", str), _mix),
        attack_supply=table.whole("attack_supply", 0, SUPPLY_LIMIT, 120),
        drops=table.get("drops", bool, False),
        stages=tuple(sorted(map(_stage, table.rows("stage")), key=lambda stage: stage.supply)),
    )


def _stage(table: Table) -> Stage:
    table = table.spelled(["supply", "bases", "wanted"])
    wanted = table.get("wanted", str, "")
    return Stage(
        supply=table.whole("supply", 0, SUPPLY_LIMIT),
        bases=table.whole("bases", 1, _MOST_BASES, 1),
        wanted=table.parsed(wanted, _terran) if wanted.strip() else {},
    )


def _terran(text: str) -> dict[Item, int]:
    items = wishlist.parse(text)
    for item in items:
        if item not in RECIPES:
            raise InputError(f"a Terran cannot make {wishlist.label(item)}")
    return items


def _mix(text: str) -> dict[UnitTypeId, float]:
    items, mix = _terran(text), {}
    for item, share in items.items():
        if not isinstance(item, UnitTypeId) or standard().unit(item).role != Role.ARMY:
            raise InputError(f"the mix is for army units, and {wishlist.label(item)} is not one")
        mix[item] = share / sum(items.values())
    return mix
