"""Tunables of plan execution. Times are in loops and distances in cells."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MacroConfig:
    lookahead: int = 900  # how far into the plan builders are sent ahead
    speed_mining: bool = True
    wall: bool = True
    scan_reserve_from: int = 4900  # from this loop, or once cloak is seen, one scan is kept
    raise_depots_within: float = 10.0
    lower_depots_beyond: float = 14.0
    most_repairers: int = 8
    blacklist_loops: int = 1300  # how long a site that failed is left alone
