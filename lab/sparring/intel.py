"""What a sparring bot knows of the map and has seen of the enemy."""

from dataclasses import dataclass

from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.position import Point2
from sc2.unit import Unit

from bot.rules.clock import loops
from bot.rules.facts import Role
from lab.sparring.profiles import profile
from lab.sparring.turn import Turn, nearest, within

BASE_REACH = 10.0  # from a town hall to its farthest resource
_HALL_CLEARANCE = 4.0  # a path query into a building finds nothing
_NO_PATH = 1000.0
_HOME_REACH = 18.0
_HIDING_ROOM = 5.0  # a structure is an intruder from farther off
_MAIN_REACH = 30.0
_MEMORY = loops(120)
_FRONT = 7.0
_BEHIND_FORT = 2.5
_RUSH_SHOWS_BY, _RUSH_ENDS = loops(150), loops(270)
_NEXT_WAVE, _RUSH_OVER = loops(60), loops(390)  # each attack prolongs the alarm, up to a point
_LATE_POOL = loops(110)  # a pool after a hatchery finishes later than this
_RUSH_SIZE = 150  # minerals and gas of army
_DEPOTS = {U.SUPPLYDEPOT, U.SUPPLYDEPOTLOWERED}
_FIRST_PLANTS = {U.BARRACKS, U.GATEWAY, U.SPAWNINGPOOL}
_CLOAK_SIGNS = (U.DARKSHRINE, U.BANSHEE, U.LURKERDENMP, U.LURKERMP, U.WIDOWMINE)


@dataclass(frozen=True)
class Sighting:
    value: float
    flying: bool
    loop: int


async def bases_by_walk(bot: BotAI, start: Point2) -> list[Point2]:
    """Every base, nearest first. Takes one request."""
    centre = bot.game_info.map_center
    bases: list[Point2] = sorted(bot.expansion_locations_list)
    walks = await bot.client.query_pathings(
        [
            (start.towards(centre, _HALL_CLEARANCE), base.towards(centre, _HALL_CLEARANCE))
            for base in bases
        ]
    )
    lengths = {
        base: walk or _NO_PATH * (base.distance_to(start) > BASE_REACH) + base.distance_to(start)
        for base, walk in zip(bases, walks, strict=True)
    }
    return sorted(bases, key=lengths.__getitem__)


class Intel:
    def __init__(self, bases: list[Point2], enemy_bases: dict[Point2, list[Point2]]) -> None:
        self.bases = bases
        self._enemy_bases = enemy_bases  # for each spawn that the enemy may have
        self.spawns = sorted(enemy_bases, key=bases[0].distance_to)
        self.cloak_seen = False
        self.rush_expected = False
        self._scouted = False
        self._rush_ends = _RUSH_ENDS
        self.intruders: list[Unit] = []
        self._sightings: dict[int, Sighting] = {}

    @classmethod
    async def survey(cls, bot: BotAI) -> "Intel":
        theirs = {spawn: await bases_by_walk(bot, spawn) for spawn in bot.enemy_start_locations}
        return cls(await bases_by_walk(bot, bot.start_location), theirs)

    @property
    def enemy_start(self) -> Point2:
        """The nearest spawn not yet ruled out."""
        return self.spawns[0]

    @property
    def enemy_bases(self) -> list[Point2]:
        return self._enemy_bases[self.enemy_start]

    @property
    def enemy_army(self) -> float:
        return sum(seen.value for seen in self._sightings.values())

    @property
    def enemy_air(self) -> float:
        return sum(seen.value for seen in self._sightings.values() if seen.flying)

    def update(self, turn: Turn) -> None:
        bot = turn.bot
        if len(self.spawns) > 1:
            self._narrow_spawns(bot)
        dead: set[int] = bot.state.dead_units
        self._sightings = {
            tag: seen
            for tag, seen in self._sightings.items()
            if turn.loop - seen.loop < _MEMORY and tag not in dead
        }
        for unit in bot.all_enemy_units:
            facts = profile(unit.type_id)
            self.cloak_seen |= unit.type_id in _CLOAK_SIGNS or (unit.is_cloaked and facts.armed)
            if facts.soldier:
                self._sightings[unit.tag] = Sighting(facts.value, unit.is_flying, turn.loop)
        self._watch_for_rush(turn)
        homes = [hall.position for hall in bot.townhalls]
        self.intruders = [
            unit
            for unit in bot.all_enemy_units
            if (profile(unit.type_id).armed or (unit.is_structure and not unit.is_flying))
            and any(
                home.distance_to_point2(unit.position)
                < _HOME_REACH + _HIDING_ROOM * unit.is_structure
                for home in homes
            )
        ]

    def front(self, turn: Turn) -> Point2:
        """Where the army waits: before the base that is the shortest walk from the enemy."""
        bot = turn.bot
        if self.rush_expected and (forts := turn.ready[turn.basics.fort]):
            return forts[0].position.towards(bot.start_location, _BEHIND_FORT)
        held = [base for base in self.enemy_bases if within(turn.halls, BASE_REACH, base)]
        if held and held[0].distance_to(bot.start_location) > BASE_REACH:
            return held[0].towards(bot.game_info.map_center, _FRONT)
        tops = [ramp.top_center for ramp in bot.game_info.map_ramps] or [bot.game_info.map_center]
        return nearest(tops, bot.start_location).towards(bot.start_location, _FRONT / 2)

    def _watch_for_rush(self, turn: Turn) -> None:
        """An enemy main with no production has it elsewhere; one with plenty means to use it."""
        bot = turn.bot
        if any(profile(unit.type_id).soldier for unit in self.intruders):
            self._rush_ends = min(max(self._rush_ends, turn.loop + _NEXT_WAVE), _RUSH_OVER)
        if turn.loop > self._rush_ends:
            self.rush_expected = False
        elif turn.loop < _RUSH_SHOWS_BY:
            seen = bot.enemy_structures
            plants = seen.of_type(_FIRST_PLANTS)
            away = len(plants) - len(within(plants, _MAIN_REACH + BASE_REACH, self.enemy_start))
            arrived = not self._scouted and self.main_scouted(bot)
            self._scouted |= arrived
            one_base = sum(profile(s.type_id).role == Role.TOWN_HALL for s in seen) < 2
            early_pool = any(pool.is_ready and pool.is_visible for pool in seen(U.SPAWNINGPOOL))
            # A pylon can go with the proxy, but barracks need a depot, and that is built at home.
            could_proxy = bot.enemy_race == Race.Protoss or bool(seen.of_type(_DEPOTS))
            self.rush_expected &= one_base  # an expansion explains an empty main
            self.rush_expected |= bool(
                away
                or (arrived and not plants and one_base and could_proxy)
                or (one_base and (len(plants) > 1 or (early_pool and turn.loop < _LATE_POOL)))
                or (one_base and self.enemy_army > _RUSH_SIZE)
            )

    def main_scouted(self, bot: BotAI) -> bool:
        behind = self.enemy_start.towards(bot.game_info.map_center, -_HALL_CLEARANCE)
        return len(self.spawns) == 1 and bot.is_visible(behind)

    def _narrow_spawns(self, bot: BotAI) -> None:
        for spawn in self.spawns:
            if within(bot.enemy_structures, _MAIN_REACH, spawn):
                self.spawns = [spawn]
                return
        self.spawns = [spawn for spawn in self.spawns if not bot.is_visible(spawn)] or self.spawns
