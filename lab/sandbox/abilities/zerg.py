"""Zerg spells."""

from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId as B
from sc2.ids.effect_id import EffectId as E
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up

from bot.rules.stats import BIOLOGICAL, GROUND
from lab.sandbox.abilities.base import BY_ACTION, Target, clear_orders
from lab.sandbox.abilities.spells import (
    AURA_LOOPS,
    LOOK_LOOPS,
    aura,
    give,
    hold_fire,
    is_channelling,
    is_enemy_unit,
    is_unit,
    pulse,
    show,
    spell,
    summon,
    take,
    towards,
    victims,
)
from lab.sandbox.core.combat import launch
from lab.sandbox.core.damage import hurt, kill
from lab.sandbox.core.space import cell_at
from lab.sandbox.core.state import MAX_MISSILES
from lab.sandbox.engine import lifecycle
from lab.sandbox.engine.game import Game, Unit

BILE_LOOPS, BILE_UNSEEN_LOOPS, BILE_RADIUS, BILE_DAMAGE = 36, 4, 0.5, 60.0
LOCUSTS, LOCUST_LIFE, SWOOP_RANGE = 2, 400, 6.0
TRANSFUSION_LIFE = 75
FUNGAL_RADIUS = 2.25
SHROUD_RADIUS, SHROUD_LOOPS = 3.5, 240
CLOUD_RADIUS, CLOUD_LOOPS = 2.0, 120
CHANGELING_LIFE = 2400
NEURAL_LOOPS = 240
SPRAY_LOOPS, SPRAY_WARM_UP, SPRAY_PERIOD, SPRAY_DAMAGE = 4800, 96, 16, (5.0, 25.0)
CONSUME_LOOPS, CONSUME_LIFE, CONSUME_ENERGY = 320, 150.0, 50.0
BOMB_LOOPS, BOMB_RADIUS, BOMB_DAMAGE = 160, 3.0, 120.0
_BANELINGS = (U.BANELING.value, U.BANELINGBURROWED.value)

hold_fire(A.BEHAVIOR_HOLDFIREON_LURKER, A.BEHAVIOR_HOLDFIREOFF_LURKER, U.LURKERMPBURROWED)


@spell(A.EXPLODE_EXPLODE, group=True)
def explode(game: Game, unit: Unit, target: Target) -> None:
    unit.health = 0
    kill(game.core, unit, -1)


@lifecycle.when_gone
def burst(game: Game, unit: Unit) -> None:
    if game.type_of(unit) in _BANELINGS and unit.health <= 0:
        unit.kind = game.kind_row(unit.owner, U.BANELING.value)
        game.core.missile_count += launch(game.core, unit, unit, GROUND) < MAX_MISSILES - 1


def _is_wounded_friend(game: Game, queen: Unit, other: Unit) -> bool:
    kind = game.kind(other)
    friend = other.owner == queen.owner and other is not queen
    return friend and bool(kind.attributes & BIOLOGICAL) and other.health < kind.health


def _is_on_creep(game: Game, unit: Unit) -> bool:
    return bool(game.terrain.creep[cell_at(unit.x, unit.y)])


@spell(
    A.TRANSFUSION_TRANSFUSION, energy=50, cooldown=16, fits=_is_wounded_friend, when=_is_on_creep
)
def transfuse(game: Game, unit: Unit, target: Target) -> None:
    target.unit.health = min(target.unit.health + TRANSFUSION_LIFE, game.kind(target.unit).health)
    give(game, target.unit, B.TRANSFUSION)


@spell(A.EFFECT_CORROSIVEBILE, cooldown=160)
def bile(game: Game, unit: Unit, target: Target) -> None:
    owner = unit.owner
    show(game, E.RAVAGERCORROSIVEBILECP, owner, target, BILE_RADIUS, BILE_LOOPS - BILE_UNSEEN_LOOPS)

    def land() -> None:
        for other in game.near(target.x, target.y, BILE_RADIUS):
            if game.type_of(other) == U.FORCEFIELD.value:
                lifecycle.vanish(game, other)
            hurt(game.core, other, BILE_DAMAGE, True, owner)

    game.later(BILE_LOOPS, land)


@spell(A.HYDRALISKFRENZY_HYDRALISKFRENZY, cooldown=224, needs=Up.FRENZY, group=True, instant=True)
def lunge(game: Game, unit: Unit, target: Target) -> None:
    give(game, unit, B.HYDRALISKFRENZY)


@spell(A.FUNGALGROWTH_FUNGALGROWTH, energy=75)
def fungal_growth(game: Game, unit: Unit, target: Target) -> None:
    for other in victims(game, target.x, target.y, FUNGAL_RADIUS):
        if other.owner != unit.owner:
            give(game, other, B.FUNGALGROWTH)


@spell(A.AMORPHOUSARMORCLOUD_AMORPHOUSARMORCLOUD, energy=75)
def shroud(game: Game, unit: Unit, target: Target) -> None:
    aura(
        game,
        target,
        SHROUD_RADIUS,
        SHROUD_LOOPS,
        B.AMORPHOUSARMORCLOUD,
        lambda other: not game.kind(other).flying,
    )


