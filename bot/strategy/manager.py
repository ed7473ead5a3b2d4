"""Turns the strategy file and what we have learnt of the enemy into a goal for the planner."""

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.journal import Journal
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.rules.tech import Item
from bot.strategy.config import StrategyConfig
from bot.strategy.counters import Counters
from bot.strategy.forecast import forecast
from bot.strategy.goal import ProductionGoal
from bot.strategy.intel import WARNING, Intel
from bot.strategy.playbook import Stage, Strategy
from bot.strategy.reactions import Reactions
from bot.world import World
from bot.world.units import select

_READ_EVERY = 22  # loops
_GOAL_KEPT = loops(8)  # unless something urgent turns up
_PATCHES_A_BASE = 7
_VALUE_STEP = 100  # threats are rounded to this, so that small changes cause no replan
_SAFE_MARGIN = 0.3


class Strategist:
    def __init__(
        self, world: World, strategy: Strategy, config: StrategyConfig, journal: Journal
    ) -> None:
        self.strategy, self._config = strategy, config
        self._intel, self._reactions = Intel(), Reactions(journal)
        self._counters = Counters(strategy.mix, config, journal)
        self._peak_supply = 0
        self._delivered: set[tuple[Item, int]] = set()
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
        needs = self._reactions.needs(world, self.reading)
        for item, count in (needs.later | needs.urgent).items():
            wanted[item] = max(wanted.get(item, 0), count)
        if self.reading.rush:
            wanted.pop(U.REAPER, None)
        bases = min(_bases(world, stages, wanted), needs.most_bases)
        if U.COMMANDCENTER in wanted:
            wanted[U.COMMANDCENTER] = min(wanted[U.COMMANDCENTER], bases)
        return ProductionGoal(
            mix=mix,
            wanted=wanted,
            urgent=frozenset(needs.urgent),
            max_workers=self._config.max_workers,
            max_bases=bases,
            threat_loop=world.loop + WARNING,
            threat_value=round(self._army_needed(world) / _VALUE_STEP) * _VALUE_STEP,
        )

    def _army_needed(self, world: World) -> float:
        reading = self.reading
        threat = reading.army_value * (1.0 if reading.rush else self._config.caution)
        if threat <= world.army_value:
            return threat
        army = select(world.own, world.own["role"] == Role.ARMY)
        good_enough = forecast(world, army, reading.army, positions=False).margin > _SAFE_MARGIN
        return world.army_value if good_enough else threat

    def _owed(self, world: World, item: Item, count: int) -> bool:
        """A stage's units are made once; after that the mix decides. Buildings are rebuilt."""
        is_unit = isinstance(item, U) and world.catalogue.unit(item).role == Role.ARMY
        if is_unit and (world.own["kind"] == item.value).sum() >= count:
            self._delivered.add((item, count))
        return (item, count) not in self._delivered


def _bases(world: World, stages: list[Stage], wanted: dict[Item, int]) -> int:
    """What the strategy allows. Past the third, they are built one at a time."""
    allowed = max((stage.bases for stage in stages), default=2) + _mined_out(world)
    finished = int((world.halls["build_progress"] == 1).sum())
    return min(max(allowed, wanted.get(U.COMMANDCENTER, 0)), max(finished + 1, 3))


def _mined_out(world: World) -> int:
    """How many of our halls no longer count as a base, from the patches that are left."""
    halls = select(world.own, world.own["role"] == Role.TOWN_HALL)
    bases = {world.layout.base_near((hall.x, hall.y)) for hall in halls}
    patches = sum(patch in world.neutrals.tag_at for base in bases for patch in base.minerals)
    return max(len(halls) - round(patches / _PATCHES_A_BASE), 0)
