"""Free changes of type: siege, burrow, lift and land, depots, add-ons and the like."""

import math
from collections.abc import Iterator

from s2clientprotocol import error_pb2 as results
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.tech import ADD_ON_OFFSET, PRODUCERS, REACTORS, TECH_LABS, Price
from lab.sandbox import tables
from lab.sandbox.abilities.base import (
    BY_ACTION,
    NO_TARGET,
    Ability,
    Need,
    Target,
    drop_order,
    register,
    require,
)
from lab.sandbox.abilities.prices import unit_price
from lab.sandbox.core.space import cell_at
from lab.sandbox.core.state import NOBODY, Verb
from lab.sandbox.engine import add_ons, lifecycle, placement
from lab.sandbox.engine.game import Game, Order, Unit

HASTENED = 0.4
_TANKS = (U.SIEGETANK.value, U.SIEGETANKSIEGED.value)


class Mode(Ability):
    for_group = True

    def __init__(self, row: dict[str, str]) -> None:
        needs: list[Need] = []
        if name := row["needs"]:
            needs.append(UpgradeId[name] if name in UpgradeId.__members__ else U[name])
        super().__init__(A[row["ability"]], [U[row["from"]]], needs)
        self.becomes = U[row["to"]].value
        self.loops, self.spread = int(row["loops"]), int(row["spread"])
        self.hastened_by = UpgradeId[row["hastened_by"]].value if row["hastened_by"] else 0

    def offer(self, game: Game, unit: Unit) -> None:
        super().offer(game, unit)
        require(not (unit.order_count and unit.orders[0].verb == Verb.PRODUCE))
        require(unit.add_on == NOBODY or not game.units[unit.add_on].order_count)

    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        if self.becomes == U.VIKINGASSAULT.value:
            over_ground = not game.terrain.solid[cell_at(unit.x, unit.y)]
            require(over_ground, results.CantLandLocationInvalid)

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        self._check_ground(game, unit)
        loops = self.loops * (
            HASTENED if self.hastened_by in game.sides[unit.owner].upgrades else 1
        )
        self.occupy(unit, loops + game.random.randint(0, self.spread), target)
        if self.becomes in _TANKS and game.variants.type_flips_early:
            lifecycle.transform(game, unit, self.becomes)

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        self._check_ground(game, unit)
        lifecycle.transform(game, unit, self.becomes)

    def _check_ground(self, game: Game, unit: Unit) -> None:
        if self.becomes == U.SUPPLYDEPOT.value:
            blocked = placement.is_stood_on(game, unit.owner, unit.x, unit.y, 1.0, True)
            require(not blocked, results.CantBuildLocationInvalid)


class Land(Mode):
    """Also how a crawler takes root."""

    for_group = False

    def __init__(self, row: dict[str, str]) -> None:
        super().__init__(row)
        self.places = self.becomes

    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        verdict = self.verdict(game, unit.owner, target.x, target.y, unit)
        require(verdict == results.Success, results.CantLandLocationInvalid)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        self.order(game, unit, Verb.APPROACH, self.site(game, target), queued)

    def site(self, game: Game, target: Target) -> Target:
        return Target(
            *placement.snap(target.x, target.y, game.rules.unit(self.places).footprint / 2)
        )

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        unit.x, unit.y = target.x, target.y
        super().perform(game, unit, target)

    def _check_ground(self, game: Game, unit: Unit) -> None:
        verdict = placement.verdict(game, unit.owner, self.places, unit.x, unit.y, True, unit)
        require(verdict == results.Success, results.CantLandLocationInvalid)


class AddOn(Ability):
    """Given a point, the structure flies there first."""

    def __init__(self, ability: A, product: U, parent: U) -> None:
        super().__init__(ability)
        self.product, self.parent, self.places = product, parent, parent.value

    def price(self, game: Game) -> Price:
        return unit_price(game.rules, self.product)

    def offer(self, game: Game, unit: Unit) -> None:
        super().offer(game, unit)
        require(unit.add_on == NOBODY)
        require(not (unit.order_count and unit.orders[0].verb == Verb.PRODUCE))

    def fits(self, game: Game, owner: int, x: float, y: float, truly: bool = False) -> bool:
        dx, dy = ADD_ON_OFFSET
        verdict = placement.verdict(game, owner, self.product.value, x + dx, y + dy, truly)
        return verdict == results.Success

    def _site(self, unit: Unit, target: Target) -> Target:
        at = target if target.given else unit
        return Target(*placement.snap(at.x, at.y, 1.5))

    def verdict(self, game: Game, owner: int, x: float, y: float, by: Unit = None) -> int:
        if not self.fits(game, owner, *placement.snap(x, y, 1.5)):
            return results.CantBuildLocationInvalid
        if by and self._is_at(game, by, Target(x, y)):
            return results.Success
        return super().verdict(game, owner, x, y, by)

    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        site = self._site(unit, target)
        verdict = self.verdict(game, unit.owner, site.x, site.y, unit)
        require(verdict == results.Success, results.CantFindPlacementLocation)

    def _is_at(self, game: Game, unit: Unit, site: Target) -> bool:
        return not game.kind(unit).flying and math.dist(site[:2], (unit.x, unit.y)) < 0.5

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        site = self._site(unit, target)
        if self._is_at(game, unit, site) and not unit.order_count:
            self.perform(game, unit, NO_TARGET)
            return
        self.order(game, unit, Verb.APPROACH, site, queued)
        if not game.kind(unit).flying and unit.order_count == 1:
            BY_ACTION[A[f"LIFT_{self.parent.name}"].value].perform(game, unit, NO_TARGET)

    def arrive(self, game: Game, unit: Unit, order: Order) -> None:
        if game.kind(unit).flying:
            BY_ACTION[A[f"LAND_{self.parent.name}"].value].perform(
                game, unit, Target.of(game, order)
            )
        else:
            self.check(game, unit, NO_TARGET)
            drop_order(unit)
            self.perform(game, unit, NO_TARGET)

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        require(self.fits(game, unit.owner, unit.x, unit.y, True), results.CantBuildLocationInvalid)
        order = self.occupy(unit, lifecycle.duration(game, unit.owner, self.price(game).loops))
        self.charge(game, unit, order)
        order.minerals = order.gas = 0  # the add-on's own cancel gives the refund
        dx, dy = ADD_ON_OFFSET
        add_on = lifecycle.found(game, unit.owner, self.product.value, unit.x + dx, unit.y + dy)
        add_on.self_building = True
        add_ons.attach(game, unit)


def _abilities() -> Iterator[Ability]:
    for row in tables.rows("modes"):
        lands = row["ability"].startswith("LAND") or row["from"].endswith("UPROOTED")
        yield Land(row) if lands else Mode(row)
    for parent in PRODUCERS:
        yield AddOn(A[f"BUILD_TECHLAB_{parent.name}"], TECH_LABS[parent], parent)
        yield AddOn(A[f"BUILD_REACTOR_{parent.name}"], REACTORS[parent], parent)


register(*_abilities())
