"""The rules and the starting state that a plan is made for."""

from dataclasses import dataclass
from functools import cached_property

from bot.kernels import Record
from bot.macro.planning.position import START_WORKERS, opening
from bot.macro.planning.rules import GAME, RuleSet, compile_rules
from bot.rules.catalogue import standard


@dataclass(frozen=True)
class Setting:
    rule_set: RuleSet = GAME
    workers: int = START_WORKERS

    @cached_property
    def rules(self) -> Record:
        return compile_rules(self.rule_set, standard())

    def root(self) -> Record:
        return opening(self.rule_set, self.workers).state(self.rules)
