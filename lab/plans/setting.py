"""The rules and the starting state that a plan is made for."""

from dataclasses import dataclass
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

    @property
    def mining(self) -> RuleSet:
        """The rule set with the rates that apply."""
        return self.rule_set.mining_at(SPEED_MINING_RATE) if self.speed_mining else self.rule_set

    @cached_property
    def rules(self) -> Record:
        return compile_rules(self.mining, standard())

    def root(self) -> Record:
        return opening(self.rule_set, self.workers).state(self.rules)
