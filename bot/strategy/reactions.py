"""What the enemy's play calls for, beyond the strategy file."""

import math
import sys
from collections import Counter
from dataclasses import dataclass, field

from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.commitment import Commitment, Resolve
from bot.journal import Journal
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.rules.tech import Item
from bot.strategy.intel import Reading
from bot.world import Units, World
from bot.world.units import distances, near_any, select

_LEAST_CREW, _VITAL_WORKERS = 21, 42  # for each base, and in all
_TECH_DUE, _OPENING = loops(190), loops(270)
_VALUE_FOR_A_TURRET, _MOST_TURRETS = 700, 4
_VALUE_FOR_A_VIKING, _MOST_VIKINGS = 600, 6
_VALUE_FOR_A_BUNKER, _MOST_BUNKERS, _AT_THE_FRONT = 600, 3, 12.0
_ON_OUR_DOORSTEP = 25.0  # cells from a hall
_SHOWN = 0.25  # of the army that we believe in
_RUSH_HELD_AT, _COVERS_THREE_BASES = 300, 4000  # our army's value
_OUTGUNNED = Resolve(enter=1.55, leave=1.15, leave_delay=loops(20))  # their value over ours


@dataclass
class Needs:
    """Totals to have. Where two reactions ask for one item, the larger total stands."""

    urgent: Counter[Item] = field(default_factory=Counter)
    later: Counter[Item] = field(default_factory=Counter)
    most_bases: int = sys.maxsize


class Reactions:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._behind, self._stalked = Commitment(), False
        self._alarms: set[str] = set()

    def needs(self, world: World, reading: Reading) -> Needs:
        needs = _basics(world)
        army = select(world.known, world.known["role"] == Role.ARMY)
        flyers = world.catalogue.stats[army["type"][army["flying"]]]
        aloft = int(flyers["value"] @ flyers["armed"])
        if self._outgunned(world, reading):
            needs.most_bases = max(len(world.halls), 2)
            if not world.walled_in and aloft < reading.army_seen / 2:
                self._dig_in(world, reading, needs)
        if reading.rush:
            self._hold_rush(world, reading, needs)
        forts = world.known["structure"] & world.catalogue.stats["armed"][world.known["type"]]
        if near_any(select(world.known, forts), world.halls, _ON_OUR_DOORSTEP).any():
            self._alarm(world, "a tank", "they have built defences by our base")
            needs.urgent[U.SIEGETANK] = 1
        if reading.cloak:
            self._detect(world, army, needs)
        if reading.air:
            self._cover_sky(world, aloft, needs)
        if (world.known["structure"] & world.known["flying"]).any():
            self._alarm(world, "vikings", "a building has lifted off")
            needs.later |= Counter({U.VIKINGFIGHTER: 2})
        return needs

    def _outgunned(self, world: World, reading: Reading) -> bool:
        """By an army that we have seen enough of, while ours is too small to cover a third base."""
        odds = reading.army_now / max(world.army_value, _RUSH_HELD_AT)
        shown = reading.army_seen > _SHOWN * reading.army_now
        self._behind = self._behind.after(odds if shown else 0.0, world.loop, _OUTGUNNED)
        return self._behind.on and world.army_value < _COVERS_THREE_BASES

    def _dig_in(self, world: World, reading: Reading, needs: Needs) -> None:
        self._alarm(world, "bunkers at the front", "their army is much larger")
        bunkers = select(world.own, world.own["kind"] == U.BUNKER.value)
        elsewhere = (distances(bunkers, world.front) > _AT_THE_FRONT).any()
        lacking = math.ceil((reading.army_now - world.army_value) / _VALUE_FOR_A_BUNKER)
        needs.urgent |= Counter({U.BUNKER: int(elsewhere) + min(max(lacking, 1), _MOST_BUNKERS)})

    def _hold_rush(self, world: World, reading: Reading, needs: Needs) -> None:
        self._alarm(world, "bunker and marines", reading.rush)
        needs.urgent |= Counter({U.MARINE: 2, U.BUNKER: 1})
        needs.later[U.SIEGETANK] = 1
        if world.army_value < _RUSH_HELD_AT:
            needs.most_bases = max(len(world.halls), 1)
        if world.layout.wall and world.enemy_race != Race.Terran:
            needs.urgent[U.SUPPLYDEPOT] = len(world.layout.wall.depots)
        if world.loop > _TECH_DUE and reading.army_seen < _RUSH_HELD_AT:
            self._alarm(world, "a turret", "one base, and no army to show for it")
            needs.urgent[U.ENGINEERINGBAY] = needs.later[U.MISSILETURRET] = 1

    def _detect(self, world: World, army: Units, needs: Needs) -> None:
        self._alarm(world, "turrets and a raven", "cloak or its tech was seen")
        needs.urgent |= Counter({U.MISSILETURRET: 2})
        needs.later |= Counter({U.MISSILETURRET: len(world.halls) + 1, U.RAVEN: 1})
        self._stalked |= bool((army["undetected"] & (army["kind"] != U.OBSERVER.value)).any())
        if self._stalked:
            needs.urgent |= Counter({U.MISSILETURRET: len(world.halls) + 2, U.RAVEN: 1})

    def _cover_sky(self, world: World, aloft: int, needs: Needs) -> None:
        self._alarm(world, "turrets and vikings", "air units or their tech were seen")
        called_for = aloft // _VALUE_FOR_A_TURRET
        turrets = len(world.halls) + 1 + min(called_for, _MOST_TURRETS)
        vikings = min(2 + aloft // _VALUE_FOR_A_VIKING, _MOST_VIKINGS)
        answers = needs.urgent if called_for else needs.later
        answers |= Counter({U.MISSILETURRET: turrets, U.VIKINGFIGHTER: vikings})

    def _alarm(self, world: World, choice: str, reason: str) -> None:
        if choice not in self._alarms:
            self._alarms.add(choice)
            self._journal.note(world.loop, "goal", "defence", choice, reason)


def _basics(world: World) -> Needs:
    needs = Needs()
    if not (world.own["kind"] == U.BARRACKS.value).any():
        needs.urgent[U.BARRACKS] = 1  # before scouting, any opponent may be rushing
    crew = min(_LEAST_CREW * int((world.halls["build_progress"] == 1).sum()), _VITAL_WORKERS)
    if world.loop > _OPENING and world.supply_workers < crew:
        needs.urgent[U.SCV] = crew  # or a long siege would starve us while we only made soldiers
    return needs
