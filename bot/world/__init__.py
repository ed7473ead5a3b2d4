"""What we know: this step's units, the enemy as remembered, terrain, bases, paths and threat."""

from bot.world.units import UNIT, Point, Units
from bot.world.world import World

__all__ = ["UNIT", "Point", "Units", "World"]
