"""Walking and flying towards a goal."""

import math

from bot.kernels import Record, helper
from lab.sandbox.core.crowd import step_around
from lab.sandbox.core.paths import choose_waypoint
from lab.sandbox.core.space import cell_at, gap, length, line_is_clear

REPLAN_LOOPS = 24
PROGRESS_LOOPS = 8
WAYPOINT_REACHED = 0.25
GOAL_DRIFT = 1.0
# A goal just inside a wall counts as reached on touching the wall.
WALL_REACH = 0.45
NEARLY_THERE = 2.5
PATIENCE_LOOPS = 64


@helper
def _plan(game: Record, unit: Record, x: float, y: float, spare: float) -> None:
    unit.planned_x, unit.planned_y = x, y
    unit.planned_version, unit.replan_loop = game.walls_version, game.loop + REPLAN_LOOPS
    unit.at_dead_end = False
    snagged = unit.stalled > 0 and game.near_wall[cell_at(unit.x, unit.y)] != 0
    unit.direct = not snagged and line_is_clear(game, unit, x, y, spare)
    if not unit.direct and not choose_waypoint(game, unit, x, y):
        unit.direct = unit.at_dead_end = True


@helper
def _watch_progress(game: Record, unit: Record, top_speed: float) -> None:
    unit.walked += 1
    if unit.walked % PROGRESS_LOOPS == 0:
        covered = length(unit.x - unit.mark_x, unit.y - unit.mark_y)
        stuck = unit.speed > 0.0 and covered < 0.15 * PROGRESS_LOOPS * min(top_speed, unit.speed)
        unit.stalled = unit.stalled + PROGRESS_LOOPS if stuck else 0
        if stuck:
            unit.replan_loop = game.loop
        unit.mark_x, unit.mark_y = unit.x, unit.y


@helper
def _pick_speed(game: Record, unit: Record, dx: float, dy: float, braking_room: float) -> float:
    kind = game.kinds[unit.kind]
    top = kind.speed * unit.pace
    if kind.creep_pace != 1.0 and game.creep[cell_at(unit.x, unit.y)]:
        top *= kind.creep_pace
    if kind.acceleration >= top:
        unit.speed = top
    else:
        alignment = dx * unit.heading_x + dy * unit.heading_y
        kept = unit.speed * alignment if unit.speed > 0.0 else unit.speed
        if alignment < 0.0 and not kind.flying:
            # A speed below zero counts the loops that turning round takes.
            kept = -kind.acceleration * math.acos(max(alignment, -1.0)) / kind.turn_rate
        stoppable = math.sqrt(2.0 * kind.acceleration * braking_room)
        unit.speed = min(kept + kind.acceleration, top, max(stoppable, kind.acceleration))
    unit.heading_x, unit.heading_y = dx, dy
    return top


@helper
def travel(game: Record, unit: Record, x: float, y: float, spare: float, room: float) -> bool:
    """One loop's movement. Walls within `spare` of the goal are ignored, and the unit slows so as
    to stop within `room`. Tells whether no wall was touched."""
    if game.kinds[unit.kind].flying:
        unit.direct, unit.at_dead_end = True, False
    elif (
        game.loop >= unit.replan_loop
        or unit.planned_version != game.walls_version
        or abs(x - unit.planned_x) + abs(y - unit.planned_y) > GOAL_DRIFT
        or (not unit.direct and length(unit.way_x - unit.x, unit.way_y - unit.y) < WAYPOINT_REACHED)
    ):
        _plan(game, unit, x, y, spare)
    unit.goal_x, unit.goal_y = x, y
    if unit.direct:
        unit.way_x, unit.way_y, unit.way_left = x, y, length(x - unit.x, y - unit.y)
    dx, dy = unit.way_x - unit.x, unit.way_y - unit.y
    distance = length(dx, dy)
    if distance < 1e-9:
        return True
    _watch_progress(game, unit, _pick_speed(game, unit, dx / distance, dy / distance, room))
    unit.walking = unit.jostled = unit.turned_by_walking = True
    stride = min(max(unit.speed, 0.0), distance)
    return step_around(game, unit, unit.heading_x * stride, unit.heading_y * stride)


@helper
def walk_to(game: Record, unit: Record, x: float, y: float, within: float) -> bool:
    """Head for a point. True once there, or as near as the unit can get."""
    distance = length(x - unit.x, y - unit.y)
    if distance > within + 0.01:
        room = distance - within if unit.order_count <= 1 else math.inf
        free = travel(game, unit, x, y, max(within, WALL_REACH), room)
        distance = length(x - unit.x, y - unit.y)
        unit.lingered = unit.lingered + 1 if distance < within + NEARLY_THERE else 0
        gave_up = unit.lingered > PATIENCE_LOOPS or (unit.at_dead_end and unit.stalled > 0)
        at_wall = not free and (distance < within + WALL_REACH or unit.at_dead_end)
        if not (distance <= within + 0.01 or gave_up or at_wall or unit.crowded_out):
            return False
    unit.rest_x, unit.rest_y = x, y
    return True


@helper
def close_in(game: Record, unit: Record, other: Record, reach: float) -> bool:
    """Head for another unit. True once its edge is within reach."""
    if gap(game, unit, other) <= reach:
        return True
    spare = other.radius * 1.2 + unit.radius + 0.1
    travel(game, unit, other.x, other.y, spare, math.inf)
    return False


@helper
def is_cut_off(unit: Record) -> bool:
    return unit.at_dead_end and unit.stalled > PROGRESS_LOOPS


@helper
def facing(unit: Record) -> float:
    """Walking records only a heading: the angle is worked out when somebody needs it."""
    if unit.turned_by_walking:
        return math.atan2(unit.heading_y, unit.heading_x) % math.tau
    return unit.facing


@helper
def turn_to(game: Record, unit: Record, x: float, y: float) -> bool:
    """One loop's turning. True once the unit faces the point."""
    rate = game.kinds[unit.kind].turn_rate
    current = facing(unit)
    error = (math.atan2(y - unit.y, x - unit.x) - current + math.pi) % math.tau - math.pi
    unit.facing = (current + min(max(error, -rate), rate)) % math.tau
    unit.turned_by_walking = False
    return abs(error) <= rate
