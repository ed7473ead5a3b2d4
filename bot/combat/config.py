"""Everything about fighting that is a matter of opinion. Times are in loops, lengths in cells."""

from dataclasses import astuple, dataclass, fields
from typing import Annotated

import numpy as np

from bot.errors import InputError
from bot.kernels import Array, record


@dataclass(frozen=True)
class CombatConfig:
    # The search.
    queue_length: int = 3
    window: int = 45
    tick: int = 2
    population: int = 12
    crossover: float = 0.25
    effort: int = 60_000  # shots simulated in a step, shared between the fights
    genomes_per_choice: int = 60  # keeps a small fight from using all of that

    # What the search values.
    focus: float = 1.0
    early: float = 1.0
    reply: bool = True
    kill_credit: float = 0.0  # loops beyond the window for which a kill is credited
    self_regard: float = 1.0  # our losses, against theirs
    splash_worth: float = 1.5
    worker_worth: float = 0.3

    # Orders.
    latency: float = 1.0  # before an order takes effect
    reach_slack: float = 0.2  # a target this far out of range may still be chosen
    contact: float = 14.0  # units this close to an enemy are in a fight
    engage_gap: float = 7.0  # walk at most this far off the march to get in range
    guard_leash: float = 8.0

    # Micro. Without it, units attack-move at the nearest enemy and only their targets are chosen.
    micro: bool = True
    kite_margin: float = 1.5
    kite_ratio: float = 1.0  # kite when short-ranged threats outweigh the rest by this much
    press_depth: float = 1.5  # between shots, close to this far inside range
    wounded_share: float = 0.5
    wounded_memory: float = 12.0
    edge_depth: float = 9.0
    press_share: float = 1.1
    shelter_share: float = 0.0
    turn_lead: float = 0.0
    arc_time: float = 70.0
    arc_spacing: float = 1.0
    arc_widest: float = 2.5
    arc_clearance: float = 0.5
    arc_caution: float = 2.0
    arc_eagerness: float = 0.5
    spread_distance: float = 1.5
    spread_weight: float = 1.0
    stim_floor: float = 3.0  # health needed, as a multiple of the stim's cost
    dodge_margin: float = 0.6
    pickup_share: float = 0.3
    scan_pause: int = 150

    def __post_init__(self) -> None:
        for name, least, most in _LIMITS:
            if not least <= getattr(self, name) <= most:
                raise InputError(f"combat.{name} must be from {least} to {most}")

    def tuning(self) -> "Tuning":
        """The same figures as a one-row array, for kernels."""
        return np.array([astuple(self)], TUNING)


_LIMITS = (("queue_length", 1, 16), ("window", 1, 448), ("tick", 1, 16), ("population", 4, 1000))
TUNING = record(**{field.name: field.type for field in fields(CombatConfig)})
Tuning = Annotated[np.ndarray, Array(TUNING)]
