"""Terran spells."""

import math

from s2clientprotocol import error_pb2 as results
from s2clientprotocol import sc2api_pb2 as api
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId as B
from sc2.ids.effect_id import EffectId as E
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up

from bot.rules.stats import BIOLOGICAL, MASSIVE, MECHANICAL, PSIONIC
from bot.rules.tech import Price
from lab.sandbox.abilities.base import BY_ACTION, Ability, Target, register, require
from lab.sandbox.abilities.production import Queued
from lab.sandbox.abilities.spells import (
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
from lab.sandbox.core.state import Resource, Verb
from lab.sandbox.core.vision import sees, watches
from lab.sandbox.engine import lifecycle, placement, score
from lab.sandbox.engine.game import Effect, Game, Order, Unit
from lab.sandbox.engine.kinds import SCAN

MULE_DROP_LOOPS, MULE_LIFE = 64, 1440
SCAN_LOOPS, SCAN_RADIUS = 196, 13.0
GRENADE_FUSE, GRENADE_RADIUS, GRENADE_DAMAGE, GRENADE_THROW = 22, 1.0, 5.0, 2.0
LOCK_PERIOD, LOCK_RANGE, LOCK_DAMAGE, LOCK_LOOPS, LOCK_COOLDOWN = 16, 15.0, 20.0, 320, 96
LOCK_UPGRADE_DAMAGE = 10.0
LIBERATOR_SIEGE_LOOPS = 65
NUKE_LOOPS = 320
NUKE_RINGS = ((4.0, 1.0), (6.0, 0.5), (8.0, 0.25))
SALVAGE_LOOPS, SALVAGE_REFUND = 80, 0.75


def _stim(ability: A, buff: B, cost: float) -> None:
    @spell(ability, needs=Up.STIMPACK, when=lambda _, u: u.health > cost, group=True, instant=True)
    def stim(game: Game, unit: Unit, target: Target) -> None:
        unit.health -= cost
        give(game, unit, buff)


_stim(A.EFFECT_STIM_MARINE, B.STIMPACK, 10)
_stim(A.EFFECT_STIM_MARAUDER, B.STIMPACKMARAUDER, 20)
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


def _in_sight(game: Game, unit: Unit, target: Target) -> int:
    seen = target.unit or watches(game.core, unit.owner, target.x, target.y)
    return results.Success if seen else results.MustTargetVisibleLocation


@spell(A.CALLDOWNMULE_CALLDOWNMULE, energy=50, where=_in_sight, instant=True)
def call_down_mule(game: Game, unit: Unit, target: Target) -> None:
    """It lands on the side of the patch that faces the nearest town hall."""
    owner, patch = unit.owner, target.unit
    halls = [hall for hall in game.owned(owner) if game.kind(hall).hall] or [unit]
    hall = min(halls, key=lambda hall: math.dist((hall.x, hall.y), target[:2]))
    share = 1.3 / max(math.dist((hall.x, hall.y), target[:2]), 1.3) if patch else 0.0
    x, y = target.x + (hall.x - target.x) * share, target.y + (hall.y - target.y) * share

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


@spell(A.KD8CHARGE_KD8CHARGE, cooldown=320)
def throw_grenade(game: Game, unit: Unit, target: Target) -> None:
    owner, (x, y) = unit.owner, target[:2]
    game.effects.append(Effect(0, owner, x, y, 0.25, game.loop + GRENADE_FUSE, U.KD8CHARGE.value))

    def explode() -> None:
        for other in victims(game, x, y, GRENADE_RADIUS, ground_only=True):
            hurt(game.core, other, GRENADE_DAMAGE, True, owner)
            kind = game.kind(other)
            if other.alive and kind.speed and not kind.attributes & MASSIVE:
                game.shove(other, math.atan2(other.y - y, other.x - x), GRENADE_THROW)

    game.later(GRENADE_FUSE, explode)


def _is_unlocked(game: Game, unit: Unit) -> bool:
    return game.loop >= unit.ready_loop


@spell(A.LOCKON_LOCKON, fits=is_enemy, when=_is_unlocked)
def lock_on(game: Game, unit: Unit, target: Target) -> None:
    """The cyclone goes on firing as it moves, until the target is far off or out of sight."""
    victim, tag, end = target.unit, target.unit.tag, game.loop + LOCK_LOOPS
    upgraded = Up.CYCLONELOCKONDAMAGEUPGRADE.value in game.sides[unit.owner].upgrades
    unit.ready_loop, unit.holds_fire = end + LOCK_COOLDOWN, True
    give(game, victim, B.LOCKON)

    def fire() -> bool:
        held = victim.tag == tag and sees(game.core, unit.owner, victim) and unit.inside < 0
        held = held and gap(game.core, unit, victim) <= LOCK_RANGE and not unit.silenced
        if held and game.loop <= min(end, unit.ready_loop - LOCK_COOLDOWN):
            hurt(game.core, victim, LOCK_DAMAGE + LOCK_UPGRADE_DAMAGE * upgraded, True, unit.owner)
            unit.cooldown = LOCK_PERIOD + 1
            return True
        unit.ready_loop, unit.holds_fire = game.loop + LOCK_COOLDOWN, False
        if victim.tag == tag and victim.alive:
            take(game, victim, B.LOCKON)
        return False

    game.every(LOCK_PERIOD, fire, unit)


@spell(A.CANCEL_LOCKON, users=[U.CYCLONE], when=lambda _, unit: unit.holds_fire, instant=True)
def cancel_lock(game: Game, unit: Unit, target: Target) -> None:
    unit.ready_loop = game.loop + LOCK_COOLDOWN


@lifecycle.when_ready(U.CYCLONE)
def lock_on_by_itself(game: Game, unit: Unit) -> None:
    unit.autocasts = True

    def look() -> bool:
        moving = unit.order_count and unit.orders[0].verb == Verb.MOVE
        if unit.autocasts and unit.target >= 0 and _is_unlocked(game, unit) and not moving:
            victim = game.units[unit.target]
            in_range = gap(game.core, unit, victim) <= BY_ACTION[A.LOCKON_LOCKON.value].reach
            if in_range and victim.alive and not unit.silenced:
                lock_on(game, unit, Target.on(victim))
        return True

    game.every(4, look, unit)


def _is_biological(game: Game, caster: Unit, other: Unit) -> bool:
    return is_unit(game, caster, other) and bool(game.kind(other).attributes & BIOLOGICAL)


@spell(A.EFFECT_GHOSTSNIPE, energy=50, fits=_is_biological, channel=32)
def snipe(game: Game, unit: Unit, target: Target) -> None:
    if game.loop - unit.hurt_loop < 32:
        unit.energy += 50  # damage broke the ghost's aim
    else:
        psionic = game.kind(target.unit).attributes & PSIONIC
        hurt(game.core, target.unit, 170.0 if psionic else 130.0, True, unit.owner)


@spell(A.EMP_EMP, energy=75)
def emp(game: Game, unit: Unit, target: Target) -> None:
    for other in game.near(target.x, target.y, 1.5):
        if other.owner:
            other.shields, other.energy = max(other.shields - 100, 0), max(other.energy - 100, 0)
            other.hurt_loop = game.loop
            if other.cloaked or game.kind(other).cloaked:
                give(game, other, B.EMPDECLOAK)


@spell(
    A.YAMATO_YAMATOGUN,
    cooldown=1600,
    needs=Up.BATTLECRUISERENABLESPECIALIZATIONS,
    fits=is_enemy,
    channel=48,
)
def yamato(game: Game, unit: Unit, target: Target) -> None:
    hurt(game.core, target.unit, 240.0, True, unit.owner)


@spell(A.EFFECT_TACTICALJUMP, cooldown=1600, channel=112, group=True)
def jump(game: Game, unit: Unit, target: Target) -> None:
    game.put(unit, target.x, target.y)


def _turret_site(game: Game, unit: Unit, target: Target) -> int:
    return placement.verdict(game, unit.owner, U.AUTOTURRET.value, target.x, target.y)


@spell(A.BUILDAUTOTURRET_AUTOTURRET, energy=50, where=_turret_site)
def drop_turret(game: Game, unit: Unit, target: Target) -> None:
    summon(game, unit.owner, U.AUTOTURRET, *placement.snap(target.x, target.y, 1.0), 176)


def _is_jammable(game: Game, caster: Unit, other: Unit) -> bool:
    wired = game.kind(other).attributes & (MECHANICAL | PSIONIC)
    return is_unit(game, caster, other) and bool(wired) and not has(other, B.RAVENSCRAMBLERMISSILE)


@spell(A.EFFECT_INTERFERENCEMATRIX, energy=75, needs=Up.INTERFERENCEMATRIX, fits=_is_jammable)
def interfere(game: Game, unit: Unit, target: Target) -> None:
    give(game, target.unit, B.RAVENSCRAMBLERMISSILE)


@spell(A.EFFECT_ANTIARMORMISSILE, energy=75, fits=is_enemy_unit)
def shred_armor(game: Game, unit: Unit, target: Target) -> None:
    def burst() -> None:
        for other in victims(game, target.unit.x, target.unit.y, 2.88):
            give(game, other, B.RAVENSHREDDERMISSILEARMORREDUCTION)

    game.later(48, burst, target.unit)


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
        order.reach = self.reach + unit.radius + 2.0 * far

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        lifecycle.transform(game, unit, self.becomes)
        at, tag = Target.of(game, order), unit.tag
        zone = show(game, E.LIBERATORTARGETMORPHPERSISTENT, unit.owner, at, ZONE_RADIUS, math.inf)

        def watch() -> bool:
            if not (unit.alive and unit.tag == tag and game.type_of(unit) == self.becomes):
                zone.until = game.loop
            return zone.until > game.loop

        game.every(4, watch)


class ArmNuke(Queued):
    def price(self, game: Game) -> Price:
        return Price(100, 100, 0, 960)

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
        show(game, E.NUKEPERSISTENT, unit.owner, target, 0.5, NUKE_LOOPS)
        for side in game.sides[1:]:
            side.alerts.append(api.NuclearLaunchDetected)

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        for other in game.near(order.x, order.y, NUKE_RINGS[-1][0]):
            distance = math.dist((other.x, other.y), (order.x, order.y)) - other.radius
            share = next((share for radius, share in NUKE_RINGS if distance <= radius), 0.0)
            damage = 500.0 if game.kind(other).structure else 300.0
            hurt(game.core, other, damage * share, True, unit.owner)


_defender_mode = DefenderMode(A.MORPH_LIBERATORAGMODE)
_defender_mode.becomes = U.LIBERATORAG.value
BY_ACTION[A.BUILDAUTOTURRET_AUTOTURRET.value].places = U.AUTOTURRET.value
register(
    _defender_mode,
    ArmNuke(A.BUILD_NUKE, needs=[U.FACTORY]),
    Nuke(A.TACNUKESTRIKE_NUKECALLDOWN, [U.GHOST]),
)
