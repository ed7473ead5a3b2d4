"""A unit's queue of orders, and the events that the loop hands to Python."""

from bot.kernels import Record, helper
from lab.sandbox.core.state import MAX_EVENTS, NOBODY, Event, Stage


@helper
def report(game: Record, what: Event, slot: int, other: int) -> None:
    if game.event_count < MAX_EVENTS:
        event = game.events[game.event_count]
        event.what, event.slot, event.other = what, slot, other
        game.event_count += 1


@helper
def begin_order(unit: Record) -> None:
    """Forget how far the last order had got."""
    if unit.inside == NOBODY:
        unit.stage = Stage.TRAVELLING
    unit.lingered = unit.scan_loop = 0
    unit.crowded_out = False


@helper
def remove_order(unit: Record, index: int) -> None:
    unit.order_count -= 1
    for later in range(index, unit.order_count):
        unit.orders[later] = unit.orders[later + 1]


@helper
def finish_order(unit: Record) -> None:
    remove_order(unit, 0)
    begin_order(unit)
    unit.stalled = unit.replan_loop = 0


@helper
def has_target(game: Record, order: Record) -> bool:
    """Whether the order's target still exists. Its slot may have gone to another unit."""
    if order.target == NOBODY:
        return False
    target = game.units[order.target]
    return target.alive and target.tag == order.tag


@helper
def retarget(order: Record, target: Record) -> None:
    order.target, order.tag, order.x, order.y = target.slot, target.tag, target.x, target.y
