"""What a unit does with its loop, by its first order."""

from bot.kernels import Record, helper
from lab.sandbox.core.combat import (
    RANGE_SLOP,
    acquire,
    aim,
    can_fire,
    can_target,
    cease_fire,
    engage,
    in_range,
    plane_against,
)
from lab.sandbox.core.mining import deliver, gather
from lab.sandbox.core.movement import close_in, is_cut_off, walk_to
from lab.sandbox.core.orders import begin_order, finish_order, has_target, report
from lab.sandbox.core.space import gap, length
from lab.sandbox.core.state import NOBODY, Event, Verb
from lab.sandbox.core.support import construct, tend, tend_nearby
from lab.sandbox.core.vision import sees

IDLE = -1
IDLE_LEASH = 10.0  # how far a unit with no orders chases
FOLLOW_GAP = 0.4
LAUNCH_RANGE, LEASH_RANGE = 8.0, 14.0
# A builder that is stopped this close to its reach has still got there.
REACH_TOLERANCE = 1.0


@helper
def _keeps_track(game: Record, unit: Record, order: Record) -> bool:
    """Whether the target's place is known. If not, the order keeps its last known place."""
    if has_target(game, order):
        target = game.units[order.target]
        if sees(game, unit.owner, target):
            order.x, order.y = target.x, target.y
            return True
        return target.memory[unit.owner].known and (target.x, target.y) == (order.x, order.y)
    return False


@helper
def _move(game: Record, unit: Record, order: Record) -> None:
    if order.target == NOBODY:
        if walk_to(game, unit, order.x, order.y, 0.0):
            finish_order(unit)
    elif not _keeps_track(game, unit, order):
        order.target, order.has_point = NOBODY, True
    elif close_in(game, unit, game.units[order.target], FOLLOW_GAP) or is_cut_off(unit):
        still = game.kinds[game.units[order.target].kind].speed == 0.0
        if still or unit.order_count > 1:
            finish_order(unit)


@helper
def _attack(game: Record, unit: Record, order: Record, may_move: bool) -> bool:
    """Follow an order to attack one unit. Tells whether it can be engaged now."""
    if not _keeps_track(game, unit, order):
        cease_fire(unit)
        if may_move and has_target(game, order):
            order.verb, order.target, order.has_point = Verb.ATTACK_MOVE, NOBODY, True
        else:
            finish_order(unit)
        return False
    target = game.units[order.target]
    if can_target(game, unit, target):
        plane = plane_against(game, unit, target)
        if may_move or in_range(game, unit, target, plane, RANGE_SLOP if unit.winding else 0.0):
            aim(unit, target)
            return can_fire(game, unit)
    if sees(game, unit.owner, target) or not may_move:
        finish_order(unit)
    else:
        close_in(game, unit, target, 0.0)
    return False


@helper
def _advance(game: Record, unit: Record, order: Record) -> None:
    if not walk_to(game, unit, order.x, order.y, 0.0):
        return
    if order.verb == Verb.PATROL and unit.order_count == 1:
        order.x, order.y, order.from_x, order.from_y = order.from_x, order.from_y, order.x, order.y
        begin_order(unit)
    else:
        finish_order(unit)


@helper
def _approach(game: Record, unit: Record, order: Record, may_move: bool) -> None:
    if order.target != NOBODY:
        known = _keeps_track(game, unit, order)
        target = game.units[order.target]
        if known and gap(game, unit, target) <= order.reach:
            report(game, Event.REACHED, unit.slot, 0)
        elif not (known and may_move) or is_cut_off(unit):
            report(game, Event.CUT_OFF, unit.slot, 0)
        else:
            close_in(game, unit, target, order.reach)
    elif not may_move or walk_to(game, unit, order.x, order.y, order.reach):
        there = length(order.x - unit.x, order.y - unit.y) <= order.reach + REACH_TOLERANCE
        report(game, Event.REACHED if there else Event.CUT_OFF, unit.slot, 0)


