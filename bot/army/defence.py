"""Answers each intrusion with enough units, or falls back before one that is too strong."""

import math
from dataclasses import dataclass, field

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.army.config import ArmyConfig
from bot.army.groups import detach, heart, lurking, worth
from bot.army.intrusions import Intrusion
from bot.army.marching import March
from bot.army.militia import call_up
from bot.army.offence import Offence
from bot.army.squad import Squad, Stance
from bot.commitment import Commitment, Resolve
from bot.journal import Journal
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.rules.stats import GROUND
from bot.strategy.forecast import forecast
from bot.world import Point, World
from bot.world.terrain import cell
from bot.world.units import distances, gaps, joined, near_any, of_kind, position, select, towards

_LEAST_SENT = 100.0
_WHOLE_ARMY_FROM = 0.55  # of the free army's value: past this it is not split
_AT_THE_FRONT = 14.0
_BUILDING_RADIUS = 4.0  # with a margin
_EASY = 0.6  # a margin worth leaving a good position for
_FALL_BACK = Resolve(
    enter=0.3,
    leave=-0.1,
    enter_delay=8,
    leave_delay=loops(2),
    least_stay=loops(10),
    least_rest=loops(10),
)
_MARCHES_FROM, _A_ROUT = 25.0, 0.9  # short of a rout, the army goes a long way in one piece
_WORTH_A_SALLY = 0.3  # with less, the army stays by its tanks
_UNDER_FIRE, _TANKS_COMMITTED = 9.0, 17.0  # cells from the enemy
_NEVER_WALLED_IN = 1500.0  # an army of this value is lost anyway without the natural's income
_BY_THE_HALL = 4  # cells
_OVERRUN_VALUE = 250.0
_OVERRUN_RADIUS, _GUARDS_WITHIN = 10.0, 18.0  # from a hall; the first is added to a weapon's range
_OVERRUN_LASTS = loops(10)


@dataclass
class Answer:
    squads: list[Squad] = field(default_factory=list)
    drafted: set[int] = field(default_factory=set)


