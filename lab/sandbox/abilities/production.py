"""Training, research, larvae, warp-ins and paid morphs."""

from collections.abc import Iterator
from typing import Any

from s2clientprotocol import error_pb2 as results
from s2clientprotocol import sc2api_pb2 as api
from sc2.dicts.unit_research_abilities import RESEARCH_INFO
from sc2.dicts.unit_train_build_abilities import TRAIN_INFO
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.catalogue import standard
from bot.rules.tech import Price, price, recipe_from
from lab.sandbox.abilities.base import (
    NO_TARGET,
    Ability,
    Target,
    clear_orders,
    register,
    require,
)
from lab.sandbox.abilities.prices import unit_price
from lab.sandbox.abilities.smart import follow_rally
from lab.sandbox.core.state import NOBODY, Verb
from lab.sandbox.engine import lifecycle, score
from lab.sandbox.engine.game import Game, Order, Unit

QUEUE_LENGTH, REACTOR_QUEUE_LENGTH = 5, 8
SUPPLY_RETRY_LOOPS = 2
_COCOONS = {
    U.BANELING: U.BANELINGCOCOON,
    U.RAVAGER: U.RAVAGERCOCOON,
    U.LURKERMP: U.LURKERMPEGG,
    U.BROODLORD: U.BROODLORDCOCOON,
    U.OVERSEER: U.OVERLORDCOCOON,
    U.OVERLORDTRANSPORT: U.TRANSPORTOVERLORDCOCOON,
}
_STRUCTURE_MORPHS = (U.ORBITALCOMMAND, U.PLANETARYFORTRESS, U.LAIR, U.HIVE, U.GREATERSPIRE)


def add_on_of(game: Game, unit: Unit, alias: U) -> bool:
    if unit.add_on == NOBODY:
        return False
    add_on = game.units[unit.add_on]
    return (
        add_on.progress >= 1.0 and alias.value in game.rules.unit(game.type_of(add_on)).tech_alias
    )


def has_supply(game: Game, owner: int, supply: float) -> bool:
    if supply <= 0 or "food" in game.sides[owner].cheats:
        return True
    player = game.counted(owner)
    return player.supply_used + supply <= player.supply_cap


def start_queue(game: Game, unit: Unit, head_start: float = 0.0) -> None:
    """Start what there is a slot and supply for. A blocked order is tried again."""
    slots = 2 if add_on_of(game, unit, U.REACTOR) else 1
    for order in unit.orders[: min(unit.order_count, slots)]:
        if order.verb != Verb.PRODUCE or order.started:
            continue
        if not has_supply(game, unit.owner, order.supply):
            if unit.ready_loop <= game.loop:
                unit.ready_loop = game.loop + SUPPLY_RETRY_LOOPS
                game.later(SUPPLY_RETRY_LOOPS, lambda: start_queue(game, unit), unit)
            return
        order.started, order.progress = True, head_start


class Queued(Ability):
    """Something that waits its turn in a structure's queue, paid for on entry."""

    def afford(self, game: Game, unit: Unit) -> None:
        length = REACTOR_QUEUE_LENGTH if add_on_of(game, unit, U.REACTOR) else QUEUE_LENGTH
        require(unit.order_count < length, results.QueueIsFull)
        super().afford(game, unit)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        self.enqueue(game, unit)
        start_queue(game, unit)

    def enqueue(self, game: Game, unit: Unit) -> Order:
        if unit.order_count and unit.orders[0].verb != Verb.PRODUCE:
            clear_orders(game, unit)
        order = self.order(game, unit, Verb.PRODUCE, NO_TARGET, True)
        order.duration = lifecycle.duration(game, unit.owner, self.price(game).loops)
        self.charge(game, unit, order)
        return order

    def abandon(self, game: Game, unit: Unit, order: Order) -> None:
        super().abandon(game, unit, order)
        if unit.alive:
            start_queue(game, unit)


class Train(Queued):
    def __init__(self, product: U, makers: list[U], info: Any) -> None:
        recipe = recipe_from(makers[0], info)
        super().__init__(recipe.ability, makers, recipe.needs)
        self.product, self.needs_tech_lab = product, recipe.needs_tech_lab

    def price(self, game: Game) -> Price:
        return unit_price(game.rules, self.product)

    def offer(self, game: Game, unit: Unit) -> None:
        super().offer(game, unit)
        if self.needs_tech_lab and "tech_tree" not in game.sides[unit.owner].cheats:
            require(add_on_of(game, unit, U.TECHLAB))

    def afford(self, game: Game, unit: Unit) -> None:
        super().afford(game, unit)
        if not (unit.order_count or game.variants.parks_when_supply_blocked):
            require(has_supply(game, unit.owner, self.price(game).supply), results.NotEnoughFood)

    def enqueue(self, game: Game, unit: Unit) -> Order:
        order = super().enqueue(game, unit)
        order.item = game.kind_row(unit.owner, self.product.value)
        order.supply = self.price(game).supply
        return order

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        self.deliver(game, unit, order)
        start_queue(game, unit, head_start=1.0)

    def deliver(self, game: Game, maker: Unit, order: Order) -> None:
        kind = game.kind_at(order.item)
        index = int(kind.worker and maker.rallies[1].placed)
        at = (maker.x, maker.y) if kind.flying else game.doorstep(maker, kind.radius, index)
        unit = lifecycle.create(game, maker.owner, self.product.value, *at)
        game.sides[unit.owner].alerts.append(
            api.TrainWorkerComplete if kind.worker else api.TrainUnitComplete
        )
        follow_rally(game, unit, maker.rallies[index])


