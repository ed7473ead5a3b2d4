"""What Python keeps about one player."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from sc2.data import Race


@dataclass(frozen=True)
class Entrant:
    """A player as the game is set up. The cheats are those of the built-in AI's top levels."""

    race: Race
    all_seeing: bool = False
    income: tuple[tuple[int, float], ...] = ()  # (loop, multiplier), interpolated


@dataclass(eq=False)
class Side:
    race: Race = Race.NoRace
    start: tuple[float, float] | None = None
    upgrades: set[int] = field(default_factory=set)
    researching: set[int] = field(default_factory=set)
    cheats: set[str] = field(default_factory=set)
    # Keyed by the score's own field names, with a category where it has one.
    tally: Counter[tuple[str, str]] = field(default_factory=Counter)
    # News since this player's last observation.
    errors: list[tuple[int, int, int]] = field(default_factory=list)  # tag, ability, result
    deaths: list[int] = field(default_factory=list)
    alerts: list[int] = field(default_factory=list)
    chat: list[tuple[int, str]] = field(default_factory=list)
    actions: list[tuple[int, Any]] = field(default_factory=list)
