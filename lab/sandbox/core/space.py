"""Where a ground unit may stand, and how far apart things are."""

import math

from bot.kernels import Record, helper
from lab.sandbox.core.state import CLIFF, SIDE, Mover

LINE_SAMPLE = 0.4
# A line test is a little more lenient than the walls, which slide a unit past their corners.
LINE_LENIENCE = 0.85
WALL_TOLERANCE = 0.06
FARTHEST_EVICTION = 24


@helper
def cell_at(x: float, y: float) -> int:
    return int(y) * SIDE + int(x)


@helper
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


@helper
def box_distance(dx: float, dy: float, half_width: float, half_height: float) -> float:
    return length(max(abs(dx) - half_width, 0.0), max(abs(dy) - half_height, 0.0))


@helper
def gap(game: Record, unit: Record, other: Record) -> float:
    """Edge to edge. A structure's corners count, or nobody could reach it diagonally."""
    dx, dy = other.x - unit.x, other.y - unit.y
    between = length(dx, dy) - other.radius
    kind = game.kinds[other.kind]
    if kind.half_width > 0.0:
        between = min(between, box_distance(dx, dy, kind.half_width, kind.half_height))
    return between - unit.radius


@helper
def is_wall(game: Record, kind: Record, cell: int) -> bool:
    solid = game.solid[cell]
    return solid != 0 and not (solid == CLIFF and kind.mover == Mover.JUMPER)


@helper
def wall_distance(game: Record, kind: Record, x: float, y: float) -> float:
    """To the nearest wall, or 1 if none is closer."""
    centre = cell_at(x, y)
    nearest = 1.0
    if game.near_wall[centre]:
        for row in range(-1, 2):
            for column in range(-1, 2):
                if is_wall(game, kind, centre + row * SIDE + column):
                    dx, dy = int(x) + column + 0.5 - x, int(y) + row + 0.5 - y
                    nearest = min(nearest, box_distance(dx, dy, 0.5, 0.5))
    return nearest


@helper
def in_bounds(game: Record, x: float, y: float) -> bool:
    return game.left <= x < game.right and game.bottom <= y < game.top


@helper
def fits(game: Record, kind: Record, x: float, y: float) -> bool:
    return in_bounds(game, x, y) and wall_distance(game, kind, x, y) >= kind.girth - WALL_TOLERANCE


@helper
def line_is_clear(game: Record, unit: Record, x: float, y: float, spare: float) -> bool:
    """Whether the unit can walk straight to within `spare` of a point."""
    kind = game.kinds[unit.kind]
    distance = length(x - unit.x, y - unit.y)
    for sample in range(1, int((distance - spare) / LINE_SAMPLE) + 1):
        share = sample * LINE_SAMPLE / distance
        at_x, at_y = unit.x + (x - unit.x) * share, unit.y + (y - unit.y) * share
        if wall_distance(game, kind, at_x, at_y) < kind.girth * LINE_LENIENCE:
            return False
    return True


@helper
def shift(game: Record, unit: Record, dx: float, dy: float) -> bool:
    """Move a unit, sliding along walls. Tells whether it got there untouched."""
    kind = game.kinds[unit.kind]
    wanted_x = min(max(unit.x + dx, game.left + 0.01), game.right - 0.01)
    wanted_y = min(max(unit.y + dy, game.bottom + 0.01), game.top - 0.01)
    x, y = wanted_x, wanted_y
    centre = cell_at(x, y)
    if not kind.flying and game.near_wall[centre]:
        for row in range(-1, 2):
            for column in range(-1, 2):
                if is_wall(game, kind, centre + row * SIDE + column):
                    left, bottom = int(wanted_x) + column, int(wanted_y) + row
                    away_x = x - min(max(x, left), left + 1.0)
                    away_y = y - min(max(y, bottom), bottom + 1.0)
                    distance = length(away_x, away_y)
                    if 0.0 < distance < kind.girth:
                        x += away_x * (kind.girth / distance - 1.0)
                        y += away_y * (kind.girth / distance - 1.0)
        if not fits(game, kind, x, y):
            return False
    body = game.bodies[unit.slot]
    unit.x, unit.y, body.x, body.y = x, y, x, y
    return x == wanted_x and y == wanted_y


@helper
def evict(game: Record, unit: Record) -> None:
    """Put a unit that stands in a wall on the nearest ground that holds it."""
    kind = game.kinds[unit.kind]
    if kind.flying or fits(game, kind, unit.x, unit.y):
        return
    for ring in range(1, FARTHEST_EVICTION * 4):
        distance = ring / 4
        spokes = 8 + 2 * ring
        for spoke in range(spokes):
            angle = unit.facing + math.tau * spoke / spokes
            x, y = unit.x + distance * math.cos(angle), unit.y + distance * math.sin(angle)
            if fits(game, kind, x, y):
                unit.x, unit.y = x, y
                unit.jostled = True
                return
