"""Seeded situations for a marine and tank army."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.army.squad import Stance
from bot.rules.catalogue import standard
from bot.rules.clock import loops
from bot.rules.stats import GROUND
from bot.world import Point
from lab.fights.arena import PLAIN
from lab.fights.armies import Army, random_army
from lab.fights.bouts import MIDDLE, Spawn

US, THEM = 0, 1
PICKET = U.OBSERVER  # it watches, and is not itself seen
_RACES = (Race.Zerg, Race.Protoss, Race.Terran)
_ORBITAL_AT, _ORBITAL_ENERGY = (36.5, 22.5), 100.0
_ODDS = (1.0, 1.4)  # the enemy's cost over ours
# The top of a ramp on Bastion, and the low ground that it overlooks.
_RAMP_TOP, _RAMP_APPROACH = 67 + 95j, 100 + 66j


class Conduct(Enum):
    CHARGE = "attack-moves at us"
    STAND = "holds its ground, and turns on us once it is hurt"


@dataclass(frozen=True)
class Scene:
    spawns: tuple[Spawn, ...]
    stance: Stance
    destination: Point
    facing: Point
    conduct: Conduct = Conduct.CHARGE
    longest: int = loops(90)
    map: str = str(PLAIN)
    ends_on_arrival: bool = False


class Stage:
    """Places things along a line through the middle, at a random bearing. We come from below 0."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.origin = complex(*MIDDLE)
        # Not towards the bases, which are in the south-west and north-east corners.
        self.forward = cmath.rect(1, rng.uniform(-1.3, -0.3) + math.pi * rng.integers(2))

    def at(self, along: float, aside: float = 0.0) -> Point:
        place = self.origin + self.forward * complex(along, aside)
        return float(place.real), float(place.imag)

    def army(
        self, side: int, army: Army, along: float, aside: float = 0.0, after: int = 0
    ) -> list[Spawn]:
        """A column with its front at the point, and its longest ranges at the back."""
        spawns, ranges = [], standard().weapons["range"][:, GROUND]
        for unit in sorted(army.counts, key=lambda unit: ranges[unit.value]):
            count = army.counts[unit]
            half_depth = math.sqrt(count) * standard().unit(unit).radius * (1 if side else -1)
            spawns.append(Spawn(side, unit, self.at(along + half_depth, aside), count, after))
            along += 2 * half_depth
        return spawns

    def ours(self) -> Army:
        counts = {U.SIEGETANK: self.rng.integers(3, 8), U.MARINE: self.rng.integers(8, 19)}
        counts[U.MEDIVAC] = self.rng.integers(2)
        return Army({unit: int(count) for unit, count in counts.items() if count})

    def theirs(self, budget: float) -> Army:
        """On the ground, and without tanks."""
        race = _RACES[self.rng.integers(len(_RACES))]
        while True:
            army = random_army(self.rng, race, budget=budget)
            if not any(standard().unit(u).flying or u == U.SIEGETANK for u in army.counts):
                return army

    def match_for(self, ours: Army) -> Army:
        return self.theirs(ours.cost * self.rng.uniform(*_ODDS))

    def line(self, unit: U, count: int, along: float, apart: float) -> list[Spawn]:
        places = [self.at(along, apart * (index - (count - 1) / 2)) for index in range(count)]
        return [Spawn(THEM, unit, (round(x), round(y))) for x, y in places]

    def marching(self, ours: Army, along: float, *spawns: Spawn) -> Scene:
        """Our army sets out from `along` for the far end, with two scans to call on."""
        orbital = Spawn(US, U.ORBITALCOMMAND, _ORBITAL_AT, energy=_ORBITAL_ENERGY)
        everything = (*self.army(US, ours, along), orbital, *spawns)
        return Scene(everything, Stance.ATTACK, self.at(30), self.at(40))

    def guarding(self, ours: Army, along: float, *spawns: Spawn) -> Scene:
        scene = self.marching(ours, along - 4, *spawns)
        return replace(scene, stance=Stance.GUARD, destination=self.at(along))


def hold(stage: Stage) -> Scene:
    """An attack on a guarded point: in the open, or at the top of a ramp."""
    ours, on_ramp = stage.ours(), stage.rng.random() < 0.5
    if on_ramp:
        way = _RAMP_APPROACH - _RAMP_TOP
        stage.forward = way / abs(way)
        stage.origin = _RAMP_TOP + 15 * stage.forward
    attack = stage.army(THEM, stage.match_for(ours), 15, after=loops(stage.rng.uniform(6, 10)))
    scene = stage.guarding(ours, -15, *attack)
    return replace(scene, map="Bastion") if on_ramp else scene


