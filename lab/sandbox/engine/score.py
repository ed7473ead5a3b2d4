"""Spending, and the running totals behind a player's score."""

from lab.sandbox.engine.game import Game, Kind, Unit


def category(kind: Kind) -> str:
    if kind.worker or kind.hall or kind.refinery or kind.provides:
        return "economy"
    return "technology" if kind.structure else "army"


def pay(game: Game, owner: int, minerals: float, gas: float, share: float = 1.0) -> None:
    """A negative share is a refund."""
    if minerals or gas:
        player, tally = game.players[owner], game.sides[owner].tally
        minerals, gas = round(minerals * share), round(gas * share)
        player.minerals -= minerals
        player.gas -= gas
        tally["spent_minerals", ""] += minerals
        tally["spent_vespene", ""] += gas


def note(game: Game, owner: int, what: str, group: str, minerals: float, gas: float) -> None:
    tally = game.sides[owner].tally
    tally[f"{what}_minerals", group] += int(minerals)
    tally[f"{what}_vespene", group] += int(gas)
    if what == "total_used":
        note(game, owner, "used", group, minerals, gas)


def _value_name(kind: Kind) -> str:
    return "value_structures" if kind.structure else "value_units"


def note_made(game: Game, unit: Unit, minerals: float, gas: float) -> None:
    kind = game.kind(unit)
    note(game, unit.owner, "total_used", category(kind), minerals, gas)
    game.sides[unit.owner].tally[f"total_{_value_name(kind)}", ""] += int(minerals + gas)


def note_gone(game: Game, unit: Unit) -> None:
    kind = game.kind(unit)
    note(game, unit.owner, "used", category(kind), -kind.minerals, -kind.gas)


def note_killed(game: Game, unit: Unit, by: int) -> None:
    kind = game.kind(unit)
    worth = (category(kind), kind.minerals, kind.gas)
    note(game, unit.owner, "lost", *worth)
    if by == unit.owner:
        note(game, by, "friendly_fire", *worth)
    elif by > 0:
        note(game, by, "killed", *worth)
        game.sides[by].tally[f"killed_{_value_name(kind)}", ""] += int(kind.minerals + kind.gas)
