"""The Zerg economy: larvae, injects and creep."""

from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId as B
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox.abilities.base import Target, register
from lab.sandbox.abilities.construction import Sprout
from lab.sandbox.abilities.spells import GLOBAL_RANGE, give, spell, summon
from lab.sandbox.engine import creep, lifecycle
from lab.sandbox.engine.game import Game, Unit

HATCHERIES = (U.HATCHERY, U.LAIR, U.HIVE)
LARVA_LOOPS, LARVA_TICK = 240, 16
NATURAL_LARVAE, MOST_LARVAE, INJECTED_LARVAE = 3, 19, 3
LARVA_SPREAD = 2.0
INJECT_LOOPS = 640
HATCHERY_CREEP, TUMOR_CREEP, WORM_CREEP, OVERLORD_CREEP = 12.5, 10.0, 6.0, 4.0
TUMOR_RANGE, TUMOR_REST = 10.0, 304
FLEEING_BROODLINGS, FLEEING_BROODLING_LIFE = 6, 128


def _count_larvae(game: Game, hatchery: Unit) -> int:
    return sum(game.kind(u).larva for u in game.select(game.table["parent"] == hatchery.slot))


def _add_larvae(game: Game, hatchery: Unit, count: int) -> None:
    for _ in range(min(count, MOST_LARVAE - _count_larvae(game, hatchery))):
        x = hatchery.x + game.random.uniform(-LARVA_SPREAD, LARVA_SPREAD)
        y = hatchery.y - hatchery.radius
        lifecycle.create(game, hatchery.owner, U.LARVA.value, x, y).parent = hatchery.slot


@lifecycle.when_ready(*HATCHERIES)
def breed(game: Game, hatchery: Unit) -> None:
    """The clock stands still while there are three larvae."""
    creep.spread(game, hatchery, HATCHERY_CREEP, at_once=game.loop == 0)
    _add_larvae(game, hatchery, 1 if game.loop else NATURAL_LARVAE)

    def tick() -> bool:
        if _count_larvae(game, hatchery) < NATURAL_LARVAE:
            hatchery.timer += LARVA_TICK
        if hatchery.timer >= LARVA_LOOPS:
            hatchery.timer = 0
            _add_larvae(game, hatchery, 1)
        return True

    game.every(LARVA_TICK, tick, hatchery)


def _is_own_hatchery(game: Game, queen: Unit, other: Unit) -> bool:
    hatchery = U(game.type_of(other)) in HATCHERIES
    return hatchery and other.owner == queen.owner and other.progress >= 1.0


@spell(A.EFFECT_INJECTLARVA, energy=25, fits=_is_own_hatchery)
def inject(game: Game, unit: Unit, target: Target) -> None:
    """Injects wait their turn: `contents` counts those that a hatchery holds."""
    hatchery = target.unit

    def start() -> None:
        give(game, hatchery, B.QUEENSPAWNLARVATIMER)
        game.later(INJECT_LOOPS, pop, hatchery)

    def pop() -> None:
        hatchery.contents -= 1
        if hatchery.contents:
            start()
        _add_larvae(game, hatchery, INJECTED_LARVAE)

    hatchery.contents += 1
    if hatchery.contents == 1:
        start()


@lifecycle.when_ready(U.CREEPTUMOR, U.CREEPTUMORQUEEN, U.CREEPTUMORBURROWED)
def take_root(game: Game, tumor: Unit) -> None:
    lifecycle.transform(game, tumor, U.CREEPTUMORBURROWED.value)
    tumor.ready_loop = game.loop + TUMOR_REST
    creep.spread(game, tumor, TUMOR_CREEP)


@lifecycle.when_ready(U.NYDUSCANAL)
def surface(game: Game, worm: Unit) -> None:
    creep.spread(game, worm, WORM_CREEP)


def _is_spewing(game: Game, overlord: Unit) -> bool:
    return overlord.tag in game.creep_sources


@spell(
    A.BEHAVIOR_GENERATECREEPON,
    needs=U.LAIR,
    when=lambda g, u: not _is_spewing(g, u),
    group=True,
    instant=True,
)
def spew_creep(game: Game, unit: Unit, target: Target) -> None:
    """The patch starts again wherever the overlord has moved to."""
    creep.spread(game, unit, OVERLORD_CREEP)

    def follow() -> bool:
        source = game.creep_sources.get(unit.tag)
        if source and not unit.walking and (source.x, source.y) != (unit.x, unit.y):
            creep.withdraw(game, unit)
            creep.spread(game, unit, OVERLORD_CREEP)
        return source is not None

    game.every(creep.GROWTH_LOOPS, follow, unit)


@spell(
    A.BEHAVIOR_GENERATECREEPOFF,
    users=[U.OVERLORD, U.OVERLORDTRANSPORT],
    when=_is_spewing,
    group=True,
    instant=True,
)
def stop_spewing(game: Game, unit: Unit, target: Target) -> None:
    creep.withdraw(game, unit)


@lifecycle.when_gone
def spill_broodlings(game: Game, unit: Unit) -> None:
    """From a destroyed structure that a drone built, unless it is an extractor or a crawler."""
    facts = game.rules.unit(game.type_of(unit))
    large = facts.regeneration and facts.footprint >= 3 and not game.kind(unit).refinery
    if large and unit.health <= 0 and unit.progress >= 1.0 and facts.id != U.NYDUSCANAL.value:
        for _ in range(FLEEING_BROODLINGS):
            summon(game, unit.owner, U.BROODLING, unit.x, unit.y, FLEEING_BROODLING_LIFE)


register(
    Sprout(A.BUILD_CREEPTUMOR_QUEEN, U.CREEPTUMORQUEEN, U.QUEEN, reach=1.5, energy=25),
    Sprout(A.BUILD_CREEPTUMOR_TUMOR, U.CREEPTUMOR, U.CREEPTUMORBURROWED, TUMOR_RANGE),
    Sprout(A.BUILD_NYDUSWORM, U.NYDUSCANAL, U.NYDUSNETWORK, GLOBAL_RANGE),
)
