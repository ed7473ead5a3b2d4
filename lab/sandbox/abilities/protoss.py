"""Protoss spells."""

from sc2.dicts.unit_abilities import UNIT_ABILITIES
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId as B
from sc2.ids.effect_id import EffectId as E
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up

from bot.rules.stats import MASSIVE
from lab.sandbox.abilities.base import BY_ACTION, Target, clear_orders, register
from lab.sandbox.abilities.construction import Sprout
from lab.sandbox.abilities.spells import (
    AURA_LOOPS,
    LOOK_LOOPS,
    aura,
    give,
    has,
    is_channelling,
    is_enemy_unit,
    is_unit,
    pulse,
    show,
    spell,
    summon,
    take,
    toggle,
    towards,
    victims,
)
from lab.sandbox.core.damage import hurt
from lab.sandbox.core.state import NOBODY
from lab.sandbox.engine import lifecycle
from lab.sandbox.engine.game import Game, Unit
from lab.sandbox.engine.terrain import square
from lab.sandbox.maps import Neutral

STORM_LOOPS, STORM_PERIOD, STORM_RADIUS, STORM_DAMAGE = 64, 8, 1.5, 10.0
NOVA_LOOPS, NOVA_RADIUS, NOVA_DAMAGE, NOVA_SHIELD_DAMAGE = 48, 1.5, 100.0, 100.0
SHADE_LOOPS = 160
HALLUCINATION_LIFE = 960
STASIS_TRIGGER, STASIS_RADIUS, STASIS_LIFE = 4.0, 5.0, 3808
GUARDIAN_RADIUS, GUARDIAN_LOOPS = 4.5, 288
FIELD_HALF_WIDTH, FIELD_RADIUS, FIELD_LOOPS = 1.5, 1.7, 240
REVELATION_RADIUS = 6.0
WARP_RADIUS, WARP_LOOPS = 3.75, 160
CLOAK_RADIUS, CLOAK_LOOPS = 5.0, 448
_HALLUCINATED = {"PROBE": 4, "ZEALOT": 2, "STALKER": 2, "ADEPT": 2, "HIGHTEMPLAR": 2}

toggle(A.BEHAVIOR_PULSARBEAMON, A.BEHAVIOR_PULSARBEAMOFF, U.ORACLE, B.ORACLEWEAPON, None)


def _blink(ability: A, upgrade: Up, cooldown: int, reach: float) -> None:
    @spell(
        ability,
        cooldown=cooldown,
        needs=upgrade,
        when=lambda _, u: not has(u, B.FUNGALGROWTH),
        group=True,
    )
    def blink(game: Game, unit: Unit, target: Target) -> None:
        game.put(unit, *towards(unit, target, reach))


_blink(A.EFFECT_BLINK_STALKER, Up.BLINKTECH, cooldown=160, reach=8.0)
_blink(A.EFFECT_SHADOWSTRIDE, Up.DARKTEMPLARBLINKUPGRADE, cooldown=320, reach=5.0)


@spell(A.PSISTORM_PSISTORM, energy=75, cooldown=32, needs=Up.PSISTORMTECH)
def storm(game: Game, unit: Unit, target: Target) -> None:
    owner = unit.owner
    show(game, E.PSISTORMPERSISTENT, owner, target, STORM_RADIUS, STORM_LOOPS)

    def strike() -> None:
        for other in victims(game, target.x, target.y, STORM_RADIUS):
            game.settle(other)
            if not has(other, B.PSISTORM):  # storms do not stack
                give(game, other, B.PSISTORM)
                hurt(game.core, other, STORM_DAMAGE, True, owner)

    pulse(game, STORM_LOOPS, STORM_PERIOD, strike)


def _has_energy(game: Game, caster: Unit, other: Unit) -> bool:
    return is_unit(game, caster, other) and game.kind(other).energy > 0


