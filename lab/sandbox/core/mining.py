"""Harvesting, by real trips."""

import math

from bot.kernels import Record, helper
from lab.sandbox.core.movement import is_cut_off, travel
from lab.sandbox.core.orders import finish_order, has_target, report, retarget
from lab.sandbox.core.space import box_distance, gap, length
from lab.sandbox.core.state import NOBODY, Event, Resource, Stage, Verb

PACKING_LOOPS = 8.0
GAS_LOOPS = 32.5
MULE_LOAD = 25
# A worker stops this far from a patch's centre, or sooner if it touches the patch's end.
PATCH_REACH = 1.36
MULE_EXTRA_REACH = 0.2  # its gather range is 0.5; how much of that an SCV lacks is fitted
TOUCH = 0.03
WALL_TOUCH = 0.4
NEXT_PATCH_RANGE = 10.0
# Rather than wait longer than this, a worker tries another patch.
LONGEST_WAIT = 14.0
# A worker that has waited for a patch takes this long to step up to it.
HANDOVER_LOOPS = 3.0
RETURN_AFTER_GATHER = 1  # each race's Return ability has the id after its Gather


@helper
def source_of(game: Record, patch: Record) -> int:
    """The unit that holds the contents: for a refinery, the geyser under it."""
    return patch.link if game.kinds[patch.kind].refinery else patch.slot


@helper
def _reaches(game: Record, unit: Record, other: Record) -> bool:
    """Walk up to a patch, refinery or town hall, braking on the way in."""
    kind = game.kinds[other.kind]
    dx, dy = other.x - unit.x, other.y - unit.y
    if kind.resource == Resource.MINERALS:
        side = box_distance(dx, dy, kind.half_width, kind.half_height) - unit.radius
        room = min(length(dx, dy) - PATCH_REACH, side)
        room -= MULE_EXTRA_REACH * game.kinds[unit.kind].mule
    elif kind.hall:
        room = length(dx, dy) - other.radius - unit.radius
    else:
        room = gap(game, unit, other)
    if room <= TOUCH:
        return True
    free = travel(game, unit, other.x, other.y, other.radius * 1.2 + unit.radius, room)
    return (not free and room < WALL_TOUCH) or unit.speed >= room - TOUCH


@helper
def _occupant(game: Record, unit: Record, patch: Record) -> int:
    """Who is harvesting the patch. MULEs take turns only with each other."""
    slot = patch.mule_miner if game.kinds[unit.kind].mule else patch.miner
    if slot != NOBODY:
        other = game.units[slot]
        if other.alive and other.stage == Stage.HARVESTING and other.patch == patch.slot:
            return slot
    return NOBODY


@helper
def _has_queue(game: Record, unit: Record, patch: Record) -> bool:
    if patch.waiter == NOBODY or patch.waiter == unit.slot:
        return False
    other = game.units[patch.waiter]
    return other.alive and other.stage == Stage.WAITING and other.patch == patch.slot


@helper
def find_patch(game: Record, unit: Record, x: float, y: float, must_be_free: bool) -> int:
    best, least = NOBODY, NEXT_PATCH_RANGE
    for slot in range(game.slot_count):
        patch = game.units[slot]
        if patch.alive and game.kinds[patch.kind].resource == Resource.MINERALS:
            distance = length(patch.x - x, patch.y - y)
            if distance < least and not (must_be_free and _occupant(game, unit, patch) != NOBODY):
                best, least = slot, distance
    return best


@helper
def _nearest_hall(game: Record, unit: Record) -> int:
    best, least = NOBODY, math.inf
    for index in range(game.actor_count):
        hall = game.units[game.actors[index]]
        if hall.owner == unit.owner and game.kinds[hall.kind].hall and hall.progress >= 1.0:
            distance = length(hall.x - unit.x, hall.y - unit.y)
            if hall.alive and distance < least:
                best, least = hall.slot, distance
    return best


@helper
def _head_home(unit: Record) -> None:
    """A gather order turns into a return, unless something else is queued."""
    order = unit.orders[0]
    unit.stage = Stage.TRAVELLING
    if unit.order_count > 1:
        finish_order(unit)
    else:
        order.verb, order.target, order.has_point = Verb.RETURN, NOBODY, False
        order.ability += RETURN_AFTER_GATHER


