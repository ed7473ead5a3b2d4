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
    focus: float = 2.0  # how much dearer the life of the enemies that should die first is
    haste: float = 5.0  # the weight of killing early, without which kills are put off
    self_regard: float = 0.3  # the weight of losses that rest on guessing the enemy's targets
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
    kite_margin: float = 3.0  # an enemy this far out of its range counts as a threat
    kite_ratio: float = 0.3  # kite when short-ranged threats reach this multiple of the rest
    edge_depth: float = 0.6  # between shots under fire, stay no deeper inside range than this
    press_depth: float = 1.5  # when not under fire, close to this far inside it
    wounded_share: float = 0.85  # a unit below this that is being hit steps back between shots
    wounded_memory: float = 16.0
    arc_time: float = 70.0  # how long an army may spend fanning out
    arc_widest: float = 2.5  # radians
    arc_clearance: float = 0.5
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
