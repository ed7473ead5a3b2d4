"""Tunables of the strategy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StrategyConfig:
    name: str = ""  # a strategy's name or file; empty lets the opponent book choose
    max_workers: int = 72
    caution: float = 0.75  # the share of the enemy's believed army that we keep at the least
    counter_share: float = 0.2  # of army supply, given to the unit that best answers the enemy
    counter_margin: float = 0.06  # how much better another answer must be to replace it
