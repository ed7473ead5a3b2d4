"""The contestants: our controller, four baselines, and ours with each idea switched off."""

from collections.abc import Callable
from typing import Any, TypeAlias

from bot.journal import Journal
from bot.rules.catalogue import standard
from bot.tanks import TankConfig, TankController
from lab.tanks.baselines import Ares, MicroMachine, NeverSiege, SiegeOnSight

Rule: TypeAlias = Callable[[Journal], TankController | NeverSiege]
OURS, ON_SIGHT = "Holdfast", "siege on sight"
IDEAS = (
    "one_volley",
    "delayed_unsiege",
    "two_thresholds",
    "follow_orders",
    "cost_of_change",
    "two_purposes",
)


def configured(config: TankConfig) -> Rule:
    return lambda journal: TankController(standard(), config, journal)


def _without(idea: str) -> Rule:
    switch: dict[str, Any] = {idea: False}
    return configured(TankConfig(**switch))


BASELINES: dict[str, Rule] = {
    ON_SIGHT: lambda journal: SiegeOnSight(),
    "never siege": lambda journal: NeverSiege(),
    "ares": lambda journal: Ares(),
    "MicroMachine": lambda journal: MicroMachine(),
}
ABLATIONS = {f"without {idea}": _without(idea) for idea in IDEAS}
RULES = {OURS: configured(TankConfig()), **BASELINES, **ABLATIONS}
