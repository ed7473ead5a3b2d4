"""An add-on belongs to whatever stands beside it, and takes that structure's name."""

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.tech import ADD_ON_OFFSET, ADD_ONS, PRODUCERS
from lab.sandbox.core.space import cell_at
from lab.sandbox.core.state import NOBODY
from lab.sandbox.engine.game import Game, Unit

_ALL = {unit.value for unit in (*ADD_ONS, U.TECHLAB, U.REACTOR)}


def is_add_on(game: Game, unit: Unit) -> bool:
    return game.type_of(unit) in _ALL


def _bare_name(game: Game, add_on: Unit) -> str:
    return "TECHLAB" if U(game.type_of(add_on)).name.endswith("TECHLAB") else "REACTOR"


def _standing_at(game: Game, x: float, y: float) -> Unit | None:
    slot = game.terrain.occupant[cell_at(*game.clamp(x, y))]
    found = game.units[slot] if slot != NOBODY else None
    return found if found and (found.x, found.y) == (x, y) else None


def attach(game: Game, unit: Unit) -> None:
    """Join a landed structure and an add-on, given either of them."""
    dx, dy = ADD_ON_OFFSET
    if is_add_on(game, unit):
        parent, add_on = _standing_at(game, unit.x - dx, unit.y - dy), unit
    elif U(game.type_of(unit)) in PRODUCERS:
        parent, add_on = unit, _standing_at(game, unit.x + dx, unit.y + dy)
    else:
        return
    if not (parent and add_on and is_add_on(game, add_on) and parent.owner == add_on.owner):
        return
    if U(game.type_of(parent)) in PRODUCERS and parent.progress >= 1.0:
        parent.add_on, add_on.parent = add_on.slot, parent.slot
        _rename(game, add_on, U(game.type_of(parent)).name)


def detach(game: Game, parent: Unit) -> None:
    if parent.add_on != NOBODY:
        add_on = game.units[parent.add_on]
        parent.add_on = add_on.parent = NOBODY
        if add_on.alive:
            _rename(game, add_on, "")


def _rename(game: Game, add_on: Unit, prefix: str) -> None:
    add_on.kind = game.kind_row(add_on.owner, U[prefix + _bare_name(game, add_on)].value)
