"""Counts that are worked out when asked for: supply, finished types and harvesters."""

from bot.kernels import Record, helper, kernel
from bot.rules.stats import TYPE_LIMIT
from bot.rules.tech import SUPPLY_LIMIT
from lab.sandbox.core.space import length
from lab.sandbox.core.state import NEUTRAL, Games, Resource, Verb

BASE_RADIUS = 10.0
WORKERS_PER_PATCH, WORKERS_PER_REFINERY = 2, 3


@helper
def _count_unit(game: Record, unit: Record) -> None:
    kind, player = game.kinds[unit.kind], game.players[unit.owner]
    player.vital += kind.vital
    if unit.hallucination:
        return
    player.supply_used += kind.supply
    if kind.worker:
        player.supply_workers += kind.supply
        player.idle_workers += unit.order_count == 0 and unit.inside < 0
    else:
        player.supply_army += kind.supply
    player.army += kind.army
    player.larvae += kind.larva
    if unit.progress >= 1.0:
        player.ready[kind.type_id] += 1
        player.supply_cap += kind.provides + unit.extra_supply
        player.warp_gates += kind.warp_gate
    for index in range(min(unit.order_count, 2)):
        order = unit.orders[index]
        if order.started and order.supply != 0.0:
            player.supply_used += order.supply
            player.supply_army += 0.0 if game.kinds[order.item].worker else order.supply


@kernel
def count(games: Games) -> None:
    game = games[0]
    for player in game.players[1:]:
        player.supply_used = player.supply_cap = player.supply_army = player.supply_workers = 0.0
        player.idle_workers = player.army = player.warp_gates = player.larvae = player.vital = 0
        for type_id in range(TYPE_LIMIT):
            player.ready[type_id] = 0
    for slot in range(game.slot_count):
        unit = game.units[slot]
        if unit.alive and unit.owner != NEUTRAL:
            _count_unit(game, unit)
    for player in game.players[1:]:
        player.supply_cap = min(player.supply_cap, SUPPLY_LIMIT)


@helper
def _count_base(game: Record, hall: Record) -> None:
    for slot in range(game.slot_count):
        patch = game.units[slot]
        mineral = patch.alive and game.kinds[patch.kind].resource == Resource.MINERALS
        if mineral and length(patch.x - hall.x, patch.y - hall.y) < BASE_RADIUS:
            hall.harvesters += patch.harvesters
            hall.ideal_harvesters += WORKERS_PER_PATCH


@helper
def count_harvesters(game: Record, owner: int) -> None:
    for slot in range(game.slot_count):
        game.units[slot].harvesters = game.units[slot].ideal_harvesters = 0
    for slot in range(game.slot_count):
        unit = game.units[slot]
        if unit.alive and unit.owner == owner and unit.order_count and game.kinds[unit.kind].worker:
            order = unit.orders[0]
            patch = order.target if order.verb == Verb.GATHER else unit.patch
            if (order.verb == Verb.GATHER or order.verb == Verb.RETURN) and patch >= 0:
                game.units[patch].harvesters += 1
    for slot in range(game.slot_count):
        unit = game.units[slot]
        if unit.alive and unit.owner == owner and unit.progress >= 1.0:
            if game.kinds[unit.kind].hall:
                _count_base(game, unit)
            elif game.kinds[unit.kind].refinery and game.units[unit.link].contents:
                unit.ideal_harvesters = WORKERS_PER_REFINERY
