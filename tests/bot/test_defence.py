"""Holding raids, cannons and sieges, in short games through the protocol."""

import math

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.world.units import distances, of_kind, select, towards
from lab.matches.embedded import play_bots
from tests.bot.watched import Watched


def own(bot, *kinds):
    return select(bot.world.own, of_kind(bot.world.own, kinds))


def test_a_hall_flies_from_an_army_and_lands_again_when_it_has_gone():
    flew = []

    async def besiege(bot, iteration):
        world = bot.world
        natural = world.layout.bases[1].position
        if iteration == 0:
            await bot.create(U.ORBITALCOMMAND, 1, natural)
            await bot.create(U.ZEALOT, 8, towards(natural, world.terrain.middle, 5), ours=False)
        (hall,) = own(bot, U.ORBITALCOMMAND) if iteration > 2 else [None]
        if hall is not None and hall.flying and not flew:
            flew.append(hall.health)
            await bot.client.debug_kill_unit(world.enemy["tag"].tolist())
        return flew and not hall.flying

    bot = Watched(besiege, plan=[U.SCV] * 20)
    play_bots(bot, seconds=90)
    (hall,) = own(bot, U.ORBITALCOMMAND)
    assert flew[0] > hall.health_max / 2
    assert not hall.flying
    assert (hall.x, hall.y) == bot.world.layout.bases[1].position


def test_a_guard_stays_where_a_banshee_was_shot_down():
    async def raid(bot, iteration):
        world = bot.world
        main, natural = world.layout.bases[:2]
        if iteration == 0:
            await bot.create(U.COMMANDCENTER, 1, natural.position)
            await bot.create(U.MARINE, 24, towards(natural.position, world.terrain.middle, 7))
        if iteration == 5:
            await bot.create(U.BANSHEE, 1, towards(main.position, main.mineral_line, 4), False)

    bot = Watched(raid, plan=[])
    play_bots(bot, seconds=50)
    at_home = distances(own(bot, U.MARINE), bot.world.layout.start) < 10
    assert bot.state.score.killed_minerals_army == 150
    assert 3 <= at_home.sum() <= 12


def test_a_few_marines_leave_cannons_for_a_tank_and_the_mining_goes_on():
    async def rush(bot, iteration):
        layout = bot.world.layout
        if iteration == 0:
            x, y = layout.start
            site = math.floor(x + 15), math.floor(y - 3)
            await bot.create(U.PYLON, 1, site, ours=False)
            await bot.create(U.PHOTONCANNON, 2, site, ours=False)
            await bot.create(U.MARINE, 2, bot.world.front)
            await bot.create(U.SUPPLYDEPOT, 1, (site[0] - 7, site[1] + 3))

    bot = Watched(rush, plan=[])
    play_bots(bot, seconds=30)
    assert len(own(bot, U.MARINE)) == 2
    assert U.SIEGETANK in bot.strategist.goal.urgent
    assert bot.state.score.collected_minerals > 200
