"""Pylon power."""

import math

from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox.core.vision import HALF_A_CLIFF
from lab.sandbox.engine.game import Game, Unit

RADII = {U.PYLON.value: 6.5, U.WARPPRISMPHASING.value: 3.75}


def sources_at(game: Game, owner: int, x: float, y: float) -> list[Unit]:
    """A pylon does not power the high ground above it."""
    return [
        source
        for source, radius in game.power_sources
        if source.owner == owner
        and math.dist((source.x, source.y), (x, y)) <= radius
        and (
            game.kind(source).flying
            or game.height_at(x, y) <= game.height_at(source.x, source.y) + HALF_A_CLIFF
        )
    ]


def reaches(game: Game, owner: int, x: float, y: float) -> bool:
    return bool(sources_at(game, owner, x, y))


def refresh(game: Game) -> None:
    units = game.select(game.table["progress"] >= 1.0)
    game.power_sources = [
        (unit, RADII[game.type_of(unit)]) for unit in units if game.type_of(unit) in RADII
    ]
    for unit in units:
        if game.kind(unit).needs_power:
            unit.unpowered = not reaches(game, unit.owner, unit.x, unit.y)
