"""The rules and the starting state that a plan is made for."""

from dataclasses import dataclass, replace
from functools import cached_property

from bot.kernels import Record
from bot.macro.planning.position import START_WORKERS, opening
from bot.macro.planning.rules import GAME, SPEED_MINING_RATE, RuleSet, compile_rules
from bot.rules.catalogue import standard


@dataclass(frozen=True)
class Setting:
    rule_set: RuleSet = GAME
    workers: int = START_WORKERS
    speed_mining: bool = False

    @cached_property
    def rules(self) -> Record:
        rate = SPEED_MINING_RATE if self.speed_mining else self.rule_set.near_rate
        return compile_rules(replace(self.rule_set, near_rate=rate), standard())

    def root(self) -> Record:
        return opening(self.rule_set, self.workers).state(self.rules)
