"""Kinds of fault that other bots have met on the ladder. docs/ladder.md lists the reports."""

import math
import time
from dataclasses import replace

import aiohttp
import numpy as np
import pytest
from s2clientprotocol import raw_pb2
from s2clientprotocol import sc2api_pb2 as api
from sc2.game_info import GameInfo
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId
from sc2.position import Point2

from bot.army.manager import ArmyManager
from bot.combat import CombatManager
from bot.config import Config
from bot.macro.config import MacroConfig
from bot.macro.manager import MacroManager
from bot.macro.placement import Placement
from bot.macro.planning import FixedPlan, Planner
from bot.macro.planning.search import Step
from bot.player import Holdfast
from bot.rules.tech import TECH_LABS
from bot.strategy.book import Book
from bot.strategy.manager import Strategist
from bot.world.observer import Observer
from bot.world.terrain import footprint
from bot.world.units import of_kind
from lab.matches.embedded import play_bots
from lab.sandbox import maps
from lab.sandbox.maps import capture
from lab.sandbox.server import Staging
from ladder import join
from ladder.arguments import Invitation

UNKNOWN = 9000


@pytest.fixture
def tamper(monkeypatch):
    """Lets a test change each response on its way to the bot."""
    receive = aiohttp.ClientWebSocketResponse.receive_bytes

    def install(change):
        async def changed(socket):
            response = api.Response.FromString(await receive(socket))
            change(response)
            return response.SerializeToString()

        monkeypatch.setattr(aiohttp.ClientWebSocketResponse, "receive_bytes", changed)

    return install


class Trial(Holdfast):
    """Is given money and buildings, plays a fixed plan quickly, and leaves once `until` holds."""

    def __init__(self, plan=(), given=(), until=lambda world: False):
        super().__init__()
        self.plan, self.given, self.until, self.said = plan, given, until, set()

    def make_planner(self, world):
        return FixedPlan(Step(item, 0) for item in self.plan)

    async def on_step(self, iteration):
        if iteration == 0:
            await self.client.debug_all_resources()
            await self.client.debug_fast_build()
            for kind, site in self.given(self.world) if self.given else ():
                await self.client.debug_create_unit([(kind, 1, Point2(site), self.player_id)])
        self.said |= {line.message for line in self.state.chat}
        await super().on_step(iteration)
        if self.until(self.world):
            await self.client.leave()

    def play(self, seconds=60, **options):
        play_bots(self, seconds=seconds, **options)
        return self


def finished(world, kind):
    return int((of_kind(world.own, [kind]) & (world.own["build_progress"] >= 1)).sum())


def room_for(world, kind):
    return Placement(world, MacroConfig(wall=False)).site(world, kind, [])


def first_world(file):
    frame = capture.read(file)
    return Observer(GameInfo(frame.game_info), frame.data, 1).observe(frame.observation)


def test_unknown_ids_of_every_kind_are_survived_and_tagged(tamper):
    @tamper
    def add_strangers(response):
        if response.HasField("observation"):
            raw = response.observation.observation.raw_data
            worker = next(unit for unit in raw.units if unit.unit_type == U.SCV.value)
            worker.orders.add(ability_id=UNKNOWN)
            worker.orders[0].ability_id = UNKNOWN
            worker.buff_ids.append(UNKNOWN)
            for tag, alliance in enumerate((raw_pb2.Self, raw_pb2.Enemy, raw_pb2.Neutral), 1):
                raw.units.append(worker)
                raw.units[-1].MergeFrom(raw_pb2.Unit(tag=tag, unit_type=UNKNOWN, alliance=alliance))
            raw.effects.add(effect_id=UNKNOWN, pos=[{"x": worker.pos.x, "y": worker.pos.y}])
            raw.player.upgrade_ids.append(UNKNOWN)
            response.observation.action_errors.add(ability_id=UNKNOWN, unit_tag=worker.tag)

    bot = Trial([U.SUPPLYDEPOT], until=lambda world: finished(world, U.SUPPLYDEPOT)).play()
    assert (bot.errors, finished(bot.world, U.SUPPLYDEPOT)) == (0, 1)
    assert {f"Tag:unknown_{kind}" for kind in ("unit", "ability", "upgrade", "effect")} <= bot.said


