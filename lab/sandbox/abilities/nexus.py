"""Chrono boost, energy recharge and recall."""

import math
from functools import partial

from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId as B
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox.abilities.base import Target, clear_orders
from lab.sandbox.abilities.spells import (
    give,
    spell,
    victims,
)
from lab.sandbox.core.state import NOBODY
from lab.sandbox.engine.game import Game, Unit

RECALL_LOOPS = 80
RECHARGE_RANGE, RECHARGE_ENERGY, RECHARGE_COOLDOWN = 12.0, 100.0, 1344


def _is_own_structure(game: Game, nexus: Unit, other: Unit) -> bool:
    return other.owner == nexus.owner and game.kind(other).structure and other.progress >= 1.0


@spell(A.EFFECT_CHRONOBOOSTENERGYCOST, energy=50, fits=_is_own_structure, instant=True)
def chrono_boost(game: Game, unit: Unit, target: Target) -> None:
    give(game, target.unit, B.CHRONOBOOSTENERGYCOST)


def _is_near_caster(game: Game, nexus: Unit, other: Unit) -> bool:
    near = math.dist((nexus.x, nexus.y), (other.x, other.y)) <= RECHARGE_RANGE
    return (
        near and other.owner == nexus.owner and game.kind(other).energy > 0 and other is not nexus
    )


@spell(
    A.ENERGYRECHARGE_ENERGYRECHARGE,
    energy=50,
    cooldown=RECHARGE_COOLDOWN,
    fits=_is_near_caster,
    instant=True,
)
def recharge(game: Game, unit: Unit, target: Target) -> None:
    target.unit.energy = min(target.unit.energy + RECHARGE_ENERGY, game.kind(target.unit).energy)
    _share_cooldown(game, unit, A.ENERGYRECHARGE_ENERGYRECHARGE)


def _share_cooldown(game: Game, unit: Unit, ability: A) -> None:
    for other in game.owned(unit.owner, U(game.type_of(unit))):
        game.cooldowns[other.tag, ability.value] = game.cooldowns[unit.tag, ability.value]


def _recall(ability: A, energy: int, cooldown: int, radius: float) -> None:
    @spell(ability, energy=energy, cooldown=cooldown, instant=True)
    def recall(game: Game, unit: Unit, target: Target) -> None:
        _share_cooldown(game, unit, ability)
        called = [u for u in victims(game, target.x, target.y, radius) if u.owner == unit.owner]
        for other in called:
            game.later(RECALL_LOOPS, partial(_bring, game, other, unit), other)


def _bring(game: Game, unit: Unit, caster: Unit) -> None:
    if caster.alive and unit.inside == NOBODY:
        clear_orders(game, unit)
        game.put(unit, *game.doorstep(caster, unit.radius))


_recall(A.EFFECT_MASSRECALL_NEXUS, energy=50, cooldown=2912, radius=2.5)
_recall(A.EFFECT_MASSRECALL_STRATEGICRECALL, energy=0, cooldown=2000, radius=6.5)