@spell(A.FEEDBACK_FEEDBACK, energy=50, fits=_has_energy)
def feedback(game: Game, unit: Unit, target: Target) -> None:
    hurt(game.core, target.unit, target.unit.energy / 2, True, unit.owner)
    target.unit.energy = 0


@spell(A.GUARDIANSHIELD_GUARDIANSHIELD, energy=75, cooldown=GUARDIAN_LOOPS, instant=True)
def guardian_shield(game: Game, unit: Unit, target: Target) -> None:
    shown = show(
        game,
        E.GUARDIANSHIELDPERSISTENT,
        unit.owner,
        Target.on(unit),
        GUARDIAN_RADIUS,
        GUARDIAN_LOOPS,
    )
    aura(
        game,
        shown,
        shown.radius,
        GUARDIAN_LOOPS,
        B.GUARDIANSHIELD,
        lambda other: other.owner == unit.owner and unit.alive,
    )

    def follow() -> bool:
        shown.x, shown.y, shown.until = unit.x, unit.y, shown.until * unit.alive
        return game.loop < shown.until

    game.every(AURA_LOOPS, follow)


@spell(A.FORCEFIELD_FORCEFIELD, energy=50)
def force_field(game: Game, unit: Unit, target: Target) -> None:
    x, y = int(target.x) + 0.5, int(target.y) + 0.5
    cells = square(x, y, FIELD_HALF_WIDTH)
    field = game.spawn_neutral(
        Neutral(U.FORCEFIELD.value, x, y, FIELD_RADIUS),
        cells[game.terrain.occupant[cells] == NOBODY],
    )
    game.later(FIELD_LOOPS, lambda: lifecycle.vanish(game, field), field)


def _hallucination(ability: A) -> None:
    name = ability.name.removeprefix("HALLUCINATION_")

    @spell(ability, energy=75, instant=True)
    def hallucinate(game: Game, unit: Unit, target: Target) -> None:
        for _ in range(_HALLUCINATED.get(name, 1)):
            image = game.spawn(unit.owner, U[name].value, unit.x + 1, unit.y)
            image.hallucination = True
            lifecycle.expire(game, image, HALLUCINATION_LIFE)


for _ability in UNIT_ABILITIES[U.SENTRY]:
    if _ability.name.startswith("HALLUCINATION"):
        _hallucination(_ability)


def _send(game: Game, unit: Unit, type_id: U, target: Target, loops: int) -> Unit:
    """A shade or a nova. Its owner can steer it, and what it does comes as it ends."""
    sent = summon(game, unit.owner, type_id, unit.x, unit.y, loops + 1)
    sent.parent, unit.link = unit.slot, sent.slot
    BY_ACTION[A.MOVE_MOVE.value].issue(game, sent, target, False)
    return sent


@spell(A.ADEPTPHASESHIFT_ADEPTPHASESHIFT, cooldown=256, group=True, instant=True)
def shade(game: Game, unit: Unit, target: Target) -> None:
    sent, tag = _send(game, unit, U.ADEPTPHASESHIFT, target, SHADE_LOOPS), unit.tag

    def swap() -> None:
        if unit.alive and unit.tag == tag and unit.inside == NOBODY:
            game.put(unit, sent.x, sent.y)

    game.later(SHADE_LOOPS, swap, sent)


def _has_shade(game: Game, unit: Unit) -> bool:
    other = game.units[unit.link]
    return unit.link != NOBODY and other.alive and other.parent == unit.slot


@spell(A.CANCEL_ADEPTPHASESHIFT, users=[U.ADEPT], when=_has_shade, group=True, instant=True)
def cancel_shade(game: Game, unit: Unit, target: Target) -> None:
    lifecycle.vanish(game, game.units[unit.link])


@spell(A.CANCEL_ADEPTSHADEPHASESHIFT, group=True, instant=True)
def dismiss_shade(game: Game, unit: Unit, target: Target) -> None:
    lifecycle.vanish(game, unit)


