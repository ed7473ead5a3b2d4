"""What the army manager hands to the combat manager and the tank controller."""

from dataclasses import dataclass
from enum import Enum

from bot.kernels import Ints
from bot.world import Point


class Stance(Enum):
    GUARD = "guard"  # hold the destination, and fight what comes near without chasing it
    ATTACK = "attack"  # march on the destination, fighting what is in the way
    RETREAT = "retreat"  # get to the destination alive
    SCOUT = "scout"  # look at the destination, and take only easy kills


@dataclass(frozen=True, eq=False)
class Squad:
    name: str  # the same from step to step
    rows: Ints  # of this step's `world.own`
    stance: Stance
    destination: Point
    facing: Point  # where the enemy is, or is expected from
