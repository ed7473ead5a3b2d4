"""A map seen from above, as pixels."""

import numpy as np
from numpy.typing import NDArray

from lab.sandbox.maps.model import GameMap, Kind

_BLOCKED = (22, 24, 30)
_START = (235, 70, 70)
_FLAT, _SLOPE = np.array([0.9, 1.0, 0.85]), np.array([1.15, 1.0, 0.6])
_DARKEST, _BRIGHTEST = 80, 190
_COLOURS = {
    Kind.MINERALS: (70, 170, 255),
    Kind.GEYSER: (40, 220, 90),
    Kind.ROCKS: (150, 85, 40),
    Kind.WATCHTOWER: (255, 235, 90),
}


def pixels(game_map: GameMap) -> NDArray[np.uint8]:
    """RGB rows of the playable area, north first. Higher ground is lighter."""
    walked = game_map.height[game_map.pathable]
    light = np.interp(game_map.height, (walked.min(), walked.max()), (_DARKEST, _BRIGHTEST))
    image = light[..., None] * np.where(game_map.buildable[..., None], _FLAT, _SLOPE)
    image[~game_map.pathable] = _BLOCKED
    for unit in game_map.neutrals:
        if unit.kind in _COLOURS:
            image[unit.footprint(image.shape)] = _COLOURS[unit.kind]
    for x, y in game_map.starts:
        image[int(y) - 2 : int(y) + 3, int(x) - 2 : int(x) + 3] = _START
    x0, y0, x1, y1 = game_map.playable
    return image[y0:y1, x0:x1][::-1].astype(np.uint8)
