"""Workers away from their work: the scout, and the defence of a base that has no army."""

import math

from sc2.data import Race
from sc2.ids.ability_id import AbilityId as A
from sc2.position import Point2
from sc2.unit import Unit

from bot.rules.clock import loops
from bot.rules.facts import Role
from lab.sparring.intel import BASE_REACH, Intel
from lab.sparring.profiles import condition, profile, strength
from lab.sparring.turn import Turn, nearest, within

_SCOUT_FROM = loops(36)
_SEARCH_FROM = loops(15)  # an all-in on a map with several spawns cannot wait that long
_OUTNUMBER = 1.6
_WORKERS_A_STRUCTURE = 4
_TOO_HURT = 0.3
_FLEE_REACH = 7.0
_GUARD_REACH = 15.0
_MAIN_REACH = 23.0
_CANNON_COVER = 9.0
_PATROL_FROM, _PATROL_UNTIL = loops(62), loops(100)  # when a cannon rush's first pylon goes up
_PATROL_RADIUS, _PATROL_LAP = 12.0, loops(22)


class Scout:
    def __init__(self, intel: Intel, curious: bool, hurried: bool) -> None:
        self._intel = intel
        self._done = not curious and len(intel.spawns) == 1
        self._leaves = _SEARCH_FROM if hurried else _SCOUT_FROM
        self._tag: int | None = None

    def manage(self, turn: Turn) -> None:
        if self._done or turn.loop < self._leaves:
            return
        bot, goal = turn.bot, self._intel.enemy_start
        self._tag = self._tag or _spare_miner(turn, goal)
        scout = bot.workers.find_by_tag(self._tag) if self._tag else None
        if scout and self._intel.main_scouted(bot):
            turn.order(scout, A.STOP)
            self._done = True
        elif scout and scout.tag not in turn.taken:
            turn.send(scout, A.MOVE, goal)


class Patrol:
    """Against Protoss, one worker walks round the main to look for pylons."""

    def __init__(self) -> None:
        self._tag: int | None = None

    def manage(self, turn: Turn, intel: Intel) -> None:
        bot = turn.bot
        if bot.enemy_race != Race.Protoss or not _PATROL_FROM < turn.loop < _PATROL_UNTIL:
            return
        if len(intel.intruders) > 1 or any(foe.is_structure for foe in intel.intruders):
            return
        angle = math.tau * turn.loop / _PATROL_LAP
        goal = bot.start_location + Point2((math.cos(angle), math.sin(angle))) * _PATROL_RADIUS
        self._tag = self._tag or _spare_miner(turn, goal)
        if walker := bot.workers.find_by_tag(self._tag or 0):
            turn.send(walker, A.MOVE, goal)


def _spare_miner(turn: Turn, near: Point2) -> int | None:
    miners = [
        w for w in turn.free(turn.bot.workers) if w.is_gathering and not w.is_carrying_resource
    ]
    return nearest(miners, near).tag if miners else None


def defend(turn: Turn, intel: Intel) -> None:
    """Workers fight what they can beat and run from the rest. Mining takes them back after."""
    for hall in turn.halls:
        foes = [
            foe
            for foe in intel.intruders
            if foe.distance_to(hall) < (_MAIN_REACH if foe.is_structure else BASE_REACH)
        ]
        if not foes:
            continue
        workers = within(turn.free(turn.bot.workers), _MAIN_REACH, hall.position)
        guns = [f for f in foes if f.is_structure and f.is_ready and profile(f.type_id).armed]
        targets = [
            f for f in foes if _can_be_mobbed(f) and not within(guns, _CANNON_COVER, f.position)
        ]
        missing = strength(targets) * _OUTNUMBER - strength(
            within(turn.army, _GUARD_REACH, hall.position)
        )
        if len(turn.halls) > 1 and missing > strength(workers) * _OUTNUMBER:
            _flee(turn, workers, foes, hall)
        elif targets:
            soldiers = [foe for foe in targets if not foe.is_structure]
            needed = math.ceil(
                min(missing, strength(soldiers) * _OUTNUMBER) / profile(turn.basics.worker).value
            )
            needed = max(needed, 0) + _WORKERS_A_STRUCTURE * (len(targets) - len(soldiers))
            if len(targets) == 1 and profile(targets[0].type_id).role == Role.WORKER:
                needed = 1
            _mob(turn, workers, targets, needed)


def _can_be_mobbed(foe: Unit) -> bool:
    if foe.is_structure:
        return not foe.is_ready or not profile(foe.type_id).armed
    return foe.can_be_attacked and not foe.is_flying


def _mob(turn: Turn, workers: list[Unit], targets: list[Unit], needed: int) -> None:
    def rank(worker: Unit) -> tuple[bool, bool, float]:
        """Builders and the hurt stay out of it while there are others to take their place."""
        return (
            condition(worker) < _TOO_HURT or worker.is_constructing_scv,
            not worker.is_attacking,
            worker.distance_to(targets[0]),
        )

    for worker in sorted(workers, key=rank)[:needed]:
        target = nearest(targets, worker.position)
        if target.is_structure:
            turn.order(worker, A.ATTACK, target)
        else:
            turn.send(worker, A.ATTACK, target.position)


def _flee(turn: Turn, workers: list[Unit], foes: list[Unit], hall: Unit) -> None:
    refuge = max(turn.halls, key=hall.distance_to)
    if patches := within(turn.bot.mineral_field, BASE_REACH, refuge.position):
        for worker in workers:
            if not worker.is_constructing_scv and within(foes, _FLEE_REACH, worker.position):
                turn.order(worker, A.HARVEST_GATHER, patches[0])
