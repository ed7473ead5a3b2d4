"""The debug requests that change a game."""

import itertools
import math
from collections.abc import Iterator

from sc2.ids.upgrade_id import UpgradeId

from lab.sandbox.core.damage import kill
from lab.sandbox.core.space import fits
from lab.sandbox.core.state import NEUTRAL, NOBODY, Resource
from lab.sandbox.engine import kinds, lifecycle, placement
from lab.sandbox.engine.game import Game
from lab.sandbox.engine.terrain import square
from lab.sandbox.maps.model import Neutral, full_contents

GIFT = 5000
SEARCH_SPOTS = 20_000
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_SPACING = 1.15  # of a spiral that leaves discs of radius 1 about touching


def can_create(game: Game, type_id: int) -> bool:
    return type_id in game.rules.units or type_id in kinds.NEUTRALS


def _spiral(x: float, y: float, radius: float) -> Iterator[tuple[float, float]]:
    for index in range(SEARCH_SPOTS):
        distance, angle = (
            _SPACING * radius * math.sqrt(index + 2 * bool(index)),
            index * _GOLDEN_ANGLE,
        )
        yield x + distance * math.cos(angle), y + distance * math.sin(angle)


def create(game: Game, owner: int, type_id: int, x: float, y: float, count: int) -> None:
    """Units spread out from the point, and structures take the nearest free ground."""
    if type_id in kinds.NEUTRALS:
        _create_neutral(game, type_id, x, y)
        return
    game.terrain.refresh()
    kind = game.kind_at(game.kind_row(owner, type_id))
    if kind.refinery:
        spots: Iterator[tuple[float, float]] = _geysers(game, owner, x, y)
    elif kind.half_width:
        snapped = (placement.snap(*spot, kind.half_width) for spot in _spiral(x, y, 0.4))
        spots = (spot for spot in snapped if _is_free(game, *spot, kind.half_width))
    else:
        spots = (s for s in _spiral(x, y, kind.radius) if kind.flying or fits(game.core, kind, *s))
    for spot in itertools.islice(spots, count):
        lifecycle.create(game, owner, type_id, *spot)


def _is_free(game: Game, x: float, y: float, half: float) -> bool:
    cells = square(x, y, half)
    open_ground = game.terrain.pathable[cells] & (game.terrain.occupant[cells] == NOBODY)
    return game.clamp(x, y) == (x, y) and bool(open_ground.all())


def _geysers(game: Game, owner: int, x: float, y: float) -> Iterator[tuple[float, float]]:
    geysers = [(u.x, u.y) for u in game.owned(NEUTRAL) if game.kind(u).resource == Resource.GAS]
    geysers.sort(key=lambda spot: math.dist(spot, (x, y)))
    return (spot for spot in geysers if placement.free_geyser(game, owner, *spot, True))


def _create_neutral(game: Game, type_id: int, x: float, y: float) -> None:
    kind = game.kind_at(game.kind_row(NEUTRAL, type_id))
    x, y = placement.snap(x, 0, kind.half_width)[0], placement.snap(0, y, kind.half_height)[1]
    empty = Neutral(type_id, x, y, kind.radius)
    game.spawn_neutral(Neutral(type_id, x, y, kind.radius, full_contents(empty)))


def destroy(game: Game, tag: int) -> None:
    if unit := game.by_tag(tag):
        kill(game.core, unit, NEUTRAL)


def set_value(game: Game, tag: int, field: str, value: float) -> None:
    if unit := game.by_tag(tag):
        least = 1.0 if field == "health" else 0.0
        setattr(unit, field, max(min(value, getattr(game.kind(unit), field)), least))


def switch(game: Game, owner: int, name: str) -> None:
    """One of the protocol's DebugGameState cheats, by name."""
    player = game.players[owner]
    player.minerals += GIFT * (name in ("all_resources", "minerals"))
    player.gas += GIFT * (name in ("all_resources", "gas"))
    player.all_seeing ^= name == "show_map"
    player.god ^= name == "god"
    game.sides[owner].cheats ^= {name}
    if name == "upgrade":
        _upgrade_all(game, owner)


def _upgrade_all(game: Game, owner: int) -> None:
    """Each use gives the next level of those that have levels."""
    had = {UpgradeId(upgrade).name for upgrade in game.sides[owner].upgrades}
    for upgrade in game.rules.upgrades:
        name = UpgradeId(upgrade).name
        if name[-1] not in "23" or f"{name[:-1]}{int(name[-1]) - 1}" in had:
            game.grant(owner, upgrade)