@helper
def _work(game: Record, unit: Record) -> None:
    """Advance the started orders: with a reactor there are two."""
    for index in range(min(unit.order_count, 2)):
        order = unit.orders[index]
        if order.started and (order.verb == Verb.BUSY or not (unit.unpowered or unit.silenced)):
            order.progress += unit.work
            if order.verb == Verb.PRODUCE:
                game.players[unit.owner].active_loop = game.loop
            if order.progress >= order.duration:
                report(game, Event.FINISHED, unit.slot, 0)


@helper
def escort(game: Record, unit: Record) -> bool:
    """An interceptor takes its carrier's target, or docks. Tells whether it should engage."""
    carrier = game.units[unit.parent]
    docked = unit.inside != NOBODY
    if carrier.target != NOBODY and carrier.engaged:
        aim(unit, game.units[carrier.target])
    if unit.target != NOBODY:
        target = game.units[unit.target]
        near = gap(game, carrier, target) <= (LAUNCH_RANGE if docked else LEASH_RANGE)
        if near and target.tag == unit.target_tag and can_target(game, unit, target):
            unit.inside = NOBODY
            return True
        cease_fire(unit)
    if not docked and close_in(game, unit, carrier, 0.0):
        unit.inside = carrier.slot
    return False


@helper
def _unbidden(game: Record, unit: Record, may_move: bool) -> bool:
    """Autocast and auto-attack. Tells whether the unit is kept busy."""
    kind = game.kinds[unit.kind]
    if unit.autocasts and (kind.repairs or kind.heal_rate > 0.0):
        return tend_nearby(game, unit, may_move)
    return kind.armed and acquire(game, unit, may_move)


@helper
def _obey(game: Record, unit: Record, may_move: bool) -> None:
    """The orders during which a unit looks for no target."""
    order = unit.orders[0]
    if order.verb == Verb.APPROACH:
        _approach(game, unit, order, may_move)
    elif order.verb == Verb.HEAL or order.verb == Verb.REPAIR:
        if not (has_target(game, order) and tend(game, unit, game.units[order.target], may_move)):
            finish_order(unit)
    elif not may_move:
        finish_order(unit)
    elif order.verb == Verb.MOVE:
        _move(game, unit, order)
    elif order.verb == Verb.CONSTRUCT:
        construct(game, unit)
    else:
        unit.ghosting = True
        if order.verb == Verb.GATHER:
            gather(game, unit)
        else:
            deliver(game, unit)


@helper
def act(game: Record, unit: Record) -> None:
    kind, order = game.kinds[unit.kind], unit.orders[0]
    may_move = kind.speed > 0.0 and unit.inside == NOBODY
    verb = order.verb if unit.order_count else IDLE
    fights = False
    if verb == Verb.BUSY or verb == Verb.PRODUCE:
        _work(game, unit)
    if kind.escort and unit.parent != NOBODY:
        fights, may_move = escort(game, unit), True
    elif verb == Verb.BUSY:
        unit.planted = True
        cease_fire(unit)
    elif verb == Verb.ATTACK:
        fights = _attack(game, unit, order, may_move)
    elif verb == IDLE or verb == Verb.HOLD or verb == Verb.PRODUCE:
        unit.planted |= verb == Verb.HOLD
        if unit.target == NOBODY or not unit.was_idle:
            unit.post_x, unit.post_y = unit.x, unit.y
        may_move &= verb == IDLE and length(unit.x - unit.post_x, unit.y - unit.post_y) < IDLE_LEASH
        if not kind.worker or verb == Verb.HOLD or unit.autocasts:
            fights = _unbidden(game, unit, may_move)
        else:
            cease_fire(unit)
    elif verb == Verb.ATTACK_MOVE or verb == Verb.PATROL:
        if not may_move and unit.engaged:
            unit.scan_loop = game.loop + 1  # it keeps its target, even a structure
        fights = _unbidden(game, unit, may_move)
        if not fights and may_move:
            _advance(game, unit, order)
        elif not fights:
            finish_order(unit)
    else:
        _obey(game, unit, may_move)
        may_move = False
        fights = kind.fires_moving and acquire(game, unit, may_move)
        if not fights:
            cease_fire(unit)
    unit.engaged, unit.was_idle = False, verb == IDLE
    if fights and unit.target != NOBODY:
        engage(game, unit, may_move)