@spell(A.EFFECT_PURIFICATIONNOVA, cooldown=480, holds=NOVA_LOOPS + 1)
def nova(game: Game, unit: Unit, target: Target) -> None:
    ball, tag = _send(game, unit, U.DISRUPTORPHASED, target, NOVA_LOOPS), unit.tag

    def detonate() -> None:
        if unit.alive and unit.tag == tag:
            for other in victims(game, ball.x, ball.y, NOVA_RADIUS, ground_only=True):
                damage = NOVA_DAMAGE + min(other.shields, NOVA_SHIELD_DAMAGE)
                hurt(game.core, other, damage, True, unit.owner)

    game.later(NOVA_LOOPS, detonate, ball)


def _is_liftable(game: Game, caster: Unit, other: Unit) -> bool:
    kind = game.kind(other)
    return is_unit(game, caster, other) and not (kind.flying or kind.attributes & MASSIVE)


@spell(A.GRAVITONBEAM_GRAVITONBEAM, energy=50, fits=_is_liftable, holds=160)
def lift(game: Game, unit: Unit, target: Target) -> None:
    victim, tag = target.unit, unit.tag
    give(game, victim, B.GRAVITONBEAM)

    def hold() -> bool:
        holding = is_channelling(unit, tag, A.GRAVITONBEAM_GRAVITONBEAM)
        if holding and not victim.alive:
            clear_orders(game, unit)
        elif not holding and victim.alive:
            take(game, victim, B.GRAVITONBEAM)
        return holding

    game.every(AURA_LOOPS, hold)


@spell(A.ORACLEREVELATION_ORACLEREVELATION, energy=25, cooldown=224)
def reveal(game: Game, unit: Unit, target: Target) -> None:
    for other in game.near(target.x, target.y, REVELATION_RADIUS):
        if other.owner == 3 - unit.owner:
            give(game, other, B.ORACLEREVELATION)


@lifecycle.when_ready(U.ORACLESTASISTRAP)
def lie_in_wait(game: Game, trap: Unit) -> None:
    def prey(radius: float) -> list[Unit]:
        return [
            u for u in victims(game, trap.x, trap.y, radius, True) if is_enemy_unit(game, trap, u)
        ]

    def look() -> bool:
        if prey(STASIS_TRIGGER):
            for other in prey(STASIS_RADIUS):
                give(game, other, B.ORACLESTASISTRAPTARGET)
            lifecycle.vanish(game, trap)
        return True

    game.every(LOOK_LOOPS, look, trap)
    lifecycle.expire(game, trap, STASIS_LIFE)


@spell(A.EFFECT_VOIDRAYPRISMATICALIGNMENT, cooldown=960, group=True, instant=True)
def align(game: Game, unit: Unit, target: Target) -> None:
    give(game, unit, B.VOIDRAYSWARMDAMAGEBOOST)


@spell(A.EFFECT_TIMEWARP, cooldown=1344)
def time_warp(game: Game, unit: Unit, target: Target) -> None:
    owner = unit.owner
    show(game, E.TEMPORALFIELDAFTERBUBBLECREATEPERSISTENT, owner, target, WARP_RADIUS, WARP_LOOPS)
    aura(game, target, WARP_RADIUS, WARP_LOOPS, B.TEMPORALFIELD, lambda other: other.owner != owner)


@spell(A.MOTHERSHIPCLOAK_ORACLECLOAKFIELD, cooldown=1120, instant=True)
def cloak_field(game: Game, unit: Unit, target: Target) -> None:
    aura(
        game,
        unit,
        CLOAK_RADIUS,
        CLOAK_LOOPS,
        B.CLOAKFIELDEFFECT,
        lambda u: unit.alive and u.owner == unit.owner and u is not unit,
    )


register(Sprout(A.BUILD_STASISTRAP, U.ORACLESTASISTRAP, U.ORACLE, reach=5.0, energy=50))
