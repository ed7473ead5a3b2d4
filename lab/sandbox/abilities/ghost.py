"""A ghost's spells, and the nuke."""

import math

from s2clientprotocol import sc2api_pb2 as api
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId as B
from sc2.ids.effect_id import EffectId as E
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.stats import BIOLOGICAL, PSIONIC
from bot.rules.tech import Price
from lab.sandbox.abilities.base import Ability, Target, register, require
from lab.sandbox.abilities.production import Queued
from lab.sandbox.abilities.spells import (
    give,
    is_unit,
    show,
    spell,
)
from lab.sandbox.core.damage import hurt
from lab.sandbox.engine.game import Game, Order, Unit

NUKE_LOOPS, NUKE_DOT, NUKE_DAMAGE, NUKE_STRUCTURE_DAMAGE = 320, 0.5, 300.0, 500.0
NUKE_PRICE = Price(minerals=100, gas=100, supply=0, loops=960)
NUKE_RINGS = ((4.0, 1.0), (6.0, 0.5), (8.0, 0.25))
SNIPE_ENERGY, SNIPE_LOOPS, SNIPE_DAMAGE, SNIPE_PSIONIC_DAMAGE = 50, 32, 130.0, 170.0
EMP_RADIUS, EMP_DRAIN = 1.5, 100


def _is_biological(game: Game, caster: Unit, other: Unit) -> bool:
    return is_unit(game, caster, other) and bool(game.kind(other).attributes & BIOLOGICAL)


@spell(A.EFFECT_GHOSTSNIPE, energy=SNIPE_ENERGY, fits=_is_biological, channel=SNIPE_LOOPS)
def snipe(game: Game, unit: Unit, target: Target) -> None:
    if game.loop - unit.hurt_loop < SNIPE_LOOPS:
        unit.energy += SNIPE_ENERGY  # damage broke the ghost's aim
    else:
        psionic = game.kind(target.unit).attributes & PSIONIC
        hurt(
            game.core,
            target.unit,
            SNIPE_PSIONIC_DAMAGE if psionic else SNIPE_DAMAGE,
            True,
            unit.owner,
        )


@spell(A.EMP_EMP, energy=75)
def emp(game: Game, unit: Unit, target: Target) -> None:
    for other in game.near(target.x, target.y, EMP_RADIUS):
        if other.owner:
            other.shields = max(other.shields - EMP_DRAIN, 0)
            other.energy = max(other.energy - EMP_DRAIN, 0)
            other.hurt_loop = game.loop
            if other.cloaked or game.kind(other).cloaked:
                give(game, other, B.EMPDECLOAK)


class ArmNuke(Queued):
    def price(self, game: Game) -> Price:
        return NUKE_PRICE

    def offer(self, game: Game, unit: Unit) -> None:
        super().offer(game, unit)
        require(
            not unit.contents
            and not any(o.action == self.id for o in unit.orders[: unit.order_count])
        )

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        unit.contents = 1
        game.sides[unit.owner].alerts.append(api.NukeComplete)


class Nuke(Ability):
    interruptible = True

    def _silos(self, game: Game, unit: Unit) -> list[Unit]:
        return [silo for silo in game.owned(unit.owner, U.GHOSTACADEMY) if silo.contents]

    def offer(self, game: Game, unit: Unit) -> None:
        super().offer(game, unit)
        require(self._silos(game, unit))

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        self._silos(game, unit)[0].contents = 0
        self.occupy(unit, NUKE_LOOPS, target)
        show(game, E.NUKEPERSISTENT, unit.owner, target, NUKE_DOT, NUKE_LOOPS)
        for side in game.sides[1:]:
            side.alerts.append(api.NuclearLaunchDetected)

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        for other in game.near(order.x, order.y, NUKE_RINGS[-1][0]):
            distance = math.dist((other.x, other.y), (order.x, order.y)) - other.radius
            share = next((share for radius, share in NUKE_RINGS if distance <= radius), 0.0)
            damage = NUKE_STRUCTURE_DAMAGE if game.kind(other).structure else NUKE_DAMAGE
            hurt(game.core, other, damage * share, True, unit.owner)


register(ArmNuke(A.BUILD_NUKE, needs=[U.FACTORY]), Nuke(A.TACNUKESTRIKE_NUKECALLDOWN, [U.GHOST]))
