"""The game loop, and the other kernels that Python calls."""

from bot.kernels import Record, helper, kernel
from bot.kernels.chance import below
from lab.sandbox.core import space, vision
from lab.sandbox.core.behaviour import act
from lab.sandbox.core.buffs import sum_buffs
from lab.sandbox.core.crowd import jostle
from lab.sandbox.core.damage import fly_missiles
from lab.sandbox.core.mining import work_inside_refinery
from lab.sandbox.core.neighbours import file_units
from lab.sandbox.core.paths import DIAGONAL, downhill, nearest_node, node_x, node_y, search
from lab.sandbox.core.state import FIELDS, NEUTRAL, NOBODY, Games
from lab.sandbox.core.support import add_progress, recover

REMEMBER_LOOPS = 32
CHORD_STEPS = 4


@helper
def _list_actors(game: Record) -> None:
    game.roster_changed, game.actor_count = False, 0
    for slot in range(game.slot_count):
        unit = game.units[slot]
        if unit.alive and (unit.owner != NEUTRAL or game.kinds[unit.kind].tower):
            game.actors[game.actor_count] = slot
            game.actor_count += 1


@helper
def _update(game: Record, unit: Record) -> None:
    kind = game.kinds[unit.kind]
    if unit.buffs and game.loop >= unit.buffs_change:
        sum_buffs(game, unit)
    unit.walking = unit.ghosting = False
    unit.planted = kind.speed == 0.0 or unit.stunned
    if unit.progress < 1.0:
        unit.planted = True
        if unit.self_building:
            add_progress(game, unit)
        return
    recover(game, unit)
    # The part of a loop by which the weapon was ready early counts towards the next shot.
    unit.cooldown = unit.cooldown - unit.haste if unit.cooldown > 0.0 else 0.0
    if unit.inside != NOBODY:
        holder = game.units[unit.inside]
        if game.kinds[holder.kind].refinery:
            work_inside_refinery(game, unit)
            return
        unit.x, unit.y = holder.x, holder.y
        if not (game.kinds[holder.kind].bunker or kind.escort):
            return
    if unit.stunned:
        unit.winding = False
    elif unit.order_count or kind.armed or unit.autocasts:
        act(game, unit)
    if unit.order_count == 0:
        game.players[unit.owner].idle_worker_loops += kind.worker
        game.players[unit.owner].idle_production_loops += kind.trains
    if not unit.walking:
        unit.speed = 0.0
    if unit.jostled and unit.inside == NOBODY:
        jostle(game, unit)


@kernel
def advance(games: Games, until: int) -> None:
    """Run to a loop, or to the end of the first one that leaves events for Python."""
    game = games[0]
    while game.loop < until and game.event_count == 0:
        game.loop += 1
        if game.roster_changed:
            _list_actors(game)
        file_units(game)
        count = game.actor_count
        index, stride = below(game.rng, count), 1 if below(game.rng, 2) else count - 1
        for _ in range(count):
            unit = game.units[game.actors[index]]
            if unit.alive:
                _update(game, unit)
                vision.look(game, unit)
            index += stride - (count if index + stride >= count else 0)
        fly_missiles(game)
        if game.loop % REMEMBER_LOOPS == 0:
            vision.remember(game)


@kernel
def settle(games: Games, slot: int) -> None:
    """Take in what Python changed about a unit: its place, type, buffs or life."""
    game = games[0]
    unit = game.units[slot]
    kind = game.kinds[unit.kind]
    if unit.alive and unit.inside == NOBODY and kind.half_width == 0.0 and not kind.larva:
        space.evict(game, unit)
    if unit.buffs or unit.pace == 0.0 or unit.buffs_change == game.loop:
        sum_buffs(game, unit)
    vision.look(game, unit)


@kernel
def path_length(games: Games, mover: int, x: float, y: float, to_x: float, to_y: float) -> float:
    """The length of the way between two points on open ground, or 0 if there is none."""
    game = games[0]
    start, end = nearest_node(game, mover, x, y, 0), nearest_node(game, mover, to_x, to_y, 0)
    if start < 0 or game.regions[mover][start] != game.regions[mover][end]:
        return 0.0
    field = game.fields[FIELDS]
    search(game, field, mover, start, to_x, to_y)
    node, total = start, 0.0
    # Chords over a few steps straighten the staircase of a grid path.
    while field.cost[node] > CHORD_STEPS * DIAGONAL:
        for _ in range(CHORD_STEPS):
            node = downhill(game, field, node)
        total += space.length(node_x(mover, node) - x, node_y(mover, node) - y)
        x, y = node_x(mover, node), node_y(mover, node)
    return total + space.length(to_x - x, to_y - y)
