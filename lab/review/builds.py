"""What a player made, and when each item was started."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules import wishlist
from bot.rules.catalogue import standard
from bot.rules.facts import UnitType
from bot.rules.tech import ADD_ONS, Item
from lab.review.timeline import Life, Player, cost

# Times that a balance patch changed: the patch that did, and the loops that it took before.
_FORMER_LOOPS: dict[Item, tuple[tuple[int, ...], int]] = {
    UpgradeId.STIMPACK: ((4, 10, 1), 2720),
    UpgradeId.BANSHEESPEED: ((5, 0, 11), 2720),
    U.RAVEN: ((5, 0, 11), 960),
}


@dataclass(frozen=True)
class Step:
    item: Item
    kind: str  # structure, addon, morph, unit, mule or upgrade
    start: int
    done: int | None


def build_order(player: Player, patch: tuple[int, ...] = ()) -> list[Step]:
    """Units, morphs and upgrades show only when they end, so their starts are inferred."""
    if player.fogged:
        return _as_scouted(player)
    steps = [step for life in player.lives for step in _steps(life, patch)]
    known = {upgrade.name: UpgradeId(upgrade.id) for upgrade in standard().upgrades.values()}
    for loop, name in player.upgrades:
        if name in known and loop > 0:
            steps.append(_finished(known[name], "upgrade", loop, patch))
    return sorted(steps, key=lambda step: step.start)


@cache
def label(kind: UnitType) -> str:
    """The name that players use, whatever mode the unit is in."""
    return wishlist.label(item_of(kind)) if kind.id in standard().units else kind.name


def item_of(kind: UnitType) -> U:
    return U(kind.unit_alias or kind.id)


def _steps(life: Life, patch: tuple[int, ...]) -> Iterator[Step]:
    loop, first = life.forms[0]
    if first.id == U.MULE.value:
        yield Step(U.MULE, "mule", loop, loop)
    if not life.value:
        return
    if loop > 0 and life.done == loop:
        yield _finished(item_of(first), "unit", loop, patch)
    elif loop > 0:
        kind = "structure" if first.is_structure else "unit"
        yield Step(item_of(first), "addon" if item_of(first) in ADD_ONS else kind, loop, life.done)
    paid = cost(first)
    for loop, form in life.forms[1:]:
        if form.build_loops and cost(form) > paid:  # a cocoon has no time; a mode has no price
            paid = cost(form)
            yield _finished(item_of(form), "morph", loop, patch)


def _finished(item: Item, kind: str, done: int, patch: tuple[int, ...]) -> Step:
    if isinstance(item, UpgradeId):
        loops = standard().upgrade(item).research_loops
    else:
        loops = standard().unit(item).build_loops
    changed_in, former = _FORMER_LOOPS.get(item, ((), 0))
    if patch and patch < changed_in:
        loops = former
    return Step(item, kind, max(round(done - loops), 0), done)


def _as_scouted(player: Player) -> list[Step]:
    """Every structure, and the first unit of each type, at the loop when it was first seen."""
    steps: list[Step] = []
    met = set()
    for life in player.lives:
        loop, first = life.forms[0]
        if life.value and cost(first) and (first.is_structure or item_of(first) not in met):
            met.add(item_of(first))
            steps.append(
                Step(item_of(first), "structure" if first.is_structure else "unit", loop, life.done)
            )
    return steps
