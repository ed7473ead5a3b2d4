"""Cancelling production, morphs and construction."""

from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.catalogue import standard
from bot.rules.tech import PRODUCERS
from lab.sandbox.abilities.base import BY_ACTION, Ability, Target, abandon_order, register, require
from lab.sandbox.abilities.prices import unit_price
from lab.sandbox.abilities.production import Morph, Queued
from lab.sandbox.core.state import NOBODY, Verb
from lab.sandbox.engine import lifecycle, score
from lab.sandbox.engine.game import Game, Unit

CONSTRUCTION_REFUND = 0.75
_MORPHS = {
    A.CANCEL_MORPHORBITAL: U.COMMANDCENTER,
    A.CANCEL_MORPHPLANETARYFORTRESS: U.COMMANDCENTER,
    A.CANCEL_MORPHLAIR: U.HATCHERY,
    A.CANCEL_MORPHHIVE: U.LAIR,
    A.CANCEL_MORPHGREATERSPIRE: U.SPIRE,
    A.CANCEL_MORPHBROODLORD: U.BROODLORDCOCOON,
    A.CANCEL_MORPHOVERSEER: U.OVERLORDCOCOON,
    A.CANCEL_MORPHOVERLORDTRANSPORT: U.TRANSPORTOVERLORDCOCOON,
    A.CANCEL_MORPHRAVAGER: U.RAVAGERCOCOON,
    A.CANCEL_MORPHLURKER: U.LURKERMPEGG,
}


class Cancel(Ability):
    interrupts = False
    works_while_busy = True


class CancelLast(Cancel):
    def offer(self, game: Game, unit: Unit) -> None:
        require(unit.order_count and unit.orders[unit.order_count - 1].verb == Verb.PRODUCE)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        abandon_order(game, unit, unit.order_count - 1)


class CancelMorph(Cancel):
    def offer(self, game: Game, unit: Unit) -> None:
        require(unit.order_count and isinstance(BY_ACTION[unit.orders[0].action], Morph))

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        abandon_order(game, unit)


class CancelConstruction(Cancel):
    def site(self, game: Game, unit: Unit) -> Unit:
        return unit

    def offer(self, game: Game, unit: Unit) -> None:
        require(self.site(game, unit).progress < 1.0)

    def issue(self, game: Game, unit: Unit, target: Target, queued: bool) -> None:
        site = self.site(game, unit)
        product = U(game.type_of(site))
        from_drone = A(game.rules.unit(product).ability).name.startswith("ZERGBUILD")
        from_drone |= product in (U.LURKERDENMP, U.EXTRACTORRICH)
        paid = unit_price(game.rules, product, U.DRONE if from_drone else None)
        score.pay(game, site.owner, paid.minerals, paid.gas, -CONSTRUCTION_REFUND)
        lifecycle.vanish(game, site)
        if from_drone:
            lifecycle.create(game, site.owner, U.DRONE.value, site.x, site.y)


class CancelAddOn(CancelConstruction):
    def site(self, game: Game, unit: Unit) -> Unit:
        return unit if unit.add_on == NOBODY else game.units[unit.add_on]


_QUEUES = sorted({u for a in BY_ACTION.values() if isinstance(a, Queued) for u in a.users})
register(
    CancelLast(A.CANCEL_QUEUE5, map(U, _QUEUES)),
    CancelLast(A.CANCEL_QUEUE1, [U.EGG]),
    CancelLast(A.CANCEL_QUEUECANCELTOSELECTION, [U.COMMANDCENTER, U.ORBITALCOMMAND]),
    CancelLast(A.CANCEL_QUEUEPASIVE, [U.PLANETARYFORTRESS, U.NEXUS]),
    *(CancelMorph(ability, [user]) for ability, user in _MORPHS.items()),
    *(CancelAddOn(A[f"CANCEL_{parent.name}ADDON"], [parent]) for parent in PRODUCERS),
    CancelConstruction(
        A.CANCEL_BUILDINPROGRESS,
        [U(unit.id) for unit in standard().units.values() if unit.footprint],
    ),
)