@helper
def _take_load(game: Record, unit: Record, patch: Record) -> None:
    source, kind = game.units[source_of(game, patch)], game.kinds[patch.kind]
    load = MULE_LOAD if game.kinds[unit.kind].mule else game.kinds[source.kind].load
    unit.load = min(load, source.contents)
    unit.carrying = Resource.GAS if kind.refinery else Resource.MINERALS
    unit.rich_load = game.kinds[source.kind].load > 5
    source.contents -= unit.load
    if source.contents == 0:
        report(game, Event.EXHAUSTED, patch.slot, unit.owner)


@helper
def work_inside_refinery(game: Record, unit: Record) -> None:
    """Orders given meanwhile wait until the worker is out."""
    unit.timer -= 1.0
    if unit.timer <= 0.0:
        refinery = game.units[unit.inside]
        _take_load(game, unit, refinery)
        unit.inside, unit.stage, refinery.tended_loop = NOBODY, Stage.TRAVELLING, game.loop
        if unit.order_count and unit.orders[0].verb == Verb.GATHER:
            _head_home(unit)


@helper
def _take_turn(game: Record, unit: Record, patch: Record) -> None:
    kind, refinery = game.kinds[unit.kind], game.kinds[patch.kind].refinery
    occupant = _occupant(game, unit, patch)
    arriving = unit.stage == Stage.TRAVELLING
    unit.stage, unit.speed = Stage.WAITING, 0.0
    if occupant == NOBODY and patch.progress >= 1.0:
        unit.stage, unit.timer = Stage.HARVESTING, GAS_LOOPS if refinery else kind.harvest_loops
        if not (arriving or refinery):
            unit.timer += HANDOVER_LOOPS
        if kind.mule:
            patch.mule_miner = unit.slot
        else:
            patch.miner = unit.slot
        if refinery:
            # The handover takes as long whichever of the two workers the loop reached first.
            unit.inside = patch.slot
            unit.timer -= 0.0 if patch.tended_loop == game.loop else 1.0
    elif arriving and not refinery:
        if game.units[occupant].timer > LONGEST_WAIT or _has_queue(game, unit, patch):
            other = find_patch(game, unit, patch.x, patch.y, True)
            if other != NOBODY:
                retarget(unit.orders[0], game.units[other])
                unit.stage = Stage.TRAVELLING
                return
        patch.waiter = unit.slot


@helper
def gather(game: Record, unit: Record) -> None:
    order = unit.orders[0]
    if unit.stage == Stage.PACKING:
        unit.timer -= 1.0
        if unit.timer <= 0.0:
            _head_home(unit)
        return
    if not has_target(game, order):
        other = find_patch(game, unit, order.x, order.y, False)
        if other == NOBODY:
            finish_order(unit)
            return
        retarget(order, game.units[other])
        unit.stage = Stage.TRAVELLING
    patch = game.units[order.target]
    unit.patch = patch.slot
    if game.units[source_of(game, patch)].contents == 0 or is_cut_off(unit):
        finish_order(unit)
    elif unit.stage == Stage.HARVESTING:
        unit.timer -= 1.0
        if unit.timer <= 0.0:
            _take_load(game, unit, patch)
            unit.stage = Stage.PACKING
            unit.timer += PACKING_LOOPS
    elif unit.stage == Stage.WAITING or _reaches(game, unit, patch):
        if unit.carrying == (
            Resource.GAS if game.kinds[patch.kind].refinery else Resource.MINERALS
        ):
            _head_home(unit)
        else:
            _take_turn(game, unit, patch)


@helper
def _deposit(game: Record, unit: Record) -> None:
    player = game.players[unit.owner]
    amount = unit.load * player.income
    if unit.carrying == Resource.GAS:
        player.gas += amount
        player.collected_gas += amount
    else:
        player.minerals += amount
        player.collected_minerals += amount
    unit.carrying, unit.speed, player.active_loop = Resource.NONE, 0.0, game.loop


@helper
def deliver(game: Record, unit: Record) -> None:
    order = unit.orders[0]
    if unit.carrying != Resource.NONE:
        if not (has_target(game, order) and game.kinds[game.units[order.target].kind].hall):
            hall = _nearest_hall(game, unit)
            if hall == NOBODY:
                return
            retarget(order, game.units[hall])
        if not _reaches(game, unit, game.units[order.target]):
            return
        _deposit(game, unit)
    if unit.order_count > 1 or unit.patch == NOBODY:
        finish_order(unit)
        return
    patch = game.units[unit.patch]
    retarget(order, patch)
    order.verb = Verb.GATHER
    order.ability -= RETURN_AFTER_GATHER
    kind = game.kinds[patch.kind]
    if not (kind.resource == Resource.MINERALS or (kind.refinery and patch.alive)):
        finish_order(unit)
