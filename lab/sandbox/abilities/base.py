"""What all abilities share: who has them, when they are refused, and how they become orders."""

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from s2clientprotocol import error_pb2 as results
from sc2.dicts.generic_redirect_abilities import GENERIC_REDIRECT_ABILITIES
from sc2.dicts.unit_abilities import UNIT_ABILITIES
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.catalogue import standard
from bot.rules.tech import Price
from lab.sandbox import tables
from lab.sandbox.core.orders import begin_order, has_target
from lab.sandbox.core.state import MAX_ORDERS, NOBODY, Verb
from lab.sandbox.engine import placement, score
from lab.sandbox.engine.game import Game, Order, Unit

Need = UnitTypeId | UpgradeId
FREE = Price(0, 0, 0, 0)
LISTED = {AbilityId[row["ability"]]: row for row in tables.rows("abilities")}


class Refusal(Exception):
    def __init__(self, result: int = results.NotSupported) -> None:
        self.result = result


def require(condition: object, result: int = results.NotSupported) -> None:
    if not condition:
        raise Refusal(result)


class Target(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    unit: Unit = None
    given: bool = True

    @classmethod
    def on(cls, unit: Unit) -> "Target":
        return cls(unit.x, unit.y, unit)

    @classmethod
    def of(cls, game: Game, order: Order) -> "Target":
        unit = game.units[order.target] if has_target(game.core, order) else None
        return cls(order.x, order.y, unit, order.has_point or order.target != NOBODY)


NO_TARGET = Target(given=False)


def _stand_ins() -> dict[int, list[int]]:
    """For each type, the types that meet a requirement for it: a lair does for a hatchery."""
    stand_ins = defaultdict(list)
    for unit in standard().units.values():
        for alias in {unit.id, unit.unit_alias, *unit.tech_alias}:
            stand_ins[alias].append(unit.id)
    return stand_ins


_STAND_INS = _stand_ins()


def meets(game: Game, owner: int, need: Need) -> bool:
    side = game.sides[owner]
    if "tech_tree" in side.cheats:
        return True
    if isinstance(need, UpgradeId):
        return need.value in side.upgrades
    ready = game.counted(owner).ready
    return any(ready[type_id] for type_id in _STAND_INS[need.value])


def users_of(ability: AbilityId) -> list[UnitTypeId]:
    return [user for user, abilities in UNIT_ABILITIES.items() if ability in abilities]


class Ability:
    """By default the unit walks into range, and `perform` is called there."""

    for_group = False  # one command to several units runs for all of them, or only for the best
    interrupts = True  # or happens at once, leaving the unit's orders alone
    interruptible = False  # whether a new order ends its BUSY order
    works_while_busy = False
    is_spell = True  # lost to a silence
    cancel_refund = 1.0

    def __init__(
        self,
        ability: AbilityId,
        users: Iterable[UnitTypeId] | None = None,
        needs: Iterable[Need] = (),
        energy: float = 0.0,
        cooldown: int = 0,
    ) -> None:
        listed = LISTED[ability]
        self.id = self.action = self.cooldown_key = ability.value
        self.generic = GENERIC_REDIRECT_ABILITIES.get(ability, ability).value
        self.users = [user.value for user in (users_of(ability) if users is None else users)]
        self.needs, self.energy, self.cooldown = tuple(needs), energy, cooldown
        self.aims = listed["target"]
        self.reach = float(listed["range"] or 0)
        self.becomes = 0  # the type that it turns its user into
        self.places = 0  # the type whose footprint a placement query tests

    def price(self, game: Game) -> Price:
        return FREE

    def offer(self, game: Game, unit: Unit) -> None:
        """Refuse if the unit's command card would not show it now."""
        require(unit.progress >= 1.0, results.BuildingIsUnderConstruction)
        if self.is_spell:
            require(not (unit.silenced or unit.hallucination or unit.unpowered or unit.stunned))
        for need in self.needs:
            require(meets(game, unit.owner, need))

    def afford(self, game: Game, unit: Unit) -> None:
        cheats = game.sides[unit.owner].cheats
        if self.cooldown and "cooldown" not in cheats:
            ready = game.cooldowns.get((unit.tag, self.cooldown_key), 0)
            require(game.loop >= ready, results.Cooldown)
        if "free" not in cheats:
            player, price = game.players[unit.owner], self.price(game)
            require(unit.energy >= self.energy, results.NotEnoughEnergy)
            require(player.minerals >= price.minerals, results.NotEnoughMinerals)
            require(player.gas >= price.gas, results.NotEnoughVespene)

    def accept(self, game: Game, unit: Unit, target: Target) -> None:
        """Refuse a target that will not do."""

    def verdict(self, game: Game, owner: int, x: float, y: float, by: Unit = None) -> int:
        """What a placement query answers."""
        return placement.verdict(game, owner, self.places, x, y, by=by)

    def check(self, game: Game, unit: Unit, target: Target) -> None:
        self.offer(game, unit)
        self.afford(game, unit)
        if self.aims == "Unit":
            require(target.unit, results.MustTargetUnit)
        elif self.aims in ("Point", "PointOrUnit"):
            require(target.given, results.Error)
        self.accept(game, unit, target)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        """Carry out a command that has passed `check`."""
        waits = queued and unit.order_count
        if not (self.interrupts or waits):
            self.use(game, unit, target)
        elif not (self.aims or waits or is_busy(unit)):
            clear_orders(game, unit)
            self.use(game, unit, target)
        else:
            order = self.order(game, unit, Verb.APPROACH, target, queued)
            order.reach = self.reach + unit.radius * (not target.unit) if self.aims else math.inf

    def arrive(self, game: Game, unit: Unit, order: Order) -> None:
        """The unit is in range, with this as its first order."""
        target = Target.of(game, order)
        require(game.type_of(unit) in self.users)
        self.check(game, unit, target)
        drop_order(unit)
        self.use(game, unit, target)

    def use(self, game: Game, unit: Unit, target: Target) -> None:
        if "free" not in game.sides[unit.owner].cheats:
            unit.energy -= self.energy
        if self.cooldown:
            game.cooldowns[unit.tag, self.cooldown_key] = game.loop + self.cooldown
        self.perform(game, unit, target)

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        raise NotImplementedError

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        """A timed order has run out, and has been taken off the queue."""

    def abandon(self, game: Game, unit: Unit, order: Order) -> None:
        """An order has been taken off the queue unfinished."""
        score.pay(game, unit.owner, order.minerals, order.gas, -self.cancel_refund)

    def order(self, game: Game, unit: Unit, verb: Verb, target: Target, queued: bool) -> Order:
        if not queued:
            clear_orders(game, unit)
        return self._insert(unit, unit.order_count, verb, target)

    def put_first(self, unit: Unit, verb: Verb, target: Target) -> Order:
        return self._insert(unit, 0, verb, target)

    def occupy(self, unit: Unit, loops: float, target: Target = NO_TARGET) -> Order:
        """Put a timed order ahead of the others."""
        order = self.put_first(unit, Verb.BUSY, target)
        order.started, order.duration = True, loops
        return order

    def charge(self, game: Game, unit: Unit, order: Order) -> None:
        if "free" not in game.sides[unit.owner].cheats:
            price = self.price(game)
            order.minerals, order.gas = price.minerals, price.gas
            score.pay(game, unit.owner, price.minerals, price.gas)

    def _insert(self, unit: Unit, index: int, verb: Verb, target: Target) -> Order:
        require(unit.order_count < MAX_ORDERS, results.OrderQueueIsFull)
        orders = unit.orders
        for later in range(unit.order_count, index, -1):
            orders[later] = orders[later - 1]
        order = orders[index]
        ctypes.memset(ctypes.addressof(order), 0, ctypes.sizeof(order))
        order.verb, order.action, order.ability = verb, self.action, self.id
        order.x, order.y, other, given = target
        order.target, order.tag = (other.slot, other.tag) if other else (NOBODY, 0)
        order.has_point = given and not other
        unit.order_count += 1
        if index == 0:
            begin_order(unit)
        return order


# These work as generic ids too: a battlecruiser obeys a marine's move.
_COMMON_IDS = {
    GENERIC_REDIRECT_ABILITIES[AbilityId[name]].value: AbilityId[name].value
    for name in ("MOVE_MOVE", "ATTACK_ATTACK", "STOP_STOP", "PATROL_PATROL", "HOLDPOSITION_HOLD")
}
BY_ACTION: dict[int, Ability] = {}
BY_USER: dict[int, dict[int, list[Ability]]] = defaultdict(lambda: defaultdict(list))


def register(*abilities: Ability) -> None:
    for ability in abilities:
        BY_ACTION[ability.action] = ability
        for user in ability.users:
            for key in {ability.id, ability.generic, _COMMON_IDS.get(ability.generic, ability.id)}:
                BY_USER[user][key].append(ability)


def is_busy(unit: Unit) -> bool:
    """Whether the first order is one that another cannot replace."""
    if not unit.order_count:
        return False
    order = unit.orders[0]
    return order.verb == Verb.BUSY and not BY_ACTION[order.action].interruptible


def drop_order(unit: Unit, index: int = 0) -> Order:
    """Take an order off the queue, and return a copy of it."""
    orders = unit.orders
    copy = type(orders[index]).from_buffer_copy(orders[index])
    unit.order_count -= 1
    for later in range(index, unit.order_count):
        orders[later] = orders[later + 1]
    if index == 0:
        begin_order(unit)
    return copy


def abandon_order(game: Game, unit: Unit, index: int = 0) -> None:
    order = drop_order(unit, index)
    BY_ACTION[order.action].abandon(game, unit, order)


def clear_orders(game: Game, unit: Unit) -> None:
    """Drop all that a new order replaces: not production, nor a morph under way."""
    for index in reversed(range(unit.order_count)):
        verb = unit.orders[index].verb
        if verb < Verb.APPROACH and index == unit.order_count - 1:
            unit.order_count -= 1
        elif verb != Verb.PRODUCE and not (index == 0 and is_busy(unit)):
            abandon_order(game, unit, index)
    if not unit.order_count:
        begin_order(unit)
