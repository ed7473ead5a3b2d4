"""Checked reading of the short TOML files that users write: configs, strategies, maps, builds."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from bot.errors import InputError
from bot.names import lookup, resolve

LARGEST_BYTES = 64 * 1024
MOST_ROWS = 100
FIRST_VERSION = 1  # of a file that states none
T = TypeVar("T")
_TYPE_NAMES: dict[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


@dataclass(frozen=True)
class Table:
    values: Mapping[str, Any]
    where: str

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.where}: {problem}")

    def allow(self, keys: str) -> None:
        """Refuses any key outside the space-separated ones, since a typo would go unnoticed."""
        for key in self.values:
            if key not in keys.split():
                raise self.error(f"unknown key {key!r}; the keys are {', '.join(keys.split())}")

    def spelled(self, keys: Iterable[str]) -> "Table":
        """The same table with each key spelled as in `keys`. Any other key is refused."""
        names, values = list(keys), {}
        for key, value in self.values.items():
            name = self.parsed(key, lambda typed: resolve(typed, names, "key"))
            if name in values:
                raise self.error(f"{name} is given twice")
            values[name] = value
        return Table(values, self.where)

    def parsed(self, text: str, parse: Callable[[str], T]) -> T:
        """Adds this table's place to the parser's error."""
        try:
            return parse(text)
        except InputError as error:
            raise self.error(str(error)) from None

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.values.get(key, default)
        if value is None:
            raise self.error(f"{key} is missing")
        if kind is float and type(value) is int:
            value = float(value)
        if type(value) is not kind:
            raise self.error(f"{key} must be {_TYPE_NAMES[kind]}")
        return value

    def whole(self, key: str, least: int, most: int, default: int | None = None) -> int:
        value = self.get(key, int, default)
        if not least <= value <= most:
            raise self.error(f"{key} must be from {least} to {most}")
        return value

    def choice(self, key: str, choices: Mapping[str, T], default: str | None = None) -> T:
        return self.parsed(self.get(key, str, default), lambda typed: lookup(typed, choices, key))

    def rows(self, key: str) -> list["Table"]:
        rows = self.get(key, list, [])
        if len(rows) > MOST_ROWS or not all(isinstance(row, dict) for row in rows):
            raise self.error(f"{key} must be a list of at most {MOST_ROWS} tables")
        return [Table(row, f"{self.where}, {key} {n}") for n, row in enumerate(rows, start=1)]


def read_table(path: Path, version: int) -> Table:
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise InputError(f"{path} is larger than the limit of {LARGEST_BYTES // 1024} kB")
        table = Table(tomllib.loads(path.read_text(encoding="utf-8-sig")), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    if table.get("version", int, FIRST_VERSION) != version:
        raise table.error(f"only version {version} can be read")
    return table
