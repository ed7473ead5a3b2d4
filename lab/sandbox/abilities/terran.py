"""The spells of Terran units, other than the ghost."""

import math

from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId as B
from sc2.ids.effect_id import EffectId as E
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up

from bot.rules.stats import MASSIVE, MECHANICAL, PSIONIC
from lab.sandbox.abilities.base import BY_ACTION, Ability, Target, register
from lab.sandbox.abilities.spells import (
    LOOK_LOOPS,
    give,
    has,
    hold_fire,
    is_enemy,
    is_enemy_unit,
    is_unit,
    show,
    spell,
    summon,
    take,
    toggle,
    victims,
)
from lab.sandbox.core.combat import ZONE_RADIUS
from lab.sandbox.core.damage import hurt
from lab.sandbox.core.space import gap
from lab.sandbox.core.state import NOBODY, Verb
from lab.sandbox.core.vision import sees
from lab.sandbox.engine import lifecycle, placement, score
from lab.sandbox.engine.game import Effect, Game, Order, Unit

GRENADE_FUSE, GRENADE_RADIUS, GRENADE_DAMAGE, GRENADE_THROW = 22, 1.0, 5.0, 2.0
LOCK_PERIOD, LOCK_RANGE, LOCK_DAMAGE, LOCK_LOOPS, LOCK_COOLDOWN = 16, 15.0, 20.0, 320, 96
LOCK_UPGRADE_DAMAGE = 10.0
GRENADE_SIZE = 0.25
LIBERATOR_SIEGE_LOOPS, BALLISTICS_RANGE = 65, 2.0
YAMATO_DAMAGE = 240.0
TURRET_LIFE = 176
SHREDDER_FLIGHT, SHREDDER_RADIUS = 48, 2.88
SALVAGE_LOOPS, SALVAGE_REFUND = 80, 0.75


def _stim(ability: A, buff: B, cost: float) -> None:
    @spell(ability, needs=Up.STIMPACK, when=lambda _, u: u.health > cost, group=True, instant=True)
    def stim(game: Game, unit: Unit, target: Target) -> None:
        unit.health -= cost
        give(game, unit, buff)


_stim(A.EFFECT_STIM_MARINE, B.STIMPACK, cost=10)
_stim(A.EFFECT_STIM_MARAUDER, B.STIMPACKMARAUDER, cost=20)
toggle(
    A.BEHAVIOR_CLOAKON_GHOST, A.BEHAVIOR_CLOAKOFF_GHOST, U.GHOST, B.GHOSTCLOAK, Up.PERSONALCLOAKING
)
toggle(
    A.BEHAVIOR_CLOAKON_BANSHEE,
    A.BEHAVIOR_CLOAKOFF_BANSHEE,
    U.BANSHEE,
    B.BANSHEECLOAK,
    Up.BANSHEECLOAK,
)
hold_fire(A.BEHAVIOR_HOLDFIREON_GHOST, A.BEHAVIOR_HOLDFIREOFF_GHOST, U.GHOST)


@spell(A.EFFECT_MEDIVACIGNITEAFTERBURNERS, cooldown=320, group=True, instant=True)
def boost(game: Game, unit: Unit, target: Target) -> None:
    give(game, unit, B.MEDIVACSPEEDBOOST)


@spell(A.KD8CHARGE_KD8CHARGE, cooldown=320)
def throw_grenade(game: Game, unit: Unit, target: Target) -> None:
    owner, (x, y) = unit.owner, target[:2]
    game.effects.append(
        Effect(0, owner, x, y, GRENADE_SIZE, game.loop + GRENADE_FUSE, U.KD8CHARGE.value)
    )

    def explode() -> None:
        for other in victims(game, x, y, GRENADE_RADIUS, ground_only=True):
            hurt(game.core, other, GRENADE_DAMAGE, True, owner)
            kind = game.kind(other)
            if other.alive and kind.speed and not kind.attributes & MASSIVE:
                game.shove(other, math.atan2(other.y - y, other.x - x), GRENADE_THROW)

    game.later(GRENADE_FUSE, explode)


def _is_unlocked(game: Game, unit: Unit) -> bool:
    """`ready_loop` is when the cooldown after the present lock will end."""
    return game.loop >= unit.ready_loop


@spell(A.LOCKON_LOCKON, fits=is_enemy, when=_is_unlocked)
def lock_on(game: Game, unit: Unit, target: Target) -> None:
    """The cyclone goes on firing as it moves, until the target is far off or out of sight."""
    victim, tag, end = target.unit, target.unit.tag, game.loop + LOCK_LOOPS
    upgraded = Up.CYCLONELOCKONDAMAGEUPGRADE.value in game.sides[unit.owner].upgrades
    unit.ready_loop, unit.cooldown = end + LOCK_COOLDOWN, LOCK_PERIOD + 1
    give(game, victim, B.LOCKON)

    def fire() -> bool:
        held = victim.tag == tag and sees(game.core, unit.owner, victim) and unit.inside == NOBODY
        held = held and gap(game.core, unit, victim) <= LOCK_RANGE and not unit.silenced
        if held and game.loop <= min(end, unit.ready_loop - LOCK_COOLDOWN):
            hurt(game.core, victim, LOCK_DAMAGE + LOCK_UPGRADE_DAMAGE * upgraded, True, unit.owner)
            unit.cooldown = LOCK_PERIOD + 1  # its ordinary weapon rests meanwhile
            return True
        unit.ready_loop = game.loop + LOCK_COOLDOWN
        if victim.tag == tag and victim.alive:
            take(game, victim, B.LOCKON)
        return False

    game.every(LOCK_PERIOD, fire, unit)


