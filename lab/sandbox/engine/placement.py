"""Whether a structure may stand somewhere, as far as a player can tell or in truth."""

import math

import numpy as np
from s2clientprotocol import error_pb2 as results
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox.core.space import box_distance
from lab.sandbox.core.state import NEUTRAL, NOBODY, Resource, Verb
from lab.sandbox.core.vision import sees
from lab.sandbox.engine import power
from lab.sandbox.engine.game import Game, Kind, Unit
from lab.sandbox.engine.terrain import square

RESOURCE_CLEARANCE = 3.0
_WITHOUT_CREEP = (U.HATCHERY.value, U.NYDUSCANAL.value)
_ANY_GROUND = (U.AUTOTURRET.value, U.ORACLESTASISTRAP.value)
GRAZE = 0.1  # an overlap this small is not in the way


def snap(x: float, y: float, half: float) -> tuple[float, float]:
    """Odd footprints centre on the middle of a cell, and even ones on a corner."""
    offset = half % 1
    return math.floor(x - offset + 0.5) + offset, math.floor(y - offset + 0.5) + offset


def verdict(
    game: Game, owner: int, type_id: int, x: float, y: float, truly: bool = False, by: Unit = None
) -> int:
    """An ActionResult. Unless `truly`, what the player cannot see is not in the way."""
    kind, terrain = game.kind_at(game.kind_row(owner, type_id)), game.terrain
    half = kind.half_width
    x, y = snap(x, y, half)
    if kind.refinery:
        return results.Success if free_geyser(game, owner, x, y, truly) else results.CantBuildOnThat
    core = game.core
    if not (core.left <= x - half and x + half <= core.right):
        return results.CantBuildLocationInvalid
    if not (core.bottom <= y - half and y + half <= core.top):
        return results.CantBuildLocationInvalid
    cells = square(x, y, half)
    ground = terrain.pathable if kind.walkable or type_id in _ANY_GROUND else terrain.buildable
    if not ground[cells].all() or _is_occupied(game, owner, cells, truly, by):
        return results.CantBuildLocationInvalid
    if kind.hall and _crowds_resources(game, x, y, half):
        return results.CantBuildTooCloseToResources
    if problem := _creep_problem(game, owner, type_id, cells, truly):
        return problem
    if kind.needs_power and not power.reaches(game, owner, x, y):
        return results.CantBuildTooFarFromBuildPowerSource
    if is_stood_on(game, owner, x, y, half, truly, by):
        return results.CantBuildLocationInvalid
    return results.Success


def free_geyser(game: Game, owner: int, x: float, y: float, truly: bool) -> Unit | None:
    here = [unit for unit in game.near(x, y, 0.0) if math.dist((unit.x, unit.y), (x, y)) < 1]
    if any(game.kind(u).refinery and (truly or _knows_of(game, owner, u)) for u in here):
        return None
    return next((unit for unit in here if game.kind(unit).resource == Resource.GAS), None)


def is_stood_on(
    game: Game, owner: int, x: float, y: float, half: float, truly: bool, by: Unit = None
) -> bool:
    """A player's own units make way, unless they cannot move. Nobody else's do."""
    for unit in game.near(x, y, half * math.sqrt(2)):
        kind = game.kind(unit)
        if unit is by or kind.flying or kind.half_width or unit.owner == NEUTRAL:
            continue
        if (
            kind.invulnerable
            or box_distance(unit.x - x, unit.y - y, half, half) > unit.radius - GRAZE
        ):
            continue
        if _is_rooted(unit, kind) if unit.owner == owner else truly or sees(game.core, owner, unit):
            return True
    return False


def _is_rooted(unit: Unit, kind: Kind) -> bool:
    morphing = unit.order_count and unit.orders[0].verb == Verb.BUSY
    return bool(kind.speed == 0 or morphing)


def _knows_of(game: Game, owner: int, unit: Unit) -> bool:
    return (
        unit.owner in (owner, NEUTRAL) or unit.memory[owner].known or sees(game.core, owner, unit)
    )


def _is_occupied(game: Game, owner: int, cells: np.ndarray, truly: bool, by: Unit) -> bool:
    slots = set(game.terrain.occupant[cells].tolist()) - {NOBODY, by.slot if by else NOBODY}
    return any(truly or _knows_of(game, owner, game.units[slot]) for slot in slots)


def _crowds_resources(game: Game, x: float, y: float, half: float) -> bool:
    """The ring that a resource keeps clear has its corners cut."""
    for unit in game.near(x, y, 2 * (half + RESOURCE_CLEARANCE)):
        kind = game.kind(unit)
        across = abs(unit.x - x) - half - kind.half_width
        along = abs(unit.y - y) - half - kind.half_height
        if kind.resource and max(across, along) < RESOURCE_CLEARANCE and min(across, along) < 2:
            return True
    return False


def _creep_problem(game: Game, owner: int, type_id: int, cells: np.ndarray, truly: bool) -> int:
    if type_id in _WITHOUT_CREEP or type_id in _ANY_GROUND:
        return 0
    creep = game.terrain.creep[cells]
    if game.rules.unit(type_id).race == Race.Zerg:
        return 0 if creep.all() else results.CantBuildTooFarFromCreepSource
    if not (truly or game.players[owner].all_seeing):
        player = game.memory["players"][0, owner]
        creep = np.where(player["watchers"][cells] > 0, creep, player["seen_creep"][cells])
    return results.CantBuildLocationInvalid if creep.any() else 0
