"""Placing structures: an SCV stays with one, a probe leaves it, and a drone becomes it."""

from typing import Any

from s2clientprotocol import error_pb2 as results
from sc2.dicts.unit_train_build_abilities import TRAIN_INFO
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.tech import Price, recipe_from
from lab.sandbox.abilities.base import (
    BY_ACTION,
    Ability,
    Target,
    clear_orders,
    drop_order,
    register,
    require,
)
from lab.sandbox.abilities.prices import unit_price
from lab.sandbox.core.state import Verb
from lab.sandbox.core.vision import watches
from lab.sandbox.engine import lifecycle, placement
from lab.sandbox.engine.game import Game, Order, Unit

SITE_REACH = 0.5
GEYSER_REACH = 0.3


class Build(Ability):
    """Paid for when ordered, and refunded in full if it is never placed."""

    def __init__(self, product: U, builder: U, info: Any) -> None:
        recipe = recipe_from(builder, info)
        super().__init__(recipe.ability, [builder], recipe.needs)
        self.product, self.builder = product, builder
        self.places = product.value

    def price(self, game: Game) -> Price:
        return unit_price(game.rules, self.product, U.DRONE if self.builder == U.DRONE else None)

    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        verdict = self.verdict(game, unit.owner, target.x, target.y)
        require(verdict == results.Success, results.CantFindPlacementLocation)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        row = game.kind_row(unit.owner, self.places)
        kind = game.kind_at(row)
        if kind.refinery and game.mishaps.random() < game.variants.lost_refinery_orders:
            return
        if not kind.refinery:
            target = Target(*placement.snap(target.x, target.y, kind.half_width))
        order = self.order(game, unit, Verb.APPROACH, target, queued)
        order.reach = GEYSER_REACH if kind.refinery else self.reach or kind.half_width + SITE_REACH
        order.item, order.placeholder = row, True
        self.charge(game, unit, order)

    def arrive(self, game: Game, unit: Unit, order: Order) -> None:
        verdict = placement.verdict(game, unit.owner, self.places, order.x, order.y, True)
        require(verdict == results.Success, verdict)
        require(unit.energy >= self.energy, results.NotEnoughEnergy)
        order = drop_order(unit)
        if self.builder == U.DRONE:
            lifecycle.vanish(game, unit)
        site = lifecycle.found(game, unit.owner, self.places, order.x, order.y)
        site.self_building = self.builder != U.SCV
        if self.builder == U.SCV:
            self.work_on(unit, site)
        self.use(game, unit, Target.on(site))

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        """Nothing more happens to an ordinary builder."""

    def work_on(self, unit: Unit, site: Unit) -> None:
        order = self.put_first(unit, Verb.CONSTRUCT, Target.on(site))
        order.has_point = site.link < 0


class Sprout(Build):
    """A tumor, a worm or a ward, which needs its spot in sight."""

    def __init__(self, ability: A, product: U, builder: U, reach: float, energy: int = 0) -> None:
        super().__init__(product, builder, {"ability": ability})
        self.reach, self.energy = reach, energy

    def offer(self, game: Game, unit: Unit) -> None:
        super().offer(game, unit)
        if self.builder == U.CREEPTUMORBURROWED:
            require(not unit.contents and game.loop >= unit.ready_loop)

    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        require(watches(game.core, unit.owner, target.x, target.y), results.CantSeeBuildLocation)
        super().accept(game, unit, target)

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        unit.contents += 1


class Resume(Ability):
    is_spell = False

    def __init__(self) -> None:
        super().__init__(A.SMART, [])
        self.action = -1

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        name = U(game.type_of(target.unit)).name.removesuffix("RICH")
        build = BY_ACTION[game.rules.unit(U[name]).ability]
        build.order(game, unit, Verb.CONSTRUCT, target, queued)


class Halt(Ability):
    """Given to the SCV, or to what it is building."""

    interrupts = False
    is_spell = False

    def offer(self, game: Game, unit: Unit) -> None:
        require(self._builders(game, unit))

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        for builder in self._builders(game, unit):
            clear_orders(game, builder)

    def _builders(self, game: Game, unit: Unit) -> list[Unit]:
        workers = game.owned(unit.owner, U.SCV) if unit.progress < 1.0 else [unit]
        building = [w for w in workers if w.order_count and w.orders[0].verb == Verb.CONSTRUCT]
        return [w for w in building if w is unit or w.orders[0].tag == unit.tag]


RESUME = Resume()
register(
    RESUME,
    Halt(A.HALT_TERRANBUILD, [U.SCV]),
    Halt(A.HALT_BUILDING, TRAIN_INFO[U.SCV]),
    *(
        Build(product, builder, info)
        for builder in (U.SCV, U.PROBE, U.DRONE)
        for product, info in TRAIN_INFO[builder].items()
    ),
)
