"""The frame that spells are written in: a decorated function, and a few common effects."""

import math
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from s2clientprotocol import error_pb2 as results
from sc2.ids.ability_id import AbilityId
from sc2.ids.buff_id import BuffId
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId

from lab.sandbox.abilities.base import Ability, Need, Target, register, require
from lab.sandbox.core import buffs
from lab.sandbox.core.state import NEUTRAL
from lab.sandbox.engine import lifecycle
from lab.sandbox.engine.game import Effect, Game, Order, Unit
from lab.sandbox.engine.kinds import BUFFS

Action: TypeAlias = Callable[[Game, Unit, Target], None]
Test: TypeAlias = Callable[[Game, Unit, Unit], object]

GLOBAL_RANGE = 500
AURA_LOOPS = 4
LOOK_LOOPS = 8  # how often an autocast looks for its chance
TOGGLE_ENERGY = 25


class Spell(Ability):
    action_of: Action
    fits: Test | None = None  # is asked about (caster, target unit)
    when: Callable[[Game, Unit], object] | None = None
    where: Callable[[Game, Unit, Target], int] | None = None  # gives an ActionResult
    channel = holds = 0

    def offer(self, game: Game, unit: Unit) -> None:
        super().offer(game, unit)
        require(self.when is None or self.when(game, unit))

    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        if self.fits and target.unit:
            other = target.unit
            require(other.alive and self.fits(game, unit, other), results.CantTargetThatUnit)
        if self.where:
            verdict = self.where(game, unit, target)
            require(verdict == results.Success, verdict)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        if self.aims == "Point":
            target = target._replace(unit=None)
        if self.reach >= GLOBAL_RANGE and game.kind(unit).structure:
            queued = False
        super().issue(game, unit, target, queued)

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        if self.channel or self.holds:
            self.occupy(unit, self.channel or self.holds, target)
        if not self.channel:
            self.action_of(game, unit, target)

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        target = Target.of(game, order)
        if self.channel and (target.unit or self.aims != "Unit"):
            self.action_of(game, unit, target)


def spell(
    ability: AbilityId,
    *,
    energy: float = 0.0,
    cooldown: int = 0,
    needs: Need | None = None,
    users: Iterable[UnitTypeId] | None = None,
    fits: Test | None = None,
    when: Callable[[Game, Unit], object] | None = None,
    where: Callable[[Game, Unit, Target], int] | None = None,
    channel: int = 0,
    holds: int = 0,
    group: bool = False,
    instant: bool = False,
) -> Callable[[Action], Action]:
    """A spell acts after its `channel`, or before the loops for which it `holds` the caster. An
    instant one leaves the orders alone."""

    def define(action: Action) -> Action:
        made = Spell(ability, users, [needs] if needs else [], energy, cooldown)
        made.action_of, made.fits, made.when, made.where = action, fits, when, where
        made.channel, made.holds = channel, holds
        made.for_group, made.interrupts, made.interruptible = group, not instant, True
        register(made)
        return action

    return define


def give(game: Game, unit: Unit, buff: BuffId) -> None:
    buffs.add_buff(game.core, unit, BUFFS[buff])
    game.settle(unit)


def take(game: Game, unit: Unit, buff: BuffId) -> None:
    unit.buff_ends[BUFFS[buff]] = unit.buffs_change = game.loop
    game.settle(unit)


def has(unit: Unit, buff: BuffId) -> bool:
    return buffs.has_buff(unit, BUFFS[buff])


def toggle(
    on: AbilityId, off: AbilityId, user: UnitTypeId, buff: BuffId, need: Need | None
) -> None:
    """A buff that costs energy to switch on, and then drains."""

    @spell(
        on,
        energy=TOGGLE_ENERGY,
        needs=need,
        when=lambda _, u: not has(u, buff),
        group=True,
        instant=True,
    )
    def switch_on(game: Game, unit: Unit, target: Target) -> None:
        give(game, unit, buff)

    @spell(off, users=[user], when=lambda _, unit: has(unit, buff), group=True, instant=True)
    def switch_off(game: Game, unit: Unit, target: Target) -> None:
        take(game, unit, buff)


def hold_fire(on: AbilityId, off: AbilityId, user: UnitTypeId) -> None:
    @spell(on, when=lambda _, unit: not unit.holds_fire, group=True, instant=True)
    @spell(off, users=[user], when=lambda _, unit: unit.holds_fire, group=True, instant=True)
    def switch(game: Game, unit: Unit, target: Target) -> None:
        unit.holds_fire = not unit.holds_fire


def victims(game: Game, x: float, y: float, radius: float, ground_only: bool = False) -> list[Unit]:
    """Both players' units, not structures, that an area touches."""
    return [
        unit
        for unit in game.near(x, y, radius)
        if unit.owner != NEUTRAL
        and not (game.kind(unit).structure or game.kind(unit).invulnerable)
        and not (ground_only and game.kind(unit).flying)
    ]


def show(
    game: Game, effect: EffectId, owner: int, at: Target, radius: float, loops: float
) -> Effect:
    shown = Effect(effect.value, owner, at.x, at.y, radius, game.loop + loops)
    game.effects.append(shown)
    return shown


def pulse(game: Game, loops: int, period: int, action: Callable[[], None]) -> None:
    """Do something now, and then regularly for a while."""
    end = game.loop + loops

    def again() -> bool:
        action()
        return game.loop + period < end

    action()
    game.every(period, again)


def aura(
    game: Game,
    centre: Any,
    radius: float,
    loops: int,
    buff: BuffId,
    affects: Callable[[Unit], bool],
) -> None:
    """Keep renewing a short buff on the units around something, which may move."""

    def renew() -> None:
        for unit in filter(affects, victims(game, centre.x, centre.y, radius)):
            give(game, unit, buff)

    pulse(game, loops, AURA_LOOPS, renew)


def is_channelling(unit: Unit, tag: int, ability: AbilityId) -> bool:
    working = unit.alive and unit.tag == tag and unit.order_count > 0 and not unit.stunned
    return working and unit.orders[0].started and unit.orders[0].action == ability.value


def summon(game: Game, owner: int, type_id: UnitTypeId, x: float, y: float, loops: int) -> Unit:
    unit = lifecycle.create(game, owner, type_id.value, x, y)
    lifecycle.expire(game, unit, loops)
    return unit


def towards(unit: Unit, target: Target, most: float) -> tuple[float, float]:
    share = min(1.0, most / max(math.dist((unit.x, unit.y), target[:2]), 1e-6))
    return unit.x + (target.x - unit.x) * share, unit.y + (target.y - unit.y) * share


def is_unit(game: Game, caster: Unit, other: Unit) -> bool:
    kind = game.kind(other)
    return other.owner != NEUTRAL and not (kind.structure or kind.invulnerable)


def is_enemy_unit(game: Game, caster: Unit, other: Unit) -> bool:
    return other.owner != caster.owner and is_unit(game, caster, other)


def is_enemy(game: Game, caster: Unit, other: Unit) -> bool:
    return other.owner != caster.owner and not game.kind(other).invulnerable
