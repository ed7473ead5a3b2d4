"""Path finding, by distance fields that units with nearby goals share.

Small units search the cells. Large ones search the corners between cells, a corner being open when
its four cells are, so they need a lane two cells wide.
"""

import math

from bot.kernels import Record, helper
from lab.sandbox.core.space import length, line_is_clear
from lab.sandbox.core.state import CELLS, FIELDS, SIDE, Mover

STRAIGHT = 5
DIAGONAL = 7
UNREACHED = 65535
# A field is searched this far past the unit that asked, to serve those behind it.
MARGIN = 12 * STRAIGHT
# A field to somewhere else will do while that is this many times closer to the goal than we are.
SHARING = 5
LOOK_AHEAD = 18
STEPS_X = (1, -1, 0, 0, 1, 1, -1, -1)
STEPS_Y = (0, 0, 1, -1, 1, -1, 1, -1)


@helper
def node_x(mover: int, node: int) -> float:
    return node % SIDE + (0.0 if mover == Mover.LARGE else 0.5)


@helper
def node_y(mover: int, node: int) -> float:
    return node // SIDE + (0.0 if mover == Mover.LARGE else 0.5)


@helper
def nearest_node(game: Record, mover: int, x: float, y: float, region: int) -> int:
    """The open node nearest a point, in a connected region or (0) in any; -1 if there is none."""
    regions = game.regions[mover]
    best, best_distance = -1, math.inf
    for ring in range(SIDE):
        if ring - 1.0 > best_distance:
            break
        for row in range(max(int(y) - ring, 0), min(int(y) + ring + 1, SIDE)):
            stride = 1 if abs(row - int(y)) == ring else 2 * ring
            for column in range(int(x) - ring, int(x) + ring + 1, stride):
                node = row * SIDE + column
                if 0 <= column < SIDE and regions[node] and (not region or region == regions[node]):
                    distance = length(node_x(mover, node) - x, node_y(mover, node) - y)
                    if distance < best_distance:
                        best, best_distance = node, distance
    return best


@helper
def _seed(game: Record, field: Record, x: float, y: float, region: int) -> int:
    """Queue the reachable nodes nearest the goal: for a structure, those all around it."""
    mover = field.mover
    nearest = nearest_node(game, mover, x, y, region)
    reach = length(node_x(mover, nearest) - x, node_y(mover, nearest) - y)
    reach += 0.8 if reach > 0.75 else 0.01
    count = 0
    for row in range(max(int(y - reach), 0), min(int(y + reach) + 2, SIDE)):
        for column in range(max(int(x - reach), 0), min(int(x + reach) + 2, SIDE)):
            node = row * SIDE + column
            close = length(node_x(mover, node) - x, node_y(mover, node) - y) <= reach
            if close and game.regions[mover][node] == region:
                field.cost[node] = 0
                game.frontier[count] = node
                count += 1
    return count


@helper
def search(game: Record, field: Record, mover: int, start: int, x: float, y: float) -> None:
    """Fill a field outwards from the goal until it covers the start."""
    cost, frontier, exits = field.cost, game.frontier, game.exits[mover]
    for node in range(CELLS):
        cost[node] = UNREACHED
    field.mover, field.version, field.goal = mover, game.walls_version, int(y) * SIDE + int(x)
    head, tail = 0, _seed(game, field, x, y, game.regions[mover][start])
    while head < tail:
        node = frontier[head & (CELLS - 1)]
        head += 1
        here = cost[node]
        if here > cost[start] + MARGIN:
            continue
        for way in range(8):
            if exits[node] >> way & 1:
                neighbour = node + STEPS_Y[way] * SIDE + STEPS_X[way]
                there = here + (STRAIGHT if way < 4 else DIAGONAL)
                if there < cost[neighbour]:
                    cost[neighbour] = there
                    frontier[tail & (CELLS - 1)] = neighbour
                    tail += 1


@helper
def downhill(game: Record, field: Record, node: int) -> int:
    best, lowest = node, UNREACHED * 2
    if field.cost[node] > 0:
        for way in range(8):
            if game.exits[field.mover][node] >> way & 1:
                neighbour = node + STEPS_Y[way] * SIDE + STEPS_X[way]
                total = field.cost[neighbour] + (STRAIGHT if way < 4 else DIAGONAL)
                if total < lowest:
                    best, lowest = neighbour, total
    return best


@helper
def _field_for(game: Record, mover: int, start: int, x: float, y: float) -> int:
    goal = int(y) * SIDE + int(x)
    oldest, shared = 0, -1
    for index in range(FIELDS):
        field = game.fields[index]
        if field.used < game.fields[oldest].used:
            oldest = index
        current = field.version == game.walls_version and field.mover == mover
        if current and field.cost[start] != UNREACHED:
            if field.goal == goal:
                return index
            if field.cost[goal] * SHARING + MARGIN < field.cost[start]:
                shared = index
    if shared >= 0:
        return shared
    search(game, game.fields[oldest], mover, start, x, y)
    return oldest


@helper
def choose_waypoint(game: Record, unit: Record, x: float, y: float) -> bool:
    """Aim at the farthest point of the path in plain view. False if no step leads any closer."""
    mover = game.kinds[unit.kind].mover
    start = nearest_node(game, mover, unit.x, unit.y, 0)
    if start < 0:
        return False
    field = game.fields[_field_for(game, mover, start, x, y)]
    game.searches += 1
    field.used = game.searches
    node = chosen = start
    unit.way_left = field.cost[start] / STRAIGHT
    for step in range(LOOK_AHEAD):
        node = downhill(game, field, node)
        last = field.cost[node] == 0
        if step < 3 or step % 3 == 2 or last:
            if not line_is_clear(game, unit, node_x(mover, node), node_y(mover, node), 0.0):
                break
            chosen = node
        if last:
            break
    unit.way_x, unit.way_y = node_x(mover, chosen), node_y(mover, chosen)
    # With nothing in plain view, walls slide the unit along; failing that, it centres itself first.
    centred = length(unit.way_x - unit.x, unit.way_y - unit.y) < 0.3
    if chosen == start and (centred or unit.stalled == 0):
        unit.way_x, unit.way_y = node_x(mover, node), node_y(mover, node)
    return field.cost[start] > 0