@pytest.mark.parametrize(
    "part", ["make_tanks", "observe", "strategist.step", "macro.step", "army.step", "combat.step"]
)
def test_an_error_in_any_part_is_survived_and_tagged(monkeypatch, part):
    owners = {"": Holdfast, "strategist": Strategist, "macro": MacroManager}
    owners |= {"army": ArmyManager, "combat": CombatManager}
    name, _, method = part.rpartition(".")
    working, calls = getattr(owners[name], method), []

    def fail_at_first(*arguments):
        calls.append(part)
        return 1 / 0 if len(calls) <= 2 else working(*arguments)

    monkeypatch.setattr(owners[name], method, fail_at_first)
    bot = Trial().play(seconds=2)
    assert (bot.errors, bot.world.loop > 40) == (2, True)
    assert any(line.startswith("Tag:error_") for line in bot.said)


def test_armory_plating_is_researched_under_ids_that_differ_from_the_librarys(tamper):
    plating, broken_ability = UpgradeId.TERRANVEHICLEANDSHIPARMORSLEVEL1, 2297

    @tamper
    def renumber(response):
        for upgrade in response.data.upgrades:
            if upgrade.upgrade_id == plating.value:
                upgrade.ability_id = broken_ability
            upgrade.upgrade_id += 1
        owned = response.observation.observation.raw_data.player.upgrade_ids
        for index in range(len(owned)):
            owned[index] += 1

    def given(world):
        return [(U.ARMORY, room_for(world, U.ARMORY))]

    bot = Trial([plating], given, until=lambda world: world.upgrades).play()
    assert (bot.errors, bot.world.upgrades) == (0, {plating})


@pytest.mark.parametrize("type_id", [U.REFINERYRICH.value, 1960], ids=["retail", "ladder"])
def test_a_rich_refinery_is_mined_under_either_id(tamper, type_id):
    @tamper
    def enrich(response):
        for unit in response.data.units:
            if unit.name == "RefineryRich":
                unit.unit_id = type_id
            elif unit.unit_id == type_id:
                unit.unit_id = U.REFINERYRICH.value
        for unit in response.observation.observation.raw_data.units:
            if unit.unit_type == U.REFINERY.value:
                unit.unit_type = type_id

    def gas_collected(world):
        return world.observation.observation.score.score_details.collected_vespene

    bot = Trial([U.REFINERY], until=gas_collected).play()
    assert (bot.errors, gas_collected(bot.world) > 0) == (0, True)


def test_every_producer_is_placed_with_room_for_its_add_on():
    producers = [U.BARRACKS, U.BARRACKS, U.FACTORY, U.STARPORT]
    labs = [TECH_LABS[producer] for producer in producers]

    def all_have_one(world):
        return np.count_nonzero(world.own["add_on_tag"]) == len(producers)

    bot = Trial([U.SUPPLYDEPOT, *producers, *labs], until=all_have_one).play(seconds=150)
    assert (bot.errors, all_have_one(bot.world)) == (0, True)


def test_an_add_on_with_no_room_does_not_hold_up_its_building_or_the_plan():
    def given(world):
        x, y = room_for(world, U.STARPORT)
        return [(U.STARPORT, (x, y)), (U.SUPPLYDEPOT, (x + 2.5, y - 0.5))]

    plan = [U.STARPORTTECHLAB, U.MEDIVAC]
    bot = Trial(plan, given, until=lambda world: finished(world, U.MEDIVAC)).play(seconds=90)
    assert (bot.errors, finished(bot.world, U.MEDIVAC)) == (0, 1)