class Hatch(Train):
    """A larva becomes an egg, which is replaced by what hatches."""

    def price(self, game: Game) -> Price:
        return unit_price(game.rules, self.product, None, self.count)

    @property
    def count(self) -> int:
        return 2 if self.product == U.ZERGLING else 1

    def afford(self, game: Game, unit: Unit) -> None:
        super().afford(game, unit)
        require(has_supply(game, unit.owner, self.price(game).supply), results.NotEnoughFood)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        game.morph(unit, U.EGG.value)
        if unit.parent != NOBODY:
            unit.rallies = game.units[unit.parent].rallies
        super().issue(game, unit, target, queued)

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        lifecycle.vanish(game, unit)
        for _ in range(self.count):
            self.deliver(game, unit, order)

    def abandon(self, game: Game, unit: Unit, order: Order) -> None:
        if unit.alive:
            super().abandon(game, unit, order)
            lifecycle.vanish(game, unit)


class Research(Queued):
    def __init__(self, upgrade: UpgradeId, labs: list[U], info: Any) -> None:
        recipe = recipe_from(labs[0], info)
        super().__init__(recipe.ability, labs, recipe.needs)
        self.upgrade = upgrade

    def price(self, game: Game) -> Price:
        return price(game.rules, self.upgrade)

    def offer(self, game: Game, unit: Unit) -> None:
        super().offer(game, unit)
        side = game.sides[unit.owner]
        require(self.upgrade.value not in side.upgrades | side.researching)

    def enqueue(self, game: Game, unit: Unit) -> Order:
        game.sides[unit.owner].researching.add(self.upgrade.value)
        return super().enqueue(game, unit)

    def abandon(self, game: Game, unit: Unit, order: Order) -> None:
        game.sides[unit.owner].researching.discard(self.upgrade.value)
        super().abandon(game, unit, order)

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        game.grant(unit.owner, self.upgrade.value)
        score.note(game, unit.owner, "total_used", "upgrade", order.minerals, order.gas)
        game.sides[unit.owner].alerts.append(api.ResearchComplete)
        start_queue(game, unit)


class Morph(Ability):
    """A paid change of type. A structure changes at the end; a unit waits in a cocoon."""

    cancel_refund = 0.75

    def __init__(self, product: U, sources: list[U], info: Any) -> None:
        recipe = recipe_from(sources[0], info)
        super().__init__(recipe.ability, sources, recipe.needs)
        self.product, self.source = product, sources[0]
        if product in _COCOONS:
            self.for_group, self.cancel_refund = True, 1.0

    def price(self, game: Game) -> Price:
        return unit_price(game.rules, self.product, self.source)

    def offer(self, game: Game, unit: Unit) -> None:
        super().offer(game, unit)
        require(not unit.cargo, results.NotWhileOccupied)
        require(not (unit.order_count and unit.orders[0].verb == Verb.PRODUCE))

    def afford(self, game: Game, unit: Unit) -> None:
        super().afford(game, unit)
        require(has_supply(game, unit.owner, self.price(game).supply), results.NotEnoughFood)

    def perform(self, game: Game, unit: Unit, target: Target) -> None:
        order = self.occupy(unit, lifecycle.duration(game, unit.owner, self.price(game).loops))
        self.charge(game, unit, order)
        order.item = unit.kind
        if self.product in _COCOONS:
            game.morph(unit, _COCOONS[self.product].value)
            order.supply = game.rules.unit(self.product).supply - game.kind(unit).supply

    def finish(self, game: Game, unit: Unit, order: Order) -> None:
        lifecycle.transform(game, unit, self.product.value)
        score.note_made(game, unit, order.minerals, order.gas)
        game.sides[unit.owner].alerts.append(api.MorphComplete)
        if self.product in _COCOONS:
            unit.health = game.kind(unit).health
            follow_rally(game, unit, unit.rallies[0])
            unit.rallies[0].placed = False

    def abandon(self, game: Game, unit: Unit, order: Order) -> None:
        if unit.alive and order.started:
            super().abandon(game, unit, order)
            game.morph(unit, game.kind_at(order.item).type_id)


def makers_of(table: Any) -> Iterator[tuple[Any, list[U], Any]]:
    """From one of burnysc2's tables: each item, all that make it by one ability, and its entry."""
    found: dict[A, tuple[Any, list[U], Any]] = {}
    for maker, items in table.items():
        for item, info in items.items():
            found.setdefault(info["ability"], (item, [], info))[1].append(maker)
    return iter(found.values())


def _abilities() -> Iterator[Ability]:
    rules = standard()
    for product, makers, info in makers_of(TRAIN_INFO):
        if product in _COCOONS or product in _STRUCTURE_MORPHS:
            yield Morph(product, makers, info)
        elif makers == [U.LARVA]:
            yield Hatch(product, makers, info)
        elif rules.unit(makers[0]).is_structure and "requires_placement_position" not in info:
            yield Train(product, makers, info)
    # Two that burnysc2's tables lack: the id that the game's data gives, and a newer upgrade.
    older = {**TRAIN_INFO[U.ZERGLING][U.BANELING], "ability": A.MORPHZERGLINGTOBANELING_BANELING}
    yield Morph(U.BANELING, [U.ZERGLING], older)
    thrusters = {"ability": A.FACTORYTECHLABRESEARCH_CYCLONERESEARCHHURRICANETHRUSTERS}
    yield Research(UpgradeId.HURRICANETHRUSTERS, [U.FACTORYTECHLAB], thrusters)
    for upgrade, labs, info in makers_of(RESEARCH_INFO):
        if upgrade.value in rules.upgrades:
            yield Research(upgrade, labs, info)


register(*_abilities())
