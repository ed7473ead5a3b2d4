"""The whole bot, in short games through the protocol."""

import numpy as np
import pytest
from sc2.data import Difficulty, Result
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.facts import Role
from bot.world.units import of_kind, select, towards
from lab import sparring
from lab.matches.embedded import play_bots
from lab.sandbox.server import Staging
from tests.bot.watched import Watched


def test_from_eight_workers_it_walls_in_takes_gas_expands_and_drops_mules():
    bot = Watched()
    play_bots(bot, seconds=240, staging=Staging(variants={"starting_workers": 8}))
    world, wall = bot.world, bot.world.layout.wall
    sites = set(zip(world.own["x"].tolist(), world.own["y"].tolist(), strict=True))
    assert bot.errors == 0
    assert {wall.barracks, *wall.depots, world.layout.bases[1].position} - {None} <= sites
    assert {U.MULE.value, U.SUPPLYDEPOTLOWERED.value, U.MARINE.value} <= bot.kinds_seen
    assert bot.state.score.collected_vespene > 0
    assert world.supply_workers >= 19


def test_an_abandoned_building_is_finished_by_another_worker():
    killed = []

    async def kill_the_builder(bot, iteration):
        own = bot.world.own
        depots = select(own, of_kind(own, [U.SUPPLYDEPOT]))
        if len(depots) and depots["build_progress"][0] > 0.2 and not killed:
            killed.extend(own["tag"][own["order_x"] == depots["x"][0]].tolist())
            await bot.client.debug_kill_unit(killed)
        return len(depots) and depots["build_progress"][0] == 1

    outcome = play_bots(Watched(kill_the_builder), seconds=70)
    assert len(killed) == 1
    assert outcome.game_loops < 65 * 22.4


def test_a_worker_rush_is_held():
    bot = Watched()
    play_bots(bot, sparring.create("worker-rush", Difficulty.VeryHard, 1), seed=1, seconds=120)
    assert bot.state.score.killed_minerals_economy >= 500
    assert bot.world.supply_workers >= 10


def test_two_raids_get_a_squad_each_and_the_rest_of_the_army_stays():
    async def raid(bot, iteration):
        world = bot.world
        second = world.layout.bases[2]
        if iteration == 0:
            await bot.create(U.MARINE, 30, world.front)
            await bot.create(U.COMMANDCENTER, 1, second.position)
        if iteration == 5:
            for base in (world.layout.bases[0], second):
                await bot.create(U.ROACH, 2, towards(base.position, base.mineral_line, 4), False)
        return iteration == 20

    bot = Watched(raid, plan=[])
    play_bots(bot)
    sizes = {squad.name: len(squad.rows) for squad in bot.army.squads}
    assert 4 <= sizes["defence 1"] <= 9
    assert 4 <= sizes["defence 2"] <= 9
    assert sizes["main"] >= 12


@pytest.mark.parametrize("last", [U.SUPPLYDEPOT, U.BARRACKSFLYING])
def test_the_last_building_is_hunted_down(last):
    async def hide_it(bot, iteration):
        world = bot.world
        if iteration == 0:
            await bot.create(last, 1, np.floor(world.layout.bases[-4].position), False)
            for kind, count in ((U.MARINE, 30), (U.SIEGETANK, 8)):
                await bot.create(
                    kind, count, towards(world.layout.enemy_starts[0], world.terrain.middle, 9)
                )
        if iteration == 1:
            await bot.client.debug_kill_unit(
                world.own["tag"][world.own["role"] == Role.WORKER].tolist()
            )

    assert play_bots(Watched(hide_it, plan=[]), seconds=240).result == Result.Victory


def test_a_burrowed_zergling_on_the_natural_is_scanned_and_killed():
    async def block(bot, iteration):
        world = bot.world
        if iteration == 0:
            await bot.create(U.ZERGLINGBURROWED, 1, world.layout.bases[1].position, ours=False)
            await bot.create(U.MARINE, 10, world.front)
            await bot.create(U.ORBITALCOMMAND, 1, world.layout.bases[2].position)
            await bot.client.debug_all_resources()
        return bot.state.score.killed_value_units > 0

    bot = Watched(block, plan=[U.COMMANDCENTER])
    play_bots(bot, seconds=100)
    assert bot.state.score.killed_value_units > 0
