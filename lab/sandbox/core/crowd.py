"""Bodies: friends give way, while enemies and units that stand their ground are walked around."""

import math

from bot.kernels import Record, helper
from lab.sandbox.core.neighbours import find_bodies
from lab.sandbox.core.space import length, shift

LOOKOUT = 0.35
LINE_SURVEY = 4.0
TOLERATED_OVERLAP = 0.03
STRONGEST_PUSH = 0.15
YIELDING_OVERLAP = 0.12
SIDESTEP = 0.6
AIR_PUSH = 0.02
SIDE_MEMORY_LOOPS = 12
# A walker that has been stuck this long, with nobody ahead of it, squeezes past friends.
SQUEEZE_LOOPS = 16
LARGEST_CROWD = 6.0


@helper
def _is_obstacle(unit: Record, other: Record) -> bool:
    return (other.planted or other.owner != unit.owner) and other.alive and not other.ghosting


@helper
def _obstacle_ahead(game: Record, unit: Record, count: int, dx: float, dy: float) -> int:
    """The obstacle that a step would press into hardest, or -1."""
    worst, deepest = -1, 0.0
    for index in range(count):
        other = game.units[game.found[index]]
        to_x, to_y = other.x - unit.x, other.y - unit.y
        ahead = to_x * dx + to_y * dy > 1e-6
        if ahead and _is_obstacle(unit, other) and other.slot != unit.target:
            depth = unit.radius + other.radius - length(to_x - dx, to_y - dy)
            if depth > deepest:
                worst, deepest = other.slot, depth
    return worst


@helper
def _shorter_way_round(game: Record, unit: Record, first: Record, dx: float, dy: float) -> float:
    """1 for left and -1 for right: away from the bulk of those who stand in the way."""
    bulk = (first.x - unit.x) * dy - (first.y - unit.y) * dx
    for index in range(find_bodies(game, unit, LINE_SURVEY)):
        other = game.units[game.found[index]]
        if _is_obstacle(unit, other) and not other.walking:
            bulk += (other.x - unit.x) * dy - (other.y - unit.y) * dx
    return 1.0 if bulk > 0.0 else -1.0


@helper
def step_around(game: Record, unit: Record, dx: float, dy: float) -> bool:
    """Take a step, following the edge of any obstacle. Tells whether no wall was touched."""
    queue = length(unit.queue_x, unit.queue_y)
    if queue > 0.0:
        into = max(dx * unit.queue_x + dy * unit.queue_y, 0.0) / (queue * max(queue, 1.0))
        dx, dy = dx - unit.queue_x * into, dy - unit.queue_y * into
    if not unit.hemmed:
        return shift(game, unit, dx, dy)
    count, stride = find_bodies(game, unit, LOOKOUT), length(dx, dy)
    for attempt in range(4):
        slot = _obstacle_ahead(game, unit, count, dx, dy)
        if slot < 0:
            free = shift(game, unit, dx, dy)
            if not free and attempt > 0 and game.loop >= unit.side_locked:
                unit.side, unit.side_locked = -unit.side, game.loop + SIDE_MEMORY_LOOPS
            return free
        other = game.units[slot]
        to_x, to_y = other.x - unit.x, other.y - unit.y
        if game.loop > unit.side_until:
            unit.side = _shorter_way_round(game, unit, other, dx, dy)
            count = find_bodies(game, unit, LOOKOUT)
        unit.side_until = game.loop + SIDE_MEMORY_LOOPS
        scale = unit.side * stride / length(to_x, to_y)
        dx, dy = -to_y * scale, to_x * scale
    return True


@helper
def _notice_arrival(unit: Record, other: Record) -> None:
    """A unit has arrived once it bumps into the crowd that already stands at its goal."""
    if unit.walking and not other.walking:
        same_goal = length(other.rest_x - unit.goal_x, other.rest_y - unit.goal_y) < 0.5
        distance = length(unit.goal_x - unit.x, unit.goal_y - unit.y)
        covered = length(other.x - unit.goal_x, other.y - unit.goal_y) < other.radius
        if (same_goal and distance < LARGEST_CROWD) or (covered and other.planted):
            unit.crowded_out = True


