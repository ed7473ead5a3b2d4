"""The chores of each race: MULEs and depots, injects and creep, chrono boost and warp gates."""

import random

from sc2.data import Race
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId
from sc2.position import Point2
from sc2.unit import Unit

from bot.rules.clock import loops
from lab.sparring.intel import BASE_REACH, Intel
from lab.sparring.profiles import profile
from lab.sparring.turn import Turn, nearest, scatter, within

_MULE_ENERGY = _SCAN_ENERGY = _CHRONO_ENERGY = 50
_INJECT_ENERGY = _TUMOR_ENERGY = 25
_SCAN_LOOPS = 196
_SCAN_ESCORT = 10.0
_CHRONO_UNTIL = 0.6  # progress after which most of a boost would be wasted on a last item
_TUMOR_REACH = 9.0
_TUMOR_WAIT = loops(15)
_TUMOR_SPACING = 6.0
_MOST_TUMORS = 16
_REPAIR, _BUNKER_REPAIR = (1, 0.5), (4, 0.95)  # workers, and the health below which they come
_REPAIR_REACH = 30.0


def call_mule(turn: Turn, orbital: Unit) -> bool:
    if orbital.energy < _MULE_ENERGY:
        return False
    fields = turn.bot.mineral_field
    patches = [p for hall in turn.halls for p in within(fields, BASE_REACH, hall.position)]
    if not patches:
        return False
    mules = turn.ready[U.MULE]
    best = max(patches, key=lambda p: (not within(mules, 2, p.position), p.mineral_contents))
    turn.order(orbital, A.CALLDOWNMULE_CALLDOWNMULE, best)
    return True


def lower_depots(turn: Turn) -> None:
    for depot in turn.ready[U.SUPPLYDEPOT]:
        if depot.type_id == U.SUPPLYDEPOT and depot.is_idle:
            turn.order(depot, A.MORPH_SUPPLYDEPOT_LOWER)


