"""An orbital command's calldowns."""

import math

from s2clientprotocol import error_pb2 as results
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId as B
from sc2.ids.effect_id import EffectId as E
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox.abilities.base import BY_ACTION, Target
from lab.sandbox.abilities.spells import (
    give,
    show,
    spell,
    summon,
    towards,
)
from lab.sandbox.core.mining import PATCH_REACH
from lab.sandbox.core.state import Resource
from lab.sandbox.core.vision import watches
from lab.sandbox.engine.game import Game, Unit
from lab.sandbox.engine.kinds import SCAN

MULE_DROP_LOOPS, MULE_LIFE = 64, 1440
SCAN_LOOPS, SCAN_RADIUS = 196, 13.0


def _in_sight(game: Game, unit: Unit, target: Target) -> int:
    seen = target.unit or watches(game.core, unit.owner, target.x, target.y)
    return results.Success if seen else results.MustTargetVisibleLocation


@spell(A.CALLDOWNMULE_CALLDOWNMULE, energy=50, where=_in_sight, instant=True)
def call_down_mule(game: Game, unit: Unit, target: Target) -> None:
    """It lands on the side of the patch that faces the nearest town hall."""
    owner, patch = unit.owner, target.unit
    halls = [hall for hall in game.owned(owner) if game.kind(hall).hall] or [unit]
    hall = min(halls, key=lambda hall: math.dist((hall.x, hall.y), target[:2]))
    x, y = towards(target, Target.on(hall), PATCH_REACH if patch else 0.0)

    def land() -> None:
        mule = summon(game, owner, U.MULE, x, y, MULE_LIFE)
        if patch and game.kind(patch).resource == Resource.MINERALS:
            BY_ACTION[A.HARVEST_GATHER_MULE.value].issue(game, mule, target, False)

    game.later(MULE_DROP_LOOPS, land)


@spell(A.SCANNERSWEEP_SCAN, energy=50, instant=True)
def scan(game: Game, unit: Unit, target: Target) -> None:
    eye = game.spawn(unit.owner, SCAN, target.x, target.y)
    show(game, E.SCANNERSWEEP, unit.owner, target, SCAN_RADIUS, SCAN_LOOPS)
    game.later(SCAN_LOOPS, lambda: game.release(eye), eye)


def _is_plain_depot(game: Game, caster: Unit, other: Unit) -> bool:
    depot = U(game.type_of(other)) in (U.SUPPLYDEPOT, U.SUPPLYDEPOTLOWERED)
    return depot and other.owner == caster.owner and other.progress >= 1 and not other.extra_supply


@spell(A.SUPPLYDROP_SUPPLYDROP, energy=50, fits=_is_plain_depot, instant=True)
def drop_supplies(game: Game, unit: Unit, target: Target) -> None:
    target.unit.extra_supply = game.kind(target.unit).provides
    target.unit.health = game.kind(target.unit).health
    give(game, target.unit, B.SUPPLYDROP)
