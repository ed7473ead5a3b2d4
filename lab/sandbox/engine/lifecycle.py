"""Units coming into being, changing type and leaving."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeAlias

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.facts import Role
from lab.sandbox.core.state import NEUTRAL, NOBODY
from lab.sandbox.core.support import STARTING_HEALTH
from lab.sandbox.core.vision import in_sight
from lab.sandbox.engine import add_ons, creep, placement, power, score
from lab.sandbox.engine.game import Game, Unit

Hook: TypeAlias = Callable[[Game, Unit], None]

FAST_BUILD = 10
_READY: dict[int, list[Hook]] = defaultdict(list)
_GONE: list[Hook] = []


def when_ready(*types: U) -> Callable[[Hook], Hook]:
    """Run a function for each unit of these types, once it is finished."""

    def add(hook: Hook) -> Hook:
        for type_id in types:
            _READY[type_id.value].append(hook)
        return hook

    return add


def when_gone(hook: Hook) -> Hook:
    _GONE.append(hook)
    return hook


def duration(game: Game, owner: int, loops: float) -> float:
    return loops / FAST_BUILD if "fast_build" in game.sides[owner].cheats else loops


def _place(game: Game, owner: int, type_id: int, x: float, y: float, progress: float) -> Unit:
    geyser = None
    if game.rules.unit(type_id).role == Role.GAS:
        geyser = placement.free_geyser(game, owner, x, y, True)
        if geyser and "RICH" in U(game.type_of(geyser)).name:
            type_id = U[U(type_id).name.removesuffix("RICH") + "RICH"].value
    unit = game.spawn(owner, type_id, x, y, progress)
    if geyser:
        unit.link, geyser.link = geyser.slot, unit.slot
    return unit


def create(game: Game, owner: int, type_id: int, x: float, y: float) -> Unit:
    unit = _place(game, owner, type_id, x, y, 1.0)
    complete(game, unit)
    return unit


def found(game: Game, owner: int, type_id: int, x: float, y: float, loops: float = 0.0) -> Unit:
    """Start something that takes time to finish: a structure, or a unit warping in."""
    unit = _place(game, owner, type_id, x, y, 1e-9)
    unit.timer = duration(game, owner, loops or game.rules.unit(type_id).build_loops)
    unit.health *= STARTING_HEALTH
    unit.shields *= STARTING_HEALTH
    return unit


def _is_bought(game: Game, unit: Unit) -> bool:
    role = game.rules.unit(game.type_of(unit)).role
    return (
        unit.owner != NEUTRAL and role not in (Role.SUMMON, Role.DECOY) and not unit.hallucination
    )


def complete(game: Game, unit: Unit) -> None:
    if _is_bought(game, unit):
        score.note_made(game, unit, game.kind(unit).minerals, game.kind(unit).gas)
    add_ons.attach(game, unit)
    _wake(game, unit)
    for hook in _READY.get(game.type_of(unit), ()):
        hook(game, unit)


def _wake(game: Game, unit: Unit) -> None:
    if game.type_of(unit) in power.RADII:
        power.refresh(game)
    elif game.kind(unit).needs_power:
        unit.unpowered = not power.reaches(game, unit.owner, unit.x, unit.y)


def transform(game: Game, unit: Unit, type_id: int) -> None:
    old = game.kind(unit)
    if old.type_id == type_id:
        return
    game.morph(unit, type_id)
    if old.structure and old.flying != game.kind(unit).flying:
        unit.rallies[0].placed = False
        add_ons.detach(game, unit)
        add_ons.attach(game, unit)
    if old.type_id in power.RADII:
        power.refresh(game)
    _wake(game, unit)


def vanish(game: Game, unit: Unit) -> None:
    """Take a unit out of the game, whether it died or was used up."""
    kind = game.kind(unit)
    for owner in (1, 2):
        if unit.owner == owner or (unit.inside == NOBODY and in_sight(game.core, owner, unit)):
            game.sides[owner].deaths.append(unit.tag)
            unit.memory[owner].known = False
            game.players[owner].memory_version += kind.remembered
        elif game.variants.reports_deaths_in_fog:
            game.sides[owner].deaths.append(unit.tag)
    if _is_bought(game, unit) and unit.progress >= 1.0:
        score.note_gone(game, unit)
    game.release(unit)
    if kind.refinery and unit.link != NOBODY:
        game.units[unit.link].link = NOBODY
    if kind.type_id in power.RADII:
        power.refresh(game)
    creep.withdraw(game, unit)
    for hook in _GONE:
        hook(game, unit)


def expire(game: Game, unit: Unit, loops: int) -> None:
    unit.expiry_loop = game.loop + loops
    game.later(loops, lambda: vanish(game, unit), unit)


def bury(game: Game, unit: Unit, by: int) -> None:
    if _is_bought(game, unit):
        score.note_killed(game, unit, by)
    if by > 0 and game.kind(unit).vital:
        game.players[by].active_loop = game.loop
    vanish(game, unit)
