"""Makes one item, whatever that takes: a builder, a larva, a warp-in or a queue."""

import random

import numpy as np
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId
from sc2.position import Point2
from sc2.unit import Unit

from bot.rules.catalogue import standard
from bot.rules.tech import ADD_ONS, HALL_MORPHS, TECH_LABS, Item
from lab.sparring.construction import Construction
from lab.sparring.intel import Intel
from lab.sparring.placement import powered
from lab.sparring.recipes import RECIPES, WARP_INS, WORKERS, batch, is_morph
from lab.sparring.turn import Turn, nearest, scatter, within

_NEARLY_DONE = 0.96  # the next worker is queued from here, so that no loop is lost between steps
_WARP_SPREAD = 5.0
_WARP_TRIES = 12
_ELBOW_ROOM = 1.2
_FAST_WARP_REACH = 9.0
_MORPH_SAFETY = 8.0


def prerequisites(item: Item) -> list[Item]:
    recipe = RECIPES[item]
    needs = list(recipe.needs)
    if recipe.maker not in (*WORKERS, U.LARVA):
        needs.append(recipe.maker)
    if recipe.needs_tech_lab:
        needs.append(TECH_LABS[recipe.maker])
    return needs


class Production:
    def __init__(self, construction: Construction, intel: Intel, rng: random.Random) -> None:
        self._construction, self._intel, self._rng = construction, intel, rng
        self._charged_gates: set[int] = set()

    async def begin(self, turn: Turn) -> None:
        self._construction.carry_on(turn)
        self._charged_gates = set()
        gates = turn.ready[U.WARPGATE]
        if gates and turn.affords(turn.cost(U.ZEALOT)):
            # Only the game knows a gate's cooldown.
            answers = await turn.bot.get_available_abilities(gates)
            self._charged_gates = {
                gate.tag
                for gate, abilities in zip(gates, answers, strict=True)
                if AbilityId.WARPGATETRAIN_ZEALOT in abilities
            }

    def make(self, turn: Turn, item: Item, save: bool = True) -> bool:
        """Starts the item. Where only money is lacking, `save` keeps it from later purchases."""
        recipe = RECIPES[item]
        if recipe.maker in WORKERS and isinstance(item, U):
            return self._construction.start(turn, item, self._tech_wait(turn, item))
        makers = self._makers(turn, item) if turn.unlocked(item) else []
        price = turn.cost(item)
        if not makers:
            return False
        maker = makers[0]
        if not turn.affords(price):
            if save:
                turn.save_for(price)
            return False
        if maker.type_id == U.WARPGATE:
            if not (spot := self._warp_spot(turn)):
                return False
            turn.order(maker, WARP_INS[item], spot)
        else:
            turn.order(maker, recipe.ability, queue=maker.is_structure and bool(maker.orders))
        turn.spend(price)
        turn.total[item] += batch(item)
        return True

    def hold_hall_for(self, turn: Turn, item: Item) -> None:
        """A town hall that always has a worker queued could never morph."""
        if (
            item in HALL_MORPHS
            and self._tech_wait(turn, item) < standard().unit(U.SCV).build_loops / 3
        ):
            plain = [hall for hall in turn.free(turn.halls) if hall.type_id == U.COMMANDCENTER]
            waiting = [hall for hall in plain if not hall.is_using_ability(RECIPES[item].ability)]
            if waiting:
                turn.taken.add(waiting[0].tag)
                if waiting[0].orders and waiting[0].orders[0].progress > 1 / 2:
                    turn.save_for(turn.cost(item))

    def _tech_wait(self, turn: Turn, item: Item) -> float:
        """Loops until everything that the item needs is finished."""
        wait = 0.0
        for need in RECIPES[item].needs:
            if not turn.has(need):
                rising = [s.build_progress for s in turn.bot.structures if s.type_id == need]
                if not rising or not isinstance(need, U):
                    return np.inf
                wait = max(wait, (1 - max(rising)) * standard().unit(need).build_loops)
        return wait

    def _makers(self, turn: Turn, item: Item) -> list[Unit]:
        recipe, bot = RECIPES[item], turn.bot
        makers = turn.free(turn.ready[recipe.maker])
        if recipe.maker == U.LARVA:
            return makers
        if is_morph(item):
            makers = [maker for maker in makers if maker.type_id == recipe.maker]
            if not standard().unit(recipe.maker).is_structure:
                return [m for m in makers if not within(bot.enemy_units, _MORPH_SAFETY, m.position)]
            makers.sort(key=bot.start_location.distance_to)
        if item in ADD_ONS:
            makers = [maker for maker in makers if not maker.has_add_on]
        if recipe.needs_tech_lab:
            makers = [maker for maker in makers if maker.has_techlab]
        elif recipe.maker in TECH_LABS:
            makers.sort(key=lambda maker: maker.has_techlab)
        return [maker for maker in makers if self._has_room(turn, maker, item)]

    def _has_room(self, turn: Turn, maker: Unit, item: Item) -> bool:
        if maker.is_flying or (
            maker.shield_max and not maker.is_powered and maker.type_id != U.NEXUS
        ):
            return False
        if maker.type_id == U.WARPGATE:
            return maker.tag in self._charged_gates
        if maker.type_id == U.GATEWAY and turn.has(UpgradeId.WARPGATERESEARCH):
            return False
        orders = maker._proto.orders
        if item in WORKERS and len(orders) == 1:
            return (
                orders[0].progress > _NEARLY_DONE
                and orders[0].ability_id == RECIPES[item].ability.value
            )
        reactor = maker.has_reactor and any(
            r.tag == maker.add_on_tag for r in turn.ready[U.REACTOR]
        )
        return len(orders) < 1 + reactor

    def _warp_spot(self, turn: Turn) -> Point2 | None:
        bot, pylons = turn.bot, turn.ready[U.PYLON]
        # A pylon away from any nexus or gate warps in three times slower.
        hubs = [*turn.halls, *turn.ready[U.WARPGATE]]
        fast = [pylon for pylon in pylons if within(hubs, _FAST_WARP_REACH, pylon.position)]
        if not pylons:
            return None
        centre = nearest(fast or pylons, self._intel.front(turn)).position
        for _ in range(_WARP_TRIES):
            spot = scatter(centre, _WARP_SPREAD, self._rng)
            x, y = spot.rounded
            around = bot.game_info.pathing_grid.data_numpy[y - 1 : y + 2, x - 1 : x + 2]
            lit = powered(bot, np.array([spot.x]), np.array([spot.y]))[0]
            if around.size and around.all() and lit and not within(bot.units, _ELBOW_ROOM, spot):
                return spot
        return None
