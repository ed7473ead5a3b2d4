"""How much production stood idle: the slots that a player had, less the items being made."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sc2.dicts.unit_trained_from import UNIT_TRAINED_FROM
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.catalogue import standard
from bot.rules.facts import Role
from lab.review.builds import Step
from lab.review.timeline import Player, census, tally

_LARVAE_A_HATCHERY = 3  # with this many waiting, a hatchery makes no more
_WORKERS_A_BASE = 22
_ENOUGH_WORKERS = 60


@dataclass(frozen=True)
class Line:
    name: str
    slots: tuple[U, ...]  # a reactor is one more slot while it is attached
    cheapest: int  # with less in the bank, idleness is not the trouble
    spends: float  # about what a busy slot spends in a second


_HALLS = (U.COMMANDCENTER, U.ORBITALCOMMAND, U.PLANETARYFORTRESS)
_WORKER_LINES = (Line("SCV", _HALLS, 50, 4), Line("Probe", (U.NEXUS,), 50, 4))
_ARMY_LINES = (
    Line("Barracks", (U.BARRACKS, U.BARRACKSREACTOR), 100, 3.5),
    Line("Factory", (U.FACTORY, U.FACTORYREACTOR), 275, 6),
    Line("Starport", (U.STARPORT, U.STARPORTREACTOR), 225, 7),
    Line("Gateway", (U.GATEWAY, U.WARPGATE), 175, 5),
    Line("Robotics Facility", (U.ROBOTICSFACILITY,), 375, 9),
    Line("Stargate", (U.STARGATE,), 300, 9),
)
_LARVAE = Line("Larva", (U.LARVA,), 100, 8)


def idle_slots(
    player: Player, steps: list[Step], loops: np.ndarray
) -> Iterator[tuple[Line, np.ndarray]]:
    """For each line of production, its idle slots at each loop."""
    halls = census(player.lives, loops, lambda kind: kind.role == Role.TOWN_HALL)
    if player.race == "Zerg":
        yield _LARVAE, np.minimum(_slots(player, _LARVAE, loops) // _LARVAE_A_HATCHERY, halls)
        return
    wanted = player.sampled(loops)["workers"] < np.minimum(halls * _WORKERS_A_BASE, _ENOUGH_WORKERS)
    for line in (*_WORKER_LINES, *_ARMY_LINES):
        slots = _slots(player, line, loops)
        if slots.any():
            idle = np.maximum(slots - tally(_jobs(steps, line), loops), 0)
            yield line, idle * wanted if line in _WORKER_LINES else idle


def _slots(player: Player, line: Line, loops: np.ndarray) -> np.ndarray:
    ids = {slot.value for slot in line.slots}
    lives = (life for life in player.lives if any(form.id in ids for _, form in life.forms))
    return census(lives, loops, lambda kind: kind.id in ids)


def _jobs(steps: list[Step], line: Line) -> Iterator[tuple[float, float, float]]:
    maker = line.slots[0]
    for step in steps:
        if not isinstance(step.item, U) or step.done is None:
            continue
        if step.kind == "addon" and step.item.name.startswith(maker.name):
            yield step.start, step.done, 1
        elif step.kind in ("unit", "morph") and maker in UNIT_TRAINED_FROM.get(step.item, ()):
            # A warp-in is quick, but its gate then waits about as long as training would take.
            yield step.start, max(step.done, step.start + standard().unit(step.item).build_loops), 1
