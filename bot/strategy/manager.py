"""Turns the strategy file and what we have learnt of the enemy into a goal for the planner."""

import math

from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.commitment import Commitment, Resolve
from bot.journal import Journal
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.rules.tech import Item
from bot.strategy.config import StrategyConfig
from bot.strategy.counters import Counters
from bot.strategy.forecast import forecast
from bot.strategy.goal import ProductionGoal
from bot.strategy.intel import WARNING, Intel
from bot.strategy.playbook import Strategy
from bot.world import World
from bot.world.units import distances, select

_READ_EVERY = 22  # loops
_GOAL_KEPT = loops(8)  # unless something urgent turns up
_PATCHES_A_BASE = 7
_VALUE_STEP = 100  # threats are rounded to this, so that small changes cause no replan
_LEAST_CREW, _VITAL_WORKERS = 21, 42  # for each base, and in all
_TECH_DUE, _OPENING = loops(190), loops(270)
_SAFE_MARGIN = 0.3
_VALUE_FOR_A_TURRET, _MOST_TURRETS = 700, 4
_VALUE_FOR_A_VIKING, _MOST_VIKINGS = 600, 6
_SHOWN = 0.25  # of the army that we believe in
_RUSH_HELD_AT, _COVERS_THREE_BASES = 300, 4000  # our army's value
_OUTGUNNED = Resolve(enter=1.45, leave=1.1, leave_delay=loops(20))  # their value over ours
_VALUE_FOR_A_BUNKER, _MOST_BUNKERS, _AT_THE_FRONT = 600, 3, 12.0