@helper
def _share_of_push(unit: Record, friend: Record) -> float:
    """The idle make way for walkers, and walkers for whoever is nearer their goal."""
    if unit.walking != friend.walking:
        return 0.15 if unit.walking else 0.85
    if unit.walking and unit.way_left != friend.way_left:
        return 0.25 if unit.way_left < friend.way_left else 0.75
    return 0.5


@helper
def _queue_behind(unit: Record, friend: Record, dx: float, dy: float, overlap: float) -> None:
    """A walker does not press into one who is ahead of it, or crowds would be crushed together.
    The unit vector points away from the friend."""
    ahead = dx * unit.heading_x + dy * unit.heading_y < 0.0
    if ahead and unit.walking and friend.walking and friend.way_left < unit.way_left:
        in_the_way = (dx * unit.heading_y - dy * unit.heading_x) * unit.side > 0.0
        if in_the_way and abs(unit.side_until - friend.side_until) <= 1:
            unit.side = friend.side  # or the two would meet head on, going round opposite ways
        weight = min(overlap / YIELDING_OVERLAP, 1.0)
        unit.queue_x -= dx * weight
        unit.queue_y -= dy * weight


@helper
def _make_room(unit: Record, other: Record, overlap: float) -> None:
    """Add to the push on a unit what one overlapping body asks of it."""
    dx, dy = unit.x - other.x, unit.y - other.y
    distance = unit.radius + other.radius - overlap
    if distance < 1e-6:
        dx, dy, distance = math.cos(unit.slot), math.sin(unit.slot), 1.0
    dx, dy, push = dx / distance, dy / distance, overlap / 2
    other.jostled |= not other.planted
    if not _is_obstacle(unit, other):
        push = overlap * _share_of_push(unit, other)
        _queue_behind(unit, other, dx, dy, overlap)
        if other.walking:
            # Stepping aside, rather than ahead, lets the other one through.
            aside = SIDESTEP if dy * other.heading_x - dx * other.heading_y > 0.0 else -SIDESTEP
            unit.push_x -= other.heading_y * aside * push
            unit.push_y += other.heading_x * aside * push
    unit.push_x += dx * push
    unit.push_y += dy * push


@helper
def jostle(game: Record, unit: Record) -> None:
    """Part a unit from those that it overlaps."""
    kind = game.kinds[unit.kind]
    unit.jostled = unit.hemmed = False
    unit.push_x = unit.push_y = unit.queue_x = unit.queue_y = 0.0
    if unit.ghosting or not kind.collides or (kind.flying and unit.walking):
        return
    for index in range(find_bodies(game, unit, 0.0 if kind.flying else LOOKOUT)):
        other = game.units[game.found[index]]
        if other.alive and not other.ghosting:
            overlap = unit.radius + other.radius - length(unit.x - other.x, unit.y - other.y)
            unit.hemmed |= _is_obstacle(unit, other) and not kind.flying
            if overlap > -TOLERATED_OVERLAP and not kind.flying:
                _notice_arrival(unit, other)
            if overlap > TOLERATED_OVERLAP:
                _make_room(unit, other, overlap)
    push = length(unit.push_x, unit.push_y)
    leads = unit.queue_x == 0.0 and not unit.hemmed
    squeezes = unit.walking and unit.stalled >= SQUEEZE_LOOPS and leads
    if push > 0.0 and not (unit.planted or squeezes):
        scale = min(1.0, (AIR_PUSH if kind.flying else STRONGEST_PUSH) / push)
        shift(game, unit, unit.push_x * scale, unit.push_y * scale)
        unit.jostled = True
