"""Choosing a step that can be taken."""

import math
from typing import Annotated

import numpy as np

from bot.combat.minds import MOVE
from bot.kernels import Array, Record, helper

Ground = Annotated[np.ndarray, Array(np.bool_, 2)]  # the walkable cells

_TURNS = (0.0, 0.6, -0.6, 1.2, -1.2, 1.8, -1.8)  # radians, tried in order


@helper
def walkable(ground: Ground, x: float, y: float) -> bool:
    return 0.0 <= x < ground.shape[1] and 0.0 <= y < ground.shape[0] and ground[int(y), int(x)]


@helper
def clear_line(ground: Ground, x: float, y: float, dx: float, dy: float) -> bool:
    samples = int(math.hypot(dx, dy)) + 1
    clear = True
    for sample in range(1, samples + 1):
        clear = clear and walkable(ground, x + dx * sample / samples, y + dy * sample / samples)
    return clear


@helper
def step_along(
    mind: Record, ground: Ground, x: float, y: float, flying: bool, dx: float, dy: float
) -> None:
    """Move from (x, y) by (dx, dy), turned as little as is needed to stay off cliffs."""
    for turn in _TURNS:
        cos, sin = math.cos(turn), math.sin(turn)
        ahead_x, ahead_y = dx * cos - dy * sin, dx * sin + dy * cos
        if flying or clear_line(ground, x, y, ahead_x, ahead_y):
            dx, dy = ahead_x, ahead_y
            break
    mind.action = MOVE
    mind.x = min(max(x + dx, 1.0), ground.shape[1] - 1.0)
    mind.y = min(max(y + dy, 1.0), ground.shape[0] - 1.0)
