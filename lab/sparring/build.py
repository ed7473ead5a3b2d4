"""Build files: what a sparring bot makes, in which order, and when it attacks."""

from dataclasses import dataclass
from pathlib import Path

from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.errors import InputError
from bot.names import lookup
from bot.rules import wishlist
from bot.rules.catalogue import standard
from bot.rules.facts import Role
from bot.rules.tech import SUPPLY_LIMIT, Item
from bot.tables import Table, read_table
from lab.sparring.recipes import RECIPES, is_morph, race_of

VERSION = 1
STYLES = ("rush", "timing", "power", "macro", "air", "cheese")
_SHIPPED = Path(__file__).parent / "builds"
_RACES = {race.name.lower(): race for race in (Race.Terran, Race.Zerg, Race.Protoss)}
_MOST_WORKERS = 100
_KEYS = (
    "version",
    "about",
    "race",
    "style",
    "order",
    "army",
    "workers",
    "attack_at",
    "attack_with",
    "attacking_workers",
    "raiders",
    "proxy",
)


@dataclass(frozen=True)
class Step:
    """From this supply on, keep this many of the item."""

    supply: int
    item: Item
    count: int


@dataclass(frozen=True)
class Build:
    name: str
    about: str
    race: Race
    style: str
    order: tuple[Step, ...]
    army: dict[U, int]  # proportions
    workers: int
    attack_at: int  # army supply
    attack_with: tuple[Item, ...]  # the first attack also waits for these
    attacking_workers: int
    raiders: tuple[U, ...]  # go for workers as soon as they are made
    proxy: tuple[U, ...]  # built on the enemy's side of the map

    @property
    def all_in(self) -> bool:
        return self.style in ("rush", "cheese")


def names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.toml"))


def load(name: str) -> Build:
    if name.lower().endswith(".toml"):
        return _read(Path(name).expanduser())
    return _read(lookup(name, {n: _SHIPPED / f"{n}.toml" for n in names()}, "sparring build"))


def _read(path: Path) -> Build:
    file = read_table(path, VERSION).spelled(_KEYS)
    race = file.choice("race", _RACES)
    return Build(
        name=path.stem,
        about=file.get("about", str, ""),
        race=race,
        style=file.choice("style", {style: style for style in STYLES}),
        order=_order(Table(file.get("order", dict, {}), f"{path}, order"), race),
        army=_army(file, race),
        workers=file.whole("workers", 1, _MOST_WORKERS),
        attack_at=file.whole("attack_at", 0, SUPPLY_LIMIT),
        attack_with=tuple(_items(file, "attack_with", race)),
        attacking_workers=file.whole("attacking_workers", 0, _MOST_WORKERS, default=0),
        raiders=tuple(_of_role(file, "raiders", race, Role.ARMY)),
        proxy=tuple(_of_role(file, "proxy", race, Role.BUILDING)),
    )


def _order(table: Table, race: Race) -> tuple[Step, ...]:
    supplies = {str(supply): supply for supply in range(SUPPLY_LIMIT + 1)}
    for key in table.values:
        if key not in supplies:
            raise table.error(f"{key!r} is not a supply from 0 to {SUPPLY_LIMIT}")
    return tuple(
        Step(supplies[key], item, count)
        for key in sorted(table.values, key=int)
        for item, count in _items(table, key, race).items()
    )


def _army(file: Table, race: Race) -> dict[U, int]:
    army = _of_role(file, "army", race, Role.ARMY)
    for kind in filter(is_morph, army):
        source = RECIPES[kind].maker
        if source not in (*army, U.OVERLORD):
            raise file.error(
                f"army: {wishlist.label(kind)} morphs from {wishlist.label(source)}; list that too"
            )
    return army


def _items(table: Table, key: str, race: Race) -> dict[Item, int]:
    text = table.get(key, str, "")
    try:
        items = wishlist.parse(text) if text.strip() else {}
    except InputError as error:
        raise table.error(f"{key}: {error}") from None
    for item in items:
        if item not in RECIPES or race_of(item) != race:
            raise table.error(f"{key}: a {race.name} build cannot make {wishlist.label(item)}")
    return items


def _of_role(table: Table, key: str, race: Race, role: Role) -> dict[U, int]:
    units = {}
    for item, count in _items(table, key, race).items():
        if not isinstance(item, U) or standard().unit(item).role != role:
            kind = "an army unit" if role == Role.ARMY else "a building that can stand there"
            raise table.error(f"{key}: {wishlist.label(item)} is not {kind}")
        units[item] = count
    return units