def push(stage: Stage) -> Scene:
    """An army that stands behind static defence."""
    ours, forts = stage.ours(), int(stage.rng.integers(2, 5))
    kind = (U.PHOTONCANNON, U.SPINECRAWLER)[stage.rng.integers(2)]
    theirs = stage.theirs(ours.cost * stage.rng.uniform(*_ODDS) - Army({kind: forts}).cost)
    defence = *stage.line(kind, forts, 10, 4), *stage.army(THEM, theirs, 14)
    return replace(stage.marching(ours, -18, *defence), conduct=Conduct.STAND)


def open_field(stage: Stage) -> Scene:
    """Two armies on the march meet."""
    ours = stage.ours()
    theirs = stage.army(THEM, stage.match_for(ours), 25, stage.rng.uniform(-10, 10))
    return stage.marching(ours, -25, *theirs)


def tank_against_tank(stage: Stage) -> Scene:
    """A like army, which is dug in or comes to meet us."""
    ours, dug_in = stage.ours(), stage.rng.random() < 0.5
    tank = U.SIEGETANKSIEGED if dug_in else U.SIEGETANK
    theirs = Army({tank: ours.counts[U.SIEGETANK], U.MARINE: ours.counts[U.MARINE]})
    scene = stage.marching(ours, -22, *stage.army(THEM, theirs, 10 if dug_in else 22))
    return replace(scene, conduct=Conduct.STAND if dug_in else Conduct.CHARGE)


def ambush(stage: Stage) -> Scene:
    """An army appears on the flank of the march, just out of sight."""
    ours, walked = stage.ours(), stage.rng.uniform(10, 20)
    after = round(walked / standard().stats["speed"][U.SIEGETANK.value])
    flank = stage.rng.choice([-20, 20])
    theirs = stage.army(THEM, stage.match_for(ours), walked - 28, flank, after)
    return stage.marching(ours, -25, *theirs)


def unopposed(stage: Stage) -> Scene:
    return replace(stage.marching(stage.ours(), -35), ends_on_arrival=True)


def bait(stage: Stage) -> Scene:
    """The same march, with one zergling or probe sent at it every few seconds."""
    scene, unit = unopposed(stage), (U.ZERGLING, U.PROBE)[stage.rng.integers(2)]
    every = loops(stage.rng.uniform(2, 4))
    sent = [
        Spawn(THEM, unit, stage.at(min(after / 7 - 10, 42), stage.rng.uniform(-8, 8)), after=after)
        for after in range(0, scene.longest, every)
    ]
    return replace(scene, spawns=(*scene.spawns, *sent))


def seen_coming(stage: Stage) -> Scene:
    """A line of our pickets watches an army come at a march or a guard."""
    ours = stage.ours()
    pickets = [Spawn(US, PICKET, stage.at(along)) for along in (-10, 4, 18)]
    attack = stage.army(THEM, stage.match_for(ours), 32)
    place = stage.guarding if stage.rng.random() < 0.5 else stage.marching
    return place(ours, -32, *pickets, *attack)


def waves(stage: Stage) -> Scene:
    """Five waves, each five to eight seconds behind the last, at a guard or a march."""
    ours, every = stage.ours(), loops(stage.rng.uniform(5, 8))
    wave = stage.theirs(ours.cost * 0.45)
    sent = [each for n in range(5) for each in stage.army(THEM, wave, 20, after=n * every)]
    place = stage.guarding if stage.rng.random() < 0.5 else stage.marching
    return place(ours, -20, *sent)


def fortified_line(stage: Stage) -> Scene:
    kind = (U.PHOTONCANNON, U.SPINECRAWLER)[stage.rng.integers(2)]
    line = stage.line(kind, int(stage.rng.integers(5, 10)), 8, 3.2)
    ours = Army({U.SIEGETANK: int(stage.rng.integers(2, 5)), U.MARINE: int(stage.rng.integers(7))})
    return replace(stage.marching(ours, -18, *line), conduct=Conduct.STAND, longest=loops(120))


def crowded(stance: Stance, seed: int) -> Scene:
    """A battle at full supply."""
    stage, ours = Stage(np.random.default_rng(seed)), Army({U.SIEGETANK: 15, U.MARINE: 50})
    attack = stage.army(THEM, stage.match_for(ours), 20)
    return (stage.guarding if stance is Stance.GUARD else stage.marching)(ours, -20, *attack)


Maker = Callable[[Stage], Scene]
BATTLES: tuple[Maker, ...] = (hold, push, open_field, tank_against_tank, ambush)


def staged(maker: Maker, seed: int) -> Scene:
    return maker(Stage(np.random.default_rng(seed)))
