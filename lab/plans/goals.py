"""Turns a typed goal into a problem, or says why it can never be reached."""

import re
from collections.abc import Mapping

from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.errors import InputError
from bot.macro.planning import objectives
from bot.macro.planning.items import POOL, Action, GasOrder
from bot.macro.planning.records import MOST
from bot.macro.planning.rules import BASE_GEYSERS, RuleSet
from bot.macro.planning.search import Problem
from bot.rules import wishlist
from bot.rules.catalogue import standard
from bot.rules.clock import loops
from bot.rules.tech import (
    HALL_MORPHS,
    PRODUCERS,
    REACTORS,
    RECIPES,
    SUPPLY_LIMIT,
    TECH_LABS,
    Item,
    price,
)
from lab.plans.setting import Setting

MOST_ITEMS = 400
LATEST_MINUTE = 60


def soonest(goal: Mapping[Item, int], setting: Setting) -> Problem:
    """The shortest makespan to these totals."""
    for item in goal:
        check_item(item, setting.rule_set)
    _check_totals(goal, setting)
    root = setting.root()
    objective = objectives.makespan(setting.rule_set, setting.rules, root, goal)
    return Problem(setting.rules, root, objective)


def most_by(text: str, deadline: int, setting: Setting) -> Problem:
    """The most army by a deadline. A unit named without a count has no limit."""
    most: dict[U, int] = {}
    for item, count in wishlist.parse(text).items():
        check_item(item, setting.rule_set)
        if not isinstance(item, U) or not objectives.is_army(item):
            raise InputError(f"only army units count by a deadline, and {label(item)} is not one")
        most[item] = count
    for part in re.split(r"[,;\n]|\band\b", text):
        if not re.search(r"\d", part):
            most |= {unit: MOST for unit, _ in wishlist.entries(part) if isinstance(unit, U)}
    root = setting.root()
    objective = objectives.most_value(setting.rule_set, setting.rules, root, most, deadline)
    return Problem(setting.rules, root, objective)


def parse_time(text: str) -> int:
    """The loop of a time such as 6:00, or of a number of seconds."""
    found = re.fullmatch(r"(\d{1,2}):([0-5]\d)|(\d{1,4})\s*s?", text.strip())
    minutes, seconds, bare = (int(part or 0) for part in found.groups()) if found else (0, 0, 0)
    total = 60 * minutes + seconds + bare
    if not 0 < total <= 60 * LATEST_MINUTE:
        raise InputError(f"{text[:20]!r} is not a time from 0:01 to {LATEST_MINUTE}:00")
    return loops(total)


def label(action: Action) -> str:
    return action.value if isinstance(action, GasOrder) else wishlist.label(action)


def check_item(action: Action, rule_set: RuleSet) -> None:
    if action in rule_set.actions:
        return
    name = label(action)
    if isinstance(action, GasOrder) or action in RECIPES:
        raise InputError(f"the {rule_set.name} rules have no {name}; --rules game has")
    if not isinstance(action, U):
        raise InputError(f"{name} is not a Terran upgrade")
    unit = standard().unit(action)
    if unit.race != Race.Terran:
        raise InputError(f"{name} is {unit.race.name}, and the planner plays Terran")
    if action in (U.TECHLAB, U.REACTOR):
        raise InputError(f"say whose {name} it is, such as 'barracks {name.lower()}'")
    hint = f"; ask for {label(U(unit.unit_alias))}" if unit.unit_alias else ""
    raise InputError(f"{name} is not something that is built or trained{hint}")


def _check_totals(goal: Mapping[Item, int], setting: Setting) -> None:
    totals = {**goal, U.SCV: max(goal.get(U.SCV, 0), setting.workers)}
    supply = sum(price(standard(), item).supply * count for item, count in totals.items())
    if supply > SUPPLY_LIMIT:
        raise InputError(
            f"that takes {supply:,.0f} supply with {totals[U.SCV]} SCVs; the cap is {SUPPLY_LIMIT}"
        )
    limits: list[tuple[str, list[Item], int]] = [
        ("items", list(goal), MOST_ITEMS),
        ("town halls", [U.COMMANDCENTER], objectives.MOST_HALLS),
        ("town halls", list(HALL_MORPHS), objectives.MOST_HALLS),
        ("refineries", [U.REFINERY], BASE_GEYSERS * objectives.MOST_HALLS),
    ]
    for maker in PRODUCERS:
        add_ons: list[Item] = [REACTORS[maker], TECH_LABS[maker]]
        limits.append((f"{label(maker)} add-ons", add_ons, objectives.MOST_BUILDINGS))
    for item in goal:
        most = objectives.MOST_BUILDINGS if (item, None) in POOL else SUPPLY_LIMIT
        limits.append((f"of {label(item)}", [item], most))
    for name, items, most in limits:
        if sum(goal.get(item, 0) for item in items) > most:
            raise InputError(f"a goal may have at most {most} {name}")