def without_room_for_halls(ground):
    buildable = ground.buildable.copy()
    ys, xs = np.indices(buildable.shape)
    far = np.all([np.hypot(xs - x, ys - y) > 15 for x, y in ground.starts], axis=0)
    buildable[far & (xs % 4 == 0)] = False
    return replace(ground, buildable=buildable)


def without_ramps(ground):
    return replace(ground, buildable=ground.pathable, height=np.full_like(ground.height, 191))


def with_a_ragged_ramp(ground):
    ramps = ground.pathable & ~ground.buildable
    ragged = np.roll(ramps, 1, axis=0) | np.roll(ramps, -2, axis=1)
    return replace(ground, buildable=ground.buildable & ~ragged)


def without_resources(ground):
    return replace(ground, neutrals=())


@pytest.mark.parametrize(
    "change",
    [
        without_room_for_halls,
        without_ramps,
        with_a_ragged_ramp,
        without_resources,
    ],
)
def test_an_odd_map_is_played(change):
    staging = Staging(load_map=lambda name: change(maps.load(name)))
    plan = [U.SUPPLYDEPOT, U.BARRACKS, U.COMMANDCENTER]
    bot = Trial(plan, until=lambda world: finished(world, U.BARRACKS)).play(staging=staging)
    assert (bot.errors, finished(bot.world, U.BARRACKS)) == (0, 1)


def test_a_ramp_that_rocks_block_is_known_and_opens_when_they_fall():
    ground = maps.load(maps.DEFAULT)
    staging = Staging(spawns=(0, 1))
    wall = Trial().play(seconds=0.1, staging=staging).world.layout.wall
    middle = np.round(np.mean([wall.top, wall.bottom], axis=0)).tolist()
    rocks = maps.Neutral(U.DESTRUCTIBLEROCKEX16X6.value, *middle, radius=3.1875)
    blocked = replace(ground, neutrals=(*ground.neutrals, rocks))
    ways_out = []

    class Quarryman(Trial):
        async def on_step(self, iteration):
            await super().on_step(iteration)
            world = self.world
            ways_out.append(math.isfinite(world.paths.to(wall.top).distance(ground.starts[1])))
            if iteration == 1:
                await self.client.debug_create_unit([(U.VIKINGFIGHTER, 1, Point2(middle), 1)])
            if iteration == 10:
                await self.client.debug_kill_unit({world.neutrals.tag_at[tuple(middle)]})

    bot = Quarryman().play(seconds=5, staging=replace(staging, load_map=lambda _: blocked))
    assert bot.world.layout.wall.top == wall.top
    assert (bot.errors, ways_out[0], ways_out[-1]) == (0, False, True)


def test_bases_beside_a_mineral_wall(real_data):
    [file] = real_data.glob("maps_revealed/Torches*")
    world = first_world(file)
    taken = world.neutrals.covered(world.terrain.buildable.shape)
    assert len(world.layout.bases) >= 14
    for base in world.layout.bases:
        assert (world.terrain.buildable & ~taken)[footprint(base.position, 5)].all()
        assert 6 <= len(base.minerals) <= 10


@pytest.mark.parametrize("pattern", ["maps/ParaSite*", "maps_revealed/Pylon*"])
def test_a_ramp_with_five_upper_points_is_walled(real_data, pattern):
    [file] = real_data.glob(pattern)
    wall = first_world(file).layout.wall
    assert len(wall.depots) + bool(wall.barracks) == 3


def test_on_the_ladder_every_search_is_given_a_deadline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bot = join.make_player(Invitation("127.0.0.1", 0, 0, "them"), Book(tmp_path, "them"))
    think, spare = Planner.think, []

    def timed(planner, world, goal):
        spare.append(world.deadline - time.perf_counter())
        return think(planner, world, goal)

    monkeypatch.setattr(Planner, "think", timed)
    play_bots(bot, seconds=2)
    assert bot.errors == 0
    assert max(spare) < Config().play.time_limit
