"""Answers each intrusion with enough units, and tells which bases the workers should leave."""

from dataclasses import dataclass, field

import numpy as np

from bot.army.config import ArmyConfig
from bot.army.groups import detach, worth
from bot.army.intrusions import BUILDING_RADIUS, Intrusion
from bot.army.militia import call_up
from bot.army.offence import Offence
from bot.army.squad import Squad, Stance
from bot.army.stand import Stand, is_too_strong_a_fort
from bot.journal import Journal
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.rules.stats import GROUND
from bot.world import Point, World
from bot.world.units import distances, position

_LEAST_SENT = 100.0
_WHOLE_ARMY_FROM = 0.55  # of the free army's value: past this it is not split
_OVERRUN_VALUE = 250.0
_OVERRUN_RADIUS, _GUARDS_WITHIN = 10.0, 18.0  # from a hall; the first is added to a weapon's range
_OVERRUN_LASTS = loops(10)


@dataclass
class Answer:
    squads: list[Squad] = field(default_factory=list)
    drafted: set[int] = field(default_factory=set)


class Defence:
    def __init__(self, offence: Offence, config: ArmyConfig, journal: Journal) -> None:
        self._offence, self._config, self._stand = offence, config, Stand(offence, journal)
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
            if len(rows) and not is_too_strong_a_fort(world, intrusion, rows):
                free[rows] = False
                whole = not free.any()
                stance, place = (
                    self._stand.choose(world, intrusion, rows)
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

    def _mark_overrun(self, world: World, intrusion: Intrusion) -> None:
        own, foes = world.own, intrusion.units
        harm = worth(world, foes) * (world.catalogue.weapons["attacks"][foes["type"], GROUND] > 0)
        reach = world.catalogue.weapons["range"][foes["type"], GROUND]
        reach = reach + np.where(foes["structure"], BUILDING_RADIUS, _OVERRUN_RADIUS)
        guards = worth(world, own) * (own["role"] != Role.WORKER)
        for row in range(len(world.halls)):
            at = position(world.halls, row)
            near = distances(foes, at) < reach
            unseen = (near & foes["undetected"] & ~foes["flying"] & (harm > 0)).any()
            excess = harm[near].sum() - guards[distances(own, at) < _GUARDS_WITHIN].sum()
            if excess > _OVERRUN_VALUE or unseen:
                self._overrun[at] = world.loop + _OVERRUN_LASTS