@spell(
    A.NEURALPARASITE_NEURALPARASITE,
    energy=100,
    needs=Up.NEURALPARASITE,
    fits=is_enemy_unit,
    holds=NEURAL_LOOPS,
)
def take_control(game: Game, unit: Unit, target: Target) -> None:
    victim, owner, tag = target.unit, target.unit.owner, unit.tag

    def hand_to(new_owner: int) -> None:
        clear_orders(game, victim)
        game.morph(victim, game.type_of(victim), new_owner)

    def hold() -> bool:
        if is_channelling(unit, tag, A.NEURALPARASITE_NEURALPARASITE):
            return True
        hand_to(owner)
        take(game, victim, B.NEURALPARASITE)
        return False

    hand_to(unit.owner)
    give(game, victim, B.NEURALPARASITE)
    game.every(AURA_LOOPS, hold, victim)


@spell(A.EFFECT_ABDUCT, energy=75, fits=is_unit)
def abduct(game: Game, unit: Unit, target: Target) -> None:
    clear_orders(game, target.unit)
    game.put(target.unit, *towards(unit, target, unit.radius + target.unit.radius))


@spell(A.BLINDINGCLOUD_BLINDINGCLOUD, energy=100)
def blind(game: Game, unit: Unit, target: Target) -> None:
    show(game, E.BLINDINGCLOUDCP, unit.owner, target, CLOUD_RADIUS, CLOUD_LOOPS)
    aura(
        game,
        target,
        CLOUD_RADIUS,
        CLOUD_LOOPS,
        B.BLINDINGCLOUD,
        lambda other: not game.kind(other).flying,
    )


def _is_enemy_flyer(game: Game, caster: Unit, other: Unit) -> bool:
    return is_enemy_unit(game, caster, other) and game.kind(other).flying


@spell(A.PARASITICBOMB_PARASITICBOMB, energy=125, fits=_is_enemy_flyer)
def parasitic_bomb(game: Game, unit: Unit, target: Target) -> None:
    """The cloud stays where its carrier dies."""
    owner, carrier, period = unit.owner, target.unit, 8
    give(game, carrier, B.PARASITICBOMB)

    def burn() -> None:
        for other in victims(game, carrier.x, carrier.y, BOMB_RADIUS):
            if other.owner != owner and game.kind(other).flying:
                hurt(game.core, other, BOMB_DAMAGE * period / BOMB_LOOPS, True, owner)

    pulse(game, BOMB_LOOPS, period, burn)


def _is_own_structure(game: Game, caster: Unit, other: Unit) -> bool:
    return other.owner == caster.owner and game.kind(other).vital


@spell(A.VIPERCONSUMESTRUCTURE_VIPERCONSUME, fits=_is_own_structure, holds=CONSUME_LOOPS)
def consume(game: Game, unit: Unit, target: Target) -> None:
    tag, period = unit.tag, 16

    def drain() -> bool:
        feeding = is_channelling(unit, tag, A.VIPERCONSUMESTRUCTURE_VIPERCONSUME)
        if feeding:
            hurt(game.core, target.unit, CONSUME_LIFE * period / CONSUME_LOOPS, True, unit.owner)
            unit.energy += CONSUME_ENERGY * period / CONSUME_LOOPS
        return feeding

    game.every(period, drain, target.unit)


def _is_enemy_structure(game: Game, caster: Unit, other: Unit) -> bool:
    return other.owner == 3 - caster.owner and game.kind(other).structure


@spell(
    A.CAUSTICSPRAY_CAUSTICSPRAY,
    cooldown=720,
    fits=_is_enemy_structure,
    holds=SPRAY_LOOPS,
    group=True,
)
def caustic_spray(game: Game, unit: Unit, target: Target) -> None:
    tag, strong_from = unit.tag, game.loop + SPRAY_WARM_UP

    def spray() -> bool:
        spraying = is_channelling(unit, tag, A.CAUSTICSPRAY_CAUSTICSPRAY)
        if spraying and target.unit.alive:
            hurt(game.core, target.unit, SPRAY_DAMAGE[game.loop > strong_from], True, unit.owner)
        elif spraying:
            clear_orders(game, unit)
        return spraying

    game.every(SPRAY_PERIOD, spray)


@spell(A.CONTAMINATE_CONTAMINATE, energy=125, fits=_is_enemy_structure)
def contaminate(game: Game, unit: Unit, target: Target) -> None:
    give(game, target.unit, B.CONTAMINATED)


@spell(A.SPAWNCHANGELING_SPAWNCHANGELING, energy=50, instant=True)
def spawn_changeling(game: Game, unit: Unit, target: Target) -> None:
    summon(game, unit.owner, U.CHANGELING, unit.x, unit.y, CHANGELING_LIFE)


@spell(A.EFFECT_LOCUSTSWOOP, group=True)
def swoop(game: Game, unit: Unit, target: Target) -> None:
    lifecycle.transform(game, unit, U.LOCUSTMP.value)
    game.put(unit, target.x, target.y)


@spell(A.EFFECT_SPAWNLOCUSTS, cooldown=960, group=True, instant=True)
def spawn_locusts(game: Game, unit: Unit, target: Target) -> None:
    for _ in range(LOCUSTS):
        locust = summon(game, unit.owner, U.LOCUSTMPFLYING, unit.x, unit.y, LOCUST_LIFE)
        BY_ACTION[A.ATTACK_ATTACK.value].issue(game, locust, target, False)


@lifecycle.when_ready(U.LOCUSTMPFLYING)
def swoop_by_itself(game: Game, unit: Unit) -> None:
    def look() -> bool:
        flying = game.kind(unit).flying
        for other in game.near(unit.x, unit.y, SWOOP_RANGE) if flying else ():
            if other.owner == 3 - unit.owner and not game.kind(other).flying:
                swoop(game, unit, Target(*towards(unit, Target.on(other), SWOOP_RANGE / 2)))
                return False
        return flying

    game.every(LOOK_LOOPS, look, unit)
