"""Python's half of a loop: what follows from the events that the kernels report."""

from s2clientprotocol import error_pb2 as results
from s2clientprotocol import sc2api_pb2 as api
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox.abilities import cargo
from lab.sandbox.abilities.base import BY_ACTION, Refusal, abandon_order, drop_order
from lab.sandbox.abilities.basic import GATHERS
from lab.sandbox.abilities.spells import summon
from lab.sandbox.core.damage import kill
from lab.sandbox.core.state import NOBODY, Event, Stage, Verb
from lab.sandbox.engine import add_ons, lifecycle
from lab.sandbox.engine.game import Game, TooManyUnits, Unit

BROODLING_LIFE = 80


def handle(game: Game) -> None:
    """Handling one event may report more."""
    core, index = game.core, 0
    while index < core.event_count:
        event = core.events[index]
        index += 1
        unit = game.units[event.slot]
        if unit.alive or event.what in (Event.DIED, Event.STRUCK):
            try:
                _HANDLERS[event.what](game, unit, event.other)
            except TooManyUnits:
                game.sides[unit.owner].errors.append((unit.tag, 0, results.CouldntAllocateUnit))
    core.event_count = 0


def _fail(game: Game, unit: Unit, result: int) -> None:
    game.sides[unit.owner].errors.append((unit.tag, unit.orders[0].ability, result))
    abandon_order(game, unit)


def _is_approaching(unit: Unit) -> bool:
    return unit.order_count > 0 and unit.orders[0].verb == Verb.APPROACH


def _reached(game: Game, unit: Unit, other: int) -> None:
    if not _is_approaching(unit):
        return
    order, count = unit.orders[0], unit.order_count
    ability = order.ability
    try:
        BY_ACTION[order.action].arrive(game, unit, order)
    except Refusal as refusal:
        game.sides[unit.owner].errors.append((unit.tag, ability, refusal.result))
        if unit.order_count == count:
            abandon_order(game, unit)


def _cut_off(game: Game, unit: Unit, other: int) -> None:
    if _is_approaching(unit):
        _fail(game, unit, results.CouldntReachTarget)


def _finished(game: Game, unit: Unit, other: int) -> None:
    for index in range(min(unit.order_count, 2)):
        order = unit.orders[index]
        if order.started and order.progress >= order.duration:
            order = drop_order(unit, index)
            try:
                BY_ACTION[order.action].finish(game, unit, order)
            except Refusal as refusal:
                game.sides[unit.owner].errors.append((unit.tag, order.ability, refusal.result))
            return


def _built(game: Game, unit: Unit, other: int) -> None:
    lifecycle.complete(game, unit)
    alert = api.BuildingComplete if game.kind(unit).structure else api.WarpInComplete
    game.sides[unit.owner].alerts.append(api.AddOnComplete if unit.parent != NOBODY else alert)
    if game.kind(unit).refinery:
        for builder in game.owned(unit.owner, U.SCV):
            order = builder.orders[0]
            if builder.order_count == 1 and order.verb == Verb.CONSTRUCT and order.tag == unit.tag:
                order.verb, order.ability = Verb.GATHER, GATHERS[U.SCV].value
                order.action = order.ability


def _exhausted(game: Game, unit: Unit, owner: int) -> None:
    refinery = game.kind(unit).refinery
    game.sides[owner].alerts.append(api.VespeneExhausted if refinery else api.MineralsExhausted)
    if not refinery:
        lifecycle.vanish(game, unit)


def _struck(game: Game, unit: Unit, attacker: int) -> None:
    summon(game, game.units[attacker].owner, U.BROODLING, unit.x, unit.y, BROODLING_LIFE)


@lifecycle.when_gone
def _let_go(game: Game, unit: Unit) -> None:
    """Refund its orders, and see to those inside it and the structure beside it."""
    kind = game.kind(unit)
    while unit.order_count:
        abandon_order(game, unit, unit.order_count - 1)
    if unit.inside != NOBODY and game.units[unit.inside].cargo:
        game.units[unit.inside].cargo -= kind.cargo_size
    for passenger in game.contents_of(unit) if unit.cargo or kind.refinery else ():
        if kind.refinery:
            passenger.inside, passenger.stage = NOBODY, Stage.TRAVELLING
        elif kind.flying:
            kill(game.core, passenger, 3 - unit.owner)
        else:
            cargo.unload(game, unit, passenger)
    if unit.add_on != NOBODY:
        add_on = game.units[unit.add_on]
        add_ons.detach(game, unit)
        if add_on.progress < 1.0:
            kill(game.core, add_on, 0)
    if unit.parent != NOBODY and add_ons.is_add_on(game, unit):
        parent = game.units[unit.parent]
        add_ons.detach(game, parent)
        if unit.progress < 1.0 and parent.order_count:
            drop_order(parent)


_HANDLERS = {
    Event.DIED: lifecycle.bury,
    Event.REACHED: _reached,
    Event.CUT_OFF: _cut_off,
    Event.FINISHED: _finished,
    Event.BUILT: _built,
    Event.EXHAUSTED: _exhausted,
    Event.STRUCK: _struck,
}
