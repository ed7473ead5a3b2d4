"""Reads the CSV tables of patch 5.0.14. An empty cell is zero."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import fields
from importlib.resources import files
from typing import Any

from sc2.data import Attribute, Race
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.facts import Role, SplashShape, UnitType, Upgrade, Weapon


def read_units() -> dict[int, UnitType]:
    weapons = defaultdict(list)
    for key, values in _rows("weapons.csv", Weapon):
        weapons[key].append(Weapon(**values))
    return {
        _type_id(key): UnitType(id=_type_id(key), weapons=tuple(weapons[key]), **values)
        for key, values in _rows("units.csv", UnitType)
    }


def read_upgrades() -> dict[int, Upgrade]:
    return {
        UpgradeId[key].value: Upgrade(id=UpgradeId[key].value, **values)
        for key, values in _rows("upgrades.csv", Upgrade)
    }


def _type_id(name: str) -> int:
    return UnitTypeId[name].value if name else 0


_COLUMNS: dict[str, Callable[[str], Any]] = {
    "race": lambda cell: Race[cell],
    "role": lambda cell: Role[cell.upper()],
    "requires": _type_id,
    "unit_alias": _type_id,
    "tech_alias": lambda cell: tuple(map(_type_id, cell.split())),
    "attributes": lambda cell: tuple(Attribute[name] for name in cell.split()),
    "bonus_against": lambda cell: Attribute[cell] if cell else None,
    "splash_shape": lambda cell: SplashShape[cell.upper() or "NONE"],
    "splash": lambda cell: tuple(tuple(map(float, ring.split(":"))) for ring in cell.split()),
}


def _rows(name: str, kind: type) -> Iterator[tuple[str, dict[str, Any]]]:
    parsers: dict[str, Any] = {field.name: field.type for field in fields(kind)}
    header, *rows = csv.reader(files("bot.rules").joinpath(name).read_text().splitlines())
    for key, *cells in rows:
        yield (
            key,
            {
                column: _COLUMNS[column](cell) if column in _COLUMNS else parsers[column](cell or 0)
                for column, cell in zip(header[1:], cells, strict=True)
            },
        )
