"""Moving, attacking, harvesting, repairing and rallying."""

from collections.abc import Iterable

from s2clientprotocol import error_pb2 as results
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.stats import MECHANICAL
from lab.sandbox.abilities.base import (
    NO_TARGET,
    Ability,
    Need,
    Target,
    clear_orders,
    register,
    require,
    users_of,
)
from lab.sandbox.core.combat import aim, cease_fire, plane_against
from lab.sandbox.core.state import Resource, Verb
from lab.sandbox.core.support import needs_care
from lab.sandbox.core.vision import sees
from lab.sandbox.engine.game import Game, Unit

GATHERS = {
    U.SCV: A.HARVEST_GATHER_SCV,
    U.PROBE: A.HARVEST_GATHER_PROBE,
    U.DRONE: A.HARVEST_GATHER_DRONE,
    U.MULE: A.HARVEST_GATHER_MULE,
}
_ALSO_STOP = (U.BUNKER, U.WIDOWMINEBURROWED)


class Plain(Ability):
    """An order that the kernels carry out from start to end."""

    for_group = True
    is_spell = False

    def __init__(
        self, ability: A, verb: Verb, users: list[U] | None = None, needs: Iterable[Need] = ()
    ) -> None:
        super().__init__(ability, users, needs)
        self.verb = verb

    def check(self, game: Game, unit: Unit, target: Target) -> None:
        Ability.offer(self, game, unit)
        if self.aims:
            require(target.unit if self.aims == "Unit" else target.given, results.MustTargetUnit)
        self.accept(game, unit, target)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        self.order(game, unit, self.verb, target if self.aims else NO_TARGET, queued)


class Patrol(Plain):
    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        order = self.order(game, unit, self.verb, target._replace(unit=None), queued)
        start = unit.orders[unit.order_count - 2] if unit.order_count > 1 else unit
        order.from_x, order.from_y = start.x, start.y


class Stop(Plain):
    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        if not queued:
            clear_orders(game, unit)
            cease_fire(unit)


class Attack(Plain):
    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        other, kind = target.unit, game.kind(unit)
        if other and kind.armed:
            require(other is not unit, results.CantTargetCaster)
            require(not game.kind(other).invulnerable, results.CantTargetInvulnerableUnits)
            if other.alive and plane_against(game.core, unit, other) < 0:
                flying = game.kind(other).flying
                require(False, results.CantTargetAirUnits if flying else results.MustTargetAirUnits)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        kind, other = game.kind(unit), target.unit
        if kind.bunker or (kind.hall and unit.order_count):
            for shooter in game.contents_of(unit) if kind.bunker else [unit]:
                if other:
                    aim(shooter, other)
        elif other and _has_morphed_unseen(game, unit.owner, other):
            return
        elif other and other.alive:
            self.order(game, unit, Verb.ATTACK if kind.armed else Verb.MOVE, target, queued)
        else:
            self.order(game, unit, Verb.ATTACK_MOVE, target._replace(unit=None), queued)


def _has_morphed_unseen(game: Game, owner: int, structure: Unit) -> bool:
    """The real game loses an attack order on the snapshot of such a structure."""
    memory = structure.memory[owner]
    return memory.known and memory.kind != structure.kind and not sees(game.core, owner, structure)


class Gather(Plain):
    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        require(is_harvestable(game, unit, target.unit), results.MustTargetResources)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        first = unit.orders[0]
        same = unit.order_count and first.verb == Verb.GATHER and first.tag == target.unit.tag
        if same and not queued:
            stage = unit.stage
            clear_orders(game, unit)
            self.order(game, unit, Verb.GATHER, target, True)
            unit.stage = stage
        else:
            self.order(game, unit, Verb.GATHER, target, queued)


class Return(Plain):
    def offer(self, game: Game, unit: Unit) -> None:
        require(unit.carrying)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        self.order(game, unit, Verb.RETURN, target if target.unit else NO_TARGET, queued)

    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        require(unit.carrying or unit.order_count)


class Tend(Plain):
    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        other, repairs = target.unit, game.kind(unit).repairs
        require(other.progress >= 1.0, results.CantTargetUnderConstructionUnits)
        if repairs:
            require(game.kind(other).attributes & MECHANICAL, results.MustTargetMechanicalUnits)
        wanted = results.RequiresRepairTarget if repairs else results.RequiresHealTarget
        require(other.owner == unit.owner and needs_care(game.core, unit, other), wanted)


class Rally(Plain):
    works_while_busy = True

    def __init__(self, ability: A, index: int = 0, users: list[U] | None = None) -> None:
        super().__init__(ability, Verb.MOVE, users)
        self.index = index

    def offer(self, game: Game, unit: Unit) -> None:
        """Even an unfinished structure takes a rally point."""

    def check(self, game: Game, unit: Unit, target: Target) -> None:
        require(target.given, results.Error)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        set_rally(unit, self.index, target)


def set_rally(unit: Unit, index: int, target: Target) -> None:
    rally = unit.rallies[index]
    rally.placed, rally.x, rally.y = target.unit is not unit, target.x, target.y
    rally.target, rally.tag = (target.unit.slot, target.unit.tag) if target.unit else (0, 0)


def is_harvestable(game: Game, unit: Unit, other: Unit) -> bool:
    kind = game.kind(other)
    own_refinery = kind.refinery and other.owner == unit.owner and not game.kind(unit).mule
    return kind.resource == Resource.MINERALS or own_refinery


_ARMED = [*users_of(A.ATTACK_ATTACK), U.BUNKER]
register(
    Plain(A.MOVE_MOVE, Verb.MOVE),
    Plain(A.MOVE_BATTLECRUISER, Verb.MOVE),
    Plain(A.HOLDPOSITION_HOLD, Verb.HOLD),
    Plain(A.HOLDPOSITION_BATTLECRUISER, Verb.HOLD),
    Patrol(A.PATROL_PATROL, Verb.PATROL),
    Patrol(A.PATROL_BATTLECRUISER, Verb.PATROL),
    Stop(A.STOP_STOP, Verb.HOLD, [*users_of(A.STOP_STOP), *_ALSO_STOP]),
    Stop(A.STOP_BATTLECRUISER, Verb.HOLD),
    Attack(A.ATTACK_ATTACK, Verb.ATTACK, _ARMED),
    Attack(A.ATTACK_BATTLECRUISER, Verb.ATTACK),
    Attack(A.SCAN_MOVE, Verb.ATTACK),
    Attack(A.WIDOWMINEATTACK_WIDOWMINEATTACK, Verb.ATTACK),
    Attack(A.EFFECT_CHARGE, Verb.ATTACK, needs=[UpgradeId.CHARGE]),
    *(Gather(ability, Verb.GATHER) for ability in GATHERS.values()),
    *(Return(A[f"HARVEST_RETURN_{user.name}"], Verb.RETURN, [user]) for user in GATHERS),
    Tend(A.EFFECT_REPAIR_SCV, Verb.REPAIR),
    Tend(A.EFFECT_REPAIR_MULE, Verb.REPAIR),
    Tend(A.MEDIVACHEAL_HEAL, Verb.HEAL),
    Tend(A.SHIELDBATTERYRECHARGEEX5_SHIELDBATTERYRECHARGE, Verb.HEAL),
    Rally(A.RALLY_BUILDING),
    Rally(A.RALLY_COMMANDCENTER),
    Rally(A.RALLY_NEXUS),
    Rally(A.RALLY_HATCHERY_UNITS),
    Rally(A.RALLY_HATCHERY_WORKERS, 1),
)
