"""Derives the path finder's graphs from the solid cells."""

from bot.kernels import Record, helper, kernel
from lab.sandbox.core.paths import STEPS_X, STEPS_Y
from lab.sandbox.core.state import CELLS, CLIFF, SIDE, Games, Mover

MOVERS = len(Mover)
OPEN = -1


@helper
def _is_open(game: Record, mover: int, node: int) -> bool:
    solid = game.solid
    if mover == Mover.LARGE:
        return not (solid[node] | solid[node - 1] | solid[node - SIDE] | solid[node - SIDE - 1])
    return solid[node] == 0 or (mover == Mover.JUMPER and solid[node] == CLIFF)


@helper
def _exits(game: Record, mover: int, node: int) -> int:
    """Nothing slips between two corners that touch. A large unit's nodes leave room for that."""
    exits = 0
    for way in range(8):
        across, up = STEPS_X[way], STEPS_Y[way] * SIDE
        roomy = mover == Mover.LARGE or (
            _is_open(game, mover, node + across) and _is_open(game, mover, node + up)
        )
        if roomy and _is_open(game, mover, node + across + up):
            exits |= 1 << way
    return exits


@helper
def _label_regions(game: Record, mover: int) -> None:
    regions, exits, stack = game.regions[mover], game.exits[mover], game.frontier
    for node in range(CELLS):
        regions[node] = OPEN if exits[node] else 0
    for first in range(CELLS):
        if regions[first] != OPEN:
            continue
        regions[first], stack[0], depth = first, first, 1
        while depth:
            depth -= 1
            node = stack[depth]
            for way in range(8 if mover == Mover.LARGE else 4):
                neighbour = node + STEPS_Y[way] * SIDE + STEPS_X[way]
                if exits[node] >> way & 1 and regions[neighbour] == OPEN:
                    regions[neighbour], stack[depth] = first, neighbour
                    depth += 1


@kernel
def rewall(games: Games, left: int, bottom: int, right: int, top: int) -> None:
    """Take in a change to the solid cells of a rectangle."""
    game = games[0]
    for y in range(max(bottom - 2, 1), min(top + 3, SIDE - 1)):
        for x in range(max(left - 2, 1), min(right + 3, SIDE - 1)):
            node = y * SIDE + x
            near = game.solid[node]
            for way in range(8):
                near |= game.solid[node + STEPS_Y[way] * SIDE + STEPS_X[way]]
            game.near_wall[node] = near
            for mover in range(MOVERS):
                is_open = _is_open(game, mover, node)
                game.exits[mover][node] = _exits(game, mover, node) if is_open else 0
    for mover in range(MOVERS):
        _label_regions(game, mover)
    game.walls_version += 1
