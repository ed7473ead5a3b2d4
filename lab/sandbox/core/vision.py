"""Fog and detection. Each cell counts its watchers; a unit restamps when it changes cell."""

import math

from bot.kernels import Record, helper
from lab.sandbox.core.neighbours import find_owned
from lab.sandbox.core.space import cell_at, gap
from lab.sandbox.core.state import NOBODY, SIDE

ABOVE_ALL = 255
# Cliff levels are 16 height steps apart, so the top of a ramp shows from halfway up.
HALF_A_CLIFF = 8
UNFINISHED_SIGHT = 4.0
TOWER_REACH = 1.5


@helper
def stamp(game: Record, eye: Record, change: int) -> None:
    """Add or remove an eye's sight and detection."""
    player = game.players[eye.owner]
    column, row, level = eye.cell % SIDE, eye.cell // SIDE, eye.height
    for layer in range(2):
        radius = eye.detection if layer else eye.sight
        if radius <= 0.0:
            continue
        counts = player.detectors if layer else player.watchers
        for y in range(max(row - int(radius), 0), min(row + int(radius) + 1, SIDE)):
            half = int(math.sqrt(radius * radius - (y - row) ** 2))
            first, last = y * SIDE + max(column - half, 0), y * SIDE + min(column + half, SIDE - 1)
            line, heights = counts[first : last + 1], game.height[first : last + 1]
            explored = player.explored[first : last + 1]
            for x in range(len(line)):
                seen = heights[x] <= level
                line[x] += change * seen
                explored[x] |= seen


@helper
def _tower_holder(game: Record, tower: Record) -> int:
    holder = 0
    for owner in range(1, 3):
        for index in range(find_owned(game, owner, tower.x, tower.y, tower.radius + 2.0, 0)):
            other = game.units[game.found[index]]
            if not game.kinds[other.kind].flying and gap(game, other, tower) < TOWER_REACH:
                holder |= owner
    return holder if holder < 3 else 0


@helper
def look(game: Record, unit: Record) -> None:
    """Bring the unit's stamp up to date."""
    kind, eye = game.kinds[unit.kind], unit.eye
    owner = _tower_holder(game, unit) if kind.tower else unit.owner
    cell, sight, detection = cell_at(unit.x, unit.y), kind.sight, kind.detection
    if not unit.alive or unit.inside != NOBODY or owner == 0:
        sight = detection = 0.0
    elif unit.progress < 1.0:
        sight, detection = min(sight, UNFINISHED_SIGHT), 0.0
    elif unit.unpowered:
        detection = 0.0
    height = ABOVE_ALL if kind.overlooks else game.height[cell] + HALF_A_CLIFF
    same_place = eye.cell == cell and eye.height == height and eye.owner == owner
    if not (same_place and eye.sight == sight and eye.detection == detection):
        stamp(game, eye, -1)
        eye.cell, eye.height, eye.owner = cell, height, owner
        eye.sight, eye.detection = sight, detection
        stamp(game, eye, 1)


@helper
def watches(game: Record, owner: int, x: float, y: float) -> bool:
    player = game.players[owner]
    return player.all_seeing or player.watchers[cell_at(x, y)] > 0


@helper
def watches_area(game: Record, owner: int, x: float, y: float, half: float) -> bool:
    """Whether the centre or any corner of a square is in sight."""
    if watches(game, owner, x, y):
        return True
    if half > 0.0:
        for corner in range(4):
            at_x = min(max(x + (half if corner & 1 else -half), 0.0), SIDE - 1.0)
            at_y = min(max(y + (half if corner & 2 else -half), 0.0), SIDE - 1.0)
            if watches(game, owner, at_x, at_y):
                return True
    return False


@helper
def in_sight(game: Record, owner: int, unit: Record) -> bool:
    if unit.owner == owner or unit.revealed:
        return True
    return watches_area(game, owner, unit.x, unit.y, game.kinds[unit.kind].half_height - 0.5)


@helper
def is_concealed(game: Record, unit: Record) -> bool:
    return (game.kinds[unit.kind].cloaked and unit.progress >= 1.0) or unit.cloaked


@helper
def is_detected(game: Record, owner: int, unit: Record) -> bool:
    return unit.revealed or game.players[owner].detectors[cell_at(unit.x, unit.y)] > 0


@helper
def sees(game: Record, owner: int, unit: Record) -> bool:
    """Whether a player may target the unit."""
    if not unit.alive or unit.inside != NOBODY or not in_sight(game, owner, unit):
        return False
    return unit.owner == owner or not is_concealed(game, unit) or is_detected(game, owner, unit)


@helper
def remember(game: Record) -> None:
    """Update what each player last saw of the structures that are not theirs."""
    for slot in range(game.slot_count):
        unit = game.units[slot]
        kind = game.kinds[unit.kind]
        for owner in range(1, 3):
            memory = unit.memory[owner]
            if not (memory.known or kind.remembered):
                continue
            before = memory.kind if memory.known and memory.witnessed else -1
            if kind.remembered and sees(game, owner, unit):
                memory.known = memory.witnessed = True
                memory.kind, memory.progress = unit.kind, unit.progress
                memory.x, memory.y = unit.x, unit.y
            elif memory.known:
                half = game.kinds[memory.kind].half_height - 0.5
                if unit.owner == owner or watches_area(game, owner, memory.x, memory.y, half):
                    memory.known = False
            after = memory.kind if memory.known and memory.witnessed else -1
            if before != after:
                game.players[owner].memory_version += 1
