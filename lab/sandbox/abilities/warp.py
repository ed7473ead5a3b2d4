"""Protoss production beyond the queue: warp gates, archons and interceptors."""

from contextlib import suppress
from typing import Any

from s2clientprotocol import error_pb2 as results
from sc2.dicts.unit_train_build_abilities import TRAIN_INFO
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.tech import Price, recipe_from
from lab.sandbox.abilities.base import (
    BY_ACTION,
    NO_TARGET,
    Ability,
    Refusal,
    Target,
    register,
    require,
)
from lab.sandbox.abilities.prices import unit_price
from lab.sandbox.abilities.production import has_supply
from lab.sandbox.abilities.spells import LOOK_LOOPS, has
from lab.sandbox.core.damage import kill
from lab.sandbox.core.space import fits
from lab.sandbox.core.state import Verb
from lab.sandbox.engine import lifecycle, power, score
from lab.sandbox.engine.game import Game, Order, Unit
from lab.sandbox.engine.placement import GRAZE

FAST_WARP_LOOPS, SLOW_WARP_LOOPS = 80, 256
CHRONO_RATE = 1.5
MERGE_LOOPS, MERGE_REACH = 192, 0.3
FIRST_INTERCEPTORS, MOST_INTERCEPTORS, INTERCEPTOR_LOOPS = 4, 8, 192
_COOLDOWNS = {
    U.ZEALOT: 448,
    U.ADEPT: 448,
    U.STALKER: 512,
    U.SENTRY: 512,
    U.HIGHTEMPLAR: 720,
    U.DARKTEMPLAR: 720,
}


class WarpIn(Ability):
    interrupts = False

    def __init__(self, product: U, info: Any) -> None:
        recipe = recipe_from(U.WARPGATE, info)
        super().__init__(recipe.ability, [U.WARPGATE], recipe.needs, cooldown=_COOLDOWNS[product])
        self.product, self.places, self.cooldown_key = product, product.value, U.WARPGATE.value

    def price(self, game: Game) -> Price:
        return unit_price(game.rules, self.product)

    def verdict(self, game: Game, owner: int, x: float, y: float, by: Unit = None) -> int:
        kind = game.kind_at(game.kind_row(owner, self.places))
        if not power.reaches(game, owner, x, y):
            return results.CantTrainTooFarFromTrainPowerSource
        others = game.near(x, y, kind.radius - GRAZE)
        crowded = any(game.kind(u).collides and not game.kind(u).flying for u in others)
        room = fits(game.core, kind, x, y) and not crowded
        return results.Success if room else results.CantWarpInUnitsThere

    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        require(has_supply(game, unit.owner, self.price(game).supply), results.NotEnoughFood)
        verdict = self.verdict(game, unit.owner, target.x, target.y)
        require(verdict == results.Success, verdict)

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        if has(unit, BuffId.CHRONOBOOSTENERGYCOST):
            game.cooldowns[unit.tag, self.cooldown_key] = game.loop + round(
                self.cooldown / CHRONO_RATE
            )
        score.pay(game, unit.owner, self.price(game).minerals, self.price(game).gas)
        sources = power.sources_at(game, unit.owner, target.x, target.y)
        loops = FAST_WARP_LOOPS if any(_is_fast(game, s) for s in sources) else SLOW_WARP_LOOPS
        lifecycle.found(game, unit.owner, self.places, *target[:2], loops).self_building = True


def _is_fast(game: Game, source: Unit) -> bool:
    """A prism, or a pylon that touches a nexus or a warp gate."""
    nearby = game.near(source.x, source.y, power.RADII[U.PYLON.value])
    anchored = any(game.kind(unit).hall or game.kind(unit).warp_gate for unit in nearby)
    return game.kind(source).flying or anchored


