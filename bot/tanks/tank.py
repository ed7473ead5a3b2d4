"""What the controller remembers about one tank, and what it sees of it in this step."""

import math
from dataclasses import dataclass

from bot.tanks.decision import Goal, Mind
from bot.tanks.morph import Morph
from bot.tanks.survey import Surroundings
from bot.world import Point

_ARRIVED = 0.35  # cells


@dataclass
class Post:
    at: Point
    goal: Goal
    nearest: float = math.inf  # that the tank has come so far
    progressed: int = 0  # the loop at which it last came nearer


@dataclass
class Tank:
    tag: int
    at: Point
    around: Surroundings
    mind: Mind
    morph: Morph | None = None
    post: Post | None = None
    last_useful: int = 0  # the loop at which it last fired or morphed

    @property
    def sieged(self) -> bool:
        """Or on its way to it."""
        return self.mind.sieged.on

    @property
    def is_set(self) -> bool:
        return self.mind.sieged.on and self.morph is None

    @property
    def at_post(self) -> bool:
        return self.post is not None and math.dist(self.at, self.post.at) <= _ARRIVED

    @property
    def place(self) -> Point:
        """Where it stands or is going."""
        return self.post.at if self.post and not self.sieged else self.at
