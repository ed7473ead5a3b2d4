"""How defenders meet the largest intrusion: fall back, hold their ground, or go out to it."""

import math

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.army.groups import heart, lurking, worth
from bot.army.intrusions import BUILDING_RADIUS, Intrusion
from bot.army.marching import March
from bot.army.offence import Offence
from bot.army.squad import Stance
from bot.commitment import Commitment, Resolve
from bot.journal import Journal
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.rules.stats import GROUND
from bot.strategy.forecast import forecast
from bot.world import Point, Units, World
from bot.world.terrain import cell
from bot.world.units import distances, gaps, joined, near_any, of_kind, select, towards

_AT_THE_FRONT = 14.0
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


class Stand:
    def __init__(self, offence: Offence, journal: Journal) -> None:
        self._offence, self._journal = offence, journal
        self._yielding, self._march = Commitment(), March()

    def choose(self, world: World, intrusion: Intrusion, rows: np.ndarray) -> tuple[Stance, Point]:
        own, place = world.own, intrusion.place
        guns = own["structure"] & (worth(world, own) > 0) & (distances(own, place) < _AT_THE_FRONT)
        ours = own.take(np.concatenate([rows, np.flatnonzero(guns)]))
        foes = intrusion.units
        armed = joined(foes.compress(worth(world, foes) > 0), lurking(world, place))
        margin = self._offence.weigh(world, ours, armed) if len(armed) else 1.0
        tanks = select(ours, ours["type"] == U.SIEGETANKSIEGED.value)
        tanks = select(tanks, near_any(tanks, armed, _TANKS_COMMITTED))
        # Turning away under fire, and packing up tanks, costs more than a poor fight does.
        engaged = len(tanks) or near_any(own.take(rows), armed, _UNDER_FIRE).mean() > 0.3
        need = -1.0 if _in_main(world, place) else -margin * (self._yielding.on or not engaged)
        if self._yields(world, need, margin):
            refuge = _refuge(world, place)
            there = np.median(distances(own, refuge)[rows]) < _AT_THE_FRONT / 2
            return (Stance.GUARD if there else Stance.RETREAT), refuge
        if line := _line_to_hold(world, intrusion, armed, tanks, margin):
            return Stance.GUARD, line
        at, goal = heart(ours, worth(world, ours) * ~ours["flying"]), self._march.anchor(place)
        if math.dist(at, goal) > _MARCHES_FROM and margin < _A_ROUT:
            return Stance.ATTACK, self._march.next_stop(world, at, goal)
        return Stance.ATTACK, place

    def _yields(self, world: World, need: float, margin: float) -> bool:
        before = self._yielding.on
        self._yielding = self._yielding.after(need, world.loop, _FALL_BACK)
        if before != self._yielding.on:
            choice = "fall back" if self._yielding.on else "stand"
            self._journal.note(world.loop, "defence", "main", choice, f"a margin of {margin:+.2f}")
        return self._yielding.on


def is_too_strong_a_fort(world: World, intrusion: Intrusion, rows: np.ndarray) -> bool:
    """Cannons and the like go nowhere, so they can wait for a tank or for numbers."""
    foes, ours = intrusion.units, world.own.take(rows)
    armed = select(foes, (worth(world, foes) > 0) & (foes["role"] != Role.WORKER))
    if not len(armed) or not armed["structure"].all() or of_kind(ours, [U.SIEGETANK]).any():
        return False
    return forecast(world, ours, armed, positions=False).margin < _WORTH_A_SALLY


def _line_to_hold(
    world: World, intrusion: Intrusion, armed: Units, tanks: Units, margin: float
) -> Point | None:
    """None if the defenders should go out and attack."""
    if intrusion.behind_wall and margin < _EASY:
        return world.front
    foes, cornered = intrusion.units, _in_main(world, intrusion.place)
    buildings = select(world.own, world.own["structure"])
    reach = world.catalogue.weapons["range"][foes["type"], GROUND] + BUILDING_RADIUS
    doing_harm = (gaps(foes, buildings) < reach[:, None]).any() or margin > _EASY
    by_tanks = heart(tanks, np.ones(len(tanks))) if len(tanks) else None
    dug_in = (armed["type"] == U.SIEGETANKSIEGED.value).any()
    if dug_in and margin < (_WORTH_A_SALLY if doing_harm else _EASY) and not cornered:
        return by_tanks or _refuge(world, intrusion.place)
    if math.dist(intrusion.place, world.front) < 2 * _AT_THE_FRONT and not doing_harm:
        return world.front
    return by_tanks if margin < _WORTH_A_SALLY and not cornered else None


def _in_main(world: World, place: Point) -> bool:
    return bool(world.layout.main[cell(place)])


def _refuge(world: World, danger: Point) -> Point:
    """Our natural, unless the army is too small to hold it: then the top of the ramp."""
    wall, home = world.layout.wall, world.layout.start
    natural = world.layout.natural_of(home, world.paths)
    at_natural = math.dist(danger, natural) < 1.5 * _AT_THE_FRONT
    if not world.walled_in and (world.army_value > _NEVER_WALLED_IN or not at_natural):
        return world.paths.to(world.layout.enemy_starts[-1]).waypoint(natural, _BY_THE_HALL)
    return towards(wall.top, home, _BY_THE_HALL) if wall else home