class Strategist:
    def __init__(
        self, world: World, strategy: Strategy, config: StrategyConfig, journal: Journal
    ) -> None:
        self.strategy, self._config, self._journal = strategy, config, journal
        self._intel = Intel()
        self._counters = Counters(strategy.mix, config, journal)
        self._peak_supply = 0
        self._behind = Commitment()
        self._delivered: set[tuple[Item, int]] = set()
        self._alarms: set[str] = set()
        self._reading_due, self._goal_due = world.loop + _READ_EVERY, 0
        self.reading = self._intel.read(world)
        self.goal = self._goal(world)

    def step(self, world: World) -> None:
        self._intel.count_losses(world)
        if world.loop < self._reading_due:
            return
        self._reading_due = world.loop + _READ_EVERY
        self.reading = self._intel.read(world)
        goal = self._goal(world)
        if world.loop >= self._goal_due or goal.urgent - self.goal.urgent:
            self.goal, self._goal_due = goal, world.loop + _GOAL_KEPT

    def _goal(self, world: World) -> ProductionGoal:
        self._peak_supply = max(self._peak_supply, world.supply_used)
        stages = [stage for stage in self.strategy.stages if stage.supply <= self._peak_supply]
        wanted: dict[Item, int] = {}
        for stage in stages:
            wanted |= {item: n for item, n in stage.wanted.items() if self._owed(world, item, n)}
        mix = self._counters.mix(world, self.reading)
        for unit, share in self.strategy.mix.items():
            if mix[unit] < share / 2:  # the enemy's army has made it a poor buy
                wanted.pop(unit, None)
        urgent, later = self._reactions(world)
        for item, count in (later | urgent).items():
            wanted[item] = max(wanted.get(item, 0), count)
        bases = max((stage.bases for stage in stages), default=2) + _mined_out(world)
        army = select(world.own, world.own["role"] == Role.ARMY)
        value = world.army_value
        if self.reading.rush:
            wanted.pop(U.REAPER, None)
            if value < _RUSH_HELD_AT:
                bases = max(len(world.halls), 1)
        if self._outgunned(world):
            bases = min(bases, max(len(world.halls), 2))
        threat = self.reading.army_value * (1.0 if self.reading.rush else self._config.caution)
        if (
            threat > value
            and forecast(world, army, self.reading.army, positions=False).margin > _SAFE_MARGIN
        ):
            threat = value  # cheaper than theirs, but good enough
        return ProductionGoal(
            mix=mix,
            wanted=wanted,
            urgent=frozenset(urgent),
            max_workers=self._config.max_workers,
            max_bases=bases,
            threat_loop=world.loop + WARNING,
            threat_value=round(threat / _VALUE_STEP) * _VALUE_STEP,
        )

    def _outgunned(self, world: World) -> bool:
        """By an army that we have seen enough of, while ours is too small to cover a third base."""
        odds = self.reading.army_value / max(world.army_value, _RUSH_HELD_AT)
        shown = self.reading.army_seen > _SHOWN * self.reading.army_value
        self._behind = self._behind.after(odds if shown else 0.0, world.loop, _OUTGUNNED)
        return self._behind.on and world.army_value < _COVERS_THREE_BASES

    def _owed(self, world: World, item: Item, count: int) -> bool:
        """A stage's units are made once; after that the mix decides. Buildings are rebuilt."""
        is_unit = isinstance(item, U) and world.catalogue.unit(item).role == Role.ARMY
        if is_unit and (world.own["kind"] == item.value).sum() >= count:
            self._delivered.add((item, count))
        return (item, count) not in self._delivered

    def _reactions(self, world: World) -> tuple[dict[Item, int], dict[Item, int]]:
        """What the enemy's play calls for: at once, and when convenient."""
        reading, urgent, later = self.reading, dict[Item, int](), dict[Item, int]()
        if not (world.own["kind"] == U.BARRACKS.value).any():
            urgent[U.BARRACKS] = 1  # before scouting, any opponent may be rushing
        crew = min(_LEAST_CREW * int((world.halls["build_progress"] == 1).sum()), _VITAL_WORKERS)
        if world.loop > _OPENING and world.supply_workers < crew:
            urgent[U.SCV] = crew  # or a long siege would starve us while we only made soldiers
        if reading.rush:
            self._alarm(world, "bunker and marines", reading.rush)
            urgent |= {U.MARINE: 2, U.BUNKER: 1}
            if world.layout.wall and world.enemy_race != Race.Terran:
                urgent[U.SUPPLYDEPOT] = len(world.layout.wall.depots)
            later[U.SIEGETANK] = 1
            if world.loop > _TECH_DUE and reading.army_seen < _RUSH_HELD_AT:
                self._alarm(world, "a turret", "one base, and no army to show for it")
                urgent[U.ENGINEERINGBAY] = 1
                later[U.MISSILETURRET] = 1
        army = select(world.known, world.known["role"] == Role.ARMY)
        flyers = world.catalogue.stats[army["type"][army["flying"]]]
        aloft = int(flyers["value"] @ flyers["armed"])
        if self._outgunned(world) and not world.walled_in and aloft < reading.army_seen / 2:
            self._alarm(world, "bunkers at the front", "their army is much larger")
            bunkers = select(world.own, world.own["kind"] == U.BUNKER.value)
            elsewhere = (distances(bunkers, world.front) > _AT_THE_FRONT).any()
            lacking = math.ceil((reading.army_value - world.army_value) / _VALUE_FOR_A_BUNKER)
            urgent[U.BUNKER] = int(elsewhere) + min(lacking, _MOST_BUNKERS)
        if reading.cloak:
            self._alarm(world, "turrets and a raven", "cloak or its tech was seen")
            urgent[U.MISSILETURRET] = min(max(len(world.halls), 1), 2)
            later |= {U.MISSILETURRET: len(world.halls) + 1, U.RAVEN: 1}
        if reading.air:
            self._alarm(world, "turrets and vikings", "air units or their tech were seen")
            called_for = aloft // _VALUE_FOR_A_TURRET
            turrets = len(world.halls) + 1 + min(called_for, _MOST_TURRETS)
            vikings = min(2 + aloft // _VALUE_FOR_A_VIKING, _MOST_VIKINGS)
            answers = urgent if called_for else later
            answers |= {U.MISSILETURRET: turrets, U.VIKINGFIGHTER: vikings}
        if (world.known["structure"] & world.known["flying"]).any():
            self._alarm(world, "vikings", "a building has lifted off")
            later.setdefault(U.VIKINGFIGHTER, 2)
        return urgent, later

    def _alarm(self, world: World, choice: str, reason: str) -> None:
        if choice not in self._alarms:
            self._alarms.add(choice)
            self._journal.note(world.loop, "goal", "defence", choice, reason)


def _mined_out(world: World) -> int:
    """How many of our halls no longer count as a base, from the patches that are left."""
    halls = select(world.own, world.own["role"] == Role.TOWN_HALL)
    bases = {world.layout.base_near((hall.x, hall.y)) for hall in halls}
    patches = sum(patch in world.neutrals.tag_at for base in bases for patch in base.minerals)
    return max(len(halls) - round(patches / _PATCHES_A_BASE), 0)
