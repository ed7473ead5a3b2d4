"""A build order with its times, and the timing of any list of items."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import InputError
from bot.macro.planning import items as ids
from bot.macro.planning.items import ACTIONS, INDEX, Action, GasOrder
from bot.macro.planning.records import NEVER, STEPS
from bot.macro.planning.simulator import IMPOSSIBLE, obstacle, start
from bot.rules.clock import LOOPS_PER_SECOND
from bot.rules.tech import SUPPLY_LIMIT
from lab.plans.goals import check_item, label
from lab.plans.setting import Setting


class Entry(NamedTuple):
    item: Action
    supply: int  # in use just before it starts, as players write it
    start_loop: int
    finish_loop: int


@dataclass(frozen=True)
class BuildOrder:
    setting: Setting
    entries: tuple[Entry, ...]

    @property
    def makespan_loops(self) -> int:
        return max((entry.finish_loop for entry in self.entries), default=0)

    @property
    def makespan_seconds(self) -> float:
        return self.makespan_loops / LOOPS_PER_SECOND

    def totals(self, by: int = NEVER) -> Counter[Action]:
        """What is finished by a loop, with the starting units."""
        totals = Counter(entry.item for entry in self.entries if entry.finish_loop <= by)
        return totals + Counter({ACTIONS[ids.SCV]: self.setting.workers, ACTIONS[ids.HALL]: 1})


@dataclass(frozen=True)
class Played:
    """What became of a build order in a game."""

    starts: tuple[int | None, ...]  # for each entry
    finish_loop: int | None  # None if it was given up
    army: dict[str, int]  # by the deadline, or at the end


class Timer:
    """Starts items one after another, each as soon as it can be. Nothing is added or moved."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._entries = setting, list[Entry]()
        self.state = setting.root()

    def lacks(self, action: Action) -> str:
        """Why the item could never start from here, or nothing."""
        lacking = obstacle(self._setting.rules, self.state, INDEX[action])
        if lacking == ids.NONE:
            return ""
        if isinstance(action, GasOrder):
            return f"no refinery is {'manned' if action == GasOrder.GAS_OFF else 'resting'}"
        if lacking == IMPOSSIBLE:
            return f"supply is at the cap of {SUPPLY_LIMIT}"
        another = "another" if self.state["count"][lacking] else "a"
        return f"it needs {another} {label(ACTIONS[lacking])} earlier in the order"

    def add(self, action: Action) -> Entry:
        check_item(action, self._setting.rule_set)
        if len(self._entries) == STEPS:
            raise InputError(f"an order may have at most {STEPS} items")
        supply, rules = int(self.state["supply_used"]), self._setting.rules
        reason = self.lacks(action)
        if reason or not start(rules, self.state, INDEX[action], NEVER):
            reason = reason or "the minerals or gas run out first"
            raise InputError(f"{label(action)} can never start: {reason}")
        loop = int(self.state["loop"])
        finish = loop + int(rules["recipes"]["loops"][INDEX[action]])
        self._entries.append(Entry(action, supply, loop, finish))
        return self._entries[-1]

    def order(self) -> BuildOrder:
        return BuildOrder(self._setting, tuple(self._entries))


def timed(actions: Iterable[Action], setting: Setting) -> BuildOrder:
    timer = Timer(setting)
    for action in actions:
        timer.add(action)
    return timer.order()
