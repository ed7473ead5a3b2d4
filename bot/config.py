"""Every tunable. A TOML file overrides any of them, with one table for each part."""

import math
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from bot.army.config import ArmyConfig
from bot.combat.config import CombatConfig
from bot.errors import InputError
from bot.macro.config import MacroConfig
from bot.macro.planning import PlannerConfig
from bot.strategy import playbook
from bot.strategy.config import StrategyConfig
from bot.tables import Table, read_table
from bot.tanks.config import TankConfig

VERSION = 1
_LARGEST_MULTIPLE, _LARGEST_AT_LEAST = 100, 100_000  # of a whole number's default


@dataclass(frozen=True)
class PlayConfig:
    calm_step: int = 4  # loops between observations
    fight_step: int = 2  # at 1, a ladder bot sees stale orders
    time_limit: float = 0.02  # seconds of search a step, on the ladder and in real time

    def __post_init__(self) -> None:
        if min(self.calm_step, self.fight_step) < 2 or self.time_limit <= 0:
            raise InputError("steps must be at least 2 loops, and time_limit above 0")


@dataclass(frozen=True)
class Config:
    play: PlayConfig = field(default_factory=PlayConfig)
    strategy: StrategyConfig = field(default_factory=StrategyConfig)
    planner: PlannerConfig = field(default_factory=PlannerConfig)
    macro: MacroConfig = field(default_factory=MacroConfig)
    army: ArmyConfig = field(default_factory=ArmyConfig)
    combat: CombatConfig = field(default_factory=CombatConfig)
    tanks: TankConfig = field(default_factory=TankConfig)


def load(path: Path) -> Config:
    config = _overridden(Config(), read_table(path, VERSION), also=("version",))
    if config.strategy.name:
        playbook.load(config.strategy.name)  # a wrong name must not wait for the game to start
    return config


def _overridden(defaults: Any, table: Table, also: tuple[str, ...] = ()) -> Any:
    table = table.spelled([*(each.name for each in fields(defaults)), *also])
    changes = {
        key: _value(table, key, getattr(defaults, key)) for key in table.values if key not in also
    }
    try:
        return replace(defaults, **changes)
    except InputError as error:
        raise table.error(str(error)) from None


def _value(table: Table, key: str, default: Any) -> Any:
    if hasattr(default, "__dataclass_fields__"):
        return _overridden(default, Table(table.get(key, dict), f"{table.where}, [{key}]"))
    if type(default) is int:
        return table.whole(key, 0, max(_LARGEST_MULTIPLE * default, _LARGEST_AT_LEAST))
    value = table.get(key, type(default))
    if isinstance(value, float) and not math.isfinite(value):
        raise table.error(f"{key} must be a finite number")
    return value
