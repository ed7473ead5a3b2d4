"""The position at loop 0."""

import math
from collections.abc import Sequence

from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox.abilities.base import BY_ACTION, Target
from lab.sandbox.abilities.basic import GATHERS, set_rally
from lab.sandbox.core.census import BASE_RADIUS
from lab.sandbox.core.state import Resource
from lab.sandbox.engine import lifecycle
from lab.sandbox.engine.game import Game, Unit
from lab.sandbox.engine.side import Entrant

STARTING_MINERALS = 50
RING = 3  # workers start on the square of cells around their town hall
_FORCES = {
    Race.Terran: (U.COMMANDCENTER, U.SCV),
    Race.Protoss: (U.NEXUS, U.PROBE),
    Race.Zerg: (U.HATCHERY, U.DRONE),
}


def populate(game: Game, entrants: Sequence[Entrant], spawns: Sequence[int] | None) -> None:
    """A map with no start locations is an empty stage: nobody gets a base, and nobody wins."""
    for neutral in game.map.neutrals:
        unit = game.spawn_neutral(neutral)
        for memory in unit.memory[1:] if game.kind(unit).remembered else ():
            memory.known, memory.kind, memory.progress = True, unit.kind, 1.0
            memory.x, memory.y = unit.x, unit.y
    starts = list(game.map.starts)
    game.random.shuffle(starts)
    if spawns is not None:
        starts = [game.map.starts[index] for index in spawns]
    for owner, entrant in enumerate(entrants, 1):
        side = game.sides[owner]
        side.race = entrant.race if entrant.race in _FORCES else game.random.choice(list(_FORCES))
        game.players[owner].minerals = STARTING_MINERALS
        game.players[owner].all_seeing = entrant.all_seeing
        if owner <= len(starts):
            side.start = starts[owner - 1]
            _settle_base(game, owner, *side.start)
    game.terrain.refresh()


def _settle_base(game: Game, owner: int, x: float, y: float) -> None:
    hall_type, worker_type = _FORCES[game.sides[owner].race]
    hall = lifecycle.create(game, owner, hall_type.value, x, y)
    patches = [
        unit
        for unit in game.near(x, y, BASE_RADIUS)
        if game.kind(unit).resource == Resource.MINERALS
    ]
    middle = (x - RING, y)
    if patches:
        middle = (
            sum(p.x for p in patches) / len(patches),
            sum(p.y for p in patches) / len(patches),
        )
        central = min(patches, key=lambda patch: math.dist((patch.x, patch.y), middle))
        set_rally(hall, int(hall_type == U.HATCHERY), Target.on(central))
    around = range(-RING, RING + 1)
    ring = [(x + dx, y + dy) for dx in around for dy in around if RING in (abs(dx), abs(dy))]
    ring.sort(key=lambda spot: math.dist(spot, middle))
    free: list[Unit] = []
    for spot in ring[: game.variants.starting_workers]:
        worker = lifecycle.create(game, owner, worker_type.value, *spot)
        free = free or list(patches)
        if free:
            patch = min(free, key=lambda patch: math.dist((patch.x, patch.y), spot))
            free = [other for other in free if other is not patch]
            BY_ACTION[GATHERS[worker_type].value].issue(game, worker, Target.on(patch), False)
    if hall_type == U.HATCHERY:
        lifecycle.create(game, owner, U.OVERLORD.value, 2 * x - middle[0], 2 * y - middle[1])