class Defence:
    def __init__(self, offence: Offence, config: ArmyConfig, journal: Journal) -> None:
        self._offence, self._config, self._journal = offence, config, journal
        self._yielding, self._march = Commitment(), March()
        self._serving: set[int] = set()
        self._militia: set[int] = set()
        self._overrun: dict[Point, int] = {}

    @property
    def overrun(self) -> list[Point]:
        """Halls whose workers should leave."""
        return list(self._overrun)

    def answer(
        self, world: World, intrusions: list[Intrusion], free: np.ndarray, workers: np.ndarray
    ) -> Answer:
        """Takes soldiers out of `free`, and SCVs out of `workers`."""
        answer, own = Answer(), world.own
        self._overrun = {at: end for at, end in self._overrun.items() if world.loop < end}
        for number, intrusion in enumerate(intrusions):
            rows = self._soldiers(world, intrusion, free)
            if len(rows) and not _is_too_strong_a_fort(world, intrusion, rows):
                free[rows] = False
                whole = not free.any()
                stance, place = (
                    self._stand(world, intrusion, rows)
                    if number == 0
                    else (Stance.ATTACK, intrusion.place)
                )
                name = "main" if whole and not self._offence.attacking else f"defence {number + 1}"
                answer.squads.append(Squad(name, rows, stance, place, intrusion.place))
            rows, place = call_up(world, intrusion, workers, self._militia)
            if len(rows):
                workers[rows] = False
                answer.drafted.update(own["tag"][rows].tolist())
                answer.squads.append(
                    Squad(f"militia {number + 1}", rows, Stance.ATTACK, place, place)
                )
            else:
                self._mark_overrun(world, intrusion)
        self._serving = {tag for squad in answer.squads for tag in own["tag"][squad.rows].tolist()}
        self._militia = answer.drafted
        return answer

    def _soldiers(self, world: World, intrusion: Intrusion, free: np.ndarray) -> np.ndarray:
        foes, values = intrusion.units, worth(world, world.own)
        wanted = max(intrusion.value * self._config.defence_surplus, _LEAST_SENT)
        harmless = not intrusion.value and not foes["structure"].any()
        if wanted >= _WHOLE_ARMY_FROM * values[free].sum() and not harmless:
            return np.flatnonzero(free)
        return detach(world, free, foes, intrusion.place, wanted, self._serving)

    def _stand(self, world: World, intrusion: Intrusion, rows: np.ndarray) -> tuple[Stance, Point]:
        own, foes = world.own, intrusion.units
        guns = (
            own["structure"]
            & (worth(world, own) > 0)
            & (distances(own, intrusion.place) < _AT_THE_FRONT)
        )
        ours = own.take(np.concatenate([rows, np.flatnonzero(guns)]))
        armed = joined(foes.compress(worth(world, foes) > 0), lurking(world, intrusion.place))
        margin = self._offence.weigh(world, ours, armed) if len(armed) else 1.0
        refuge = _refuge(world, intrusion.place)
        # Turning away under fire, and packing up tanks, costs more than a poor fight does.
        tanks = select(ours, ours["type"] == U.SIEGETANKSIEGED.value)
        tanks = select(tanks, near_any(tanks, armed, _TANKS_COMMITTED))
        engaged = len(tanks) or near_any(own.take(rows), armed, _UNDER_FIRE).mean() > 0.3
        cornered = bool(world.layout.main[cell(intrusion.place)])
        need = -1.0 if cornered else -margin * (self._yielding.on or not engaged)
        before, self._yielding = (
            self._yielding.on,
            self._yielding.after(need, world.loop, _FALL_BACK),
        )
        if before != self._yielding.on:
            choice = "fall back" if self._yielding.on else "stand"
            self._journal.note(world.loop, "defence", "main", choice, f"a margin of {margin:+.2f}")
        if self._yielding.on:
            there = np.median(distances(own, refuge)[rows]) < _AT_THE_FRONT / 2
            return (Stance.GUARD if there else Stance.RETREAT), refuge
        buildings = own.compress(own["structure"])
        reach = world.catalogue.weapons["range"][foes["type"], GROUND] + _BUILDING_RADIUS
        doing_harm = (gaps(foes, buildings) < reach[:, None]).any() or margin > _EASY
        waiting = math.dist(intrusion.place, world.front) < 2 * _AT_THE_FRONT and not doing_harm
        if intrusion.behind_wall and margin < _EASY:
            return Stance.GUARD, world.front
        dug_in = (armed["type"] == U.SIEGETANKSIEGED.value).any()
        if dug_in and margin < (_WORTH_A_SALLY if doing_harm else _EASY) and not cornered:
            line = heart(tanks, np.ones(len(tanks))) if len(tanks) else refuge
            return Stance.GUARD, line
        if waiting:
            return Stance.GUARD, world.front
        if len(tanks) and margin < _WORTH_A_SALLY and not cornered:
            return Stance.GUARD, heart(tanks, np.ones(len(tanks)))
        at = heart(ours, worth(world, ours) * ~ours["flying"])
        goal = self._march.anchor(intrusion.place)
        if math.dist(at, goal) > _MARCHES_FROM and margin < _A_ROUT:
            return Stance.ATTACK, self._march.next_stop(world, at, goal)
        return Stance.ATTACK, intrusion.place

    def _mark_overrun(self, world: World, intrusion: Intrusion) -> None:
        own, foes = world.own, intrusion.units
        harm = worth(world, foes) * (world.catalogue.weapons["attacks"][foes["type"], GROUND] > 0)
        reach = world.catalogue.weapons["range"][foes["type"], GROUND]
        reach = reach + np.where(foes["structure"], _BUILDING_RADIUS, _OVERRUN_RADIUS)
        guards = worth(world, own) * (own["role"] != Role.WORKER)
        for row in range(len(world.halls)):
            at = position(world.halls, row)
            near = distances(foes, at) < reach
            unseen = (near & foes["undetected"] & ~foes["flying"] & (harm > 0)).any()
            excess = harm[near].sum() - guards[distances(own, at) < _GUARDS_WITHIN].sum()
            if excess > _OVERRUN_VALUE or unseen:
                self._overrun[at] = world.loop + _OVERRUN_LASTS


def _is_too_strong_a_fort(world: World, intrusion: Intrusion, rows: np.ndarray) -> bool:
    """Cannons and the like go nowhere, so they can wait for a tank or for numbers."""
    foes, ours = intrusion.units, world.own.take(rows)
    armed = select(foes, (worth(world, foes) > 0) & (foes["role"] != Role.WORKER))
    if not len(armed) or not armed["structure"].all() or of_kind(ours, [U.SIEGETANK]).any():
        return False
    return forecast(world, ours, armed, positions=False).margin < _WORTH_A_SALLY


def _refuge(world: World, danger: Point) -> Point:
    """Our natural, unless the army is too small to hold it: then the top of the ramp."""
    wall, home = world.layout.wall, world.layout.start
    natural = world.layout.natural_of(home, world.paths)
    at_natural = math.dist(danger, natural) < 1.5 * _AT_THE_FRONT
    if not world.walled_in and (world.army_value > _NEVER_WALLED_IN or not at_natural):
        return world.paths.to(world.layout.enemy_starts[-1]).waypoint(natural, _BY_THE_HALL)
    return towards(wall.top, home, _BY_THE_HALL) if wall else home
