"""When and where tanks siege."""

from bot.tanks.config import TankConfig
from bot.tanks.controller import TankController

__all__ = ["TankConfig", "TankController"]
