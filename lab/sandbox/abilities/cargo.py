"""Transports, bunkers and nydus worms."""

import math

from s2clientprotocol import error_pb2 as results
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox.abilities.base import (
    BY_USER,
    Ability,
    Target,
    clear_orders,
    drop_order,
    register,
    require,
)
from lab.sandbox.core.space import cell_at
from lab.sandbox.core.state import NOBODY, Verb
from lab.sandbox.engine.game import Game, Order, Unit

UNLOAD_LOOPS = 16
NYDUS_UNLOAD_LOOPS = 4
PICKUP_REACH = 1.0
PRISM_REACH = 5.0
HALL_CALL_RANGE = 8.0
_INFANTRY = {unit.value for unit in (U.MARINE, U.MARAUDER, U.REAPER, U.GHOST, U.SCV)}
_NYDUS = (U.NYDUSNETWORK, U.NYDUSCANAL)
_HALLS = [U.COMMANDCENTER, U.COMMANDCENTERFLYING, U.PLANETARYFORTRESS]
_PRISMS = [U.WARPPRISM, U.WARPPRISMPHASING]


def has_room(game: Game, holder: Unit, unit: Unit) -> bool:
    kind, rider = game.kind(holder), game.kind(unit)
    if not (kind.cargo_space and rider.cargo_size) or unit.inside != NOBODY or not unit.alive:
        return False
    if kind.bunker and rider.type_id not in _INFANTRY:
        return False
    if U(kind.type_id) in _HALLS and rider.type_id != U.SCV.value:
        return False
    fits = holder.cargo + rider.cargo_size <= kind.cargo_space
    return fits and holder.owner == unit.owner and min(holder.progress, unit.progress) >= 1.0


def load(game: Game, holder: Unit, unit: Unit) -> None:
    require(has_room(game, holder, unit), results.NotEnoughRoomToLoadUnit)
    clear_orders(game, unit)
    require(not unit.order_count, results.CantLoadThatUnit)
    unit.inside, unit.target = holder.slot, NOBODY
    holder.cargo += game.kind(unit).cargo_size
    game.settle(unit)


def passengers(game: Game, holder: Unit) -> list[Unit]:
    """A nydus worm's are those of the whole network."""
    holders = game.owned(holder.owner, *_NYDUS) if U(game.type_of(holder)) in _NYDUS else [holder]
    return [unit for each in holders if each.cargo for unit in game.contents_of(each)]


def unload(game: Game, holder: Unit, unit: Unit) -> None:
    game.units[unit.inside].cargo -= game.kind(unit).cargo_size
    unit.inside = NOBODY
    game.put(unit, *game.doorstep(holder, unit.radius))
    rally = holder.rallies[0]
    if rally.placed and not game.kind(holder).hall:
        BY_USER[game.type_of(unit)][A.MOVE.value][0].issue(
            game, unit, Target(rally.x, rally.y), False
        )


def _drop_one(game: Game, holder: Unit) -> bool:
    """Tells whether any are left."""
    aboard = passengers(game, holder)
    over_ground = game.terrain.pathable[cell_at(holder.x, holder.y)]
    if aboard and over_ground:
        unload(game, holder, aboard[0])
    return len(aboard) > 1 and bool(over_ground)


class Board(Ability):
    """A right click on a transport, which shows as a move."""

    for_group = True
    is_spell = False

    def __init__(self) -> None:
        super().__init__(A.MOVE_MOVE, [])
        self.action, self.reach = -2, PICKUP_REACH

    def arrive(self, game: Game, unit: Unit, order: Order) -> None:
        load(game, game.units[order.target], unit)


class Load(Ability):
    def __init__(self, ability: A, reach: float = PICKUP_REACH) -> None:
        super().__init__(ability)
        self.reach = reach

    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        require(has_room(game, unit, target.unit), results.NotEnoughRoomToLoadUnit)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        if game.kind(unit).speed:
            super().issue(game, unit, target, queued)
        else:
            BOARD.issue(game, target.unit, Target.on(unit), False)

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        load(game, unit, target.unit)


class LoadAll(Ability):
    interrupts = False

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        workers = [u for u in game.near(unit.x, unit.y, HALL_CALL_RANGE) if has_room(game, unit, u)]
        workers.sort(key=lambda worker: math.dist((worker.x, worker.y), (unit.x, unit.y)))
        for worker in workers[: game.kind(unit).cargo_space - unit.cargo]:
            BOARD.issue(game, worker, Target.on(unit), False)


class UnloadAll(Ability):
    for_group = True
    interrupts = False

    def offer(self, game: Game, unit: Unit) -> None:
        require(passengers(game, unit), results.NoCargoToUnload)

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        kind = game.kind(unit)
        if kind.bunker or U(kind.type_id) in _HALLS:
            while _drop_one(game, unit):
                pass
        elif game.loop >= unit.timer and _drop_one(game, unit):
            pause = NYDUS_UNLOAD_LOOPS if kind.structure else UNLOAD_LOOPS

            def drop_next() -> bool:
                unit.timer = game.loop + pause + 1
                return _drop_one(game, unit)

            unit.timer = game.loop + pause + 1
            game.every(pause, drop_next, unit)


class UnloadAt(UnloadAll):
    """Aimed at the transport itself, it unloads on the move."""

    interruptible = True

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        if target.unit is unit:
            self.perform(game, unit, target)
        else:
            self.order(game, unit, Verb.APPROACH, target._replace(unit=None), queued).reach = 1.0

    def arrive(self, game: Game, unit: Unit, order: Order) -> None:
        require(game.terrain.pathable[cell_at(order.x, order.y)], results.CantUnloadUnitsThere)
        drop_order(unit)
        self.occupy(unit, max(unit.timer - game.loop, 1))

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        unit.timer = game.loop + UNLOAD_LOOPS
        if _drop_one(game, unit):
            self.occupy(unit, UNLOAD_LOOPS)


BOARD = Board()
register(
    BOARD,
    *map(Load, (A.LOAD_BUNKER, A.LOAD_MEDIVAC, A.LOAD_OVERLORD)),
    *map(Load, (A.LOAD_NYDUSNETWORK, A.LOAD_NYDUSWORM)),
    Load(A.LOAD_WARPPRISM, PRISM_REACH),
    LoadAll(A.LOADALL_COMMANDCENTER),
    UnloadAll(A.UNLOADALL_BUNKER, [U.BUNKER]),
    UnloadAll(A.UNLOADALL_COMMANDCENTER, _HALLS),
    UnloadAll(A.UNLOADALL_NYDASNETWORK, [U.NYDUSNETWORK]),
    UnloadAll(A.UNLOADALL_NYDUSWORM, [U.NYDUSCANAL]),
    UnloadAll(A.UNLOADALL_WARPPRISM, _PRISMS),
    UnloadAt(A.UNLOADALLAT_MEDIVAC, [U.MEDIVAC]),
    UnloadAt(A.UNLOADALLAT_OVERLORD, [U.OVERLORDTRANSPORT]),
    UnloadAt(A.UNLOADALLAT_WARPPRISM, _PRISMS),
)
