"""Reads a build order as players write one, or as `holdfast plan` prints one."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.errors import InputError
from bot.macro.planning.items import Action, GasOrder
from bot.macro.planning.objectives import is_army
from bot.names import simplified
from bot.rules import wishlist
from lab.plans.build_order import BuildOrder, Timer
from lab.plans.setting import Setting

LARGEST_FILE = 200_000  # bytes
FORMAT_VERSION = 1
_TIME = re.compile(r"@?\b\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?\b")
_TIMELINE_AXIS = re.compile(r"^ +0:00(?: +\d+:\d\d)+\s*$", re.MULTILINE)
_BULLET = re.compile(r"^\s*(?:[-*\u2022]|\d+[.)])\s+")
_LEADING_NUMBER = re.compile(r"(\d{1,4})(?:/\d+)?(?:[\s:\u2013-]+|$)(?![x\u00d7]\s)(.*)")
_HEADINGS = {"supply", "time", "item", "items", "action", "unit", "name", "order", "buildorder"}
_GAS_ORDERS = {simplified(name): each for each in GasOrder for name in (each.name, each.value)}


@dataclass(frozen=True)
class _Written:
    line: int
    number: int | None  # before the name: a supply mark, or a count
    has_time: bool
    action: Action
    count: int  # after the name, as in "Marine x2"


def read(path: Path, setting: Setting) -> BuildOrder:
    """Where the order has supply marks, SCVs are trained to reach them."""
    written = list(_parse(_text(path), path))
    if not written:
        raise InputError(f"{path} lists no items")
    marked = any(_is_marked_structure(entry, setting) for entry in written)
    timer = Timer(setting)
    for entry in written:
        number = entry.number or 0
        is_mark = entry.has_time or (marked and number >= setting.workers)
        try:
            while is_mark and timer.state["supply_used"] < number and not timer.lacks(U.SCV):
                timer.add(U.SCV)
            for _ in range(entry.count * (1 if is_mark or entry.number is None else number)):
                timer.add(entry.action)
        except InputError as error:
            raise InputError(f"{path}, line {entry.line}: {error}") from None
    return timer.order()


def _is_marked_structure(entry: _Written, setting: Setting) -> bool:
    """Nobody means fourteen depots by "14 Depot"."""
    is_unit = entry.action == U.SCV or is_army(entry.action)
    return not is_unit and (entry.number or 0) >= setting.workers


def _text(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise InputError(f"{path} is larger than {LARGEST_FILE:,} bytes")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    return _from_json(text, path) if text.lstrip()[:1] in ("{", "[") else text


def _from_json(text: str, path: Path) -> str:
    """One name a line, from a list of names or the document that `--json` prints."""
    try:
        document = json.loads(text)
        document = document if isinstance(document, dict) else {"order": document}
        if document.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            raise InputError(f"{path} is not of version {FORMAT_VERSION}")
        names = [each["item"] if isinstance(each, dict) else each for each in document["order"]]
        for gas in reversed(document.get("gas_orders", [])):
            names.insert(gas["before"], gas["action"])
        return "\n".join(names)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is not JSON as `holdfast plan --json` prints it") from None


def _parse(text: str, path: Path) -> Iterator[_Written]:
    text = _TIMELINE_AXIS.split(text)[0]
    lines = [(row, line.partition("#")[0]) for row, line in enumerate(text.splitlines(), 1)]
    rows = [row for row, line in lines if re.match(r"[\W\d]*?\d:\d\d", line)]
    for row, line in lines:
        # In a table with times, a title and a footer are what stands outside it and names nothing.
        outside = bool(rows) and not rows[0] <= row <= rows[-1]
        try:
            yield from list(_parse_line(row, line))
        except InputError as error:
            if not outside or line.lstrip()[0].isdigit():
                hint = " (start a title or a comment with #)" if row == 1 else ""
                raise InputError(f"{path}, line {row}: {error}{hint}") from None


def _parse_line(row: int, line: str) -> Iterator[_Written]:
    line, times = _TIME.subn(" ", _BULLET.sub("", line))
    if all(simplified(word) in _HEADINGS for word in re.findall(r"[^\W_]+", line)):
        return
    number = None
    for cell in re.split(r"[,;|\t]|->|\u2192", line):
        name = cell.strip().strip("\"'").strip()
        if found := _LEADING_NUMBER.fullmatch(name):
            number, name = int(found[1]), found[2]
        for action, count in _actions(name) if simplified(name) else ():
            yield _Written(row, number, times > 0, action, count)
            number = None
    if number is not None:
        raise InputError(f"{number} has no item after it")


def _actions(name: str) -> list[tuple[Action, int]]:
    if simplified(name) in _GAS_ORDERS:
        return [(_GAS_ORDERS[simplified(name)], 1)]
    try:
        return list(wishlist.entries(name))
    except InputError as error:
        try:  # such as "SCV SCV DEPOT"
            return [(wishlist.item(word), 1) for word in name.split()]
        except InputError:
            raise error from None