class Upkeep:
    def __init__(self, intel: Intel, rng: random.Random) -> None:
        self._intel, self._rng = intel, rng
        self._next_scan = 0
        self._tumor_due: dict[int, float] = {}
        self._busy_queens: set[int] = set()

    def manage(self, turn: Turn) -> None:
        if turn.bot.race == Race.Terran:
            lower_depots(turn)
            self._use_orbitals(turn)
            self._repair(turn)
        elif turn.bot.race == Race.Protoss:
            self._boost(turn)
            self._open_warp_gates(turn)
        else:
            self._inject(turn)
            self._spread_creep(turn)
            self._busy_queens = {queen.tag for queen in turn.ready[U.QUEEN]} & turn.taken

    def keep_queens(self, turn: Turn) -> None:
        """For the steps in between, when the army would otherwise take them."""
        turn.taken |= self._busy_queens

    def _use_orbitals(self, turn: Turn) -> None:
        orbitals = sorted(turn.ready[U.ORBITALCOMMAND], key=lambda orbital: orbital.energy)
        if not orbitals:
            return
        if self._intel.cloak_seen and orbitals[-1].energy < _SCAN_ENERGY + _MULE_ENERGY:
            self._scan(turn, orbitals.pop())
        elif self._intel.cloak_seen:
            self._scan(turn, orbitals[-1])
        any(call_mule(turn, orbital) for orbital in turn.free(orbitals))

    def _scan(self, turn: Turn, orbital: Unit) -> None:
        if orbital.energy < _SCAN_ENERGY or turn.loop < self._next_scan:
            return
        for enemy in turn.bot.enemy_units:
            if not enemy.can_be_attacked and profile(enemy.type_id).armed:
                escort = within(turn.army, _SCAN_ESCORT, enemy.position)
                if sum(profile(unit.type_id).hits(enemy) for unit in escort) > 2:
                    turn.order(orbital, A.SCANNERSWEEP_SCAN, enemy.position)
                    self._next_scan = turn.loop + _SCAN_LOOPS
                    return

    def _repair(self, turn: Turn) -> None:
        bot = turn.bot
        for structure in (s for s in bot.structures if s.health < s.health_max):
            crew, below = _BUNKER_REPAIR if structure.type_id == U.BUNKER else _REPAIR
            if not (structure.is_ready and structure.health_percentage < below and bot.minerals):
                continue
            working = sum(w.is_repairing and w.order_target == structure.tag for w in bot.workers)
            near = within(turn.free(bot.workers), _REPAIR_REACH, structure.position)
            miners = [worker for worker in near if worker.is_gathering]
            if working < crew and miners:
                turn.order(nearest(miners, structure.position), A.EFFECT_REPAIR_SCV, structure)

    def _boost(self, turn: Turn) -> None:
        charged = [hall for hall in turn.halls if hall.energy >= _CHRONO_ENERGY]
        if not charged or not turn.has(U.PYLON):
            return
        working = [
            structure
            for structure in turn.bot.structures
            if structure.orders
            and structure.orders[0].progress < _CHRONO_UNTIL
            and not structure.has_buff(BuffId.CHRONOBOOSTENERGYCOST)
        ]
        if working:
            target = max(working, key=lambda structure: structure.type_id == U.NEXUS)
            turn.order(charged[0], A.EFFECT_CHRONOBOOSTENERGYCOST, target)

    def _open_warp_gates(self, turn: Turn) -> None:
        if turn.has(UpgradeId.WARPGATERESEARCH):
            for gate in turn.ready[U.GATEWAY]:
                if gate.type_id == U.GATEWAY and gate.is_idle and gate.is_powered:
                    turn.order(gate, A.MORPH_WARPGATE)

    def _inject(self, turn: Turn) -> None:
        """Each hatchery keeps its nearest queen, unless she is needed against intruders."""
        for hall in turn.halls:
            queens = turn.free(turn.ready[U.QUEEN])
            if not queens:
                return
            queen = nearest(queens, hall.position)
            if within(self._intel.intruders, BASE_REACH, queen.position):
                continue
            turn.taken.add(queen.tag)
            if queen.energy >= _INJECT_ENERGY and not hall.has_buff(BuffId.QUEENSPAWNLARVATIMER):
                turn.order(queen, A.EFFECT_INJECTLARVA, hall)
            elif queen.distance_to(hall) > BASE_REACH / 2 and not queen.is_using_ability(
                A.EFFECT_INJECTLARVA
            ):
                turn.send(queen, A.MOVE, hall.position)

    def _spread_creep(self, turn: Turn) -> None:
        tumors = [s for s in turn.bot.structures if s.name.startswith("CreepTumor")]
        if len(tumors) >= _MOST_TUMORS or self._intel.intruders:
            return
        for queen in turn.free(turn.ready[U.QUEEN]):
            if queen.is_using_ability(A.BUILD_CREEPTUMOR):
                turn.taken.add(queen.tag)
            elif queen.energy >= _TUMOR_ENERGY and (spot := self._tumor_spot(turn, queen, tumors)):
                turn.order(queen, A.BUILD_CREEPTUMOR_QUEEN, spot)
        for tumor in turn.ready[U.CREEPTUMORBURROWED]:
            due = self._tumor_due.setdefault(tumor.tag, turn.loop + _TUMOR_WAIT)
            if turn.loop >= due and (spot := self._tumor_spot(turn, tumor, tumors)):
                turn.order(tumor, A.BUILD_CREEPTUMOR_TUMOR, spot)
                self._tumor_due[tumor.tag] = float("inf")

    def _tumor_spot(self, turn: Turn, planter: Unit, tumors: list[Unit]) -> Point2 | None:
        bot = turn.bot
        aim = planter.position.towards(self._intel.enemy_start, _TUMOR_REACH)
        aim = scatter(aim, _TUMOR_REACH, self._rng)
        spot = planter.position.towards(aim, _TUMOR_REACH - 1).rounded.offset((0.5, 0.5))
        usable = (
            bot.in_map_bounds(spot)
            and bot.has_creep(spot)
            and bot.in_placement_grid(spot)
            and bot.in_pathing_grid(spot)
            and bot.is_visible(spot)
            and not within(tumors, _TUMOR_SPACING, spot)
            and all(base.distance_to_point2(spot) > BASE_REACH / 2 for base in self._intel.bases)
        )
        return spot if usable else None