def _is_locked(game: Game, unit: Unit) -> bool:
    return unit.ready_loop - game.loop > LOCK_COOLDOWN


@spell(A.CANCEL_LOCKON, users=[U.CYCLONE], when=_is_locked, instant=True)
def cancel_lock(game: Game, unit: Unit, target: Target) -> None:
    unit.ready_loop = game.loop + LOCK_COOLDOWN


@lifecycle.when_ready(U.CYCLONE)
def lock_on_by_itself(game: Game, unit: Unit) -> None:
    unit.autocasts = True

    def look() -> bool:
        moving = unit.order_count and unit.orders[0].verb == Verb.MOVE
        if unit.autocasts and unit.target != NOBODY and _is_unlocked(game, unit) and not moving:
            victim = game.units[unit.target]
            in_range = gap(game.core, unit, victim) <= BY_ACTION[A.LOCKON_LOCKON.value].reach
            if in_range and victim.alive and not unit.silenced:
                lock_on(game, unit, Target.on(victim))
        return True

    game.every(LOOK_LOOPS, look, unit)


@spell(
    A.YAMATO_YAMATOGUN,
    cooldown=1600,
    needs=Up.BATTLECRUISERENABLESPECIALIZATIONS,
    fits=is_enemy,
    channel=48,
)
def yamato(game: Game, unit: Unit, target: Target) -> None:
    hurt(game.core, target.unit, YAMATO_DAMAGE, True, unit.owner)


@spell(A.EFFECT_TACTICALJUMP, cooldown=1600, channel=112, group=True)
def jump(game: Game, unit: Unit, target: Target) -> None:
    game.put(unit, target.x, target.y)


def _turret_site(game: Game, unit: Unit, target: Target) -> int:
    return placement.verdict(game, unit.owner, U.AUTOTURRET.value, target.x, target.y)


@spell(A.BUILDAUTOTURRET_AUTOTURRET, energy=50, where=_turret_site)
def drop_turret(game: Game, unit: Unit, target: Target) -> None:
    summon(game, unit.owner, U.AUTOTURRET, *placement.snap(target.x, target.y, 1.0), TURRET_LIFE)


def _is_jammable(game: Game, caster: Unit, other: Unit) -> bool:
    wired = game.kind(other).attributes & (MECHANICAL | PSIONIC)
    return is_unit(game, caster, other) and bool(wired) and not has(other, B.RAVENSCRAMBLERMISSILE)


@spell(A.EFFECT_INTERFERENCEMATRIX, energy=75, needs=Up.INTERFERENCEMATRIX, fits=_is_jammable)
def interfere(game: Game, unit: Unit, target: Target) -> None:
    give(game, target.unit, B.RAVENSCRAMBLERMISSILE)


@spell(A.EFFECT_ANTIARMORMISSILE, energy=75, fits=is_enemy_unit)
def shred_armor(game: Game, unit: Unit, target: Target) -> None:
    def burst() -> None:
        for other in victims(game, target.unit.x, target.unit.y, SHREDDER_RADIUS):
            give(game, other, B.RAVENSHREDDERMISSILEARMORREDUCTION)

    game.later(SHREDDER_FLIGHT, burst, target.unit)


@spell(A.SALVAGEEFFECT_SALVAGE, when=lambda _, unit: not unit.cargo, channel=SALVAGE_LOOPS)
def salvage(game: Game, unit: Unit, target: Target) -> None:
    kind = game.kind(unit)
    score.pay(game, unit.owner, kind.minerals, kind.gas, -SALVAGE_REFUND)
    lifecycle.vanish(game, unit)


class DefenderMode(Ability):
    for_group = True

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        self.occupy(unit, LIBERATOR_SIEGE_LOOPS, target)
        unit.aim_x, unit.aim_y = target[:2]
        setting_up = E.LIBERATORTARGETMORPHDELAYPERSISTENT
        show(game, setting_up, unit.owner, target, ZONE_RADIUS, LIBERATOR_SIEGE_LOOPS)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        order = self.order(game, unit, Verb.APPROACH, target._replace(unit=None), queued)
        far = Up.LIBERATORAGRANGEUPGRADE.value in game.sides[unit.owner].upgrades
        order.reach = self.reach + unit.radius + BALLISTICS_RANGE * far

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        lifecycle.transform(game, unit, self.becomes)
        at, tag = Target.of(game, order), unit.tag
        zone = show(game, E.LIBERATORTARGETMORPHPERSISTENT, unit.owner, at, ZONE_RADIUS, math.inf)

        def watch() -> bool:
            if not (unit.alive and unit.tag == tag and game.type_of(unit) == self.becomes):
                zone.until = game.loop
            return zone.until > game.loop

        game.every(LOOK_LOOPS, watch)


_defender_mode = DefenderMode(A.MORPH_LIBERATORAGMODE)
_defender_mode.becomes = U.LIBERATORAG.value
BY_ACTION[A.BUILDAUTOTURRET_AUTOTURRET.value].places = U.AUTOTURRET.value
register(_defender_mode)
