"""What the controller remembers about one tank, and what it sees of it in this step."""

import math
from dataclasses import dataclass, field

from bot.commitment import Commitment
from bot.tanks.decision import Goal, Mind
from bot.tanks.morph import Morph
from bot.tanks.survey import Surroundings
from bot.world import Point

_ARRIVED = 0.35  # cells
_AN_ARMY = 170.0  # hit points: one tank is not a stray, whatever our volley


@dataclass
class Post:
    at: Point
    goal: Goal
    left: float = math.inf  # cells to go, when the tank was last seen to move
    progressed: int = 0  # the loop of that


@dataclass(eq=False)
class Tank:
    tag: int
    at: Point
    around: Surroundings
    mind: Mind
    morph: Morph | None = None
    post: Post | None = None
    embroiled: Commitment = field(default_factory=Commitment)
    last_useful: int = 0  # the loop at which it last fired or morphed

    @property
    def sieged(self) -> bool:
        """Or on its way to it."""
        return self.mind.sieged.on

    @property
    def is_set(self) -> bool:
        return self.mind.sieged.on and self.morph is None

    @property
    def opposed(self) -> bool:
        """There is an army about, and not just a stray."""
        return self.around.near_life > min(self.around.volley, _AN_ARMY)

    @property
    def engaged(self) -> bool:
        """The fight has come to it, so it is too late to look for a better place."""
        around = self.around
        return (
            around.pressed or self.embroiled.on or (around.joined and around.life > around.volley)
        )

    @property
    def at_post(self) -> bool:
        return self.post is not None and math.dist(self.at, self.post.at) <= _ARRIVED

    @property
    def place(self) -> Point:
        """Where it stands or is going."""
        return self.post.at if self.post and not self.sieged else self.at