@lifecycle.when_ready(U.GATEWAY)
def open_by_itself(game: Game, gateway: Unit) -> None:
    gateway.autocasts = True
    morph = BY_ACTION[A.MORPH_WARPGATE.value]

    def look() -> bool:
        researched = UpgradeId.WARPGATERESEARCH.value in game.sides[gateway.owner].upgrades
        if researched and gateway.autocasts and not gateway.order_count:
            with suppress(Refusal):
                morph.check(game, gateway, NO_TARGET)
                morph.issue(game, gateway, NO_TARGET, False)
        return not game.kind(gateway).warp_gate

    game.every(LOOK_LOOPS, look, gateway)


class Merge(Ability):
    """Templar that are given the command together pair off, and walk to each other."""

    for_group = True

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        if self._is_merging(unit):
            return
        unit.ready_loop = game.loop + 1
        for other in game.owned(unit.owner, U.HIGHTEMPLAR, U.DARKTEMPLAR):
            asked_too = other is not unit and other.ready_loop == unit.ready_loop
            if asked_too and not self._is_merging(other):
                for one, partner in ((unit, other), (other, unit)):
                    order = self.order(game, one, Verb.APPROACH, Target.on(partner), False)
                    order.reach, order.ability = MERGE_REACH, A.ARCHON_WARP_TARGET.value
                return

    def _is_merging(self, unit: Unit) -> bool:
        return unit.order_count > 0 and unit.orders[0].action == self.action

    def arrive(self, game: Game, unit: Unit, order: Order) -> None:
        partner = game.units[order.target]
        require(partner.alive and self._is_merging(partner))
        x, y = (unit.x + partner.x) / 2, (unit.y + partner.y) / 2
        lifecycle.vanish(game, unit)
        lifecycle.vanish(game, partner)
        lifecycle.found(game, unit.owner, U.ARCHON.value, x, y, MERGE_LOOPS).self_building = True


def _interceptors(game: Game, carrier: Unit) -> list[Unit]:
    return game.select(game.table["parent"] == carrier.slot)


def _add_interceptor(game: Game, carrier: Unit) -> None:
    interceptor = lifecycle.create(game, carrier.owner, U.INTERCEPTOR.value, carrier.x, carrier.y)
    interceptor.parent = interceptor.inside = carrier.slot


class BuildInterceptor(Ability):
    """A carrier goes on with its orders meanwhile. `contents` counts those paid for."""

    interrupts = False

    def price(self, game: Game) -> Price:
        return unit_price(game.rules, U.INTERCEPTOR)

    def offer(self, game: Game, unit: Unit) -> None:
        super().offer(game, unit)
        room = len(_interceptors(game, unit)) + unit.contents < MOST_INTERCEPTORS
        require(room, results.CantHoldAnyMoreAmmo)

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        score.pay(game, unit.owner, self.price(game).minerals, 0)
        unit.contents += 1

        def finish() -> None:
            unit.contents -= 1
            _add_interceptor(game, unit)

        game.later(INTERCEPTOR_LOOPS * unit.contents, finish, unit)


@lifecycle.when_ready(U.CARRIER)
def fill_hangar(game: Game, carrier: Unit) -> None:
    carrier.autocasts = True
    build = BY_ACTION[A.BUILD_INTERCEPTORS.value]
    for _ in range(FIRST_INTERCEPTORS):
        _add_interceptor(game, carrier)

    def look() -> bool:
        if carrier.autocasts and not carrier.contents:
            with suppress(Refusal):
                build.check(game, carrier, NO_TARGET)
                build.perform(game, carrier, NO_TARGET)
        return True

    game.every(LOOK_LOOPS, look, carrier)


@lifecycle.when_gone
def lose_interceptors(game: Game, unit: Unit) -> None:
    for interceptor in _interceptors(game, unit) if game.type_of(unit) == U.CARRIER.value else ():
        kill(game.core, interceptor, 0)


register(
    *(WarpIn(product, info) for product, info in TRAIN_INFO[U.WARPGATE].items()),
    Merge(A.MORPH_ARCHON),
    BuildInterceptor(A.BUILD_INTERCEPTORS),
)
