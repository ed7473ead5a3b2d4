"""Checked reading of the short TOML files that users write: layouts and sparring builds."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from bot.errors import InputError
from bot.names import lookup

LARGEST_BYTES = 64 * 1024
MOST_ROWS = 100
T = TypeVar("T")
_TYPE_NAMES: dict[type, str] = {
    str: "text",
    int: "a whole number",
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

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.values.get(key, default)
        if value is None:
            raise self.error(f"{key} is missing")
        if type(value) is not kind:
            raise self.error(f"{key} must be {_TYPE_NAMES[kind]}")
        return value

    def whole(self, key: str, least: int, most: int, default: int | None = None) -> int:
        value = self.get(key, int, default)
        if not least <= value <= most:
            raise self.error(f"{key} must be from {least} to {most}")
        return value

    def choice(self, key: str, choices: Mapping[str, T], default: str | None = None) -> T:
        typed = self.get(key, str, default)
        try:
            return lookup(typed, choices, key)
        except InputError as error:
            raise self.error(str(error)) from None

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
    if table.get("version", int) != version:
        raise table.error(f"only version {version} can be read")
    return table
