"""The facts that only the sandbox needs.

abilities.csv and neutrals.csv hold what the real game's API lists. The other tables hold settings
for the fields of `core.state`, written as `flag`, `field=1`, `field+=1` or `field*=1.5`.
"""

import csv
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

_SETTING = re.compile(r"(\w+)(?:([+*]?)=(.+))?")


@cache
def rows(name: str) -> tuple[dict[str, str], ...]:
    text = files(__package__).joinpath(f"{name}.csv").read_text(encoding="utf-8")
    return tuple(csv.DictReader(text.splitlines()))


def apply(settings: str, records: Iterable[Any]) -> None:
    """Change each of the NumPy records that has the field."""
    for field, operator, text in (_SETTING.findall(word)[0] for word in settings.split()):
        holders = [record for record in records if field in record.dtype.names]
        if not holders:
            raise KeyError(f"a sandbox table sets the unknown field {field}")
        value = float(text or 1)
        for record in holders:
            old = record[field]
            record[field] = {"": value, "+": old + value, "*": old * value}[operator]
