import pytest
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.bench import income
from lab.sandbox.engine.variants import LADDER_BUILD, RETAIL_BUILD
from lab.sandbox.maps import Neutral
from lab.sandbox.stage import open_field


def refinery(game):
    geyser = game.nearest("vespene_contents")
    return game.create(U.REFINERY, (geyser.pos.x, geyser.pos.y))


def test_a_worker_in_a_refinery_is_absent_but_still_counted(melee):
    scv = melee.workers()[0]
    melee.order(scv, A.SMART, refinery(melee))
    melee.until(lambda: melee.unit(scv) is None)
    assert (len(melee.workers()), melee.player().food_workers) == (11, 12)
    assert not melee.observe().observation.raw_data.event.dead_units
    assert melee.until(lambda: melee.unit(scv)) == 32
    melee.until(lambda: melee.player().vespene)
    assert melee.player().vespene == 4


def test_passengers_are_listed_only_under_their_carrier(field):
    medivac, marine = field.create(U.MEDIVAC, (20, 20)), field.create(U.MARINE, (24, 20))
    field.order(marine, A.SMART, medivac)
    field.step(40)
    assert field.unit(marine) is None
    assert [passenger.tag for passenger in field.unit(medivac).passengers] == [marine]
    field.order(medivac, A.UNLOADALLAT, (40, 20))
    field.step(200)
    assert field.distance(marine, (40, 20)) < 2


@pytest.mark.parametrize(("build", "ability"), [(RETAIL_BUILD, 4132), (LADDER_BUILD, 295)])
def test_a_worker_sent_to_an_unfinished_refinery_has_an_order_of_its_own(
    scene, layout, build, ability
):
    game = scene(layout, base_build=build)
    game.rich()
    builder, waiter = game.workers()[:2]
    game.order(builder, A.TERRANBUILD_REFINERY, game.nearest("vespene_contents").tag)
    game.step(200)
    game.order(waiter, A.HARVEST_GATHER, game.units(U.REFINERY)[0].tag)
    game.step(100)
    assert game.orders(waiter) == [ability]
    game.step(500)
    assert game.units(U.REFINERY)[0].assigned_harvesters == 2


@pytest.mark.parametrize(("workers", "cap"), [(12, 15), (8, 13)])
def test_at_loop_zero_workers_gather_and_the_hall_is_rallied(scene, layout, workers, cap):
    game = scene(layout, starting_workers=workers)
    assert [game.orders(tag) for tag in game.workers()] == [[295]] * workers
    assert game.unit(game.hall().rally_targets[0].tag).mineral_contents
    assert (game.player().food_used, game.player().food_cap) == (workers, cap)


def test_a_trip_takes_five_minerals_and_an_empty_patch_disappears(field):
    field.create(U.COMMANDCENTER, (20.5, 20.5))
    field.create_many(U.MINERALFIELD450, (27, 20.5), 1)
    patch, scv = field.units(U.MINERALFIELD450)[0].tag, field.create(U.SCV, (25.62, 20.5))
    field.order(scv, A.SMART, patch)
    assert field.until(lambda: field.unit(scv).buff_ids) in (45, 46)
    assert field.unit(patch) is None
    assert field.until(lambda: field.orders(scv) == [296]) == 8
    field.step(100)
    assert (field.player().minerals, field.orders(scv)) == (55, [])


def test_an_empty_refinery_remains(scene):
    game = scene(open_field(64, [Neutral(U.VESPENEGEYSER.value, 27.5, 20.5, 1.5, 8)]))
    game.create(U.COMMANDCENTER, (20.5, 20.5))
    plant, scv = game.create(U.REFINERY, (27.5, 20.5)), game.create(U.SCV, (24, 20))
    game.order(scv, A.SMART, plant)
    game.step(400)
    assert (game.player().vespene, game.unit(plant).vespene_contents) == (8, 0)
    assert (game.unit(plant).ideal_harvesters, game.orders(scv)) == (0, [])


def test_income_is_near_the_real_games(scene, layout):
    assert income.minerals(scene(layout), 12) == pytest.approx(686, rel=0.05)
    assert income.gas(scene(layout)) == pytest.approx(162.5, rel=0.03)
    assert income.mule(scene(layout)) == pytest.approx(219, rel=0.05)


def test_a_move_with_a_queued_gather_skips_the_braking(scene):
    def first_load(speed_mining):
        game = scene(open_field(64, [Neutral(U.MINERALFIELD.value, 30, 20.5, 1.125, 1800)]))
        scv = game.create(U.SCV, (26, 20.5))
        if speed_mining:
            game.order(scv, A.MOVE, (30 - 1.35, 20.5))
        game.order(scv, A.SMART, game.units(U.MINERALFIELD)[0].tag, queued=speed_mining)
        return game.until(lambda: game.unit(scv).buff_ids)

    assert 4 <= first_load(False) - first_load(True) <= 10


@pytest.mark.parametrize("gathering", [True, False])
def test_only_a_gathering_worker_passes_through_units(scene, walled, gathering):
    game = scene(walled(1))
    game.cheat("show_map")
    game.create_many(U.MINERALFIELD, (40, 30.5), 1)
    game.create(U.PROBE, (32, 30.5), 2)
    scv, patch = game.create(U.SCV, (25, 30.5)), game.units(U.MINERALFIELD)[0].tag
    game.order(scv, A.SMART, patch if gathering else (38, 30.5))
    game.step(120)
    assert (game.place(scv)[0] > 35) == gathering


def test_a_mule_is_not_a_harvester_and_shares_a_patch_without_waiting(melee):
    x, y = melee.place(melee.hall().tag)
    orbital, patch = melee.create(U.ORBITALCOMMAND, (x, y)), melee.nearest("mineral_contents").tag
    melee.order(orbital, A.CALLDOWNMULE_CALLDOWNMULE, patch)
    assert melee.until(lambda: melee.units(U.MULE)) == 64
    mule = melee.units(U.MULE)[0].tag
    assert melee.until(lambda: melee.unit(mule).buff_ids) < 100
    assert (melee.hall().assigned_harvesters, melee.player().food_workers) == (12, 12)
    melee.step(1350)
    assert melee.unit(mule) is None


def test_the_score_follows_mining_spending_and_kills(melee):
    melee.order(melee.hall().tag, A.COMMANDCENTERTRAIN_SCV)
    x, y = melee.place(melee.hall().tag)
    melee.create(U.OVERLORD, (x, y), 2)
    melee.create_many(U.MARINE, (x, y), 4)
    melee.step(800)
    score = melee.observe().observation.score.score_details
    assert score.collected_minerals == melee.player().minerals
    assert (score.spent_minerals, score.killed_value_units) == (50, 100)
    assert score.total_damage_dealt.life == pytest.approx(200, abs=5)
    assert 600 < score.collection_rate_minerals < 850
